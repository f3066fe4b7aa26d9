"""What a reader of a timed review should know about its times."""

from collections.abc import Iterator

import numpy as np

from speeddash.conditions.minutes import proposed_limit
from speeddash.conditions.sample import Sample
from speeddash.methods.timed.clock import AT_LIMIT, TIER_EDGES
from speeddash.methods.timed.stages import Estimates
from speeddash.responses import Note

MANY_OVER = 0.05
"""With this share clearly over the limit, it was not the limit in force."""
OTHER_UNIT = 0.05
"""Typical times below this part of the limit point to a wrong unit."""
OTHER_LIMIT = 0.85
"""Times that pile up below this part of the limit point to a shorter one."""


def doubts(sample: Sample, estimates: Estimates) -> Iterator[str]:
    """Signs that the limit given is not the one that examinees had."""
    data, clock = sample.data, estimates.clock
    if np.isnan(sample.minutes).all():
        yield "The time limit is not known. Give the minutes allowed."
    if (over := _over(sample, estimates) / data.included.sum()) > MANY_OVER:
        yield (
            f"{over:.0%} of examinees took clearly longer than the limit, so it was not in force. "
            "Check the minutes and mark any extra time. The Plan view shows what it would do."
        )
    if (typical := np.nanmedian(1 - clock.left)) < OTHER_UNIT:
        yield (
            f"A typical examinee used only {typical:.1%} of the limit, as if the times were in "
            "another unit. Check the minutes, and the unit in which the times were read."
        )
    pile = proposed_limit(data)
    hardly_reached = (clock.tier == AT_LIMIT).sum() < MANY_OVER * data.included.sum()
    if pile and hardly_reached and 60 * pile < OTHER_LIMIT * clock.limit[data.included].min():
        yield (
            f"The times used pile up at {pile:g} minutes, well short of the limit given, as if "
            "that were the real limit. Check the minutes."
        )


def cautions(sample: Sample, estimates: Estimates) -> Iterator[Note]:
    data, groups, clock = sample.data, sample.groups, estimates.clock
    if estimates.item_seconds is None:
        yield Note(
            "Only the time used for the whole test is known. It clears those who had time in hand, "
            "but it cannot show their guessing. Each item's time would narrow the bands."
        )
    if missing := int((data.included & ~estimates.known).sum()):
        yield Note(
            f"Examinees without usable times: {missing:,}. Each is taken to be like someone in "
            "their group who got as far, and the bands are wider for it."
        )
    if over := _over(sample, estimates):
        yield Note(
            f"Examinees who took clearly longer than the limit: {over:,}. They count as having "
            "used all of it. If they had extra time, mark them."
        )
    if clock.gap >= 0.1:
        yield Note(f"The clock also ran for about {clock.gap:.1f} seconds between items.")
    for group in np.unique(groups.member[data.included & np.isnan(sample.minutes)]):
        minutes = clock.limit[groups.member == group].max() / 60
        yield Note(
            f"No limit is known for '{groups.labels[group]}', so the longest times used, about "
            f"{minutes:.3g} minutes, stand in for one."
        )
    if data.order == "lost":
        yield Note(
            "The order of the items is not known, so hurrying is seen only where answers were very "
            "quick. Blanks and rapid guesses are counted wherever they lie."
        )


def _over(sample: Sample, estimates: Estimates) -> int:
    """By the file's own times, without the gaps that were inferred."""
    assert sample.data.time_used is not None
    over = sample.data.time_used.to_numpy() > 60 * sample.minutes * (1 + TIER_EDGES[0])
    return int(over.sum())
