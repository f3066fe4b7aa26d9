"""A model is item curves, a distribution of ability and switch point, and normal priors.

Its vector holds the *shared* parameters (the items', then each group's mean and log SD of ability)
followed by each cell's *own*. The reference group has mean 0 and SD 1.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from speeddash.arrays import Bools, Floats, sums
from speeddash.engine.design import Design
from speeddash.engine.grid import Grid
from speeddash.engine.items.family import ItemCurves, ItemFamily
from speeddash.engine.layout import Layout
from speeddash.engine.likelihood import Expected, Likelihood
from speeddash.engine.optimise import Point, Solver
from speeddash.engine.switching.hazard import Hazard
from speeddash.engine.switching.population import Counts, NoSwitching, Population, Switching
from speeddash.engine.switching.published import Published

_MEAN_SD, _LOG_SD_SD = 3.0, 0.7


@dataclass(frozen=True)
class Spec:
    """Which model: whether items have floors, and how examinees switch, if any do."""

    floors: bool
    switching: Hazard | Published | None = None


@dataclass(frozen=True, eq=False)
class Model:
    design: Design
    spec: Spec
    grid: Grid
    reference: int

    @cached_property
    def family(self) -> ItemFamily:
        return ItemFamily(self.design, self.spec.floors)

    @cached_property
    def switching(self) -> Switching:
        kind = self.spec.switching
        return kind.of(self.design) if kind else NoSwitching(self.design)

    @cached_property
    def shared(self) -> Layout:
        groups = self.design.n_groups
        return Layout({"items": self.family.layout.size, "mean": groups, "log_sd": groups})

    @cached_property
    def others(self) -> Bools:
        """(groups,) those whose ability is estimated."""
        return np.arange(self.design.n_groups) != self.reference

    @cached_property
    def shared_prior(self) -> tuple[Floats, Floats]:
        """Mean and diagonal precision."""
        mean, sd = self.family.prior
        sd = self.shared.join(items=sd, mean=_MEAN_SD, log_sd=_LOG_SD_SD)
        return self.shared.join(items=mean), sd**-2

    def start(self, shared: Floats | None = None) -> Floats:
        if shared is None:
            shared = self.shared.join(items=self.family.start())
        return np.r_[shared[: self.shared.size], self.switching.start().ravel()]

    def own(self, x: Floats) -> Floats:
        """(cells, own parameters), a view."""
        return x[self.shared.size :].reshape(len(self.design.cell_group), -1)

    def ability(self, x: Floats) -> tuple[Floats, Floats]:
        """Each group's mean and log SD."""
        parts = self.shared.split(x)
        return parts["mean"] * self.others, parts["log_sd"] * self.others

    def at(self, x: Floats) -> "State":
        return State(self, x, self.curves(x), self.population(x))

    def curves(self, x: Floats) -> ItemCurves:
        return self.family.at(self.shared.split(x)["items"], self.grid.nodes)

    def population(self, x: Floats) -> Population:
        mean, log_sd = (part[self.design.cell_group] for part in self.ability(x))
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

    def moved_to(self, x: Floats) -> "State":
        """Like `Model.at`, but keeps the half that the move leaves alone."""
        model, moved, items = self.model, x != self.x, self.model.family.layout.size
        curves = model.curves(x) if moved[:items].any() else self.curves
        people = model.population(x) if moved[items:].any() else self.population
        return State(model, x, curves, people)

    def objective(self) -> Point:
        """Minus the log-posterior."""
        return self.given(self.likelihood.expected)

    def given(self, expected: Expected) -> Point:
        """The same, from any kernel's log-likelihood and expected counts."""
        model, (loglik, worked, guessed, counts) = self.model, expected
        score = self._gradient(counts, self.curves.gradient(worked, guessed))
        shared = self.x[: model.shared.size] - model.shared_prior[0]
        own = model.own(self.x) - model.switching.prior[0]
        pulls = shared * model.shared_prior[1], model.switching.prior[1] @ own[..., None]
        pull = np.concatenate(pulls, axis=None)
        penalty = pull @ np.concatenate([shared, own], axis=None) / 2
        return Point(self.x, penalty - loglik, pull - score, partial(self._solver, expected))

    def share(self, cell: int, position: int) -> tuple[float, Floats]:
        """The population's share who switch before a position, and its gradient."""
        people, nobody = self.population, np.zeros(len(self.population.finish))
        switched = np.zeros_like(people.switch)
        switched[cell, :position] = people.switch[cell, :position]
        counts = Counts(switched, np.zeros_like(people.finish), nobody, nobody)
        return float(switched.sum()), self._gradient(counts, 0.0)

    def _gradient(self, counts: Counts, by_items: Floats | float) -> Floats:
        """By the whole vector, with that of the counts times the logs of the population."""
        model, design = self.model, self.model.design
        by_own, *by_cell = self.population.gradient(counts)
        mean, log_sd = (sums(design.cell_group, g, design.n_groups) * model.others for g in by_cell)
        by_shared = model.shared.join(items=by_items, mean=mean, log_sd=log_sd)
        return np.concatenate([by_shared, by_own.ravel()])

    def _solver(self, expected: Expected) -> Solver:
        """Inverts the information that complete data would hold, with the priors'."""
        model, (_, worked, guessed, counts) = self.model, expected
        shared, n = model.shared, model.design.group_weight
        items = self.curves.solver(worked, guessed)
        ability = shared.join(mean=n * np.exp(-2 * model.ability(self.x)[1]), log_sd=2 * n)
        ability += model.shared_prior[1]
        root, blur = np.sqrt(self.population.information(counts).clip(0)), self.population.blur
        held = blur(counts) if blur else np.eye(root.shape[1])
        own = np.linalg.inv(root[:, :, None] * held * root[:, None] + model.switching.prior[1])
        scale = self._scale_moves() / np.sqrt(n[model.reference] * np.array([[1], [2]]))

        def solve(v: Floats) -> Floats:
            by_shared = v[: shared.size] / ability
            shared.split(by_shared)["items"][:] = items(shared.split(v)["items"])
            by_own = own @ model.own(v)[..., None]
            return np.concatenate([by_shared + (scale @ v[: shared.size]) @ scale, by_own.ravel()])

        return solve

    def _scale_moves(self) -> Floats:
        """(2, shared) moves that only shift, or only stretch, the reference group's ability.

        Complete data would pin these down, but the answers do so only through that group's size.
        """
        model, others = self.model, self.model.others * 1.0
        return model.shared.join(
            2,
            items=model.family.scale_moves(self.curves.items),
            mean=-np.array([others, model.ability(self.x)[0]]),
            log_sd=-np.array([0 * others, others]),
        )
