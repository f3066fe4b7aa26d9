"""What "cannot tell" can still say: why, which way the evidence leans, and what would settle it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves
from speeddash.conditions.rivals import Rival
from speeddash.review.review import Review
from speeddash.review.rivals.claim import CHANCE, Claim
from speeddash.review.verdict.tolerance import FAILS, MEETS, Check, Tolerance, checks_of

POWER = 2.0
"""Twice the sample that just separates estimate from tolerance does so four times in five."""
MOST_GROWTH = 25
"""A sample that must grow more than this many times is no remedy, unless it is a small one."""
SMALL_SAMPLE, USEFUL_SAMPLE = 50, 200
"""A small sample's estimate says little about the sample needed, which is at least a useful one."""
LEANS_OVER, LEANS_UNDER = 1.2, 0.7
"""The evidence leans when the highest estimate is beyond these multiples of the tolerance."""
UNSEEN_REACH = 1.5
"""It does not lean toward "meets" while a rival that was found reaches the tolerance, or one that
is merely not ruled out reaches this multiple of it."""
CLOSE = 0.05

NO_USE = "More examinees would not settle it."


@dataclass(frozen=True)
class Undecided:
    """These are fields of `Verdict`."""

    reason: str
    next_step: str
    more: int | None = None
    leaning: str | None = None
    rival: str | None = None


def undecided(review: Review, cells: Ints, tolerance: Tolerance) -> Undecided:
    """For a pool of `cells` that neither meets the tolerance nor fails it."""
    claim, n, times = review.claim, int(review.groups.cell_size[cells].sum()), _times(review)
    case = _Case(claim, cells, tolerance)
    most = f"As many as {case.claimed[-1].high:.0%} may be out of time at the last item"
    if not review.data.item_names:
        step = "Add the answers to the file: times alone can clear a limit, but cannot fail one."
        return Undecided(claim.doubt or f"{most}.", step)

    standing = [rival for rival in claim.rivals if case.stands(rival)]
    rival = next((one for one in standing if one.name != CHANCE), None)
    if rival and rival.forbids:
        return Undecided(rival.result, rival.remedy, rival=rival.name)
    if n < SMALL_SAMPLE:
        more = _roughly(USEFUL_SAMPLE - n)
        reason = _joined(f"With only {n}, there are too few examinees to tell.", claim.doubt)
        return Undecided(reason, f"Roughly {more:,} more examinees would begin to tell.", more)
    if rival and rival.result != claim.doubt:
        leaning = None if rival.low is not None else case.leaning
        step = _joined(rival.remedy, times) or NO_USE
        return Undecided(rival.result, step, leaning=leaning, rival=rival.name)
    if claim.doubt:
        blanks = None if review.fit.needs else "Blanks alone do not fail it."
        return Undecided(_joined(blanks, claim.doubt), _joined(NO_USE, times))
    if standing:
        return Undecided(
            f"{most}, but what looks like guessing is no more than chance would produce.",
            _joined("About as many examinees again would show whether it is real.", times),
            _roughly(n),
        )
    reason, step, needed = _by_precision([one for one in case.claimed if one.outcome != MEETS], n)
    unused = review.fit.needs is None and review.data.time_used is not None
    step = _joined(times, step) if unused else _joined(step, None if needed else times)
    return Undecided(reason, step, needed, case.leaning)


def _times(review: Review) -> str | None:
    """The next step that the clock offers, unless it has been taken."""
    if needs := review.fit.needs:
        return (
            "Add the time spent on each item to the file." if needs.item_seconds is None else None
        )
    if review.data.time_used is None:
        return "Add examinees' times to the file, and the clock can settle it."
    limit = ", and give the time limit" if np.isnan(review.sample.minutes).all() else ""
    return f"The file has times, which tell more: choose the timed model{limit}."


def _joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))


