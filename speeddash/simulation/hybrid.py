"""Seeded responses from the HYBRID model, with the truth that made them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from speeddash.arrays import Floats, Ints
from speeddash.engine.items.curve import D


@dataclass(frozen=True, eq=False)
class Simulated:
    scores: Floats
    """(examinees, items): 1, 0, or NaN for a blank."""
    unhurried: Floats
    """The same examinees' scores had nobody switched."""
    theta: Floats
    switch_point: Ints

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.scores, columns=item_names(self.scores.shape[1]))


def item_names(count: int) -> list[str]:
    return [f"i{number:0{len(str(count))}}" for number in range(1, count + 1)]


def draw_items(rng: np.random.Generator, count: int, ordered: bool = False) -> Floats:
    """(a and b, items) from the distributions of Yamamoto's simulation; ordered is easy to hard."""
    a = rng.normal(1.0, 0.4, 4 * count + 20)
    b = rng.normal(0.0, 0.8, count)
    return np.stack([a[a > 0.3][:count], np.sort(b) if ordered else b])


def gradual(length: int, share: float, over: float = 0.45) -> Floats:
    """The curve on which `share` switch, evenly over the last part of the test."""
    span = round(over * length)
    return share * np.clip(np.arange(1, length + 1) - (length - span), 0, None) / span


def spike(length: int, share: float, after: int) -> Floats:
    """The curve on which `share` switch after one position."""
    return share * (np.arange(1, length + 1) > after)


def simulate(
    rng: np.random.Generator,
    examinees: int,
    items: Floats,
    affected: Floats | None = None,
    *,
    floor: float | Floats = 0.0,
    chance: float | Floats = 0.2,
    blank: float = 0.0,
    mean: float = 0.0,
    correlation: float = 0.0,
    passages: tuple[int, ...] | None = None,
    passage_sd: float = 0.5,
) -> Simulated:
    """Examinees of SD 1 on `items`, whose share `affected` at each position is as given.

    The share `blank` of the switchers leave the rest blank. `correlation` is that of ability with
    a normal pace: above 0, the weaker switch more.
    """
    a, b = items
    own, luck = rng.standard_normal((2, examinees))
    theta = mean + own
    ability = theta[:, None]
    if passages:
        effects = passage_sd * rng.standard_normal((examinees, len(passages)))
        ability = ability + np.repeat(effects, passages, axis=1)
    right = floor + (1 - floor) * expit(D * a * (ability - b))
    unhurried = (rng.random(right.shape) < right).astype(float)

    pace = ndtr(correlation * own + np.sqrt(1 - correlation**2) * luck)
    point = np.searchsorted(np.zeros(len(a)) if affected is None else affected, pace)
    tail = (rng.random(right.shape) < chance).astype(float)
    tail[rng.random(examinees) < blank] = np.nan
    scores = np.where(np.arange(len(a)) < point[:, None], unhurried, tail)
    return Simulated(scores, unhurried, theta, point)
