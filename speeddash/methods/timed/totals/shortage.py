"""How many needed more than the limit, from the times of those who finished with some in hand.

The time needed is lognormal. Those at the limit needed more, or else spent spare time reviewing.
"""

import numpy as np
from scipy.special import ndtr, softmax

from speeddash.arrays import Floats

PRESSED = 0.1
"""With under this share of the limit left, a finisher may have guessed to finish in time."""
MOST_TRUSTED = 1000
"""Times are only roughly lognormal, so a larger group tells no more about the tail than this."""
CENTRES = np.linspace(-2.5, 0.8, 133)[:, None]
SPREADS = np.geomspace(0.08, 0.8, 25)
"""The grids of the mean and the SD of the log of need over limit."""
USUAL_SPREAD = 0.27, 0.35
"""The prior median of that SD, and the SD of its log."""
QUICKEST = 0.3
"""So many of the early finishers are only counted, since they include any who clicked through."""
REVIEWERS = np.linspace(0, 0.95, 20)
REVIEWS_FROM = np.array([0.8, 0.85, 0.88, 1 - PRESSED])
"""The grids of the share who review, and of the part of the limit from which they end, evenly."""


def shortage(used: Floats, others: int) -> Floats:
    """(CENTRES, SPREADS) the posterior for one group.

    Args:
        used: Over the limit, for each who finished before it.
        others: How many ended at the limit.
    """
    early = used[used < REVIEWS_FROM.min()]
    cuts = np.quantile(early, np.linspace(QUICKEST, 1, 6)[:-1]) if len(early) > 10 else [0.5, 0.7]
    edges = np.r_[np.unique(cuts), 0.8, 0.85, 1 - PRESSED]
    counts = np.bincount(np.digitize(used, edges), minlength=len(edges) + 1)
    counts[-1] += others
    counts = counts * min(MOST_TRUSTED / counts.sum(), 1)
    # The chance of ending before each edge, by (start of reviewing, edge, centre, spread).
    working, finishing = 1 - beyond(edges), 1 - beyond(1.0)
    reviewing = ((edges - REVIEWS_FROM[:, None]) / (1 - REVIEWS_FROM[:, None])).clip(0)
    likelihoods = []
    for share in REVIEWERS:
        before = (1 - share) * working + share * finishing * reviewing[..., None, None]
        chances = np.diff(before, axis=1, prepend=0, append=1).clip(1e-12)
        likelihoods.append(np.tensordot(np.log(chances), counts, (1, 0)))
    # Nobody reviews or, as likely, any share of them does.
    odds = np.where(REVIEWERS == 0, len(REVIEWERS) - 1, 1)[:, None, None, None]
    prior = -(np.log(SPREADS / USUAL_SPREAD[0]) ** 2) / 2 / USUAL_SPREAD[1] ** 2
    return softmax(np.array(likelihoods) + np.log(odds) + prior).sum(axis=(0, 1))


def beyond(factor: Floats | float) -> Floats:
    """(..., CENTRES, SPREADS) the share who need more than `factor` times the limit."""
    return ndtr((CENTRES - np.log(factor)[..., None, None]) / SPREADS)
