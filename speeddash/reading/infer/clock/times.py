"""How the item times and the time used are read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.reading import durations
from speeddash.reading.apply import BLANKS, item_seconds, seconds
from speeddash.reading.choices import UNITS
from speeddash.reading.files.table import Column, evenly
from speeddash.reading.infer.clock.units import choose_unit
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.extra_time import limits_of
from speeddash.reading.infer.thresholds import (
    ABSURD,
    CROWD,
    EXTRA_FACTORS,
    ITEM_SECONDS,
    LONG_SAMPLE,
    MOST,
    NEARLY_ALL,
    PACE_SECONDS,
    SAMPLE,
    SHORTEST_SECTION,
    SOME,
    STRAY,
    TEST_SECONDS,
)
from speeddash.reading.layout import Design, Item, Layout, People, Timing
from speeddash.reading.names import about, counted, listed, numbers, pieces, words
from speeddash.reading.schema import Clock, ItemUse


def read_clock(
    draft: Draft, layout: Layout, items: Sequence[Item], people: People, design: Design
) -> People:
    """With the time used, and the start from which a running clock counts."""
    by_role: dict[str, list[Column]] = defaultdict(list)
    for column in layout.describing:
        by_role[people.roles[column.name]].append(column)
    limit, length = limits_of(people), design.orders.shape[1]
    if draft.choices.items and len(items) < len(layout.items):
        for column in (
            *by_role.pop("time used", []),
            *by_role.pop("end", []),
            *by_role.pop("start", []),
        ):
            draft.use_column(
                column.name, "ignore", "It is for the whole test, not the items chosen."
            )
    people = _time_used(draft, by_role, people, length, limit)
    if layout.timing and any(item.times is not None for item in items):
        people = _item_times(draft, layout.timing, items, people, design, by_role["start"], limit)
    return people


def _time_used(
    draft: Draft,
    by_role: Mapping[str, list[Column]],
    people: People,
    length: int,
    limit: Floats | None,
) -> People:
    named, ends = by_role["time used"], [*by_role["start"][:1], *by_role["end"][:1]]
    if named:
        columns = _by_section(named, draft.schema.items) or [max(named, key=_is_total)]
        small = (columns[0].unit or durations.unit_in(columns[0].name)) not in ("minutes", "hours")
        used = np.column_stack([durations.parsed(column, small) for column in columns])
        why = "Another column has the time used."
    elif len(ends) == 2:
        columns, used = ends, durations.between(*map(durations.parsed, ends))[:, None]
        why = "It is the same span for everyone, and so not the time used."
        if (form := durations.form_of(ends[0])) in (durations.SPAN, durations.PAIR):
            used[used < 0] += 1440 * (60 if form == durations.SPAN else 1)  # Past midnight.
        columns = columns if len(np.unique(used[used > 0])) > 1 else []
    else:
        columns, why = [], "The time used needs both a start and an end."
    if len(named) > 1 == len(columns) and not any(_is_total(columns[0])):
        columns, why = [], "It is the time for a part of the test. Mark the sections to use it."
    for column in (*named, *by_role["start"], *by_role["end"]):
        if column not in columns:
            draft.use_column(column.name, "ignore", why)
    if not columns or not (used > 0).any():
        return people
    source, form = listed(column.name for column in columns), durations.form_of(columns[0])
    stated = columns[0].unit or durations.unit_in(columns[0].name)
    units = {
        durations.NUMBER: [stated] if stated else list(UNITS),
        durations.PAIR: ["seconds", "minutes"],
    }
    typical = float(np.median(used[used > 0])) * used.shape[1]
    bounds = (length * PACE_SECONDS[0], length * PACE_SECONDS[1]) if length else TEST_SECONDS
    unit, reason = choose_unit(
        draft,
        "time_used_unit",
        source,
        units.get(form, ["seconds"]),
        typical,
        bounds,
        _usual(limit),
    )
    longest = ABSURD * float(np.quantile(used[used > 0], 0.75)) * UNITS[unit]
    longest = max(longest, EXTRA_FACTORS[1] * (_usual(limit) or 0))
    clock = Clock(source, unit, reason, longest=longest)
    times, set_aside = seconds(used, clock)
    missing = {"missing": int(np.isnan(used).sum())}
    draft.decide(
        time_used=_summed(
            draft, "time used", clock, times.sum(axis=1), missing | dict(set_aside), limit
        )
    )
    return replace(people, used=used)


def _usual(limit: Floats | None) -> float | None:
    return float(np.nanmedian(limit)) if limit is not None and np.isfinite(limit).any() else None


def _is_total(column: Column) -> tuple[bool, bool, bool]:
    name = column.name
    whole = bool(words(name) & {"total", "tot", "overall", "test"})
    return bool(column.role), whole, about(name, "spent") and not numbers(name)


def _by_section(columns: Sequence[Column], uses: Sequence[ItemUse]) -> list[Column]:
    """One column for each section, named after it; or none."""
    found = []
    for section in dict.fromkeys(use.section for use in uses):
        own = [c for c in columns if section and set(pieces(section)) <= set(pieces(c.name))]
        own = own or [c for c in columns if numbers(c.name) == numbers(section) != ()]
        if len(own) != 1:
            return []
        found += own
    return found


def _item_times(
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
    if running:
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
    guide = _usual(limit)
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
        item_times=_summed(draft, "item times", clock, totals, missing | dict(set_aside), limit)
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


def _summed(
    draft: Draft,
    what: str,
    clock: Clock,
    totals: Floats,
    set_aside: Mapping[str, int],
    limit: Floats | None,
) -> Clock:
    """With the totals that result, which are also put in the notes."""
    set_aside = {reason: count for reason, count in set_aside.items() if count}
    known = totals[totals > 0] / 60
    minutes = (
        tuple(round(float(v), 2) for v in np.quantile(known, [0, 0.5, 1])) if len(known) else ()
    )
    how = f"{clock.unit}{' on a running clock' * clock.running}"
    text = f"Read the {what} from {clock.source}, in {how}."
    if minutes:
        took = f"from {minutes[0]:,.1f} to {minutes[2]:,.1f} minutes"
        text += f" {counted(len(known), 'examinee')} took {took}."
    if set_aside:
        text += f" Taken as unknown: {', '.join(f'{n:,} {why}' for why, n in set_aside.items())}."
    draft.note(text)
    if limit is not None and (over := int((totals > (1 + STRAY) * limit).sum())):
        draft.warn(
            f"By the {what}, {counted(over, 'examinee')} went over their limit. If they had extra "
            "time, add a column that says so."
        )
    return replace(clock, minutes=minutes, set_aside=set_aside)
