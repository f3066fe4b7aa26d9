"""Who answered what in which group, as a model takes it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.conditions.groups import Groups
from speeddash.engine.items.categories import Categories
from speeddash.engine.items.classical import Classical, classical
from speeddash.memo import remembered
from speeddash.responses import NOT_PRESENTED, NOT_REACHED, OMITTED, Responses

_BY_EXAMINEE = ("form", "status", "credit", "reached", "weight", "cluster", "cell")


@dataclass(frozen=True, eq=False)
class Design:
    """A cell is the part of a group whose forms have one length; it has its own switch curve.

    The first seven arrays are those of `Responses`.
    """

    orders: Ints
    form: Ints
    status: Ints
    credit: Ints
    reached: Ints
    weight: Floats
    cluster: Ints
    cell: Ints
    """(examinees,) -1 leaves an examinee out."""
    cell_group: Ints
    cell_length: Ints
    blanks_as_wrong: Bools
    """(cells,) where no ending is blank, so that blanks may have been scored as wrong."""
    n_groups: int
    longest: int
    categories: Categories
    scored: Bools
    """(items,) False for the excluded and the constant, which only hold their position."""
    chance: Floats
    """(items,) one over the number of options; 0 for constructed response."""
    passage: Ints
    """(items,) each item's passage; -1 for an item that stands alone."""

    @classmethod
    def of(cls, data: Responses, groups: Groups, chance: Floats, passage: Ints) -> "Design":
        """Items on which everyone earned the same keep their position but are not scored."""
        steps, rows = data.items["steps"].to_numpy(np.int64), np.flatnonzero(groups.cell >= 0)
        answers = data.orders, data.form, data.status, data.credit
        stats = classical(*answers, data.weight, steps, rows)
        unfinished = sums(groups.cell[rows], (data.reached < data.length)[rows], 0)
        design = cls(
            *answers,
            reached=data.reached,
            weight=data.weight,
            cluster=data.examinees["cluster"].to_numpy(),
            cell=groups.cell,
            cell_group=groups.cell_group,
            cell_length=groups.cell_length,
            blanks_as_wrong=unfinished == 0,
            n_groups=len(groups.levels),
            longest=int(groups.cell_length.max()),
            categories=Categories.seen(stats.counts, steps),
            scored=data.included_items & (np.count_nonzero(stats.counts, axis=1) > 1),
            chance=chance,
            passage=passage,
        )
        vars(design)["classical"] = stats  # which saves a second pass over the answers
        return design

    @cached_property
    def examinees(self) -> Ints:
        return np.flatnonzero(self.cell >= 0)

    @cached_property
    def cell_size(self) -> Ints:
        return np.bincount(self.cell[self.examinees], minlength=len(self.cell_group))

    @cached_property
    def cell_weight(self) -> Floats:
        return self._by_cell(np.ones(len(self.cell)))

    @cached_property
    def group_weight(self) -> Floats:
        return sums(self.cell_group, self.cell_weight, self.n_groups)

    @cached_property
    def unfinished(self) -> Floats:
        """(cells,) the weight of those who left the end blank."""
        return self._by_cell(self.reached < self.cell_length[self.cell])

    @cached_property
    def answered(self) -> Floats:
        """(cells,) positions up to the last answer, over all examinees."""
        return self._by_cell(self.reached)

    @cached_property
    def classical(self) -> Classical:
        answers = self.orders, self.form, self.status, self.credit
        return classical(*answers, self.weight, self.categories.steps, self.examinees)

    @cached_property
    def answers(self) -> Floats:
        """(categories,) how often each scored answer was given."""
        counts = self.classical.counts * self.scored[:, None]
        return sums(self.categories.index.ravel(), counts.ravel(), len(self.categories.item))

    @cached_property
    def hardest_to_guess(self) -> Ints:
        """(cells, longest) of the items that a cell has at each position. It is -1 if that is not
        scored, or if only some of them have partial credit, so that estimates would decide it."""
        items = np.full((len(self.cell_group), self.longest), -1)
        top = self.categories.top
        chance = np.where(self.scored, 1 - (1 - self.chance) ** top, -1).astype(np.float32)
        for cell, length in enumerate(self.cell_length):
            orders = self.orders[np.unique(self.form[self.cell == cell]), :length]
            lowest = orders[chance[orders].argmin(axis=0), np.arange(length)]
            alike = ((top > 1)[orders] == (top > 1)[lowest]).all(axis=0)
            items[cell, :length] = np.where(self.scored[lowest] & alike, lowest, -1)
        return items

    @cached_property
    def skipped_ending(self) -> Bools:
        """(examinees,) who answered the last multiple-choice item, and no open one after it."""
        choice = np.append((self.chance > 0) & (self.categories.top == 1), False)[self.orders]
        last = (self.orders.shape[1] - choice[:, ::-1].argmax(axis=1)) * choice.any(axis=1)
        unfinished = (self.cell >= 0) & (self.reached < self.cell_length[self.cell])
        return unfinished & (self.reached == last[self.form])

    @remembered
    def with_open_ending_omitted(self) -> "Design":
        """Nobody guesses at open questions. Where they end the test, a guesser leaves them blank,
        which must not pass for having worked up to them: so such blanks count as omitted."""
        skipped = self.skipped_ending
        status = self.status.copy()
        status[skipped[:, None] & (status == NOT_REACHED)] = OMITTED
        reached = np.where(skipped, self.cell_length[self.cell], self.reached)
        return replace(self, status=status, reached=reached.astype(self.reached.dtype))

    def shares(self, rows: Ints) -> Floats:
        """(rows, items) the share of full credit earned; NaN for an item that was not seen."""
        credit = np.where(self.status[rows] <= OMITTED, self.credit[rows], np.float32("nan"))
        return self._by_item(rows, credit, np.nan) / self.categories.steps.astype(np.float32)

    def positions(self, rows: Ints) -> Ints:
        """(rows, items) each item's position, from 1; 0 off the examinee's form."""
        return self._by_item(rows, np.arange(1, self.orders.shape[1] + 1, dtype=np.int16), 0)

    def take(self, rows: Ints) -> "Design":
        return replace(self, **{name: getattr(self, name)[rows] for name in _BY_EXAMINEE})

    def only_cell(self, cell: int) -> "Design":
        """One cell's examinees, with the same items, groups and longest form."""
        one = slice(cell, cell + 1)
        return replace(
            self,
            cell=np.where(self.cell == cell, 0, -1),
            cell_group=self.cell_group[one],
            cell_length=self.cell_length[one],
            blanks_as_wrong=self.blanks_as_wrong[one],
        )

    def sample(self, size: int, rng: np.random.Generator) -> "Design":
        """At most about `size` examinees, drawn evenly from the cells, with a mean weight of 1."""
        rows = self.examinees
        if len(rows) > size:
            each = size // len(self.cell_group)
            cells = (np.flatnonzero(self.cell == cell) for cell in range(len(self.cell_group)))
            drawn = [rng.choice(own, min(each, len(own)), replace=False) for own in cells]
            rows = np.sort(np.concatenate(drawn))
        part = self.take(rows)
        return replace(part, weight=part.weight / part.weight.mean())

    def leaving_out(self, answers: Bools) -> "Design":
        """With the (examinees, positions) answers taken as not presented."""
        left_out = answers & (self.status <= OMITTED)
        return replace(self, status=np.where(left_out, np.uint8(NOT_PRESENTED), self.status))

    def _by_cell(self, values: np.ndarray) -> Floats:
        rows = self.examinees
        return sums(self.cell[rows], (self.weight * values)[rows], len(self.cell_group))

    def _by_item(self, rows: Ints, values: np.ndarray, absent: float) -> np.ndarray:
        table = np.full((len(rows), len(self.scored) + 1), absent, values.dtype)
        table[np.arange(len(rows))[:, None], self.orders[self.form[rows]]] = values
        return table[:, :-1]
