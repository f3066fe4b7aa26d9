"""How many needed more than the limit, from the times of those who finished with some in hand.

The time needed is lognormal. Those at the limit needed more, or else spent spare time reviewing.
"""

import numpy as np
from scipy.special import betainc, betaln, log_ndtr, ndtr, softmax, xlog1py, xlogy

from speeddash.arrays import Floats
from speeddash.methods.timed.clock import TIER_EDGES

CENTRES = np.linspace(-2.5, 0.8, 166)[:, None]
SPREADS = np.geomspace(0.08, 0.8, 25)
"""The grids of the mean and the SD of the log of need over limit."""
USUAL_SPREAD = 0.27, 0.35
"""The prior median of that SD, and the SD of its log."""
QUICKEST = 0.3
"""This share of those with time in hand is left out, since it holds any who clicked through."""


def shortage(used: Floats, at_limit: int) -> Floats:
    """(CENTRES, SPREADS) the posterior for one group.

    Args:
        used: Over the limit, for each who finished with time in hand.
        at_limit: How many others ended at the limit.
    """
    logs, top = np.log(used), np.log(1 - TIER_EDGES[0])
    bottom = np.quantile(logs, QUICKEST) if len(logs) > 10 else -np.inf
    seen, in_hand = logs[logs >= bottom], ndtr((top - CENTRES) / SPREADS).clip(1e-9, 1 - 1e-9)
    squares = (seen**2).sum() - 2 * CENTRES * seen.sum() + len(seen) * CENTRES**2
    beyond, short_of = (log_ndtr((CENTRES - edge) / SPREADS) for edge in (bottom, top))
    inside = beyond + np.log1p(-np.exp(np.minimum(short_of - beyond, -1e-9)))
    shape = -squares / 2 / SPREADS**2 - len(seen) * (np.log(SPREADS) + inside)
    # Nobody reviews or, as likely, any share of them does.
    none = xlogy(len(logs), in_hand) + xlog1py(at_limit, -in_hand)
    counts = len(logs) + 1, at_limit + 1
    some = betaln(*counts) + np.log(betainc(*counts, in_hand) + 1e-300) - np.log(in_hand)
    prior = -(np.log(SPREADS / USUAL_SPREAD[0]) ** 2) / 2 / USUAL_SPREAD[1] ** 2
    return softmax(shape + np.logaddexp(none, some) + prior)


def beyond(factor: Floats | float) -> Floats:
    """(..., CENTRES, SPREADS) the share who need more than `factor` times the limit."""
    return ndtr((CENTRES - np.log(factor)[..., None, None]) / SPREADS)
