"""Every item's estimates in one table."""

from speeddash.figures.scatter import scatter_chart
from speeddash.findings.caution import switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count
from speeddash.review.anchors import LEAST_SLOPE
from speeddash.review.positions import shuffled
from speeddash.review.review import Review

HEADINGS = {
    "item": "Item",
    "position": "Position",
    "passage": "Passage",
    "points": "Points",
    "pretest": "Pretest",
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
METHOD = (
    "Correct is the share right among those who reached the item; with partial credit, the share "
    "of its points. Slopes and difficulties are those of the logistic curve with the constant 1.7, "
    "and errors are standard errors. The floor is the lowest chance of a right answer while "
    "working. An item set aside keeps its position."
)


def item_table(review: Review, display: Display) -> list[Finding]:
    if not review.fit.scale:
        return []
    data = review.data
    items = review.items if review.has_intervals else review.scale.items()
    items = items.assign(pretest=data.items["pretest"])
    if data.items["points"].ne(1).any():
        items["points"] = data.items["points"]
    if shuffled(data):
        items = items.drop(columns="position")
    calibrated = "all" if items["b"].notna().all() else f"{items['b'].count():,}"
    steady = items[items["a"] >= LEAST_SLOPE].set_index("item")["b"].dropna()
    ends = (
        f"The easiest is {steady.idxmin()}, and the hardest {steady.idxmax()}."
        if len(steady)
        else ""
    )
    columns = [column for column in HEADINGS if column in items and items[column].any()]
    finding = Finding(
        key="item-table",
        title="Every item",
        sentence=f"Of {count(len(items), 'item')}, {calibrated} were calibrated.",
        detail=ends,
        table=items[columns].rename(columns=HEADINGS),
        method=METHOD,
        figure=None
        if switching(review)
        else lambda: scatter_chart(
            display.theme,
            items["b"],
            items["a"],
            "Difficulty",
            "Slope",
            names=data.item_names,
            position=items.get("position"),
            identity=False,
            worst=list(items["a"].nsmallest(3).index),
        ),
        shares=("Correct",),
        whole=True,
    )
    return [finding]
