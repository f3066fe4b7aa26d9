"""What another limit or length would do. Nothing is refitted, and no verdict is contradicted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.review.planning.forecast import forecast
from speeddash.review.planning.outcomes import Option, evidence
from speeddash.review.planning.tested import minutes_in_reach, usual
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, MEETS, Tolerance, withheld

LINE_POINTS = 24
"""A line has about this many limits, and every limit near where the answer changes."""


@dataclass(frozen=True, eq=False)
class Plan:
    chosen: Option
    line: tuple[Option, ...]
    """Limits over the whole reach at the chosen length, from short to long."""
    observed: tuple[Option, ...]
    """The conditions that were tested, each with the outcome of its verdicts."""
    shortest: float | None
    """The shortest limit that meets the tolerance, if one comes within reach."""
    likely: float | None
    """The limit from which the estimate, without its band, stays within the tolerance."""

    @property
    def outcome(self) -> str:
        return self.chosen.outcome


@dataclass(frozen=True)
class _Question:
    """All that a plan asks, other than the minutes."""

    items: int
    dropped: tuple[str, ...]
    tolerance: Tolerance
    by: tuple[str, ...] | None


def plan(
    review: Review,
    minutes: float | None = None,
    items: int | None = None,
    tolerance: Tolerance | None = None,
    by: tuple[str, ...] | None = None,
    dropped: Sequence[str] = (),
) -> Plan:
    """Project a review to another limit or length.

    Args:
        review: Of a test under one clock, or one of `review.sections`.
        minutes: The limit to judge; by default the one that most examinees had.
        items: The length to judge; by default the one that most examinees had.
        tolerance: By default the ETS rule, guessers included.
        by: The columns whose groups must each meet it; by default all that were compared.
        dropped: The names of items to leave out, for a review that rests on times.

    Returns:
        The `chosen` option with its `checks` and `outcome`, and the `shortest` limit that meets
        the tolerance. A condition that was tested has its own figures and verdict.

    Raises:
        InputError: The limit is unknown, or the option is too far from what was tested.
    """
    items = usual(review).items if items is None else items
    minutes = usual(review).minutes if minutes is None else minutes
    limits, timed = minutes_in_reach(review, items), review.fit.needs is not None
    if dropped and not timed:
        raise InputError(
            "Dropping named items takes their times. Choose a number of items instead."
        )
    if not (0 < minutes < np.inf if timed else limits[0] <= minutes <= limits[-1]):
        raise InputError(
            f"{minutes:g} minutes for {items} items is too far from what examinees sat to "
            f"project. Choose from {limits[0]:g} to {limits[-1]:g} minutes, or field-test it."
        )
    by = None if by is None else tuple(by)
    asked = _Question(items, tuple(dict.fromkeys(dropped)), tolerance or Tolerance(), by)
    line, (chosen,) = _line(review, asked), _options(review, asked, [minutes])
    failing = max((option.minutes for option in line if option.outcome == FAILS), default=0)
    over = max((option.minutes for option in line if _looks_over(option)), default=0)
    return Plan(
        chosen,
        line,
        evidence(review, asked.tolerance, by).seen,
        next((o.minutes for o in line if o.outcome == MEETS and o.minutes > failing), None),
        None if withheld(review) else next((o.minutes for o in line if o.minutes > over), None),
    )


@remembered
def _line(review: Review, asked: _Question) -> tuple[Option, ...]:
    limits = minutes_in_reach(review, asked.items).tolist()
    own = {one.minutes for one in evidence(review, asked.tolerance, asked.by).seen} & set(limits)
    line = _options(
        review, asked, sorted({*limits[:: len(limits) // LINE_POINTS + 1], limits[-1], *own})
    )
    between = [
        limit
        for short, long in pairwise(line)
        if (short.outcome == MEETS, _looks_over(short))
        != (long.outcome == MEETS, _looks_over(long))
        for limit in limits
        if short.minutes < limit < long.minutes
    ]
    line += _options(review, asked, between) if between else []
    return tuple(sorted(line, key=lambda option: option.minutes))


def _options(review: Review, asked: _Question, minutes: list[float]) -> list[Option]:
    """The figures are everyone's, but a limit is cleared only for the group that fares worst."""
    known = evidence(review, asked.tolerance, asked.by)
    given = review, np.array(minutes), asked.items, asked.dropped, asked.tolerance
    checks = forecast(*given)
    worst = checks if known.worst is None else forecast(*given, known.worst)
    seen, items = (
        {(one.minutes, one.items): one for one in known.seen},
        asked.items - len(asked.dropped),
    )
    options = (Option(limit, items, own) for limit, own in zip(minutes, checks, strict=True))
    return [
        (None if asked.dropped else seen.get((option.minutes, items)))
        or replace(option, outcome=known.outcome(option, own))
        for option, own in zip(options, worst, strict=True)
    ]


def _looks_over(option: Option) -> bool:
    return option.outcome == FAILS or any(c.affected > c.tolerance for c in option.checks)
