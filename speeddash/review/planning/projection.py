"""The share affected under a limit and a length that nobody sat.

Each observed curve is slid along the test. Whoever ran out of time at share `x` of the form would
do so at

    x (new minutes / minutes) ** time_gain / (new items / items) ** length_gain

A gain of 1 is constant pace, and 0 is examinees who use up whatever time they have. Arrays have a
first axis of *rows*: the estimate, and then one row for each draw.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from speeddash.arrays import Floats
from speeddash.conditions.curves import Share, interval, position_at
from speeddash.inference.profile import NEGLIGIBLE

PLAUSIBLE_GAINS = (0.3, 1.2)
"""What the band allows for where the data does not show how examinees adapt."""
DRIFT = 0.2
"""SD of the error of a slide, as a part of its length: items do not all take the same time."""
TYPICAL_SLOPE, SLOPE_SD = 4.0, 0.5
"""Of the probit share on log position, which is 1 over the SD of log pace; and the SD of its log.
Paces are taken to have an SD of 25%, and within 9% to 67%."""
COMPARED_AT = np.array([0.7, 0.8, 0.9, 1.0])
"""The shares of the form at which two curves are matched."""
GAINS = np.linspace(0, 1.6, 33)
GAIN_SD = 0.3
"""Of the prior that holds an estimated gain near a plausible one."""
INFORMATIVE = 2.0
"""The least chi-square between the best and the worst gain for the data to have a say (AIC)."""
_ALIKE = 0.01
"""Conditions whose time for an item differs by less than this cannot show a gain."""
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Condition:
    """Everyone who sat one limit with one number of items."""

    minutes: float
    items: int
    n: int
    curve: Floats
    """(rows, items + 1) share affected at positions 0, 1, ..."""

    @classmethod
    def observed(cls, minutes: float, n: int, share: Share) -> "Condition":
        rows = share.affected[None] if share.draws is None else [share.affected, *share.draws]
        return cls(minutes, len(share.affected), n, np.pad(rows, ((0, 0), (1, 0))))

    @property
    def time_per_item(self) -> float:
        return self.minutes / self.items

    def at(self, share: Floats) -> Floats:
        """The curve at (rows or 1, places) shares of the form; level past its end."""
        position = np.minimum(share, 1) * self.items
        before = np.minimum(position.astype(np.int64), self.items - 1)
        index = before + np.arange(0, self.curve.size, self.items + 1)[:, None]
        low, high = self.curve.take(index), self.curve.take(index + 1)
        return low + (position - before) * (high - low)

    def extended(self, share: Floats, shock: Floats) -> Floats:
        """Like `at`, and rising past the end, where the finishers' spare time runs out.

        Nobody saw that time. The curve goes on as a lognormal one, whose slope `shock` (rows, 1)
        spreads.
        """
        half_a_person = 0.5 / self.n
        end = ndtri(np.clip(self.curve[:, -1:], half_a_person, 1 - half_a_person))
        slope = TYPICAL_SLOPE * np.exp(SLOPE_SD * shock)
        return self.at(share) + ndtr(end + slope * np.log(np.maximum(share, 1))) - ndtr(end)


@dataclass(frozen=True, eq=False)
class Projection:
    conditions: tuple[Condition, ...]
    time_gain: Floats
    """(rows,)."""
    length_gain: Floats
    adapts: bool
    """Whether `time_gain` was estimated, rather than assumed."""
    shocks: Floats
    """(3, rows, 1) standard normal, and 0 for the estimate."""

    @classmethod
    def of(cls, conditions: tuple[Condition, ...], seed: int) -> "Projection":
        rng = np.random.default_rng(seed)
        rows = len(conditions[0].curve)
        prior, shocks = rng.uniform(*PLAUSIBLE_GAINS, (2, rows)), rng.normal(size=(3, rows, 1))
        prior[:, 0], shocks[:, 0] = 1, 0
        limits = _pairs(conditions, lambda condition: condition.items)
        if not limits and len({condition.minutes for condition in conditions}) > 1:
            limits = _pairs(conditions, lambda condition: None)
        seen = _gain(limits, prior[0])
        time_gain = prior[0] if seen is None else seen
        # Examinees may treat fewer items as they treat more minutes, or they may not.
        alike = np.where(np.arange(rows) % 2, prior[1], time_gain)
        own = _gain(_pairs(conditions, lambda condition: condition.minutes), alike)
        return cls(conditions, time_gain, alike if own is None else own, seen is not None, shocks)

    def affected(self, minutes: Floats, items: int, share: float) -> tuple[Floats, Floats, Floats]:
        """The estimate and its 95% limits at one share of the form, for each of `minutes`.

        A condition counts by its examinees over its squared distance, so a tested one gives its own
        figure. One whose curve must be extended counts only by those who ran out in it.
        """
        target = position_at(share, items) / items
        facts = [(c.minutes, c.items, c.n, c.curve[0, -1]) for c in self.conditions]
        sat, length, n, out = np.array(facts).T[..., None]
        more_time, more_items = np.log(minutes / sat), np.log(items / length)
        distance = np.hypot(more_time, more_items)
        extended = np.log(target) + more_items > more_time
        weight = np.where(extended, n * out + 1, n) / (distance + _TINY) ** 2
        weight /= weight.sum(axis=0)

        drift, tail, misfit = self.shocks
        error = DRIFT * distance.min(axis=0) * drift
        mean = np.zeros((len(drift), len(minutes)))
        squares, noise = np.zeros((2, len(minutes)))
        for condition, time, count, w in zip(
            self.conditions, more_time, more_items, weight, strict=True
        ):
            slide = self.length_gain[:, None] * count - self.time_gain[:, None] * time
            # However examinees adapt, more time and fewer items do no harm.
            least = np.where((time <= 0) & (count >= 0), 0, -np.inf)
            most = np.where((time >= 0) & (count <= 0), 0, np.inf)
            moved = condition.extended(target * np.exp(np.clip(slide + error, least, most)), tail)
            mean += w * moved
            squares += w * moved[0] ** 2
            noise += w * (1 - w) * moved.var(axis=0)
        # Conditions that disagree by more than chance show that sliding is not the whole story.
        excess = np.sqrt(np.maximum(squares - mean[0] ** 2 - noise, 0))
        rows = np.clip(mean + excess * misfit, 0, 1)
        low, high = interval(rows[0], rows[1:] if len(rows) > 1 else None)
        # As in the bands: smoothing leaves a thin early tail where there may be nobody.
        return rows[0], np.where(low < NEGLIGIBLE, 0, low), high


def _pairs(
    conditions: tuple[Condition, ...], family: Callable[[Condition], Hashable]
) -> list[tuple[Condition, Condition]]:
    """Each condition after the one of its family that has the least time for an item."""
    tightest: dict[Hashable, Condition] = {}
    pairs = []
    for condition in sorted(conditions, key=lambda condition: condition.time_per_item):
        tight = tightest.setdefault(family(condition), condition)
        if condition.time_per_item > (1 + _ALIKE) * tight.time_per_item:
            pairs.append((tight, condition))
    return pairs


def _gain(pairs: list[tuple[Condition, Condition]], prior: Floats) -> Floats | None:
    """For each row, the gain that best slides the tight curves onto the loose, near its prior.

    The places along a curve share their examinees, so together they count as one observation.
    None if every gain fits about as well, as when nobody ran out of time.
    """
    cost = np.zeros((len(prior), len(GAINS)))
    for tight, loose in pairs:
        back = (tight.time_per_item / loose.time_per_item) ** GAINS[:, None] * COMPARED_AT
        slid = _steadied(tight.at(back.reshape(1, -1))).reshape(-1, *back.shape)
        gap = slid - _steadied(loose.at(COMPARED_AT[None]))[:, None]
        variance = np.maximum(gap.var(axis=0).mean(axis=0), (1 / tight.n + 1 / loose.n) / 4)
        cost += (gap**2 / variance).mean(axis=-1)
    if np.ptp(cost[0]) < INFORMATIVE:
        return None
    cost += ((GAINS - prior[:, None]) / GAIN_SD) ** 2
    # A parabola through the best three places the minimum between the grid's points.
    best = np.clip(cost.argmin(axis=1), 1, len(GAINS) - 2)
    left, middle, right = np.take_along_axis(cost, best[:, None] + [-1, 0, 1], axis=1).T
    vertex = (left - right) / (2 * np.maximum(left - 2 * middle + right, _TINY))
    gain = GAINS[best] + np.clip(vertex, -1, 1) * GAINS[1]
    gain[0] = np.median(gain)
    return gain


def _steadied(share: Floats) -> Floats:
    """On the scale where a binomial share's variance is 1 / 4n, whatever the share."""
    return np.arcsin(np.sqrt(np.clip(share, 0, 1)))
