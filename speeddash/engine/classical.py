"""Classical item statistics, among the examinees who reached each item."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints
from speeddash.engine.codes import NOT_REACHED, RIGHT


@dataclass(frozen=True, eq=False)
class Classical:
    """(items,) each."""

    answered: Floats
    right: Floats
    item_rest: Floats
    """Correlation with the proportion right of the other items that the examinee reached."""

    @property
    def p_correct(self) -> Floats:
        return self.right / np.where(self.answered > 0, self.answered, np.nan)


def classical(codes: Ints, examinees: Ints) -> Classical:
    n, right, rest, square, product = _moments(codes, examinees)
    spread = (n * right - right**2) * (n * square - rest**2)
    return Classical(
        n, right, (n * product - right * rest) / np.sqrt(np.where(spread > 0, spread, np.nan))
    )


@njit(nogil=True, cache=True, error_model="numpy")
def _moments(codes: Ints, examinees: Ints) -> Floats:
    items = codes.shape[1]
    sums = np.zeros((5, items))
    n, right, rest, square, product = sums[0], sums[1], sums[2], sums[3], sums[4]
    for j in examinees:
        own = codes[j]
        answered = score = 0
        for i in range(items):
            answered += own[i] < NOT_REACHED
            score += own[i] == RIGHT
        each = 1 / max(answered - 1, 1)
        for i in range(items):
            seen, x = np.float64(own[i] < NOT_REACHED), np.float64(own[i] == RIGHT)
            others = (score - x) * each * seen
            n[i] += seen
            right[i] += x
            rest[i] += others
            square[i] += others * others
            product[i] += others * x
    return sums
