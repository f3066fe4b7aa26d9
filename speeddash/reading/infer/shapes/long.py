"""One row per answer: whose each row is, and to which item."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import Choices
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.examinees.levels import levels
from speeddash.reading.infer.scores.unanswered import blanked, no_answer_words
from speeddash.reading.infer.shapes.parts import (
    PARTS,
    cross,
    distinct,
    find_parts,
    firsts,
    items_of,
    repeats,
    timing_of,
)
from speeddash.reading.infer.shapes.positions import (
    ask_about_rows,
    by_section,
    own_orders,
    positions,
    row_order,
    turns,
)
from speeddash.reading.infer.thresholds import (
    CROWD,
    FEW,
    FEW_WORDINGS,
    LONG_SAMPLE,
    MAX_LEVELS,
    NEARLY_ALL,
    SOME,
    STRAY,
)
from speeddash.reading.layout import CHOSEN, Layout
from speeddash.reading.names import about, natural, spelling, words
from speeddash.reading.schema import LONG, ColumnUse


def long_layout(table: Table, choices: Choices) -> Layout | None:
    if (pair := _person_and_item(table)) is None:
        return None
    who, what = pair
    person, (item, names) = _in_file_order(who), _items(what)
    if (idle := (person < 0) & (item < 0)).any():
        return long_layout(table.take(np.flatnonzero(~idle)), choices) if not idle.all() else None
    for column, member in ((what, item), (who, person)):
        if member.min() < 0:
            raise InputError(
                f"In {table.place(int(member.argmin()))}, '{column.name}' is blank. Fill it in, or "
                "remove the row."
            )
    others = [column for column in table.columns if column not in pair]
    person = _examinees(table, who, person, item, names, others)
    first = firsts(person)
    limits.check_examinees(len(first))
    people = replace(table.take(first), gathered=True)

    some = _some_examinees(person)
    steady = [c for c in others if c.role not in PARTS and _is_steady(c.take(some), person[some])]
    varying = [column for column in others if column not in steady]
    statuses = {column: left for column in varying if (left := no_answer_words(column))}
    parts = find_parts([c for c in varying if c not in statuses], some, person[some], item[some])
    if not parts.keys() & {"answer", "points"}:
        return None
    describing = {who.name: replace(who.take(first), role="id", reason=who.reason or _WHO)}
    for column in steady:
        describing[column.name], differing = _own_values(column, person, first)
        if differing is not None:
            people = people.noting(
                f"In {table.place(differing)}, '{column.name}' differs from the examinee's other "
                "rows. Each examinee is given their commonest value.",
                warning=True,
            )
    uses = {c.name: ColumnUse(c.name, "ignore", c.reason or _VARIES) for c in varying}
    for role, column in (parts | {"item": what}).items():
        reason = column.reason or f"It holds each row's {PARTS.get(role, role)}."
        uses[column.name] = ColumnUse(column.name, role, reason)
    for column, left in statuses.items() if "answer" not in parts else ():
        parts["points"] = blanked(parts["points"], column.translate(dict.fromkeys(left, 1)) > 0)
        uses[column.name] = ColumnUse(column.name, "answer", "It says which rows have no answer.")
    layout = Layout(
        LONG,
        people,
        items_of(parts, person, item, names),
        [describing[column.name] for column in table.columns if column.name in describing],
        uses,
        timing=timing_of(parts),
        parted_by=f"'{section.name}'"
        if (section := parts.get("section")) and section.reason != CHOSEN
        else "",
    )
    return _ordered(layout, table, parts, person, item, choices)


_WHO = "It says whose each row is."
_VARIES = "It changes from one of an examinee's rows to the next."


def _ordered(
    layout: Layout,
    table: Table,
    parts: Mapping[str, Column],
    person: Ints,
    item: Ints,
    choices: Choices,
) -> Layout:
    if "position" in parts:
        position = positions(parts["position"], table, person)
        if "section" in parts and repeats(person, position):
            position = by_section(position, _in_file_order(parts["section"]).clip(0))
    elif (order := row_order(person, item, len(layout.items))) is not None:
        return replace(layout, items=[layout.items[index] for index in order])
    elif choices.sort_items is False:
        position = turns(person)
    elif choices.sort_items or choices.order or (np.diff(person) < 0).mean() > FEW:
        return layout  # Rows that mix the examinees are in no order at all.
    else:
        raise ask_about_rows([entry.name for entry in layout.items])
    return replace(layout, shown=own_orders(layout.table, person, position, item), recorded=True)


def _some_examinees(person: Ints) -> Ints:
    """All the rows of a spread of the examinees."""
    step = len(person) // LONG_SAMPLE + 1
    return np.flatnonzero((np.arange(person.max() + 1) % step == 0)[person])


def _person_and_item(table: Table) -> tuple[Column, Column] | None:
    """Two columns whose values both repeat, while their pairs do not."""
    rows, given = len(table), {column.role: column for column in table.columns}
    free = [c for c in table.columns if not c.role and 2 <= len(c.used) <= NEARLY_ALL * rows]
    repeating = [column for column in free if len(column.used) <= rows / 2][:FEW_WORDINGS]
    people = [given["id"]] if "id" in given else repeating
    items = [given["item"]] if "item" in given else repeating + list(filter(_names_items, free))

    def rank(pair: tuple[Column, Column]) -> tuple[int, float, int, bool]:
        who, what = pair
        named = int(about(who.name, "id", "name") and not about(who.name, "item", "trait", "form"))
        named += 2 * _names_items(what) + 3 * bool(who.role and what.role)
        # Of two columns that would do, the one that counts 1, 2, 3 gives the position.
        counts = about(what.name, "position") or words(what.name) & {"number", "no", "num", "nr"}
        fill = round(min(rows / len(who.used) / len(what.used), 1), 1)
        return named, fill, len(who.used), not counts

    for who, what in sorted(product(people, items), key=rank, reverse=True):
        named = rank((who, what))[0] + about(what.name, "position")
        size = len(who.used) * len(what.used)
        if who is what or len(what.used) < limits.MIN_ITEMS:
            continue
        if size < rows / 4 or (named < 2 and size > 4 * rows):
            continue
        some = _some_examinees(who.codes)
        if distinct(who.codes[some], what.codes[some]) >= (SOME if named > 2 else NEARLY_ALL) * len(
            some
        ):
            return who, what
    return None


def _names_items(column: Column) -> bool:
    """`ItemID` does, and `ItemTime` and `ItemScore` do not."""
    named = about(column.name, "item") or bool(words(column.name) & {"stimulus", "stim"})
    return named and not about(column.name, "time", "position", "points")


def _in_file_order(column: Column) -> Ints:
    """(rows,) the column's values numbered as they first occur, and -1 for a blank."""
    met = pd.unique(column.codes)
    lookup = np.full(len(column.values), -1, np.int32)
    keys = [cells.id_text(column.values[code]).casefold() or None for code in met]
    lookup[met] = pd.factorize(np.array(keys, dtype=object))[0]
    return lookup[column.codes]


