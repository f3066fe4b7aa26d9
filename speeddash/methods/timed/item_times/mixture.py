"""How common each account of the pace is, and so how likely it is for each examinee."""

import numpy as np
from scipy.linalg import block_diag
from scipy.ndimage import convolve1d

from speeddash.arrays import Floats, Ints
from speeddash.methods.timed.clock import IN_HAND
from speeddash.methods.timed.item_times.kernels import HASTES, ONSETS, SKIPPED

MOST_ROWS, ROUNDS = 3000, 60
POOLING = 10
"""A group's weights lean toward those of all groups as if by so many examinees."""
SPREAD = 0.04
"""Each round moves this part of a weight to each neighbouring haste. Left alone, the weights gather
in a few spikes, and the share past any one haste is then a matter of luck."""
_ALONG = convolve1d(np.eye(len(HASTES)), [SPREAD, 1 - 2 * SPREAD, SPREAD])
_SMOOTH = block_diag(1, np.kron(np.eye(len(ONSETS)), _ALONG), np.eye(len(SKIPPED)))


def posterior(likelihood: Floats, tier: Ints, group: Ints) -> Floats:
    """(examinees, accounts), with the accounts' weights estimated in each tier of each group."""
    result, size = np.empty_like(likelihood), likelihood.shape[1]
    even = np.r_[0.5, np.full(size - 1, 0.5 / (size - 1))]
    for level in np.unique(tier):
        pooled = _weights(likelihood[tier == level], even, 1)
        part = np.where(tier == level, group * (level != IN_HAND), -1)
        labels = np.unique(part[part >= 0])
        for label in labels:
            own = likelihood[part == label]
            own = own * (pooled if len(labels) == 1 else _weights(own, pooled, POOLING))
            result[part == label] = own / own.sum(axis=1, keepdims=True)
    return result


def _weights(likelihood: Floats, prior: Floats, strength: float) -> Floats:
    """The mixture's weights by EM."""
    sample, weights = likelihood[:: -(-len(likelihood) // MOST_ROWS)], prior.astype(np.float32)
    for _ in range(ROUNDS):
        counts = weights * ((1 / (sample @ weights + 1e-30)) @ sample) + strength * prior
        weights = (counts @ _SMOOTH / counts.sum()).astype(np.float32)
    return weights
