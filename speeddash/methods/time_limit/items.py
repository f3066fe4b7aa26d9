"""Rasch difficulties by conditional maximum likelihood (Verhelst et al., 1992, equation 15).

    log L = - sum over items of right_i sigma_i - sum over examinees of log gamma(finished, score)

`gamma(k, s)` is the symmetric function of order `s` of the first `k` items' `exp(-sigma)`.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from speeddash.arrays import Bools, Floats, Ints
from speeddash.methods.time_limit.design import Design

MAX_STEPS = 100
LONGEST_STEP = 2.0
TOLERANCE = 1e-6
"""Of twice the log-likelihood that one more step would gain."""
RIDGE = 1e-6
"""Keeps a step finite along the origin of the scale, and for items that carry no information."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    """The conditional log-likelihood at one set of difficulties."""

    sigma: Floats
    loglik: float
    gradient: Floats
    information: Floats
    chance: Floats
    """(cells, items) of a right answer, given the cell's score; 0 where not reached."""

    @property
    def step(self) -> Floats:
        return np.linalg.solve(self.information + RIDGE * np.eye(len(self.sigma)), self.gradient)

    @property
    def converged(self) -> bool:
        return bool(self.gradient @ self.step < TOLERANCE)


def likelihood(design: Design, sigma: Floats) -> Likelihood:
    cells = design.cells
    log_gamma, pairs, chance = _moments(
        np.exp(-sigma), design.orders, cells.form, cells.finished, cells.score, cells.size
    )
    right = design.cell_right.sum(axis=0)
    expected = cells.size @ chance
    weighted = chance * np.sqrt(cells.size)[:, None]
    information = pairs + pairs.T + np.diag(expected) - weighted.T @ weighted
    return Likelihood(sigma, -right @ sigma - log_gamma, expected - right, information, chance)


def maximise(design: Design, start: Likelihood | None = None) -> Likelihood:
    """Newton's method. The log-likelihood is concave, so halving a step is safeguard enough."""
    if start is None:
        right = design.cell_right.sum(axis=0)
        start = likelihood(design, np.log((design.reached - right + 0.5) / (right + 0.5)))
    best, share = start, 1.0
    for _ in range(MAX_STEPS):
        step = best.step
        if best.gradient @ step < TOLERANCE:
            break
        trial = likelihood(
            design, best.sigma + share * step / max(1, abs(step).max() / LONGEST_STEP)
        )
        best, share = (trial, 1.0) if trial.loglik >= best.loglik else (best, share / 2)
    return best


def centred(fit: Likelihood, items: Bools) -> tuple[Floats, Floats]:
    """Difficulties that sum to zero over `items`, and their standard errors; NaN elsewhere."""
    sigma, error = np.full((2, len(fit.sigma)), np.nan)
    found = (fit.sigma + fit.step)[items]
    sigma[items] = found - found.mean()
    level = 1 / len(found)
    error[items] = np.sqrt(
        np.linalg.inv(fit.information[items][:, items] + level).diagonal() - level
    )
    return sigma, error


@njit(cache=True, nogil=True)
def _moments(
    easiness: Floats, orders: Ints, form: Ints, finished: Ints, score: Ints, size: Ints
) -> tuple[float, Floats, Floats]:
    """Sums over examinees of log gamma and of E(x_i x_j) for i after j; each cell's E(x_i).

    A form's item sets are nested, so one recursion over its positions serves all its cells.
    """
    total = 0.0
    pairs = np.zeros((len(easiness), len(easiness)))
    chance = np.zeros((len(size), len(easiness)))
    cell = 0
    while cell < len(size):
        end = np.searchsorted(form, form[cell], side="right")
        order = orders[form[cell], : finished[end - 1]]
        last, log_gamma = _symmetric_functions(easiness[order])

        # passing[k, s]: how many examinees are expected to have s of their first k items right
        passing = np.zeros_like(last)
        for c in range(cell, end):
            passing[finished[c], score[c]] = size[c]
            total += size[c] * log_gamma[finished[c], score[c]]
        for k in range(len(order), 0, -1):
            for s in range(1, k + 1):
                passing[k - 1, s - 1] += passing[k, s] * last[k, s]
            for s in range(k):
                passing[k - 1, s] += passing[k, s] * (1 - last[k, s])

        # given[s, j]: the chance that position j is right, given s right of the first k
        given = np.zeros_like(last)
        for k in range(len(order) + 1):
            both = np.zeros(k)
            for s in range(k, 0, -1):
                fewer, same, right = given[s - 1], given[s], last[k, s]
                mass = passing[k, s] * right
                for j in range(k - 1):
                    both[j] += mass * fewer[j]
                    same[j] += right * (fewer[j] - same[j])
                same[k - 1] = right
            for j in range(k - 1):
                pairs[order[k - 1], order[j]] += both[j]
            while cell < end and finished[cell] == k:
                for j in range(k):
                    chance[cell, order[j]] = given[score[cell], j]
                cell += 1
    return total, pairs, chance


@njit(cache=True, nogil=True)
def _symmetric_functions(easiness: Floats) -> tuple[Floats, Floats]:
    """[k, s]: the chance that item k is right given s right of the first k, and log gamma(k, s).

    The recursion runs on gamma(k, s) / gamma(k, s - 1), which adds only positive numbers and
    stays near the items' own scale, so a test of any length neither overflows nor cancels.
    """
    last = np.zeros((len(easiness) + 1, len(easiness) + 1))
    log_gamma = np.zeros_like(last)
    ratio = np.zeros(len(easiness) + 1)
    for k in range(1, len(easiness) + 1):
        added = easiness[k - 1]
        below = 1.0
        for s in range(1, k + 1):
            grown = ratio[s] + added
            last[k, s] = added / grown
            ratio[s], below = grown * below, ratio[s] / grown
            log_gamma[k, s] = log_gamma[k, s - 1] + np.log(ratio[s])
    return last, log_gamma
