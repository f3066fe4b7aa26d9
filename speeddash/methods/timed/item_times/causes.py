"""Which of the signs lack of time caused. Each chance has the leanings along its first axis."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.sample import Sample
from speeddash.methods.timed import excess
from speeddash.methods.timed.clock import AT_LIMIT, LAST_MOMENT, LEANINGS, Clock, out_of_time
from speeddash.methods.timed.item_times import mixture
from speeddash.methods.timed.item_times.kernels import (
    GLANCE,
    HASTES,
    HURRIED,
    ONSETS,
    SKIPPED,
    STEP,
)
from speeddash.methods.timed.item_times.norms import Norms, Times, first_norms, refitted
from speeddash.methods.timed.item_times.signs import Signs, read_signs
from speeddash.responses import ANSWERED, NOT_REACHED, OMITTED

MOST_FOR_NORMS = 120_000
"""Answers; a larger study is sampled, but keeps 30 answers an item."""
ROUNDS, FEWEST_FOR_NORMS = 3, 40
UNPRESSED = 0.4
"""For this share of the limit, everyone is taken to work at their own pace."""

HASTE = np.r_[0, np.tile(HASTES * STEP, len(ONSETS)), np.zeros(len(SKIPPED))]
"""(accounts,) the fall in log time."""
ONSET = np.r_[
    len(ONSETS), np.repeat(np.arange(len(ONSETS)), len(HASTES)), [len(ONSETS)] * len(SKIPPED)
]
LATE = np.arange(len(ONSETS) + 1) > ONSET[:, None]
"""(accounts, stretches) whether the stretch is hurried."""
LATE_SHARE = (1 - np.r_[ONSETS, 1])[ONSET]
SKIPS = np.r_[np.zeros(HURRIED.stop), SKIPPED]
KIND = np.where(SKIPS > 0, 4 + (SKIPS > 0.1), np.digitize(HASTE, [0.01, 0.35, 0.65]))
"""Accounts that are too alike to be told apart share a kind."""


@dataclass(frozen=True, eq=False)
class Causes:
    """For the examinees in `rows`, who have item times."""

    sample: Sample
    clock: Clock
    rows: Ints
    norms: Norms

    @cached_property
    def signs(self) -> Signs:
        return read_signs(self.sample.data, self.rows, self.norms)

    @cached_property
    def times(self) -> Times:
        return Times(self.sample.data, self.rows)

    @cached_property
    def tier(self) -> Ints:
        return self.clock.tier[self.rows]

    @cached_property
    def stretch(self) -> Ints:
        return self.signs.stretch

    @cached_property
    def pace(self) -> Floats:
        """(leanings, examinees, accounts) the chance that time made the pace what each says."""
        posterior = mixture.posterior(self.signs.likelihood, self.tier, self._group)
        kinds = posterior @ np.eye(KIND.max() + 1, dtype=np.float32)[KIND]
        blamed = np.take(excess.blamed(kinds, self.tier, self._group), KIND, axis=2)
        return np.multiply(blamed, posterior, out=blamed)

    @cached_property
    def passed(self) -> Floats:
        """(leanings, examinees) that items were passed over for lack of time."""
        # Reviewing lengthens the other answers, and so can make any blank look like a quick one.
        signs, stopped = self.signs, self.signs.ending.sum(axis=1) > 0
        unanswered = signs.passed | (self.times.status == OMITTED) & ~signs.ending
        counts = signs.passed.sum(axis=1), unanswered.sum(axis=1)
        chance = np.minimum(
            *(excess.passed_over(n, stopped, self.tier, self._group) for n in counts)
        )
        # A last item that was open and blank when the clock stopped is likely lost, whoever skips.
        last = (signs.passed & (self.times.status == NOT_REACHED)).any(axis=1)
        return np.maximum(
            chance, (LEANINGS >= 0) * last * (self.clock.left[self.rows] < LAST_MOMENT)
        )

    @cached_property
    def ending(self) -> Floats:
        """(leanings, examinees) that the last stretch was guessed or left for lack of time."""
        stopped, rest = self.signs.ending.sum(axis=1) > 0, self.seconds_for(self.signs.ending)
        return out_of_time(self.clock, self.rows, stopped, rest)

    @cached_property
    def glanced(self) -> Floats:
        """(examinees, positions) the chance of a mere glance, given that there were some."""
        skipping = self.pace[2][:, HURRIED.stop :] + 1e-30
        share = (skipping @ SKIPPED / skipping.sum(axis=1)).astype(np.float32)[:, None]
        worked = (1 - share) / (1 - share + share * self.signs.glanced)
        return (1 - worked) / np.maximum(1 - worked.prod(axis=1, keepdims=True), 1e-6)

    @cached_property
    def under_way(self) -> Bools:
        """(examinees, positions) the last answer before a final run of guesses that time forced."""
        guessing = (
            self.signs.ending & (self.times.status == ANSWERED) & (self.ending[0] > 0)[:, None]
        )
        return self.signs.worked & np.pad(guessing[:, 1:], ((0, 0), (0, 1)))

    def expected(self, values: np.ndarray) -> Floats:
        """(examinees, ...) the likely expectation of (accounts, ...) `values`."""
        return self.pace[0] @ values.astype(np.float32)

    def by_stretch(self, values: Floats) -> Floats:
        """(examinees, positions) the expectation of (accounts,) `values` on hurried answers."""
        each = self.expected(LATE * values[:, None])
        return np.take_along_axis(each, self.stretch, axis=1) * self.signs.worked

    def seconds_for(self, cells: np.ndarray) -> Floats:
        """(examinees,) what the items in `cells` would take at each one's own speed."""
        usual = np.einsum("ep,ep->e", self.times.at(self.norms.mean_seconds), cells)
        return usual * np.exp(self.slowness) + self.clock.gap * cells.sum(axis=1)

    @cached_property
    def slowness(self) -> Floats:
        """(examinees,) as in `Signs`, but at the pace before time pressed."""
        share = self.glanced.sum(axis=1) / self.signs.worked.sum(axis=1).clip(1)
        hurried, skipped = self.expected(LATE_SHARE * HASTE), self.expected(SKIPS > 0)
        return self.signs.slowness + hurried - skipped * share * GLANCE

    @cached_property
    def seconds(self) -> Floats:
        """(examinees, 1) spent on the items and between them."""
        visits = self.sample.data.reached[self.rows]
        return (self.sample.data.time_on_items[self.rows] + self.clock.gap * visits)[:, None]

    def spread(self, items: Ints) -> Floats:
        """(examinees, any) the SD of the log of the time that so many items would take."""
        worked = self.signs.worked.sum(axis=1, keepdims=True)
        return self.norms.scale.mean() * np.sqrt(1 / np.maximum(items, 1) + 1 / (worked + 4))

    @property
    def _group(self) -> Ints:
        return self.sample.groups.member[self.rows]


