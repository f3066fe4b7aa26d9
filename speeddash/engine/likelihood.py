"""From item curves and a population to the kernel's tables, and back to expected counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from speeddash.arrays import Bools, Floats, sums
from speeddash.engine.design import Block, Design
from speeddash.engine.items import ItemCurves
from speeddash.engine.kernel import GAIN, Tables, sweep
from speeddash.engine.parallel import in_threads
from speeddash.engine.patterns import (
    FINAL_WRONG_ROWS,
    FIRST_BLANK,
    LATER_BLANK,
    RIGHT_ROWS,
    WRONG_ROWS,
)
from speeddash.engine.switching import Counts, Population


class Expected(NamedTuple):
    loglik: float
    worked: Floats
    """(wrong and right, passage effects, items, nodes) answers given while working."""
    guessed: Floats
    """(wrong and right, items)."""
    counts: Counts


@dataclass(frozen=True, eq=False)
class Likelihood:
    design: Design
    curves: ItemCurves
    people: Population

    @cached_property
    def tables(self) -> list[Tables]:
        """For each cell."""
        (answer, guess), people = self.curves.tables(), self.people
        keep, switch = guess[None].repeat(len(people.finish), axis=0), people.switch.copy()
        if people.stop is None:
            switch[:, :, 1] = switch[:, :, 0]
        else:
            answer[:, [FIRST_BLANK, LATER_BLANK]] = 0
            keep *= 1 - people.stop[:, None]
            keep[:, FIRST_BLANK], keep[:, LATER_BLANK] = people.stop, 1
            if self._zeros.any():
                switch[self._zeros, :, 1] = switch[self._zeros, :, 0] + self._blank_as_wrong
        weights = self.curves.effect_weights
        cells = zip(keep, switch, people.finish, strict=True)
        return [Tables(answer, weights, guess, *own) for own in cells]

    @cached_property
    def expected(self) -> Expected:
        design, tables, people = self.design, self.tables, self.people
        shapes = (), tables[0].answer.shape, people.switch.shape, people.finish.shape

        def run(blocks: list[Block]) -> Sequence[Floats]:
            loglik, worked, switched, done = totals = [np.zeros(shape) for shape in shapes]
            for block in blocks:
                cell = block.cell
                loglik += sweep(block.patterns, tables[cell], worked, switched[cell], done[cell])
            return totals

        parts = zip(*in_threads(run, design.tasks), strict=True)
        loglik, rows, switched, finished = (reduce(np.add, part) for part in parts)
        worked = np.array([rows[:, WRONG_ROWS] + rows[:, FINAL_WRONG_ROWS], rows[:, RIGHT_ROWS]])
        # What was not worked on was guessed or left blank, so the kernel need not count guesses.
        guessed = design.answers - worked.sum(axis=(1, 3))
        guessed_on = stopped = np.zeros(len(finished))
        if people.stop is not None:
            if self._zeros.any():
                guessed[0] -= self._separate_blanks(switched)
            ways = switched.sum(axis=3)
            positions = ways.sum(axis=2) @ np.arange(design.longest)
            positions += finished.sum(axis=1) * design.cell_length
            guessers, blanks = ways.sum(axis=1).T
            guessed_on = (design.answered - positions - guessers) * ~self._zeros
            stopped = (design.unfinished - blanks) * ~self._zeros
        loglik = float(loglik - np.log(GAIN) * design.answers.sum())
        return Expected(loglik, worked, guessed, Counts(switched, finished, guessed_on, stopped))

    @property
    def _zeros(self) -> Bools:
        return self.design.blanks_as_wrong

    @cached_property
    def _blank_as_wrong(self) -> Floats:
        """The chance of leaving the rest blank, over that of guessing it all wrong.

        The kernel takes every wrong answer after a switch for a guess, and this undoes that.
        """
        wrong = np.append(1 - self.curves.chance, 1)[self.design.hardest_to_guess[self._zeros]]
        all_wrong = np.cumprod(wrong[:, ::-1], axis=1)[:, ::-1]
        return self.people.switch[self._zeros, :, 1] / all_wrong[:, :, None]

    def _separate_blanks(self, switched: Floats) -> Floats:
        """Share out the switches within a final run of wrong answers; count the items' blanks."""
        zeros, items = self._zeros, len(self.design.scored)
        either = self.people.switch[zeros, :, 0] + self._blank_as_wrong + 1e-300
        blank = switched[zeros, :, 1] * (self._blank_as_wrong / either)
        switched[zeros, :, 0] += switched[zeros, :, 1] - blank
        switched[zeros, :, 1] = blank
        item = self.design.hardest_to_guess[zeros].ravel()
        return sums(item + 1, blank.sum(axis=2).cumsum(axis=1).ravel(), items + 1)[1:]
