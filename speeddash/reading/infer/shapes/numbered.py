"""Items with numbers in their names: the numbered series of columns that hold answers."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from speeddash.reading import cells, durations
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.shapes.companions import companions, family_of
from speeddash.reading.infer.shapes.runs import Series, ask_whether_items
from speeddash.reading.infer.thresholds import (
    FEW_CODES,
    FEW_WORDINGS,
    LONG_SERIES,
    MAJORITY,
    MOST,
    MOST_LETTERS,
    MOST_STEPS,
)
from speeddash.reading.names import DESCRIBING, about, numbers, stem


def numbered_items(table: Table, settled: set[str]) -> dict[str, str]:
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
    if not found or (longest < LONG_SERIES and sum(map(len, found)) < MAJORITY * candidates):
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
        odd_one = inside and _is_coded(column) and column not in in_series
        odd_one = odd_one and not about(column.name, *DESCRIBING)
        if column in members or (odd_one and not _is_subtotal(table.columns, index)):
            roles[column.name] = "item"
            last = max(last, index)
    for series in found:
        if first < place[series[0]] < last:
            roles |= {column.name: "item" for column in series}
            members.update(series)
    # Where many items stand outside every series, the names' likeness is chance.
    return roles if len(members) >= MOST * list(roles.values()).count("item") else {}


def _is_coded(column: Column) -> bool:
    """Options or scores, which for an essay can run well past the usual few."""
    if column.family != "text":
        return True
    named = about(column.name, "item") and len(column.used) <= MOST_STEPS
    return named and durations.form_of(column) == durations.NUMBER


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
        stems = {stem(column.name) for column in kin}
        for column in kin:
            # The parts 3.1 and 3.2 belong with 2 and 4.
            whole = re.sub(r"(?<=#)\.#$", "", stem(column.name))
            found[prefix if counts_once else whole if whole in stems else stem(column.name)].append(
                column
            )
    return list(found.values())


def _trimmed(series: Series) -> Series:
    """Without a total at the end. Names that begin at an id (V1, V2, ...) only count columns."""
    if len(series) < 2 or (series[0].family == "text" and len(series[0].used) > 4):
        return []
    is_total = not _is_coded(series[-1]) and len(series[-1].used) > FEW_CODES
    return series[:-1] if is_total else series


def _holds_answers(series: Series) -> bool:
    if len(series) < 2 or all(about(column.name, "time") for column in series):
        return False
    name = series[0].name
    if about(name, *DESCRIBING) and len(series) < LONG_SERIES and not about(name, "item"):
        return False
    return (
        sum(column.family == "text" and len(column.used) > MOST_LETTERS for column in series)
        < len(series) / 2
    )


def _is_worded(series: Series, rows: int) -> bool:
    repeating = all(len(column.used) <= min(FEW_WORDINGS, rows / 2) for column in series)
    return repeating and not about(series[0].name, "time")
