"""A chi-square for each item: its right answers against those that the other answers predict.

Given an examinee's other answers, an answer is one toss of a coin whose chance the model states.
Binning examinees by that chance, rather than by an ability estimate that has used the answer,
keeps the statistic to its chi-square distribution when the model holds.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc, softmax

from speeddash.arrays import Bools, Floats, Ints
from speeddash.engine.codes import NOT_REACHED, RIGHT
from speeddash.engine.fit import examinee_posteriors, restore
from speeddash.engine.model import State
from speeddash.methods.chain.estimates import Estimates
from speeddash.responses import Responses

MOST_EXAMINEES = 2000
"""A larger study is sampled: with more, the test flags misfit too slight to matter."""
_MOST_BINS, _LEAST_VARIANCE = 10, 5


def item_fit(data: Responses, state: State, estimates: Estimates) -> pd.DataFrame:
    """One row per item. The `irt_` columns are for the same item curve with nobody switching.

    `misfit` allows one false flag in twenty tests, however many items they have.
    """
    model = state.model
    everyone = model.design.examinees
    rows = np.sort(np.random.default_rng(0).permutation(everyone)[:MOST_EXAMINEES])
    table = _chi_squares(state, rows)
    plain = table
    if estimates.ordinary.loglik != estimates.fit.loglik:
        state = restore(model.design, replace(model.spec, switches=False), estimates.ordinary)
        plain = _chi_squares(state, rows)
    misfit = table["p_value"] < 0.05 / max(table["p_value"].count(), 1)
    names = pd.DataFrame({"item": data.item_names, "position": data.positions})
    return names.join([table, plain.add_prefix("irt_")]).assign(misfit=misfit)


def predicted(state: State, rows: Ints) -> Floats:
    """(rows, items) the chance of a right answer, given the other answers; NaN without an answer.

    The odds against the answer that was given are the posterior mean of the same odds at each
    ability and switch point.
    """
    design, curves = state.model.design, state.curves
    answered = (design.codes[rows] < NOT_REACHED) & design.scored
    right = (design.codes[rows] == RIGHT) & design.scored
    position = np.zeros((len(design.forms), len(design.scored)), dtype=np.int64)
    for form, order in enumerate(design.forms):
        position[form, order] = np.arange(1, len(order) + 1)
    position = position[design.form[rows]]

    by_point, _, later = examinee_posteriors(state, rows, joint=True)
    for k in reversed(range(design.longest)):
        later[:, k] += later[:, k + 1]
    guess_odds = curves.chance / (1 - curves.chance)
    odds = np.where(right, 1 / guess_odds, guess_odds)
    odds *= _guessing(state, design.cell[rows], by_point[:, :-1], position, right)
    middle = [len(curves.right) // 2]
    for passage in np.unique(design.passage):
        own = design.passage == passage
        weights = curves.effect_weights if passage >= 0 else np.ones(1)
        p = (curves.right if passage >= 0 else curves.right[middle])[:, own]
        p = np.stack([p, 1 - p])
        given = np.stack([right[:, own], ~right[:, own]]) & answered[:, own]
        loglik = np.tensordot(given, np.log(p), axes=([0, 2], [0, 2]))
        effect = softmax(loglik + np.log(weights)[:, None], axis=1)
        working = later[np.arange(len(rows))[:, None], position[:, own]]
        for answer, against in zip(given, 1 / p - 1, strict=True):
            odds[:, own] += answer * np.einsum("niq,nuq,uiq->ni", working, effect, against)
    return np.where(answered, np.where(right, 1, odds) / (1 + odds), np.nan)


def _guessing(state: State, cell: Ints, by_point: Floats, position: Ints, right: Bools) -> Floats:
    """(rows, items) the posterior chance of an earlier switch, as it would weigh the other answer.

    Where blanks may have been scored as wrong, a switch before a final run of wrong answers has a
    boost. A right answer in the run would end it, and a wrong one before it would lengthen it.
    """
    boost = np.ones((len(state.tables), by_point.shape[1]))
    for zeros in np.flatnonzero(state.model.design.blanks_as_wrong):
        guess, either = state.tables[zeros].switch.sum(axis=2).T + 1e-300
        boost[zeros, : len(guess)] = either / guess
    before, last = np.sort(position * right, axis=1)[:, -2:].T[:, :, None]
    k, boost = np.arange(by_point.shape[1]), boost[cell]
    plain = by_point / np.where(k >= last, boost, 1)
    lengthened = (plain * np.where(k >= before, boost, 1) * (k < last)).sum(axis=1, keepdims=True)
    earlier = np.take_along_axis(plain.cumsum(axis=1), position - 1, axis=1)
    return np.where(position == last, lengthened, earlier)


def _chi_squares(state: State, rows: Ints) -> pd.DataFrame:
    design = state.model.design
    # An item's two parameters take up as much of the sample's freedom as they were fitted to it.
    fitted = 2 * len(rows) / len(design.examinees)
    pairs = zip(predicted(state, rows).T, design.codes[rows].T == RIGHT, strict=True)
    chi_square, bins = np.array([_binned(*pair) for pair in pairs]).T
    df = np.round(bins - fitted)
    return pd.DataFrame({"chi_square": chi_square, "df": df, "p_value": chdtrc(df, chi_square)})


def _binned(chance: Floats, right: Floats) -> tuple[float, float]:
    """Pearson's statistic and its number of bins, which hold equal variance so none is sparse."""
    order = np.argsort(chance)[: np.isfinite(chance).sum()]
    chance, right = chance[order], right[order]
    variance = chance * (1 - chance)
    bins = min(_MOST_BINS, int(variance.sum() / _LEAST_VARIANCE))
    if bins < 3:
        return np.nan, np.nan
    place = np.minimum(variance.cumsum() / variance.sum() * bins, bins - 1).astype(np.int64)
    return float(
        (np.bincount(place, right - chance) ** 2 / np.bincount(place, variance)).sum()
    ), bins
