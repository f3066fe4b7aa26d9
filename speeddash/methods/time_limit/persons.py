"""Speed, precision and fluidity of examinees (Verhelst et al., 1992, equation 8).

speed     beta  = (finished + 1/2) / minutes
precision theta = the Rasch ability on the items finished
fluidity  xi    = alpha (theta + ln(beta / alpha))
"""

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints
from speeddash.methods.time_limit.design import Design

ESTIMATORS = ("warm", "ml")
BOUND = 40.0
"""No finite estimate lies this far from the centre of the scale."""


def speed(finished: Ints, minutes: Floats | float) -> Floats:
    """Items a minute. The half item is the paper's correction for the bias of fluidity."""
    return (finished + 0.5) / minutes


def fluidity(precision: Floats, speed: Floats, alpha: float = 1.0) -> Floats:
    return alpha * (precision + np.log(speed / alpha))


def precision(design: Design, sigma: Floats, estimator: str = "warm") -> tuple[Floats, Floats]:
    """(examinees,) estimates and standard errors; NaN where there is no finite estimate."""
    cells = design.cells
    theta, error = _solve(
        np.exp(sigma), design.orders, cells.form, cells.finished, cells.score, estimator == "warm"
    )
    return theta[cells.member], error[cells.member]


@njit(cache=True, nogil=True, error_model="numpy")
def _solve(
    hardness: Floats, orders: Ints, form: Ints, finished: Ints, score: Ints, weighted: bool
) -> tuple[Floats, Floats]:
    """Newton's method on score = expected score - Warm's term, inside a shrinking bracket."""
    theta, error = np.full(len(score), np.nan), np.full(len(score), np.nan)
    for cell in range(len(score)):
        n, right = finished[cell], score[cell]
        if n == 0 or not (weighted or 0 < right < n):
            continue
        items = hardness[orders[form[cell], :n]]
        low, high = -BOUND, BOUND
        at = np.log((right + 0.5) / (n - right + 0.5))
        for _ in range(100):
            power = np.exp(at)
            expected = information = skew = bend = 0.0
            for item in items:
                p = power / (power + item)
                variance = p * (1 - p)
                expected += p
                information += variance
                skew += variance * (1 - 2 * p)
                bend += variance * (1 - 6 * variance)
            gap, slope = right - expected, information
            if weighted:
                gap += skew / (2 * information)
                slope -= (bend / information - (skew / information) ** 2) / 2
            if abs(gap) < 1e-9:
                break
            low, high = (at, high) if gap > 0 else (low, at)
            at += min(max(gap / slope, -2.0), 2.0)
            if not low < at < high:
                at = (low + high) / 2
        theta[cell], error[cell] = at, information**-0.5
    return theta, error
