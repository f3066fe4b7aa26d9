"""Nobody with time in hand lacked it. Of the rest, blanks show, and answers judge the finishers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.sample import Sample
from speeddash.methods.timed.clock import AT_LIMIT, LAST_MOMENT, LEANINGS, Clock, out_of_time
from speeddash.methods.timed.conduct import Conduct, chosen, uniforms
from speeddash.methods.timed.excess import blamed, passed_over
from speeddash.methods.timed.totals.answers import HURRIED, evidence, judged
from speeddash.methods.timed.totals.finishers import Finishers
from speeddash.methods.timed.totals.shortage import PRESSED
from speeddash.methods.timed.unhurried import Unhurried
from speeddash.responses import CONSTRUCTED

FEWEST_IN_HAND = 20
"""So many finishers with time in hand are needed to calibrate the late items."""
UNSEEN_SHORTFALL = 0.12
"""The mean share of the test beyond the limit, for those short of time in a file of times."""


@dataclass(frozen=True, eq=False)
class Totals:
    """For the examinees in `rows`, whose time used is known."""

    sample: Sample
    clock: Clock
    rows: Ints

    @cached_property
    def ending(self) -> Ints:
        """The number of blanks at the end; none where the order is not known."""
        data = self.sample.data
        return (data.length - data.reached)[self.rows] * (data.order != "lost")

    @cached_property
    def at_limit(self) -> Bools:
        return self.clock.left[self.rows] < PRESSED

    @cached_property
    def speed(self) -> Floats:
        """From the time for each item reached."""
        pace = np.log(self.clock.used / np.maximum(self.sample.data.reached, 1))[self.rows]
        return pace.mean() - pace

    @cached_property
    def spoiled(self) -> Bools:
        """(rows, positions) the late answers of those who finished at the limit."""
        data, finished = self.sample.data, self.ending == 0
        length, enough = data.length[self.rows, None], (finished & ~self.at_limit).sum()
        late = np.arange(data.orders.shape[1]) >= length - judged(length)
        telling = enough >= FEWEST_IN_HAND and data.order not in ("lost", "adaptive")
        return late & (finished & self.at_limit)[:, None] & telling

    @cached_property
    def stopped(self) -> Floats:
        """(leanings, rows) the chance that the blanks at the end were for lack of time."""
        data, rows, ending = self.sample.data, self.rows, self.ending
        rest = self.clock.used[rows] * ending / np.maximum(data.reached[rows], 1)
        chance = out_of_time(self.clock, rows, ending > 0, rest)
        # Those who review may skip the last item, or the open questions that end a test.
        is_open = (data.items["options"] == CONSTRUCTED).to_numpy()[data.orders[0, ::-1]]
        skippable = (ending > 0) & (ending <= max(np.logical_and.accumulate(is_open).sum(), 1))
        part = blamed(np.column_stack([ending == 0, skippable]) * 1.0, *self._strata)[..., 1]
        part = np.maximum(part, (LEANINGS >= 0) * (self.clock.left[rows] < LAST_MOMENT))
        return chance * np.where(skippable, part, 1)

    def tally(self, unhurried: Unhurried | None) -> Conduct:
        data, rows, rng = (
            self.sample.data,
            self.rows,
            np.random.default_rng(self.sample.settings.seed),
        )
        first, second = uniforms(rng, len(rows)), uniforms(rng, len(rows))
        length = self.sample.groups.cell_length[self.sample.groups.cell[rows], None]
        inside = (data.presented & ~data.answered).sum(axis=1)[rows] - self.ending
        skipped = passed_over(inside, self.ending > 0, *self._strata)
        guessing, hurrying = self._finishers(unhurried)
        blank = (first < self.stopped[..., None]) * self.ending[:, None]
        blank += (first < skipped[..., None]) * inside[:, None]
        lost = np.minimum(blank + [chosen(chances, second) for chances in guessing], length)

        cost: Floats = np.zeros((len(rows), 2))
        if unhurried:
            back = (length - np.arange(data.orders.shape[1])).clip(0)
            at_least = np.pad(guessing[0, :, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1)))
            chance = np.take_along_axis(at_least, back.clip(0, guessing.shape[2]), axis=1)
            cause = np.where(
                back <= self.ending[:, None], self.stopped[0, :, None], skipped[0, :, None]
            )
            chance = np.where(data.answered[rows], chance, cause)
            cost = unhurried.cost(chance, HURRIED * hurrying[:, None] * (back <= judged(length)))
        shortfall = (
            (lost[0] - 0.5) / length if unhurried else -UNSEEN_SHORTFALL * np.log1p(-first * 0.99)
        )
        shortfall = np.where(lost[0] > 0, shortfall, HURRIED / 2 * (1 - second < hurrying[:, None]))
        limit, used = self.clock.limit[rows, None], self.clock.used[rows, None]
        return Conduct.of(
            lost,
            blank=np.minimum(blank[0], lost[0]),
            hurried=0 * lost[0],
            gave_up=(lost[0] == 0) * (self.ending * (self._strata[0] != AT_LIMIT))[:, None],
            need=np.where(shortfall > 0, limit / (1 - np.minimum(shortfall, 0.9)), used),
            speed=self.speed,
            cost=cost,
        )

    @property
    def _strata(self) -> tuple[Ints, Ints]:
        return self.clock.tier[self.rows], self.sample.groups.member[self.rows]

    def _finishers(self, unhurried: Unhurried | None) -> tuple[Floats, Floats]:
        """The chances of guessing the last (leanings, rows, 0, 1, ... items), and of hurrying."""
        groups, finished = self.sample.groups, self.ending == 0
        shape = len(LEANINGS), len(self.rows), judged(groups.cell_length).max() + 1
        guessing, hurrying = np.zeros(shape, np.float32), np.zeros(len(self.rows))
        # The items are known from those with time in hand, and as well as their number allows.
        trust = (finished & ~self.at_limit).sum() / max(finished.sum(), 1)
        for cell, length in enumerate(groups.cell_length.tolist()):
            member = groups.cell[self.rows] == cell
            if not len(who := np.flatnonzero(member & finished & self.at_limit)):
                continue
            ratios: tuple[Floats, Floats] = np.ones((len(who), judged(length))), np.ones(len(who))
            if unhurried and self.spoiled.any():
                ratios = evidence(unhurried, who)
            in_hand = 1 - self.clock.left[self.rows][member & finished & ~self.at_limit]
            own = Finishers(length, in_hand, self.stopped[0, member].sum(), *ratios)
            guessing[:, who, 1 : judged(length) + 1], hurrying[who] = own.judge(trust)
        return guessing, hurrying
