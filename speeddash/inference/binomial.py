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
    cell, weight, cluster = (
        groups.cell[who],
        data.weight[who],
        data.examinees["cluster"].to_numpy()[who],
    )
    cells, span = len(groups.cell_length), groups.cell_length.max() + 1
    stop = cell * span + groups.cell_length[cell] - lost[who]
    if (cluster < 0).all():
        # The sum of many weighted exponential draws is gamma, with the same mean and variance.
        total, square = (sums(stop, weight**power, cells * span) for power in (1, 2))
        scale = np.maximum(square, 1e-300) / np.maximum(total, 1e-300)
        mass = rng.gamma(total / scale, scale, (DRAWS, len(total)))
    else:
        unit = units(cluster)
        unit = rng.permutation(unit.max() + 1)[unit] % MOST_UNITS
        count = unit.max() + 1
        # Shares of gamma draws have a variance in proportion to 1 / (count x shape + 1). This shape
        # makes it the survey estimate, with count - 1 degrees of freedom.
        shape = max(count - 2, 0.1) / count
        factors = rng.gamma(shape, 1 / shape, (DRAWS, count))
        mass = factors @ csr_array((weight, (unit, stop)), (count, cells * span))
    mass = mass.reshape(DRAWS, cells, span)

    typical = sums(cell, weight**2, cells) / groups.cell_weight
    another = rng.exponential(typical, (DRAWS, cells))
    mass[::2, :, 0] += another[::2]
    mass[1::2, np.arange(cells), groups.cell_length] += another[1::2]
    mass = mass.cumsum(axis=2)
    return (mass[:, :, :-1] / mass[:, :, -1:]).astype(np.float32)
