"""What examinees would have scored on any item with time, from the answers that they had it for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.items.family import LEAST_CHANCE
from speeddash.methods.chain.estimates import chance_of_guess

ABILITIES = np.linspace(-4, 4, 81)
ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Unhurried:
    """For the examinees in `rows`. Arrays are (rows, positions), as shares of an item's points."""

    sample: Sample
    rows: Ints
    fit: Calibration
    speed: Floats
    """(rows,)."""

    @cached_property
    def item(self) -> Ints:
        return self._placed(np.arange(len(self.fit.scored), dtype=np.int16))

    @cached_property
    def ability(self) -> tuple[Floats, Floats]:
        """(rows,) means and variances. Where speed goes with ability, those who ran out of time are
        not typical, so the prior is a regression on speed."""
        fit, group = self.fit, self.sample.groups.member[self.rows]
        mean, spread, theta = fit.mean[group], fit.sd[group] ** 2, fit.theta[self.rows]
        variance = np.minimum(fit.theta_se[self.rows] ** 2, spread)
        precision, evidence = 1 / variance - 1 / spread, (theta - mean) / variance
        speed = self.speed - (np.bincount(group, self.speed) / np.bincount(group).clip(1))[group]
        for _ in range(ROUNDS):
            slope = (theta - mean) @ speed / (speed @ speed + 1e-9)
            rest = np.maximum(spread - slope**2 * speed.var(), spread / 4)
            variance = 1 / (precision + 1 / rest)
            theta = mean + variance * (evidence + slope * speed / rest)
        return theta, variance

    @cached_property
    def curves(self) -> Floats:
        """(items, ABILITIES). An item that could not be calibrated is taken to be like the rest."""
        curves, scored = self.fit.items.expected(ABILITIES), self.fit.scored
        return np.where(scored[:, None], curves, curves[scored].mean(axis=0)).astype(np.float32)

    @cached_property
    def expected(self) -> Floats:
        theta, variance = self.ability
        blur = softmax(-((ABILITIES[:, None] - ABILITIES) ** 2) / 2 / variance.mean(), axis=0)
        nearest = np.searchsorted((ABILITIES[1:] + ABILITIES[:-1]) / 2, theta)
        return (self.curves @ blur).astype(np.float32)[self.item, nearest[:, None]]

    @cached_property
    def earned(self) -> Floats:
        steps = self.sample.data.items["steps"].to_numpy(np.float32)
        return self.sample.data.credit[self.rows] / self._placed(steps, 1)

    @cached_property
    def guessed(self) -> Floats:
        chance = np.maximum(chance_of_guess(self.sample), LEAST_CHANCE)
        return self._placed(chance.astype(np.float32))

    @cached_property
    def worth(self) -> Floats:
        """The points themselves; 0 past the end of a form."""
        data = self.sample.data
        return self._placed(data.items["points"].to_numpy(np.float32) * data.counted)

    @cached_property
    def margin(self) -> Floats:
        """What working earns over guessing; 0 for an item that earns nothing."""
        return (self.expected - self.guessed) * (self.worth > 0)

    def toll(self, dose: Floats | Bools) -> tuple[float, float]:
        """The part of the way down to guessing that a `dose` of 1 takes, and its standard error."""
        predicted = dose * self.margin
        size, seen = _dot(predicted, predicted), _dot(predicted, self.expected - self.earned)
        toll = seen.sum() / (size.sum() + 1e-9)
        # The second term keeps the error of very few answers from vanishing by luck.
        variance = ((seen - toll * size) ** 2).sum() + size.sum() / 20 + 1e-9
        return float(toll), float(np.sqrt(variance) / (size.sum() + 1e-9))

    def cost(self, lost: Floats, weakened: Floats) -> Floats:
        """(rows, 2) the mean and the variance of the points lost.

        Args:
            lost: The chance that the answer took the place of work.
            weakened: For the others, how far haste took them toward a guess.
        """
        lost, weakened = lost.astype(np.float32) * self.worth, weakened * self.margin * self.worth
        points = _dot(lost, self.expected - self.earned) + weakened.sum(axis=1)
        spread = lost * self.expected * (1 - self.expected) + abs(weakened)
        return np.column_stack([points, _dot(spread, self.worth)])

    def _placed(self, values: np.ndarray, past_end: int = 0) -> np.ndarray:
        return self.sample.data.placed(values, past_end, self.rows)


def _dot(one: Floats, other: Floats) -> Floats:
    return np.einsum("ep,ep->e", one, other).astype(float)
