"""The abilities that are integrated over."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from speeddash.arrays import Floats
from speeddash.engine.kernels.vector import LANES

_EDGE, _BEND = 5.5, 2.8
_REACH = _BEND * np.arcsinh(_EDGE / _BEND)
_FEWEST, _MOST = 24, 160


@dataclass(frozen=True, eq=False)
class Grid:
    """Even steps, stretched toward the tails, where tests are imprecise and examinees few."""

    nodes: Floats
    width: Floats

    def normal(self, mean: Floats, log_sd: Floats) -> "Normal":
        """A normal distribution on the nodes for each mean and SD."""
        sd = np.exp(log_sd)[..., None]
        z = (self.nodes - mean[..., None]) / sd
        square = z**2
        weights = self.width * np.exp((square.min(axis=-1, keepdims=True) - square) / 2)
        return Normal(weights / weights.sum(axis=-1, keepdims=True), z / sd, square)

    def size_for(self, information: Floats) -> int:
        """Nodes enough for a test with this information at each node.

        The error of summing over a posterior falls as exp(-2 pi^2 SD^2 / step^2), so a step of
        1.4 SD is ample.
        """
        central = np.abs(self.nodes) < 2.5
        steps = (np.sqrt(information + 1) * self.width)[central].max() * 2 * _REACH / 1.4
        return int(np.clip(LANES * np.ceil(steps / LANES), _FEWEST, _MOST))


@dataclass(frozen=True, eq=False)
class Normal:
    """(..., nodes) weights, and the derivatives of their logs before normalising."""

    weights: Floats
    by_mean: Floats
    by_log_sd: Floats

    def gradient(self, counts: Floats) -> tuple[Floats, Floats]:
        excess = counts - counts.sum(axis=-1, keepdims=True) * self.weights
        return (excess * self.by_mean).sum(axis=-1), (excess * self.by_log_sd).sum(axis=-1)


@cache
def grid(size: int = _FEWEST) -> Grid:
    steps = np.linspace(-_REACH, _REACH, size) / _BEND
    return Grid(_BEND * np.sinh(steps), np.cosh(steps))
