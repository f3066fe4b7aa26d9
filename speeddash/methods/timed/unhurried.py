"""What examinees would have scored on any item with time, from the answers that they had it for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import softmax

from speeddash.arrays import Floats, Ints
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration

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
        return self.sample.data.orders[self.sample.data.form[self.rows]]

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
        return self.sample.data.credit[self.rows] / steps[self.item]

    @cached_property
    def guessed(self) -> Floats:
        chance = np.where(self.fit.scored, self.fit.chance, np.nanmean(self.fit.chance))
        return chance.astype(np.float32)[self.item]

    @cached_property
    def worth(self) -> Floats:
        """The points themselves; 0 past the end of a form."""
        data = self.sample.data
        return np.append(data.items["points"] * data.counted, 0).astype(np.float32)[self.item]

    def toll(self, dose: Floats) -> tuple[float, float]:
        """The part of the way down to guessing that a `dose` of 1 takes, and its standard error."""
        predicted = dose * (self.expected - self.guessed) * (self.worth > 0)
        size = (predicted**2).sum(axis=1)
        seen = (predicted * (self.expected - self.earned)).sum(axis=1)
        toll = seen.sum() / (size.sum() + 1e-9)
        variance = ((seen - toll * size) ** 2).sum() + size.sum() / 20 + 1e-9
        return float(toll), float(np.sqrt(variance) / (size.sum() + 1e-9))

    def cost(self, lost: Floats, weakened: Floats | float = 0.0) -> Floats:
        """(2, rows) the mean and the variance of the points lost.

        Args:
            lost: The chance that the answer took the place of work.
            weakened: For the others, how far haste took them toward a guess.
        """
        margin = self.expected - self.guessed
        points = self.worth * (lost * (self.expected - self.earned) + weakened * margin)
        spread = lost * self.expected * (1 - self.expected) + weakened * abs(margin)
        return np.array([points.sum(axis=1), (self.worth**2 * spread).sum(axis=1)])
