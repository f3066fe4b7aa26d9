"""What an examinee's other answers predict of each answer.

The odds of another credit against the one earned are the posterior mean of the same odds at each
ability and switch point.
"""

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.engine.model import State
from speeddash.engine.posterior import joint_posteriors
from speeddash.responses import OMITTED

_MOST_NUMBERS = 2_000_000
"""In any one array, since examinees are taken a few at a time."""


def predicted(state: State, rows: Ints) -> Floats:
    """(mean and variance, rows, positions) of the credit. It means nothing without an answer."""
    each = state.model.design.longest * state.curves.working[:, 0].size
    parts = np.array_split(rows, -(-len(rows) * each // _MOST_NUMBERS))
    return np.concatenate([_predicted(state, part) for part in parts if len(part)], axis=1)


def _predicted(state: State, rows: Ints) -> Floats:
    design, curves, categories = state.model.design, state.curves, state.model.design.categories
    item = design.orders[design.form[rows], : design.longest]
    seen = (design.status[rows, : design.longest] <= OMITTED) & design.scored[item]
    given = categories.index[item, design.credit[rows, : design.longest]]

    joint = joint_posteriors(state, rows)
    working = joint[:, :0:-1].cumsum(axis=1)[:, ::-1]
    working = working * _effects(state, item, given, seen) / curves.working[:, given]
    earned = seen & (categories.rank[given] > 0)
    guessing = _guessing(state, design.cell[rows], joint[:, :-1].sum(axis=2), earned)
    moments = np.zeros((3, *item.shape))
    for rank in range(categories.top.max() + 1):
        other = categories.first[:-1][item] + np.minimum(rank, categories.top[item])
        odds = np.einsum("unpq,unpq->np", working, curves.working[:, other])
        odds += guessing[int(rank > 0)] * curves.guessing[other] / curves.guessing[given]
        odds *= rank <= categories.top[item]
        moments += odds * categories.credit[other] ** np.arange(3)[:, None, None]
    mean, square = moments[1:] / moments[0].clip(1e-300)
    return np.array([mean, square - mean**2], np.float32)


def _effects(state: State, item: Ints, given: Ints, seen: Bools) -> Floats:
    """(passage effects, rows, positions, nodes) their posterior, from the passage's answers."""
    curves, label = state.curves, state.model.design.passage[item]
    weights = curves.items.effect_weights[:, None, None]
    if len(weights) == 1:
        return np.ones(1)
    begins = (np.diff(label, prepend=-2) != 0).ravel()
    logs = np.log(curves.working)[:, given.ravel()] * seen.reshape(-1, 1)
    runs = np.add.reduceat(logs, np.flatnonzero(begins), axis=1)
    runs = weights * np.exp(runs - runs.max(axis=0))
    runs[:, label.ravel()[begins] < 0] = (np.arange(len(weights)) == len(weights) // 2)[
        :, None, None
    ]
    return (runs / runs.sum(axis=0))[:, begins.cumsum().reshape(item.shape) - 1]


def _guessing(state: State, cell: Ints, by_point: Floats, earned: Bools) -> Floats:
    """(no credit or some, rows, positions) the posterior of an earlier switch, as it weighs each.

    Where blanks may have been scored as wrong, a switch before a final run of wrong answers has a
    boost. Credit within the run would end it, and none on the answer before it would lengthen it.
    """
    boost = np.ones((len(state.likelihood.switch), by_point.shape[1]))
    for zeros in np.flatnonzero(state.model.design.blanks_as_wrong):
        guess, either = state.likelihood.switch[zeros].sum(axis=2).T + 1e-300
        boost[zeros, : len(guess)] = either / guess
    k, boost = np.arange(by_point.shape[1]), boost[cell]
    before, last = np.sort((k + 1) * earned, axis=1)[:, -2:].T[:, :, None]
    plain = by_point / np.where(k >= last, boost, 1)
    lengthened = (plain * np.where(k >= before, boost, 1)).cumsum(axis=1)
    return np.array(
        [np.where(k + 1 == last, lengthened, by_point.cumsum(axis=1)), plain.cumsum(axis=1)]
    )
