"""What another limit or length would do, and what that projection rests on."""

import numpy as np
import pandas as pd

from speeddash.conditions.curves import interval
from speeddash.errors import InputError
from speeddash.figures.plan import plan_chart
from speeddash.findings.caution import caution
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import between, count, listed, percent
from speeddash.review import planner
from speeddash.review.planner import Option, Plan
from speeddash.review.projection import PLAUSIBLE_GAINS, Projection
from speeddash.review.review import Review
from speeddash.review.verdict import (
    FAILS,
    MEETS,
    NONE,
    UNSURE,
    guessing_doubt,
    place,
    withheld,
)

OUTCOMES = {
    MEETS: " That meets the tolerance.",
    FAILS: " That fails the tolerance.",
    UNSURE: " Whether that meets the tolerance is open.",
    NONE: "",
}
METHOD = (
    "Each observed curve is slid along the test: at constant pace, whoever ran out of time at item "
    "30 would do so at item 33 with a tenth more time. Conditions count for more the nearer they "
    "are and the more examinees sat them. The 95% band holds the sampling error, the doubt about "
    "how examinees adapt, items that take uneven time, and, for a tighter limit, the finishers' "
    "spare time, which nobody saw. Items are dropped from or added to the end, and are taken to "
    "need as long as the others. Nothing is projected more than "
    f"{planner.REACH:.0%} outside the minutes, items or time for an item that examinees had."
)
BASIS = (
    "Groups with the same limit and length are pooled, and those without one known limit are left "
    "out. Comparing limits shows their effect only if like examinees sat them, as when they were "
    "assigned at random; extra time given to those who need it is no such comparison."
)


def chosen(review: Review, display: Display) -> tuple[float, int]:
    """The minutes and items on display, brought within reach."""
    usual, lengths = planner.usual(review), planner.items_in_reach(review)
    items = int(np.clip(display.plan_items or usual.items, lengths[0], lengths[-1]))
    limits = planner.minutes_in_reach(review, items)
    return float(np.clip(display.plan_minutes or usual.minutes, limits[0], limits[-1])), items


def plan(review: Review, display: Display) -> list[Finding]:
    """Nothing where the limit is unknown."""
    try:
        projection = planner.projection(review)
    except InputError:
        return []
    found = planner.plan(review, *chosen(review, display), display.tolerance)
    blanks = not review.method.sees_guessing
    name = "Projected" if projection.adapts else "Projected at constant pace"
    axis = "Share who leave blanks" if blanks else "Share who run out of time"
    line, observed = _table(found.line), _table(found.observed)
    observed.insert(2, "Examinees", [condition.n for condition in projection.conditions])
    return [
        Finding(
            key="plan",
            title="Another limit or length",
            sentence=f"{_projected(found, blanks)} {_advice(review, found)}",
            table=line,
            method=METHOD,
            figure=lambda: plan_chart(display.theme, found, name, axis),
            slide=True,
            shares=tuple(line.columns[2:]),
        ),
        Finding(
            key="plan-basis",
            title="What the projection rests on",
            sentence=_basis(projection) + caution(review),
            table=observed,
            method=BASIS,
            shares=tuple(observed.columns[3:]),
        ),
    ]


def _projected(found: Plan, blanks: bool) -> str:
    option = found.chosen
    early, last = (percent(c.affected) + between(c.low, c.high, brief=True) for c in option.checks)
    return (
        f"With {option.minutes:g} minutes for {option.items} items, {early} would "
        f"{'have stopped' if blanks else 'be out of time'} {place(option.checks[0].share)} and "
        f"{last} {place(1.0)}.{OUTCOMES[found.outcome]}"
    )


def _advice(review: Review, found: Plan) -> str:
    if reason := withheld(review):
        return reason
    first, last = found.line[0].minutes, found.line[-1].minutes
    if not review.method.sees_guessing:
        if found.shortest is not None:
            return (
                f"Blanks stay within it from {found.shortest:g} minutes, but this model does not "
                "count guessing."
            )
    elif guessing_doubt(review):
        return "The guessing in these curves is in doubt, so they support no limit."
    elif found.shortest is not None:
        least = ", the least that can be projected" if found.shortest == first else ""
        return f"The shortest limit that clearly meets it is {found.shortest:g} minutes{least}."
    none = f"No limit up to {last:g} minutes clearly meets it"
    if found.likely is None:
        return f"{none}."
    return f"{none}; {found.likely:g} is the shortest worth a field test."


def _basis(projection: Projection) -> str:
    limits = sorted({condition.minutes for condition in projection.conditions})
    sat = f"{listed(f'{limit:g}' for limit in limits)} minutes"
    if not projection.adapts:
        why = "do not show how examinees adapt" if len(limits) > 1 else "is the only limit sat"
        return (
            f"Since {sat} {why}, the projection assumes that examinees keep their pace. Many slow "
            "down when given more time, so the band allows for their using up to "
            f"{1 - PLAUSIBLE_GAINS[0]:.0%} of a change that way."
        )
    gain = 1.1**projection.time_gain - 1
    low, high = interval(gain[0], gain[1:] if len(gain) > 1 else None)
    sentence = (
        f"Judging by {count(len(limits), 'limit')} ({sat}), 10% more time takes examinees "
        f"{percent(gain[0])} further{between(float(low), float(high))}; at constant pace it "
        "would be 10%."
    )
    if projection.time_gain[0] < PLAUSIBLE_GAINS[0] / 2:
        sentence += " That is little: check that like examinees sat each limit."
    return sentence


def _table(options: tuple[Option, ...]) -> pd.DataFrame:
    rows = []
    for option in options:
        row = {"Minutes": f"{option.minutes:g}", "Items": option.items}
        for check in option.checks:
            row |= {
                place(check.share).capitalize(): check.affected,
                f"Low at {check.share:.0%}": check.low,
                f"High at {check.share:.0%}": check.high,
            }
        rows.append(row)
    return pd.DataFrame(rows)
