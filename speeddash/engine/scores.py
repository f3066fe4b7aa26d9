"""Each examinee's own gradient of the log-likelihood: their score."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import TypeVar

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.engine.kernels.blocks import Block, tasks
from speeddash.engine.kernels.examinee import score_terms
from speeddash.engine.model import State
from speeddash.engine.parallel import in_threads

Result = TypeVar("Result")

_STEP = 1e-6
_DEGREE = 2
"""The derivatives of a switch's log chance are taken as polynomials in ability. That is exact for
normal distributions, and close for a hazard."""


def each_score(
    state: State, ties: Ints, use: Callable[[Block, Floats], Result]
) -> Iterator[Result]:
    """`use` of each block and its examinees' unweighted scores, (examinees, columns + own).

    `ties` gives each shared parameter's column, or -1 for none; parameters in one column move
    together. The score for a guesser's stopping is left at 0.
    """
    model, likelihood, curves = state.model, state.likelihood, state.curves
    design, family, width = model.design, model.family, ties.max() + 1
    column = np.where(ties < 0, width, ties)
    of_items = np.append(column[: family.layout.size], width)

    by_guess = np.broadcast_to(curves.by_chance[:, None, None], curves.derivatives[:, :, :1].shape)
    derivatives = [curves.derivatives, by_guess]
    by_row = np.ascontiguousarray(likelihood.by_row(np.concatenate(derivatives, axis=2), 0, axis=1))
    parameter = np.c_[family.columns[design.categories.item], family.chance_columns]
    columns = likelihood.by_row(of_items[parameter], width)
    basis = np.vander(model.grid.nodes, _DEGREE + 1).T.copy()
    by_switch, by_finish = _population_derivatives(state, basis)
    chance = of_items[family.layout.index("chance")]

    def run(block: Block) -> Result:
        n, cell = len(block.examinees), block.cell
        shared = np.zeros((n, width + 1), np.float32)
        given = by_row, columns, basis, shared
        moments, done = score_terms(block.patterns, likelihood.tables[cell], *given)
        rest = moments.reshape(n, -1) @ by_switch[cell] + done.astype(np.float32) @ by_finish[cell]
        ability = column[model.shared.index("mean", "log_sd")][
            design.cell_group[cell] :: design.n_groups
        ]
        for index, target in enumerate(both := np.r_[chance, ability]):
            shared[:, target] += rest[:, index]
        return use(block, np.hstack([shared[:, :width], rest[:, len(both) :]]))

    # A few blocks at a time, so that a large study's results are never all in memory.
    for blocks in zip_longest(*tasks(design)):
        yield from in_threads(run, [block for block in blocks if block])


def _population_derivatives(state: State, basis: Floats) -> tuple[Floats, Floats]:
    """Of the logs of the tables' `switch`, on the basis, and `finish`: (cells, entries, parameters)
    by the chances of guessing, the mean and log SD, and the cell's own. All cells move at once."""
    model, base, nodes = state.model, state.likelihood, state.model.grid.nodes
    root = np.sqrt(model.grid.width * np.exp(-(nodes**2) / 4))
    onto_basis = root[:, None] * np.linalg.pinv(basis * root)
    own = model.own(np.arange(len(state.x), dtype=float)).T.astype(int)
    moves = [
        *model.family.layout.index("chance"),
        *map(model.shared.index, ("mean", "log_sd")),
        *own,
    ]
    by_switch, by_finish = [], []
    for move in moves:
        x = state.x.copy()
        x[move] += _STEP
        moved = state.moved_to(x).likelihood
        by_switch.append(_relative(moved.switch, base.switch) @ onto_basis)
        by_finish.append(_relative(moved.people.finish, base.people.finish))
    switch, finish = (np.stack(each, axis=-1, dtype=np.float32) for each in (by_switch, by_finish))
    return switch.reshape(len(finish), -1, len(moves)), finish


def _relative(moved: Floats, base: Floats) -> Floats:
    return (moved - base) / (_STEP * base + 1e-300)
