"""The limit and length on display in a plan, and the ranges of their controls."""

from dataclasses import dataclass

import numpy as np

from speeddash.findings.display import Display
from speeddash.review.planning.tested import items_in_reach, minutes_in_reach, minutes_step, usual
from speeddash.review.review import Review


@dataclass(frozen=True)
class Choice:
    """Neither range depends on the other value, so that one control never moves another."""

    minutes: float
    items: int
    limits: tuple[float, float]
    lengths: range
    step: float
    """Of the minutes."""
    by_name: bool = False
    """Whether items are dropped by name, rather than by choosing a length."""


def choice(review: Review, display: Display) -> Choice:
    """For the review of one section.

    Raises:
        InputError: The limit is not known.
    """
    sat, lengths, limits = usual(review), items_in_reach(review), minutes_in_reach(review)
    minutes = dict(display.section_minutes).get(review.section) or display.plan_minutes
    by_name = _by_name(review)
    items = sat.items if by_name else display.plan_items or sat.items
    return Choice(
        minutes=float(np.clip(minutes or sat.minutes, limits[0], limits[-1])),
        items=int(np.clip(items, lengths[0], lengths[-1])),
        limits=(float(limits[0]), float(limits[-1])),
        lengths=lengths,
        step=minutes_step(review),
        by_name=by_name,
    )


def dropped(review: Review, display: Display) -> tuple[str, ...]:
    """The items of this section that the plan leaves out."""
    names = review.data.item_names if _by_name(review) else ()
    return tuple(name for name in names if name in display.dropped)


def _by_name(review: Review) -> bool:
    return review.fit.needs is not None and review.fit.needs.item_seconds is not None
