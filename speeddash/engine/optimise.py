"""Limited-memory BFGS that starts from the model's own estimate of its curvature.

The parameters' scales differ by orders of magnitude and change on the way. scipy's L-BFGS cannot
be told so, and needs several times as many passes over the data.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numba import njit

from speeddash.arrays import Floats

Solver = Callable[[Floats], Floats]
"""Multiplies a vector by an approximate inverse Hessian."""

_MEMORY = 40
_LONGEST_STEP = 2.0


@dataclass(frozen=True, eq=False)
class Point:
    """A function at one place. `curvature` is called only when it is needed."""

    x: Floats
    value: float
    gradient: Floats
    curvature: Callable[[], Solver]


@dataclass(frozen=True, eq=False)
class Minimum:
    point: Point
    converged: bool
    evaluations: int
    step: Floats
    """The next step, which was too small to try."""

    @property
    def value(self) -> float:
        """What that step promised."""
        return self.point.value + float(self.step @ self.point.gradient) / 2


def minimise(
    function: Callable[[Floats], Point],
    start: Floats,
    tolerance: float = 1e-3,
    limit: int = 1000,
    watch: Callable[[int], None] | None = None,
    sure: float = 0.0,
) -> Minimum:
    """Stops when two steps running promise to gain less than `tolerance`.

    Where the curvature can be trusted, one step that promises less than `sure` is enough.
    """
    here, evaluations, quiet = function(start), 1, 0
    steps = changes = np.empty((0, len(start)))
    for iteration in range(limit):
        if watch:
            watch(iteration)
        rest, weights = _remove(steps, changes, here.gradient)
        direction = -_restore(steps, changes, here.curvature()(rest), weights)
        slope = float(direction @ here.gradient)
        quiet = quiet + 1 if -slope < 2 * tolerance else 0
        if quiet == 2 or -slope < max(tolerance * 1e-3, 2 * sure):
            return Minimum(here, True, evaluations, direction)

        length = min(1.0, _LONGEST_STEP / np.abs(direction).max())
        for _ in range(20):
            there, evaluations = function(here.x + length * direction), evaluations + 1
            excess = there.value - here.value - length * slope
            if excess <= -0.9999 * length * slope:
                break
            length *= max(0.1, -0.5 * length * slope / excess) if np.isfinite(excess) else 0.1
        else:
            return Minimum(here, quiet > 0, evaluations, 0 * start)

        step, change = there.x - here.x, there.gradient - here.gradient
        if step @ change > 1e-3 * -length * slope:
            steps = np.vstack([steps[1 - _MEMORY :], step])
            changes = np.vstack([changes[1 - _MEMORY :], change])
        here = there
    return Minimum(here, False, evaluations, 0 * start)


@njit(nogil=True, cache=True)
def _remove(steps: Floats, changes: Floats, gradient: Floats) -> tuple[Floats, Floats]:
    """The first of L-BFGS's two loops."""
    rest, weights = gradient.copy(), np.empty(len(steps))
    for i in range(len(steps) - 1, -1, -1):
        weights[i] = (steps[i] @ rest) / (steps[i] @ changes[i])
        for p in range(len(rest)):
            rest[p] -= weights[i] * changes[i, p]
    return rest, weights


@njit(nogil=True, cache=True)
def _restore(steps: Floats, changes: Floats, direction: Floats, weights: Floats) -> Floats:
    for i in range(len(steps)):
        along = weights[i] - (changes[i] @ direction) / (steps[i] @ changes[i])
        for p in range(len(direction)):
            direction[p] += along * steps[i, p]
    return direction
