"""Carry out a `Schema`. Nothing here guesses, asks or refuses."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.reading.choices import UNITS
from speeddash.reading.durations import UNREADABLE
from speeddash.reading.layout import Design, Item, People
from speeddash.reading.schema import Clock, ItemUse, Schema
from speeddash.responses import (
    NOT_PRESENTED,
    NOT_REACHED,
    Responses,
    Sections,
    examinee_table,
    item_table,
)

SKIPPED, BLANK = 254, 255
"""A scored cell holds its steps of credit, or one of these."""
BLANKS = {"omitted": SKIPPED, "no answer": BLANK, "not reached": BLANK, "not presented": BLANK}


def apply(schema: Schema, items: Sequence[Item], people: People, design: Design) -> Responses:
    """`items` holds the cells of each of `schema.items`."""
    uses = schema.items
    sections = _sections(uses, design)
    cells = design.arranged(items, map(scored_cells, items, uses), np.uint8(BLANK))
    status = _statuses(cells, design, sections.index)
    cells[cells >= SKIPPED] = 0

    answer = time = None
    if any(use.choices for use in uses):
        answer = design.arranged(items, map(_chosen, items, uses), np.uint8(0))
    if schema.item_times:
        time = item_seconds(schema.item_times, items, uses, people, design)[0]
    facts = dict(people.facts)
    if schema.time_used and people.used is not None:
        used = seconds(people.used, schema.time_used)[0].astype(float)
        facts["time_used"] = used.sum(axis=1)
        sections = Sections(sections.names, sections.index, used if used.shape[1] > 1 else None)
    return Responses(
        orders=design.orders,
        form=design.form,
        status=_turned(status),
        credit=_turned(cells),
        items=_item_table(uses),
        examinees=examinee_table(people.ids, **facts),
        columns=people.columns,
        answer=None if answer is None else _turned(answer),
        time=None if time is None else _turned(time),
        timed_sections=sections if len(sections.names) > 1 else None,
        order=schema.order,
        limit_column=next(iter(people.having("minutes")), None),
        unused={use.name: use.reason for use in schema.columns if use.role == "ignore"},
    )


def _turned(by_position: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(by_position.T)


def _item_table(uses: Sequence[ItemUse]) -> pd.DataFrame:
    def column(name: str, dtype: type) -> np.ndarray:
        return np.array([getattr(use, name) for use in uses], dtype)

    kinds = {"points": float, "steps": int, "options": int, "pretest": bool, "included": bool}
    return item_table(
        [use.name for use in uses],
        **{name: column(name, dtype) for name, dtype in kinds.items()},
        **{name: _numbered([getattr(use, name) for use in uses]) for name in ("passage", "screen")},
    )


def _numbered(labels: Sequence[str]) -> Ints:
    """From 0 in order of appearance, and -1 for an empty label."""
    return pd.factorize(np.array([label or None for label in labels], dtype=object))[0]


def _sections(uses: Sequence[ItemUse], design: Design) -> Sections:
    names = tuple(dict.fromkeys(use.section for use in uses))
    index = np.array([*(names.index(use.section) for use in uses), -1], np.int8)
    return Sections(names, index[design.orders])


def scored_cells(item: Item, use: ItemUse) -> Ints:
    """(cells,) the steps of credit, `SKIPPED` or `BLANK`. The blanks are above any credit."""
    fixed = BLANKS | {"right": use.steps}
    own = {} if item.points else use.credits
    cells = item.answers.translate(
        {word: fixed.get(meaning, own.get(word, 0)) for word, meaning in use.meanings.items()}
    )
    if item.points:
        return np.maximum(cells, item.points.translate(use.credits))
    for key, accepted in use.accepted.items():
        right = item.answers.translate(dict.fromkeys(accepted, 1))
        if item.key and len(item.key.tally) > 1:
            right &= item.key.translate({key: 1})
        np.maximum(cells, right, out=cells)
    return cells


def _chosen(item: Item, use: ItemUse) -> Ints:
    return item.answers.translate({word: at for at, word in enumerate(use.choices, 1)})


def _statuses(cells: Ints, design: Design, section: Ints) -> Ints:
    """A blank is omitted before the last answer of its section, and not reached after it."""
    status = np.empty_like(cells)
    everyone, sat = np.arange(cells.shape[1]), cells.min(axis=0, initial=BLANK) < SKIPPED
    went_on = np.zeros((section.max(initial=0) + 2, cells.shape[1]), dtype=bool)
    for position in reversed(range(len(cells))):
        own, cell = section[:, position], cells[position]
        at = own[0] if (own == own[0]).all() else (own[design.form], everyone)
        went_on[at] |= (cell < BLANK) & sat
        # `ANSWERED` is 0, and `OMITTED` is one less than `NOT_REACHED`.
        status[position] = (cell >= SKIPPED) * (np.uint8(NOT_REACHED) - went_on[at])
        if (own < 0).any():
            status[position, (own < 0)[design.form]] = NOT_PRESENTED
    return status


def item_seconds(
    clock: Clock, items: Sequence[Item], uses: Sequence[ItemUse], people: People, design: Design
) -> tuple[Floats, Mapping[str, int]]:
    """(positions, examinees) as `seconds`. The parts of a screen each get a share of its time."""
    blank = np.float64(np.nan) if clock.running else np.float32(np.nan)
    times = design.arranged(items, (item.times for item in items), blank)
    screen = _numbered([use.screen for use in uses])
    if clock.running:
        times = np.concatenate(
            [_gaps(own, people.start) for own in np.split(times, clock.restarts)]
        )
    if screen.max() >= 0:
        placed = np.append(screen, -1).astype(np.int16)[design.orders]
        continues = (placed[:, 1:] == placed[:, :-1]) & (placed[:, 1:] >= 0)
        for position in np.flatnonzero(continues.any(axis=0)):
            rows = continues[design.form, position]
            times[position + 1, rows] = times[position, rows]
        parts = np.append(np.bincount(screen[screen >= 0]), 1).astype(np.float32)
        times /= parts[placed][design.form].T
    return seconds(times, clock)


def _gaps(readings: Floats, start: Floats | None) -> Floats:
    """The time since each examinee's reading before, whichever item that was at."""
    readings[readings == UNREADABLE] = np.nan
    order = np.argsort(readings, axis=0, kind="stable")
    first = np.nan if start is None else start[None]
    gaps = np.diff(np.take_along_axis(readings, order, axis=0), axis=0, prepend=first)
    np.put_along_axis(readings, order, gaps, axis=0)
    return readings


def seconds(times: Floats, clock: Clock) -> tuple[Floats, Mapping[str, int]]:
    """As float32 seconds, with NaN for those that cannot be right; and how many those are."""
    times = np.multiply(times, UNITS[clock.unit], dtype=np.float32)
    counts = {}
    for reason, test, bound in (
        ("not a time", np.equal, UNREADABLE),
        ("negative", np.less, 0),
        ("zero", np.equal, 0),
        ("far too long", np.greater, clock.longest),
    ):
        if (bad := test(times, bound)).any():
            counts[reason], times[bad] = int(bad.sum()), np.nan
    return times, counts
