"""From item curves and a population to the kernel's tables, and back to expected counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.engine.design import Design
from speeddash.engine.items.family import ItemCurves
from speeddash.engine.kernels.blocks import Block, tasks
from speeddash.engine.kernels.patterns import FINAL_WRONG, FIRST_BLANK, LATER_BLANK
from speeddash.engine.kernels.sweep import Tables, sweep
from speeddash.engine.parallel import in_threads
from speeddash.engine.switching.population import Counts, Population


class Expected(NamedTuple):
    loglik: float
    worked: Floats
    """(passage effects, categories, nodes) answers given while working."""
    guessed: Floats
    """(categories,)."""
    counts: Counts


@dataclass(frozen=True, eq=False)
class Likelihood:
    design: Design
    curves: ItemCurves
    people: Population

    @cached_property
    def tables(self) -> list[Tables]:
        """For each cell."""
        people, gain, size = self.people, self._gain, len(self._gain)
        answer = self.by_row(self.curves.working * gain[:, None], 1, axis=1)
        guess = self.by_row(self.curves.guessing * gain, 1)
        keep = guess[None].repeat(len(people.finish), axis=0)
        if people.stop is not None:
            answer[:, size + LATER_BLANK : size + FINAL_WRONG] = 0
            keep *= 1 - people.stop[:, None]
            keep[:, size + FIRST_BLANK], keep[:, size + LATER_BLANK] = people.stop, 1
        weights, cells = (
            self.curves.items.effect_weights,
            zip(keep, self.switch, people.finish, strict=True),
        )
        return [Tables(answer, weights, guess, *own, size + FIRST_BLANK) for own in cells]

    @cached_property
    def switch(self) -> Floats:
        """Like the population's, but by what the next answer looks like: a guess, or a blank."""
        switch = self.people.switch.copy()
        if self.people.stop is None:
            switch[:, :, 1] = switch[:, :, 0]
        elif self._zeros.any():
            switch[self._zeros, :, 1] = switch[self._zeros, :, 0] + self._blank_as_wrong
        return switch

    def by_row(self, values: np.ndarray, unscored: float, axis: int = 0) -> np.ndarray:
        """From values by category, along `axis`, to values by row of the tables."""
        others = np.full_like(values.take(range(FINAL_WRONG), axis), unscored)
        return np.concatenate([values, others, values.take(self._lowest, axis)], axis)

    @cached_property
    def expected(self) -> Expected:
        design, tables, people, size = self.design, self.tables, self.people, len(self._gain)
        shapes = (), tables[0].answer.shape, people.switch.shape, people.finish.shape

        def run(blocks: list[Block]) -> Sequence[Floats]:
            loglik, worked, switched, done = totals = [np.zeros(shape) for shape in shapes]
            for block in blocks:
                cell = block.cell
                loglik += sweep(block.patterns, tables[cell], worked, switched[cell], done[cell])
            return totals

        parts = zip(*in_threads(run, tasks(design)), strict=True)
        loglik, rows, switched, finished = (reduce(np.add, part) for part in parts)
        worked = rows[:, :size]
        worked[:, self._lowest] += rows[:, size + FINAL_WRONG :]
        # What was not worked on was guessed or left blank, so the kernel need not count guesses.
        guessed = design.answers - worked.sum(axis=(0, 2))
        guessed_on = stopped = np.zeros(len(finished))
        if people.stop is not None:
            if self._zeros.any():
                guessed[self._lowest] -= self._separate_blanks(switched)
            ways = switched.sum(axis=3)
            positions = ways.sum(axis=2) @ np.arange(design.longest)
            positions += finished.sum(axis=1) * design.cell_length
            guessers, blanks = ways.sum(axis=1).T
            guessed_on = (design.answered - positions - guessers) * ~self._zeros
            stopped = (design.unfinished - blanks) * ~self._zeros
        loglik = float(loglik - np.log(self._gain) @ design.answers)
        return Expected(loglik, worked, guessed, Counts(switched, finished, guessed_on, stopped))

    @cached_property
    def _gain(self) -> Floats:
        """(categories,) a factor on each answer's chance, which keeps 500 within a double."""
        categories = self.design.categories
        return np.sqrt(2 * (categories.top + 1))[categories.item]

    @property
    def _lowest(self) -> Ints:
        return self.design.categories.first[:-1]

    @property
    def _zeros(self) -> Bools:
        return self.design.blanks_as_wrong

    @cached_property
    def _blank_as_wrong(self) -> Floats:
        """The chance of leaving the rest blank, over that of guessing it all wrong.

        The kernel takes every wrong answer after a switch for a guess, and this undoes that.
        """
        wrong = np.append(self.curves.guessing[self._lowest], 1)
        wrong = wrong[self.design.hardest_to_guess[self._zeros]]
        all_wrong = np.cumprod(wrong[:, ::-1], axis=1)[:, ::-1]
        return self.people.switch[self._zeros, :, 1] / all_wrong[:, :, None]

    def _separate_blanks(self, switched: Floats) -> Floats:
        """Share out the switches within a final run of wrong answers; count the items' blanks."""
        zeros, items = self._zeros, len(self.design.scored)
        blank = switched[zeros, :, 1] * (self._blank_as_wrong / (self.switch[zeros, :, 1] + 1e-300))
        switched[zeros, :, 0] += switched[zeros, :, 1] - blank
        switched[zeros, :, 1] = blank
        item = self.design.hardest_to_guess[zeros].ravel()
        return sums(item + 1, blank.sum(axis=2).cumsum(axis=1).ravel(), items + 1)[1:]
