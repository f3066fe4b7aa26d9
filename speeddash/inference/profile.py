"""95% bands for the cumulative share who switch, by profile likelihood.

Wald intervals fail near zero, where most of a curve lies. So the limits are found exactly at a few
anchor positions, and between them the distance in Wald standard errors is interpolated.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, logit

from speeddash.arrays import Floats
from speeddash.conditions.curves import DRAWS, position_at
from speeddash.engine.fit import climb
from speeddash.engine.model import State
from speeddash.engine.optimise import Point, minimise
from speeddash.inference.information import Cell, Information, positive
from speeddash.inference.sampling import Sampling

Z = 1.959964
Z_ABOVE = 2.326348
"""The priors pull toward nobody, so an upper limit at `Z` is too low far more than 1 time in 40."""
ANCHORS = np.array([0.5, 0.75, 0.8, 0.9, 1.0])
NEGLIGIBLE, HANDFUL = 0.005, 3
"""A lower limit under this share or this many examinees is 0, which the prior never allows."""

_UNSURE_END = 2
"""Guessing on so few last items cannot be told from an odd item, so it raises no lower limit."""
_ROUNDS = 10
_NEAR = 0.25
"""So near the critical z, or in log-likelihood the best fit, one Newton step is enough."""
_NARROW = 0.25
"""A normal limit within this many logits is taken as soon as the likelihood there bears it out."""


@dataclass(frozen=True, eq=False)
class Bands:
    """(cells, longest form) each; a cell's last value fills the positions that it lacks."""

    share: Floats
    low: Floats
    high: Floats
    scores: Floats
    """(draws, cells, longest form) normal draws, correlated as the estimates are."""
    holds_blanks: bool
    """Whether the model counts blanks at the end as switches."""
    points: int
    failed: int
    """Profile points that were not found, and got a wider limit instead."""


def roughened(state: State, watch: Callable[[float], None]) -> State:
    """The fit that intervals are found around: for a hazard, with far less smoothing."""
    spec = state.model.spec
    if not spec.switching or (rough := spec.switching.for_intervals()) == spec.switching:
        return state
    model = replace(state.model, spec=replace(spec, switching=rough))
    return climb(model, state.x, lambda done: watch(0))[0]


def bands(
    information: Information,
    sampling: Sampling | None,
    rng: np.random.Generator,
    watch: Callable[[float], None],
) -> Bands:
    cells, half = information.cells, DRAWS // 2
    shared = _normal(rng, half, information.covariance)
    luck = rng.standard_normal((half, len(sampling.actual.shared))) if sampling else None
    curves, scores, failed = [], [], 0
    for index, cell in enumerate(cells):
        design = cell.state.model.design
        profile = _Profile(information, cell, partial(watch, index / len(cells)))
        estimate, slopes = profile.curve[0], profile.curve[1].T
        widen = np.sqrt(sampling.effect(slopes, index)) if sampling else np.ones(len(estimate))
        (low, lost), (high, missed) = profile.band(-1, widen), profile.band(1, widen)
        least = max(NEGLIGIBLE, HANDFUL / design.cell_size[0])
        low = np.minimum.accumulate(np.where(low < least, 0, low)[::-1])[::-1]
        sure = max(design.cell_length[0] - _UNSURE_END, 1)
        low[sure:] = low[sure - 1]
        curves.append([expit(estimate), low, np.maximum.accumulate(high)])
        if sampling:
            influence = sampling.actual.on(slopes, index)
            scores.append(luck @ (influence - influence.mean(axis=0)))
        else:
            own = shared @ cell.response.T + _normal(rng, half, cell.own_covariance)
            scores.append(np.c_[shared, own] @ slopes)
        failed += lost + missed
    share, low, high = np.stack(curves, axis=1)
    drawn = np.stack(scores, axis=1, dtype=np.float32)
    mirrored = np.concatenate([drawn, -drawn])  # so that they are centred exactly
    holds_blanks = information.state.population.stop is not None
    return Bands(share, low, high, mirrored, holds_blanks, 2 * len(ANCHORS) * len(cells), failed)


def _normal(rng: np.random.Generator, draws: int, covariance: Floats) -> Floats:
    return rng.standard_normal((draws, len(covariance))) @ np.linalg.cholesky(covariance).T


