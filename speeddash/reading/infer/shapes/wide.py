"""One column per item, or several: the items, each with its columns."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from speeddash.reading import cells
from speeddash.reading.choices import Choices
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, evenly
from speeddash.reading.infer.shapes.companions import answers_beside, paired
from speeddash.reading.infer.shapes.numbered import numbered_items
from speeddash.reading.infer.shapes.runs import (
    Series,
    ask_whether_items,
    fits,
    is_pass_flag,
    shared_codes,
    unnumbered_items,
)
from speeddash.reading.infer.thresholds import GLANCE, SAMPLE, SURE_Z
from speeddash.reading.layout import Design, Item, Layout, is_exported
from speeddash.reading.names import DESCRIBING, about, matched, numbers, words
from speeddash.reading.schema import COMPANIONS, WIDE, ColumnUse

ITEM_ROLES = ("item", "answer", "points", "key", "pretest")
REASONS = {
    "item": "It holds answers or scores, as the other items do.",
    "points": "It holds the points for an item's answers.",
    "key": "It holds an item's right answer.",
    "ignore": "It repeats what an item's other columns say.",
}


def find_items(table: Table, choices: Choices, expected: Collection[str]) -> dict[str, str]:
    """The role of each column that belongs to an item: one of `REASONS`.

    expected: the names of items that an item map or the columns of times speak of.
    """
    names = [column.name for column in table.columns]
    given = {column.name: column.role for column in table.columns if column.role}
    ends = list(matched(choices.items, names).values())
    settled = set(names) if len(ends) == 2 else {*given, *expected}
    roles: dict[str, str] = {}
    if sum(is_exported(c) and c.role == "item" for c in table.columns) < limits.MIN_ITEMS:
        roles = numbered_items(table, settled) or unnumbered_items(table.columns, choices, settled)
        roles = answers_beside(table.columns, roles)
    roles = dict.fromkeys(expected, "item") | roles
    if len(ends) == 2 and {roles.get(names[end]) for end in ends} != {"item"}:
        roles = dict.fromkeys(names[min(ends) : max(ends) + 1], "item")
    for name, role in given.items():
        roles[name] = (
            "item" if role in ("answer", "pretest") else role if role in ITEM_ROLES else ""
        )
    return {name: roles[name] for name in names if roles.get(name)}


def wide_layout(table: Table, roles: Mapping[str, str]) -> Layout:
    answers, points, keys = (
        [column for column in table.columns if roles.get(column.name) == role]
        for role in ("item", "points", "key")
    )
    if len(keys) == 1:
        keys = []  # One column is a whole key, not one item's.
    points_of, key_of = paired(answers, points), paired(answers, keys)
    parts: dict[Column, Series] = defaultdict(list)
    for column in answers:
        parts[points_of.get(column, column)].append(column)
    unpaired = [column for column in points if column not in parts]
    in_parts = any(len(own) > 1 for own in parts.values())
    items = [
        _item(last.name if in_parts else own[0].name, own, last, key_of.get(own[0]))
        for last, own in [*parts.items(), *((column, [column]) for column in unpaired)]
    ]
    if unpaired and answers:
        items.sort(key=lambda item: numbers(item.name))
    if not table.named:
        items = [replace(item, name=f"Item {index}") for index, item in enumerate(items, 1)]
    taken = {*answers, *points, *keys, *(c for c in table.columns if roles.get(c.name) == "ignore")}
    uses = {
        c.name: ColumnUse(c.name, c.role or roles[c.name], c.reason or REASONS[roles[c.name]])
        for c in taken
    }
    others = [column for column in table.columns if column not in taken]
    shown = None
    if table.parts and items:
        index = {item.answers.name: at for at, item in enumerate(items)}
        orders = [[index[n] for n in part if n in index] for part in table.parts.values()]
        shown = Design.of(orders, table.columns[-1].codes)
    shape = COMPANIONS if points_of or keys else WIDE
    return Layout(shape, table, items, others, uses, shown)


def _item(name: str, parts: Series, points: Column, key: Column | None) -> Item:
    """An item whose parts are scored together has an answer if any part has one."""
    answers = parts[0]
    if len(parts) > 1:
        blank = np.all([part.translate(dict.fromkeys(cells.BLANKS, 1)) for part in parts], axis=0)
        codes = np.where(blank, np.array(len(points.values)), points.codes)
        answers = replace(points, name=answers.name, codes=codes, values=[*points.values, ""])
    # Some files give the points twice: once with blanks, and once with zeros for them.
    own = None if answers is points or _repeats(answers, points) else points
    return Item(name, answers, own, key, out_of=points.out_of, pretest=parts[0].role == "pretest")


def _repeats(answers: Column, points: Column) -> bool:
    if is_exported(points) or "0" not in answers.tally:
        return False
    pairs = {
        (cells.token(answers.text(row)), cells.token(points.text(row)))
        for row in evenly(len(answers.codes), GLANCE)
    }
    return all(answer == earned or answer in cells.BLANKS for answer, earned in pairs)


def _is_open(column: Column) -> bool:
    """Whether it may be an open question, with points of its own."""
    named = about(column.name, "item") or words(column.name) & {"essay", "bonus", "cr", "frq"}
    return bool(named) and column.family == "number" and not about(column.name, "total", "points")


def ask_about_strays(layout: Layout) -> None:
    """A column outside the items' naming pattern may be an item too, if it behaves like one."""
    answers = [item.answers for item in layout.items]
    alphabet, place = shared_codes(answers), {c.name: i for i, c in enumerate(layout.table.columns)}
    first, last = (pick(place[column.name] for column in answers) for pick in (min, max))
    rows = evenly(len(layout.table), SAMPLE)
    right = dict.fromkeys(cells.RIGHT_WORDS, 1)

    def behaves_alike(column: Column) -> bool:
        at = place[column.name]
        if about(column.name, *DESCRIBING, "key") and not about(column.name, "item"):
            return first < at < last and len(column.tally.keys() & alphabet) > 1
        if _is_open(column) or about(column.name, "item") or first < at < last:
            return True
        if column.family != "score":
            return len(column.tally.keys() & alphabet - cells.BLANKS) > 2
        if is_pass_flag(column, answers):
            return False
        own = column.take(rows).translate(right)
        total = np.sum([other.take(rows).translate(right) for other in answers], axis=0)
        together = np.corrcoef(own, total)[0, 1] if own.std() and total.std() else 0
        # A last item that is left out hides those who did not reach it.
        trailing = at > last and (column.empty().any() or (at == last + 1 and len(rows) < GLANCE))
        return bool(trailing or together * np.sqrt(len(rows)) > SURE_Z)

    strays = [
        column
        for column in layout.describing
        if not column.role
        and column.family != "blank"
        and (fits(column, alphabet) or _is_open(column))
    ]
    ask_whether_items(list(filter(behaves_alike, strays)), set())
