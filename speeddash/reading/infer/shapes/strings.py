"""Answers as one string per examinee."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, constant, encode, evenly, pooled
from speeddash.reading.infer.thresholds import CROWD, FEW, GLANCE, LONG_SERIES, MOST, STRAY
from speeddash.reading.layout import Item, Layout
from speeddash.reading.names import about
from speeddash.reading.schema import STRINGS, ColumnUse

NOT_ANSWERS = " .-*_?89,;|"
_CHARACTERS = [chr(code) for code in range(256)]


def string_layout(table: Table) -> Layout | None:
    chosen = [c for c in table.columns if c.role in ("answer", "item")]
    found = [c for c in table.columns if not c.role and _length(c) >= LONG_SERIES]
    keys = [column for column in found if about(column.name, "key") or len(column.used) == 1]
    found = [column for column in found if column not in keys]
    scores = [c for c in table.columns if c.role == "points" and _length(c)]
    if not (chosen := [column for column in chosen if _length(column)]) and found:
        # The sections of a test share codes.
        longest = max(found, key=lambda column: (_length(column), _codes(column) <= set("01")))
        found = [column for column in found if not about(column.name, "id")]
        chosen = [column for column in found if _codes(column) == _codes(longest)]
        # A scored string hides blanks as 0. Its raw twin shows them, and may be cut after the last.
        twins = [c for c in found if c not in chosen and _length(c) > _length(longest) / 2]
        if len(twins) == len(chosen) and _codes(longest) <= set("01"):
            chosen, scores = twins, chosen
    if not chosen:
        return None

    answers = [piece for column in chosen for piece in _split(column)]
    points = [piece for column in scores for piece in _split(column)]
    answers += [constant("", "", len(table))] * (len(points) - len(answers))
    others = [column for column in table.columns if column not in (*chosen, *scores)]
    if chosen[0] is table.columns[0] and (size := _id_length(answers)):
        ids = np.array([value[:size] for value in chosen[0].values], dtype=object)
        others.insert(0, encode("id", ids[chosen[0].codes]))
        answers = answers[size:]
    else:
        size = 0
    items = [Item(f"Item {n}", replace(c, name=f"Item {n}")) for n, c in enumerate(answers, 1)]
    if len(points) == len(items):
        items = [
            replace(item, points=replace(column, name=item.name))
            for item, column in zip(items, points, strict=True)
        ]
    names = [item.name for item in items]
    key_rows = []
    for row in table.key_rows:
        pieces = [answer for column in chosen for answer in split_string(row[column.name])]
        rest = {column.name: row.get(column.name, "") for column in others}
        key_rows.append(rest | dict(zip(names, pieces[size:], strict=False)))
    table = replace(table, key_rows=tuple(key_rows))
    uses = {c.name: ColumnUse(c.name, "answer", "It holds a string of answers.") for c in chosen}
    uses |= {c.name: ColumnUse(c.name, "points", "It holds a string of scores.") for c in scores}
    keys = [column for column in keys if _length(column) == len(items)]
    others = [replace(c, role="key", reason="It holds a key.") if c in keys else c for c in others]
    return Layout(STRINGS, table, items, others, uses)


def split_string(text: str) -> list[str]:
    separator = _separator([text])
    return text.split(separator) if separator else list(text.rstrip())


def _sample(column: Column) -> list[str]:
    texts = (column.text(row).rstrip() for row in evenly(len(column.codes), GLANCE))
    return [text for text in texts if cells.token(text) not in cells.BLANK_WORDS]


def _separator(texts: Sequence[str]) -> str | None:
    joined = "".join(texts)
    if all(set(text[1::2]) <= {" "} for text in texts) and " " in joined:
        return " "
    return next((mark for mark in ",;|" if joined.count(mark) > len(joined) / 4), None)


def _codes(column: Column) -> set[str]:
    """The characters that make up most of the strings' second halves, where no id is."""
    text = "".join(text[len(text) // 2 :] for text in _sample(column)).upper()
    tally = Counter(letter for letter in text if letter not in NOT_ANSWERS)
    return {letter for letter, count in tally.items() if count > STRAY * tally.total()}


def _length(column: Column) -> int:
    """The number of answers in the column's strings; 0 if it holds something else."""
    texts, codes = _sample(column), _codes(column)
    is_options = (
        codes <= set("0123456") or codes <= set("ABCDEFGHJKMO") or codes in ({*"TF"}, {*"YN"})
    )
    if not codes or not is_options:
        return 0
    return max(len(split_string(text)) for text in texts)


def _split(column: Column) -> list[Column]:
    texts = _sample(column)
    used = [column.values[code].rstrip() for code in column.used]
    row_of = np.searchsorted(column.used, column.codes)
    if (separator := _separator(texts)) and separator != " ":
        pieces = zip_longest(*(text.split(separator) for text in used), fillvalue="")
        return [encode("", np.array(piece, dtype=object)).take(row_of) for piece in pieces]
    if separator:
        used = [text[::2] for text in used]
    _refuse_numbers(column.name, texts)
    width = max(map(len, used))
    limits.check_shape(column.name, len(row_of), width)
    padded = "".join(("" if text in cells.BLANK_WORDS else text).ljust(width) for text in used)
    letters = np.frombuffer(padded.encode("latin-1", "replace"), dtype=np.uint8).reshape(-1, width)
    start = int((letters != ord(" ")).any(axis=0).argmax())
    return [Column("", letters[:, index][row_of], _CHARACTERS) for index in range(start, width)]


def _refuse_numbers(name: str, texts: Sequence[str]) -> None:
    """A spreadsheet that takes `0110` for a number drops its first zeros and its later digits."""
    scores = all(set(text) <= set("01") for text in texts) and len(texts) >= 2 * CROWD
    if scores and all(text[0] == "1" for text in texts) and len(set(map(len, texts))) > 1:
        raise InputError(
            f"The answer strings in '{name}' differ in length and none begins with 0, so a "
            "spreadsheet has probably turned them into numbers. Export them again as text."
        )


def _id_length(answers: Sequence[Column]) -> int:
    """How many leading characters are an id written up against the answers."""
    half = len(answers) // 2
    tally = pooled(answers[half:])
    usual = {word for word, count in tally.items() if count > STRAY * FEW * tally.total()} | {""}
    strays = [
        sum(n for w, n in column.tally.items() if w not in usual) for column in answers[:half]
    ]
    rows = len(answers[0].codes)
    return max((index + 1 for index, n in enumerate(strays) if n > (1 - MOST) * rows), default=0)
