"""What scoring by fluidity, which allows for the time taken, would change."""

import numpy as np
import pandas as pd

from speeddash.figures.intervals import interval_chart
from speeddash.figures.scatter import scatter_chart
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.who.speed import FLUIDITY, shown_persons
from speeddash.findings.words import capital, fitting, name, paragraph, percent
from speeddash.review import speeds
from speeddash.review.review import Review
from speeddash.review.speeds import ranks

LEAST_GAIN, MANY_FINISHERS = 2, 0.05
"""A group's mean gain in ranks, and a share who finished, that are worth mentioning."""
FAR = 10
"""A move of more than this many percentile ranks is worth counting."""
MEANS = (
    f"{FLUIDITY} All groups share one scale, so where limits were assigned at random, and few "
    "finish, mean fluidity should agree although speed and precision may not. Intervals are 95%."
)
RANKS = (
    "Percentile ranks are among all examinees of the file. Number right counts unreached items as "
    f"wrong, so it rewards a longer limit. {FLUIDITY} It describes the test, and is no score to "
    "report."
)


def fluidity(review: Review, display: Display) -> list[Finding]:
    if not review.fit.speeds or shown_persons(review, display).empty:
        return []
    return [_ranks(review, display), _mean_fluidity(review, display)]


def _ranks(review: Review, display: Display) -> Finding:
    ranked, rows = ranks(review), []
    for label, cells in display.shown(review).items():
        move = ranked["move"][speeds.members(review, cells).index]
        rows.append((label, move.mean(), (move > FAR).mean(), (move < -FAR).mean()))
    rise, fall = f"Rise by more than {FAR}", f"Fall by more than {FAR}"
    table = pd.DataFrame(rows, columns=["Group", "Mean move in percentile ranks", rise, fall])
    persons = shown_persons(review, display)
    shown = ranked.loc[persons.index]
    moved = (shown["move"].abs() > FAR).mean()
    sentence = (
        f"Ranked by fluidity instead of number right, {percent(moved)} "
        f"of examinees move by more than {FAR} percentile ranks."
    )
    label, move, *_ = max(rows, key=lambda row: np.nan_to_num(row[1]))
    most = f"Those in {name(label)} gain most: {move:.0f} ranks on average."
    return Finding(
        key="ranks",
        title="Ranks by number right and by fluidity",
        sentence=sentence,
        detail=most if len(rows) > 1 and move >= LEAST_GAIN else "",
        table=table,
        method=RANKS,
        figure=lambda: scatter_chart(
            display.theme,
            shown["number_right"],
            shown["fluidity"],
            "Percentile rank by number right",
            "Percentile rank by fluidity",
            position=persons["finished"],
            shade_title="Items finished",
        ),
        slide=True,
        shares=(rise, fall),
    )


def _mean_fluidity(review: Review, display: Display) -> Finding:
    means = speeds.means(review, display.shown(review))
    known = means.dropna(subset="fluidity").sort_values("fluidity")
    low, high = known.iloc[0], known.iloc[-1]
    sentence, overlap, bound = f"Mean fluidity is {low['fluidity']:z.2f}.", "", ""
    if len(known) > 1:
        least, most = (f"{row['fluidity']:z.2f}" for row in (low, high))
        lowest, highest = name(low["group"]), name(high["group"])
        sentence = fitting(
            f"Mean fluidity runs from {least} in {lowest} to {most} in {highest}.",
            f"Mean fluidity runs from {least} to {most}.",
        )
        apart = known["low"].max() > known["high"].min()
        overlap = f"The intervals {'do not all overlap' if apart else 'overlap'}."
    if (finished := means["lower_bound"].max()) >= MANY_FINISHERS:
        whom = f"up to {percent(finished)} of a group" if len(means) > 1 else percent(finished)
        bound = f"{capital(whom)} finished, so read a mean as a lower bound."
    headings = {
        "group": "Group",
        "n": "Examinees",
        "finished": "Mean items finished",
        "lower_bound": "Finished all",
        "fluidity": "Mean fluidity",
        "low": "Low",
        "high": "High",
    }
    rows = means.rename(columns={"group": "label", "fluidity": "value"})
    styles = display.styles(review)
    return Finding(
        key="mean-fluidity",
        title="Fluidity by group",
        sentence=sentence,
        detail=paragraph(overlap, bound),
        table=means[list(headings)].rename(columns=headings),
        method=MEANS,
        figure=None
        if len(means) == 1
        else lambda: interval_chart(display.theme, rows, styles, "Mean fluidity", reference=None),
        shares=("Finished all",),
    )
