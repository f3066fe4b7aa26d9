"""Only what is more common near the limit than with time in hand is blamed on time.

People speed up, skip and answer quickly for many reasons. Those with time in hand show how often.
"""

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.methods.timed.clock import IN_HAND

PASSED_KINDS = 1, 2, 4, 8
"""Examinees are compared within these ranges of the number of items passed over."""
CAUTION = np.array([0.5, 2.0, -1.5])[:, None]
"""For each leaning, the standard errors that are added to what other causes explain. The likely one
takes a little too, since an excess is never counted as negative."""
MISFIT = np.array([0.01, 0.03, 0.0])[:, None]
"""Likewise, the share of ordinary records near the limit that may pass for each other kind."""


def blamed(kinds: Floats, tier: Ints, group: Ints) -> Floats:
    """(leanings, examinees, kinds) the part of each kind of record that time caused.

    Args:
        kinds: (examinees, kinds) the chance of each kind; the first shows nothing.
    """
    usual = kinds[tier == IN_HAND].sum(axis=0)
    odds = usual / (usual[0] + 1)
    part = np.zeros((len(CAUTION), *kinds.shape), np.float32)
    stratum = np.where(tier < IN_HAND, group * IN_HAND + tier, -1)
    for label in np.unique(stratum[stratum >= 0]):
        seen = kinds[stratum == label].sum(axis=0)
        # On the scale of roots, a count's standard error is about a half.
        error = np.sqrt(1 + seen[0] / (usual[0] + 1)) / 2 * min(1, np.sqrt(seen[0]))
        other = np.maximum(np.sqrt(odds * seen[0]) + CAUTION * error, 0) ** 2 + MISFIT * seen[0]
        part[:, stratum == label, 1:] = (1 - other / (seen + 1e-9)).clip(0)[:, None, 1:]
    return part


def passed_over(count: Ints, stopped: Bools, tier: Ints, group: Ints) -> Floats:
    """(leanings, examinees) the chance that time made each pass over their `count` of items."""
    kind = np.digitize(count, PASSED_KINDS)
    # Someone who `stopped` at the limit shows nothing about how often people skip anyway.
    counted = (kind > 0) | (tier == IN_HAND) | ~stopped
    kinds = np.eye(len(PASSED_KINDS) + 1, dtype=np.float32)[kind] * counted[:, None]
    return blamed(kinds, tier, group)[:, np.arange(len(kind)), kind]
