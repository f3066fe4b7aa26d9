"""The internal consistency of the total score."""

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.responses import Responses

FEWEST_ON_A_FORM = 10
MOST_EXAMINEES = 20_000
"""So many, taken evenly from the file, give alpha to two decimals."""


def alpha(data: Responses, rows: Ints) -> float:
    """Coefficient alpha, weighted, and averaged over the sets of items that examinees had.

    Where few examinees share a set, as with a bank, its two parts are the odd and even positions.
    NaN if the scores do not vary.
    """
    rows = rows[:: len(rows) // MOST_EXAMINEES + 1]
    forms, form = np.unique(data.form[rows], return_inverse=True)
    orders, weight = data.orders[forms], data.weight[rows]
    points = data.credit[rows] * np.append(data.step * data.counted, 0)[orders][form]
    sets, which = np.unique(np.sort(orders), axis=0, return_inverse=True)
    if len(rows) < FEWEST_ON_A_FORM * len(sets):
        return _alpha(np.c_[points[:, ::2].sum(axis=1), points[:, 1::2].sum(axis=1)], weight)
    points, which = np.take_along_axis(points, orders.argsort()[form], 1), which[form]
    counted = np.append(data.counted, False)[sets]
    each = np.array(
        [_alpha(points[which == i][:, own], weight[which == i]) for i, own in enumerate(counted)]
    )
    size = np.bincount(which, weight) * np.isfinite(each)
    return float(np.nan_to_num(each) @ size / size.sum()) if size.any() else np.nan


def _alpha(parts: Floats, weight: Floats) -> float:
    centred, count = parts - np.average(parts, axis=0, weights=weight), parts.shape[1]
    total = weight @ centred.sum(axis=1) ** 2
    if count < 2 or np.isclose(total, 0):
        return np.nan
    return float(count / (count - 1) * (1 - (weight @ centred**2).sum() / total))
