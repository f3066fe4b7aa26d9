"""Columns that stand beside each item's answers and hold its time or its position."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.reading import durations
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column
from speeddash.reading.infer.shapes.positions import own_orders
from speeddash.reading.infer.thresholds import FEW_CODES, GLANCE, MOST_LETTERS
from speeddash.reading.layout import Design, Item, Layout, Timing
from speeddash.reading.names import about, listed, numbers, pieces, span, words
from speeddash.reading.schema import ColumnUse

TIME_WORDS = {"time", "times", "rt", "latency", "duration", "dur", "idur", "elapsed", "cumulative"}
TIME_WORDS |= set().union(*durations.UNIT_WORDS.values()) - {"s"}
TIME_LETTERS = {"t", "tt", "s"}
"""As the last letters of a name, these mark a time: `CM033Q01TT` in PISA, `ME52024_S` in TIMSS."""
PARTIAL_TIMES = {"first", "last", "click", "clicks", "visit", "visits", "count", "review"}
FILLERS = {"on", "for", "in", "of", "at", "s", "response", "total", "remaining", "left"}


@dataclass(frozen=True, eq=False)
class Marked:
    """Columns whose names differ only in the item that they are for."""

    mark: str
    """The words that they share, such as "start time"."""
    bases: dict[Column, str]
    """What is left of each name."""


def marked_series(columns: Sequence[Column]) -> list[Marked]:
    """The series of times and positions, the likeliest to be the whole time on an item first."""
    names = {" ".join(pieces(column.name)) for column in columns}
    groups: dict[str, dict[Column, str]] = defaultdict(dict)
    for column in columns:
        mark, base = _split(column.name)
        if column.role in ("seconds", "position"):
            groups[column.role][column] = base
        elif mark and base and not column.role:
            groups[mark][column] = base

    def holds_measures(mark: str, bases: dict[Column, str]) -> bool:
        some = [column for column in bases if column.family != "blank"][:GLANCE]
        named = mark not in TIME_LETTERS and sum(base in names for base in bases.values())
        measured = sum(
            is_measured(c) or bool(c.role or (named and durations.form_of(c))) for c in some
        )
        return measured > len(some) / 2 and (len(bases) >= limits.MIN_ITEMS or bool(some[0].role))

    def rank(series: Marked) -> tuple[bool, ...]:
        own = words(series.mark)
        unsure = series.mark in TIME_LETTERS, series.mark == "t"
        return (
            bool(own & PARTIAL_TIMES),
            about(series.mark, "start"),
            is_stamp(series.mark),
            *unsure,
        )

    found = [Marked(*group) for group in groups.items() if holds_measures(*group)]
    return sorted(found, key=lambda series: (not next(iter(series.bases)).role, rank(series)))


def is_measured(column: Column) -> bool:
    """Whether it holds times, or other numbers too varied to be answers."""
    if len(column.used) > min(FEW_CODES, max(len(column.codes) / 2, MOST_LETTERS)):
        return bool(durations.form_of(column))
    return column.family == "text" and durations.form_of(column) != ""


def is_stamp(name: str) -> bool:
    return about(name, "start", "end") or bool(words(name) & {"remaining", "left", "cumulative"})


def _split(name: str) -> tuple[str, str]:
    """`Q7 time (ms)` is the mark `time ms` and the base `q 7`."""
    own = pieces(name)
    marks = {
        p
        for p in own
        if p in TIME_WORDS or p.endswith("time") or about(p, "spent", "start", "end", "position")
    }
    if marks:
        marks |= PARTIAL_TIMES | FILLERS
        return " ".join(p for p in own if p in marks), " ".join(p for p in own if p not in marks)
    if len(own) > 1 and own[-1] in TIME_LETTERS:
        return own[-1], " ".join(own[:-1])
    return ("t", own[1]) if len(own) == 2 and own[0] == "t" else ("", " ".join(own))


def process_columns(columns: Sequence[Column], series: Sequence[Marked]) -> list[Column]:
    """The visits, actions and raw answers that PISA and TIMSS put beside each item's time."""
    marks = {one.mark for one in series}
    timed = {numbers(base) for one in series for base in one.bases.values()}
    marked = {column for one in series for column in one.bases}
    endings = {c: pieces(c.name)[-1] for c in columns if numbers(c.name) in timed - {()}}
    endings = {column: last for column, last in endings.items() if column not in marked}
    if marks & {"t", "tt"} and "s" in endings.values():
        return [column for column, last in endings.items() if last[0] in "avfr"]
    return [column for column in endings if "s" in marks and column.name[-2:] in ("_F", "_R")]


def whole_name(name: str) -> str:
    """Of the item to which a part such as `Q7b` or `Q7.2` belongs."""
    own = pieces(name)
    is_part = len(own) > 1 and own[-2].isdigit() and len(own[-1]) <= 2 - own[-1].isdigit()
    return " ".join(own[:-1] if is_part else own)


