"""The time-limit model's account of items, and whether the model fits."""

import numpy as np
import pandas as pd

from speeddash.figures.scatter import scatter_chart
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, listed, p_value, paragraph
from speeddash.methods.time_limit.tables import MISFIT
from speeddash.review.review import Review

NOTICEABLE = 0.5
"""In logits: an item that half get right would seem to be one that 38% do."""
LEVEL = 0.05

DIFFICULTY = (
    "Difficulties are those of the Rasch model, by conditional maximum likelihood over the items "
    "that each examinee finished, with skipped items wrong. They sum to zero, and errors are "
    "standard errors. The other estimate scores unreached items as wrong, and is equated on the "
    "quarter of the items that most examinees reached. An item on the dashed line is untouched."
)
FIT = (
    "Infit and outfit are mean squared residuals, from the chance of a right answer given each "
    "examinee's score. Both are 1 for an item that fits; above 1, it tells abler from weaker "
    f"examinees less well than the others. An item is flagged if its infit is more than {MISFIT} "
    "from 1 and by more than chance, allowing for the number of items."
)
ANDERSEN = (
    "Andersen's likelihood-ratio test estimates the difficulties again in each part of the sample: "
    "below and above the median share right, below and above the median speed, and in each group. "
    "Each p allows for small parts by Bartlett's correction. "
    f"The {LEVEL:.0%} level is shared among the tests. With thousands of examinees, a difference "
    "too small to matter is significant. The shares that left blanks do not depend on this fit."
)
MEANING = {
    "score": "items differ in slope, or can be guessed",
    "speed": "the fast and the slow find different items hard",
    "group": "the groups find different items hard",
}


def items(review: Review, display: Display) -> list[Finding]:
    if not review.fit.speeds:
        return []
    return [_difficulties(review, display, review.fit.speeds.alpha), _item_fit(review, display)]


def model_fit(review: Review, display: Display) -> list[Finding]:
    if not (review.fit.speeds and review.fit.speeds.tests):
        return []
    tests = review.fit.speeds.tests
    rejected = [test for test in tests if test.p_value < LEVEL / len(tests)]
    splits = listed(f"by {test.split}" for test in tests)
    sentence = f"Split {splits}, examinees do not differ clearly on how hard the items are."
    if rejected:
        sentence = "The Rasch model does not hold exactly, so read fluidity as approximate."
    found = [f"Split by {t.split} ({p_value(t.p_value)}), {MEANING[t.split]}." for t in rejected]
    table = pd.DataFrame(
        [(test.split, test.parts, test.statistic, test.df, test.p_value) for test in tests],
        columns=["Split by", "Parts", "Chi-square", "Degrees of freedom", "p"],
    )
    title, detail = "Does the model fit?", paragraph(*found)
    return [Finding("andersen", title, sentence, table, ANDERSEN, detail=detail, whole=True)]


def _difficulties(review: Review, display: Display, alpha: float) -> Finding:
    table = review.items
    shift = (table["ordinary_difficulty"] - table["difficulty"]) / alpha
    ranked = list(shift.sort_values(ascending=False, kind="stable").index)
    harder = [item for item in ranked if shift[item] > NOTICEABLE]
    sentence = "Scoring unreached items as wrong makes no item look much harder than it is."
    detail = []
    if harder:
        worst = table.loc[harder[0]]
        sentence = f"Scoring unreached items as wrong makes {len(harder)} look clearly harder."
        detail.append(
            f"{worst['item']} moves most, from {worst['difficulty']:z.1f} to "
            f"{worst['ordinary_difficulty']:z.1f}."
        )
    if missing := list(table["item"][table["difficulty"].isna()]):
        detail.append(f"There is no estimate for {listed(missing)}.")
    headings = {
        "item": "Item",
        "position": "Position",
        "reached": "Reached by",
        "p_correct": "Correct",
        "difficulty": "Difficulty",
        "difficulty_se": "Error",
        "ordinary_difficulty": "With unreached as wrong",
    } | ({"set_aside": "Set aside"} if missing else {})
    return Finding(
        key="difficulties",
        title="Difficulty, with and without the unreached",
        sentence=sentence,
        detail=paragraph(*detail),
        table=table.loc[ranked, list(headings)].rename(columns=headings).reset_index(drop=True),
        method=DIFFICULTY,
        figure=lambda: scatter_chart(
            display.theme,
            table["difficulty"],
            table["ordinary_difficulty"],
            "Difficulty among those who reached the item",
            "With unreached scored as wrong",
            names=table["item"].tolist(),
            position=table["position"],
            worst=harder,
        ),
        slide=True,
        whole=True,
        shares=("Correct",),
    )


def _item_fit(review: Review, display: Display) -> Finding:
    table = review.items.dropna(subset="difficulty").reset_index(drop=True)
    worst = [int(row) for row in np.argsort(-abs(table["infit"] - 1)) if table["misfit"][row]]
    sentence = f"None of the {len(table)} items clearly departs from the Rasch model."
    if worst:
        sentence = (
            f"Clearly off the Rasch model: {listed(table['item'][worst])}, "
            f"{count(len(worst), 'item')} of {len(table)}."
        )
    headings = {
        "item": "Item",
        "position": "Position",
        "infit": "Infit",
        "infit_se": "Infit error",
        "outfit": "Outfit",
        "misfit": "Flagged",
    }
    return Finding(
        key="item-fit",
        title="Item fit",
        sentence=sentence,
        table=table[list(headings)].rename(columns=headings),
        detail="Check the key and the wording." * bool(worst),
        whole=True,
        method=FIT,
        figure=lambda: scatter_chart(
            display.theme,
            table["position"],
            table["infit"],
            "Position in the test",
            "Infit (1 is a perfect fit)",
            names=table["item"].tolist(),
            position=table["reached"],
            shade_title="Examinees who reached it",
            identity=False,
            worst=worst,
        ),
    )
