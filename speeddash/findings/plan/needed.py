"""Planning from times: the minutes that examinees need, beside those that they used."""

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.findings.caution import cautions
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.plan.choice import dropped
from speeddash.findings.words import (
    amount,
    condition,
    count,
    listed,
    minutes,
    name,
    paragraph,
    percent,
)
from speeddash.review.members import members
from speeddash.review.pace.used import Usage, usage
from speeddash.review.planning.forecast import saved
from speeddash.review.review import Review
from speeddash.review.subgroups.fairness import demographic
from speeddash.review.subgroups.strata import MOST_STRATA, strata

SHARES = 0.8, 0.9, 0.95
STATED = SHARES.index(0.9)
EVERYONE = "All examinees"
NEEDED = (
    "The time needed is what an examinee would take to work every item in full. For those who ran "
    "out it is projected from their own pace before the clock pressed. The limits beside it are "
    "95%, and the upper one also allows that time spent on reviewing was needed. The minutes used "
    "are those in the file, which the limit cut short for some."
)
SAVED = "An item's time is the mean that working it takes, over the examinees who were given it."


def needed(review: Review, display: Display) -> list[Finding]:
    """For everyone, each condition and each subgroup."""
    if not ((needs := review.fit.needs) and (used := usage(review))):
        return []
    if np.isnan(used.limit).all():  # nobody is then known to have been cut short
        return []
    gone, who = dropped(review, display), np.flatnonzero(review.data.included)
    try:
        kept = 1 - saved(review, needs, gone)
    except InputError:
        return []
    groups = {condition(k): rows for k, rows in members(review, display.columns(review)).items()}
    groups = {EVERYONE: who} | groups | _subgroups(review, display)
    masks = (np.isin(np.arange(len(kept)), rows) for rows in groups.values())
    need = np.array([[needs.limit_for(share, mask, kept) for share in SHARES] for mask in masks])
    real = np.array([used.percentiles(rows, SHARES) for rows in groups.values()])
    table = {"Who": list(groups), "Examinees": [len(rows) for rows in groups.values()]}
    for index, share in enumerate(SHARES):
        table[f"Minutes that {share:.0%} need"] = need[:, index, 0].round().astype(int)
        table[f"Interval for {share:.0%}"] = [
            f"{low:.0f} to {high:.0f}" for _, low, high in need[:, index]
        ]
        table[f"Minutes within which {share:.0%} stopped"] = pd.array(
            real[:, index].round(), "Int64"
        )
    (most, low, high), without = (
        need[0, STATED],
        f" without {count(len(gone), 'item')}" * bool(gone),
    )
    others = (
        f"{share:.0%} need {need[0, i, 0]:.0f}" for i, share in enumerate(SHARES) if i != STATED
    )
    slowest = need[:, STATED, 0].argmax()
    finding = Finding(
        key="time-needed",
        title="The time that examinees need",
        sentence=f"For 9 in 10 to finish{without}, the limit would be {minutes(round(most))}.",
        detail=paragraph(
            f"The 95% interval is {low:.0f} to {high:.0f}; {listed(others)}.",
            f"For {name(list(groups)[slowest])} it is {need[slowest, STATED, 0]:.0f}."
            * bool(need[slowest, STATED, 0] >= most + 1),
            actual_use(review),
        ),
        warnings=cautions(review),
        table=pd.DataFrame(table),
        method=NEEDED,
        slide=True,
        whole=True,
    )
    return [finding]


def minutes_saved(review: Review, display: Display) -> list[Finding]:
    needs, gone = review.fit.needs, dropped(review, display)
    if not (needs and gone) or needs.item_seconds is None or len(gone) == len(review.data.items):
        return []
    data, who = review.data, review.data.included
    seconds = np.average(
        (saved(review, needs, gone) * needs.seconds)[who], weights=data.weight[who]
    )
    saving = minutes(round(seconds / 60, 1))
    index = pd.Index(data.item_names).get_indexer_for(gone)
    worth = (data.items["points"].to_numpy() * data.counted)[index]
    table = pd.DataFrame({"Item": gone, "Minutes": needs.item_seconds[index] / 60, "Points": worth})
    finding = Finding(
        key="minutes-saved",
        title="Dropping items",
        sentence=f"Dropping {count(len(gone), 'item')} saves the average examinee {saving}.",
        detail=f"Left out: {listed(gone)}, worth {amount(worth.sum())} of the test's points.",
        table=table,
        method=SAVED,
        slide=True,
        whole=True,
    )
    return [finding]


def actual_use(review: Review, limit: float | None = None) -> str:
    """What examinees did with the time that they had, and how many used more than `limit`."""
    if (used := usage(review)) is None:
        return ""
    rows = used.timed(np.flatnonzero(review.data.included))
    half, most = used.percentiles(rows, (0.5, 0.9))
    more = used_more(used, limit or np.inf)
    longer = f"; {percent(more)} used more than {limit:g}" if more > 0 else ""
    if (near := used.mean(used.near, rows)) >= 0.5:
        return f"In fact, {percent(near)} used all or nearly all of their time{longer}."
    return f"In fact, half stopped within {half:.0f} minutes and 9 in 10 within {most:.0f}{longer}."


def used_more(used: Usage, limit: float) -> float:
    """The share who took longer than `limit`. Handing in just late does not count."""
    taken = np.where(used.over, used.minutes, np.fmin(used.minutes, used.limit))
    return used.mean(taken > limit, used.limited(np.arange(len(taken))))


def _subgroups(review: Review, display: Display) -> dict[str, Ints]:
    """Of the column chosen, or else of every column that describes examinees."""
    chosen, columns = display.subgroup, review.data.columns
    usable = chosen in columns and columns[chosen].nunique() < MOST_STRATA
    each = {
        column: strata(review, column, (), None)
        for column in ([str(chosen)] if usable else demographic(review, ()))
        if (column,) != display.columns(review)
    }
    return {
        f"{column}: {value}": own.rows_of(value)
        for column, own in each.items()
        for value in own.shown["subgroup"]
    }
