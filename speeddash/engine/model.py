"""A model is item curves, a distribution of ability and switch point, and normal priors.

Its vector holds the *shared* parameters (the items', then each group's mean, then each group's log
SD of ability) followed by each cell's *own*. The reference group has mean 0 and SD 1.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from speeddash.arrays import Bools, Floats, sums
from speeddash.engine.design import Design
from speeddash.engine.grid import Grid
from speeddash.engine.hazard import SMOOTH, Hazard
from speeddash.engine.items import ItemCurves, ItemModel
from speeddash.engine.kernel import Tables
from speeddash.engine.likelihood import Likelihood
from speeddash.engine.optimise import Point, Solver
from speeddash.engine.published import Published
from speeddash.engine.switching import Counts, NoSwitching, Population, Switching

_MEAN_SD, _LOG_SD_SD = 3.0, 0.7


@dataclass(frozen=True)
class Spec:
    """Which model. Without `switches` it is the same item curve with nobody switching."""

    name: str
    switches: bool = True
    window: int = 20
    constraints: tuple[str, ...] = ()
    deviation_sd: float = SMOOTH


@dataclass(frozen=True, eq=False)
class Model:
    design: Design
    spec: Spec
    grid: Grid
    reference: int

    @cached_property
    def items(self) -> ItemModel:
        return ItemModel(self.design, guarded=self.spec.name == "hybrid")

    @cached_property
    def switching(self) -> Switching:
        if self.spec.name == "irt" or not self.spec.switches:
            return NoSwitching(self.design)
        if self.spec.name == "hybrid":
            return Hazard(self.design, self.spec.deviation_sd)
        beta, linear_mean = (name in self.spec.constraints for name in ("beta", "linear-mean"))
        return Published(self.design, self.spec.window, beta, linear_mean)

    @cached_property
    def n_shared(self) -> int:
        return self.items.size + 2 * self.design.n_groups

    @cached_property
    def others(self) -> Bools:
        """(groups,) those whose ability is estimated."""
        return np.arange(self.design.n_groups) != self.reference

    @cached_property
    def shared_prior(self) -> tuple[Floats, Floats]:
        """Mean and diagonal precision."""
        (mean, sd), groups = self.items.prior, self.design.n_groups
        sd = np.r_[sd, np.repeat([_MEAN_SD, _LOG_SD_SD], groups)]
        return np.r_[mean, np.zeros(2 * groups)], sd**-2

    def start(self, shared: Floats | None = None) -> Floats:
        if shared is None:
            shared = np.r_[self.items.start(), np.zeros(2 * self.design.n_groups)]
        return np.r_[shared[: self.n_shared], self.switching.start().ravel()]

    def own(self, x: Floats) -> Floats:
        return x[self.n_shared :].reshape(len(self.design.cell_group), -1)

    def ability(self, x: Floats) -> Floats:
        """(mean and log SD, groups)."""
        return x[self.items.size : self.n_shared].reshape(2, -1) * self.others

    def at(self, x: Floats) -> "State":
        return State(self, x, self.curves(x), self.population(x))

    def curves(self, x: Floats) -> ItemCurves:
        return self.items.at(x[: self.items.size], self.grid.nodes)

    def population(self, x: Floats) -> Population:
        mean, log_sd = self.ability(x)[:, self.design.cell_group]
        return self.switching.at(self.own(x), mean, log_sd, self.grid)

    def objective(self, x: Floats) -> Point:
        return self.at(x).objective()


@dataclass(frozen=True, eq=False)
class State:
    """A model at one value of its parameters."""

    model: Model
    x: Floats
    curves: ItemCurves
    population: Population

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(self.model.design, self.curves, self.population)

    @property
    def tables(self) -> list[Tables]:
        return self.likelihood.tables

    def moved_to(self, x: Floats) -> "State":
        """Like `Model.at`, but keeps the half that the move leaves alone."""
        model, moved = self.model, x != self.x
        curves = model.curves(x) if moved[: model.items.size].any() else self.curves
        people = model.population(x) if moved[model.items.size :].any() else self.population
        return State(model, x, curves, people)

    def objective(self) -> Point:
        """Minus the log-posterior."""
        model, (loglik, worked, guessed, counts) = self.model, self.likelihood.expected
        score = self.population_gradient(counts)
        score[: model.items.size] = self.curves.gradient(worked, guessed)
        (shared_mean, shared_precision), (mean, precision) = (
            model.shared_prior,
            model.switching.prior,
        )
        shared, own = self.x[: model.n_shared] - shared_mean, model.own(self.x) - mean
        pull = np.concatenate([shared * shared_precision, (precision @ own[..., None]).ravel()])
        penalty = pull @ np.concatenate([shared, own.ravel()]) / 2
        return Point(self.x, penalty - loglik, pull - score, self._solver)

    def population_gradient(self, counts: Counts) -> Floats:
        """By the whole vector, of the counts times the logs of the population's entries."""
        model, design = self.model, self.model.design
        by_own, *by_ability = self.population.gradient(counts)
        groups = [sums(design.cell_group, g, design.n_groups) * model.others for g in by_ability]
        return np.concatenate([np.zeros(model.items.size), *groups, by_own.ravel()])

    def share(self, cell: int, position: int) -> tuple[float, Floats]:
        """The population's share who switch before a position, and its gradient."""
        people, nobody = self.population, np.zeros(len(self.population.finish))
        switched = np.zeros_like(people.switch)
        switched[cell, :position] = people.switch[cell, :position]
        counts = Counts(switched, np.zeros_like(people.finish), nobody, nobody)
        return float(switched.sum()), self.population_gradient(counts)

    def _solver(self) -> Solver:
        """Inverts the information that complete data would hold, with the priors'."""
        model, (_, worked, guessed, counts) = self.model, self.likelihood.expected
        size, shared, n = model.items.size, model.n_shared, model.design.group_size
        prior = model.shared_prior[1]
        items, _ = dpotrf(self.curves.information(worked, guessed) + np.diag(prior[:size]))
        ability = np.r_[n * np.exp(-2 * model.ability(self.x)[1]), 2 * n] + prior[size:]
        root, blur = np.sqrt(self.population.information(counts).clip(0)), self.population.blur
        held = blur(counts) if blur else np.eye(root.shape[1])
        own = np.linalg.inv(root[:, :, None] * held * root[:, None] + model.switching.prior[1])
        scale = self._scale_directions() / np.sqrt(n[model.reference] * np.array([[1], [2]]))

        def solve(v: Floats) -> Floats:
            by_items, _ = dpotrs(items, v[:size])
            by_shared = np.concatenate([by_items, v[size:shared] / ability])
            by_own = own @ model.own(v)[..., None]
            return np.concatenate([by_shared + (scale @ v[:shared]) @ scale, by_own.ravel()])

        return solve

    def _scale_directions(self) -> Floats:
        """(2, shared) moves that only shift, or only stretch, the reference group's ability.

        Complete data would pin these down, but the answers do so only through that group's size.
        """
        model, mean = self.model, self.model.ability(self.x)[0]
        slope = self.curves.slope * model.design.scored
        rest, others = np.zeros(model.items.size - 2 * len(slope)), model.others * 1.0
        shift = np.r_[0 * slope, slope, rest, -others, 0 * others]
        return np.array([shift, np.r_[slope, 0 * slope, rest, -mean, -others]])
