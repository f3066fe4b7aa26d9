"""The share of each cell in each class, at each ability.

The log of the time needed, over the limit, is normal:

    log u = spread x (pressure of the cell - link x ability + a standard normal)

Habits are equally common in all cells. As a rival, the model also lets those who lack no time bring
another ability to a final block of items: normal, with a mean for each cell and one SD.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr, softmax

from speeddash.arrays import Floats
from speeddash.engine.grid import Grid, Normal
from speeddash.engine.layout import Layout
from speeddash.methods.gradual.habits import CLASSES, EDGES, HABITS

SHIFTS = np.linspace(-2.4, 2.4, 13)
"""What a final block may add to ability. Each is a class of its own, after those of the habits."""
LEAST_TOPIC_SD = 0.2
"""Any narrower, and a mean between two shifts could not be expressed."""

_PRIOR = {
    "pressure": (-1.0, 1.5),
    "late_mean": (0.0, 0.5),
    "log_spread": (np.log(0.26), 0.25),
    "link": (0.2, 0.25),
    "habits": (0.0, 2.0),
    "log_topic_sd": (np.log(0.3), 1.0),
}
"""Means and SDs."""
_SHIFT_GRID = Grid(SHIFTS, np.ones_like(SHIFTS))
_TINY = 1e-30


@dataclass(frozen=True, eq=False)
class Population:
    cells: int
    pressed: bool
    """False for the model in which nobody lacks time."""
    block: bool
    """With a final block."""

    @cached_property
    def layout(self) -> Layout:
        pressed, block, cells = int(self.pressed), int(self.block), self.cells
        return Layout(
            {
                "pressure": cells * pressed,
                "late_mean": cells * block * (cells > 1),
                "log_spread": pressed,
                "link": pressed,
                "habits": len(HABITS) * pressed,
                "log_topic_sd": block,
            }
        )

    @cached_property
    def prior(self) -> Floats:
        """(mean and SD, parameters)."""
        return np.repeat([*_PRIOR.values()], [*self.layout.sizes.values()], axis=0).T

    def at(self, x: Floats, nodes: Floats) -> "Shares":
        return Shares(self, self.layout.split(x), nodes)


@dataclass(frozen=True, eq=False)
class Shares:
    """The population at one value of its parameters, or at several along a leading axis."""

    population: Population
    own: dict[str, Floats]
    nodes: Floats

    @cached_property
    def of_habits(self) -> Floats:
        """(..., cells, CLASSES, nodes), which sums to 1 over the classes."""
        if not self.population.pressed:
            return np.eye(CLASSES, 1) * np.ones((self.population.cells, 1, len(self.nodes)))
        below = ndtr(self._edges)
        levels = np.diff(below, axis=-2, append=1) + _TINY
        habits = [self._habits[..., habit, None, None, None] * levels for habit in HABITS]
        return np.concatenate([below[..., :1, :] + _TINY, *habits], axis=-2)

    @cached_property
    def of_classes(self) -> Floats:
        """(cells, classes, nodes). A final block shares the first class out among its shifts."""
        if not self.population.block:
            return self.of_habits
        shifted = self.of_habits[:, :1] * self._late.weights[:, :, None]
        return np.concatenate([0 * self.of_habits[:, :1], self.of_habits[:, 1:], shifted], axis=1)

    def gradient(self, counts: Floats) -> Floats:
        """Of the counts times the logs of `of_classes`."""
        parts = {}
        if self.population.block:
            by_mean, by_log_sd = self._late.gradient(counts[:, CLASSES:].sum(axis=2))
            parts["late_mean"] = by_mean[: len(self.own["late_mean"])]
            parts["log_topic_sd"] = by_log_sd.sum() * (1 - LEAST_TOPIC_SD**2 / self._variance)
        if self.population.pressed:
            pressed = counts[:, 1:CLASSES].reshape(len(counts), len(HABITS), len(EDGES), -1)
            free = counts.sum(axis=1) - pressed.sum(axis=(1, 2))
            levels = np.concatenate([free[:, None], pressed.sum(axis=1)], axis=1)
            ratio = levels / (np.diff(ndtr(self._edges), axis=1, prepend=0, append=1) + _TINY)
            by_edge = -np.diff(ratio, axis=1) * np.exp(-(self._edges**2) / 2) / np.sqrt(2 * np.pi)
            parts["pressure"] = -by_edge.sum(axis=(1, 2))
            parts["log_spread"] = -by_edge.sum(axis=(0, 2)) @ EDGES / np.exp(self.own["log_spread"])
            parts["link"] = by_edge.sum(axis=(0, 1)) @ self.nodes
            parts["habits"] = pressed.sum(axis=(0, 2, 3)) - pressed.sum() * self._habits
        return self.population.layout.join(**parts)

    @cached_property
    def _edges(self) -> Floats:
        """(..., cells, levels, nodes) where each level begins, in SDs from the mean."""
        spread, link = (self.own[name][..., None, None] for name in ("log_spread", "link"))
        pressure = self.own["pressure"][..., None, None]
        return EDGES[:, None] / np.exp(spread) - pressure + link * self.nodes

    @cached_property
    def _habits(self) -> Floats:
        return softmax(self.own["habits"], axis=-1)

    @cached_property
    def _variance(self) -> Floats:
        return np.exp(2 * self.own["log_topic_sd"]) + LEAST_TOPIC_SD**2

    @cached_property
    def _late(self) -> Normal:
        mean = self.own["late_mean"] if self.population.cells > 1 else np.zeros(1)
        return _SHIFT_GRID.normal(mean, np.log(self._variance) / 2)
