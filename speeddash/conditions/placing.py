"""Values of the items, laid out by the positions at which each cell met them."""

import numpy as np
from scipy.sparse import csr_array

from speeddash.arrays import Floats
from speeddash.conditions.sample import Sample
from speeddash.memo import remembered


@remembered
def placing(sample: Sample) -> csr_array:
    """(cells x longest form, items) the share of a cell that met each item at each position."""
    data, groups, who = sample.data, sample.groups, sample.data.included
    cell, longest = groups.cell[who], groups.cell_length.max()
    share = data.weight[who] / groups.cell_weight[cell]
    shape = len(groups.cell_weight), len(data.orders)
    takers = csr_array((share, (cell, data.form[who])), shape).tocoo()
    item = data.orders[takers.col, :longest]
    pair, position = np.nonzero(item >= 0)
    where = takers.row[pair] * longest + position, item[pair, position]
    return csr_array((takers.data[pair], where), (shape[0] * longest, len(data.items)))


def by_position(sample: Sample, values: Floats) -> Floats:
    """From (items, any) to (cells, longest form, any): the mean over each cell's forms."""
    return (placing(sample) @ values).reshape(len(sample.groups.cell_weight), -1, values.shape[1])
