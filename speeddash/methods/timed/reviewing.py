"""Those who finish near the limit may have needed the time, or spent it on reviewing."""

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.sample import Sample
from speeddash.methods.timed.stages import Estimates

UNDISTURBED = 0.70, 0.85
"""Reviewers end later than these shares of the limit, so the finishers here show how many others
to expect in each stretch nearer to it."""
NEAR = (0.85, 0.95), (0.95, 1.001)


def without_reviewing(sample: Sample, estimates: Estimates) -> Floats:
    """(examinees, draws) the need, with each reviewer's taken from another of the group."""
    need, limit = estimates.conduct.need, estimates.clock.limit[:, None]
    rng, share = np.random.default_rng(sample.settings.seed), need / limit
    finished = estimates.conduct.lost == 0
    likely = need.copy()
    for group in range(len(sample.groups.labels)):
        own = finished & (sample.groups.member == group)[:, None]
        density = (own & (share >= UNDISTURBED[0]) & (share < UNDISTURBED[1])).sum() / np.ptp(
            UNDISTURBED
        )
        reviews = np.zeros(need.shape, bool)
        for start, end in NEAR:
            inside = own & (share >= start) & (share < end)
            reviews[inside] = rng.random(inside.sum()) * inside.sum() > density * (end - start)
        if (others := own & ~reviews & (estimates.conduct.gave_up == 0)).any():
            likely[reviews] = np.minimum(rng.choice(need[others], reviews.sum()), need[reviews])
    return likely
