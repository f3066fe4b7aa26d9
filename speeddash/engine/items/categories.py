"""The credits that each item was seen to earn, numbered through the whole test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from speeddash.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Categories:
    """An item's categories are consecutive, from its lowest credit to its highest."""

    occurs: Bools
    """(items, credits from 0). A credit that nobody earned is no category."""
    steps: Ints
    """(items,) full credit."""

    @classmethod
    def seen(cls, counts: Floats, steps: Ints) -> "Categories":
        """From (items, credits) counts. An item with fewer than two gets no credit and full."""
        credit, occurs = np.arange(counts.shape[1]), counts > 0
        ends = (credit == 0) | (credit == steps[:, None])
        return cls(np.where(occurs.sum(axis=1, keepdims=True) > 1, occurs, ends), steps)

    @cached_property
    def first(self) -> Ints:
        """(items + 1,) each item's lowest category, and then the number of categories."""
        return np.r_[0, self.occurs.sum(axis=1).cumsum()]

    @cached_property
    def index(self) -> Ints:
        """(items, credits) the category of each credit."""
        return self.first[:-1, None] + np.maximum(self.occurs.cumsum(axis=1) - 1, 0)

    @cached_property
    def item(self) -> Ints:
        """(categories,)."""
        return self.occurs.nonzero()[0]

    @cached_property
    def credit(self) -> Ints:
        """(categories,)."""
        return self.occurs.nonzero()[1].copy()

    @cached_property
    def rank(self) -> Ints:
        """(categories,) from 0 within each item."""
        return np.arange(len(self.item)) - self.first[self.item]

    @cached_property
    def top(self) -> Ints:
        """(items,) the highest rank: 1 for an item that is right or wrong."""
        return np.diff(self.first) - 1

    def by_item(self, values: Floats, axis: int = 0) -> Floats:
        """The sums over each item's categories."""
        return np.add.reduceat(values, self.first[:-1], axis=axis)
