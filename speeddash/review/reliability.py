"""The internal consistency of the total score."""

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.responses import Responses

FEWEST_ON_A_FORM = 10
MOST_EXAMINEES = 50_000
"""So many, taken evenly from the file, give alpha to two decimals."""


def alpha(data: Responses, rows: Ints) -> float:
    """Coefficient alpha, weighted, and averaged over the sets of items that examinees had.

    Where few examinees share a set, as with a bank, its two parts are the odd and even positions.
    NaN if the scores do not vary.
    """
    rows = rows[:: len(rows) // MOST_EXAMINEES + 1]
    item, weight = data.orders[data.form[rows]], data.weight[rows]
    points = data.credit[rows] * np.append(data.step * data.counted, 0)[item]
    order = item.argsort(axis=1)
    sets, which = np.unique(np.take_along_axis(item, order, 1), axis=0, return_inverse=True)
    if len(rows) < FEWEST_ON_A_FORM * len(sets):
        return _alpha(np.c_[points[:, ::2].sum(axis=1), points[:, 1::2].sum(axis=1)], weight)
    points, counted = np.take_along_axis(points, order, 1), np.append(data.counted, False)[sets]
    each = [_alpha(points[which == i][:, own], weight[which == i]) for i, own in enumerate(counted)]
    known = np.isfinite(each)
    return (
        float(np.average(np.compress(known, each), weights=np.bincount(which, weight)[known]))
        if known.any()
        else np.nan
    )


def _alpha(parts: Floats, weight: Floats) -> float:
    centred, count = parts - np.average(parts, axis=0, weights=weight), parts.shape[1]
    total = weight @ centred.sum(axis=1) ** 2
    if count < 2 or np.isclose(total, 0):
        return np.nan
    return float(count / (count - 1) * (1 - (weight @ centred**2).sum() / total))
