"""Answers too quick to have been worked, by the usual rules and beside the model's curve."""

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.figures.lines import Line
from speeddash.figures.theme import Style
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.time.positions import POSITION
from speeddash.findings.time.split import Split, has_item_times
from speeddash.findings.words import paragraph, percent
from speeddash.review.pace.answers import Tally
from speeddash.review.pace.cohorts import ratio
from speeddash.review.review import Review

TENTH, MODEL = "Under a tenth of the mean", "Model: guessed for lack of time"
FEWEST = 20
"""Rapid answers, for their accuracy to be quoted."""
METHOD = (
    "An answer is rapid when it took under a tenth of its item's mean time, or "
    "under a fixed number of seconds. The table gives each as a share of the timed examinees who "
    "were given that position. Rapid answers that are right no more often than chance are guesses. "
    "A threshold cannot say why someone guessed. The model's curve counts only those who guessed "
    "for lack of time, and is for whole groups."
)


def rapid(review: Review, display: Display) -> list[Finding]:
    if not has_item_times(review, display):
        return []
    split, ordered = Split(review, display), review.data.order != "lost"
    fixed = f"Under {split.threshold:g} seconds"
    rule = fixed if display.rapid_seconds else TENTH
    model = _guessing(review, display) if split.column is None else {}
    parts = [
        _rows(tally, fixed, model.get(one.group))
        for one, tally in zip(split.cohorts, split.tallies(), strict=True)
    ]
    if split.column:
        lines = split.lines((one["Position"].to_numpy(), one[rule].to_numpy()) for one in parts)
    else:
        lines = {x.group: _rules(display, own) for x, own in zip(split.cohorts, parts, strict=True)}
    title = "Answered rapidly" if split.column else "Share of examinees"
    finding = Finding(
        key="rapid",
        title="Rapid answers",
        sentence=_sentence(split, ordered),
        detail=_detail(split, rule),
        warnings=split.warnings,
        table=split.table(parts).rename(columns={} if ordered else {"Position": "Column"}),
        method=METHOD,
        figure=(lambda: split.chart(lines, POSITION, title)) if ordered and lines else None,
        slide=ordered,
        shares=(TENTH, fixed, *[MODEL] * bool(model)),
    )
    return [finding]


def _guessing(review: Review, display: Display) -> dict[str, Floats]:
    """Each group's curve by position, if the fit has one."""
    curve = review.curves.table(display.columns(review))
    if not curve["guessing"].any():
        return {}
    return {str(x): rows["guessing"].to_numpy() for x, rows in curve.groupby("group", sort=False)}


def _rows(tally: Tally, fixed: str, guessing: Floats | None) -> pd.DataFrame:
    columns = {TENTH: ratio(tally.rapid, tally.clocked), fixed: ratio(tally.quick, tally.clocked)}
    table = pd.DataFrame({"Position": np.arange(len(tally.rapid)) + 1} | columns)
    table = table[tally.presented > 0]
    return table if guessing is None else table.assign(**{MODEL: guessing})


def _rules(display: Display, rows: pd.DataFrame) -> list[Line]:
    """In colours that no group has, and the model's curve in ink."""
    palette, position = display.theme.palette, rows["Position"].to_numpy()
    styles = (Style(palette.order[3]), Style(palette.order[2], "dot"), Style(palette.ink, "dash"))
    return [
        Line(str(heading), style, position, rows[heading].to_numpy())
        for heading, style in zip(rows.columns[1:], styles, strict=False)
    ]


def _counted(split: Split, tally: Tally) -> tuple[Floats, Floats]:
    """The rapid answers and their credit, by the rule in force."""
    if split.display.rapid_seconds:
        return tally.quick, tally.quick_credit
    return tally.rapid, tally.rapid_credit


def _sentence(split: Split, ordered: bool) -> str:
    tally = split.together()
    rapid = _counted(split, tally)[0]
    if not rapid.any():
        return "No answer was rapid."
    if not (ordered and tally.timed[[0, -1]].all()):
        return f"Of all answers, {percent(rapid.sum() / tally.timed.sum())} were rapid."
    first, last = map(percent, ratio(rapid, tally.timed)[[0, -1]])
    return f"In the test's last quarter {last} of answers were rapid, against {first} in its first."


def _detail(split: Split, rule: str) -> str:
    tally = split.together()
    rapid, credit = (total.sum() for total in _counted(split, tally))
    said = [f"Rapid means {rule.lower()}{' time for the item' * (rule == TENTH)}."]
    if FEWEST <= rapid < tally.answered.sum():
        others = (tally.credit.sum() - credit) / (tally.answered.sum() - rapid)
        said.append(
            f"They were {percent(credit / rapid)} correct, and the others {percent(others)}."
        )
    own = [(_counted(split, one)[0].sum(), one.timed.sum()) for one in split.tallies(quarters=True)]
    shares = ratio(*np.array(own).T)
    if rapid and (top := split.highest(shares)):
        said.append(f"Most rapid: {top[0]}, with {percent(shares[top[1]])} of all its answers.")
    return paragraph(*said)
