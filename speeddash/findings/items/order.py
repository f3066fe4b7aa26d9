"""The same items early against late, where examinees had different orders."""

import numpy as np
import pandas as pd

from speeddash.figures.intervals import interval_chart
from speeddash.figures.theme import Style
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import condition, name, paragraph, percentage_points
from speeddash.review import positions
from speeddash.review.review import Review

QUARTERS = ["Second quarter", "Third quarter", "Last quarter"]
HEADINGS = {
    "change": "Correct, against the first quarter",
    "low": "95% low",
    "high": "95% high",
    "answered": "The same, without blanks",
}
TOGETHER = "All shown"
MOST_DRAWN = 4
METHOD = (
    "Each item is compared with itself: the credit earned by those who met it in one quarter of "
    "their test, against that earned by those who met it in the first. A blank counts as wrong. "
    "Estimates are by least squares with a term for each item, and intervals allow for each "
    "examinee, or school, giving many answers. This is fair when orders were dealt out at random. "
    "Tiredness and giving up lower late scores too, and practice raises them."
)


def early_against_late(review: Review, display: Display) -> list[Finding]:
    if not positions.shuffled(review.data):
        return []
    by, shown = display.columns(review), tuple(display.shown(review))
    together = positions.early_against_late(review, by, shown)
    if together.empty or together["change"].isna().any():
        return []
    parts = {condition(shown[0]): together}
    if len(shown) > 1:
        own = {label: positions.early_against_late(review, by, (label,)) for label in shown}
        parts = {TOGETHER: together} | {label: one for label, one in own.items() if len(one)}
    table = pd.concat(
        [one[1:].assign(series=label, label=QUARTERS) for label, one in parts.items()],
        ignore_index=True,
    )
    styles = display.styles(review) | {TOGETHER: Style(display.theme.palette.ink, symbol="x")}
    rows = table.rename(columns={"change": "value"})
    if len(parts) > MOST_DRAWN:
        rows = rows[rows["label"] == QUARTERS[-1]].drop(columns="label")
        rows = rows.rename(columns={"series": "label"})
    elif len(parts) == 1:
        rows = rows.drop(columns="series")
    title = "Correct" + " in the last quarter" * (len(parts) > MOST_DRAWN)
    finding = Finding(
        key="early-against-late",
        title="The same items, early against late",
        sentence=_sentence(together.iloc[-1]),
        detail=_detail(together.iloc[-1], {label: parts[label] for label in list(parts)[1:]}),
        table=table[["series", "label", *HEADINGS]].rename(
            columns={"series": "Group", "label": "Met in the"} | HEADINGS
        ),
        method=METHOD,
        figure=lambda: interval_chart(
            display.theme, rows, styles, f"{title}, against the first quarter", percent=True
        ),
        slide=True,
        shares=tuple(HEADINGS.values()),
    )
    return [finding]


def _sentence(last: pd.Series) -> str:
    if last["low"] <= 0 <= last["high"]:
        return "The same items show no clear difference between the first quarter and the last."
    return f"The same items scored {_gap(last['change'])} in the last quarter than in the first."


def _detail(last: pd.Series, groups: dict[str, pd.DataFrame]) -> str:
    low, change, high = (f"{100 * last[key]:z.0f}" for key in ("low", "change", "high"))
    said = [f"The change is {change} percentage points (95% interval {low} to {high})."]
    if not np.isnan(last["answered"]):
        said.append(f"Without the blanks, late answers scored {_gap(last['answered'])}.")
    ends = pd.Series({label: one["change"].iloc[-1] for label, one in groups.items()}).dropna()
    if len(ends) > 1 and ends.min() < 0:
        said.append(
            f"The fall is largest in {name(str(ends.idxmin()))}: {percentage_points(ends.min())}."
        )
    return paragraph(*said)


def _gap(change: float) -> str:
    return f"{percentage_points(change)} {'higher' if change > 0 else 'lower'}"
