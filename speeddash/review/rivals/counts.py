"""Small pieces of arithmetic that the rivals share."""

import numpy as np
from scipy.special import betaincinv

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.conditions.sample import Sample


def upper_limit(sample: Sample, share: Floats) -> Floats:
    """Jeffreys' 95% limit of (cells, positions) shares, at each cell's effective size."""
    data, groups = sample.data, sample.groups
    squares = sums(groups.cell[data.included], data.weight[data.included] ** 2, len(share))
    size, share = (groups.cell_weight**2 / squares)[:, None], share.clip(0, 1)
    return betaincinv(size * share + 0.5, size * (1 - share) + 0.5, 0.975)


def final_run(marked: Bools) -> Ints:
    """(rows,) the number of marked positions at the end of each row."""
    return np.where(marked.all(axis=1), marked.shape[1], marked[:, ::-1].argmin(axis=1))


def share_of_form(sample: Sample) -> Floats:
    """(cells, longest form) each position as a share of the cell's form."""
    length = sample.groups.cell_length[:, None]
    return np.minimum(np.arange(1, length.max() + 1) / length, 1)


def at(curves: Floats, position: Ints) -> Floats:
    """(cells, 1) each cell's curve at its own position, counted from 1; 0 before the first."""
    return np.take_along_axis(np.pad(curves, ((0, 0), (1, 0))), position[:, None], axis=1)


def usual_points(sample: Sample) -> float:
    """What an answered item earns. Those that the slow leave or pass over would earn them less."""
    data = sample.data
    return float(data.total[data.included].sum() / data.answered[data.included].sum())
