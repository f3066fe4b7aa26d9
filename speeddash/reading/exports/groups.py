"""A group of columns for each item: the answer, with its points, key, time and more."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from speeddash.reading import cells
from speeddash.reading.exports import parts
from speeddash.reading.exports.grouping import Group, by_label, by_rhythm
from speeddash.reading.exports.parts import REASONS, certain, where
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, constant, encode, join

NOT_PRESENTED = "Not presented"
DRAWN = 0.5
"""Items were drawn for each examinee if this share of them lack points in mid-test."""


def column_groups(table: Table) -> Table | None:
    groups = max(by_label(table.columns), by_rhythm(table.columns), key=len)
    if len(groups) < limits.MIN_ITEMS or _is_plain(groups):
        return None
    grouped = {column for group in groups for column in group.columns}
    others = [column for column in table.columns if column not in grouped]
    if parts.outnumber(others, len(groups)):
        return None
    # A question that earns nothing, among those that do, asks for a name or a class.
    if sum(map(_earns, groups)) >= limits.MIN_ITEMS:
        others += [c for group in groups if not _earns(group) for c in group.parts["answer"]]
        groups = list(filter(_earns, groups))
    table = table.noting(f"In '{table.name}', each item has a group of columns.")
    if any(group.first("position") for group in groups) or _are_places(groups):
        return _long(table, others, groups)
    stated = _stated_maxima(groups)
    items = [_merged(group, most) for group, most in zip(groups, stated, strict=True)]
    columns: list[Column] = []
    for name, group, own in zip(_names(groups), groups, _mark_undrawn(items), strict=True):
        columns += _wide(name, group, own)
    return replace(table, columns=[*others, *columns])


def _is_plain(groups: Sequence[Group]) -> bool:
    """Numbered series of codes need no help."""
    labels = {group.label for group in groups}
    numbered = len(labels) == len(groups) and all(re.search(r"\d", label) for label in labels)
    coded = ("answer", "points", "key")
    return numbered and not any(
        any(column.family == "text" for part in coded for column in group.parts[part])
        or any(map(group.first, ("out of", "by hand", "position", "item", "status")))
        or any(cells.number(column.name) is not None for column in group.parts["points"])
        for group in groups
    )


def _earns(group: Group) -> bool:
    points = group.first("points")
    if points is None:
        return group.first("key") is not None
    worth = [parts.possible(points), *group.parts["out of"]]
    marked = any(not column.empty().all() for column in [points, *group.parts["by hand"]])
    return marked and all(column.tally.keys() - {""} != {"0"} for column in worth)


def _are_places(groups: Sequence[Group]) -> bool:
    """Whether a group is a place in the test, since items turn up in different groups."""
    met = [_item_column(group).tally.keys() - {""} for group in groups]
    places = Counter(item for items in met if len(items) > 1 for item in items)
    return sum(count > 1 for count in places.values()) >= limits.MIN_ITEMS


def _item_column(group: Group) -> Column:
    nothing = constant("", "", len(group.columns[0].codes))
    return max(group.parts["item"], key=lambda column: len(column.used), default=nothing)


def _stated_maxima(groups: Sequence[Group]) -> list[float | None]:
    """The numbers that head the columns of points, unless they only count those columns."""
    headings = [points.name if (points := group.first("points")) else "" for group in groups]
    counting = len(set(headings)) == len(headings)
    return [None if counting else cells.number(cells.token(heading)) for heading in headings]


def _names(groups: Sequence[Group]) -> list[str]:
    """A distinct name for each item. A label that is a mere number is no name."""
    labels = [
        (group.first("answer") or group.columns[0]).name if group.label.isdigit() else group.label
        for group in groups
    ]
    repeats = Counter(map(str.casefold, labels))
    return [
        label if label and repeats[label.casefold()] == 1 else f"{label or 'Item'} {place}"
        for place, label in enumerate(labels, 1)
    ]


def _merged(group: Group, most: float | None = None) -> dict[str, Column]:
    """One column for each of the answer, the points, the key and the seconds that it has."""
    own = {part: column for part in ("points", "key", "seconds") if (column := group.first(part))}
    for column in map(parts.answers, group.parts["answer"]):
        own["answer"] = (
            where(own["answer"].empty(), column, own["answer"]) if "answer" in own else column
        )
    if "points" in own and not _earns(group):
        del own["points"]
    if "seconds" in own:
        own["seconds"] = parts.durations(own["seconds"])
    if "points" in own:
        points = parts.overruled(parts.earned(parts.marked(own["points"])), group.parts["by hand"])
        stated = [parts.largest(column) for column in group.parts["out of"]]
        own["points"] = replace(
            points, out_of=next(filter(None, [*stated, points.out_of, most]), None)
        )
    for status in group.parts["status"] if "answer" not in own and "points" in own else ():
        own["points"] = where(parts.answers(status).empty(), "", own["points"])
    return own


def _mark_undrawn(items: list[dict[str, Column]]) -> list[dict[str, Column]]:
    """Where a blank answer earns 0, an item with no points at all was not put to the examinee."""
    if not all({"answer", "points"} <= own.keys() for own in items):
        return items
    blank, unmarked = (np.array([own[p].empty() for own in items]) for p in ("answer", "points"))
    absent = blank & unmarked
    in_mid_test = (absent[:-1] & ~absent[1:]).any(axis=0)
    if not (blank & ~unmarked).any() or in_mid_test.mean() < DRAWN:
        return items
    word = cells.token(NOT_PRESENTED)
    for own, rows in zip(items, absent, strict=True):
        answer = where(rows, NOT_PRESENTED, own["answer"])
        own["answer"] = replace(answer, labels={word: NOT_PRESENTED}, missing=frozenset({word}))
    return items


def _wide(name: str, group: Group, own: dict[str, Column]) -> Iterator[Column]:
    main = own.pop("answer" if "answer" in own else "points", None)
    if main is None:
        return
    yield replace(certain(main, "item", "It heads an item's group of columns."), name=name)
    for part, column in own.items():
        yield replace(certain(column, part, REASONS[part]), name=f"{name} ({part})", item=name)
    used = [*group.parts["answer"], *group.parts["by hand"], *map(group.first, own)]
    used += [] if group.first("answer") else [group.first("points")]
    for column in group.columns:
        if column not in used:
            yield certain(column, "ignore", "It says more about an item than the review needs.")


def _long(table: Table, others: Sequence[Column], groups: Sequence[Group]) -> Table:
    """A row for each item that an examinee met, with its position."""
    count, places = len(table), _are_places(groups)
    items = []
    for place, (name, group) in enumerate(zip(_names(groups), groups, strict=True), 1):
        own = _merged(group)
        own["item"] = _item_column(group) if places else constant("", name, count)
        own["position"] = group.first("position") or constant("", str(place), count)
        if "points" in own:
            own["out of"] = group.first("out of") or parts.possible(group.parts["points"][0])
            own["points"] = replace(own["points"], out_of=None)
        items.append(own)
    stacked = {
        part: join([own.get(part) or constant("", "", count) for own in items])
        for part in REASONS
        if part in ("item", "position")
        or any(part in o and not o[part].empty().all() for o in items)
    }
    cell = np.arange(count * len(groups)).reshape(len(groups), count).T.ravel()
    unmet = stacked["item"].empty() | stacked["position"].empty()
    if "answer" in stacked:
        unmet &= stacked["answer"].empty()
    cell = cell[~unmet[cell]]
    examinees = replace(table, columns=others).take(cell % count)
    columns = [
        replace(certain(column.take(cell), part, REASONS[part]), name=part.capitalize())
        for part, column in stacked.items()
    ]
    return replace(examinees, columns=[*_with_id(examinees), *columns])


def _with_id(examinees: Table) -> list[Column]:
    """The columns, one of which tells the examinees apart."""
    count = len(np.unique(examinees.rows))
    own = parts.id_column(examinees.columns)
    if own is None or len(own.used) < count or own.empty().any():
        own = encode("Row", examinees.rows)
    return [certain(own, "id", REASONS["id"]), *(c for c in examinees.columns if c is not own)]
