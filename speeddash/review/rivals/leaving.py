"""Those who stop so early that the clock cannot be the reason.

People differ in pace by degrees. A limit that stops many in the first half of a test therefore
stops far more in the second, and early stops beyond that proportion are people who gave up.
"""

import numpy as np
from scipy.special import ndtr, pdtrc

from speeddash.arrays import Bools, Floats
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.review.rivals.counts import at, share_of_form

WIDEST_PACE = 0.6
"""The SD of the log of pace: over twice what is usual, so that no real limit is taken for this."""
LEVEL, STRAY = 0.01, 0.5
"""Early stops must be this unlikely under the clock, which is allowed half a stray examinee."""
LEAST_SHARE = 0.02
SHORTEST_STRETCH = 0.2
"""The share of the test over which the early stops are taken to be spread, to give their rate."""

_NAME = "Giving up"
_PRESSURE = np.linspace(-7, 5, 241)
_BY_HALF = ndtr(_PRESSURE + np.log(0.5) / WIDEST_PACE)
_LATER = 1 - ndtr(-_PRESSURE) / (1 - _BY_HALF)


def walked_out(sample: Sample) -> Bools:
    """(examinees,) in each cell, the earliest to stop, as many as the clock does not explain."""
    data, groups = sample.data, sample.groups
    early, allowed = _early_and_allowed(sample, sample.not_reached)
    gone, size = np.zeros(len(data.ids), bool), groups.cell_size
    beyond = pdtrc(np.ceil(early * size) - 1, allowed * size + STRAY) < LEVEL
    for cell in np.flatnonzero(beyond):
        rows = np.flatnonzero((groups.cell == cell) & (data.reached < data.length // 2))
        rows = rows[np.argsort(data.reached[rows], kind="stable")]
        share = (data.weight[rows].cumsum() - data.weight[rows] / 2) / groups.cell_weight[cell]
        gone[rows[share <= early[cell] - allowed[cell]]] = True
    return gone


def giving_up(sample: Sample, stopped: Floats, low: Floats, gave_up: Floats) -> Rival:
    """Where people give up in the first half, others may go on doing so at the same rate.

    Args:
        sample: The responses.
        stopped: The share who stopped or guessed for any reason.
        low: The lower limit of the share affected, which leaves out those who `gave_up`.
        gave_up: The share who walked out.
    """
    early, allowed = _early_and_allowed(sample, stopped)
    surely_early, _ = _early_and_allowed(sample, low + gave_up)
    found = surely_early - allowed > LEAST_SHARE
    if not found.any():
        return Rival(_NAME, "Too few stopped in the first half to suggest that people gave up.")
    rate = (early * found)[:, None] / SHORTEST_STRETCH
    gone = early[:, None] + rate * np.maximum(share_of_form(sample) - 0.5, 0)
    share = np.average(early[found], weights=sample.groups.cell_weight[found])
    return Rival(
        _NAME,
        f"{share:.0%} stopped in the first half, too early for the clock to be the reason, so "
        "those who stopped later may have given up too.",
        low=np.where(found[:, None], np.maximum.accumulate((low + gave_up - gone).clip(0), 1), 1),
    )


def _early_and_allowed(sample: Sample, stopped: Floats) -> tuple[Floats, Floats]:
    """(cells,) the share who stopped in the first half, and the most that the second allows."""
    length = sample.groups.cell_length
    early = at(stopped, length // 2)[:, 0]
    later = (at(stopped, length)[:, 0] - early) / np.maximum(1 - early, 1e-9)
    return early, np.where(early < 0.5, np.interp(later, _LATER, _BY_HALF), early)