@dataclass(frozen=True, eq=False)
class _Profile:
    information: Information
    cell: Cell
    watch: Callable[[], None]

    @cached_property
    def estimate(self) -> Point:
        return self.cell.state.objective()

    def moved(self, step: Floats) -> State:
        return self.cell.state.moved_to(self.cell.state.x + self.cell.steps.spread(step))

    @cached_property
    def covariance(self) -> Floats:
        return self.information.cell_covariance(self.cell)

    @cached_property
    def rest(self) -> Floats:
        """The curvature that the other cells give to the shared parameters."""
        prior = self.information.prior
        return positive(self.information.evidence - self.cell.evidence + prior, prior) - prior

    @cached_property
    def curve(self) -> tuple[Floats, Floats]:
        """The logit of the share at each position, and its gradient."""
        state = self.cell.state
        pairs = [self._log_odds(state, p + 1) for p in range(state.model.design.longest)]
        return np.array([pair[0] for pair in pairs]), np.array([pair[1] for pair in pairs])

    @cached_property
    def error(self) -> Floats:
        gradients = self.curve[1]
        return np.sqrt(((gradients @ self.covariance) * gradients).sum(axis=1)) + 1e-9

    def band(self, side: int, widen: Floats) -> tuple[Floats, int]:
        """One side's limit at every position, and the number of anchors that failed."""
        estimate = self.curve[0]
        anchors = position_at(ANCHORS, self.cell.state.model.design.cell_length[0]) - 1
        anchors = np.unique(anchors[self.error[anchors] > 1e-6])
        critical = (Z_ABOVE if side > 0 else Z) * widen
        distances, found = np.array([self._distance(p, side, critical[p]) for p in anchors]).T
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

    def _distance(self, anchor: int, side: int, critical: float) -> tuple[float, bool]:
        """How far the logit can move before the best fit falls by half the critical z squared.

        A spring pulls the logit toward a goal. Where it comes to rest is a point of the profile,
        and its tension is the slope there, so Newton's method can set the next goal.
        """
        estimate, error = self.curve[0][anchor], self.error[anchor]
        edge = logit(1 - NEGLIGIBLE) - side * estimate
        if edge <= 0:
            return 1.5 * critical * error, True
        # The search starts from the normal limit, or a logit of the way there.
        normal = min(critical * error, 1)
        x = self.covariance @ self.curve[1][anchor] * (side * normal / error**2)
        stiffness, goal, inside, outside = 3 / error**2, critical * error * 4 / 3, 0.0, np.inf
        for _ in range(_ROUNDS):
            self.watch()
            pulled = self._pulled(anchor + 1, estimate + side * goal, stiffness)
            best = minimise(pulled, x, tolerance=5e-3, limit=80, sure=_NEAR * (normal < _NARROW))
            if not best.converged:
                break
            x = best.point.x + best.step
            moved = side * (self._log_odds(self.moved(x), anchor + 1)[0] - estimate)
            slope = max(stiffness * (goal - moved), 1e-3)
            z = np.sqrt(max(2 * best.value - stiffness * (goal - moved) ** 2, 1e-4))
            guess = moved + (critical - z) * z / slope
            if abs(z - critical) < _NEAR and abs(guess - moved) < _NEAR * moved:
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
        cell, shared = self.cell, self.cell.shared
        balance = cell.steps.gather(self.estimate.gradient)[:shared]

        def function(step: Floats) -> Point:
            state = self.moved(step)
            own, (value, direction) = state.objective(), self._log_odds(state, position)
            tension, others = stiffness * (value - goal), self.rest @ step[:shared]
            loss = own.value - self.estimate.value + (others / 2 - balance) @ step[:shared]
            gradient = cell.steps.gather(own.gradient) + tension * direction
            gradient[:shared] += others - balance

            def curvature() -> Callable[[Floats], Floats]:
                along = self.covariance @ direction
                scale = 1 / (1 / stiffness + direction @ along)
                return lambda v: self.covariance @ v - along * (scale * (along @ v))

            return Point(step, float(loss + tension * (value - goal) / 2), gradient, curvature)

        return function

    def _log_odds(self, state: State, position: int) -> tuple[float, Floats]:
        share, gradient = state.share(0, position)
        share = min(max(share, 1e-9), 1 - 1e-9)
        return float(logit(share)), self.cell.steps.gather(gradient) / (share * (1 - share))
