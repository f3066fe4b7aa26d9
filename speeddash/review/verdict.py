"""Whether a condition meets the programme's tolerance, decided from intervals alone.

Blanks are seen, so they can fail a condition under any model. Guessing is inferred: it can fail
one only when the model is trusted and the switching test finds it. A condition meets the tolerance
only when a trusted model, which counts both, keeps the whole interval within it.
"""

from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Ints
from speeddash.conditions.curves import Curves
from speeddash.errors import InputError
from speeddash.inference.binomial import not_reached_draws
from speeddash.memo import remembered
from speeddash.responses import WHOLE_TEST
from speeddash.review.review import Review
from speeddash.review.skipping import skipped_share

MEETS, FAILS, UNSURE, NONE = "meets", "fails", "cannot tell", "no verdict"

POWER = 2.0
"""Twice the sample that just separates estimate from tolerance does so four times in five."""
MOST_GROWTH = 25
"""A sample that must grow more than this many times is no remedy."""
_CLOSE = 0.05


@dataclass(frozen=True)
class Tolerance:
    """The largest acceptable shares affected. The default is the ETS rule, guessers included."""

    early: float = 0.05
    last: float = 0.20
    at: float = 0.75
    """The share of the test at which `early` applies."""

    def __post_init__(self) -> None:
        if not (0 <= self.early <= 1 and 0 <= self.last <= 1):
            raise InputError("A tolerance is a share of examinees. Enter one from 0% to 100%.")
        if not 0 < self.at <= 1:
            raise InputError("The earlier checkpoint must lie above 0% and up to 100% of the test.")

    @property
    def checkpoints(self) -> tuple[tuple[float, float], ...]:
        """Each as (share of the test, largest share affected)."""
        return (self.at, self.early), (1.0, self.last)

    def __str__(self) -> str:
        early, last = (f"{100 * most:g}% {place(share)}" for share, most in self.checkpoints)
        return f"at most {early} and {last}"


@dataclass(frozen=True)
class Check:
    """The share affected at one checkpoint, with its 95% interval."""

    share: float
    tolerance: float
    not_reached: float
    affected: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate} {place(self.share)} ({self.interval})"

    @property
    def estimate(self) -> str:
        return self._percent(self.affected)

    @property
    def outcome(self) -> str:
        if self.low > self.tolerance:
            return FAILS
        return MEETS if self.high <= self.tolerance else UNSURE

    @property
    def interval(self) -> str:
        return f"{self._percent(self.low)} to {self._percent(self.high)}"

    def _percent(self, value: float) -> str:
        """With a decimal where rounding would pass it off as the tolerance, or as everyone."""
        near = abs(value - self.tolerance) < 0.005 or value >= 0.995
        return f"{value:.1%}" if near and 0 < value < 0.9995 else f"{value:.0%}"


@dataclass(frozen=True)
class Verdict:
    label: str
    n: int
    outcome: str
    reason: str
    checks: tuple[Check, ...]
    more: int | None = None
    """For "cannot tell": roughly how many more examinees would settle it, if any would."""
    failing: tuple[str, ...] = ()
    """The groups that fail on their own, although their pool does not."""
    section: str = WHOLE_TEST


@remembered
def verdicts(
    review: Review, tolerance: Tolerance | None = None, by: tuple[str, ...] | None = None
) -> tuple[Verdict, ...]:
    """One verdict for each condition, pooled over the columns not in `by`."""
    if len(review.sections) > 1:
        return tuple(v for one in review.sections.values() for v in verdicts(one, tolerance, by))
    tolerance, groups = tolerance or Tolerance(), review.groups
    alone = [_judge(review, *group, tolerance) for group in groups.pooled().items()]
    pooled = groups.pooled(by)
    if tuple(pooled) == groups.labels:
        return tuple(alone)
    judged = []
    for label, cells in pooled.items():
        verdict = _judge(review, label, cells, tolerance)
        parts = [alone[group] for group in np.unique(groups.cell_group[cells])]
        failing = tuple(part.label for part in parts if part.outcome == FAILS)
        if failing and verdict.outcome != FAILS:
            warning = f" This averages {len(parts)} groups, and {len(failing)} would fail alone."
            verdict = replace(verdict, reason=verdict.reason + warning, failing=failing)
        judged.append(verdict)
    return tuple(judged)


def withheld(review: Review) -> str | None:
    """Why nothing can be concluded from this fit yet, if that is so."""
    if not review.converged:
        return "The fit did not converge, so its figures cannot be relied on."
    if not review.has_intervals:
        return "A conclusion rests on the intervals, and they have not been worked out yet."
    return None


