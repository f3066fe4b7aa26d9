"""What ignoring time does to the items' slopes and difficulties."""

import numpy as np
import pandas as pd

from speeddash.figures.scatter import scatter_chart
from speeddash.findings.caution import caution, no_guessing, switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count
from speeddash.review.anchors import LEAST_SLOPE
from speeddash.review.review import Review

HEADINGS = {
    "item": "Item",
    "position": "Position",
    "passage": "Passage",
    "p_correct": "Correct",
    "item_rest": "Correlation with the rest",
    "b": "Difficulty",
    "b_se": "Difficulty error",
    "irt_b": "Ordinary difficulty",
    "a": "Slope",
    "a_se": "Slope error",
    "irt_a": "Ordinary slope",
    "floor": "Floor",
}
WORDS = {
    "b": ("difficulty", "harder", "easier"),
    "a": ("slope", "more discriminating", "less discriminating"),
}
NOTICEABLE = 0.05
"""A smaller change in a slope or a difficulty is not worth naming an item for."""
FARTHEST = 5
"""A difficulty beyond this, where there are no examinees, is an accident of a flat slope."""

SCATTER = (
    "Ordinary estimates are the same item curves fitted with no switching, on a scale where all "
    "examinees together have mean 0 and standard deviation 1. An item on the dashed line is "
    "untouched. Both fits treat items that were not reached as not presented, so only guessing "
    "moves an item off it. The items that moved most are named. An item with a difficulty beyond "
    f"±{FARTHEST} says next to nothing about ability, and is in the table only."
)
TABLE = (
    "Correct is the share right among those who reached the item. Slopes and difficulties are "
    "those of the logistic curve with the constant 1.7, and errors are standard errors. The floor "
    "is the lowest chance of a right answer while working. An item set aside keeps its position."
)


def corrected_items(review: Review, display: Display) -> list[Finding]:
    return [_scatter(review, display, column) for column in WORDS] if switching(review) else []


def item_table(review: Review, display: Display) -> list[Finding]:
    if not review.fit.scale:
        return []
    items = review.items if review.has_intervals else review.scale.items()
    calibrated = "all" if items["b"].notna().all() else items["b"].count()
    sentence = f"Of {len(items)} items, {calibrated} were calibrated."
    if len(steady := items[items["a"] >= LEAST_SLOPE].set_index("item")["b"]):
        sentence += f" The easiest is {steady.idxmin()}, and the hardest {steady.idxmax()}."
    columns = [column for column in HEADINGS if column in items and items[column].any()]
    finding = Finding(
        key="item-table",
        title="Every item",
        sentence=sentence + ("" if switching(review) else caution(review)),
        table=items[columns].rename(columns=HEADINGS),
        method=TABLE,
        figure=None
        if switching(review)
        else lambda: scatter_chart(
            display.theme,
            items["b"],
            items["a"],
            "Difficulty",
            "Slope",
            names=review.data.item_names,
            position=items["position"],
            identity=False,
            worst=list(items["a"].nsmallest(3).index),
        ),
        shares=("Correct",),
    )
    return [finding]


def _scatter(review: Review, display: Display, column: str) -> Finding:
    items, noun = review.scale.items(), WORDS[column][0]
    corrected, ordinary = items[column], items[f"irt_{column}"]
    shift = ordinary - corrected
    placed = (items[["b", "irt_b"]].abs() <= FARTHEST).all(axis="columns")
    moved = shift[placed].abs().sort_values(ascending=False)
    table = {
        "Item": items["item"],
        "Position": items["position"],
        f"Ordinary {noun}": ordinary,
        f"Corrected {noun}": corrected,
        "Difference": shift,
    }
    return Finding(
        key=noun,
        title=f"Item {noun}, ordinary against corrected",
        sentence=_sentence(review, shift[placed], column) + caution(review),
        table=pd.DataFrame(table),
        method=SCATTER,
        figure=lambda: scatter_chart(
            display.theme,
            corrected.where(placed),
            ordinary,
            f"{noun.capitalize()}, corrected for time",
            f"Ordinary {noun}",
            names=review.data.item_names,
            position=items["position"],
            worst=list(moved.index[moved >= NOTICEABLE]),
        ),
        slide=True,
    )


def _sentence(review: Review, shift: pd.Series, column: str) -> str:
    items, (noun, up, down) = review.scale.items(), WORDS[column]
    if not (shift.abs() >= NOTICEABLE).any():
        return f"Allowing for time changes no item's estimated {noun} by as much as {NOTICEABLE}."
    most = shift.index[int(shift.abs().argmax())]
    if no_guessing(review):
        return (
            f"There is no clear sign of guessing that could distort {noun}, so these differences "
            f"may be noise. The largest is {abs(shift[most]):.2f}, for {items['item'][most]}."
        )
    late = shift[items["position"][shift.index].nlargest(max(len(shift) // 5, 1)).index]
    largest = f"{items['item'][most]}, which looks {up if shift[most] > 0 else down}"
    largest = f"The estimate moves most for {largest} by {abs(shift[most]):.2f}."
    if abs(typical := np.median(late)) < NOTICEABLE:
        return f"Ignoring time hardly changes the {noun} of a typical late item. {largest}"
    return (
        f"Ignoring time makes the last {count(len(late), 'item')} look "
        f"{up if typical > 0 else down}, typically by an estimated {abs(typical):.2f}. {largest}"
    )
