"""Who bears it: whether a subgroup runs out of time more often than others of the same ability."""

import pandas as pd
from plotly.graph_objects import Figure

from speeddash.conditions.groups import EVERYONE
from speeddash.errors import InputError
from speeddash.figures.intervals import interval_chart
from speeddash.figures.theme import Style, escape
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, listed, name, percent
from speeddash.review import subgroups as statistics
from speeddash.review.review import Review
from speeddash.review.subgroups import ALL_CONDITIONS, FIGURES, SMALLEST_CELL, SMALLEST_GAP
from speeddash.review.verdict import guessing_found, withheld

KEY, TITLE = "subgroups", "Who bears it"
UNASKED = 20_000
"""With more examinees, the comparison takes long enough to wait until a column is chosen."""
METHOD = (
    "Each subgroup's share out of time at the last item is set against that of the other examinees "
    "in the same condition. The gap at equal ability gives the others the subgroup's own spread of "
    "ability, so a subgroup that is only weaker shows none. Ability is estimated afresh for each "
    "subgroup, with its error allowed for. Guesses count when the HYBRID model has found guessing; "
    "otherwise only blanks at the end do, skipped last items among them. To look for guessing in "
    "one small subgroup, compare the groups by its column. Intervals are 95%. A subgroup is called "
    f"slower when its gap at equal ability is at least {100 * SMALLEST_GAP:g} points and still "
    "clear after allowing for the number of comparisons, and for its gap in skipping "
    "items. Cells of fewer than "
    f"{SMALLEST_CELL} examinees are hidden, and enter no figure."
)
_SHARES = dict(
    zip(
        FIGURES,
        [
            *("Out of time", "Low", "High"),
            *("Gap to the others", "Gap, low", "Gap, high"),
            *("Gap at equal ability", "At equal ability, low", "At equal ability, high"),
        ],
        strict=True,
    )
)


def subgroup_column(review: Review, display: Display) -> str | None:
    """The column chosen or, in a study of modest size, the first that is not already compared."""
    columns = statistics.subgroup_columns(review)
    if display.subgroup in columns:
        return display.subgroup
    others = [column for column in columns if column not in review.settings.by]
    return others[0] if others and len(review.data.ids) <= UNASKED else None


def subgroups(review: Review, display: Display) -> list[Finding]:
    if (column := subgroup_column(review, display)) is None:
        return []
    if reason := withheld(review):
        return [Finding(KEY, TITLE, reason, pd.DataFrame(), METHOD)]
    try:
        table = statistics.subgroups(review, column, display.columns(review))
    except InputError as error:
        return [Finding(KEY, TITLE, str(error), pd.DataFrame(), METHOD)]
    focus = _focus(table.dropna(subset="equal_gap"))
    sentence = _sentence(focus, column, guessing_found(review))
    if hidden := int(table["n"].isna().sum()):
        sentence += f" {count(hidden, 'cell')} under {SMALLEST_CELL} hidden."
    table = table[~table["group"].isin(display.hidden)]
    headings = {"group": "Condition", "subgroup": "Subgroup", "n": "Examinees", "slower": "Slower"}
    finding = Finding(
        key=KEY,
        title=f"{TITLE}, by {column}",
        sentence=sentence,
        table=table.assign(
            n=table["n"].astype(object).fillna(f"under {SMALLEST_CELL}"),
            slower=table["slower"].astype(object).where(table["equal_gap"].notna()),
        ).rename(columns=headings | _SHARES),
        method=METHOD,
        figure=(lambda: _chart(display, focus)) if len(focus) else None,
        slide=len(focus) > 0,
        shares=tuple(_SHARES.values()),
    )
    return [finding]


def _focus(table: pd.DataFrame) -> pd.DataFrame:
    """The rows for all conditions together, unless a subgroup is slower in one condition only."""
    first = table.sort_values("slower", ascending=False, kind="stable")["group"][:1]
    return table[table["group"].isin(first)]


def _sentence(focus: pd.DataFrame, column: str, guessing: bool) -> str:
    if focus.empty:
        return (
            f"No condition holds two subgroups of {column} with {SMALLEST_CELL} examinees or more, "
            "so there is nothing to compare. Pool the conditions, or choose another column."
        )
    slower = focus[focus["slower"]].sort_values("equal_gap", ascending=False)
    if len(slower):
        row, did = slower.iloc[0], "ran out of time" if guessing else "left the end blank"
        sentence = (
            f"{name(row.subgroup)} {did} more often than others of the same ability{_where(focus)}"
            f": by {_points(row.equal_gap)} percentage points ({_points(row.equal_gap_low)} to "
            f"{_points(row.equal_gap_high)}), with {percent(row.share)} of them affected."
        )
        more = listed(map(name, slower["subgroup"].iloc[1:]), 3)
        return f"{sentence} So did {more}." if more else sentence
    done = "run out of time" if guessing else "left the end blank"
    sentence = (
        f"No subgroup of {column} is shown to have {done} more often than others of the same "
        f"ability, but a gap of {_points(focus['equal_gap_high'].max())} percentage points is not "
        "ruled out."
    )
    higher = focus[focus["gap_low"] > 0].sort_values("gap")
    if higher.empty:
        return sentence
    row = higher.iloc[-1]
    cause = "Ability" if row.equal_gap_low <= 0 else "Chance or skipping"
    return f"{sentence} {cause} may explain the higher share of {name(row.subgroup)}."


def _where(focus: pd.DataFrame) -> str:
    condition = focus["group"].iloc[0]
    return "" if condition in (ALL_CONDITIONS, EVERYONE) else f" in {name(condition)}"


def _points(gap: float) -> str:
    return f"{100 * gap:z.1f}" if abs(gap) < 0.0095 else f"{100 * gap:.0f}"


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
