"""How the time that each examinee used is read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.reading import durations
from speeddash.reading.apply import seconds
from speeddash.reading.choices import UNITS
from speeddash.reading.files.table import Column
from speeddash.reading.infer.clock.totals import with_totals
from speeddash.reading.infer.clock.units import choose_unit, usual_limit
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.thresholds import ABSURD, EXTRA_FACTORS, PACE_SECONDS, TEST_SECONDS
from speeddash.reading.layout import People
from speeddash.reading.names import about, listed, numbers, pieces, words
from speeddash.reading.schema import Clock, ItemUse


def read_time_used(
    draft: Draft,
    by_role: Mapping[str, list[Column]],
    people: People,
    length: int,
    limit: Floats | None,
) -> People:
    """length: the number of items on the longest form."""
    columns, used, why = _source(by_role, draft.schema.items)
    for column in (*by_role["time used"], *by_role["start"], *by_role["end"]):
        if column not in columns:
            draft.use_column(column.name, "ignore", why)
    if used is None or not len(known := used[used > 0]):
        return people
    source, stated = listed(column.name for column in columns), durations.unit_of(columns[0])
    units = {
        durations.NUMBER: [stated] if stated else list(UNITS),
        durations.PAIR: ["seconds", "minutes"],
    }.get(durations.form_of(columns[0]), ["seconds"])
    typical, usual = float(np.median(known)) * used.shape[1], usual_limit(limit)
    bounds = (length * PACE_SECONDS[0], length * PACE_SECONDS[1]) if length else TEST_SECONDS
    unit, reason = choose_unit(draft, "time_used_unit", source, units, typical, bounds, usual)
    longest = ABSURD * float(np.quantile(known, 3 / 4)) * UNITS[unit]
    clock = Clock(source, unit, reason, longest=max(longest, EXTRA_FACTORS[1] * (usual or 0)))
    times, set_aside = seconds(used, clock)
    set_aside = {"missing": int(np.isnan(used).sum()), **set_aside}
    draft.decide(
        time_used=with_totals(draft, "time used", clock, times.sum(axis=1), set_aside, limit)
    )
    return replace(people, used=used)


def _source(
    by_role: Mapping[str, list[Column]], uses: Sequence[ItemUse]
) -> tuple[list[Column], Floats | None, str]:
    """The columns to use, their (examinees, 1 or sections) values, and why no others are used."""
    if named := by_role["time used"]:
        columns = _by_section(named, uses) or [max(named, key=_is_total)]
        if len(named) > 1 == len(columns) and not any(_is_total(columns[0])):
            return [], None, "It is the time for a part of the test. Mark the sections to use it."
        small = durations.unit_of(columns[0]) not in ("minutes", "hours")
        used = np.column_stack([durations.parsed(column, small) for column in columns])
        return columns, used, "Another column has the time used."
    if len(ends := [*by_role["start"][:1], *by_role["end"][:1]]) < 2:
        return [], None, "The time used needs both a start and an end."
    used = durations.between(*map(durations.parsed, ends))[:, None]
    # Times of day can go past midnight.
    day = {durations.SPAN: UNITS["days"], durations.PAIR: UNITS["days"] / UNITS["minutes"]}
    used[used < 0] += day.get(durations.form_of(ends[0]), 0)
    if len(np.unique(used[used > 0])) < 2:
        return [], None, "It gives the same span for everyone, and so not the time used."
    return ends, used, "Other columns have the start and the end."


def _is_total(column: Column) -> tuple[bool, bool, bool]:
    name = column.name
    whole = bool(words(name) & {"total", "tot", "overall", "test", "exam", "quiz"})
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
