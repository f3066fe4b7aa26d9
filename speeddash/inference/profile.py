"""95% bands for the cumulative share who switch, by profile likelihood.

Wald intervals fail near zero, where most of a curve lies. So the limits are found exactly at a few
anchor positions, and between them the distance in Wald standard errors is interpolated.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, logit

from speeddash.arrays import Floats
from speeddash.engine.model import State
from speeddash.engine.optimise import Point, minimise
from speeddash.inference.information import Cell, Information, positive

Z = 1.959964
Z_ABOVE = 2.326348
"""The priors pull toward nobody, so an upper limit at `Z` is too low far more than 1 time in 40."""
ANCHORS = np.array([0.5, 0.75, 0.8, 0.9, 1.0])
NEGLIGIBLE, HANDFUL = 0.005, 3
"""A lower limit under this share or this many examinees is 0, which the prior never allows."""

_UNSURE_END = 2
"""Guessing on so few last items cannot be told from an odd item, so it raises no lower limit."""
_ROUNDS = 10


@dataclass(frozen=True, eq=False)
class Bands:
    """(cells, longest form) each; a cell's last value fills the positions that it lacks."""

    share: Floats
    low: Floats
    high: Floats
    scores: Floats
    """(draws, cells, longest form) normal draws, correlated as the estimates are."""
    points: int
    failed: int
    """Profile points that were not found, and got a wider limit instead."""


def bands(information: Information, draws: int, watch: Callable[[float], None]) -> Bands:
    rng, cells = np.random.default_rng(0), information.cells
    shared = _normal(rng, draws, information.covariance)
    curves, scores, failed = [], [], 0
    for index, cell in enumerate(cells):
        profile = _Profile(information, cell, partial(watch, index / len(cells)))
        (low, lost), (high, missed) = profile.band(-1), profile.band(1)
        least = max(NEGLIGIBLE, HANDFUL / cell.model.design.cell_size[0])
        low = np.minimum.accumulate(np.where(low < least, 0, low)[::-1])[::-1]
        sure = max(cell.model.design.cell_length[0] - _UNSURE_END, 1)
        low[sure:] = low[sure - 1]
        curves.append([expit(profile.curve[0]), low, np.maximum.accumulate(high)])
        own = shared @ cell.response.T + _normal(rng, draws, cell.own_covariance)
        scores.append((np.c_[shared, own] @ profile.curve[1].T / profile.error).astype(np.float32))
        failed += lost + missed
    share, low, high = np.stack(curves, axis=1)
    return Bands(share, low, high, np.stack(scores, axis=1), 2 * len(ANCHORS) * len(cells), failed)


