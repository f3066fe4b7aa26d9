"""The information about the parameters, one cell at a time.

Cells meet only in the shared parameters. So each cell's Hessian is found on its own examinees, and
to any one cell all the others are a quadratic in the shared parameters. Time is linear in cells.

Everything is in terms of *steps* from the estimate: one number for each shared parameter that is
free, or in a bank for each bundle of them, and then one for each of the cell's own.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
from scipy.linalg import block_diag, eigh

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.engine.blocks import Block
from speeddash.engine.model import Model, State
from speeddash.engine.optimise import Point
from speeddash.engine.scores import each_score

Watch = Callable[[float], None]

MOST_ITEMS, BUNDLES = 250, 20
"""With more items than this, those at similar positions move together, in so many bundles."""
ENOUGH, AMPLE, LEAST_SAMPLE = 8, 12, 3000
"""From `ENOUGH` examinees a parameter, the cross-product of their scores stands in for the Hessian.
It is taken on a sample of `AMPLE` a parameter, which leaves errors about 4% too large."""

_STEP = 1e-5


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell's part of the objective, around the estimate."""

    state: State
    ties: Ints
    """(shared parameters,) the step that moves each; -1 for those that stay."""
    hessian: Floats
    """Of the likelihood and of the prior on the cell's own parameters."""

    @cached_property
    def estimate(self) -> Point:
        return self.state.objective()

    @cached_property
    def shared(self) -> int:
        """The number of shared steps."""
        return int(self.ties.max()) + 1

    def moved(self, step: Floats) -> State:
        move = np.append(step[: self.shared], 0)[self.ties], step[self.shared :]
        return self.state.moved_to(self.state.x + np.concatenate(move))

    def by_step(self, gradient: Floats) -> Floats:
        """From a gradient by the parameters."""
        return np.concatenate([_tied(self.ties, gradient), gradient[len(self.ties) :]])

    @cached_property
    def own_covariance(self) -> Floats:
        """With the shared parameters held fixed."""
        own = self.hessian[self.shared :, self.shared :]
        return np.linalg.inv(positive(own, self.state.model.switching.prior[1][0]))

    @cached_property
    def response(self) -> Floats:
        """(own, shared) how the best own parameters move with the shared ones."""
        return -self.own_covariance @ self.hessian[self.shared :, : self.shared]

    @cached_property
    def evidence(self) -> Floats:
        """(shared, shared) the cell's information about the shared parameters."""
        top = self.hessian[: self.shared]
        return top[:, : self.shared] + top[:, self.shared :] @ self.response


@dataclass(frozen=True, eq=False)
class Information:
    state: State
    cells: tuple[Cell, ...]

    @property
    def ties(self) -> Ints:
        return self.cells[0].ties

    @cached_property
    def prior(self) -> Floats:
        """(shared, shared) precision."""
        return np.diag(_tied(self.ties, self.state.model.shared_prior[1]))

    @cached_property
    def evidence(self) -> Floats:
        return sum((cell.evidence for cell in self.cells[1:]), self.cells[0].evidence)

    @cached_property
    def covariance(self) -> Floats:
        """Of the shared steps."""
        return np.linalg.inv(positive(self.evidence + self.prior, self.prior))

    def slopes(self, function: Callable[[Floats], Floats]) -> Floats:
        """(shared steps, outputs) of a function of the shared parameters."""
        x, every = self.state.x[: len(self.ties)], np.ones(len(self.prior), bool)
        return _differences(lambda step: function(x + np.append(step, 0)[self.ties]), every)

    def cell_covariance(self, cell: Cell) -> Floats:
        """Of the shared steps and one cell's own."""
        across = cell.response @ self.covariance
        own = across @ cell.response.T + cell.own_covariance
        return np.block([[self.covariance, across.T], [across, own]])

    def moves(self, by_shared: Floats, by_own: Floats) -> tuple[Floats, Floats]:
        """The steps that scores of (any, shared) and (cells, any, own) would cause."""
        pairs = list(zip(self.cells, by_own, strict=True))
        shared = (by_shared + sum(own @ cell.response for cell, own in pairs)) @ self.covariance
        own = [shared @ cell.response.T + own @ cell.own_covariance for cell, own in pairs]
        return shared, np.array(own)


def information(
    state: State, rng: np.random.Generator, watch: Watch = lambda done: None
) -> Information:
    model, ties, size = state.model, _ties(state.model), len(state.model.design.cell_group)
    own = model.own(state.x)
    parameters = ties.max() + 1 + own.shape[1]
    states = [state] if size == 1 else [_one_cell(state, index) for index in range(size)]
    if len(model.design.examinees) >= max(ENOUGH * parameters, LEAST_SAMPLE):
        wanted = max(AMPLE * parameters, LEAST_SAMPLE, AMPLE * own.size)
        hessians = list(_cross_products(state, ties, wanted, rng))
    else:
        hessians = []
        for part in states:
            hessians.append(_hessian(part, ties, lambda done: watch((len(hessians) + done) / size)))
    return Information(state, tuple(map(Cell, states, [ties] * size, hessians)))


