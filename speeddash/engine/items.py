"""The item curves, and guessing.

    working:   P(right) = floor + (1 - floor) logistic(slope (theta + passage effect) + intercept)
    guessing:  P(right) = chance

The vector holds the slopes, the intercepts, and then one number each for the floor, the chance
rate and the passage SD. The first two act in proportion to an item's one-over-options.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtri

from speeddash.arrays import Bools, Floats
from speeddash.engine.calibration import D
from speeddash.engine.design import Design
from speeddash.engine.kernel import GAIN
from speeddash.engine.patterns import FINAL_WRONG_ROWS, RIGHT_ROWS, ROWS_EACH, WRONG_ROWS

LEAST_CHANCE = 0.003
"""Even a guess at a constructed response can be right, or one lucky answer would rule it out."""

_EFFECTS, _EFFECT_WEIGHTS = np.polynomial.hermite_e.hermegauss(5)


@dataclass(frozen=True, eq=False)
class ItemModel:
    design: Design
    guarded: bool
    """With the floor, the estimated chance rate and the priors of `hybrid`."""

    @cached_property
    def size(self) -> int:
        return 2 * len(self.design.scored) + 3

    @cached_property
    def has_passages(self) -> bool:
        return bool((self.design.passage >= 0).any())

    @cached_property
    def free(self) -> Bools:
        """The parameters that the likelihood depends on."""
        choice = self.guarded and (self.design.chance > 0).any()
        return np.r_[self.design.scored, self.design.scored, choice, choice, self.has_passages]

    @cached_property
    def prior(self) -> tuple[Floats, Floats]:
        """Means and SDs. Unguarded, they do no more than keep a separated item finite."""
        n = len(self.design.scored)
        slope_sd, intercept_sd = (D, 5.0) if self.guarded else (50.0, 100.0)
        mean = np.r_[np.full(n, D), np.zeros(n), -0.5, 2.0, np.log(0.4)]
        return mean, np.r_[np.full(n, slope_sd), np.full(n, intercept_sd), 2.0, 2.0, 1.0]

    def start(self) -> Floats:
        """From each item's proportion right and biserial correlation."""
        stats, n = self.design.classical, len(self.design.scored)
        start = self.prior[0].copy()
        floor = np.minimum(
            self.at(start, np.zeros(1)).floor, stats.right / (2 * stats.answered + 1)
        )
        p = ((stats.right + 0.5) / (stats.answered + 1) - floor) / (1 - floor)
        z = ndtri(p)
        biserial = np.nan_to_num(stats.item_rest) * np.sqrt(2 * np.pi * p * (1 - p) * np.exp(z**2))
        loading = np.clip(1.05 * biserial / (1 - floor), 0.15, 0.85)
        start[: 2 * n] = (D * np.stack([loading, z]) / np.sqrt(1 - loading**2)).ravel()
        return np.where(self.free, start, self.prior[0])

    def at(self, x: Floats, nodes: Floats) -> "ItemCurves":
        n, cap = len(self.design.scored), self.design.chance
        slope, intercept, (floor, chance, log_sd) = x[:n], x[n : 2 * n], x[2 * n :]
        odds = cap * (np.exp(floor) * self.guarded)
        share = expit(chance) if self.guarded else 1.0
        room = np.maximum(cap - LEAST_CHANCE, 0)
        effects = np.exp(log_sd) * _EFFECTS if self.has_passages else np.zeros(1)
        ability = effects[:, None] + nodes
        logit = slope[:, None] * ability[:, None, :] + intercept[:, None]
        return ItemCurves(
            slope,
            intercept,
            floor=odds / (odds + 1 - cap),
            chance=LEAST_CHANCE + room * share,
            chance_slope=room * (share * (1 - share)),
            effects=effects,
            ability=ability,
            rise=1 / (1 + np.exp(np.clip(-logit, -30, 30))),
        )


@dataclass(frozen=True, eq=False)
class ItemCurves:
    """The items at one value of their parameters."""

    slope: Floats
    intercept: Floats
    floor: Floats
    chance: Floats
    chance_slope: Floats
    """Derivative of `chance` by its parameter."""
    effects: Floats
    ability: Floats
    """(passage effects, nodes)."""
    rise: Floats
    """(passage effects, items, nodes) the logistic part of the curve."""

    @cached_property
    def right(self) -> Floats:
        return self.floor[:, None] + (1 - self.floor[:, None]) * self.rise

    @property
    def effect_weights(self) -> Floats:
        return _EFFECT_WEIGHTS / _EFFECT_WEIGHTS.sum() if len(self.effects) > 1 else np.ones(1)

    def tables(self) -> tuple[Floats, Floats]:
        """The kernel's `answer` and `guess`, with blanks that tell nothing."""
        effects, items, nodes = self.rise.shape
        guess = np.ones(ROWS_EACH * (items + 1))
        guess[RIGHT_ROWS] = GAIN * self.chance
        guess[WRONG_ROWS] = guess[FINAL_WRONG_ROWS] = GAIN - guess[RIGHT_ROWS]
        answer = np.ones((effects, len(guess), nodes))
        answer[:, RIGHT_ROWS] = GAIN * self.right
        answer[:, WRONG_ROWS] = answer[:, FINAL_WRONG_ROWS] = GAIN - answer[:, RIGHT_ROWS]
        return answer, guess

    def gradient(self, worked: Floats, guessed: Floats) -> Floats:
        """From expected counts of wrong and of right answers, shaped like `rise` and `chance`."""
        wrong, right = worked
        residual = right / self.right - (wrong + right)
        by_logit = residual * self.rise
        by_effect = by_logit.sum(axis=2)
        return np.concatenate(
            [
                (by_logit @ self.ability[:, :, None]).sum(axis=(0, 2)),
                by_effect.sum(axis=0),
                [
                    residual.sum(axis=(0, 2)) @ self.floor,
                    (guessed[1] / self.chance - guessed[0] / (1 - self.chance)) @ self.chance_slope,
                    self.effects @ by_effect @ self.slope,
                ],
            ]
        )

    def information(self, worked: Floats, guessed: Floats) -> Floats:
        """The information that the counts would hold if they had been observed."""
        n = len(self.slope)
        weight = worked.sum(axis=0) * (1 / self.right - 1)
        theta, floor, rise = self.ability[:, None, :], self.floor[:, None], self.rise
        shift = self.effects[:, None, None] * self.slope[:, None] * rise
        by_item = np.stack([rise * theta, rise])
        by_test = np.stack([np.broadcast_to(floor, rise.shape), np.zeros_like(rise), shift])
        both = np.concatenate([by_item, by_test]).transpose(2, 0, 1, 3).reshape(n, 5, -1)
        blocks = (both * weight.transpose(1, 0, 2).reshape(n, 1, -1)) @ both.transpose(0, 2, 1)
        blocks[:, 3, 3] = (
            np.abs(guessed).sum(axis=0) * self.chance_slope**2 / (self.chance - self.chance**2)
        )
        index = np.c_[np.arange(n), n + np.arange(n), np.tile(2 * n + np.arange(3), (n, 1))]
        information = np.zeros((2 * n + 3, 2 * n + 3))
        np.add.at(information, (index[:, :, None], index[:, None, :]), blocks)
        return information

    def test_information(self) -> Floats:
        """(items, nodes) what each item tells about ability."""
        middle = len(self.effects) // 2
        return (self.slope[:, None] * self.rise[middle]) ** 2 * (1 / self.right[middle] - 1)
