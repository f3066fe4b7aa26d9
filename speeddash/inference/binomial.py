"""How sure the observed share of blanks is."""

import numpy as np
from scipy.sparse import csr_array

from speeddash.arrays import Floats, Ints, sums
from speeddash.conditions.curves import DRAWS
from speeddash.conditions.groups import Groups
from speeddash.inference.sampling import MOST_UNITS, units
from speeddash.responses import Responses


def not_reached_draws(data: Responses, groups: Groups, seed: int = 0) -> Floats:
    """(DRAWS, cells, longest form) plausible curves of the share that did not reach a position."""
    return losing_draws(data, groups, data.length - data.reached, seed)


def losing_draws(data: Responses, groups: Groups, lost: Ints, seed: int) -> Floats:
    """The same for the share affected, where each examinee lost so many items.

    Each is a Bayesian bootstrap of the examinees, or of their clusters, with one more examinee, who
    stops at once in half of the draws and finishes in the others. Without weights or clusters that
    gives the mid-P exact binomial interval, which runs to about 3/n when nobody stopped.
    """
    rng, who = np.random.default_rng(seed), data.included
    cell, weight, cluster = groups.cell[who], data.weight[who], data.examinees["cluster"][who]
    cells, span = len(groups.cell_length), groups.cell_length.max() + 1
    stop = cell * span + groups.cell_length[cell] - lost[who]
    another = rng.exponential(sums(cell, weight**2, cells) / groups.cell_weight, (DRAWS, cells))

    def shares(mass: Floats) -> Floats:
        mass = mass.reshape(DRAWS, cells, span)
        mass[::2, :, 0] += another[::2]
        mass[1::2, np.arange(cells), groups.cell_length] += another[1::2]
        mass = mass.cumsum(axis=2)
        return (mass[:, :, :-1] / mass[:, :, -1:]).astype(np.float32)

    singly = shares(_by_examinee(stop, weight, cells * span, rng))
    if (cluster < 0).all():
        return singly
    together = shares(_by_cluster(stop, weight, cells * span, units(cluster.to_numpy()), rng))
    # A cell of one or two clusters shows little spread between them, and is no surer for that.
    wider = together.var(axis=0).sum(axis=1) > singly.var(axis=0).sum(axis=1)
    return np.where(wider[:, None], together, singly)


def _by_examinee(stop: Ints, weight: Floats, size: int, rng: np.random.Generator) -> Floats:
    """(DRAWS, size). A sum of weighted exponential draws is taken as gamma, of the same mean and
    variance."""
    total, square = (sums(stop, weight**power, size) for power in (1, 2))
    scale = np.maximum(square, 1e-300) / np.maximum(total, 1e-300)
    return rng.gamma(total / scale, scale, (DRAWS, size))


def _by_cluster(
    stop: Ints, weight: Floats, size: int, unit: Ints, rng: np.random.Generator
) -> Floats:
    """(DRAWS, size). The variance of shares of gamma draws goes as 1 / (count x shape + 1), so
    this shape gives the survey estimate, with count - 1 degrees of freedom."""
    unit = rng.permutation(unit.max() + 1)[unit] % MOST_UNITS
    count = unit.max() + 1
    shape = max(count - 2, 1) / count
    factors = rng.gamma(shape, 1 / shape, (DRAWS, count))
    return factors @ csr_array((weight, (unit, stop)), (count, size))
