"""Signs of time pressure in the items that need no correction: residuals, fit and correlations."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.figures.curves import AXES
from speeddash.figures.intervals import interval_chart
from speeddash.figures.lines import Line
from speeddash.figures.scatter import scatter_chart
from speeddash.figures.series import series_chart
from speeddash.findings.caution import switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, listed, name, percentage_points
from speeddash.memo import remembered
from speeddash.methods.chain.item_fit import MOST_EXAMINEES
from speeddash.review import diagnostics
from speeddash.review.positions import shuffled
from speeddash.review.review import Review

RESIDUAL_HEADINGS = {
    "group": "Group",
    "item": "Item",
    "position": "Position",
    "n": "Examinees",
    "p_correct": "Correct",
    "residual": "Against everyone",
    "low": "95% low",
    "high": "95% high",
}
FIT_HEADINGS = {
    "item": "Item",
    "position": "Position",
    "chi_square": "Chi-square",
    "df": "Degrees of freedom",
    "p_value": "p",
    "misfit": "Fits poorly",
    "irt_chi_square": "Ordinary chi-square",
    "irt_p_value": "Ordinary p",
}

RESIDUALS = (
    "Each group's proportion correct on an item, minus that of everyone who was given it, as in "
    "Yamamoto's Figures 9 and 10. An item not reached counts as wrong. A group short of time falls "
    "toward the end; a weaker group is low throughout. With more than three groups, the chart "
    "shows a running mean of five items. An item's position is that on the longest form."
)
FIT = (
    "Examinees are binned by the chance of a right answer that their other answers predict, and "
    "the right answers in each bin are compared with that prediction. An item fits poorly when its "
    "p is below 0.05 divided by the number of items. Larger studies are sampled down to "
    f"{MOST_EXAMINEES:,} examinees, and an item with too few answers is not tested."
)
PASSAGES = (
    "The mean correlation of a passage's items with the score on all other items. Guessed answers "
    "correlate with nothing, so a low last passage is a hint of guessing, though a hard or an "
    "unusual passage looks the same."
)


_residuals = remembered(diagnostics.residuals)


def residuals(review: Review, display: Display) -> list[Finding]:
    if len(display.styles(review)) < 2 or shuffled(review.data):
        return []
    table = _residuals(review, display.columns(review))
    table = table[table["group"].isin(list(display.shown(review)))].reset_index(drop=True)
    groups = table.groupby("group", sort=False)["residual"]
    quarter = groups.transform("size") / 4
    first, last = (
        table[groups.cumcount(ascending=forward) < quarter].groupby("group")["residual"].mean()
        for forward in (True, False)
    )
    label = str(last.idxmin())
    before, after = (
        f"{percentage_points(gap)} {'above' if gap > 0 else 'below'}"
        for gap in (first[label], last[label])
    )
    finding = Finding(
        key="residuals",
        title="Proportion correct by group",
        sentence=f"In the last quarter, {name(label)} scores lowest, at {after} everyone.",
        detail=f"In the first quarter it was {before}.",
        table=table.rename(columns=RESIDUAL_HEADINGS),
        method=RESIDUALS,
        figure=lambda: _residual_chart(review, display, table),
        shares=tuple(RESIDUAL_HEADINGS.values())[4:],
    )
    return [finding]


def fit_of_items(review: Review, display: Display) -> list[Finding]:
    if not review.fit.scale or not review.scale.item_fit:
        return []
    fit = review.scale.item_fit()
    tested, poor = fit["p_value"].count(), fit[fit["misfit"]].sort_values("p_value")
    sentence = f"None of the {count(tested, 'item')} tested clearly departs from the model."
    detail = ""
    if len(poor):
        sentence = f"Of {count(tested, 'item')} tested, the model fits {len(poor)} poorly: "
        sentence += f"{listed(poor['item'])}."
    if not tested:
        sentence = "There are too few examinees to test the fit of any item."
    elif switching(review):
        detail = (
            f"The mean chi-square is {fit['chi_square'].mean():.1f}, against "
            f"{fit['irt_chi_square'].mean():.1f} when time is ignored."
        )
    columns = [key for key in FIT_HEADINGS if switching(review) or not key.startswith("irt_")]
    finding = Finding(
        key="item-fit",
        title="Item fit",
        sentence=sentence,
        detail=detail,
        table=fit[columns]
        .astype({"df": "Int64"})
        .rename(columns=FIT_HEADINGS)[: len(fit) * bool(tested)],
        method=FIT,
        figure=(lambda: _fit_chart(display, fit, list(poor.index))) if tested else None,
        whole=True,
    )
    return [finding]


def passages(review: Review, display: Display) -> list[Finding]:
    if not review.fit.scale:
        return []
    table = diagnostics.passage_correlations(review).dropna()
    if len(table) < 2:
        return []
    *earlier, last = table["item_rest"]
    low, high = min(earlier), max(earlier)
    others = (
        f"{low:.2f} to {high:.2f} for the others" if earlier[1:] else f"{low:.2f} for the first"
    )
    labels = table["first"] + " to " + table["last"]
    rows = pd.DataFrame(
        {"label": labels, "value": table["item_rest"], "low": np.nan, "high": np.nan}
    )
    headings = ["Passage", "First item", "Last item", "Items", "Correlation with the rest"]
    finding = Finding(
        key="passages",
        title="Item-total correlations by passage",
        sentence=(
            f"The last passage's items correlate {last:.2f} with the rest, against {others}."
        ),
        table=table.set_axis(headings, axis="columns"),
        method=PASSAGES,
        figure=lambda: interval_chart(display.theme, rows, None, "Mean correlation with the rest"),
        whole=True,
    )
    return [finding]


def _residual_chart(review: Review, display: Display, table: pd.DataFrame) -> Figure:
    styles, lines = display.styles(review), {}
    window = 5 if table["group"].nunique() > 3 else 1
    numbers = table[["position", "residual", "low", "high"]].to_numpy(dtype=float)
    for label, rows in table.groupby("group", sort=False).indices.items():
        x, y, *limits = numbers[rows].T
        smooth = np.convolve(np.pad(y, window // 2, "symmetric"), np.ones(window) / window, "valid")
        line = Line(str(label), styles[str(label)], x, smooth, *(limits if window == 1 else ()))
        lines[line.label] = [line]
    title = "Correct, against everyone"
    return series_chart(display.theme, lines, AXES["position"][0], title, display.colors(review))


def _fit_chart(display: Display, fit: pd.DataFrame, poor: list[int]) -> Figure:
    return scatter_chart(
        display.theme,
        fit["position"],
        fit["chi_square"] / fit["df"],
        AXES["position"][0],
        "Misfit (1 is as expected)",
        names=list(fit["item"]),
        identity=False,
        worst=poor,
    )