def _items(column: Column) -> tuple[Ints, list[str]]:
    """(rows,) each row's item, or -1 for a blank; and the names, by their numbers."""
    texts = [cells.id_text(column.values[code]) for code in column.used]
    keys = [spelling(text) if text else "" for text in texts]
    named = dict(zip(keys[::-1], texts[::-1], strict=True))
    order = sorted(filter(None, named), key=lambda key: natural(named[key]))
    limits.check_items(len(order))
    lookup = np.full(len(column.values), -1, np.int16)
    lookup[column.used] = pd.Index(order).get_indexer(keys)
    return lookup[column.codes], [named[key] for key in order]


def _examinees(
    table: Table,
    who: Column,
    person: Ints,
    item: Ints,
    names: Sequence[str],
    others: Sequence[Column],
) -> Ints:
    """(rows,) each row's examinee, numbered in file order."""
    if not repeats(person, item):
        return person
    # Ids can start again in each file, condition or attempt.
    for column in others:
        if about(column.name, "trait", "limit", "form") or (table.parts and column is others[-1]):
            apart = pd.factorize(cross(person, levels(column)[0] + 1))[0]
            if not repeats(apart, item):
                return apart
    row = int(pd.Index(cross(person, item)).duplicated().argmax())
    raise InputError(
        f"Examinee '{who.text(row)}' answers item '{names[item[row]]}' a second time in "
        f"{table.place(row)}. Keep one row for each examinee and item."
    )


def _level_codes(column: Column) -> Ints:
    """(rows,) equal for the spellings of one value, and -1 for a blank."""
    if len(column.values) <= MAX_LEVELS:
        return levels(column)[0]
    return np.where(column.empty(), -1, column.codes.astype(np.int32))


def _is_steady(column: Column, person: Ints) -> bool:
    """Whether each examinee has one value, apart from blanks and the odd slip."""
    if about(column.name, "answer", "points", "time") and not about(column.name, "limit", "trait"):
        return distinct(person, column.codes) == len(pd.unique(person))
    level = _level_codes(column)
    filled, examinees = level >= 0, len(pd.unique(person))
    slips = distinct(person[filled], level[filled]) - len(pd.unique(person[filled]))
    return slips <= max(STRAY * examinees, examinees > CROWD)


def _own_values(column: Column, person: Ints, first: Ints) -> tuple[Column, int | None]:
    """Each examinee's commonest value, and a row that has another."""
    own = column.codes[first]
    mixed = np.zeros(len(first), dtype=bool)
    mixed[person[own[person] != column.codes]] = True
    rows = np.flatnonzero(mixed[person])
    level = _level_codes(column.take(rows))
    rows, level = rows[level >= 0], level[level >= 0]
    votes = pd.Series(rows).groupby([person[rows], level]).transform("size").to_numpy()
    winning = np.lexsort((level, votes))
    won = np.zeros(len(first), dtype=level.dtype)
    own[person[rows[winning]]], won[person[rows[winning]]] = (
        column.codes[rows[winning]],
        level[winning],
    )
    differing = rows[won[person[rows]] != level]
    return replace(column, codes=own), int(differing[0]) if len(differing) else None
