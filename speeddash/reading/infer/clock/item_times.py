"""How the times on the items are read."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.reading import durations
from speeddash.reading.apply import BLANKS, item_seconds
from speeddash.reading.choices import UNITS
from speeddash.reading.files.table import Column, evenly
from speeddash.reading.infer.clock.totals import with_totals
from speeddash.reading.infer.clock.units import choose_unit, usual_limit
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.thresholds import (
    ABSURD,
    CROWD,
    ITEM_SECONDS,
    LONG_SAMPLE,
    MOST,
    NEARLY_ALL,
    SAMPLE,
    SHORTEST_SECTION,
    SOME,
    TEST_SECONDS,
)
from speeddash.reading.layout import Design, Item, People, Timing
from speeddash.reading.names import listed
from speeddash.reading.schema import Clock, ItemUse


def read_item_times(
    draft: Draft,
    timing: Timing,
    items: Sequence[Item],
    people: People,
    design: Design,
    starts: Sequence[Column],
    limit: Floats | None,
) -> People:
    draft.decide(items=_with_screens(draft.schema.items, items))
    raw = design.arranged(items, (item.times for item in items), np.float64(np.nan))
    raw = raw[:, evenly(raw.shape[1], SAMPLE)]
    raw[np.isinf(raw)] = np.nan
    steps = np.diff(raw, axis=0)
    rising, falling = (int(np.count_nonzero(test(steps, 0))) for test in (np.greater, np.less))
    running = draft.choices.running_clock
    if running is None:
        running = timing.stamps or rising > max(MOST * (rising + falling), CROWD)
    restarts = _restarts(raw) if running else ()
    if running and np.isfinite(raw).any():
        people = replace(people, start=_start(draft, raw, starts, len(people.ids)))
        raw = np.concatenate(
            [np.diff(np.sort(own, axis=0), axis=0) for own in np.split(raw, restarts)]
        )
    if not (raw > 0).any():
        draft.warn(f"{timing.source} has no time above 0, so there are no item times.")
        return people
    typical = float(np.median(raw[raw > 0]))
    total = np.nansum(raw.clip(0), axis=0)
    total = float(np.median(total[total > 0]))
    # The time used is the best guide to the unit, and the limit the next best.
    guide = usual_limit(limit)
    if draft.schema.time_used and draft.schema.time_used.minutes:
        guide = 60 * draft.schema.time_used.minutes[1]
    shortest = max(ITEM_SECONDS[0] * total / typical, TEST_SECONDS[0])
    # Minutes on an item are rare, so they are never taken for granted.
    bounds = (shortest, ITEM_SECONDS[1] * total / typical)
    units = [timing.unit] if timing.unit else ["milliseconds", "seconds", "minutes"]
    unit, reason = choose_unit(draft, "item_time_unit", timing.source, units, total, bounds, guide)
    longest = max(total, ABSURD * CROWD * typical) * UNITS[unit]
    clock = Clock(timing.source, unit, reason, running, restarts, longest)
    times, set_aside = item_seconds(clock, items, draft.schema.items, people, design)
    missing = {"missing beside an answer": sum(map(_untimed, items, draft.schema.items))}
    if untimed := [item.name for item in items if item.times is None]:
        draft.warn(f"No column has the times on {listed(untimed)}, so the totals leave them out.")
    totals = np.nansum(times, axis=0)
    draft.decide(
        item_times=with_totals(draft, "item times", clock, totals, missing | dict(set_aside), limit)
    )
    return people


def _restarts(readings: Floats) -> tuple[int, ...]:
    """Where a section's clock is back near the first reading, having run well past it."""
    usual = pd.DataFrame(readings.T).median().to_numpy()
    gone = np.abs(usual - usual[0])
    back = np.flatnonzero(gone[1:] < SOME * gone[:-1]) + 1
    return tuple(back[back >= SHORTEST_SECTION].tolist())


def _untimed(item: Item, use: ItemUse) -> int:
    answered = ~item.holding(use.codes(*BLANKS))
    return int(
        np.count_nonzero(answered if item.times is None else answered & np.isnan(item.times))
    )


def _start(draft: Draft, readings: Floats, starts: Sequence[Column], count: int) -> Floats | None:
    """The reading from which each examinee's first item counts: 0, their start, or not known."""
    known = np.isfinite(readings).any(axis=0)
    first, last = (np.median(pick(readings[:, known], axis=0)) for pick in (np.nanmin, np.nanmax))
    if 0 <= first < last / 2:
        return np.zeros(count)
    for column in starts[:1]:
        start = durations.parsed(column).astype(float)
        if abs(first - np.nanmedian(start)) < last - first:
            draft.use_column(column.name, "start", "It says when each examinee's attempt started.")
            return np.where(np.isfinite(start), start, np.nan)
    return None


def _with_screens(uses: Sequence[ItemUse], items: Sequence[Item]) -> tuple[ItemUse, ...]:
    """Neighbours with the very same times are parts of one screen, which was timed once."""
    screens = [""] * len(items)
    for at, (one, two) in enumerate(pairwise(items)):
        if one.times is None or two.times is None or len(one.times) != len(two.times):
            continue
        own, theirs = one.times[:LONG_SAMPLE], two.times[:LONG_SAMPLE]
        known = np.isfinite(own) & np.isfinite(theirs) & (own != 0)
        if known.any() and (own == theirs)[known].mean() > NEARLY_ALL and np.ptp(own[known]):
            screens[at] = screens[at + 1] = screens[at] or one.name
    return tuple(replace(use, screen=screen) for use, screen in zip(uses, screens, strict=True))
