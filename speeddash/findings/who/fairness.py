"""Fairness in one table: every column that describes examinees, worst first."""

import pandas as pd

from speeddash.errors import InputError
from speeddash.figures.intervals import interval_chart
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import (
    capital,
    fitting,
    listed,
    name,
    paragraph,
    percent,
    percentage_points,
    points,
)
from speeddash.review import subgroups as statistics
from speeddash.review.review import Review
from speeddash.review.subgroups.fairness import MOST_VALUES, SMALLEST_GAP, beyond_blanks
from speeddash.review.subgroups.strata import SMALLEST_CELL, Cells
from speeddash.review.verdict import withheld

KEY, TITLE = "fairness", "Is it fair to every subgroup?"
REFUSED = "These subgroups cannot be compared."
METHOD = (
    "Each subgroup's share out of time at the last item is set against that of the other examinees "
    "in the same condition. The gap at equal ability gives the others the subgroup's own spread of "
    "ability, so a subgroup that is only weaker shows none. Guesses count where guessing was "
    "found; otherwise only blanks at the end do. Intervals are 95%, and allow for weights and "
    "clusters. A subgroup is called slower when its gap at equal ability is at least "
    f"{100 * SMALLEST_GAP:g} points and still clear after allowing for the number of comparisons, "
    "for its gap in skipping items, and for an ending that is harder for it. Subgroups of fewer "
    f"than {SMALLEST_CELL} examinees in a condition are hidden, and enter no figure."
)
COLUMNS = f"Every column with up to {MOST_VALUES} values is compared, other than the limit."
SHARES = {
    "share": "Out of time",
    "share_low": "95% low",
    "share_high": "95% high",
    "gap": "Gap to the others",
    "gap_low": "Gap, low",
    "gap_high": "Gap, high",
    "equal_gap": "Gap at equal ability",
    "equal_gap_low": "At equal ability, low",
    "equal_gap_high": "At equal ability, high",
}
HEADINGS = {
    "column": "Column",
    "subgroup": "Subgroup",
    "n": "Examinees",
    "share": SHARES["share"],
    "points": "Points lost",
    "minutes": "Minutes that 90% need",
    **{key: SHARES[key] for key in ("equal_gap", "equal_gap_low", "equal_gap_high")},
    "slower": "Slower",
}
MOST_DRAWN, MOST_NAMED = 12, 6


def fairness(review: Review, display: Display) -> list[Finding]:
    try:
        table = compared_columns(review, display)
    except InputError as error:
        return [Finding(KEY, TITLE, REFUSED, pd.DataFrame(), METHOD, detail=str(error))]
    if table is None or table.empty:
        return []
    sentence, detail = said(review, table)
    columns = table["column"].unique()
    compared = f"Compared by {listed(map(name, columns), MOST_NAMED)}."
    shown = table.reindex(columns=list(HEADINGS)).dropna(axis="columns", how="all")
    labels = table["column"] + ": " + table["subgroup"].astype(str)
    drawn = table.assign(
        label=labels,
        value=table["equal_gap"],
        low=table["equal_gap_low"],
        high=table["equal_gap_high"],
    ).head(MOST_DRAWN)
    theme = display.theme
    styles = dict(zip(labels, map(theme.style, table["slower"].astype(int)), strict=True))
    title = "Share out of time, minus that of others of the same ability"
    finding = Finding(
        key=KEY,
        title=TITLE,
        sentence=sentence,
        detail=paragraph(detail, compared if len(columns) > 1 else ""),
        table=shown.rename(columns=HEADINGS | shares(review)),
        method=f"{COLUMNS} {METHOD}",
        figure=lambda: interval_chart(theme, drawn, styles, title, percent=True),
        slide=bool(table["slower"].any()),
        shares=tuple(heading for key, heading in shares(review).items() if key in shown),
    )
    return [finding]


def compared_columns(review: Review, display: Display) -> pd.DataFrame | None:
    """None until the review can carry a conclusion."""
    by, cells = display.columns(review), among(review, display)
    return None if withheld(review) else statistics.fairness(review, by, cells)


def shares(review: Review) -> dict[str, str]:
    """The headings of the shares, which say so where only blanks count."""
    return SHARES | ({} if beyond_blanks(review) else {"share": "Left the end blank"})


def among(review: Review, display: Display) -> Cells:
    """The cells on show, as the comparisons take them."""
    return tuple(display.cells(review).tolist()) if display.left_out(review) else None


def said(review: Review, table: pd.DataFrame, where: str = "") -> tuple[str, str]:
    """The headline and detail of a comparison of subgroups."""
    counted = beyond_blanks(review)
    slower = table[table["slower"]].sort_values("equal_gap", ascending=False)
    if slower.empty:
        done = "run out of time" if counted else "leave the end blank"
        none = f"no subgroup is shown to {done} more often than others of the same ability."
        one = table["column"].nunique() == 1
        sentence = capital(fitting(f"By {name(table['column'].iloc[0])}, " * one + none, none))
        bound = (
            f"A gap of {percentage_points(max(table['equal_gap_high'].max(), 0))} is not ruled out."
        )
        return sentence, paragraph(_explained(table), bound)
    row, did = slower.iloc[0], "ran out of time" if counted else "left the end blank"
    claim = f"{did} more often than others of the same ability"
    sentence = fitting(
        f"Examinees with {_who(row)} {claim}{where}.", f"{name(row.subgroup)} {claim}."
    )
    cost = f", which cost {points(row.points)} per examinee" if pd.notna(row.get("points")) else ""
    more = listed((_who(other) for _, other in slower.iloc[1:].iterrows()), 3)
    return sentence, paragraph(
        f"Of these {row.n:,} examinees{where}, {percent(row.share)} did{cost}. The gap is "
        f"{percentage_points(row.equal_gap)} (95% interval {100 * row.equal_gap_low:z.0f} to "
        f"{100 * row.equal_gap_high:z.0f}).",
        more and f"So did those with {more}.",
    )


def _explained(table: pd.DataFrame) -> str:
    """Why the subgroup with a higher share is not called slower."""
    higher = table[(table["gap_low"] > 0) | table["doubted"]].sort_values(["doubted", "gap"])
    if higher.empty:
        return ""
    row = higher.iloc[-1]
    cause = "Ability" if row.equal_gap_low <= 0 else "Chance or skipping"
    cause = "An ending that is harder for them" if row.doubted else cause
    return f"Those with {_who(row)} have a higher share. {cause} may explain it."


def _who(row: pd.Series) -> str:
    return f"{row.column} {name(row.subgroup)}"