def beside(items: Sequence[Item], series: Marked) -> dict[str, Column]:
    """Each item's column of the series: by its name, or else by its numbers, or else in order."""
    by_base = {" ".join(pieces(c.item)) or base: c for c, base in series.bases.items()}
    by_number = {numbers(base): column for base, column in by_base.items() if numbers(base)}
    named = {i.name: by_base.get(" ".join(pieces(i.name))) for i in items}
    named = {name: column or by_base.get(whole_name(name)) for name, column in named.items()}
    if len(by_number) == len(series.bases) > len(items) / 2 or any(named.values()):
        taken = set(named.values())
        for name in [name for name in named if named[name] is None]:
            column = by_number.get(numbers(name))
            # PISA's DM155Q02C is timed in CM155Q02T, but Maths1 is not timed in Verbal1_time.
            if column and (len(numbers(name)) > 1 or column not in taken):
                named[name] = column
    if len(set(named.values()) - {None}) < len(series.bases) == len(items):
        return dict(zip(named, series.bases, strict=True))
    return {name: column for name, column in named.items() if column}


def with_times(layout: Layout, series: Sequence[Marked]) -> Layout:
    """With the first series of times that fits the items, and any of positions."""
    fitting = {one: found for one in series if (found := beside(layout.items, one))}
    uses = dict(layout.uses) | {
        column.name: ColumnUse(column.name, "ignore", "Another column has the item's time.")
        for one in fitting
        for column in one.bases
    }
    others = [column for column in layout.describing if column.name not in uses]
    layout = replace(layout, describing=others)
    placing = [one for one in fitting if about(one.mark, "position")]
    timing = [one for one in fitting if one not in placing]
    if placing:
        uses |= _uses(fitting[placing[0]], "position", "Its name marks an item's position.")
        layout = replace(layout, shown=_positions(layout, fitting[placing[0]]), recorded=True)
    if not timing:
        return replace(layout, uses=uses)
    own = fitting[timing[0]]
    if spare := [c.name for c in timing[0].bases if c not in own.values() and c.family != "blank"]:
        uses |= {name: ColumnUse(name, "ignore", "No item has its name.") for name in spare}
        text = f"No item goes with the times in {listed(spare)}, so the totals leave them out."
        layout = replace(layout, table=layout.table.noting(text, warning=True))
    starts = next((fitting[one] for one in timing[1:] if about(one.mark, "start")), {})
    starts = starts if is_stamp(timing[0].mark) else {}
    uses |= _uses(starts, "seconds", "It says when an item was opened.")
    uses |= _uses(own, "seconds", "It holds times, and is named after an item.")
    columns = list(dict.fromkeys(own.values()))
    form = durations.form_of(max(columns, key=lambda column: len(column.used)))
    times = {
        name: item_times(column, starts.get(name), timing[0].mark) for name, column in own.items()
    }
    items = [
        replace(item, times=_filled(item.own(times[item.name]), item.times))
        if item.name in own
        else item
        for item in layout.items
    ]
    unit = columns[0].unit or durations.unit_in(_split(columns[0].name)[0])
    stamps = not starts and (form == durations.DATE or is_stamp(timing[0].mark))
    stated = Timing(span([column.name for column in columns]), stated_unit(form, unit), stamps)
    return replace(layout, items=items, uses=uses, timing=stated)


def item_times(column: Column, start: Column | None, mark: str) -> Floats:
    """Durations, or readings of which each less the one before is a duration."""
    values = durations.parsed(
        column, (column.unit or durations.unit_in(mark)) in ("", "milliseconds")
    )
    if start is not None:
        return durations.between(durations.parsed(start), values)
    # An item lasts until the next one opens, so such readings are counted backwards.
    backwards = about(mark, "start") or words(mark) & {"remaining", "left"}
    return np.where(np.isfinite(values), -values, np.nan) if backwards else values


def stated_unit(form: str, unit: str) -> str:
    return unit if form == durations.NUMBER else "seconds"


def _filled(new: Floats, old: Floats | None) -> Floats:
    return new if old is None else np.where(np.isnan(new), old, new)


def _uses(columns: Mapping[str, Column], role: str, reason: str) -> dict[str, ColumnUse]:
    return {c.name: ColumnUse(c.name, role, c.reason or reason) for c in columns.values()}


def _positions(layout: Layout, columns: Mapping[str, Column]) -> Design:
    missing = np.full(len(layout.table), np.nan)
    places = [
        durations.parsed(columns[i.name]) if i.name in columns else missing for i in layout.items
    ]
    item, person = np.nonzero(np.isfinite(places))
    position = np.unique(np.array(places)[item, person], return_inverse=True)[1]
    return own_orders(layout.table, person, position, item)
