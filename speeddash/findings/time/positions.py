"""Pace and accuracy from the start of the test to its end."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.time.split import Split, has_order
from speeddash.findings.words import amount, paragraph, percent
from speeddash.review.pace.answers import Tally
from speeddash.review.pace.cohorts import ratio
from speeddash.review.review import Review

POSITION = "Position in the test"
FEWEST = 5
"""A position with fewer answers has no figure."""
MOST_ANSWERED = 0.75
"""With less of the last quarter answered, its figures describe other people than the first's."""
CONFOUNDED = "Items differ, so a change may come from the items and not from the clock."

PACE = (
    "The typical time is the geometric mean of the seconds spent on answered items, which a few "
    "very long visits do not sway. People also speed up as they get used to a test, so a quicker "
    "ending need not be hurrying."
)
ACCURACY = (
    "The share of the credit earned on the items that were answered. Blanks are left out, so a "
    "fall shows guessing, haste or harder items, and never items that were not reached."
)


def pace(review: Review, display: Display) -> list[Finding]:
    if not has_order(review, display):
        return []
    split = Split(review, display)
    first, last = _ends(split.together().seconds)
    sentence = (
        f"A typical answer took {amount(first[1])} seconds in the {first[0]} quarter of the test, "
        f"and {amount(last[1])} in the {last[0]}."
    )
    quarters = np.array([one.seconds for one in split.tallies(quarters=True)])
    top = split.highest(quarters[:, 0] / quarters[:, -1])
    change = top and "The quickest ending, against its start: {}, from {} to {} seconds.".format(
        top[0], *map(amount, quarters[top[1], [0, -1]])
    )
    table, lines = _by_position(split, "Typical seconds", lambda one: (one.timed, one.seconds))
    finding = Finding(
        key="pace",
        title="Pace by position",
        sentence=sentence,
        detail=paragraph(change, _thinned(split), _confounded(review)),
        warnings=split.warnings,
        table=table,
        method=PACE,
        figure=lambda: split.chart(lines, POSITION, "Typical seconds", y_format=".1~f"),
        slide=True,
    )
    return [finding] if lines else []


def accuracy(review: Review, display: Display) -> list[Finding]:
    if not has_order(review, display):
        return []
    split = Split(review, display)
    first, last = _ends(split.together().correct)
    sentence = (
        f"Answers were {percent(first[1])} correct in the {first[0]} quarter of the test, and "
        f"{percent(last[1])} in the {last[0]}."
    )
    quarters = np.array([one.correct for one in split.tallies(quarters=True)])
    top = split.highest(quarters[:, 0] - quarters[:, -1])
    change = top and "The weakest ending, against its start: {}, from {} to {}.".format(
        top[0], *map(percent, quarters[top[1], [0, -1]])
    )
    table, lines = _by_position(split, "Correct", lambda one: (one.answered, one.correct))
    finding = Finding(
        key="accuracy",
        title="Accuracy by position",
        sentence=sentence,
        detail=paragraph(change, _thinned(split), _confounded(review)),
        warnings=split.warnings,
        table=table,
        method=ACCURACY,
        figure=lambda: split.chart(lines, POSITION, "Correct, of those answered"),
        slide=True,
        shares=("Correct",),
    )
    return [finding] if lines else []


def _ends(quarters: Floats) -> tuple[tuple[str, float], tuple[str, float]]:
    """The first and the last quarter that have any answers, each with its name and figure."""
    named = zip(("first", "second", "third", "last"), quarters, strict=True)
    known = [(name, float(value)) for name, value in named if not np.isnan(value)]
    return known[0], known[-1]


def _thinned(split: Split) -> str:
    tally = split.together()
    if not (share := ratio(tally.answered, tally.presented)[-1]) < MOST_ANSWERED:
        return ""
    return f"Only {percent(share)} of the last quarter was answered, so it covers fewer people."


def _confounded(review: Review) -> str:
    """Where everyone has an order of their own, each position holds the same mix of items."""
    data = review.data
    return "" if data.order == "known" and 2 * len(data.orders) > len(data.ids) else CONFOUNDED


def _by_position(
    split: Split, heading: str, measure: Callable[[Tally], tuple[Floats, Floats]]
) -> tuple[pd.DataFrame, dict]:
    """The table and the lines of a `measure`, which gives the answers and the figure."""
    parts = []
    for tally in split.tallies():
        n, values = measure(tally)
        columns = {"Answers": n.round().astype(int), heading: np.where(n >= FEWEST, values, np.nan)}
        parts.append(
            pd.DataFrame({"Position": np.arange(len(n)) + 1} | columns)[tally.presented > 0]
        )
    lines = split.lines((one["Position"].to_numpy(), one[heading].to_numpy()) for one in parts)
    return split.table(parts), lines
