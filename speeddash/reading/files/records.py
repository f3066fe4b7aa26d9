"""Nested records, as JSON and JSON lines hold them, to one flat table.

An object inside a record gives a column for each of its fields, and a list of values a column for
each place. A list of objects, such as an examinee's answers, gives a row for each.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, as_text, constant, encode, join

SUFFIXES = (".json", ".jsonl", ".jsonlines", ".ndjson")
BATCH_LINES = 10_000
MOST_MARKS = 4

Record = dict[str, Any]
Field = tuple[str, ...]
"""The names that lead to a value, from the outside in."""


def is_json(path: Path, start: str) -> bool:
    """Whether it is named so, or starts as records do."""
    return path.suffix.lower() in SUFFIXES or bool(
        re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', start)
    )


def read_json(path: Path, lines: Iterator[str]) -> Table:
    """One object on each line, or one document."""
    first = next(filter(str.strip, lines)).strip()
    if first.startswith("{") and first.endswith("}"):
        return from_records(path.name, _batches(path.name, chain([first], lines)))
    limits.check_whole(path.name, path.stat().st_size)
    document = _parsed(path.name, "\n".join([first, *lines]), 1)
    return from_records(path.name, [document if isinstance(document, list) else [document]])


def _batches(name: str, lines: Iterable[str]) -> Iterator[list[Record]]:
    records = (_parsed(name, line, number) for number, line in enumerate(lines, 1) if line.strip())
    while batch := list(islice(records, BATCH_LINES)):
        yield batch


def _parsed(name: str, text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {line + error.lineno - 1} of '{name}' is not valid JSON ({error.msg}). The file "
            "may be cut short: export it again."
        ) from error


def from_records(name: str, batches: Iterable[Sequence[Record]]) -> Table:
    pieces: list[dict[Field, Column]] = []
    numbers: list[Ints] = []
    done = 0
    for batch in batches:
        columns, owners = _flattened(name, batch)
        pieces.append(columns)
        numbers.append(owners + done + 1)
        done += len(batch)
        limits.check_shape(name, sum(map(len, numbers)), len(columns))
    fields = _in_order(map(tuple, pieces))
    blanks = [constant("", "", len(rows)) for rows in numbers]
    joined = [
        replace(
            join([p.get(field, blank) for p, blank in zip(pieces, blanks, strict=True)]), name=n
        )
        for field, n in zip(fields, _names(fields), strict=True)
    ]
    return Table(name, joined, np.concatenate(numbers), named=True)


def _flattened(name: str, records: Sequence[Record]) -> tuple[dict[Field, Column], Ints]:
    """The columns, and (rows,) the record that each row comes from."""
    owners: Ints = np.arange(len(records))
    columns: dict[Field, Column] = {}
    keys = _in_order(map(tuple, records))
    limits.check_shape(name, len(records), len(keys))
    for key in keys:
        values = [record.get(key) for record in records]
        kinds = set(map(type, values))
        if list in kinds and any(isinstance(v, list) and v and type(v[0]) is dict for v in values):
            lists = [value or [{}] for value in values]
            inner, places = _flattened(name, list(chain.from_iterable(lists)))
            rows: Ints = np.repeat(np.arange(len(records)), list(map(len, lists)))[places]
        elif dict in kinds or (list in kinds and _is_series(values)):
            inner, rows = _flattened(name, list(map(_as_record, values)))
        else:
            cells = map(_as_cell, values) if kinds & {list, bool} else values
            inner = {(): encode("", np.fromiter(cells, dtype=object, count=len(values)))}
            rows = np.arange(len(records))
        if len(rows) == len(records):
            inner = {field: column.take(owners) for field, column in inner.items()}
        elif len(owners) == len(records):
            columns, owners = {field: column.take(rows) for field, column in columns.items()}, rows
        else:
            raise InputError(
                f"The records of '{name}' hold several lists of objects, among them '{key}'. Keep "
                "only the list of answers."
            )
        columns |= {(key, *field): column for field, column in inner.items()}
    return columns, owners


def _is_series(values: Sequence[Any]) -> bool:
    """Whether lists hold an entry for each item, and not the few options marked for one."""
    return np.median([len(value) for value in values if isinstance(value, list)]) > MOST_MARKS


def _as_record(value: Any) -> Record:
    if isinstance(value, list):
        return {str(place): entry for place, entry in enumerate(value, 1)}
    return value if isinstance(value, dict) else {} if value is None else {"": value}


def _as_cell(value: Any) -> str:
    return ",".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def _in_order(sequences: Iterable[tuple[Any, ...]]) -> list[Any]:
    """Every name once. One that the longest sequence lacks follows the name that it followed."""
    order: list[Any] = []
    known: set[Any] = set()
    for own in sorted(dict.fromkeys(sequences), key=len, reverse=True):
        for before, name in () if known.issuperset(own) else zip((None, *own), own, strict=False):
            if name not in known:
                order.insert(0 if before is None else order.index(before) + 1, name)
                known.add(name)
    return order


def _names(fields: Sequence[Field]) -> list[str]:
    """The innermost name where that says enough, and otherwise with the one around it."""
    repeats = Counter(field[-1] for field in fields)
    return [
        "_".join(field[-2:])
        if repeats[field[-1]] > 1 or field[-1].isdigit() or field[-1] in ("", "id")
        else field[-1]
        for field in fields
    ]
