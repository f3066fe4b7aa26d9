"""One column per item: which columns are the items?

Items are numbered series of columns that hold answers. Where names show none, `runs` decides.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from speeddash.reading import cells
from speeddash.reading.choices import Choices
from speeddash.reading.companions import answers_beside, companions, family_of, paired
from speeddash.reading.files.table import Column, Table
from speeddash.reading.layout import Item, Layout, Orders
from speeddash.reading.names import DESCRIBING, about, folded, listed, numbers, stem
from speeddash.reading.runs import (
    LONG_SERIES,
    Series,
    ask_whether_items,
    fits,
    shared_codes,
    unnumbered_items,
)

ITEM_ROLES = ("item", "answer", "points", "key")


def find_items(table: Table, choices: Choices) -> dict[str, str]:
    """The role of each column that belongs to an item: "item", "points" or "key"."""
    names = [column.name for column in table.columns]
    ends = [
        i for end in choices.items for i, name in enumerate(names) if folded(name) == folded(end)
    ]
    settled = set(names if len(ends) == 2 else choices.roles)
    roles = _numbered(table, settled) or unnumbered_items(table.columns, choices, settled)
    roles = answers_beside(table.columns, roles)
    if len(ends) == 2 and {roles.get(names[end]) for end in ends} != {"item"}:
        roles = dict.fromkeys(names[min(ends) : max(ends) + 1], "item")
    roles |= {name: role.replace("answer", "item") for name, role in choices.roles.items()}
    return {name: roles[name] for name in names if roles.get(name) in ITEM_ROLES}


def wide_layout(table: Table, roles: dict[str, str]) -> Layout:
    answers, points, keys = (
        [column for column in table.columns if roles.get(column.name) == role]
        for role in ("item", "points", "key")
    )
    if len(keys) == 1:
        keys = []  # One column is a whole key, not one item's.
    if not answers:
        answers, points = points, []
    points_of, key_of = paired(answers, points), paired(answers, keys)
    items = [
        Item(
            column.name if table.named else f"Item {index + 1}",
            column,
            points_of.get(column),
            key_of.get(column),
        )
        for index, column in enumerate(answers)
    ]
    if unpaired := [column for column in points if column not in points_of.values()]:
        items += [Item(column.name, column) for column in unpaired]
        items.sort(key=lambda item: numbers(item.name))
    taken = {*answers, *points, *keys}
    others = [column for column in table.columns if column not in taken]
    orders = None
    if table.parts:
        name_of = {item.answers.name: item.name for item in items}
        by_part = [[name_of[n] for n in part if n in name_of] for part in table.parts.values()]
        orders = Orders(by_part, table.columns[-1].codes, whole=True)
    shape = "several columns per item" if points or keys else "one column per item"
    roles = {column.name: roles[column.name] for column in taken}
    return Layout(shape, _doubting(table, answers, others), items, others, roles, orders)


def _doubting(table: Table, answers: Series, others: Series) -> Table:
    alphabet = shared_codes(answers)
    alike = [
        column.name
        for column in others
        if column.family != "blank"
        and not about(column.name, *DESCRIBING)
        and fits(column, alphabet)
    ]
    if not alike:
        return table
    return table.noting(
        f"Not read as items, though coded like them: {listed(alike)}. If they are items, change "
        "their role (option: roles).",
        warning=True,
    )


def _numbered(table: Table, settled: set[str]) -> dict[str, str]:
    named_alike = _named_alike(table.columns if table.named else ())
    found = [series for series in map(_trimmed, named_alike) if _holds_answers(series)]
    # Answers written out in words repeat, as no other numbered text does.
    taken = {series[0] for series in found}
    found += [
        series
        for series in named_alike
        if len(series) >= LONG_SERIES
        and (not taken or (series[0] not in taken and about(series[0].name, "answer")))
        and _is_worded(series, len(table))
    ]
    candidates = sum(column.family != "text" for column in table.columns)
    longest = max(map(len, found), default=0)
    if not found or (longest < LONG_SERIES and sum(map(len, found)) < 0.6 * candidates):
        return {}

    place = {column: index for index, column in enumerate(table.columns)}
    roles = companions(found, place, settled)
    found = [series for series in found if series[0].name not in roles]
    if not found:
        return {}
    main = max(found, key=lambda series: (len(series), about(series[0].name, "item")))
    family, prefix = family_of(main), _prefix(main[0])
    sure = [
        series
        for series in found
        if _prefix(series[0]) == prefix
        or (
            family_of(series) in (family, "blank")
            and (len(series) >= LONG_SERIES or len(found) > 2)
            and all(about(series[0].name, t) == about(main[0].name, t) for t in ("item", "trait"))
        )
    ]
    members = {column for series in sure for column in series}
    first, last = min(map(place.__getitem__, members)), max(map(place.__getitem__, members))
    for series in found:
        if not first <= place[series[0]] <= last:
            ask_whether_items(series, settled)
    in_series = {
        column for series in named_alike if len(series) >= LONG_SERIES for column in series
    }
    for index, column in enumerate(table.columns):
        kin = bool(prefix) and _prefix(column) == prefix
        inside = first < index < last or (kin and index in (first - 1, last + 1))
        odd_one = inside and column.family != "text" and column not in in_series
        odd_one = odd_one and not about(column.name, *DESCRIBING)
        if column in members or (odd_one and not _is_subtotal(table.columns, index)):
            roles[column.name] = "item"
            last = max(last, index)
    for series in found:
        if first < place[series[0]] < last:
            roles |= {column.name: "item" for column in series}
            members.update(series)
    # Where many items stand outside every series, the names' likeness is chance.
    return roles if len(members) >= 0.8 * list(roles.values()).count("item") else {}


def _is_subtotal(columns: Sequence[Column], index: int) -> bool:
    """Whether the column is the sum of the scores just before it."""
    if (column := columns[index]).family != "number":
        return False
    stated = column.translate({w: int(w) for w in column.tally if w.isdecimal() and len(w) < 3})
    total = np.zeros(len(stated), dtype=np.int16)
    for count, before in enumerate(reversed(columns[:index]), 1):
        if before.family != "score":
            break
        total += before.translate(dict.fromkeys(cells.RIGHT_WORDS, 1))
        if count > 1 and total.any() and (total == stated).all():
            return True
    return False


def _prefix(column: Column) -> str:
    return stem(column.name).split("#")[0]


def _named_alike(columns: Sequence[Column]) -> list[Series]:
    """Alike but for their numbers, or alike up to a number that each has to itself."""
    by_prefix: dict[str, Series] = defaultdict(list)
    for column in columns:
        if numbers(column.name):
            by_prefix[_prefix(column)].append(column)
    found: dict[str, Series] = defaultdict(list)
    for prefix, kin in by_prefix.items():
        counts_once = len({numbers(column.name)[0] for column in kin}) == len(kin)
        for column in kin:
            found[prefix if counts_once else stem(column.name)].append(column)
    return list(found.values())


def _trimmed(series: Series) -> Series:
    """Without a total at the end. Names that begin at an id (V1, V2, ...) only count columns."""
    if len(series) < 2 or (series[0].family == "text" and len(series[0].used) > 4):
        return []
    return series[:-1] if series[-1].family == "text" and len(series[-1].used) > 10 else series


def _holds_answers(series: Series) -> bool:
    if len(series) < 2 or all(about(column.name, "time") for column in series):
        return False
    name = series[0].name
    if about(name, *DESCRIBING) and len(series) < LONG_SERIES and not about(name, "item"):
        return False
    return (
        sum(column.family == "text" and len(column.used) > 6 for column in series) < len(series) / 2
    )


def _is_worded(series: Series, rows: int) -> bool:
    repeating = all(len(column.used) <= min(20, rows / 2) for column in series)
    return repeating and not about(series[0].name, "time")
