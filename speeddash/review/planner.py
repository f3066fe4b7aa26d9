"""What another limit or length would do. Nothing is refitted, and no verdict is contradicted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.review.planning.projection import Condition, Projection
from speeddash.review.planning.tested import (  # noqa: F401
    items_in_reach,
    minutes_in_reach,
    minutes_step,
    tested,
    usual,
)
from speeddash.review.review import Review
from speeddash.review.rivals.claim import claim
from speeddash.review.verdict import (
    FAILS,
    MEETS,
    NONE,
    UNSURE,
    Check,
    Tolerance,
    Verdict,
    checks_of,
    verdicts,
    withheld,
)

By = tuple[str, ...] | None


@dataclass(frozen=True)
class Option:
    """One limit and length, tested or projected, at the tolerance's checkpoints."""

    minutes: float
    items: int
    checks: tuple[Check, ...]
    outcome: str = NONE

    def as_easy_as(self, other: "Option") -> bool:
        return self.minutes >= other.minutes and self.items <= other.items


@dataclass(frozen=True, eq=False)
class Plan:
    chosen: Option
    line: tuple[Option, ...]
    """Every limit within reach at the chosen length, from short to long."""
    observed: tuple[Option, ...]
    """The conditions that were tested, each with the outcome of its verdicts."""
    shortest: float | None
    """The shortest limit that meets the tolerance, if one comes within reach."""
    likely: float | None
    """The limit from which the estimate, without its band, stays within the tolerance."""

    @property
    def outcome(self) -> str:
        return self.chosen.outcome


def plan(
    review: Review,
    minutes: float | None = None,
    items: int | None = None,
    tolerance: Tolerance | None = None,
    by: By = None,
) -> Plan:
    """Project a review to another limit or length.

    Args:
        review: Of a test under one clock, or one of `review.sections`.
        minutes: The limit to judge; by default the one that most examinees had.
        items: The length to judge; by default the one that most examinees had.
        tolerance: By default the ETS rule, guessers included.
        by: The columns whose groups must each meet it; by default all that were compared.

    Returns:
        The `chosen` option with its `checks` and `outcome`, and the `shortest` limit that meets
        the tolerance. A condition that was tested has its own figures and verdict.

    Raises:
        InputError: The limit is unknown, or the option is too far from what was tested.
    """
    tolerance = tolerance or Tolerance()
    items = usual(review).items if items is None else items
    minutes = usual(review).minutes if minutes is None else minutes
    limits = minutes_in_reach(review, items)
    if not limits[0] <= minutes <= limits[-1]:
        raise InputError(
            f"{minutes:g} minutes for {items} items is too far from what examinees sat to "
            f"project. Choose from {limits[0]:g} to {limits[-1]:g} minutes, or field-test it."
        )
    line, observed = (
        _options(review, tuple(limits), items, tolerance, by),
        _seen(review, tolerance, by),
    )
    known = (option for option in line if option.minutes == minutes)
    chosen = next(known, None) or _options(review, (minutes,), items, tolerance, by)[0]
    failing = max((option.minutes for option in line if option.outcome == FAILS), default=0)
    meeting = (option.minutes for option in line if option.outcome == MEETS)
    shortest = next((limit for limit in meeting if limit > failing), None)
    over = [o.minutes for o in line if any(c.affected > c.tolerance for c in o.checks)]
    likely = next((limit for limit in limits.tolist() if limit > max([failing, *over])), None)
    return Plan(chosen, line, observed, shortest, None if withheld(review) else likely)


@remembered
def projection(review: Review, cells: tuple[tuple[int, ...], ...] | None = None) -> Projection:
    """From everyone in each tested condition, or from the given `cells` of each."""
    size, curves = review.groups.cell_size, review.curves
    pools = [one.cells for one in tested(review)] if cells is None else map(np.array, cells)
    conditions = (
        Condition.observed(one.minutes, int(size[own].sum()), curves.by_position(own))
        for one, own in zip(tested(review), pools, strict=True)
    )
    return Projection.of(tuple(conditions), review.settings.seed)


def together(judged: Iterable[Verdict]) -> str:
    """The outcome of several conditions as one: it meets if all do, and fails if any does."""
    outcomes = {FAILS if verdict.failing else verdict.outcome for verdict in judged}
    return next(outcome for outcome in (NONE, FAILS, UNSURE, MEETS) if outcome in outcomes)


