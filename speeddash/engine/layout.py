"""Names for the parts of a vector of parameters."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import ArrayLike

from speeddash.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Layout:
    """The parts lie side by side along the last axis, in the order of `sizes`."""

    sizes: dict[str, int]

    @cached_property
    def size(self) -> int:
        return sum(self.sizes.values())

    def split(self, x: np.ndarray) -> dict[str, np.ndarray]:
        """A view of each part."""
        return {name: x[..., part] for name, part in self._slices.items()}

    def join(self, *leading: int, **parts: ArrayLike) -> Floats:
        """(*leading, size) with the given parts, and zeros for the others."""
        x = np.zeros((*leading, self.size))
        for name, values in parts.items():
            x[..., self._slices[name]] = values
        return x

    def index(self, *names: str) -> Ints:
        """Where the named parts lie."""
        return np.r_[tuple(self._slices[name] for name in names)]

    @cached_property
    def _slices(self) -> dict[str, slice]:
        parts = zip(self.sizes.items(), accumulate(self.sizes.values()), strict=True)
        return {name: slice(end - size, end) for (name, size), end in parts}