def bundled(model: Model) -> bool:
    return model.design.scored.sum() > MOST_ITEMS


def positive(curvature: Floats, prior: Floats) -> Floats:
    """With at least half the prior's curvature in every direction.

    Where the data say little the posterior can be flat by chance, which must give wide intervals
    and not infinite ones.
    """
    try:
        np.linalg.cholesky(curvature - prior / 2)
    except np.linalg.LinAlgError:
        values, vectors = eigh(curvature, prior)
        vectors = prior @ vectors
        return (vectors * np.maximum(values, 0.5)) @ vectors.T
    return curvature


def _ties(model: Model) -> Ints:
    design, family = model.design, model.family
    label = np.arange(model.shared.size)
    if bundled(model):
        item = design.orders.ravel() + 1
        position = np.tile(np.arange(design.orders.shape[1]), len(design.orders))
        mean = (
            sums(item, position, len(design.scored) + 1)
            / sums(item, item > 0, len(design.scored) + 1).clip(1)
        )[1:]
        bundle = mean.argsort().argsort() * BUNDLES // len(mean)
        columns = family.columns[:, family.own]
        kind = bundle[:, None] * columns.shape[1] + np.arange(columns.shape[1])
        real = columns < family.layout.size
        label[columns[real]] = len(label) + kind[real]
    free = model.shared.join(items=family.free, mean=model.others, log_sd=model.others) > 0
    ties = np.full(len(label), -1)
    ties[free] = np.unique(label[free], return_inverse=True)[1]
    return ties


def _tied(ties: Ints, values: Floats) -> Floats:
    return sums(ties + 1, values[: len(ties)], 0)[1:]


def _one_cell(state: State, index: int) -> State:
    model = replace(state.model, design=state.model.design.only_cell(index))
    return model.at(np.r_[state.x[: model.shared.size], state.model.own(state.x)[index]])


def _cross_products(state: State, ties: Ints, size: int, rng: np.random.Generator) -> Floats:
    """(cells, steps, steps) from a sample of `size`, scaled up to the whole of each cell."""
    model, shared = state.model, ties.max() + 1
    few = model.design.sample(size, rng)
    weight = few.weight * (model.design.cell_weight / few.cell_weight)[few.cell]

    def product(block: Block, scores: Floats) -> tuple[int, Floats]:
        scores *= np.sqrt(weight[block.examinees, None], dtype=np.float32)
        return block.cell, scores.T @ scores

    hessians = np.array(
        [block_diag(np.zeros((shared, shared)), p) for p in model.switching.prior[1]]
    )
    found = np.zeros_like(hessians)
    for cell, part in each_score(replace(state, model=replace(model, design=few)), ties, product):
        found[cell] += part
    # A guesser's stopping has no score. It is all but observed, so complete data stand in.
    own = np.arange(shared, len(found[0]))
    complete = state.population.information(state.likelihood.expected.counts)
    found[:, own, own] += np.where(found[:, own, own] == 0, complete, 0)
    return hessians + found


def _hessian(state: State, ties: Ints, watch: Watch) -> Floats:
    """By differences of the gradient, for the steps that bear on the cell."""
    model, design, calls = state.model, state.model.design, count()
    cell = Cell(state, ties, np.empty(0))
    used = np.ones(len(state.x) + 1)
    unseen = design.classical.answered == 0
    used[model.family.columns[unseen][:, model.family.own]] = 0
    ability = model.shared.split(used)
    ability["mean"][:] = ability["log_sd"][:] = design.group_weight > 0
    active = cell.by_step(used[:-1]) > 0

    def gradient(step: Floats) -> Floats:
        watch(min(next(calls) / active.sum(), 1))
        moved = cell.moved(step)
        pull = np.zeros(len(moved.x))
        pull[: len(ties)] = model.shared_prior[1] * (moved.x - state.x)[: len(ties)]
        return cell.by_step(moved.objective().gradient - pull)

    hessian = _differences(gradient, active)
    return (hessian + hessian.T) / 2


def _differences(function: Callable[[Floats], Floats], active: Bools) -> Floats:
    """(steps, outputs) forward differences from no step; 0 for the steps that are not active."""
    base = function(np.zeros(len(active)))
    slopes = np.zeros((len(active), len(base)))
    for index in np.flatnonzero(active):
        slopes[index] = (function(_STEP * (np.arange(len(active)) == index)) - base) / _STEP
    return slopes
