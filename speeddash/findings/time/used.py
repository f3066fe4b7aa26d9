"""Time used against the limit, and score against time. Total times are enough for both."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.arrays import Floats, Ints
from speeddash.conditions.minutes import proposed_limit
from speeddash.figures.clock import used_chart
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.time.split import Split
from speeddash.findings.words import amount, count, minutes, paragraph, percent
from speeddash.review.pace.used import NEAR, OVER, PERCENTILES, Usage, usage
from speeddash.review.review import Review

LAST = f"last {1 - NEAR:.0%}"
SHARES = (f"In the {LAST}", "Over the limit", "Blank ending, at the limit", "Blank ending, earlier")
BINS, WIDEST = 40, 1.5
"""Bins up to the limit, and how many times the limit the chart may show."""
HAIR = 0.01
"""Of a bin, for rounding."""
MOST_LIMITS = 3
"""That are marked in one panel."""
FEWEST = 5
"""Examinees, for a mean to be quoted."""
LEAST_GAP = 0.1
"""In seconds: a shorter time between items is not worth a warning."""

USED = (
    "Time used is as the file gives it, or else the sum of the item times. Each examinee is set "
    f"against their own limit, and is over it when more than {OVER - 1:.0%} past it. A blank "
    "ending is a last item without an answer. Using the whole limit is no harm in itself, since "
    "many spend spare time checking their answers: the verdict says who lacked time."
)
SCORE = (
    "Examinees are sorted by time used into bands of about equal size. Each point is a band's "
    "mean share of the points, at its median time, with a 95% interval that takes examinees as "
    "independent. People choose their own pace, so this does not show what more time would do."
)


def time_used(review: Review, display: Display) -> list[Finding]:
    split, used = Split(review, display), usage(review)
    if used is None or not len(used.timed(split.rows)):
        return []
    table = split.table(pd.DataFrame([_row(used, one.rows)]) for one in split.cohorts)
    limited = used.limited(split.rows)
    sentence, detail = (
        _against_the_limit(split, used) if len(limited) else _without_limit(split, used)
    )
    # Without a limit there are no shares, and without items no blank endings.
    shares = SHARES[: 0 if not len(limited) else None if len(review.data.items) else 2]
    finding = Finding(
        key="time-used",
        title="Time used",
        sentence=sentence,
        detail=detail,
        warnings=(*_doubts(review, used, split.rows), *split.warnings),
        table=table.drop(columns=[*SHARES[len(shares) :]]),
        method=USED,
        figure=(lambda: _chart(split, used)) if table["Median minutes"].notna().any() else None,
        slide=True,
        shares=shares,
    )
    return [finding]


def score_by_time(review: Review, display: Display) -> list[Finding]:
    split, used = Split(review, display), usage(review)
    if used is None or not review.data.counted.any():
        return []
    columns = ["n", "minutes", "score", "low", "high"]
    bands = [used.score_by_time(one.rows).reindex(columns=columns) for one in split.cohorts]
    if max(map(len, bands)) < 2:
        return []
    lines = split.lines(tuple(one[columns[1:]].to_numpy(float).T) for one in bands)
    headings = ["Examinees", "Median minutes", "Score", "95% low", "95% high"]
    finding = Finding(
        key="score-by-time",
        title="Score against time",
        sentence=_scores(used, split.rows),
        detail="People choose their own pace, so a difference is not an effect of the limit.",
        warnings=split.warnings,
        table=split.table(one.set_axis(headings, axis="columns") for one in bands).astype(
            {"Examinees": int}
        ),
        method=SCORE,
        figure=lambda: split.chart(lines, "Minutes used", "Share of the points", x_format=".1~f"),
        slide=True,
        shares=tuple(headings[2:]),
    )
    return [finding]


def _row(used: Usage, rows: Ints) -> dict[str, float]:
    headings = (
        "Median minutes" if x == 0.5 else f"{100 * x:.0f}th percentile" for x in PERCENTILES
    )
    kinds = (used.near, used.over, used.unfinished & used.near, used.unfinished & ~used.near)
    limited = used.limited(rows)
    return (
        {"Examinees with a time": len(used.timed(rows))}
        | dict(zip(headings, used.percentiles(rows), strict=True))
        | {heading: used.mean(kind, limited) for heading, kind in zip(SHARES, kinds, strict=True)}
    )


def _without_limit(split: Split, used: Usage) -> tuple[str, str]:
    half, most = map(amount, used.percentiles(split.rows, (0.5, 0.9)))
    sentence = f"Half finished within {half} minutes, and nine in ten within {most}."
    data = split.review.data
    pile = proposed_limit(data.including(np.isin(np.arange(len(data.ids)), split.rows)))
    seen = f"The times pile up at {minutes(pile)}, as they would under a limit." if pile else ""
    return sentence, paragraph(seen, "Give the limit to see who came close to it.")


def _against_the_limit(split: Split, used: Usage) -> tuple[str, str]:
    """Minutes are quoted for everyone together only where all had the same limit."""
    limited = used.limited(split.rows)
    half, most = map(amount, used.percentiles(limited, (0.5, 0.9)))
    near = f"{percent(used.mean(used.near, limited))} worked into the {LAST} of their time"
    same = not np.ptp(used.limit[limited])
    sentence = f"Half finished within {half} minutes, and {near}." if same else f"In all, {near}."
    shares = np.array([used.mean(used.near, used.limited(one.rows)) for one in split.cohorts])
    top = split.highest(shares)
    return sentence, paragraph(
        f"Nine in ten had finished by {most} minutes." * same,
        top and f"Most in the {LAST}: {top[0]}, with {percent(shares[top[1]])}.",
        _endings(used, limited) if len(split.review.data.items) else None,
    )


def _endings(used: Usage, rows: Ints) -> str:
    unfinished = rows[used.unfinished[rows]]
    if not len(unfinished):
        return "Everyone answered the last item."
    late = int(used.near[unfinished].sum())
    return (
        f"Of {count(len(unfinished), 'examinee')} who left the end blank, {late:,} worked into the "
        f"{LAST} and {len(unfinished) - late:,} stopped earlier."
    )


def _doubts(review: Review, used: Usage, rows: Ints) -> list[str]:
    doubts, limited = [], used.limited(rows)
    if missing := len(rows) - len(used.timed(rows)):
        doubts.append(f"Left out for want of a usable time: {count(missing, 'examinee')}.")
    if over := int(used.over[limited].sum()):
        doubts.append(f"Over the limit, and counted in its {LAST}: {count(over, 'examinee')}.")
    if used.gap >= LEAST_GAP and review.data.examinees["time_used"].isna().all():
        doubts.append(
            f"Times include about {amount(used.gap)} seconds between items, which the file leaves "
            "out. That is judged from where the clock stopped those who did not finish."
        )
    return doubts


def _scores(used: Usage, rows: Ints) -> str:
    limited = used.limited(rows)
    late, early = limited[used.near[limited]], limited[~used.near[limited]]
    if min(len(late), len(early)) >= FEWEST:
        theirs, others = (percent(used.mean(used.score, some)) for some in (late, early))
        return f"Those who worked into the {LAST} scored {theirs}, and the rest {others}."
    quick, slow = used.percentiles(rows, (0.25, 0.75))
    ends = (rows[used.minutes[rows] >= slow], rows[used.minutes[rows] <= quick])
    slowest, quickest = (percent(used.mean(used.score, some)) for some in ends)
    return (
        f"The slowest quarter of examinees scored {slowest}, and the quickest quarter {quickest}."
    )


def _chart(split: Split, used: Usage) -> Figure:
    limits, captions = {}, {}
    for one in split.groups:
        limited = used.limited(one.rows)
        limits[one.group] = list(pd.Series(used.limit[limited]).value_counts().index[:MOST_LIMITS])
        if len(limited) and len(split.groups) <= MOST_LIMITS:
            captions[one.group] = f"{percent(used.mean(used.near, limited))} in the {LAST}"
    longest = used.percentiles(split.rows, (0.995,))[0]
    reach = max((limit for own in limits.values() for limit in own), default=longest)
    width = reach / (BINS if len(split.rows) >= 10 * BINS * len(split.cohorts) else BINS / 2)
    end = np.clip(longest, reach, WIDEST * reach)
    edges = {label: _edges(own[0] if own else reach, width, end) for label, own in limits.items()}
    lines = split.lines(
        (edges[one.group], used.histogram(one.rows, edges[one.group])) for one in split.cohorts
    )
    beyond = (used.minutes[split.rows] > end + width).any()
    title = "Minutes used" + " (the last bar holds all later times)" * bool(beyond)
    colors = split.display.colors(split.review)
    return used_chart(split.display.theme, lines, limits, colors, captions, title)


def _edges(limit: float, width: float, end: float) -> Floats:
    """From 0 to `end` or just past it. A bin ends at the limit, and holds those stopped there."""
    steps = np.arange(-np.ceil(limit / width - HAIR), np.ceil((end - limit) / width - HAIR) + 1)
    return np.maximum(limit + (steps + HAIR) * width, 0)
