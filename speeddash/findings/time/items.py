"""The items that take most time for what they measure."""

import numpy as np
import pandas as pd

from speeddash.conditions.groups import EVERYONE
from speeddash.figures.scatter import scatter_chart
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.time.split import Split, has_item_times
from speeddash.findings.words import amount, listed, percent
from speeddash.review.pace.answers import item_seconds, item_times
from speeddash.review.review import Review

NAMED = 3
FEWEST = 20
"""An item with fewer answers is not ranked."""
LEAST_CORRELATION = 0.05
MOST_COLUMNS = 12
COST, REST = "Time for what it measures", "Correlation with the rest"
METHOD = (
    "What an item measures is its correlation with the examinee's other answers. Its mean seconds "
    f"are divided by that correlation, taken as at least {LEAST_CORRELATION}, and then by the "
    f"median of all items, so that 1 is typical. Pretest items, and those with under {FEWEST} "
    "answers, are not ranked. Guessing lowers the correlations of late items, and content may "
    "be reason enough to keep an item."
)


def item_time(review: Review, display: Display) -> list[Finding]:
    if not has_item_times(review, display):
        return []
    data, split = review.data, Split(review, display)
    items = item_times(review, display.columns(review), tuple(display.shown(review)))
    cost = items["seconds"] / items["item_rest"].clip(lower=LEAST_CORRELATION)
    cost = cost.where(data.counted & (items["n"] >= FEWEST))
    if cost.count() <= NAMED:
        return []
    names, worst = data.item_names, list(cost.nlargest(NAMED).index)
    table = pd.DataFrame({"Item": names, "Position": data.positions, "Seconds": items["seconds"]})
    table[REST], table[COST] = items["item_rest"], cost / cost.median()
    if 1 < len(split.cohorts) <= MOST_COLUMNS:
        for one in split.cohorts:
            label = " · ".join(x for x in (one.group, one.subgroup) if x not in ("", EVERYONE))
            table[f"Seconds: {label}"] = item_seconds(data, one.rows)
    seconds = items["seconds"][worst].sum()
    share = seconds / np.nansum(items["seconds"])
    dearest = listed(names[item] for item in worst)
    finding = Finding(
        key="item-time",
        title="Items that take most time for what they measure",
        sentence=f"Items {dearest} take most time for what they measure.",
        detail=f"Together they take {amount(seconds / 60)} minutes, {percent(share)} of the time "
        "that all the items take.",
        table=table.sort_values(COST, ascending=False, kind="stable", ignore_index=True),
        method=METHOD,
        figure=lambda: scatter_chart(
            display.theme,
            items["seconds"].where(cost.notna()),
            items["item_rest"],
            "Mean seconds",
            REST,
            names=names,
            position=data.positions,
            identity=False,
            worst=worst,
        ),
        slide=True,
    )
    return [finding]
