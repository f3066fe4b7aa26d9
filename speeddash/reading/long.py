"""One row per answer."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import Choices, Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, narrow
from speeddash.reading.layout import Item, Layout, Orders
from speeddash.reading.names import about, listed
from speeddash.reading.people import levels, propose_role
from speeddash.reading.positions import position_orders, positions, row_order

PARTS = ("position", "key", "points", "answer")


def long_layout(table: Table, choices: Choices) -> Layout | None:
    given = {choices.roles[c.name]: c for c in table.columns if c.name in choices.roles}
    free = [column for column in table.columns if column.name not in choices.roles]
    if (pair := _person_and_item(free, given, len(table))) is None:
        return None
    who, what = pair
    person, (item, names) = levels(who)[0], levels(what)
    if (idle := (person < 0) & (item < 0)).any():
        return long_layout(table.take(np.flatnonzero(~idle)), choices) if not idle.all() else None
    for column, member in ((what, item), (who, person)):
        if (member < 0).any():
            raise InputError(
                f"In {table.place(int(member.argmin()))}, '{column.name}' is blank. Fill it in, or "
                "remove the row."
            )
    limits.check_items(len(names))
    free = [column for column in free if column not in pair]
    person = _examinees(table, who, pd.factorize(person)[0], item, names, [*free, *given.values()])
    first = np.unique(person, return_index=True)[1]
    limits.check_examinees(len(first))
    limits.check_shape(table.name, len(first), len(names))
    steady = [c for c in table.columns if c is who or _follows(c.codes, person, first)]
    varying = [column for column in free if column not in steady]
    parts = _parts(varying, given, person, item)
    if "answer" not in parts and "points" not in parts:
        return None

    def spread(role: str) -> Sequence[Column | None]:
        return _spread(parts[role], person, item, names) if role in parts else [None] * len(names)

    shown = "answer" if "answer" in parts else "points"
    answers = _spread(parts[shown], person, item, names)
    points = spread("points" if shown == "answer" else "")
    items = list(map(Item, names, answers, points, spread("key")))
    people = replace(table.take(first), gathered=True)
    if "position" in parts:
        form: Ints = np.zeros(len(first), dtype=np.int64)
        for column in steady:
            if (
                choices.roles.get(column.name, propose_role(column.take(first), len(first)))
                == "form"
            ):
                form = _cross(form, levels(column)[0][first] + 1)
        orders = position_orders(positions(parts["position"], table), person, item, names, form)
    else:
        order, how = row_order(person, item, names)
        orders = Orders([order], np.zeros(len(first), dtype=np.intp), whole=True)
        people = people.noting(
            f"No column gives each answer's position, so the items are in the order of {how}: "
            f"{listed(order, 3)}. If the test ran in another order, add a position column.",
            warning=True,
        )
    rank = {n: i for i, n in enumerate(dict.fromkeys(n for order in orders.items for n in order))}
    items.sort(key=lambda entry: rank[entry.name])
    roles = {column.name: "ignore" for column in table.columns if column not in steady}
    roles |= {column.name: role for role, column in parts.items()}
    roles |= {who.name: "id", what.name: "item"}
    describing = [column.take(first) for column in steady]
    return Layout("one row per answer", people, items, describing, roles, orders)


def _cross(left: Ints, right: Ints) -> Ints:
    return left.astype(np.int64) * (int(right.max()) + 1) + right


def _distinct(left: Ints, right: Ints) -> int:
    return len(pd.unique(_cross(left, right)))


def _follows(values: Ints, groups: Ints, first: Ints) -> bool:
    """Whether each group has one value."""
    return bool((values == values[first][groups]).all())


def _person_and_item(
    free: Sequence[Column], given: dict[str, Column], rows: int
) -> tuple[Column, Column] | None:
    """Two columns whose values both repeat, while their pairs do not."""
    repeating = [column for column in free if 2 <= len(column.used) <= rows / 2][:20]
    people = [given["id"]] if "id" in given else repeating
    items = [given["item"]] if "item" in given else repeating
    best, best_rank = None, (0, 0.0, 0)
    for who, what in permutations(dict.fromkeys([*people, *items]), 2):
        size = len(who.used) * len(what.used)
        named = int(about(who.name, "id", "name") and not about(who.name, "item", "trait", "form"))
        named += 2 * about(what.name, "item") + about(what.name, "position")
        named += 3 * (who in given.values() and what in given.values())
        if who not in people or what not in items or len(what.used) < limits.MIN_ITEMS:
            continue
        if size < rows / 4 or (named < 2 and size > 4 * rows):
            continue
        rank = (named, round(min(rows / size, 1), 1), len(who.used))
        if (
            rank > best_rank
            and _distinct(who.codes, what.codes) >= (0.3 if named > 2 else 0.9) * rows
        ):
            best, best_rank = (who, what), rank
    return best


def _examinees(
    table: Table,
    who: Column,
    person: Ints,
    item: Ints,
    names: Sequence[str],
    others: Sequence[Column],
) -> Ints:
    """(rows,) each row's examinee, numbered in file order."""
    if _distinct(person, item) == len(table):
        return person
    # Ids can start again in each file, condition or attempt.
    for column in others:
        if about(column.name, "trait", "limit", "form") or (
            table.parts and column is table.columns[-1]
        ):
            apart = pd.factorize(_cross(person, column.codes))[0]
            if _distinct(apart, item) == len(table):
                return apart
    row = int(pd.Index(_cross(person, item)).duplicated().argmax())
    raise InputError(
        f"Examinee '{who.text(row)}' answers item '{names[item[row]]}' a second time in "
        f"{table.place(row)}. Keep one row for each examinee and item."
    )


