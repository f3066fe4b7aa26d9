"""Moving minutes between separately timed sections."""

from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.errors import InputError
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.plan.choice import choice, dropped
from speeddash.findings.words import fitting, listed, minutes, name, names
from speeddash.review import planner
from speeddash.review.planning.tested import usual
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, MEETS

SHARES = "Out of time at the last item", "95% low", "95% high"
HEADINGS = [
    "Section",
    "Minutes now",
    "Minutes planned",
    *SHARES,
    "Outcome",
    "Shortest that is enough",
]
METHOD = (
    "Each section is projected on its own, at its full length. Minutes can be taken from a section "
    "only as far as a shorter limit is shown to be enough, which answers alone never show: that "
    "takes the examinees' times."
)


def sections(review: Review, display: Display) -> list[Finding]:
    if len(review.sections) == 1:
        return []
    rows = []
    for title, section in review.sections.items():
        own = display if section is display.part(review) else replace(display, plan_minutes=None)
        try:
            limit = choice(section, own).minutes
            by, gone = display.columns(review), dropped(section, display)
            found = planner.plan(section, limit, None, display.tolerance, by, gone)
        except InputError:
            return []
        last, shortest = found.chosen.checks[-1], found.shortest or np.nan
        figures = last.affected, last.low, last.high
        rows.append((title, usual(section).minutes, limit, *figures, found.outcome, shortest))
    table = pd.DataFrame(rows, columns=HEADINGS)
    finding = Finding(
        key="plan-sections",
        title="Minutes for each section",
        sentence=_sentence(table),
        detail=_best(table),
        table=table,
        method=METHOD,
        slide=True,
        shares=SHARES,
        whole=True,
    )
    return [finding]


def _sentence(table: pd.DataFrame) -> str:
    total = f"With {minutes(table['Minutes planned'].sum())} in all"
    if (table["Outcome"] == MEETS).all():
        return f"{total}, every section has enough time."
    if failing := list(table["Section"][table["Outcome"] == FAILS]):
        return f"{total}, there is too little time for {names(failing, 'section')}."
    unsure = list(table["Section"][table["Outcome"] != MEETS])
    doubt = f"{total}, the data cannot tell whether there is enough time"
    return fitting(f"{doubt} for {names(unsure, 'section')}.", f"{doubt}.")


def _best(table: pd.DataFrame) -> str:
    """The least that would do in each section, against the time that the test has now."""
    least, now = table["Shortest that is enough"], table["Minutes now"].sum()
    if least.isna().any():
        unknown = names(list(table["Section"][least.isna()]), "section")
        return f"No limit within reach is shown to be enough for {unknown}."
    shares = (
        f"{limit:g} for {name(title)}" for title, limit in zip(table["Section"], least, strict=True)
    )
    more = round(least.sum() - now, 6)
    fit = f"{minutes(more)} more than" if more > 0 else "within"
    least_time = f"The fewest minutes that are enough are {listed(shares, len(table))}"
    return f"{least_time}, which is {fit} the {now:g} allowed now."