def _normal(rng: np.random.Generator, draws: int, covariance: Floats) -> Floats:
    """In mirrored pairs, so that they are centred exactly."""
    half = rng.standard_normal((draws // 2, len(covariance))) @ np.linalg.cholesky(covariance).T
    return np.concatenate([half, -half])


def _log_odds(state: State, position: int) -> tuple[float, Floats]:
    share, gradient = state.share(0, position)
    share = min(max(share, 1e-9), 1 - 1e-9)
    return float(logit(share)), gradient / (share * (1 - share))


@dataclass(frozen=True, eq=False)
class _Profile:
    information: Information
    cell: Cell
    watch: Callable[[], None]

    @cached_property
    def covariance(self) -> Floats:
        return self.information.cell_covariance(self.cell)

    @cached_property
    def rest(self) -> Floats:
        """The curvature that the other cells give to the shared parameters."""
        prior = np.diag(self.cell.model.shared_prior[1])
        return positive(self.information.evidence - self.cell.evidence + prior, prior) - prior

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """The logit of the share at each position, and its gradient."""
        state = self.cell.model.at(self.cell.estimate.x)
        pairs = [_log_odds(state, p + 1) for p in range(self.cell.model.design.longest)]
        return np.array([pair[0] for pair in pairs]), np.array([pair[1] for pair in pairs])

    @cached_property
    def error(self) -> Floats:
        gradients = self.curve[1]
        return np.sqrt(((gradients @ self.covariance) * gradients).sum(axis=1)) + 1e-9

    def band(self, side: int) -> tuple[Floats, int]:
        """One side's limit at every position, and the number of anchors that failed."""
        estimate = self.curve[0]
        anchors = np.ceil(ANCHORS * self.cell.model.design.cell_length[0] - 1e-9).astype(int) - 1
        anchors = np.unique(anchors[self.error[anchors] > 1e-6])
        distances, found = np.array([self._distance(anchor, side) for anchor in anchors]).T
        limits = estimate[anchors] + side * distances
        # The curve only rises, so an anchor's limit also bounds the positions on one side of it.
        outward = slice(None, None, -side)
        beyond = side * np.minimum.accumulate(side * limits[outward])[outward]
        limits = np.where(found, limits, beyond)
        limits = side * np.maximum.accumulate(side * limits[::side])[::side]

        position, errors = (
            np.arange(len(estimate)),
            (limits - estimate[anchors]) / self.error[anchors],
        )
        between = estimate + np.interp(position, anchors, errors) * self.error
        known, following = np.r_[-np.inf, limits, limits[-1]], np.searchsorted(anchors, position)
        return expit(np.clip(between, known[following], known[following + 1])), int(
            (found == 0).sum()
        )

    def _distance(self, anchor: int, side: int) -> tuple[float, bool]:
        """How far the logit can move before the best fit falls by half the critical z squared.

        A spring pulls the logit toward a goal. Where it comes to rest is a point of the profile,
        and its tension is the slope there, so Newton's method can set the next goal.
        """
        estimate, error = self.curve[0][anchor], self.error[anchor]
        critical = Z_ABOVE if side > 0 else Z
        edge = logit(1 - NEGLIGIBLE) - side * estimate
        if edge <= 0:
            return 1.5 * critical * error, True
        stiffness, x = 3 / error**2, self.cell.estimate.x
        goal, inside, outside = critical * error * 4 / 3, 0.0, np.inf
        for _ in range(_ROUNDS):
            self.watch()
            pulled = self._pulled(anchor + 1, estimate + side * goal, stiffness)
            best = minimise(pulled, x, tolerance=5e-3, limit=80)
            if not best.converged:
                break
            x = best.point.x
            moved = side * (_log_odds(self.cell.model.at(x), anchor + 1)[0] - estimate)
            slope = max(stiffness * (goal - moved), 1e-3)
            z = np.sqrt(max(2 * best.point.value - stiffness * (goal - moved) ** 2, 1e-4))
            guess = moved + (critical - z) * z / slope
            if abs(z - critical) < 0.25 and abs(guess - moved) < 0.25 * moved:
                return guess, True
            inside, outside = (
                (max(inside, moved), outside) if z < critical else (inside, min(outside, moved))
            )
            if inside >= edge:
                return inside, True
            if outside - inside < 0.1 * inside:
                return outside, True
            ceiling = min(outside, 2 * max(inside, error))
            if z < 0.5 or not inside < guess < ceiling:
                guess = (inside + outside) / 2 if outside < np.inf else ceiling
            tension = min(slope * critical / z, 4 * critical**2 / guess)
            stiffness = max(stiffness, 6 * tension / guess, 3 * (critical / guess) ** 2)
            goal = guess + tension / stiffness
        return min(outside, edge + 1), False

    def _pulled(self, position: int, goal: float, stiffness: float) -> Callable[[Floats], Point]:
        """The loss of fit from the estimate, all cells together, plus the spring's energy."""
        model, estimate, shared = self.cell.model, self.cell.estimate, self.cell.model.n_shared

        def function(x: Floats) -> Point:
            state, step = model.at(x), x - estimate.x
            own, (value, direction) = state.objective(), _log_odds(state, position)
            tension, others = stiffness * (value - goal), self.rest @ step[:shared]
            loss = (
                own.value
                - estimate.value
                + (others / 2 - estimate.gradient[:shared]) @ step[:shared]
            )
            gradient = own.gradient + tension * direction
            gradient[:shared] += others - estimate.gradient[:shared]

            def curvature() -> Callable[[Floats], Floats]:
                along = self.covariance @ direction
                scale = 1 / (1 / stiffness + direction @ along)
                return lambda v: self.covariance @ v - along * (scale * (along @ v))

            return Point(x, float(loss + tension * (value - goal) / 2), gradient, curvature)

        return function
