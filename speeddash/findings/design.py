"""Who sat what, and for how long: the start of a meeting and of a write-up."""

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.conditions.groups import EVERYONE
from speeddash.conditions.minutes import examinee_minutes
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.views import scope
from speeddash.findings.words import count
from speeddash.review.review import Review

METHOD = "The examinees who answered anything and were not excluded, and their mean points."


def design(review: Review, display: Display) -> Finding:
    """A row for each condition on show."""
    data, groups = review.data, review.groups
    minutes = examinee_minutes(data, review.settings, groups)
    members = {label: np.isin(groups.cell, cells) for label, cells in display.shown(review).items()}
    table = pd.DataFrame(
        {
            "Condition": "All examinees" if label == EVERYONE else label,
            "Examinees": int(rows.sum()),
            "Items": _range(data.length[rows]),
            "Minutes": _range(minutes[rows]),
            "Mean score": np.average(data.total[rows], weights=data.weight[rows]),
        }
        for label, rows in members.items()
    )
    everyone = np.any(list(members.values()), axis=0)
    sentence = f"{count(int(everyone.sum()), 'examinee')} sat {_range(data.length[everyone])} items"
    if limits := _range(minutes[everyone]):
        sentence += f" in {limits} minutes"
    if len(members) > 1:
        sentence += f", in {len(members)} groups"
    return Finding(
        key="design",
        title="Design",
        sentence=f"{sentence}.",
        table=table if limits else table.drop(columns="Minutes"),
        method=METHOD,
        slide=True,
        scope=scope(review, display),
    )


def _range(values: Floats) -> str:
    """Such as "60", or "50 to 60"; nothing where no value is known."""
    known = values[~np.isnan(values)]
    ends = dict.fromkeys([known.min(), known.max()]) if len(known) else ()
    return " to ".join(f"{end:g}" for end in ends)