def find_causes(sample: Sample, clock: Clock, rows: Ints, chance: Floats) -> Causes:
    """Norms come from unhurried answers, and which those are comes from the norms."""
    data = sample.data
    wanted = max(MOST_FOR_NORMS, 30 * len(data.items)) // data.orders.shape[1]
    some = np.sort(np.random.default_rng(sample.settings.seed).permutation(rows)[:wanted])
    times, pressed = Times(data, some), clock.tier[some, None] == AT_LIMIT
    late = times.seconds.cumsum(axis=1) > UNPRESSED * clock.limit[some, None]
    # Mild hurrying passes unseen, so late answers at the limit only make up the numbers.
    wanting = max(FEWEST_FOR_NORMS - (~pressed).sum(), 1) / max(pressed.sum(), 1)
    trust = most = np.where(pressed & late, min(wanting, 1), 1)
    norms = refitted(times, first_norms(times, chance), trust)
    for _ in range(ROUNDS - 1):
        causes = Causes(sample, clock, some, norms := refitted(times, norms, trust))
        skipping = causes.pace[0][:, HURRIED.stop :].sum(axis=1, keepdims=True)
        trust = most * (
            (1 - causes.by_stretch(HASTE > 0)) ** 2 * (1 - skipping * causes.glanced) + 0.01
        )
    return Causes(sample, clock, rows, refitted(times, norms, trust))