@dataclass(frozen=True, eq=False)
class _Case:
    """A pool of cells at the tolerance's checkpoints. Arrays have a value for each checkpoint."""

    claim: Claim
    cells: Ints
    tolerance: Tolerance

    @cached_property
    def claimed(self) -> tuple[Check, ...]:
        return checks_of(self.claim.curves, self.cells, self.tolerance)

    def stands(self, rival: Rival) -> bool:
        """Whether it moves the method's own limit, or its estimate, across the tolerance."""
        (low, affected, high), most = self._own, self._most
        if rival.forbids:
            return True
        if rival.low is not None:
            lowered = np.minimum(self._at(rival.low), low)
            if (low > most).any():
                return bool((lowered <= most)[low > most].any())
            moved = affected - (low - lowered)
            if rival.affected is not None:
                moved = np.minimum(moved, self._at(rival.affected))
            return bool((affected > most).any() and (moved <= most).all())
        if rival.high is None or not rival.found:
            return False
        # A rival's band matters where the method's own would clear, or its estimate would.
        raised = rival.high if rival.affected is None or (high <= most).all() else rival.affected
        return bool((affected <= most).all() and (self._at(raised) > most).any())

    @cached_property
    def leaning(self) -> str | None:
        """By the highest estimate of any account that was found, unless the accounts conflict."""
        rivals, estimates = self.claim.rivals, [[check.affected for check in self.claimed]]
        if self.claim.doubt:
            return None
        if not any(
            r.low is not None and r.affected is not None for r in rivals if r.name != CHANCE
        ):
            raising = (r for r in rivals if r.found and r.high is not None)
            estimates += [self._at(r.affected).tolist() for r in raising if r.affected is not None]
        estimate = np.max(estimates, axis=0)
        if (estimate > LEANS_OVER * self._most).any():
            return FAILS
        within = all(
            (self._at(rival.high) <= self._most * (1 if rival.found else UNSEEN_REACH)).all()
            for rival in rivals
            if rival.high is not None
        )
        return MEETS if within and (estimate <= LEANS_UNDER * self._most).all() else None

    @cached_property
    def _own(self) -> Floats:
        """The method's lower limit, estimate and upper limit, before the rivals."""
        checks = checks_of(self.claim.unopposed, self.cells, self.tolerance)
        return np.array([(check.low, check.affected, check.high) for check in checks]).T

    @cached_property
    def _most(self) -> Floats:
        return np.array([most for _, most in self.tolerance.checkpoints])

    def _at(self, share: Floats) -> Floats:
        curves = Curves(self.claim.curves.groups, share, share, None)
        return curves.by_share(self.cells, np.array(self.tolerance.checkpoints)[:, 0]).affected


def _by_precision(unsettled: list[Check], n: int) -> tuple[str, str, int | None]:
    """Intervals narrow with the root of the sample. One checkpoint can fail; all must meet."""
    above = [check for check in unsettled if check.affected > check.tolerance]
    check = min(above, key=_growth) if above else max(unsettled, key=_growth)
    reason = f"Out of time: {check}, which may be on either side of {100 * check.tolerance:g}%."
    if n * _growth(check) > MOST_GROWTH * max(n, USEFUL_SAMPLE):
        close = abs(check.affected - check.tolerance) < CLOSE
        why = "If the estimate holds, it is so close" if close else "The items reveal so little"
        return reason, f"{why} that more examinees would not settle it.", None
    more = _roughly(n * (_growth(check) - 1))
    return reason, f"Roughly {more:,} more examinees would settle it, if the estimate holds.", more


def _growth(check: Check) -> float:
    """How many times larger the sample must be for the interval to clear the tolerance."""
    gap = check.tolerance - check.affected
    reach = (check.high if gap > 0 else check.low) - check.affected
    return POWER * (reach / gap) ** 2 if gap else np.inf


def _roughly(count: float) -> int:
    """Rounded up to a step of half its leading power of ten: 430 is 450, 1,200 is 1,500."""
    step = max(10 ** int(np.log10(max(count, 1))) // 2, 10)
    return int(np.ceil(count / step) * step)
