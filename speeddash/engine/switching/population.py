"""What a model of the switch point must give, and the model in which nobody switches."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from speeddash.arrays import Floats
from speeddash.engine.design import Design
from speeddash.engine.grid import Grid


class Counts(NamedTuple):
    """Expected numbers of examinees, or any other weights on the entries of a `Population`."""

    switched: Floats
    finished: Floats
    guessed_on: Floats
    """(cells,) times that a guesser went on to another item."""
    stopped: Floats
    """(cells,) times that a guesser stopped."""


@dataclass(frozen=True, eq=False)
class Population:
    """The joint distribution of ability and switch point in every cell."""

    switch: Floats
    """(cells, switch points, guess or blank, nodes)."""
    finish: Floats
    """(cells, nodes)."""
    stop: Floats | None
    """(cells,) a guesser's chance of stopping at each item. None: blanks tell nothing."""
    gradient: Callable[[Counts], tuple[Floats, Floats, Floats]]
    """Of the counts times the logs of the entries: by own parameters, by mean and by log SD."""
    information: Callable[[Counts], Floats]
    """(cells, own parameters) complete-data information."""
    blur: Callable[[Counts], Floats] | None = None
    """(cells, own, own) roughly how much of it the answers hold. It only guides the optimiser."""


class Switching(Protocol):
    """Each cell has as many own parameters; those that it does not use stay at their prior."""

    @property
    def prior(self) -> tuple[Floats, Floats]:
        """Mean (cells, own) and precision (cells, own, own) of a normal prior."""

    def start(self) -> Floats: ...

    def n_parameters(self, information: Floats) -> float: ...

    def at(self, own: Floats, mean: Floats, log_sd: Floats, grid: Grid) -> Population: ...


@dataclass(frozen=True, eq=False)
class NoSwitching:
    design: Design

    @cached_property
    def prior(self) -> tuple[Floats, Floats]:
        return self.start(), np.empty((len(self.design.cell_group), 0, 0))

    def start(self) -> Floats:
        return np.empty((len(self.design.cell_group), 0))

    def n_parameters(self, information: Floats) -> float:
        return 0

    def at(self, own: Floats, mean: Floats, log_sd: Floats, grid: Grid) -> Population:
        ability = grid.normal(mean, log_sd)
        return Population(
            np.empty((len(own), 0, 2, len(grid.nodes))),
            ability.weights,
            None,
            lambda counts: (own, *ability.gradient(counts.finished)),
            lambda counts: own,
        )
