"""One examinee's own pace against the clock."""

import numpy as np
import pandas as pd

from speeddash.figures.clock import own_pace_chart
from speeddash.figures.lines import Line
from speeddash.figures.theme import Style
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.time.split import Split
from speeddash.findings.words import amount, count, name, percent
from speeddash.review.pace.answers import RAPID_SHARE, mean_seconds
from speeddash.review.pace.used import usage
from speeddash.review.review import Review

KEY, TITLE = "examinee-pace", "One examinee's pace"
METHOD = (
    "The examinee's item times, added up in the order of their form, beside everyone's mean times "
    "for the same items. A line that flattens just under the limit is a rush at the end. Time on a "
    "return visit is counted at the item's own position."
)


def examinee_pace(review: Review, display: Display) -> list[Finding]:
    data, row, used = review.data, display.examinee, usage(review)
    if used is None or row is None or not 0 <= row < len(data.ids):
        return []
    who, minutes, limit = f"Examinee {name(str(data.ids[row]))}", used.minutes[row], used.limit[row]
    if np.isnan(minutes):
        return [Finding(KEY, TITLE, f"{who} has no usable time.", pd.DataFrame(), METHOD)]
    length, answered = data.length[row], data.answered[row]
    allowed = "" if np.isnan(limit) else f" of {limit:g}"
    done = f", and answered {answered.sum()} of {count(int(length), 'item')}" * bool(length)
    sentence = f"{who} used {amount(minutes)}{allowed} minutes{done}."
    others = used.timed(Split(review, display).rows)
    detail = (
        f"That is longer than {percent(used.mean(used.minutes < minutes, others))} of examinees."
    )
    if data.time is None or np.isnan(data.time[row]).all():
        return [Finding(KEY, TITLE, sentence, pd.DataFrame(), METHOD, detail=detail)]
    item, seconds = data.item[row, :length], data.time[row, :length].astype(float)
    mean = mean_seconds(review)[item]
    rapid = (
        answered[:length]
        & (seconds > 0)
        & (seconds < (display.rapid_seconds or RAPID_SHARE * mean))
    )
    table = pd.DataFrame(
        {
            "Position": np.arange(length) + 1,
            "Item": np.array(data.item_names)[item],
            "Seconds": seconds,
            "Everyone's mean": mean,
            "Minutes gone": np.nancumsum(seconds + used.gap) / 60,
            "Answered": answered[:length],
            "Rapid": rapid,
        }
    )
    theme, position = display.theme, np.arange(length + 1.0)
    styles = {
        "This examinee": theme.style(0),
        "At the mean pace": Style(theme.palette.muted, "dash"),
    }
    lines = [
        Line(label, style, position, np.nancumsum(np.r_[0, spent + used.gap]) / 60)
        for (label, style), spent in zip(styles.items(), (seconds, mean), strict=True)
    ]
    finding = Finding(
        key=KEY,
        title=TITLE,
        sentence=sentence,
        detail=f"{detail} Rapid answers: {rapid.sum()}.",
        table=table,
        method=METHOD,
        figure=None if data.order == "lost" else lambda: own_pace_chart(theme, lines, limit),
    )
    return [finding]
