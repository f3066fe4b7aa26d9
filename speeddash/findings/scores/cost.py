"""What lack of time cost: points, passes, and items that can no longer serve as anchors."""

import numpy as np
import pandas as pd

from speeddash.errors import InputError
from speeddash.figures.intervals import interval_chart
from speeddash.figures.theme import SYMBOLS, Style
from speeddash.findings.caution import caution, no_sign
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import between, count, listed, name, percent
from speeddash.review import anchors as anchor_items
from speeddash.review.cost import BANDS, EVERYONE, passes_lost, points_lost
from speeddash.review.review import Review
from speeddash.review.skipping import skipped_share
from speeddash.review.verdict import guessing_doubt, guessing_found

NOT_SCORES = "Corrected figures describe the test; they are not scores to report."
POINTS_METHOD = (
    "Points lost are the number right that the same examinees could expect had they worked on "
    "every item, minus what they can expect from guessing or leaving blanks after their switch "
    "point, averaged over all examinees, hurried or not. The 95% interval carries the band of the "
    "curve, the error of the items, and the doubt about the ability of those who switched. "
    f"Hurrying before the switch is not counted. {NOT_SCORES}"
)
BANDS_METHOD = (
    "The bands are quarters of all examinees by corrected ability. Each examinee is shared among "
    f"the bands in proportion to the chance of belonging there. {POINTS_METHOD}"
)
PASSES_METHOD = (
    "Passes lost are those who would be expected to reach the cut score had they worked on every "
    "item, but did not, minus those whom lucky guesses carried over it. The cut score stays as it "
    "is; a cut that was set under the same time pressure already allows for some of the loss. "
    f"The interval is made like that of the points lost. {NOT_SCORES}"
)
ANCHORS_METHOD = (
    "An anchor links two forms by having the same difficulty in both. Guesses make a late item "
    "look harder than it would be earlier in another form. The shift is the ordinary difficulty "
    "minus the corrected one, in SDs of ability, with an interval from the band of the curve. An "
    "item is unfit when guessing was found and its shift is {most} or more, with an interval above "
    "zero. Both calibrations leave out items that were not reached; the last column is the further "
    "shift, up to 3, in a calibration that scores them as wrong. An item with a slope under "
    f"{anchor_items.LEAST_SLOPE} has no steady difficulty, and gets no shift."
)
_MOST_ITEMS = 12


def cost(review: Review, display: Display) -> list[Finding]:
    """Points lost by condition and by ability, and passes lost once there is a cut score."""
    if not (review.fit.scale and review.converged):
        return []
    table = _shown(points_lost(review, display.columns(review)), review, display)
    overall = points_lost(review, ())
    findings = [_points(review, display, table, overall)]
    if table["group"].nunique() > 1:
        findings.append(_points_by_ability(review, display, table, overall))
    if display.cut_score is not None:
        findings.append(_passes(review, display, display.cut_score))
    return findings


def anchors(review: Review, display: Display) -> list[Finding]:
    if not (review.fit.scale and review.converged and review.has_intervals):
        return []
    table, most = anchor_items.anchors(review), anchor_items.LARGEST_SHIFT
    worst = table.dropna(subset="shift").sort_values(["unfit", "shift"], ascending=False)
    unfit = worst.loc[worst["unfit"], "item"]
    if guessing_doubt(review):
        sentence = f"Whether guesses spoil any item as an anchor cannot be told.{caution(review)}"
    elif len(unfit):
        verb = "is unfit as an anchor" if len(unfit) == 1 else "are unfit as anchors"
        sentence = (
            f"{count(len(unfit), 'item')} {verb}, looking harder by {most} SD or more because of "
            f"guesses: {listed(unfit)}."
        )
    else:
        sentence = "No item is shown to be unfit as an anchor because of guesses."
        if guessing_found(review) and (unsure := int((table["high"] >= most).sum())):
            sentence += f" For {count(unsure, 'item')} the interval does not rule it out."
    if by_blanks := int(((table["blank_shift"] >= most) & ~table["unfit"]).sum()):
        sentence += f" Scoring not-reached items as wrong would spoil {by_blanks:,}"
        sentence += " more." if len(unfit) else "."

    rows, theme = worst.head(_MOST_ITEMS), display.theme
    rows = rows.assign(
        label=rows["item"] + np.where(rows["unfit"], ": unfit", ""), value=rows["shift"]
    )
    styles = dict(zip(rows["label"], map(theme.style, rows["unfit"].astype(int)), strict=True))
    title = f"How much harder the most shifted items look (SD; the line is at {most})"
    headings = {
        "item": "Item",
        "position": "Position",
        "irt_b": "Ordinary difficulty",
        "b": "Corrected difficulty",
        "shift": "Shift",
        "low": "Low",
        "high": "High",
        "unfit": "Unfit as an anchor",
        "not_reached": "Not reached",
        "blank_shift": "Shift if scored wrong",
    }
    finding = Finding(
        key="anchors",
        title="Items unfit as anchors",
        sentence=sentence,
        table=table.rename(columns=headings),
        method=ANCHORS_METHOD.format(most=most),
        figure=(lambda: interval_chart(theme, rows, styles, title, reference=most))
        if guessing_found(review)
        else None,
        slide=len(unfit) > 0,
        shares=("Not reached",),
    )
    return [finding]


