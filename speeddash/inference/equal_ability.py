"""Running out of time, in sets of examinees who may differ in ability.

A *stratum* is one subgroup in one condition. With the items held at their estimates,

    ability ~ normal, with the stratum's own mean and SD
    P(out of time | ability) = logistic(stratum's level + condition's curve in ability)

Neither ability nor guessing is observed, so both are integrated out. Comparing estimates of them
instead would call a weaker subgroup slower: its members' abilities are overrated by the shared
prior, and their wrong answers put down to guessing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import block_diag
from scipy.sparse import coo_array
from scipy.special import expit, softmax

from speeddash.arrays import Floats, Ints, sums
from speeddash.engine.optimise import Point, Solver, minimise
from speeddash.inference.sampling import student

_ABILITY_SD = 3.0, 1.0
"""Priors of the two natural parameters of ability, about those of the standard normal."""
_LEVEL, _LEVEL_SD = -1.5, (3.0, 1.5)
"""The level's prior: mean, and SD of the part that a condition shares and of a stratum's own."""
_CURVE_SD = (1.5, 0.3), (0.3, 0.1)
"""The slope's and the bend's: SD of the part that all share, and of a condition's own."""
_LEAST_CURVATURE = 0.01
"""Less than any prior has, so that it only guards a step taken far from the minimum."""


@dataclass(frozen=True, eq=False)
class Stratum:
    """The examinees of one subgroup in one condition."""

    evidence: Floats
    """(examinees, in time or not, nodes) likelihoods, up to a factor for each examinee."""
    weight: Floats
    cluster: Ints
    """(examinees,) counted from 0 over all strata. One who was sampled singly has their own."""


@dataclass(frozen=True, eq=False)
class EqualAbility:
    """Its vector holds each stratum's two terms of ability and level, then each slope and bend."""

    strata: Sequence[Stratum]
    condition: Ints
    """(strata,) counted from 0."""
    nodes: Floats

    def fit(self, draws: int, rng: np.random.Generator) -> Floats | None:
        """The estimate, followed by draws of it. None if it was not found."""
        found = minimise(lambda x: self.objective(x)[0], self._prior[0], tolerance=1e-3, limit=100)
        if not found.converged:
            return None
        point, hessian, scores = self.objective(found.point.x)
        meat = _power(hessian + self._design_effect(scores), 0.5)
        noise = rng.standard_normal((draws, len(hessian))) @ meat @ _power(hessian, -1)
        return np.vstack([point.x, point.x + noise * student(self._clusters)])

    def ability(self, x: Floats) -> Floats:
        """(..., strata, nodes) the distribution of ability."""
        terms = x[..., self._index[:, :2]] @ self._powers[1:]
        return softmax(terms + np.log(np.gradient(self.nodes)), axis=-1)

    def log_odds(self, x: Floats) -> Floats:
        """(..., strata, nodes) of running out of time."""
        return x[..., self._index[:, 2:]] @ self._powers

    def objective(self, x: Floats) -> tuple[Point, Floats, list[Floats]]:
        """Minus the log-posterior, its Hessian by Louis's identity, and each examinee's score."""
        mean, precision = self._prior
        gradient, hessian = precision @ (x - mean), precision.copy()
        value, powers, scores = float(gradient @ (x - mean)) / 2, self._powers, []
        strata = zip(self.strata, self._index, self.ability(x), self.log_odds(x), strict=True)
        for stratum, index, ability, log_odds in strata:
            late, centred = expit(log_odds), powers[1:] - (powers[1:] @ ability)[:, None]
            joint = np.r_[expit(-log_odds), late] * np.tile(ability, 2)
            score = np.r_[np.tile(centred, 2), np.c_[-late * powers, (1 - late) * powers]]
            table, weight = stratum.evidence.reshape(-1, len(joint)), stratum.weight
            sums = table @ (np.vstack([np.ones_like(joint), score]) * joint).T
            likelihood = sums[:, 0] + 1e-300
            own, counts = sums[:, 1:] / likelihood[:, None], joint * ((weight / likelihood) @ table)
            spread = counts.reshape(2, -1).sum(axis=0) * late * (1 - late)
            information = (own.T * weight) @ own - (score * counts) @ score.T
            information[:2, :2] += weight.sum() * (centred * ability) @ centred.T
            information[2:, 2:] += (powers * spread) @ powers.T
            value -= weight @ np.log(likelihood)
            gradient[index] -= weight @ own
            hessian[np.ix_(index, index)] += information
            scores.append(own)

        def curvature() -> Solver:
            inverse = _power(hessian, -1)
            return lambda vector: inverse @ vector

        return Point(x, value, gradient, curvature), hessian, scores

    def _design_effect(self, scores: list[Floats]) -> Floats:
        """What weights and clusters add to the variance of the gradient; 0 without them."""
        weight = np.concatenate([stratum.weight for stratum in self.strata])[:, None]
        cluster = np.concatenate([stratum.cluster for stratum in self.strata])
        columns = np.repeat(self._index, [len(own) for own in scores], axis=0)

        def squared(values: Floats, rows: Ints) -> Floats:
            totals = coo_array((values.ravel(), (rows.repeat(columns.shape[1]), columns.ravel())))
            return (totals.T @ totals).toarray()

        own = np.vstack(scores)
        return squared(own * weight, cluster) - squared(own * weight**0.5, np.arange(len(own)))

    @property
    def _clusters(self) -> int:
        """Kish's effective number of clusters."""
        size = max(stratum.cluster.max() for stratum in self.strata) + 1
        totals = np.sum([sums(one.cluster, one.weight, size) for one in self.strata], axis=0)
        return round(totals.sum() ** 2 / (totals @ totals))

    @cached_property
    def _powers(self) -> Floats:
        return self.nodes ** np.arange(3)[:, None]

    @cached_property
    def _index(self) -> Ints:
        """(strata, 5) where each stratum's terms are in the vector."""
        strata, conditions = len(self.condition), self.condition.max() + 1
        own = np.arange(3 * strata).reshape(3, -1).T
        return np.c_[own, 3 * strata + self.condition[:, None] + [0, conditions]]

    @cached_property
    def _prior(self) -> tuple[Floats, Floats]:
        """Mean and precision."""
        strata, conditions = len(self.condition), self.condition.max() + 1
        together = self.condition[:, None] == self.condition
        covariance = block_diag(
            *(sd**2 * np.eye(strata) for sd in _ABILITY_SD),
            _LEVEL_SD[0] ** 2 * together + _LEVEL_SD[1] ** 2 * np.eye(strata),
            *(shared**2 + own**2 * np.eye(conditions) for shared, own in _CURVE_SD),
        )
        mean = np.r_[np.repeat([0.0, -0.5, _LEVEL], strata), np.zeros(2 * conditions)]
        return mean, np.linalg.inv(covariance)


def _power(matrix: Floats, exponent: float) -> Floats:
    """Of a symmetric matrix. Away from the minimum, downward curvature is taken as upward."""
    values, vectors = np.linalg.eigh(matrix)
    return vectors * np.maximum(abs(values), _LEAST_CURVATURE) ** exponent @ vectors.T
