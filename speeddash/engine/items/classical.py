"""Classical item statistics, weighted, among the examinees who reached each item."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints
from speeddash.responses import OMITTED


@dataclass(frozen=True, eq=False)
class Classical:
    counts: Floats
    """(items, credits from 0) how often each was earned."""
    answered: Floats
    """(items,) answered or omitted."""
    p_correct: Floats
    """(items,) the mean share of full credit."""
    item_rest: Floats
    """(items,) its correlation with the mean of the other items that the examinee reached."""


def classical(
    orders: Ints, form: Ints, status: Ints, credit: Ints, weight: Floats, steps: Ints, rows: Ints
) -> Classical:
    """Of the examinees in `rows`. The arrays are those of `Responses`."""
    counts, (rest, square, product) = _moments(orders, form, status, credit, weight, steps, rows)
    share = np.arange(counts.shape[1]) / steps[:, None]
    n, own, own_square = ((counts * share**power).sum(axis=1) for power in range(3))
    spread = (n * own_square - own**2) * (n * square - rest**2)
    correlation = (n * product - own * rest) / np.sqrt(np.where(spread > 0, spread, np.nan))
    return Classical(counts, n, own / np.where(n > 0, n, np.nan), correlation)


def warm_up() -> None:
    """Load numba and this kernel, the first that showing a stored fit needs."""
    one, first = np.zeros((1, 1), np.uint8), np.arange(1)
    classical(one.astype(np.int16), first, one, one, np.ones(1), first + 1, first)


@njit(nogil=True, cache=True, error_model="numpy")
def _moments(
    orders: Ints, form: Ints, status: Ints, credit: Ints, weight: Floats, steps: Ints, rows: Ints
) -> tuple[Floats, Floats]:
    counts, sums, step = (
        np.zeros((len(steps), steps.max() + 1)),
        np.zeros((len(steps), 3)),
        1 / steps,
    )
    for j in rows:
        order, answered, score = orders[form[j]], 0, 0.0
        for p in range(len(order)):
            if status[j, p] <= OMITTED:
                answered += 1
                score += credit[j, p] * step[np.uint16(order[p])]
        each, w = 1 / max(answered - 1, 1), weight[j]
        for p in range(len(order)):
            if status[j, p] <= OMITTED:
                item, earned = np.uint16(order[p]), credit[j, p]
                own = earned * step[item]
                others = (score - own) * each
                counts[item, earned] += w
                sums[item, 0] += w * others
                sums[item, 1] += w * others * others
                sums[item, 2] += w * others * own
    return counts, sums.T
