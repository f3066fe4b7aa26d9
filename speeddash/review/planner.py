"""What another limit or length would do, from a review's curves alone. Nothing is refitted."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.minutes import group_minutes
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.review.projection import Condition, Projection
from speeddash.review.review import Review
from speeddash.review.skipping import skipped_share
from speeddash.review.verdict import (
    FAILS,
    MEETS,
    NONE,
    UNSURE,
    Check,
    Tolerance,
    checks_of,
    guessing_doubt,
    withheld,
)

REACH = 0.25
"""How far outside what was observed the minutes, the items, and the time for an item may go."""


@dataclass(frozen=True)
class Option:
    """One limit and length, observed or projected, at the tolerance's checkpoints."""

    minutes: float
    items: int
    checks: tuple[Check, ...]

    @property
    def within(self) -> bool:
        return all(check.outcome == MEETS for check in self.checks)

    @property
    def over(self) -> bool:
        return any(check.outcome == FAILS for check in self.checks)


@dataclass(frozen=True, eq=False)
class Plan:
    chosen: Option
    outcome: str
    """Of `chosen`, by the rules of the verdict."""
    line: tuple[Option, ...]
    """Every limit within reach at the chosen length, from short to long."""
    observed: tuple[Option, ...]
    shortest: float | None
    """The limit from which the whole band stays within the tolerance, if it comes within reach.

    Under a model that sees only blanks, it is no more than the least that could do.
    """
    likely: float | None
    """The same for the projection without its band."""


def plan(
    review: Review,
    minutes: float | None = None,
    items: int | None = None,
    tolerance: Tolerance | None = None,
) -> Plan:
    """Project the review to `minutes` and `items`; by default, to the most common condition."""
    tolerance = tolerance or Tolerance()
    items = usual(review).items if items is None else items
    minutes = usual(review).minutes if minutes is None else minutes
    limits = minutes_in_reach(review, items)
    if not limits[0] <= minutes <= limits[-1]:
        raise InputError(
            f"{minutes:g} minutes for {items} items is too far from what examinees sat to "
            f"project. Choose from {limits[0]:g} to {limits[-1]:g} minutes, or field-test it."
        )
    line = _line(review, items, tolerance)
    (chosen,) = _options(review, np.array([minutes]), items, tolerance)
    observed = tuple(
        Option(*sat, checks_of(review.curves, cells, tolerance))
        for sat, cells in _cells(review).items()
    )

    def safe(option: Option) -> bool:
        """No projection overrules a condition that was seen to fail with as much time or more."""
        easier = (o for o in observed if o.minutes >= option.minutes and o.items <= option.items)
        return option.within and not any(seen.over for seen in easier)

    expected = [all(c.affected <= c.tolerance for c in option.checks) for option in line]
    blanks_only = not review.method.sees_guessing
    if withheld(review) or (guessing_doubt(review) and not blanks_only):
        return Plan(chosen, NONE, line, observed, None, None)
    meets = safe(chosen) and not blanks_only
    outcome = MEETS if meets else FAILS if _fails(review, chosen) else UNSURE
    shortest = _from_which(limits, [safe(option) for option in line])
    return Plan(chosen, outcome, line, observed, shortest, _from_which(limits, expected))


@remembered
def projection(review: Review) -> Projection:
    size, curves = review.groups.cell_size, review.curves
    conditions = (
        Condition.observed(minutes, int(size[cells].sum()), curves.by_position(cells))
        for (minutes, _), cells in _cells(review).items()
    )
    return Projection.of(tuple(conditions))


def usual(review: Review) -> Condition:
    return max(projection(review).conditions, key=lambda condition: condition.n)


def items_in_reach(review: Review) -> range:
    lengths = [condition.items for condition in projection(review).conditions]
    return range(ceil(min(lengths) * (1 - REACH)), floor(max(lengths) * (1 + REACH)) + 1)


def minutes_step(review: Review) -> float:
    shortest = min(condition.minutes for condition in projection(review).conditions)
    return next((step for step in (1, 0.5, 0.1) if shortest >= 16 * step), shortest / 20)


def minutes_in_reach(review: Review, items: int) -> Floats:
    """The limits that can be projected for this many items, in steps of `minutes_step`."""
    lengths = items_in_reach(review)
    if items not in lengths:
        raise InputError(
            f"{items} items is too far from what examinees sat to project. Choose from "
            f"{lengths[0]} to {lengths[-1]} items, or field-test it."
        )
    sat = np.array([(c.minutes, c.time_per_item * items) for c in projection(review).conditions])
    low, high = sat.min(axis=0).max() * (1 - REACH), sat.max(axis=0).min() * (1 + REACH)
    step = minutes_step(review)
    return np.round(np.arange(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1) * step, 6)


@remembered
def _cells(review: Review) -> dict[tuple[float, int], Ints]:
    """The cells of each limit and length. Groups without one known limit are left out."""
    groups = review.groups
    minutes = group_minutes(review.data, review.settings, groups)[groups.cell_group]
    if np.isnan(minutes).all():
        column = review.settings.minutes or review.data.limit_column
        raise InputError(
            f"To plan another limit, each group must have one limit. Compare groups by '{column}'."
            if isinstance(column, str)
            else "To plan another limit, say how many minutes examinees had."
        )
    sat = pd.DataFrame({"minutes": minutes, "items": groups.cell_length}).dropna()
    return {
        (float(part["minutes"].iloc[0]), int(part["items"].iloc[0])): part.index.to_numpy()
        for _, part in sat.groupby(["minutes", "items"])
    }


@remembered
def _line(review: Review, items: int, tolerance: Tolerance) -> tuple[Option, ...]:
    return _options(review, minutes_in_reach(review, items), items, tolerance)


def _options(
    review: Review, minutes: Floats, items: int, tolerance: Tolerance
) -> tuple[Option, ...]:
    checks = [
        [
            Check(share, most, np.nan, *figures)
            for figures in np.transpose(projection(review).affected(minutes, items, share)).tolist()
        ]
        for share, most in tolerance.checkpoints
    ]
    each = zip(minutes.tolist(), zip(*checks, strict=True), strict=True)
    return tuple(Option(limit, items, own) for limit, own in each)


def _fails(review: Review, option: Option) -> bool:
    """Over the tolerance by more than skipping explains."""
    cells = np.concatenate(list(_cells(review).values()))
    return any(
        check.low - skipped_share(review, cells, check.share) > check.tolerance
        for check in option.checks
        if check.outcome == FAILS
    )


def _from_which(limits: Floats, good: list[bool]) -> float | None:
    """The shortest limit that is good, as are all the longer ones."""
    lasting = np.logical_and.accumulate(good[::-1]).sum()
    return float(limits[-lasting]) if lasting else None
