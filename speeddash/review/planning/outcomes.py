"""Whether a limit and length are enough. What was tested outranks what is projected."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from speeddash.memo import remembered
from speeddash.review.planning.forecast import Cells
from speeddash.review.planning.tested import tested
from speeddash.review.review import Review
from speeddash.review.verdict import (
    FAILS,
    MEETS,
    NONE,
    UNSURE,
    Check,
    Tolerance,
    Verdict,
    checks_of,
    verdicts,
)


@dataclass(frozen=True)
class Option:
    """One limit and length, tested or projected, at the tolerance's checkpoints."""

    minutes: float
    items: int
    checks: tuple[Check, ...]
    outcome: str = NONE

    def as_easy_as(self, other: "Option") -> bool:
        return self.minutes >= other.minutes and self.items <= other.items


@dataclass(frozen=True)
class Evidence:
    """What the verdicts leave a plan free to say."""

    seen: tuple[Option, ...]
    """The tested conditions, shortest limit first, each with the outcome of its verdicts."""
    worst: Cells
    """Those of the group that fares worst in each condition; None if each is one group."""
    trusted: frozenset[str]
    """The outcomes that a projected band may decide."""
    spare_time: bool
    """Whether the time that finishers had in hand is known, which answers do not show."""

    def outcome(self, option: Option, worst: tuple[Check, ...]) -> str:
        """Of an option that was not tested, given the checks of the groups that fare `worst`."""
        easier = {one.outcome for one in self.seen if one.as_easy_as(option)}
        harder = {one.outcome for one in self.seen if option.as_easy_as(one)}
        projected = _by_bands(worst) if _by_bands(worst) in self.trusted else UNSURE
        if self.seen[0].outcome == NONE:
            return NONE
        if MEETS in harder:
            return UNSURE if FAILS in easier else MEETS
        if FAILS in (*easier, projected):
            return FAILS
        tightest = min(one.minutes / one.items for one in self.seen)
        tighter = option.minutes < self.seen[0].minutes or option.minutes / option.items < tightest
        return UNSURE if UNSURE in easier or (tighter and not self.spare_time) else projected


def together(judged: Iterable[Verdict]) -> str:
    """The outcome of several conditions as one: it meets if all do, and fails if any does."""
    return _gravest({FAILS if verdict.failing else verdict.outcome for verdict in judged})


@remembered
def evidence(review: Review, tolerance: Tolerance, by: tuple[str, ...] | None) -> Evidence:
    """From the verdicts on the groups of `by`, or on every group if those mix conditions."""
    pools, conditions = review.groups.pooled(by), tested(review)
    judged = [
        [v for v in verdicts(review, tolerance, by) if np.isin(pools[v.label], one.cells).any()]
        for one in conditions
    ]
    pairs = list(zip(conditions, judged, strict=True))
    if by is not None and any(
        not np.isin(pools[v.label], one.cells).all() for one, own in pairs for v in own
    ):
        return evidence(review, tolerance, None)
    seen = tuple(
        Option(
            one.minutes, one.items, checks_of(review.curves, one.cells, tolerance), together(own)
        )
        for one, own in pairs
    )
    worst = (max(own, key=lambda verdict: verdict.checks[-1].high) for own in judged)
    cells = tuple(np.concatenate([pools[verdict.label] for verdict in worst]).tolist())
    # A band decides nothing that a verdict declined to draw from its own.
    declined = {_by_bands(v.checks) for own in judged for v in own if v.outcome == UNSURE}
    claimed = review.claim
    if claimed.doubt or any(rival.forbids for rival in claimed.rivals):
        declined.add(MEETS)
    several = max(map(len, judged)) > 1
    trusted = frozenset({MEETS, FAILS} - declined)
    return Evidence(seen, cells if several else None, trusted, review.fit.needs is not None)


def _by_bands(checks: tuple[Check, ...]) -> str:
    return _gravest({check.outcome for check in checks})


def _gravest(outcomes: set[str]) -> str:
    return next(outcome for outcome in (NONE, FAILS, UNSURE, MEETS) if outcome in outcomes)
