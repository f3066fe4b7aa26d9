"""How long each item takes to work, and how long a rapid guess takes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.methods.timed.item_times import kernels
from speeddash.responses import ANSWERED, Responses

USUAL_CLICK = 3.0, 0.1
"""Until the data says otherwise, a guess takes these seconds, or this part of a typical item."""
SLOWEST_CLICK, CLICK_SCALES = 0.2, (0.3, 0.7)
"""Bounds that keep the guessing state from swallowing ordinary quick answers."""
SHRINK = 5
"""An item's norms lean toward the common ones as if by so many answers."""
LEAST_LUCK = 0.03
"""The chance of scoring on an open question without working it."""


@dataclass(frozen=True, eq=False)
class Norms:
    """Log seconds are `usual` for the item, less the examinee's speed, plus `drift`, plus noise."""

    usual: Floats
    """(items,)."""
    scale: Floats
    """(items,) of the noise."""
    p_scores: Floats
    """(items,) the share of worked answers that score."""
    answers: Floats
    """(items,) how many unhurried answers they rest on."""
    chance: Floats
    """(items,) the share of guesses that do."""
    drift: float
    """The change from the first position to the last, which shuffled orders show."""
    speed_sd: float
    click: float
    click_scale: float

    @property
    def unknown(self) -> float:
        """From 0 to 1, how far the items' times are assumed rather than seen."""
        return float(np.mean(SHRINK / (SHRINK + self.answers)))

    @property
    def mean_seconds(self) -> Floats:
        """(items,) at a speed of 0. The t's scale is about 0.89 of a normal SD."""
        return np.exp(self.usual + (self.scale / 0.89) ** 2 / 2)


@dataclass(frozen=True, eq=False)
class Times:
    """The records of the examinees in `rows`. Arrays are (rows, positions)."""

    data: Responses
    rows: Ints

    @cached_property
    def status(self) -> Ints:
        return self.data.status[self.rows]

    @cached_property
    def scored(self) -> Bools:
        return self.data.credit[self.rows] > 0

    @cached_property
    def seconds(self) -> Floats:
        """0 where none were recorded."""
        assert self.data.time is not None
        return np.fmax(self.data.time[self.rows], 0)

    @cached_property
    def log(self) -> Floats:
        """Of `seconds`, for answers only, and once for each screen; NaN elsewhere."""
        screen = self.data.items["screen"]
        first = self.at((~screen.duplicated() | (screen < 0)).to_numpy()) > 0
        usable = (self.status == ANSWERED) & first & (self.seconds > 0)
        return np.log(np.where(usable, self.seconds, np.nan))

    @cached_property
    def place(self) -> Floats:
        """(positions,) from -0.5 to 0.5."""
        return np.linspace(-0.5, 0.5, self.data.orders.shape[1], dtype=np.float32)

    def at(self, values: np.ndarray) -> Floats:
        """From (items,)."""
        return self.data.placed(values.astype(np.float32), 1, self.rows)

    def residual(self, norms: Norms) -> Floats:
        return self.log - self.at(norms.usual) - np.float32(norms.drift) * self.place

    def luck(self, norms: Norms) -> Floats:
        hit, miss = norms.chance / norms.p_scores, (1 - norms.chance) / (1 - norms.p_scores)
        return np.where(self.scored, self.at(hit), self.at(miss))

    def clicks(self, norms: Norms) -> Floats:
        scale = self.at(np.hypot(norms.scale, norms.speed_sd)).copy()
        slower = (self.log - np.float32(norms.click)) / np.float32(norms.click_scale)
        return kernels.clicks(
            self.residual(norms), scale, slower, self.luck(norms) / np.float32(norms.click_scale)
        )


def first_norms(times: Times, chance: Floats) -> Norms:
    """Rough ones, from the first half of the test, where few guess."""
    early = times.log[:, : max(times.log.shape[1] // 2, 1)]
    typical = float(np.nanmedian(early if np.isfinite(early).any() else times.log))
    same, click = np.ones(len(chance)), _usual_click(typical)
    return Norms(
        typical * same,
        0.7 * same,
        0.6 * same,
        0 * same,
        np.maximum(chance, LEAST_LUCK),
        0,
        0.3,
        click,
        0.5,
    )


def refitted(times: Times, norms: Norms, trust: Floats) -> Norms:
    """One round of robust least squares, with each answer weighted by the `trust` that it was
    unhurried, and by its chance of being no guess."""
    clicked, timed = times.clicks(norms), np.isfinite(times.log)
    log, weight = np.nan_to_num(times.log), timed * trust * (1 - clicked)
    usual, scale, drift, robust = norms.usual, norms.scale, norms.drift, weight

    size = len(usual)
    item = times.data.placed(np.arange(size), 0, times.rows).ravel()

    def by_item(values: Floats, weight: Floats, common: float | Floats, shrink: float) -> Floats:
        total = sums(item, (values * weight).ravel(), size) + shrink * common
        return total / (sums(item, weight.ravel(), size) + shrink)

    for _ in range(3):
        rest = log - times.at(usual) - drift * times.place
        count = robust.sum(axis=1, keepdims=True)
        slowness = (rest * robust).sum(axis=1, keepdims=True) / (count + 0.1)
        slowness -= np.average(slowness, weights=count + 1e-9)
        own = log - slowness - drift * times.place
        # An item that nobody reached is most like the last ones that were.
        lateness = (times.place + 0.5) ** 4 if len(times.data.orders) == 1 else 1
        usual = by_item(own, robust, np.average(own, weights=robust * lateness + 1e-12), 0.2)
        noise = own - times.at(usual)
        drift += (noise * robust * times.place).sum() / ((robust * times.place**2).sum() + 1)
        robust = weight * 8 / (7 + (noise / times.at(scale)) ** 2)
        squares = noise**2 * robust / np.maximum(weight, 1e-9)
        scale = np.sqrt(
            by_item(squares, weight, np.average(squares, weights=weight + 1e-12), SHRINK)
        )
        scale = np.maximum(scale, 0.1)
    spread = np.average(slowness**2, weights=count + 1e-9) - np.mean(scale**2) / max(
        count.mean(), 1
    )
    answers = sums(item, weight.ravel(), size)
    p_scores = by_item(times.scored * 1.0, weight, 0.6, 2)
    norms = replace(
        norms, usual=usual, scale=scale, p_scores=p_scores, answers=answers, drift=float(drift)
    )
    return _with_clicks(replace(norms, speed_sd=float(np.sqrt(max(spread, 0.01)))), log, clicked)


def _usual_click(typical: float) -> float:
    return float(min(np.log(USUAL_CLICK[0]), typical + np.log(USUAL_CLICK[1])))


def _with_clicks(norms: Norms, log: Floats, clicked: Floats) -> Norms:
    typical, count = float(np.median(norms.usual)), clicked.sum() + SHRINK
    centre = ((log * clicked).sum() + SHRINK * _usual_click(typical)) / count
    spread = np.sqrt((((log - centre) ** 2 * clicked).sum() + SHRINK * 0.25) / count)
    centre = min(centre, typical + np.log(SLOWEST_CLICK))
    return replace(norms, click=float(centre), click_scale=float(np.clip(spread, *CLICK_SCALES)))
