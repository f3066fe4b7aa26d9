"""What lack of time cost in passes, and on the scale that the programme reports."""

import numpy as np
import pandas as pd

from speeddash.errors import InputError
from speeddash.figures.intervals import interval_chart
from speeddash.findings.caution import cautions
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.scores.points import cause, interval, unproven
from speeddash.findings.words import amount, at_most, condition, paragraph, percent
from speeddash.review.cost.losses import has_losses
from speeddash.review.cost.passes import Cut, at_cuts, scale_loss
from speeddash.review.members import most_points
from speeddash.review.review import Review

PASSES = (
    "Passes lost are those who would be expected to reach the cut score with no time limit, but "
    "did not, minus those whom lucky guesses carried over it. The cut applies to the total of all "
    "sections, and stays as it is; one that was set under the same time pressure already allows "
    "for some of the loss. The interval follows that of the points lost."
)
SCALE = (
    "Each examinee's total, with and without the points lost, is looked up in the raw-to-scale "
    "table, which is taken to run straight between its rows. The interval follows that of the "
    "points lost. Corrected figures describe the test; they are not scores to report."
)
SHARES = {"passed": "Passed", "lost": "Passes lost", "low": "95% low", "high": "95% high"}
HEADINGS = {"cut": "Cut score", "group": "Condition", "n": "Examinees", **SHARES}


def passes(review: Review, display: Display) -> list[Finding]:
    if not ((cuts := display.cuts) and has_losses(review)):
        return []
    key, title = "passes-lost", "Passes lost to time"
    try:
        table = at_cuts(review, cuts, display.members(review))
    except InputError as error:
        sentence = "These cut scores cannot be used."
        return [Finding(key, title, sentence, pd.DataFrame(), PASSES, detail=str(error))]
    if (overall := at_cuts(review, cuts, {"": display.rows(review)})).empty:
        return [Finding(key, title, "No group on show has a cut score.", pd.DataFrame(), PASSES)]
    several, groups = len(overall) > 1, table["group"].map(condition)
    drawn = table.assign(label=groups, value=table["lost"])
    if several:
        drawn["series"] = "Cut " + table["grade"].map(overall.set_index("grade")["cut"])
    styles, axis = None if several else display.styles(review), "Share of examinees who lost a pass"
    people = (table["lost"] * table["n"]).round().astype(int)
    finding = Finding(
        key=key,
        title=title,
        sentence=_claim(review, overall.loc[overall["lost"].idxmax()]),
        detail=paragraph(*map(_figures, overall.itertuples())),
        warnings=cautions(review) + _uneven(review, cuts),
        table=table.assign(group=groups)[list(HEADINGS)]
        .rename(columns=HEADINGS)
        .assign(**{"Examinees who lost a pass": people}),
        method=PASSES,
        figure=(lambda: interval_chart(display.theme, drawn, styles, axis, True))
        if len(table) > 1
        else None,
        slide=True,
        shares=tuple(SHARES.values()),
    )
    return [finding]


def on_scale(review: Review, display: Display) -> list[Finding]:
    if not (display.scale and has_losses(review)):
        return []
    key, title, members = "scale-lost", "Loss on the reported scale", display.members(review)
    try:
        loss = scale_loss(review, display.scale, display.rows(review))
    except InputError as error:
        sentence = "This raw-to-scale table cannot be used."
        return [Finding(key, title, sentence, pd.DataFrame(), SCALE, detail=str(error))]
    drawn = pd.DataFrame(
        [
            (label, len(own), *scale_loss(review, display.scale, own))
            for label, own in members.items()
        ],
        columns=["label", "n", "value", "low", "high"],
    )
    size = f"at most {amount(loss.high)}" if unproven(review) else amount(loss.value)
    axis, headings = "Scale points lost", ["Condition", "Examinees"]
    finding = Finding(
        key=key,
        title=title,
        sentence=f"On the reported scale, {cause(review).lower()} cost {size} per examinee.",
        detail="" if unproven(review) else interval(loss),
        warnings=cautions(review) + _beyond(review, display),
        table=drawn.assign(label=drawn["label"].map(condition)).set_axis(
            [*headings, axis, "95% low", "95% high"], axis="columns"
        ),
        method=SCALE,
        figure=(lambda: interval_chart(display.theme, drawn, display.styles(review), axis))
        if len(drawn) > 1
        else None,
        slide=True,
    )
    return [finding]


def _claim(review: Review, row: pd.Series) -> str:
    size = at_most(row.high) if unproven(review) else percent(row.lost)
    return f"At a cut of {row.cut}, {cause(review).lower()} cost {size} of examinees their pass."


def _figures(row: tuple) -> str:
    *_, cut, _, n, passed, lost, low, high = row
    limits = "" if np.isnan(low) else f" (95% interval {low * n:,.0f} to {high * n:,.0f})"
    return (
        f"At {cut}, {percent(passed)} passed, and about {lost * n:,.0f} more of the {n:,} would "
        f"have with time{limits}."
    )


def _uneven(review: Review, cuts: tuple[Cut, ...]) -> tuple[str, ...]:
    uneven = np.ptp(most_points(review.data)[review.data.included]) > 0
    if uneven and any(cut.score >= 1 and cut.group is None for cut in cuts):
        return ("The forms differ in points: give each its own cut, or enter 0.6 for 60% of each.",)
    return ()


def _beyond(review: Review, display: Display) -> tuple[str, ...]:
    raw, total = [points for points, _ in display.scale], review.data.total[display.rows(review)]
    if outside := float(np.mean((total < min(raw)) | (total > max(raw)))):
        return (f"The table does not reach the scores of {percent(outside)}, who count no loss.",)
    return ()
