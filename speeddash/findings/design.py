"""Who sat what, and for how long: the start of a meeting and of a write-up."""

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.scope import scope
from speeddash.findings.words import condition, count
from speeddash.review.review import Review

METHOD = "The examinees who answered anything and were not excluded, and their mean points."


def design(review: Review, display: Display) -> Finding:
    """A row for each section and condition on show."""
    review = review.with_units
    table = pd.DataFrame(
        {
            "Section": title,
            "Condition": condition(label),
            "Examinees": len(rows),
            "Items": _range(part.data.length[rows]),
            "Minutes": _range(part.sample.minutes[rows]),
            "Mean score": np.average(part.data.total[rows], weights=part.data.weight[rows]),
        }
        for title, part in review.sections.items()
        for label, rows in display.members(part).items()
    )
    rows, groups, sections = display.rows(review), len(display.shown(review)), review.sections
    test = f"{_range(review.data.length[rows])} items" if review.data.item_names else "the test"
    sentence = f"{count(len(rows), 'examinee')} sat {test}"
    if limits := _range(np.sum([part.sample.minutes[rows] for part in sections.values()], axis=0)):
        sentence += f" in {limits} minutes"
    if len(sections) > 1:
        sentence += f", in {len(sections)} timed sections"
    if groups > 1:
        sentence += f", in {groups} groups"
    unused = ["Minutes"] * (not any(table["Minutes"])) + ["Section"] * (len(sections) == 1)
    unused += [] if review.data.item_names else ["Items", "Mean score"]
    unused += ["Condition"] * (len(sections) > 1 and not display.columns(review))
    return Finding(
        key="design",
        title="Design",
        sentence=f"{sentence}.",
        table=table.drop(columns=unused),
        method=METHOD,
        slide=True,
        scope=scope(review, display),
    )


def _range(values: Floats | Ints) -> str:
    """Such as "60", or "50 to 60"; nothing where no value is known."""
    known = values[~np.isnan(values)]
    ends = dict.fromkeys([known.min(), known.max()]) if len(known) else ()
    return " to ".join(f"{end:g}" for end in ends)
