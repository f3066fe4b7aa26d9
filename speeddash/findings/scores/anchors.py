"""The items that can no longer serve as anchors."""

import numpy as np
import pandas as pd

from speeddash.figures.intervals import interval_chart
from speeddash.findings.caution import cautions
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, listed, paragraph, percentage_points
from speeddash.review import anchors as statistics
from speeddash.review.anchors import LARGEST_SHIFT as MOST
from speeddash.review.anchors import LEAST_SLOPE
from speeddash.review.review import Review
from speeddash.review.verdict import guessing_doubt, guessing_found

METHOD = (
    "An anchor links two forms by having the same difficulty in both. Guesses make a late item "
    "look harder than it would be earlier in another form. The shift is the ordinary difficulty "
    "minus the corrected one, in SDs of ability, with an interval from the band of the curve. An "
    f"item is unfit when guessing was found and its shift is {MOST} or more, with an interval "
    "above zero. Both calibrations leave out items not reached; the last column is the further "
    "shift, up to 3, in a calibration that scores them as wrong. An item with a slope under "
    f"{LEAST_SLOPE} has no steady difficulty, and gets no shift."
)
HEADINGS = {
    "item": "Item",
    "position": "Position",
    "irt_b": "Ordinary difficulty",
    "b": "Corrected difficulty",
    "shift": "Shift",
    "low": "95% low",
    "high": "95% high",
    "drop": "Fall in percent correct",
    "unfit": "Unfit as an anchor",
    "not_reached": "Not reached",
    "blank_shift": "Shift if scored wrong",
}
MOST_DRAWN = 12


def anchors(review: Review, display: Display) -> list[Finding]:
    if not (review.fit.scale and review.converged and review.has_intervals):
        return []
    table, theme = statistics.anchors(review), display.theme
    worst = table.dropna(subset="shift").sort_values(["unfit", "shift"], ascending=False)
    sentence, detail = _said(review, worst)
    rows = worst.head(MOST_DRAWN)
    labels = rows["item"] + np.where(rows["unfit"], ": unfit", "")
    rows = rows.assign(label=labels, value=rows["shift"])
    styles = dict(zip(labels, map(theme.style, rows["unfit"].astype(int)), strict=True))
    title = f"How much harder the most shifted items look (SD; the line is at {MOST})"
    finding = Finding(
        key="anchors",
        title="Items unfit as anchors",
        sentence=sentence,
        detail=paragraph(detail, _by_blanks(table)),
        warnings=cautions(review),
        table=table[list(HEADINGS)].rename(columns=HEADINGS),
        method=METHOD,
        figure=(lambda: interval_chart(theme, rows, styles, title, reference=MOST))
        if guessing_found(review)
        else None,
        slide=bool(table["unfit"].any()),
        shares=(HEADINGS["drop"], HEADINGS["not_reached"]),
        whole=True,
    )
    return [finding]


def _said(review: Review, worst: pd.DataFrame) -> tuple[str, str]:
    if guessing_doubt(review):
        return "Whether guesses spoil any item for linking forms cannot be told.", ""
    if len(unfit := worst[worst["unfit"]]):
        most = unfit.loc[unfit["drop"].idxmax()]
        return (
            f"Guesses make {count(len(unfit), 'item')} look too hard to use for linking forms.",
            f"Unfit as anchors: {listed(unfit['item'])}. The share right on {most['item']} falls "
            f"most, by {percentage_points(most['drop'])}.",
        )
    unsure = int((worst["high"] >= MOST).sum()) * guessing_found(review)
    doubt = f"For {count(unsure, 'item')} the interval does not rule it out." if unsure else ""
    return "No item is shown to be spoilt by guesses for linking forms.", doubt


def _by_blanks(table: pd.DataFrame) -> str:
    spoilt = int(((table["blank_shift"] >= MOST) & ~table["unfit"]).sum())
    items = f"{spoilt:,} more" if table["unfit"].any() else count(spoilt, "item")
    return f"Scoring items that were not reached as wrong would spoil {items}." if spoilt else ""