def guessing_doubt(review: Review) -> str | None:
    """The first reason why the guessing that this review shows, or not, can decide nothing."""
    return next(iter(review.doubts), None) if review.method.clears else review.method.caveat


def guessing_found(review: Review) -> bool:
    """Whether a trusted model finds more guessing than chance would produce."""
    test = review.switching_test
    return guessing_doubt(review) is None and test is not None and test.found


def place(share: float) -> str:
    """A checkpoint in words."""
    names = {1.0: "the last item", 0.75: "three quarters of the test"}
    return f"at {names.get(share, f'{100 * share:g}% of the test')}"


def _judge(review: Review, label: str, cells: Ints, tolerance: Tolerance) -> Verdict:
    n = int(review.groups.cell_size[cells].sum())
    checks = checks_of(review.curves, cells, tolerance)

    def verdict(outcome: str, reason: str, more: int | None = None) -> Verdict:
        return Verdict(label, n, outcome, reason, checks, more, section=review.section)

    if reason := withheld(review):
        return verdict(NONE, reason)

    doubt, counts_guessing = guessing_doubt(review), guessing_found(review)
    evidence = checks if counts_guessing else checks_of(_blanks(review), cells, tolerance)
    over = [check for check in evidence if check.outcome == FAILS]
    sure = [c for c in over if c.low - skipped_share(review, cells, c.share) > c.tolerance]
    if sure:
        what = "Out of time" if counts_guessing else "Left blank"
        allowed = " and ".join(f"{100 * check.tolerance:g}%" for check in sure)
        found = " and ".join(map(str, sure))
        return verdict(FAILS, f"{what}: {found}, clearly above the {allowed} allowed.")
    if over:
        return verdict(
            UNSURE,
            f"{over[0]} look out of time, but skipping could explain the excess: such blanks "
            "occur earlier in the test too, or on the last item alone. More examinees would not "
            "settle it.",
        )
    if doubt:
        return verdict(
            UNSURE, f"Blanks alone do not fail it. {doubt} More examinees would not settle it."
        )
    unsettled = [check for check in checks if check.outcome != MEETS]
    if not unsettled:
        found = " and ".join(map(str, checks))
        return verdict(MEETS, f"Out of time: {found}, clearly within the tolerance.")
    return verdict(UNSURE, *_what_would_settle(unsettled, n))


def checks_of(curves: Curves, cells: Ints, tolerance: Tolerance) -> tuple[Check, ...]:
    """The pool of `cells` at each of the tolerance's checkpoints."""
    shares, most = np.array(tolerance.checkpoints).T
    curve = curves.by_share(cells, shares)
    rows = np.column_stack([shares, most, curve.not_reached, curve.affected, *curve.limits])
    return tuple(Check(*row) for row in rows.tolist())


@remembered
def _blanks(review: Review) -> Curves:
    draws = not_reached_draws(review.data, review.groups)
    return replace(review.curves, affected=review.curves.not_reached, draws=draws)


def _what_would_settle(unsettled: list[Check], n: int) -> tuple[str, int | None]:
    """Intervals narrow with the root of the sample. One checkpoint can fail; all must meet."""
    above = [check for check in unsettled if check.affected > check.tolerance]
    check = min(above, key=_growth) if above else max(unsettled, key=_growth)
    if check.outcome == FAILS:
        return (
            f"The model puts {check} out of time, but its test does not confirm the guessing. "
            "About as many examinees again would show whether it is real.",
            _roughly(n),
        )
    state = f"Out of time: {check}, which may be on either side of {100 * check.tolerance:g}%."
    if _growth(check) > MOST_GROWTH:
        close = abs(check.affected - check.tolerance) < _CLOSE
        why = "If the estimate holds, it is so close" if close else "The items reveal so little"
        return f"{state} {why} that more examinees would not settle it.", None
    more = _roughly(n * (_growth(check) - 1))
    return f"{state} Roughly {more:,} more examinees would settle it, if the estimate holds.", more


def _growth(check: Check) -> float:
    """How many times larger the sample must be for the interval to clear the tolerance."""
    gap = check.tolerance - check.affected
    reach = (check.high if gap > 0 else check.low) - check.affected
    return POWER * (reach / gap) ** 2 if gap else np.inf


def _roughly(count: float) -> int:
    """Rounded up to a step of half its leading power of ten: 430 is 450, 1,200 is 1,500."""
    step = max(10 ** int(np.log10(max(count, 1))) // 2, 10)
    return int(np.ceil(count / step) * step)
