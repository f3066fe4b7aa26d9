"""The information about the parameters, one cell at a time.

Cells meet only in the shared parameters. So each cell's Hessian is found on its own examinees, and
to any one cell all the others are a quadratic in the shared parameters. Time is linear in cells.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import eigh

from speeddash.arrays import Floats
from speeddash.engine.model import State
from speeddash.inference.hessians import AMPLE, Steps, Watch, cross_products, exact

ENOUGH = 4
"""Examinees for each step that they decide, from which cross-products give the same bands as the
Hessian. Where no priors steady the items, it takes `AMPLE`."""
MOST_PASSES, _ANSWERS_A_PASS = 600, 100_000
"""They do once it would take more passes than this, where so many answers count as one more."""


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell's part of the objective, around the estimate."""

    state: State
    steps: Steps
    hessian: Floats
    """By the steps: of the likelihood, and of the prior on the cell's own parameters."""

    @property
    def shared(self) -> int:
        return self.steps.shared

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
    steps: Steps
    cells: tuple[Cell, ...]

    @cached_property
    def prior(self) -> Floats:
        """(shared, shared) precision."""
        return np.diag(self.steps.gather(self.state.model.shared_prior[1]))

    @cached_property
    def evidence(self) -> Floats:
        return sum((cell.evidence for cell in self.cells[1:]), self.cells[0].evidence)

    @cached_property
    def covariance(self) -> Floats:
        """Of the shared steps."""
        return np.linalg.inv(positive(self.evidence + self.prior, self.prior))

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
    """Exact where that is quick or the study small, and otherwise from cross-products."""
    design, steps = state.model.design, Steps.of(state.model)
    cells, examinees = len(design.cell_group), len(design.examinees)
    states = [state] if cells == 1 else [_one_cell(state, index) for index in range(cells)]
    forms = len(design.scored) / design.longest * len(state.curves.working)
    enough = (ENOUGH if state.model.spec.floors else AMPLE) * steps.decided
    passes = steps.size * (cells * forms + examinees * design.longest / _ANSWERS_A_PASS)
    if passes > MOST_PASSES and examinees >= enough:
        hessians = list(cross_products(state, steps, rng))
    else:
        hessians = []
        for part in states:
            hessians.append(exact(part, steps, lambda done: watch((len(hessians) + done) / cells)))
    return Information(state, steps, tuple(map(Cell, states, [steps] * cells, hessians)))


def _one_cell(state: State, index: int) -> State:
    model = replace(state.model, design=state.model.design.only_cell(index))
    return model.at(np.r_[state.x[: model.shared.size], state.model.own(state.x)[index]])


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