def _points(
    review: Review, display: Display, table: pd.DataFrame, overall: pd.DataFrame
) -> Finding:
    several, total = table["group"].nunique() > 1, overall.iloc[0]
    table = table[table["band"] == EVERYONE] if several else table
    if _unproven(review):
        sentence = f"No loss is shown: lack of time cost at most {_amount(total.high)} points each."
    else:
        spread = _spread(table if several else table.iloc[1:], several)
        sentence = f"{_cause(review)} cost {_with_interval(total)} per examinee{spread}."
    rows = table.assign(label=table["group" if several else "band"], value=table["points"])
    styles = display.styles(review) if several else None
    return Finding(
        key="points-lost",
        title="Points lost to time",
        sentence=f"{sentence} {NOT_SCORES}",
        table=_points_table(table),
        method=POINTS_METHOD if several else BANDS_METHOD,
        figure=lambda: interval_chart(display.theme, rows, styles, "Points lost per examinee"),
        slide=True,
    )


def _points_by_ability(
    review: Review, display: Display, table: pd.DataFrame, overall: pd.DataFrame
) -> Finding:
    table, lowest, highest = table[table["band"] != EVERYONE], overall.iloc[1], overall.iloc[-1]
    if _unproven(review):
        most = _amount(overall["high"].max())
        sentence = f"No loss is shown at any level of ability: at most {most} points each."
    else:
        sentence = (
            f"{_cause(review)} cost the ablest quarter {_with_interval(highest)} each, and the "
            f"weakest quarter {_with_interval(lowest)}."
        )
    theme = display.theme
    styles = dict(
        zip(BANDS, map(Style, theme.palette.order[1:], ["solid"] * 4, SYMBOLS), strict=True)
    )
    rows = table.assign(label=table["group"], series=table["band"], value=table["points"])
    return Finding(
        key="points-by-ability",
        title="Points lost, by ability",
        sentence=sentence,
        table=_points_table(table),
        method=BANDS_METHOD,
        figure=lambda: interval_chart(theme, rows, styles, "Points lost per examinee"),
        slide=table["group"].nunique() <= 4 and not _unproven(review),
    )


def _passes(review: Review, display: Display, cut: float) -> Finding:
    key, title = "passes-lost", "Passes lost to time"
    try:
        table = _shown(passes_lost(review, cut, display.columns(review)), review, display)
    except InputError as error:
        return Finding(key, title, str(error), pd.DataFrame(), PASSES_METHOD)
    total = passes_lost(review, cut, ()).iloc[0]
    at = f"At a cut score of {f'{100 * cut:g}%' if cut < 1 else f'{cut:g}'}"
    sentence = f"{at}, {percent(total.passed)} passed"
    if _unproven(review):
        sentence += f". No loss is shown: at most {percent(total.high)} more would have with time."
    elif total.lost <= 0:
        sentence += ", and no more would be expected to with time."
    else:
        sentence += (
            f". {_cause(review)} cost another {percent(total.lost)} their pass"
            f"{between(max(total.low, 0), total.high)}, about {total.lost * total.n:,.0f} of "
            f"{total.n:,} examinees."
        )
    if cut >= 1 and np.ptp(review.groups.cell_length):
        sentence += " The forms differ in length: enter 0.6 for 60% of each."
    rows = table.assign(label=table["group"], value=table["lost"])
    shares = {"passed": "Passed", "lost": "Passes lost", "low": "Low", "high": "High"}
    table = table.assign(people=(table["lost"] * table["n"]).round().astype(int))
    headings = {"group": "Condition", "n": "Examinees", "people": "Examinees who lost a pass"}
    axis = "Share of examinees who lost a pass"
    return Finding(
        key=key,
        title=title,
        sentence=sentence,
        table=table.rename(columns=headings | shares),
        method=PASSES_METHOD,
        figure=(lambda: interval_chart(display.theme, rows, display.styles(review), axis, True))
        if len(rows) > 1
        else None,
        slide=True,
        shares=tuple(shares.values()),
    )


def _spread(table: pd.DataFrame, conditions: bool) -> str:
    """The least and the most, of conditions or of ability bands, if they clearly differ."""
    table = table.sort_values("points")
    least, most = table.iloc[0], table.iloc[-1]
    if not least.high < most.low:
        return ""
    one, other = (
        name(row.group) if conditions else f"the {row.band.lower()}" for row in (least, most)
    )
    return f", from {_amount(least.points)} in {one} to {_amount(most.points)} in {other}"


def _unproven(review: Review) -> bool:
    """Whether a model that counts guesses has looked, and found nobody out of time."""
    return no_sign(review) and guessing_doubt(review) is None


def _cause(review: Review) -> str:
    if not review.method.sees_guessing:
        return "Blanks at the end, guesses not counted,"
    if guessing_doubt(review):
        return "By a model that may mistake hard items for guessing, lack of time"
    cells = np.arange(len(review.groups.cell_size))
    if skipped_share(review, cells, 1.0) > review.curves.by_share(cells, 1.0).affected[0] / 4:
        return "Lack of time, or skipping the last items,"
    return "Lack of time" if review.has_intervals else "At a first estimate, lack of time"


def _shown(table: pd.DataFrame, review: Review, display: Display) -> pd.DataFrame:
    return table[table["group"].isin(list(display.shown(review)))].reset_index(drop=True)


def _amount(points: float) -> str:
    return f"{points:z.2f}" if abs(points) < 0.095 else f"{points:.1f}"


def _with_interval(row: pd.Series) -> str:
    limits = "" if np.isnan(row.low) else f" ({_amount(row.low)} to {_amount(row.high)})"
    return f"{_amount(row.points)} points{limits}"


def _points_table(table: pd.DataFrame) -> pd.DataFrame:
    headings = {"group": "Condition", "band": "Ability", "n": "Examinees", "points": "Points lost"}
    table = table.assign(n=table["n"].round().astype(int)).reset_index(drop=True)
    return table.rename(columns=headings | {"low": "Low", "high": "High"})