@remembered
def _judged(review: Review, tolerance: Tolerance, by: By) -> list[list[tuple[Verdict, Ints]]]:
    """For each tested condition, the verdicts on it and their cells."""
    pools = review.groups.pooled(by)
    judged = [
        [
            (verdict, cells)
            for verdict in verdicts(review, tolerance, by)
            if np.isin(cells := pools[verdict.label], one.cells).any()
        ]
        for one in tested(review)
    ]
    pairs = zip(judged, tested(review), strict=True)
    apart = all(np.isin(cells, one.cells).all() for own, one in pairs for _, cells in own)
    return judged if apart or by is None else _judged(review, tolerance, None)


def _seen(review: Review, tolerance: Tolerance, by: By) -> tuple[Option, ...]:
    return tuple(
        Option(
            one.minutes,
            one.items,
            checks_of(review.curves, one.cells, tolerance),
            together(verdict for verdict, _ in own),
        )
        for one, own in zip(tested(review), _judged(review, tolerance, by), strict=True)
    )


@remembered
def _options(
    review: Review, minutes: tuple[float, ...], items: int, tolerance: Tolerance, by: By
) -> tuple[Option, ...]:
    """The figures are everyone's, but a limit is cleared only for the group that fares worst."""
    judged, seen = _judged(review, tolerance, by), _seen(review, tolerance, by)
    options = worst = _projected(projection(review), np.array(minutes), items, tolerance)
    if any(len(own) > 1 for own in judged):
        cells = (max(own, key=lambda pair: pair[0].checks[-1].high)[1] for own in judged)
        inside = (
            np.intersect1d(c, one.cells) for c, one in zip(cells, tested(review), strict=True)
        )
        worst = _projected(
            projection(review, tuple(map(tuple, inside))), np.array(minutes), items, tolerance
        )
    trusted = _trusted(review, [verdict for own in judged for verdict, _ in own])
    known = {(option.minutes, option.items): option for option in seen}
    return tuple(
        known.get((option.minutes, items))
        or replace(option, outcome=_outcome(option, _by_bands(own.checks), seen, trusted))
        for option, own in zip(options, worst, strict=True)
    )


def _projected(
    projection: Projection, minutes: Floats, items: int, tolerance: Tolerance
) -> list[Option]:
    checks = [
        [
            Check(share, most, np.nan, *figures)
            for figures in np.transpose(projection.affected(minutes, items, share)).tolist()
        ]
        for share, most in tolerance.checkpoints
    ]
    each = zip(minutes.tolist(), zip(*checks, strict=True), strict=True)
    return [Option(limit, items, own) for limit, own in each]


def _by_bands(checks: tuple[Check, ...]) -> str:
    outcomes = {check.outcome for check in checks}
    return next(outcome for outcome in (FAILS, UNSURE, MEETS) if outcome in outcomes)


def _trusted(review: Review, judged: list[Verdict]) -> set[str]:
    """The outcomes that a band may decide: not one that a verdict declined to draw from its own."""
    if withheld(review):
        return set()
    declined = {_by_bands(one.checks) for one in judged if one.outcome == UNSURE}
    claimed = claim(review.fit, review.method)
    if claimed.doubt or any(rival.forbids for rival in claimed.rivals):
        declined.add(MEETS)
    return {MEETS, FAILS} - declined


def _outcome(option: Option, by_bands: str, seen: tuple[Option, ...], trusted: set[str]) -> str:
    """What was tested outranks what is projected."""
    easier = {one.outcome for one in seen if one.as_easy_as(option)}
    harder = {one.outcome for one in seen if option.as_easy_as(one)}
    projected = by_bands if by_bands in trusted else UNSURE
    if seen[0].outcome == NONE:
        return NONE
    if MEETS in harder:
        return UNSURE if FAILS in easier else MEETS
    if FAILS in (*easier, projected):
        return FAILS
    # Answers do not show how much time the finishers had to spare.
    tightest = min(one.minutes / one.items for one in seen)
    untested = option.minutes < seen[0].minutes or option.minutes / option.items < tightest
    return UNSURE if UNSURE in easier or untested else projected
