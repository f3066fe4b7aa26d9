"""A condition fails or meets the tolerance when the band that may be claimed lies on one side."""

from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Ints
from speeddash.memo import remembered
from speeddash.responses import WHOLE_TEST
from speeddash.review.review import Review
from speeddash.review.verdict.tolerance import (
    FAILS,
    MEETS,
    NONE,
    UNSURE,
    Check,
    Tolerance,
    checks_of,
)
from speeddash.review.verdict.undecided import undecided


@dataclass(frozen=True)
class Verdict:
    label: str
    n: int
    outcome: str
    reason: str
    checks: tuple[Check, ...]
    section: str = WHOLE_TEST
    failing: tuple[str, ...] = ()
    """The groups that fail on their own, although their pool does not."""
    rival: str | None = None
    """For "cannot tell": the name of the other account that stands in the way, if one does."""
    leaning: str | None = None
    """For "cannot tell": "meets" or "fails", if the evidence leans that way."""
    next_step: str | None = None
    """For "cannot tell": what would settle it, in a sentence or two."""
    more: int | None = None
    """For "cannot tell": roughly how many more examinees would settle it, if any would."""


@remembered
def verdicts(
    review: Review, tolerance: Tolerance | None = None, by: tuple[str, ...] | None = None
) -> tuple[Verdict, ...]:
    """Judge a time limit.

    Args:
        review: The result of `speeddash.analyze`.
        tolerance: The largest acceptable shares affected; by default the ETS rule.
        by: The columns to keep apart; by default all that were compared. The rest are pooled.

    Returns:
        One verdict for each section and condition.
    """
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
    return review.claim.doubt


def guessing_found(review: Review) -> bool:
    """Whether a trusted model finds guessing or hurrying that no rival explains."""
    return review.claim.beyond_blanks


def _judge(review: Review, label: str, cells: Ints, tolerance: Tolerance) -> Verdict:
    n, claim = int(review.groups.cell_size[cells].sum()), review.claim
    checks = checks_of(claim.curves, cells, tolerance)
    verdict = Verdict(label, n, UNSURE, "", checks, review.section)
    if reason := withheld(review):
        return replace(verdict, outcome=NONE, reason=reason)

    if over := [check for check in checks if check.outcome == FAILS]:
        what = "Out of time"
        if not claim.beyond_blanks:
            what, over = "Left blank", [replace(one, affected=one.not_reached) for one in over]
        allowed = " and ".join(f"{100 * check.tolerance:g}%" for check in over)
        reason = f"{what}: {' and '.join(map(str, over))}, clearly above the {allowed} allowed."
        return replace(verdict, outcome=FAILS, reason=reason)

    if claim.doubt is None and all(check.outcome == MEETS for check in checks):
        reason = f"Out of time: {' and '.join(map(str, checks))}, clearly within the tolerance."
        return replace(verdict, outcome=MEETS, reason=reason)
    return replace(verdict, **vars(undecided(review, cells, tolerance)))
