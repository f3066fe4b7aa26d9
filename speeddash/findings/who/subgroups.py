"""Who bears it, in one column: each subgroup against others of the same ability, by condition."""

import pandas as pd
from plotly.graph_objects import Figure

from speeddash.conditions.groups import EVERYONE
from speeddash.errors import InputError
from speeddash.figures.intervals import interval_chart
from speeddash.figures.theme import Style, escape
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.who.fairness import (
    METHOD,
    REFUSED,
    SHARES,
    among,
    compared_columns,
    said,
    shares,
)
from speeddash.findings.words import count, name, paragraph
from speeddash.review import subgroups as statistics
from speeddash.review.review import Review
from speeddash.review.subgroups.gaps import ALL_CONDITIONS
from speeddash.review.subgroups.strata import SMALLEST_CELL
from speeddash.review.verdict import withheld

KEY, TITLE = "subgroups", "Who bears it"
HEADINGS = {
    "group": "Condition",
    "subgroup": "Subgroup",
    "n": "Examinees",
    **SHARES,
    "slower": "Slower",
}


def subgroup_column(review: Review, display: Display) -> str | None:
    """The column chosen, or else the one with the worst gap."""
    if display.subgroup in statistics.subgroup_columns(review):
        return display.subgroup
    try:
        table = compared_columns(review, display)
    except InputError:  # the finding on fairness says why
        return None
    return None if table is None else next(iter(table["column"]), None)


def subgroups(review: Review, display: Display) -> list[Finding]:
    if (column := subgroup_column(review, display)) is None:
        return []
    title = f"{TITLE}, by {column}"
    if reason := withheld(review):
        return [Finding(KEY, title, REFUSED, pd.DataFrame(), METHOD, detail=reason)]
    try:
        table = statistics.subgroups(
            review, column, display.columns(review), among(review, display)
        )
    except InputError as error:
        return [Finding(KEY, title, REFUSED, pd.DataFrame(), METHOD, detail=str(error))]
    focus = _focus(table.dropna(subset="equal_gap"))
    few = f"No condition holds two subgroups of {SMALLEST_CELL} examinees or more."
    sentence, detail = REFUSED, f"{few} Pool the conditions, or choose another column."
    if len(focus):
        sentence, detail = said(review, focus.assign(column=column), _where(focus))
    small = int(table["n"].isna().sum())
    hidden = (
        f"Too small to show: {count(small, 'subgroup')} of under {SMALLEST_CELL}." if small else ""
    )
    finding = Finding(
        key=KEY,
        title=title,
        sentence=sentence,
        detail=paragraph(detail, hidden),
        table=table.assign(
            n=table["n"].astype(object).fillna(f"under {SMALLEST_CELL}"),
            slower=table["slower"].astype(object).where(table["equal_gap"].notna()),
        )[list(HEADINGS)].rename(columns=HEADINGS | shares(review)),
        method=METHOD,
        figure=(lambda: _chart(display, focus)) if len(focus) else None,
        slide=len(focus) > 0,
        shares=tuple(shares(review).values()),
    )
    return [finding]


def _focus(table: pd.DataFrame) -> pd.DataFrame:
    """The rows for all conditions together, unless a subgroup is slower in one condition only."""
    first = table.sort_values("slower", ascending=False, kind="stable")["group"][:1]
    return table[table["group"].isin(first)]


def _where(focus: pd.DataFrame) -> str:
    condition = focus["group"].iloc[0]
    return "" if condition in (ALL_CONDITIONS, EVERYONE) else f" in {name(condition)}"


def _chart(display: Display, focus: pd.DataFrame) -> Figure:
    theme, raw, equal = display.theme, "Raw", "At equal ability"
    parts = [
        focus[["subgroup", gap, f"{gap}_low", f"{gap}_high"]]
        .set_axis(["label", "value", "low", "high"], axis=1)
        .assign(series=series)
        for gap, series in (("gap", raw), ("equal_gap", equal))
    ]
    # Not the groups' own colours, which stand for the conditions everywhere else.
    styles = {
        raw: Style(theme.palette.muted),
        equal: Style(theme.palette.order[3], symbol="square"),
    }
    title = f"Share out of time, minus that of the others{_where(focus)}"
    return interval_chart(theme, pd.concat(parts), styles, escape(title, 80, 2), percent=True)
