"""Who took which form in which group, laid out for the kernel."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.engine.classical import Classical, classical
from speeddash.engine.parallel import in_threads
from speeddash.engine.patterns import Patterns, find_patterns

BLOCK_SIZE = 12_000
_ANSWERS_A_TASK = 100_000
_MOST_TASKS = 8


@dataclass(frozen=True, eq=False)
class Block:
    """Examinees of one cell who took one form."""

    cell: int
    examinees: Ints
    patterns: Patterns


@dataclass(frozen=True, eq=False)
class Design:
    """A cell is the part of a group whose forms have one length; it has its own switch curve."""

    codes: Ints
    """(examinees, items) as in `Responses`."""
    forms: tuple[Ints, ...]
    form: Ints
    reached: Ints
    cell: Ints
    """(examinees,) -1 leaves an examinee out."""
    cell_group: Ints
    cell_length: Ints
    blanks_as_wrong: Bools
    """(cells,) where no ending is blank, so that blanks may have been scored as wrong."""
    n_groups: int
    longest: int
    scored: Bools
    """(items,) False for the excluded and the constant, which only hold their position."""
    chance: Floats
    """(items,) one over the number of options; 0 for constructed response."""
    passage: Ints
    """(items,) each item's passage; -1 for an item that stands alone."""

    @cached_property
    def examinees(self) -> Ints:
        return np.flatnonzero(self.cell >= 0)

    @cached_property
    def cell_size(self) -> Ints:
        return np.bincount(self.cell[self.examinees], minlength=len(self.cell_group))

    @cached_property
    def group_size(self) -> Floats:
        return sums(self.cell_group, self.cell_size, self.n_groups)

    @cached_property
    def unfinished(self) -> Floats:
        """(cells,) examinees who left the end blank."""
        cell = self.cell[self.examinees]
        short = self.reached[self.examinees] < self.cell_length[cell]
        return sums(cell, short, len(self.cell_group))

    @cached_property
    def answered(self) -> Floats:
        """(cells,) positions up to the last answer, over all examinees."""
        who = self.examinees
        return sums(self.cell[who], self.reached[who], len(self.cell_group))

    @cached_property
    def answers(self) -> Floats:
        """(wrong and right, items) how often each scored answer was given."""
        stats = self.classical
        return np.stack([stats.answered - stats.right, stats.right]) * self.scored

    @cached_property
    def hardest_to_guess(self) -> Ints:
        """(cells, longest) of the items that a cell has at each position; -1 if not scored."""
        items = np.full((len(self.cell_group), self.longest), -1)
        chance = np.where(self.scored, self.chance, -1)
        for cell, length in enumerate(self.cell_length):
            forms = np.flatnonzero(np.bincount(self.form[self.cell == cell]))
            orders = np.array([self.forms[form] for form in forms])
            lowest = orders[chance[orders].argmin(axis=0), np.arange(length)]
            items[cell, :length] = np.where(self.scored[lowest], lowest, -1)
        return items

    @cached_property
    def classical(self) -> Classical:
        return classical(self.codes, self.examinees)

    @cached_property
    def tasks(self) -> list[list[Block]]:
        """The blocks, in lists that are each worth a thread."""
        key = (self.cell * len(self.forms) + self.form)[self.examinees]
        order = np.argsort(key, kind="stable")
        alike = np.split(self.examinees[order], np.flatnonzero(np.diff(key[order])) + 1)
        worth = len(order) * self.longest // _ANSWERS_A_TASK
        size = min(BLOCK_SIZE, -(-len(order) // 2) if worth > 1 else BLOCK_SIZE)
        pieces = [piece for rows in alike for piece in np.array_split(rows, -(-len(rows) // size))]
        count = max(1, min(worth, len(pieces), _MOST_TASKS))
        shares = [pieces[first::count] for first in range(count)]
        return in_threads(lambda share: [self._block(rows) for rows in share], shares)

    @property
    def blocks(self) -> list[Block]:
        return [block for task in self.tasks for block in task] if len(self.examinees) else []

    def without_constant_items(self) -> "Design":
        stats = self.classical
        varied = self.scored & (stats.right > 0) & (stats.right < stats.answered)
        return self if (varied == self.scored).all() else replace(self, scored=varied)

    def only_cell(self, cell: int) -> "Design":
        """One cell's examinees, with the same items, groups and longest form."""
        part = self.take(np.flatnonzero(self.cell == cell))
        one = slice(cell, cell + 1)
        return replace(
            part,
            cell=np.zeros_like(part.cell),
            cell_group=self.cell_group[one],
            cell_length=self.cell_length[one],
            blanks_as_wrong=self.blanks_as_wrong[one],
        )

    def take(self, examinees: Ints) -> "Design":
        names = ("codes", "form", "reached", "cell")
        return replace(self, **{name: getattr(self, name)[examinees] for name in names})

    def sample(self, size: int) -> "Design":
        """At most about `size` examinees, drawn evenly from the cells."""
        if len(self.examinees) <= size:
            return self.take(self.examinees)
        rng, each = np.random.default_rng(0), size // len(self.cell_group)
        cells = (np.flatnonzero(self.cell == cell) for cell in range(len(self.cell_group)))
        return self.take(np.sort(np.concatenate([rng.permutation(c)[:each] for c in cells])))

    def _block(self, examinees: Ints) -> Block:
        order = self.forms[self.form[examinees[0]]]
        cell = int(self.cell[examinees[0]])
        zeros = bool(self.blanks_as_wrong[cell])
        patterns = find_patterns(self.codes, examinees, order, self.scored, self.passage, zeros)
        return Block(cell, examinees, patterns)
