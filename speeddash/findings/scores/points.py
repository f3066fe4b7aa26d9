"""What lack of time cost, in the programme's own points."""

import numpy as np
import pandas as pd

from speeddash.figures.intervals import interval_chart
from speeddash.figures.theme import SYMBOLS, Style
from speeddash.findings import words
from speeddash.findings.caution import bounded, cautions, hidden_design, no_sign
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import amount, condition, name, paragraph
from speeddash.review.cost.losses import has_losses
from speeddash.review.cost.points import (
    BANDS,
    EVERYONE,
    Estimate,
    bands,
    condition_losses,
    loss_if_any,
    mean_loss,
    points_lost,
)
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, NONE, Verdict

METHOD = (
    "Points lost are what the same examinees could expect to score with no time limit, minus what "
    "they did score, averaged over all examinees, short of time or not. The estimate counts what "
    "was found. Its 95% interval carries the band of the curve and the error of the examinees' "
    "own losses, and allows for hurrying and skipping that answers alone cannot confirm. "
    "Corrected figures describe the test; they are not scores to report."
)
BY_ABILITY = f"The bands are quarters of all examinees, by their score with time. {METHOD}"
AXIS = "Points lost per examinee"
NOTABLE = 0.1
"""In points. Smaller losses are not worth comparing."""
MOST_ON_A_SLIDE = 4
HEADINGS = {
    "group": "Condition",
    "band": "Ability",
    "n": "Examinees",
    "points": "Points lost",
    "low": "95% low",
    "high": "95% high",
}


def points(review: Review, display: Display) -> list[Finding]:
    """By condition and then by ability; for one condition, by ability alone."""
    if not has_losses(review):
        return []
    table = points_lost(review, display.columns(review))
    table = table[table["group"].isin(list(display.shown(review)))].reset_index(drop=True)
    if len(display.shown(review)) == 1:
        return [_points(review, display, table, table["band"])]
    overall = table[table["band"] == EVERYONE].drop(columns="band").reset_index(drop=True)
    by_band = table[table["band"] != EVERYONE].reset_index(drop=True)
    return [
        _points(review, display, overall, overall["group"]),
        _by_ability(review, display, by_band),
    ]


def lost(review: Review, display: Display, verdict: Verdict) -> str:
    """The loss per examinee in a few words: its upper limit, unless the limit is known to fail."""
    if not has_losses(review) or verdict.outcome == NONE:
        return ""
    loss = condition_losses(review, display.columns(review))[verdict.label]
    if verdict.outcome == FAILS:
        return words.points(loss.value)
    return f"at most {most(loss)}" if bounded(review) else ""


def most(loss: Estimate) -> str:
    """An upper limit, which rounding never turns into nothing."""
    return words.points(max(loss.high, 0.01))


def unproven(review: Review) -> bool:
    """Whether a model that counts guesses has looked, and found nobody out of time."""
    return review.method.clears and all(map(no_sign, review.sections.values()))


def cause(review: Review) -> str:
    """What the loss may be put down to."""
    if hidden_design(review):
        return "Stopping early"
    return "Lack of time" if review.method.sees_guessing else "Blanks at the end"


def interval(loss: Estimate) -> str:
    """The 95% interval of a loss, as a sentence; nothing while there is none."""
    return (
        ""
        if np.isnan(loss.low)
        else f"The 95% interval is {amount(loss.low)} to {amount(loss.high)}."
    )


def _points(review: Review, display: Display, table: pd.DataFrame, labels: pd.Series) -> Finding:
    rows = display.rows(review)
    loss = mean_loss(review, rows)
    if unproven(review) or (bounded(review) and amount(loss.value) == "0" and loss.high >= 0):
        sentence = f"Lack of time cost at most {most(loss)} per examinee."
        detail = "No loss is shown, and there may be none."
    else:
        sentence = f"{cause(review)} cost {words.points(loss.value)} per examinee."
        each = words.points(loss_if_any(review, rows))
        own = f"Those who ran out of time lost {each} each." if amount(loss.value) != "0" else ""
        detail = paragraph(interval(loss), own, _spread(table, labels), _rival(review, display))
    drawn = table.assign(label=labels, value=table["points"])
    styles = None if "band" in table else display.styles(review)
    return Finding(
        key="points-lost",
        title="Points lost to time",
        sentence=sentence,
        detail=detail,
        warnings=cautions(review),
        table=_headed(table),
        method=BY_ABILITY if "band" in table else METHOD,
        figure=lambda: interval_chart(display.theme, drawn, styles, AXIS),
        slide=True,
    )


def _by_ability(review: Review, display: Display, table: pd.DataFrame) -> Finding:
    quarters = bands(review, display.rows(review))
    losses = {band.lower(): mean_loss(review, rows) for band, rows in quarters.items()}
    if unproven(review):
        highest = most(max(losses.values(), key=lambda loss: loss.high))
        sentence, detail = f"At any level of ability, lack of time cost at most {highest} each.", ""
    else:
        ends = {band: losses[band] for band in (next(reversed(losses)), next(iter(losses)))}
        costs = (f"the {band} {words.points(loss.value)}" for band, loss in ends.items())
        sentence = f"By ability, {cause(review).lower()} cost {' and '.join(costs)}."
        spans = " and ".join(f"{amount(loss.low)} to {amount(loss.high)}" for loss in ends.values())
        detail = f"The 95% intervals are {spans} per examinee." if review.has_intervals else ""
    theme = display.theme
    looks = map(Style, theme.palette.order[1:], ["solid"] * len(BANDS), SYMBOLS)
    styles = dict(zip(BANDS, looks, strict=True))
    drawn = table.assign(label=table["group"], series=table["band"], value=table["points"])
    return Finding(
        key="points-by-ability",
        title="Points lost, by ability",
        sentence=sentence,
        detail=detail,
        warnings=cautions(review),
        table=_headed(table),
        method=BY_ABILITY,
        figure=lambda: interval_chart(theme, drawn, styles, AXIS),
        slide=table["group"].nunique() <= MOST_ON_A_SLIDE and not unproven(review),
    )


def _spread(table: pd.DataFrame, labels: pd.Series) -> str:
    """The least and the most, of conditions or of bands, if they clearly differ."""
    ranked = table.assign(label=labels)[labels != EVERYONE].sort_values("points")
    least, greatest = ranked.iloc[0], ranked.iloc[-1]
    if not least.high < greatest.low or greatest.points < NOTABLE:
        return ""
    one, other = (
        f"the {row.label.lower()} of ability" if "band" in table else name(row.label)
        for row in (least, greatest)
    )
    low, high = amount(least.points), amount(greatest.points)
    return f"The mean runs from {low} in {one} to {high} in {other}."


def _rival(review: Review, display: Display) -> str:
    """Said where another explanation at least halves the lower limit of the share."""
    claimed, cells = review.claim, display.cells(review)
    low, own = (c.by_share(cells, 1.0).limits[0][0] for c in (claimed.curves, claimed.unopposed))
    return "Much of that may have another cause than time." if low < own / 2 else ""


def _headed(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(group=table["group"].map(condition)).rename(columns=HEADINGS)
