"""How many ran out of time, where, and whether they left blanks or guessed. For every model."""

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.conditions.curves import Curves
from speeddash.conditions.groups import EVERYONE
from speeddash.figures.curves import curve_chart, is_split, split_chart
from speeddash.findings.caution import NO_SIGN, cautions, hidden_design, no_sign
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import (
    NEGLIGIBLE,
    at_most,
    between,
    capital,
    fitting,
    listed,
    name,
    paragraph,
    percent,
    span,
)
from speeddash.memo import remembered
from speeddash.review.review import Review
from speeddash.review.verdict import checks_of, place

HEADINGS = {
    "group": "Group",
    "position": "Position",
    "share": "Share of the test",
    "not_reached": "Left blank",
    "guessing": "Guessed",
    "hurrying": "Hurried",
    "affected": "Out of time",
    "affected_low": "95% low",
    "affected_high": "95% high",
    "gave_up": "Gave up",
}
FALSE_ALARM = "False alarm"

CURVES = (
    "A curve is the share of a group that had run out of time by each position, and its band is "
    "the 95% interval. It counts those who left the rest blank, which is seen, and those who "
    "guessed or hurried, where that was found. Where it was not, the band still allows for it. "
    "A band that stays under the grey step is within the tolerance. Where forms differ in length, "
    "a position counts only those whose form is that long."
)
ALARM = (
    " The false-alarm line is what this model reports on a simulated test with the same items and "
    "the same blanks, on which nobody guessed."
)
SPLIT = (
    "Left blank means that no later item was answered; a blank before an answer is an omitted item "
    "and scores as wrong. Guessed means that the remaining answers are no better than chance, and "
    "hurried that items got under half the time that they needed. Only the first kind shows in a "
    "count of unanswered items. Those who gave up had time in hand, and are not out of time."
)
WAYS = {"not_reached": "left the rest blank", "guessing": "guessed", "hurrying": "hurried"}


def curves(review: Review, display: Display) -> list[Finding]:
    curve, styles = shown_curve(review, display), display.styles(review)
    axis, alarms, warnings = display.curve_axis(review), review.fit.false_alarms, cautions(review)
    # A curve that mixes lengths has no one position for three quarters, or for the last item.
    lengths = (review.groups.cell_length[cells] for cells in display.shown(review).values())
    tolerance = display.tolerance if axis == "share" or not any(map(np.ptp, lengths)) else None
    alarm, rows = None if alarms is None else alarms.table((), axis), curve
    if alarm is not None:
        end = percent(alarm["affected"].iloc[-1])
        warnings += (f"It reports {end} on a simulated test where nobody guessed.",)
        rows = pd.concat([curve, alarm.assign(group=FALSE_ALARM)], ignore_index=True)
    sentence, detail = _how_many(review, display)
    ways = _ways(review, display) if is_split(curve) and not no_sign(review) else ""
    finding = Finding(
        key="curves",
        title="How many ran out of time",
        sentence=sentence,
        detail=paragraph(detail, ways, gave_up(review, display.cells(review))),
        warnings=warnings,
        table=_headed(rows),
        method=CURVES + ALARM * (alarm is not None),
        figure=lambda: curve_chart(display.theme, curve, styles, axis, tolerance, alarm),
        slide=True,
        shares=_shares(rows),
    )
    return [finding]


def blank_or_guessed(review: Review, display: Display) -> list[Finding]:
    """Only where the curves' own chart does not show it, and there is more than blanks to show."""
    curve, styles = shown_curve(review, display), display.styles(review)
    if is_split(curve) or not (ways := _ways(review, display)):
        return []
    finding = Finding(
        key="blank-or-guessed",
        title="Left blank or guessed",
        sentence=ways,
        detail=gave_up(review, display.cells(review)),
        warnings=cautions(review),
        table=_headed(curve),
        method=SPLIT,
        figure=lambda: split_chart(display.theme, curve, styles, display.curve_axis(review)),
        slide=True,
        shares=_shares(curve),
    )
    return [finding]


