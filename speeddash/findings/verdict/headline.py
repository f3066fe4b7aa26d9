"""The one sentence on top: which limit the data supports."""

from collections.abc import Sequence

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.minutes import column_of_limits, group_minutes
from speeddash.findings.words import count, listed, name
from speeddash.review.review import Review
from speeddash.review.verdict import (
    FAILS,
    MEETS,
    UNSURE,
    Tolerance,
    Verdict,
    guessing_doubt,
    verdicts,
    withheld,
)

AVERAGE = "the average of the limits tested"
_LONGEST_NAMES = 45

Limits = dict[float, list[Verdict]]
"""The conditions that have each number of minutes, shortest first."""


def headline(review: Review, tolerance: Tolerance, by: tuple[str, ...] | None = None) -> str:
    """Hiding a group never changes it, and pooling never hides a group that fails."""
    if reason := withheld(review):
        return f"No verdict. {reason}"
    judged = verdicts(review, tolerance, by)
    of_group = group_minutes(review.data, review.settings, review.groups)
    of_cell = of_group[review.groups.cell_group]
    minutes = [_common(of_cell[cells]) for cells in review.groups.pooled(by).values()]
    unsure = "blanks alone cannot tell" if guessing_doubt(review) else "the data cannot tell"
    column = column_of_limits(review.data)
    if np.isnan(minutes).any() and column and _mixes(review, column):
        about = about_groups(judged, AVERAGE, unsure)
        return f"{about} Compare by {name(column)} to judge each limit."
    if np.isnan(minutes).any() or len(set(minutes)) == 1:
        return about_groups(judged, _subject(of_group), unsure)
    limits: Limits = {limit: [] for limit in sorted(minutes)}
    for limit, verdict in zip(minutes, judged, strict=True):
        limits[limit].append(verdict)
    return about_limits(limits, unsure)


def about_limits(limits: Limits, unsure: str) -> str:
    """A limit is supported if all its conditions meet the tolerance and no longer limit fails."""
    outcome = {limit: _together(judged) for limit, judged in limits.items()}
    meeting = [limit for limit in limits if outcome[limit] == MEETS]
    failing = [limit for limit in limits if outcome[limit] == FAILS]
    supported = [limit for limit in meeting if limit > max(failing, default=0)]
    crossed = any(len(judged) > 1 for judged in limits.values())
    everywhere = " in every condition" if crossed else ""
    if supported:
        shorter = {limit: judged for limit, judged in limits.items() if limit < supported[0]}
        which = "the shortest limit tested that" if meeting == supported else "which"
        first = f"The data supports {_span(supported[:1])}, {which} meets the tolerance{everywhere}"
        return "; ".join([first, *_shortfalls(shorter, unsure)]) + "."
    if meeting:
        return (
            f"The data supports no one limit: {_span(meeting[:1])} meets the tolerance but "
            f"{_span(failing[-1:])} fails it, so the groups may differ in more than their time."
        )
    conditions = [verdict for judged in limits.values() for verdict in judged]
    if all(verdict.outcome == FAILS for verdict in conditions):
        return f"The data supports none of the limits tested: even {_span(failing[-1:])} fails."
    if all(_together([verdict]) == UNSURE for verdict in conditions):
        return f"{unsure.capitalize()} whether any of the limits tested meets the tolerance."
    clauses = _shortfalls(limits, unsure)
    if met := [verdict.label for verdict in conditions if _together([verdict]) == MEETS]:
        clauses.insert(0, f"it is met only by {_named(met, 'condition')}")
    return f"No limit is shown to meet the tolerance{everywhere}: {'; '.join(clauses)}."


def about_groups(judged: Sequence[Verdict], subject: str, unsure: str) -> str:
    """For groups that differ in something other than their time, or for one group."""
    outcomes = {verdict.outcome for verdict in judged}
    alone = [label for verdict in judged for label in verdict.failing]
    exception = f", although, taken alone, {_named(alone)} would fail" if alone else ""
    if len(outcomes) == 1:
        every = {1: "", 2: " for both groups"}.get(len(judged), f" for all {len(judged)} groups")
        if outcomes == {UNSURE}:
            every = every and " for any group"
            return f"{unsure.capitalize()} whether {subject} meets the tolerance{every}{exception}."
        return f"{subject.capitalize()} {outcomes.pop()} the tolerance{every}{exception}."
    who = {
        outcome: _named([v.label for v in judged if v.outcome == outcome])
        for outcome in (FAILS, MEETS, UNSURE)
        if outcome in outcomes
    }
    doubt = f"; for {who.pop(UNSURE)} {unsure}" if UNSURE in who else ""
    said = " and ".join(
        f"{outcome} {what} for {names}"
        for (outcome, names), what in zip(who.items(), ("the tolerance", "it"), strict=False)
    )
    return f"{subject.capitalize()} {said}{doubt}{exception}."


def _mixes(review: Review, column: str) -> bool:
    """Whether any group holds more than one level of the column."""
    who = review.data.included
    return bool(
        review.data.columns[column][who].groupby(review.groups.member[who]).nunique().max() > 1
    )


def _together(judged: list[Verdict]) -> str:
    if any(verdict.outcome == FAILS or verdict.failing for verdict in judged):
        return FAILS
    return MEETS if all(verdict.outcome == MEETS for verdict in judged) else UNSURE


def _shortfalls(limits: Limits, unsure: str) -> list[str]:
    """What keeps each of these limits from being supported."""
    wholly = [limit for limit, own in limits.items() if all(v.outcome == FAILS for v in own)]
    partly = [x for x, own in limits.items() if _together(own) == FAILS and x not in wholly]
    unknown = [limit for limit, own in limits.items() if _together(own) == UNSURE]
    clauses = [
        f"{_span(these)} {'fails' if len(these) == 1 else 'fail'}{where}"
        for these, where in ((wholly, ""), (partly, " in some conditions"))
        if these
    ]
    return [*clauses, f"for {_span(unknown)} {unsure}"] if unknown else clauses


def _named(labels: list[str], noun: str = "group") -> str:
    """By name where that is short enough for a slide, and otherwise by number."""
    names = listed(map(name, labels), len(labels))
    return names if len(names) <= _LONGEST_NAMES else count(len(labels), noun)


def _span(limits: list[float]) -> str:
    return f"{listed(f'{limit:g}' for limit in limits)} minute{'' if limits == [1] else 's'}"


def _subject(minutes: Floats) -> str:
    if np.isnan(minutes).any():
        return "the time limit"
    if np.ptp(minutes):
        return AVERAGE
    return f"the limit of {_span([minutes[0]])}"


def _common(minutes: Floats) -> float:
    """The limit that all share; NaN where it is unknown or differs."""
    return float(minutes[0]) if np.ptp(minutes) == 0 else np.nan
