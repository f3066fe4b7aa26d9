"""From the causes, and from what they did to the answers, to the items and points lost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from speeddash.arrays import Bools, Floats, Ints
from speeddash.methods.timed.clock import AT_LIMIT, LAST_MOMENT
from speeddash.methods.timed.conduct import Conduct, chosen, uniforms
from speeddash.methods.timed.item_times.causes import HASTE, LATE_SHARE, SKIPS, Causes
from speeddash.methods.timed.item_times.kernels import GLANCE
from speeddash.methods.timed.item_times.signs import ENOUGH
from speeddash.methods.timed.item_times.spoiled import forced, hurrying
from speeddash.methods.timed.unhurried import Unhurried
from speeddash.responses import ANSWERED, NOT_REACHED

UNEVENNESS = np.array([0.27, 0.17, 0.4])[:, None]
"""For each leaning, the SD of an item's fall in log time, as a part of the examinee's mean fall."""
HALVED = ndtr((HASTE + np.log(ENOUGH)) / (UNEVENNESS * HASTE + 1e-9))
"""(leanings, accounts) the chance that a hurried item got too little of the time that it needed."""
FEW = 3
COMMONER = np.array([1.3, 0.0, 2.2])[:, None]
"""For each leaning, how much commoner it is to glance at up to `FEW` items than at the next few."""


def tally(causes: Causes, unhurried: Unhurried, left_out: Bools) -> Conduct:
    rng = np.random.default_rng(causes.sample.settings.seed)
    time_saved = causes.by_stretch(1 - np.exp(-HASTE))
    real, toll = hurrying(unhurried, time_saved * left_out)
    under_way = forced(causes, unhurried)
    draws = _Draws.of(causes, np.where(HASTE > 0, real, 1).astype(np.float32), rng)

    lost = draws.outright + draws.glanced + draws.hurried + (draws.uniform < under_way[..., None])
    unseen = _unseen(draws, under_way)
    lost += (lost == 0) & (uniforms(rng, len(causes.rows)) < unseen[..., None])

    signs, blank = causes.signs, causes.times.status != ANSWERED
    outright = signs.ending * _column(causes.ending[0]) + signs.passed * _column(causes.passed[0])
    weakened = np.float32(toll) * time_saved + causes.under_way * _column(under_way[0])
    weakened += causes.glanced * _column(causes.expected(SKIPS > 0))
    weakened += _column(unseen[0] / blank.shape[1])
    short = (lost[0] > 0) | (draws.account[0] > 0)
    return Conduct.of(
        np.minimum(lost, causes.sample.data.length[causes.rows, None]),
        blank=draws.among(blank)[0],
        hurried=draws.hurried[0],
        gave_up=(lost[0] == 0) * _given_up(causes),
        need=np.maximum(draws.need, short * 1.002 * causes.clock.limit[causes.rows, None]),
        speed=-causes.slowness,
        cost=unhurried.cost(outright, weakened),
    )


@dataclass(frozen=True, eq=False)
class _Draws:
    """What time did to each examinee. Arrays are (leanings, examinees, draws)."""

    causes: Causes
    rng: np.random.Generator
    uniform: Floats
    """(examinees, draws) decides the ending."""
    passed: Bools
    account: Ints

    @classmethod
    def of(cls, causes: Causes, real: Floats, rng: np.random.Generator) -> "_Draws":
        """`real` is the (leanings, accounts) chance that an account is what it seems."""
        first, second, third = (uniforms(rng, len(causes.rows)) for _ in range(3))
        account = np.array(
            [chosen(chances, third) for chances in map(np.multiply, causes.pace, real)]
        )
        return cls(causes, rng, first, second < causes.passed[..., None], account)

    @cached_property
    def stopped(self) -> Bools:
        return self.uniform < self.causes.ending[..., None]

    def among(self, cells: Bools | bool) -> Ints:
        """The items in `cells` that were left blank or guessed rapidly."""
        signs = self.causes.signs
        return self.stopped * _count(signs.ending & cells) + self.passed * _count(
            signs.passed & cells
        )

    @cached_property
    def outright(self) -> Ints:
        return self.among(True)

    @cached_property
    def glanced(self) -> Ints:
        rounded = _count(self.causes.glanced) + self.rng.random(self.uniform.shape)
        return (SKIPS[self.account] > 0) * np.maximum(rounded, 1).astype(int)

    @cached_property
    def quickened(self) -> Ints:
        """The answers given at a quicker pace."""
        late = np.round(LATE_SHARE[self.account] * _count(self.causes.signs.worked))
        return late.astype(int)

    @cached_property
    def hurried(self) -> Ints:
        chance = np.array(list(map(np.take, HALVED, self.account)))
        return self.rng.binomial(self.quickened, chance)

    @property
    def need(self) -> Floats:
        """(examinees, draws) as is likely: the seconds spent, and those that were wanting."""
        causes, signs = self.causes, self.causes.signs
        wanting = self.stopped[0] * self._unspent(signs.ending)
        wanting += self.passed[0] * self._unspent(signs.passed)
        glances = (1 - np.exp(GLANCE)) * causes.seconds_for(causes.glanced)
        wanting += (self.glanced[0] > 0) * glances[:, None]
        spread = causes.spread(self.outright[0] + self.glanced[0])
        wanting *= np.exp(spread * self.rng.standard_normal(spread.shape))
        saved = LATE_SHARE * (1 - np.exp(-HASTE))
        return causes.seconds / (1 - saved[self.account[0]]) + wanting

    def _unspent(self, cells: Bools) -> Floats:
        """(examinees, 1). An item that was under way needed some more, however long it took."""
        whole, spent = (
            self.causes.seconds_for(cells)[:, None],
            _count(self.causes.times.seconds * cells),
        )
        return np.maximum(whole - spent, whole / 2)


def _unseen(draws: _Draws, under_way: Floats) -> Floats:
    """(leanings, examinees) the chance of one lost item that left no sign, at the last moment.

    As many lost just the item under way as went on to guess one more, or two. And glancing at a few
    items is no rarer than glancing at the next few, though it is harder to see.
    """
    # The items skipped last are the ones not returned to, so glances can pass for extreme haste.
    causes, extreme = draws.causes, HASTE[draws.account[0]] > -GLANCE / 2
    glanced = draws.glanced[0] + draws.hurried[0] * (
        extreme & (LATE_SHARE[draws.account[0]] < 0.25)
    )
    group = causes.sample.groups.member[causes.rows]
    brief = causes.signs.ending.sum(axis=1) <= FEW
    few, more = (((glanced > start) & (glanced <= start + FEW)).mean(axis=1) for start in (0, FEW))
    missing = np.array([np.bincount(group, chance * brief) / FEW for chance in under_way])
    missing += (COMMONER * np.bincount(group, more) - np.bincount(group, few)).clip(0)
    last_moment = abs(causes.clock.left[causes.rows]) < LAST_MOMENT
    among = np.bincount(group, last_moment * (draws.outright[0] + glanced == 0).mean(axis=1))
    return last_moment * (missing / (among + 1e-9)).clip(0, 1)[:, group]


def _given_up(causes: Causes) -> Ints:
    """(examinees, 1) the ending, and scattered rapid guesses unless they are fewer than `FEW`."""
    signs, status = causes.signs, causes.times.status
    guesses = _count(signs.passed & (status == ANSWERED))
    ending = _count(signs.ending | (status == NOT_REACHED))
    return (ending + guesses * (guesses >= FEW)) * (causes.tier != AT_LIMIT)[:, None]


def _count(cells: np.ndarray) -> np.ndarray:
    return cells.sum(axis=1, keepdims=True)


def _column(values: Floats) -> Floats:
    return values.astype(np.float32)[:, None]
