"""What "cannot tell" can still say: why, which way the evidence leans, and what would settle it."""

from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves
from speeddash.conditions.rivals import ADD_TIMES, Rival
from speeddash.review.rivals.claim import CHANCE, Claim
from speeddash.review.verdict.tolerance import FAILS, MEETS, Check, Tolerance, checks_of

POWER = 2.0
"""Twice the sample that just separates estimate from tolerance does so four times in five."""
MOST_GROWTH = 25
"""A sample that must grow more than this many times is no remedy, unless it is a small one."""
SMALL_SAMPLE, USEFUL_SAMPLE = 50, 200
"""A small sample's estimate says little about the sample needed, which is at least a useful one."""
LEANS = 0.85
"""The share of the draws that must lie on one side of the tolerance."""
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


def undecided(claim: Claim, cells: Ints, tolerance: Tolerance) -> Undecided:
    """For a pool of `cells` that neither meets the tolerance nor fails it."""
    n = int(claim.curves.groups.cell_size[cells].sum())
    checks, own = (checks_of(one, cells, tolerance) for one in (claim.curves, claim.unopposed))
    standing = [rival for rival in claim.rivals if _stands(rival, claim, cells, own)]
    rival = next((one for one in standing if one.name != CHANCE), None)
    if n < SMALL_SAMPLE and not (rival and rival.forbids):
        more = _roughly(USEFUL_SAMPLE - n)
        reason = f"With only {n}, there are too few examinees to tell. {claim.doubt or ''}".strip()
        return Undecided(reason, f"Roughly {more:,} more examinees would begin to tell.", more)
    if rival and rival.result != claim.doubt:
        leaning = _leaning_with(rival, claim, cells, own)
        return Undecided(rival.result, f"{rival.remedy} {NO_USE}", None, leaning, rival.name)
    if claim.doubt:
        return Undecided(f"Blanks alone do not fail it. {claim.doubt}", f"{ADD_TIMES} {NO_USE}")
    if standing:
        check = max(own, key=lambda check: check.affected - check.tolerance)
        return Undecided(
            f"As many as {check.high:.0%} may be out of time, but what looks like guessing is no "
            "more than chance would produce.",
            f"About as many examinees again would show whether it is real. {ADD_TIMES}",
            _roughly(n),
        )
    reason, step, needed = _by_precision([one for one in checks if one.outcome != MEETS], n)
    return Undecided(reason, step, needed, _leaning(claim, cells, tolerance))


def _stands(rival: Rival, claim: Claim, cells: Ints, own: tuple[Check, ...]) -> bool:
    """Whether it moves the method's own limit, or its estimate, across the tolerance."""
    low, high, affected, most = np.array([(c.low, c.high, c.affected, c.tolerance) for c in own]).T
    if rival.low is not None:
        lowered = np.minimum(_pooled(rival.low, claim, cells, own), low)
        moved = affected - (low - lowered)
        if rival.affected is not None:
            moved = np.minimum(moved, _pooled(rival.affected, claim, cells, own))
        failing, over = low > most, affected > most
        if failing.any():
            return bool((lowered <= most)[failing].any())
        return bool(over.any() and (moved <= most)[over].all())
    if rival.high is not None:
        raised = _pooled(rival.high, claim, cells, own) > most
        if rival.affected is not None and (high > most).any():
            raised = (_pooled(rival.affected, claim, cells, own) > most) & (affected <= most)
        return rival.forbids or bool(raised.any())
    return False


def _pooled(share: Floats, claim: Claim, cells: Ints, own: tuple[Check, ...]) -> Floats:
    places = np.array([check.share for check in own])
    return Curves(claim.curves.groups, share, share, None).by_share(cells, places).affected


def _leaning(claim: Claim, cells: Ints, tolerance: Tolerance) -> str | None:
    """By the draws, when only the width of the band stands in the way."""
    places, most = np.array(tolerance.checkpoints).T
    curve = claim.curves.by_share(cells, places)
    assert curve.draws is not None
    over = (curve.draws > most).any(axis=1).mean()
    if over >= LEANS and (curve.affected > most).any():
        return FAILS
    # With nothing found beyond the blanks, the upper part of the band is only what cannot be seen.
    unseen = not claim.beyond_blanks and not any(one.high is not None for one in claim.rivals)
    return MEETS if over <= 1 - LEANS or (unseen and (curve.affected < most / 2).all()) else None


def _leaning_with(rival: Rival, claim: Claim, cells: Ints, own: tuple[Check, ...]) -> str | None:
    """Toward failing, when a sign of more lack of time is itself over the tolerance."""
    opposed = any(
        one.low is not None and one.name != CHANCE
        for one in claim.rivals
        if one.affected is not None
    )
    if rival.high is None or rival.affected is None or opposed or claim.doubt:
        return None
    most = np.array([check.tolerance for check in own])
    return FAILS if (_pooled(rival.affected, claim, cells, own) > most).any() else None


def _by_precision(unsettled: list[Check], n: int) -> tuple[str, str, int | None]:
    """Intervals narrow with the root of the sample. One checkpoint can fail; all must meet."""
    above = [check for check in unsettled if check.affected > check.tolerance]
    check = min(above, key=_growth) if above else max(unsettled, key=_growth)
    reason = f"Out of time: {check}, which may be on either side of {100 * check.tolerance:g}%."
    if n * _growth(check) > MOST_GROWTH * max(n, USEFUL_SAMPLE):
        close = abs(check.affected - check.tolerance) < CLOSE
        why = "If the estimate holds, it is so close" if close else "The items reveal so little"
        return reason, f"{why} that more examinees would not settle it. {ADD_TIMES}", None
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
