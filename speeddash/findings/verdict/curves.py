"""How many ran out of time, where, and whether they left blanks or guessed. For every model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.conditions.curves import Curves
from speeddash.figures.curves import curve_chart, split_chart
from speeddash.findings.caution import NO_SIGN, caution, no_guessing, no_sign, switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import between, name, percent
from speeddash.memo import remembered
from speeddash.review.review import Review
from speeddash.review.verdict import place

HEADINGS = {
    "group": "Group",
    "position": "Position",
    "share": "Share of the test",
    "not_reached": "Left blank",
    "guessing": "Guessed",
    "affected": "Out of time",
    "affected_low": "95% low",
    "affected_high": "95% high",
}
SHARES = tuple(HEADINGS.values())[2:]
FALSE_ALARM = "False alarm"

CURVES = (
    "A curve is the share of a group that had stopped working by each position, and its band is "
    "the 95% interval. It adds those who left the rest blank, which is seen, to those who guessed, "
    "which only the HYBRID models estimate, and least surely at the last two or three positions. "
    "A band that stays under the grey step is within the tolerance. Where forms differ in length, "
    "a position counts only those whose form is that long."
)
ALARM = (
    " The false-alarm line is what this model reports on a simulated test with the same items and "
    "the same blanks, on which nobody guessed."
)
SPLIT = (
    "Left blank means that no later item was answered; a blank before an answer is an omitted item "
    "and scores as wrong. Guessed means that the model finds the remaining answers no better than "
    "chance. Only the first kind shows in a count of unanswered items."
)


def curves(review: Review, display: Display) -> list[Finding]:
    curve, styles = shown_curve(review, display), display.styles(review)
    table, warning = curve.rename(columns=HEADINGS), caution(review)
    axis, alarm = display.curve_axis(review), _false_alarm(review, display)
    # A curve that mixes lengths has no one position for three quarters, or for the last item.
    lengths = (review.groups.cell_length[cells] for cells in display.shown(review).values())
    tolerance = display.tolerance if axis == "share" or not any(map(np.ptp, lengths)) else None
    if alarm is not None:
        end = percent(alarm["affected"].iloc[-1])
        warning = (
            warning
            if not review.converged
            else f" The 1995 model reports {end} even on a simulated test where nobody guessed."
        )
        table = pd.concat([table, alarm.assign(group=FALSE_ALARM).rename(columns=HEADINGS)])
    finding = Finding(
        key="curves",
        title="How many ran out of time",
        sentence=_how_many(review, display) + warning,
        table=table[list(HEADINGS.values())].reset_index(drop=True),
        method=CURVES + ALARM * (alarm is not None),
        figure=lambda: curve_chart(display.theme, curve, styles, axis, tolerance, alarm),
        slide=True,
        shares=SHARES,
    )
    return [finding]


def blank_or_guessed(review: Review, display: Display) -> list[Finding]:
    if not switching(review):
        return []
    curve, styles = shown_curve(review, display), display.styles(review)
    shown = display.shown(review)
    together = review.curves.by_share(np.concatenate(list(shown.values())), 1.0)
    blank, guessed = together.not_reached[0], (together.affected - together.not_reached)[0]
    low, high = (max(limit[0] - blank, 0) for limit in together.limits)
    guessing = between(low, high)
    who = "examinees" if len(shown) == len(styles) else "the examinees shown"
    guesses = f" and an estimated {percent(guessed)} were guessing{guessing}."
    if no_guessing(review):
        guesses = (
            f". There is no clear sign of guessing: the estimate is {percent(guessed)}{guessing}."
        )
    finding = Finding(
        key="blank-or-guessed",
        title="Left blank or guessed",
        sentence=(
            f"At the last item, {percent(blank)} of {who} had left the rest blank{guesses}"
            f"{caution(review)}"
        ),
        table=curve.rename(columns=HEADINGS),
        method=SPLIT,
        figure=lambda: split_chart(display.theme, curve, styles, display.curve_axis(review)),
        slide=True,
        shares=SHARES,
    )
    return [finding]


def shown_curve(review: Review, display: Display) -> pd.DataFrame:
    curve = _table(review.curves, display.columns(review), display.curve_axis(review))
    return curve[curve["group"].isin(list(display.shown(review)))].reset_index(drop=True)


_table = remembered(Curves.table)


def _how_many(review: Review, display: Display) -> str:
    """At the end of each examinee's own form, as the verdict has it, whichever axis is drawn."""
    aligned = replace(display, axis=None).curve_axis(review)
    curve = _table(review.curves, display.columns(review), aligned)
    curve = curve[curve["group"].isin(list(display.shown(review)))]
    ends = curve[curve["share"] == 1].sort_values("affected", kind="stable")
    least, most = ends.iloc[0], ends.iloc[-1]
    if no_sign(review):
        whose = "estimate" if len(ends) == 1 else f"highest estimate, for {name(most['group'])},"
        return f"{NO_SIGN} At the last item, the {whose} is {_estimate(most)}."
    if len(ends) == 1:
        early = review.curves.by_share(display.shown(review)[most["group"]], display.tolerance.at)
        low, high = (limit[0] for limit in early.limits)
        return (
            f"Of {name(most['group'])}, an estimated {_estimate(most)} had run out of time by the "
            f"last item, and {percent(early.affected[0])}{between(low, high, brief=True)} "
            f"{place(display.tolerance.at)}."
        )
    if most["affected"] == 0:
        return "Everyone, in every group, answered the last item."
    return (
        f"By the last item, estimates of the share out of time run from {_estimate(least)} in "
        f"{name(least['group'])} to {_estimate(most, brief=True)} in {name(most['group'])}."
    )


def _estimate(row: pd.Series, brief: bool = False) -> str:
    return percent(row["affected"]) + between(row["affected_low"], row["affected_high"], brief)


def _false_alarm(review: Review, display: Display) -> pd.DataFrame | None:
    alarm = review.fit.false_alarms
    return None if alarm is None else alarm.table((), display.curve_axis(review))