def shown_curve(review: Review, display: Display) -> pd.DataFrame:
    curve = _table(review.curves, display.columns(review), display.curve_axis(review))
    return curve[curve["group"].isin(list(display.shown(review)))].reset_index(drop=True)


_table = remembered(Curves.table)


def _headed(curve: pd.DataFrame) -> pd.DataFrame:
    """Without the ways of running out that nobody took."""
    kept = [key for key in HEADINGS if key not in ("hurrying", "gave_up") or curve[key].any()]
    return curve[kept].rename(columns=HEADINGS)


def _shares(curve: pd.DataFrame) -> tuple[str, ...]:
    return tuple(_headed(curve).columns[2:])


def _how_many(review: Review, display: Display) -> tuple[str, str]:
    """At the end of each examinee's own form, as the verdict has it, whichever axis is drawn."""
    shown = display.shown(review)
    checks = {label: checks_of(review.curves, shown[label], display.tolerance) for label in shown}
    ranked = sorted(checks, key=lambda label: checks[label][-1].affected)
    (early, most), least = checks[ranked[-1]], checks[ranked[0]][-1]
    if hidden_design(review):
        seen = f"{percent(most.affected)}{' of a group' * (len(shown) > 1)} look out of time"
        return f"By the last item, {seen}, but this file may hide more.", ""
    if no_sign(review):
        high = at_most(max(last.high for _, last in checks.values()))
        blank = review.curves.by_share(display.cells(review), 1.0).not_reached[0]
        skipped = (
            f"{capital(percent(blank))} left the last item blank, which skipping could explain."
        )
        bound = (
            f"{capital(high)} {'of a group ' * (len(shown) > 1)}can have run out by the last item."
        )
        return NO_SIGN if blank < NEGLIGIBLE else skipped, bound
    if len(shown) == 1:
        whom = "" if ranked[0] == EVERYONE else f" of {name(ranked[0])}"
        sentence = f"By the last item, {percent(most.affected)}{whom} had run out of time."
        before = f"{percent(early.affected)}{between(early.low, early.high, brief=True)}"
        limits = f"The 95% interval is {span(most.low, most.high)}." if review.has_intervals else ""
        return sentence, paragraph(limits, f"{capital(place(early.share))} it was {before}.")
    if percent(least.affected) == percent(most.affected):
        return f"By the last item, {percent(most.affected)} of each group had run out of time.", ""
    ends = (least, ranked[0]), (most, ranked[-1])
    lowest, highest = (f"{percent(last.affected)} in {name(label)}" for last, label in ends)
    limits = " and ".join(span(last.low, last.high) for last, _ in ends)
    sentence = fitting(
        f"The share out of time runs from {lowest} to {highest}.",
        f"Out of time: from {lowest} to {highest}.",
        f"The share out of time runs from {percent(least.affected)} to {percent(most.affected)}.",
    )
    return sentence, f"The 95% intervals are {limits}." if review.has_intervals else ""


def _ways(review: Review, display: Display) -> str:
    """How those on show ran out of time, unless all of them left blanks."""
    end = review.curves.by_share(display.cells(review), 1.0)
    shares = {words: getattr(end, way)[0] for way, words in WAYS.items()}
    if end.affected[0] - end.not_reached[0] < NEGLIGIBLE:
        return ""
    said = listed(f"{percent(share)} {words}" for words, share in shares.items() if share > 0)
    return f"Of all examinees shown, {said}." if display.left_out(review) else f"In all, {said}."


def gave_up(review: Review, cells: Ints) -> str:
    """The sentence on those of `cells` who gave up, if any did."""
    share = review.curves.by_share(cells, 1.0).gave_up[0]
    if share < NEGLIGIBLE:
        return ""
    how = "gave up with time in hand" if review.fit.needs else "gave up"
    return f"Another {percent(share)} {how}, which does not count against the limit."
