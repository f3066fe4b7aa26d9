"""The item curve: the generalised partial-credit model, with a floor if it is right or wrong.

    working:   P(rank r) is in proportion to exp(r slope (theta + passage effect) + intercept_r),
               except that the share `floor` are right in any case
    guessing:  the rank is binomial, with one chance of success at each step

With two categories the first is floor + (1 - floor) logistic(slope theta + intercept).
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numba import njit
from scipy.special import binom

from speeddash.arrays import Bools, Floats, Ints
from speeddash.engine.items.categories import Categories

D = 1.7
BY_SLOPE, BY_FLOOR, BY_COMMON_FLOOR, BY_PASSAGE, BY_INTERCEPT = range(5)
"""The order of an item's derivatives. Those by the floor are by its logit, and there is one by
the intercept of each rank from 1."""

_EFFECTS, _EFFECT_WEIGHTS = np.polynomial.hermite_e.hermegauss(5)
_LEAST_LOGIT = -30.0


@dataclass(frozen=True, eq=False)
class Items:
    """Calibrated items. Arrays are (items,) unless they say otherwise."""

    categories: Categories
    slope: Floats
    intercept: Floats
    """(categories,) 0 for each item's lowest."""
    floor: Floats
    chance: Floats
    """Of a right guess, or of each step of credit."""
    in_passage: Bools
    passage_sd: float

    @property
    def a(self) -> Floats:
        return self.slope / D

    @property
    def b(self) -> Floats:
        """Where the lowest and the highest credit are equally likely, the floor aside."""
        return -self.intercept[self.categories.first[1:] - 1] / (self.categories.top * self.slope)

    @cached_property
    def guessing(self) -> Floats:
        """(categories,) the chance of each while guessing."""
        item, rank = self.categories.item, self.categories.rank
        top, chance = self.categories.top[item], self.chance[item]
        return binom(top, rank) * chance**rank * (1 - chance) ** (top - rank)

    @cached_property
    def effects(self) -> Floats:
        """The passage effects that are summed over; the middle one is 0."""
        return self.passage_sd * _EFFECTS if self.passage_sd else np.zeros(1)

    @property
    def effect_weights(self) -> Floats:
        return _EFFECT_WEIGHTS / _EFFECT_WEIGHTS.sum() if self.passage_sd else np.ones(1)

    def curves(self, theta: Floats) -> tuple[Floats, Floats]:
        """(passage effects, categories, abilities) the chance of each while working, and
        (passage effects, categories, derivatives, abilities) the derivatives of its log."""
        return _curves(*self._curve, np.array(theta, float), self.effects, True)

    def working(self, theta: Floats) -> Floats:
        """(categories, abilities) the chance of each while working, over all passage effects."""
        chances, _ = _curves(*self._curve, np.array(theta, float), self.effects, False)
        averaged = np.tensordot(self.effect_weights, chances, axes=1)
        alone = chances[len(chances) // 2]
        return np.where(self.in_passage[self.categories.item, None], averaged, alone)

    def expected(self, theta: Floats, power: int = 1) -> Floats:
        """(items, abilities) the mean share of full credit while working, or of its square."""
        return self.categories.by_item(self.working(theta) * self._share[:, None] ** power)

    def guessed(self, power: int = 1) -> Floats:
        """The same while guessing."""
        return self.categories.by_item(self.guessing * self._share**power)

    def credit_chances(self, theta: Floats) -> Floats:
        """(items, credits from 0, abilities) the chance of each credit while working."""
        return self.working(theta)[self.categories.index] * self.categories.occurs[:, :, None]

    def rescaled(self, centre: float, spread: float) -> "Items":
        """The same curves, of (theta - centre) / spread."""
        shift = self.categories.rank * self.slope[self.categories.item] * centre
        return replace(
            self,
            slope=self.slope * spread,
            intercept=self.intercept + shift,
            passage_sd=self.passage_sd / spread,
        )

    def simulate(self, item: Ints, ability: Floats, rng: np.random.Generator) -> Ints:
        """The credit earned by working on each of a table of items, with the ability beside it."""
        luck = rng.random(item.shape, np.float32)
        return _draw(*self._curve, self.categories.credit, item, ability, luck)

    @property
    def _curve(self) -> tuple[Ints, Floats, Floats, Floats]:
        return self.categories.first, self.slope, self.intercept, self.floor

    @property
    def _share(self) -> Floats:
        return self.categories.credit / self.categories.steps[self.categories.item]


@njit(inline="always")
def _known(intercept: Floats, lowest: int, ranks: int, step: float, known: Floats) -> None:
    """Writes to `known` the chance of each rank without the floor. `step` is slope x ability."""
    best, total = 0.0, 0.0
    for r in range(ranks):
        known[r] = r * step + intercept[lowest + r]
        best = max(best, known[r])
    for r in range(ranks):
        known[r] = np.exp(max(known[r] - best, _LEAST_LOGIT)) if known[r] < best else 1.0
        total += known[r]
    for r in range(ranks):
        known[r] /= total


@njit(nogil=True, cache=True, error_model="numpy")
def _curves(
    first: Ints,
    slope: Floats,
    intercept: Floats,
    floor: Floats,
    theta: Floats,
    effects: Floats,
    derive: bool,
) -> tuple[Floats, Floats]:
    known = np.empty(np.diff(first).max())
    chances = np.empty((len(effects), first[-1], len(theta)))
    by = np.zeros((len(effects), first[-1], (BY_INTERCEPT + len(known) - 1) * derive, len(theta)))
    for u, effect in enumerate(effects):
        for i in range(len(slope)):
            ranks = first[i + 1] - first[i]
            for q in range(len(theta)):
                _known(intercept, first[i], ranks, slope[i] * (theta[q] + effect), known)
                mean = 0.0
                for r in range(ranks):
                    mean += r * known[r]
                for r in range(ranks):
                    c, lucky = first[i] + r, floor[i] * (r == ranks - 1)
                    chances[u, c, q] = lucky + (1 - floor[i]) * known[r]
                    if not derive:
                        continue
                    earned = 1 - lucky / chances[u, c, q]
                    by[u, c, BY_SLOPE, q] = earned * (r - mean) * (theta[q] + effect)
                    by[u, c, BY_FLOOR, q] = by[u, c, BY_COMMON_FLOOR, q] = 1 - earned - floor[i]
                    by[u, c, BY_PASSAGE, q] = earned * (r - mean) * slope[i] * effect
                    for s in range(1, ranks):
                        by[u, c, BY_INTERCEPT + s - 1, q] = earned * ((r == s) - known[s])
    return chances, by


@njit(nogil=True, cache=True, error_model="numpy")
def _draw(
    first: Ints,
    slope: Floats,
    intercept: Floats,
    floor: Floats,
    credit: Ints,
    item: Ints,
    ability: Floats,
    luck: Floats,
) -> Ints:
    known, earned = np.empty(np.diff(first).max()), np.empty(item.shape, np.uint8)
    for j, p in np.ndindex(item.shape):
        i = max(int(item[j, p]), 0)
        ranks = first[i + 1] - first[i]
        _known(intercept, first[i], ranks, slope[i] * ability[j, p], known)
        rank, below = 0, 0.0
        for r in range(ranks - 1):
            below += (1 - floor[i]) * known[r]
            rank += luck[j, p] >= below
        earned[j, p] = credit[first[i] + rank]
    return earned
