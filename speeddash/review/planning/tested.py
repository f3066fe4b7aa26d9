"""The limits and lengths that examinees sat, and how far from them a plan may go."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.minutes import group_minutes
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.review.review import Review

REACH = 0.25
"""How far outside what was tested the minutes, the items, and the time for an item may go."""
WITH_TIMES = 0.6, 1.6
"""The shortest and the longest limit on offer with times, as multiples of those tested."""
FEWEST_STEPS = 16
"""Limits are planned in whole minutes, halves or tenths: whichever cuts one into this many."""


@dataclass(frozen=True, eq=False)
class Tested:
    """Everyone who sat one limit with one number of items."""

    minutes: float
    items: int
    cells: Ints
    n: int


@remembered
def tested(review: Review) -> tuple[Tested, ...]:
    """Shortest limit first. Groups without one known limit are left out."""
    groups = review.groups
    minutes = group_minutes(review.data, review.settings, groups)[groups.cell_group]
    if np.isnan(minutes).all():
        column = review.settings.minutes or review.data.limit_column
        raise InputError(
            f"To plan another limit, each group must have one limit. Compare groups by '{column}'."
            if isinstance(column, str)
            else "To plan another limit, say how many minutes examinees had."
        )
    sat = pd.DataFrame({"minutes": minutes, "items": groups.cell_length})
    return tuple(
        Tested(
            float(minutes[c[0]]), int(groups.cell_length[c[0]]), c, int(groups.cell_size[c].sum())
        )
        for c in sat.groupby(["minutes", "items"]).indices.values()
    )


def usual(review: Review) -> Tested:
    """The condition that most examinees sat; of several, the longest."""
    return max(tested(review), key=lambda one: (one.n, one.minutes))


def minutes_step(review: Review) -> float:
    shortest = tested(review)[0].minutes
    steps = 1, 0.5, 0.1
    return next((s for s in steps if shortest >= FEWEST_STEPS * s), shortest / FEWEST_STEPS)


def items_in_reach(review: Review) -> range:
    lengths = [one.items for one in tested(review)]
    return range(ceil(min(lengths) * (1 - REACH)), floor(max(lengths) * (1 + REACH)) + 1)


@remembered
def minutes_in_reach(review: Review, items: int | None = None) -> Floats:
    """The limits that can be projected: for this many items, or else for any."""
    limits = np.array([one.minutes for one in tested(review)])
    low, high = limits.min(), limits.max()
    if items is not None and items not in (lengths := items_in_reach(review)):
        raise InputError(
            f"{items} items is too far from what examinees sat to project. Choose from "
            f"{lengths[0]} to {lengths[-1]} items, or field-test it."
        )
    if needs := review.fit.needs:
        nearly_all = needs.limit_for(0.95, review.data.included)[-1]
        return _between(review, low * WITH_TIMES[0], max(high * WITH_TIMES[1], nearly_all))
    if items is not None:
        alike = limits * items / [one.items for one in tested(review)]
        low, high = max(low, alike.min()), min(high, alike.max())
    return _between(review, low * (1 - REACH), high * (1 + REACH))


def _between(review: Review, low: float, high: float) -> Floats:
    """In steps of `minutes_step`, with the limits that were tested among them."""
    step = minutes_step(review)
    steps = np.arange(ceil(round(low / step, 6)), floor(round(high / step, 6)) + 1)
    own = [one.minutes for one in tested(review) if low <= one.minutes <= high]
    return np.union1d(np.round(steps * step, 6), own)
