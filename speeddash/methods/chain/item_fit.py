"""A chi-square for each item: its credit against what the other answers predict.

Given an examinee's other answers, the model states the chance of each credit on an item. Binning
examinees by the mean of that, rather than by an ability estimate that has used the answer, keeps
the statistic to its chi-square distribution when the model holds.
"""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from speeddash.arrays import Floats, Ints
from speeddash.engine.model import State
from speeddash.engine.prediction import predicted
from speeddash.responses import OMITTED

MOST_EXAMINEES = 2000
"""A larger study is sampled: with more, the test flags misfit too slight to matter."""
_MOST_BINS, _LEAST_VARIANCE = 10, 5


def item_fit(corrected: State, ordinary: State, seed: int) -> pd.DataFrame:
    """One row per item. The `irt_` columns are for the same item curve with nobody switching.

    `misfit` allows one false flag in twenty tests, however many items they have.
    """
    design = corrected.model.design
    wanted = MOST_EXAMINEES * -(-len(design.scored) // design.longest)
    rows = np.sort(np.random.default_rng(seed).permutation(design.examinees)[:wanted])
    table = _chi_squares(corrected, rows)
    plain = _chi_squares(ordinary, rows) if corrected.model.spec.switching else table
    misfit = table["p_value"] < 0.05 / max(table["p_value"].count(), 1)
    return table.join(plain.add_prefix("irt_")).assign(misfit=misfit)


def _chi_squares(state: State, rows: Ints) -> pd.DataFrame:
    design = state.model.design
    item = design.orders[design.form[rows], : design.longest]
    seen = (design.status[rows, : design.longest] <= OMITTED) & design.scored[item]
    mean, variance = predicted(state, rows)
    residual = design.credit[rows, : design.longest] - mean
    order = np.lexsort((mean[seen], item[seen]))
    cuts = np.bincount(item[seen], minlength=len(design.scored)).cumsum()[:-1]
    each = zip(*(np.split(v[seen][order], cuts) for v in (residual, variance)), strict=True)
    chi_square, bins = np.array([_binned(*pair) for pair in each]).T
    # An item's level and slope take up as much of the sample's freedom as they were fitted to it.
    df = np.round(bins - 2 * len(rows) / len(design.examinees))
    return pd.DataFrame({"chi_square": chi_square, "df": df, "p_value": chdtrc(df, chi_square)})


def _binned(residual: Floats, variance: Floats) -> tuple[float, float]:
    """Pearson's statistic and its number of bins, which hold equal variance so none is sparse."""
    bins = min(_MOST_BINS, int(variance.sum() / _LEAST_VARIANCE))
    if bins < 3:
        return np.nan, np.nan
    place = np.minimum(variance.cumsum() / variance.sum() * bins, bins - 1).astype(np.int64)
    squares = np.bincount(place, residual) ** 2 / np.bincount(place, variance).clip(1e-300)
    return float(squares.sum()), bins
