"""The gradual model: the engine's items and abilities, with classes in place of a switch.

Its vector holds the engine's shared parameters, and then those of the `Population`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.engine.items.family import ItemCurves
from speeddash.engine.likelihood import Expected
from speeddash.engine.model import Model, State
from speeddash.engine.optimise import Minimum, Point, Solver, minimise
from speeddash.engine.parallel import in_threads
from speeddash.engine.switching.population import Counts
from speeddash.methods.gradual.habits import CLASSES, Habits, looks_hard
from speeddash.methods.gradual.kernel import Tables, add_posteriors, sweep, windows
from speeddash.methods.gradual.population import SHIFTS, Population, Shares
from speeddash.responses import OMITTED

_TASK, _LEAST_TASK = 4000, 400
_HELD = 0.05
"""Roughly the part of an examinee's class that their answers reveal. It guides the optimiser."""


@dataclass(frozen=True, eq=False)
class Task:
    """Examinees whose forms have one length."""

    examinees: Ints
    rows: Ints
    """(examinees, positions) the category of each answer."""
    window: Ints


@dataclass(frozen=True, eq=False)
class Answers:
    """What every fit to one design shares. `first` is an earlier fit with nobody switching."""

    first: State

    @property
    def model(self) -> Model:
        return self.first.model

    @cached_property
    def hard(self) -> Floats:
        """(items, nodes)."""
        items = self.first.curves.items
        known = replace(items, floor=0 * items.floor).expected(self.model.grid.nodes)
        return looks_hard(known) * self.model.design.scored[:, None]

    @cached_property
    def habits(self) -> dict[int, Habits]:
        """For each length of form."""
        design = self.model.design
        hard = self.hard[design.scored].mean(axis=0)
        return {length: Habits(length, hard) for length in np.unique(design.cell_length).tolist()}

    @cached_property
    def usual(self) -> Floats:
        """(categories,) each one's share of its item's answers."""
        categories, counts = self.model.design.categories, self.model.design.answers + 1
        return counts / categories.by_item(counts)[categories.item]

    def padded(self, curves: ItemCurves) -> tuple[Floats, Floats]:
        """The kernel's `working` and `guessing`: over the usual, so that no product underflows."""
        working = np.ones(np.add(curves.working.shape, (0, 1, 0)))
        working[:, :-1] = curves.working / self.usual[:, None]
        return working, np.append(curves.guessing / self.usual, 1)

    @cached_property
    def tasks(self) -> list[Task]:
        design = self.model.design
        length, rows = design.cell_length[design.cell[design.examinees]], design.examinees
        size = np.clip(-(-len(rows) // 2), _LEAST_TASK, _TASK)
        alike = [rows[length == each] for each in self.habits]
        pieces = [piece for own in alike for piece in np.array_split(own, -(-len(own) // size))]
        return in_threads(self.task, pieces)

    def task(self, examinees: Ints) -> Task:
        design, curves = self.model.design, self.first.curves
        length, categories = design.cell_length[design.cell[examinees[0]]], design.categories
        item = design.orders[design.form[examinees], :length]
        seen = (design.status[examinees, :length] <= OMITTED) & design.scored[item]
        category = categories.index[item, design.credit[examinees, :length]]
        rows = np.where(seen, category, len(categories.item)).astype(np.uint16)
        working, guessing = self.padded(curves)
        prior = self.first.population.finish.mean(axis=0)
        return Task(examinees, rows, windows(rows, working[len(working) // 2], guessing, prior))


@dataclass(frozen=True, eq=False)
class Gradual:
    answers: Answers
    pressed: bool = True
    block: float | None = None
    """The share of the form at which a final block with its own ability begins, if there is one."""

    @cached_property
    def population(self) -> Population:
        cells = len(self.answers.model.design.cell_group)
        return Population(cells, self.pressed, self.block is not None)

    @cached_property
    def shared(self) -> int:
        """The number of parameters that belong to the engine."""
        return self.answers.model.shared.size

    def fit(
        self,
        start: "Decline | None" = None,
        watch: Callable[[float], None] = lambda done: None,
        tolerance: float = 0.005,
    ) -> tuple["Decline", Minimum]:
        """Maximise the posterior, from whatever parameters `start` has in common."""
        shared = (start or self.answers.first).x[: self.shared]
        own = self.population.prior[0].copy()
        for name, values in start.shares.own.items() if start else ():
            if len(part := self.population.layout.split(own)[name]) and len(values):
                part[:] = values
        last = self.at(np.r_[shared, own])

        def objective(x: Floats) -> Point:
            nonlocal last
            last = self.at(x)
            return last.objective

        found = minimise(objective, last.x, tolerance, 300, lambda step: watch(step / (step + 15)))
        return last if last.x is found.point.x else self.at(found.point.x), found

    def at(self, x: Floats) -> "Decline":
        return Decline(self, x)

    @cached_property
    def classes(self) -> Ints:
        """Those of `Shares.of_classes` that the kernel needs."""
        shifted = CLASSES + np.arange(len(SHIFTS) * (self.block is not None))
        return np.r_[np.arange(CLASSES if self.pressed else 1), shifted]

    @cached_property
    def nodes(self) -> Floats:
        """The abilities at which the items are needed: the nodes, and then each shift of them."""
        shifts = np.zeros(1) if self.block is None else np.r_[0, SHIFTS]
        return (shifts[:, None] + self.answers.model.grid.nodes).ravel()

    @cached_property
    def class_tables(self) -> dict[int, tuple[Floats, Ints, Ints]]:
        """For each length of form, the last three of the kernel's `Tables`."""
        tables, nodes = {}, len(self.answers.model.grid.nodes)
        for length, habits in self.answers.habits.items():
            shifted = self.classes >= CLASSES
            chances = np.ascontiguousarray(habits.chances[:, self.classes * ~shifted])
            first = chances.any(axis=(0, 3)).argmax(axis=1)
            first[shifted] = round(length * (self.block or 0))
            tables[length] = chances, first, (self.classes - CLASSES + 1) * shifted * nodes
        return tables


@dataclass(frozen=True, eq=False)
class Decline:
    """The model at one value of its parameters."""

    gradual: Gradual
    x: Floats

    @cached_property
    def state(self) -> State:
        """The engine's part."""
        model, x = self.gradual.answers.model, self.x[: self.gradual.shared]
        curves = model.family.at(model.shared.split(x)["items"], self.gradual.nodes)
        return State(model, x, curves, model.population(x))

    @cached_property
    def shares(self) -> Shares:
        return self.gradual.population.at(
            self.x[self.gradual.shared :], self.state.model.grid.nodes
        )

    @cached_property
    def prior(self) -> Floats:
        """(cells, `Gradual.classes`, nodes)."""
        shares = self.shares.of_classes[:, self.gradual.classes]
        return np.ascontiguousarray(shares * self.state.population.finish[:, None])

    def sweep(self, task: Task) -> tuple[float, Floats, Floats]:
        """The kernel's log-likelihood, posterior and counts of the answers worked."""
        design, who = self.state.model.design, task.examinees
        tables = Tables(*self._item_tables, *self.gradual.class_tables[task.rows.shape[1]])
        worked, people = np.zeros_like(tables.working), (design.weight[who], design.cell[who])
        return *sweep(task.rows, task.window, *people, tables, self.prior, worked), worked

    @cached_property
    def expected(self) -> tuple[Expected, Floats]:
        """As the engine counts, and the count of examinees in each of `Shares.of_classes`."""
        design, people = self.state.model.design, self.state.population

        def run(task: Task) -> tuple[float, Floats, Floats]:
            (loglik, posterior, worked), who = self.sweep(task), task.examinees
            counts = np.zeros_like(self.prior)
            add_posteriors(posterior, task.window, design.weight[who], design.cell[who], counts)
            return loglik, worked[:, :-1], counts

        parts = zip(*in_threads(run, self.gradual.answers.tasks), strict=True)
        loglik, worked, own = (reduce(np.add, part) for part in parts)
        counts, nobody = np.zeros_like(self.shares.of_classes), np.zeros(len(own))
        counts[:, self.gradual.classes] = own
        guessed = design.answers - worked.sum(axis=(0, 2))
        loglik += design.answers @ np.log(self.gradual.answers.usual)
        everyone = Counts(people.switch, own.sum(axis=1), nobody, nobody)
        return Expected(loglik, worked, guessed, everyone), counts

    @cached_property
    def objective(self) -> Point:
        """Minus the log-posterior."""
        (expected, counts), size = self.expected, self.gradual.shared
        shared, (mean, sd) = self.state.given(expected), self.gradual.population.prior
        distance = (self.x[size:] - mean) / sd

        def curvature() -> Solver:
            solve, own = shared.curvature(), self._information(counts) + sd**-2
            return lambda v: np.r_[solve(v[:size]), v[size:] / own]

        gradient = np.r_[shared.gradient, distance / sd - self.shares.gradient(counts)]
        return Point(self.x, shared.value + distance @ distance / 2, gradient, curvature)

    @property
    def misfit(self) -> float:
        """`objective` without the priors of the population, by which models are compared."""
        mean, sd = self.gradual.population.prior
        return self.objective.value - (((self.x[self.gradual.shared :] - mean) / sd) ** 2).sum() / 2

    def _information(self, counts: Floats) -> Floats:
        """A rough diagonal for the population's parameters."""
        layout, cells = self.gradual.population.layout, counts.sum(axis=(1, 2))
        pressed = counts[:, 1:CLASSES].sum(axis=(1, 2))
        parts = {"pressure": 3 * pressed, "late_mean": 10 * cells, "log_topic_sd": cells.sum()}
        parts |= {"log_spread": 6 * pressed.sum(), "link": 3 * pressed.sum()}
        parts["habits"] = pressed.sum() / 2
        return _HELD * layout.join(**{k: v for k, v in parts.items() if layout.sizes[k]})

    @cached_property
    def _item_tables(self) -> tuple[Floats, Floats, Floats, Floats, Ints]:
        curves, design = self.state.curves, self.state.model.design
        (working, guessing), item = self.gradual.answers.padded(curves), design.categories.item
        hard = np.pad(self.gradual.answers.hard[item], ((0, 1), (0, 0)))
        passage = np.r_[design.passage[item], -1]
        return working, curves.items.effect_weights, guessing, hard, passage
