"""One row per answer: which columns hold the answer, its key, points, time and position."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.reading import cells, durations
from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column
from speeddash.reading.infer.design.item_map import is_pretest
from speeddash.reading.infer.shapes.beside import (
    PARTIAL_TIMES,
    is_measured,
    is_stamp,
    item_times,
    stated_unit,
)
from speeddash.reading.infer.thresholds import (
    FEW,
    FEW_WORDINGS,
    MOST_LETTERS,
    MOST_SECTIONS,
    NEARLY_ALL,
)
from speeddash.reading.layout import Item, Timing
from speeddash.reading.names import about, listed, words

PARTS = {
    "position": "position",
    "key": "right answer",
    "points": "points",
    "answer": "chosen option",
    "seconds": "time",
    "out of": "most points",
    "section": "section",
    "pretest": "mark of a pretest item",
}
"""Each role, in words."""


def cross(left: Ints, right: Ints) -> Ints:
    """Equal where both are."""
    width = int(right.max(initial=0)) + 1
    fits = (int(left.max(initial=0)) + 1) * width < 2**31
    kind: type = np.int32 if fits else np.int64
    return np.add(left.astype(kind) * width, right)


def distinct(left: Ints, right: Ints) -> int:
    pairs = np.sort(cross(left, right))
    return len(pairs) - int(np.count_nonzero(pairs[1:] == pairs[:-1]))


def repeats(left: Ints, right: Ints) -> bool:
    return distinct(left, right) < len(left)


def firsts(groups: Ints) -> Ints:
    """Each group's first row."""
    first = np.zeros(groups.max() + 1, dtype=np.int32)
    first[groups[::-1]] = np.arange(len(groups), dtype=np.int32)[::-1]
    return first


def find_parts(
    varying: Sequence[Column], some: Ints, person: Ints, item: Ints
) -> dict[str, Column]:
    """By role. `person` and `item` are those of the rows in `some`, which are all that is read."""
    whole = {column.take(some): column for column in varying}
    parts = {column.role: column for column in whole if column.role in (*PARTS, "start")}
    free, items = [column for column in whole if not column.role], len(pd.unique(item))

    def choose(role: str, found: Iterable[Column]) -> None:
        found = [column for column in found if column not in parts.values()]
        found = [column for column in found if about(column.name, role)] or found
        if role in parts or not found:
            return
        if len(found) > 1:
            raise Question(
                f"Which column holds each answer's {PARTS[role]}: "
                f"{listed(c.name for c in found).replace(' and ', ' or ')}?",
                f"Give it the role '{role}' (option: roles).",
                {column.name: {"roles": {column.name: role}} for column in found},
            )
        parts[role] = found[0]

    # What is the same for everyone who takes an item describes the item.
    fixed = [c for c in free if distinct(item, c.codes) == items]
    choose(
        "section", (c for c in fixed if about(c.name, "section") and len(c.used) <= MOST_SECTIONS)
    )
    choose("pretest", [c for c in free if _marks_pretest(c, c in fixed)][:1])
    choose(
        "out of", (c for c in fixed if about(c.name, "most") and about(c.name, "points", "total"))
    )
    within = cross(person, parts["section"].codes) if "section" in parts else person
    counters = [column for column in free if _is_counter(column, within, items)]
    choose("position", counters)
    timed = [c for c in free if about(c.name, "time", "spent", "start", "end") and c not in fixed]
    parts |= {} if "seconds" in parts else time_columns(timed)

    rest = [c for c in free if c not in (*counters, *timed, *parts.values())]
    # Answers in words differ from item to item, but repeat within one.
    few = min(FEW_WORDINGS * items, len(item) / 2)
    worded = [c for c in rest if c.family == "text" and distinct(item, c.codes) <= few]
    coded = [
        c
        for c in rest
        if c.family != "text" or (c in worded and about(c.name, "answer", "key", "points"))
    ]
    raw = [
        c for c in coded if c.family != "score" and not (c.tally["0"] and about(c.name, "points"))
    ]
    choose("key", [column for column in raw if about(column.name, "key")])
    answers = [c for c in rest if c not in (*parts.values(), *fixed) and (c in worded or c in raw)]
    named = [column for column in answers if about(column.name, "answer")]

    def is_score(column: Column) -> bool:
        if about(column.name, "points"):
            return True
        # A flag is coded like a score, but does not depend on the answer.
        if named:
            return any(_decides(answer, column, item) for answer in named)
        return not about(column.name, "trait")

    choose("points", [c for c in coded if c not in (*raw, *fixed) and is_score(c)])
    if "points" in parts:
        # Scores hide blanks as 0, so the answers are wanted whatever their column is called.
        showing = [c for c in answers if c.tally.keys() & cells.BLANKS and len(c.used) > 3]
        choose("answer", named or [c for c in showing if _decides(c, parts["points"], item)])
    else:
        choose("answer", [column for column in raw if column not in fixed])
    return {role: whole[column] for role, column in parts.items()}