def _parts(
    varying: Sequence[Column], given: dict[str, Column], person: Ints, item: Ints
) -> dict[str, Column]:
    """The columns of positions, keys, points and answers."""
    first = np.unique(item, return_index=True)[1]
    parts = {role: column for role, column in given.items() if role in PARTS}

    def choose(role: str, found: list[Column]) -> None:
        found = [column for column in found if column not in parts.values()]
        found = [column for column in found if about(column.name, role)] or found
        if role in parts or not found:
            return
        if len(found) > 1:
            raise Question(
                f"Which column holds each answer's {role.replace('answer', 'chosen option')}: "
                f"{listed(c.name for c in found).replace(' and ', ' or ')}?",
                f"Give it the role '{role}' (option: roles).",
                {column.name: {"roles": {column.name: role}} for column in found},
            )
        parts[role] = found[0]

    counters = [column for column in varying if _is_counter(column, person, int(item.max()) + 1)]
    choose("position", counters)
    rest = [c for c in varying if c not in counters and not about(c.name, "time")]
    # Answers in words differ from item to item, but repeat within one.
    few = min(20 * len(first), len(item) / 2)
    worded = [c for c in rest if c.family == "text" and _distinct(item, c.codes) <= few]
    coded = [
        c for c in rest if c.family != "text" or (c in worded and about(c.name, "answer", "key"))
    ]
    # What is the same for everyone who takes an item describes the item.
    own = [column for column in coded if not _follows(column.codes, item, first)]
    raw = [
        c for c in coded if c.family != "score" and not (c.tally["0"] and about(c.name, "points"))
    ]
    choose("key", [column for column in raw if about(column.name, "key")])
    answers = [c for c in rest if c not in parts.values() and (c in worded or c in raw)]
    answers = [column for column in answers if not _follows(column.codes, item, first)]
    named = [column for column in answers if about(column.name, "answer")]

    def is_score(column: Column) -> bool:
        if about(column.name, "points"):
            return True
        # A flag is coded like a score, but does not depend on the answer.
        if named:
            return any(_decides(answer, column, item) for answer in named)
        return not about(column.name, "trait")

    choose("points", [column for column in own if column not in raw and is_score(column)])
    if "points" in parts:
        # Scores hide blanks as 0, so the answers are wanted whatever their column is called.
        showing = [c for c in answers if c.tally.keys() & cells.BLANKS and len(c.used) > 3]
        choose("answer", named or [c for c in showing if _decides(c, parts["points"], item)])
    else:
        choose("answer", [column for column in own if column in raw])
    return parts


def _decides(answer: Column, points: Column, item: Ints) -> bool:
    """Whether the same answer to an item nearly always has the same points."""
    given = _cross(item, answer.codes)
    return _distinct(given, points.codes) <= 1.1 * len(pd.unique(given))


def _is_counter(column: Column, person: Ints, items: int) -> bool:
    if not limits.MIN_ITEMS <= len(column.used) <= 2 * limits.MAX_ITEMS:
        return False
    if not all(word.isdigit() for word in column.tally):
        return False
    plausible = about(column.name, "position") or max(map(int, column.tally)) <= items
    return plausible and _distinct(person, column.codes) == len(person)


def _spread(column: Column, person: Ints, item: Ints, names: Sequence[str]) -> list[Column]:
    values = [*column.values, ""]
    grid = np.tile(narrow(np.array(len(values) - 1), len(values)), (len(names), person.max() + 1))
    grid[item, person] = column.codes
    return [
        replace(column, name=name, codes=codes, values=values)
        for name, codes in zip(names, grid, strict=True)
    ]
