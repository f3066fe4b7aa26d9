"""What ignoring time does to the items: to percent correct, to difficulty and to slope."""

import numpy as np
import pandas as pd

from speeddash.figures.scatter import scatter_chart, shift_chart
from speeddash.findings.caution import cautions, no_guessing, switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, percent, percentage_points
from speeddash.review.anchors import LEAST_SLOPE
from speeddash.review.diagnostics import expected_correct
from speeddash.review.positions import shuffled
from speeddash.review.review import Review

WORDS = {
    "b": ("difficulty", "harder", "easier"),
    "a": ("slope", "more discriminating", "less discriminating"),
}
NOTICEABLE, NOTICEABLE_SHARE = 0.05, 0.01
"""A smaller change in a slope or a difficulty, or in the share correct, names no item."""
LATE = 0.2
"""The part of the test whose items are called late."""
FEW_ANSWERS = 50
NOISE = "There is no clear sign of guessing or haste, so these differences may be noise."

SHIFT = (
    "Each item's percent correct over all examinees under an ordinary calibration, minus that once "
    "lack of time is allowed for. Both treat items that were not reached as not presented, so this "
    "is what guessing and haste do. For an item with partial credit it is the share of its points."
)
SCATTER = (
    "Ordinary estimates are the same item curves fitted with no switching, on a scale where all "
    "examinees together have mean 0 and standard deviation 1. An item on the dashed line is "
    "untouched. Both fits treat items that were not reached as not presented, so only guessing "
    "moves an item off it. The items that moved most are named, and lead the table. One that is "
    "far from all the others stands at the edge, with its true values."
)


def shift(review: Review, display: Display) -> list[Finding]:
    if not switching(review) or shuffled(review.data):
        return []
    items, (ordinary, corrected) = review.scale.items(), expected_correct(review)
    change = pd.Series(ordinary - corrected)
    moved = _ranked(change, NOTICEABLE_SHARE)
    figures = {"Correct, ordinary": ordinary, "Correct, corrected": corrected, "Shift": change}
    detail = ""
    if moved:
        most = moved[0]
        detail = (
            f"Item {items['item'][most]} moves most: {percent(ordinary[most])} correct, against "
            f"{percent(corrected[most])} without guessing and haste.{_thin(review, most)}"
        )
    finding = Finding(
        key="shift",
        title="Shift in percent correct, by position",
        sentence=_shifted(review, items["position"], change),
        detail=detail,
        warnings=cautions(review),
        table=_table(review, figures, change),
        method=SHIFT,
        figure=lambda: shift_chart(
            display.theme,
            items["position"],
            change,
            "Shift in percent correct",
            names=review.data.item_names,
            worst=moved,
        ),
        slide=True,
        shares=tuple(figures),
        whole=True,
    )
    return [finding] if change.notna().any() else []


def scatterplots(review: Review, display: Display) -> list[Finding]:
    return [_scatter(review, display, column) for column in WORDS] if switching(review) else []


def _scatter(review: Review, display: Display, column: str) -> Finding:
    items, (noun, up, down) = review.scale.items(), WORDS[column]
    corrected, ordinary = items[column], items[f"irt_{column}"]
    change = ordinary - corrected
    moved = _ranked(change, NOTICEABLE)
    sentence, detail = f"Allowing for time changes no item's {noun} by as much as {NOTICEABLE}.", ""
    if moved:
        most, name = moved[0], items["item"][moved[0]]
        sentence = (
            f"Ignoring time moves {noun} most for item {name}, which looks "
            f"{up if change[most] > 0 else down} by {abs(change[most]):.2f}."
        )
        detail = f"{count(len(moved), 'item')} of {change.count():,} moved by {NOTICEABLE} or more."
        if column == "b" and items[["a", "irt_a"]].loc[most].min() < LEAST_SLOPE:
            detail += (
                " The slope of that item is so flat that a few answers move its difficulty far."
            )
        detail += _thin(review, most)
    figures = {f"Ordinary {noun}": ordinary, f"Corrected {noun}": corrected, "Difference": change}
    return Finding(
        key=noun,
        title=f"Item {noun}, ordinary against corrected",
        sentence=sentence,
        detail=detail,
        warnings=(NOISE,) * bool(moved and _noise(review)) + cautions(review),
        table=_table(review, figures, change),
        method=SCATTER,
        figure=lambda: scatter_chart(
            display.theme,
            corrected,
            ordinary,
            f"{noun.capitalize()}, corrected for time",
            f"Ordinary {noun}",
            names=review.data.item_names,
            position=None if shuffled(review.data) else items["position"],
            worst=moved,
        ),
        slide=True,
        whole=True,
    )


def _shifted(review: Review, position: pd.Series, change: pd.Series) -> str:
    if not (change.abs() >= NOTICEABLE_SHARE).any():
        return "Guessing and haste move no item's percent correct by as much as 1 percentage point."
    if _noise(review):
        return NOISE
    reached = position[change.notna()]
    late = change[reached.index[reached > (1 - LATE) * reached.max()]]
    if abs(typical := float(np.mean(late))) < NOTICEABLE_SHARE:
        return "Guessing and haste hardly change the percent correct of a typical late item."
    way = "lower" if typical < 0 else "raise"
    return (
        f"Guessing and haste {way} percent correct on the last {count(len(late), 'item')} by "
        f"{percentage_points(typical)} on average."
    )


def _noise(review: Review) -> bool:
    """Whether nothing was found that could have moved an item."""
    if review.fit.needs and review.has_intervals:
        return not review.speeded and not review.curve["gave_up"].gt(NOTICEABLE_SHARE).any()
    return no_guessing(review)


def _thin(review: Review, item: int) -> str:
    data = review.data
    answers = int((data.answered & (data.item == item))[data.included].sum())
    return f" Only {count(answers, 'examinee')} answered it." * (answers < FEW_ANSWERS)


def _ranked(change: pd.Series, least: float) -> list[int]:
    """The items that moved at least so much, farthest first: for sentence, plot and table alike."""
    size = change.abs().sort_values(ascending=False, kind="stable")
    return list(size.index[size >= least])


def _table(review: Review, figures: dict, change: pd.Series) -> pd.DataFrame:
    data = review.data
    where = {} if shuffled(data) else {"Position": data.positions}
    table = pd.DataFrame({"Item": data.item_names} | where | figures)
    return table.loc[_ranked(change.fillna(0), 0)].reset_index(drop=True)
