"""Misfit that passes for guessing when it falls on the last items.

Items about one text hang together beyond ability, and items can be harder for one group than for
another. Time causes neither among the early items, so that is where they are looked for.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from speeddash.arrays import Floats, Ints
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design

MOST_FORMS = 50
"""With more, neighbours in the table of items were not neighbours in the test."""
_MOST_CELLS = 4_000_000
_NEAR, _FAR = 2, 8
_SURE_Z, _HINT_Z = 3.5, 1.0
_LEAST_CORRELATION, _LEAST_SHIFT = 0.015, 0.03


class Dependence(NamedTuple):
    """How the early items depend on their neighbours, beyond ability."""

    correlation: float
    error: float
    gain: Floats
    """(items, items) of putting a pair in one passage."""

    def passages(self) -> tuple[int, ...]:
        """The lengths that would explain it best."""
        return _best_split(np.triu(self.gain, 1))

    @property
    def shown(self) -> bool:
        return self.correlation >= max(_LEAST_CORRELATION, _SURE_Z * self.error)

    @property
    def hinted(self) -> bool:
        return self.correlation >= max(_LEAST_CORRELATION, _HINT_Z * self.error)


def dependence(design: Design, fit: Calibration) -> Dependence:
    if len(design.orders) > MOST_FORMS:
        return Dependence(0, np.inf, np.zeros((0, 0)))
    _, residual, seen = _residuals(design, fit, 3000)
    products, pairs = residual.T @ residual, seen.T @ seen
    item = np.arange(len(pairs))
    lag, early = item - item[:, None], item < len(item) / 2
    near, far = (lag > 0) & (lag <= _NEAR) & early, (lag > _FAR) & early[:, None]
    if not (pairs[near].any() and pairs[far].any()):
        return Dependence(0, np.inf, np.zeros_like(pairs))
    # Estimating ability makes all residuals correlate a little negatively; far pairs show how much.
    baseline = products[far].sum() / pairs[far].sum()
    excess = products - pairs * baseline
    correlation = excess[near].sum() / pairs[near].sum()
    # Each examinee's own part gives an error that a few odd examinees cannot pass.
    own = ((residual @ near) * residual - (baseline + correlation) * (seen @ near) * seen).sum(
        axis=1
    )
    error = np.sqrt(own @ own) / pairs[near].sum()
    return Dependence(float(correlation), float(error), excess - pairs * correlation / 2)


def items_differ_by_group(design: Design, fit: Calibration) -> bool:
    """Whether early items are easier for one group than for another, at equal scores."""
    if design.n_groups == 1:
        return False
    who, residual, seen = _residuals(design, fit, 20_000)
    member, early = np.eye(design.n_groups)[design.cell_group[design.cell[who]]], len(seen.T) // 2
    n, sums = member.T @ seen[:, :early], member.T @ residual[:, :early]
    level = sums.sum(axis=1, keepdims=True) / np.maximum(n.sum(axis=1, keepdims=True), 1)
    df = np.count_nonzero(n) - n.any(axis=0).sum() - n.any(axis=1).sum() + 1
    chi_square = ((sums - n * level) ** 2 / np.maximum(n, 1)).sum()
    return bool(
        df > 0 and chdtrc(df, chi_square) < 1e-3 and chi_square - df > n.sum() * _LEAST_SHIFT**2
    )


def _residuals(design: Design, fit: Calibration, most: int) -> tuple[Ints, Floats, Floats]:
    """Some examinees; their standardised answers less the trend in score; 1 where there is one.

    The score weighs items equally, since fitted slopes let a tight cluster pose as ability. It
    counts only what was probably worked on, and only those who worked through the early items.
    """
    who = design.examinees
    who = who[fit.switch_point[who] >= design.cell_length[design.cell[who]] / 2]
    who = who[:: len(who) // min(most, _MOST_CELLS // len(design.scored)) + 1]
    shares = design.shares(who)
    seen = (~np.isnan(shares) & design.scored).astype(np.float32)
    centred = np.nan_to_num(shares - design.classical.p_correct.astype(np.float32)) * seen
    worked = seen * (design.positions(who) <= fit.switch_point[who, None])
    score = (centred * worked).sum(axis=1) / np.maximum(worked.sum(axis=1), 1)

    powers = np.vander(score * 4, 4)
    squares = (powers[:, :, None] * powers[:, None, :]).reshape(-1, 16)
    normal = (seen.T @ squares).reshape(-1, 4, 4) + 1e-3 * np.eye(4)
    trend = np.linalg.solve(normal, (centred.T @ powers)[:, :, None])[:, :, 0]
    residual = (centred - powers @ trend.T) * seen
    return (
        who,
        residual / (np.sqrt((residual**2).sum(axis=0) / (seen.sum(axis=0) + 1e-6)) + 1e-3),
        seen,
    )


def _best_split(gain: Floats) -> tuple[int, ...]:
    """The runs of items that hold the greatest sum of `gain` over their pairs."""
    best, begins, within = np.zeros(len(gain) + 1), [], np.zeros(len(gain))
    for end in range(len(gain)):
        within += np.cumsum(gain[::-1, end])[::-1]
        totals = best[: end + 1] + within[: end + 1]
        begins.append(int(totals.argmax()))
        best[end + 1] = totals.max()
    lengths, end = [], len(gain)
    while end:
        lengths.append(end - begins[end - 1])
        end = begins[end - 1]
    return tuple(reversed(lengths))
