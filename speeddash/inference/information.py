"""The observed information, one cell at a time.

Cells meet only in the shared parameters. So each cell's Hessian is found on its own examinees, and
to any one cell all the others are a quadratic in the shared parameters. Time is linear in cells.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
from scipy.linalg import eigh

from speeddash.arrays import Bools, Floats
from speeddash.engine.model import Model, State
from speeddash.engine.optimise import Point

_STEP = 1e-5


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell's part of the objective, around the estimate."""

    model: Model
    estimate: Point
    hessian: Floats

    @cached_property
    def own_covariance(self) -> Floats:
        """With the shared parameters held fixed."""
        shared = self.model.n_shared
        return np.linalg.inv(
            positive(self.hessian[shared:, shared:], self.model.switching.prior[1][0])
        )

    @cached_property
    def response(self) -> Floats:
        """(own, shared) how the best own parameters move with the shared ones."""
        shared = self.model.n_shared
        return -self.own_covariance @ self.hessian[shared:, :shared]

    @cached_property
    def evidence(self) -> Floats:
        """(shared, shared) the cell's information about the shared parameters, less their prior."""
        shared = self.model.n_shared
        schur = self.hessian[:shared, :shared] + self.hessian[:shared, shared:] @ self.response
        return schur - np.diag(self.model.shared_prior[1])


@dataclass(frozen=True, eq=False)
class Information:
    state: State
    cells: tuple[Cell, ...]

    @cached_property
    def evidence(self) -> Floats:
        return np.sum([cell.evidence for cell in self.cells], axis=0)

    @cached_property
    def covariance(self) -> Floats:
        """Of the shared parameters."""
        prior = np.diag(self.state.model.shared_prior[1])
        return np.linalg.inv(positive(self.evidence + prior, prior))

    def covariance_of(self, function: Callable[[Model, Floats], Floats]) -> Floats:
        """Of a flattened function of the shared parameters, by the delta method."""
        model, x = self.state.model, self.state.x[: self.state.model.n_shared]
        slopes = _differences(lambda x: function(model, x).ravel(), x, np.ones(len(x), bool))
        return slopes.T @ self.covariance @ slopes

    def cell_covariance(self, cell: Cell) -> Floats:
        """Of the shared parameters and one cell's own."""
        carry = np.vstack([np.eye(len(self.covariance)), cell.response])
        covariance = carry @ self.covariance @ carry.T
        covariance[cell.model.n_shared :, cell.model.n_shared :] += cell.own_covariance
        return covariance


def information(state: State, watch: Callable[[float], None] = lambda done: None) -> Information:
    model, size = state.model, len(state.model.design.cell_group)
    cells: list[Cell] = []
    for index, own in enumerate(model.own(state.x)):
        part = model if size == 1 else replace(model, design=model.design.only_cell(index))
        x = np.r_[state.x[: model.n_shared], own]
        cells.append(_cell(part, x, lambda done: watch((len(cells) + done) / size)))
    return Information(state, tuple(cells))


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


def _cell(model: Model, x: Floats, watch: Callable[[float], None]) -> Cell:
    design, state, calls = model.design, model.at(x), count()

    def gradient(moved: Floats) -> Floats:
        watch(min(next(calls) / len(x), 1))
        return state.moved_to(moved).objective().gradient

    group = (np.arange(design.n_groups) == design.cell_group[0]) & model.others
    answered = design.answers.any(axis=0)
    items = model.items.free & np.r_[answered, answered, True, True, True]
    active = np.r_[items, group, group, np.ones(len(x) - model.n_shared, bool)]
    hessian = _differences(gradient, x, active)
    idle = np.flatnonzero(~active)
    hessian[idle, idle] = model.shared_prior[1][idle]
    return Cell(model, state.objective(), (hessian + hessian.T) / 2)


def _differences(function: Callable[[Floats], Floats], x: Floats, active: Bools) -> Floats:
    """(parameters, outputs) forward differences; 0 for the parameters that are not active."""
    base = function(x)
    slopes = np.zeros((len(x), len(base)))
    for index in np.flatnonzero(active):
        moved = x.copy()
        moved[index] += _STEP
        slopes[index] = (function(moved) - base) / _STEP
    return slopes