def time_columns(named: Sequence[Column]) -> dict[str, Column]:
    """The column of durations; or else those of the clock's readings."""

    def rank(column: Column) -> tuple[bool, ...]:
        own, dated = words(column.name), durations.form_of(column) == durations.DATE
        running = dated or is_stamp(column.name) or "elapsed" in own
        return bool(own & PARTIAL_TIMES), about(column.name, "start"), running

    found = [
        c for c in named if (durations.form_of(c) and not about(c.name, "limit")) or _in_minutes(c)
    ]
    found = [c for c in found if c.family != "score" and not words(c.name) & _NO_TIMES]
    if not (found := sorted(found, key=rank)):
        return {}
    starts = [c for c in found[1:] if about(c.name, "start") and rank(found[0])[-1]]
    return dict(zip(("seconds", "start"), (found[0], *starts), strict=False))


_NO_TIMES = {"confidence", "visits", "clicks", "count"}


def _in_minutes(column: Column) -> bool:
    return durations.unit_in(column.name) == "minutes" and is_measured(column)


def _marks_pretest(column: Column, fixed: bool) -> bool:
    if len(column.used) > MOST_LETTERS:
        return False
    named = about(column.name, "pretest") or (fixed and about(column.name, "counted"))
    return named or any(about(word, "pretest") for word in column.tally)


def _decides(answer: Column, points: Column, item: Ints) -> bool:
    """Whether the same answer to an item nearly always has the same points."""
    given = cross(item, answer.codes)
    return distinct(given, points.codes) <= (1 + FEW) * len(pd.unique(given))


def _is_counter(column: Column, person: Ints, items: int) -> bool:
    named = about(column.name, "position")
    if len(column.used) < limits.MIN_ITEMS or (len(column.used) > items + 1 and not named):
        return False
    if not all(word.isdigit() or (named and word in cells.BLANK_WORDS) for word in column.tally):
        return False
    pairs = distinct(person, column.codes)
    if named:
        return pairs >= NEARLY_ALL * len(person)
    return pairs == len(person) and max(map(int, column.tally)) <= items


def timing_of(parts: Mapping[str, Column]) -> Timing | None:
    if (column := parts.get("seconds")) is None:
        return None
    form, unit = durations.form_of(column), durations.unit_of(column)
    stamps = "start" not in parts and (form == durations.DATE or is_stamp(column.name))
    return Timing(f"'{column.name}'", stated_unit(form, unit), stamps)


def items_of(
    parts: Mapping[str, Column], person: Ints, item: Ints, names: Sequence[str]
) -> list[Item]:
    """Each item with the cells of its own rows, so that a large bank takes no more room."""
    timed = parts.get("seconds")
    times = None if timed is None else item_times(timed, parts.get("start"), timed.name)
    by_item = np.split(np.argsort(item, kind="stable"), np.bincount(item).cumsum()[:-1])
    shown = "answer" if "answer" in parts else "points"

    def one(name: str, rows: Ints) -> Item:
        def cells_of(role: str) -> Column | None:
            column = parts.get(role)
            return column and replace(column, name=name, codes=column.codes[rows])

        def usual(role: str) -> str:
            column = cells_of(role)
            return cells.tidy(column.values[int(column.counts.argmax())]) if column else ""

        return Item(
            name,
            replace(parts[shown], name=name, codes=parts[shown].codes[rows]),
            cells_of("points") if shown == "answer" else None,
            cells_of("key"),
            None if times is None else times[rows],
            person[rows],
            out_of=cells.number(usual("out of")),
            section=usual("section"),
            pretest="pretest" in parts and is_pretest(parts["pretest"].name, usual("pretest")),
        )

    return list(map(one, names, by_item))
