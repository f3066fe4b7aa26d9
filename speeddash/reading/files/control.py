"""A control file, as Winsteps writes one: settings, the items' names, and lines of answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from speeddash.errors import InputError
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table, encode, from_rows

_SETTING = re.compile(r"\s*(@?\w+)\s*=\s*(?:\"([^\"]*)\"|'([^']*)'|([^;]*))")
_PART_OF_LABEL = re.compile(r"\$?([SC]?)(\d+)([WE])(\d+)", re.IGNORECASE)
_REASON = "The file's settings say so."


def is_control(start: str) -> bool:
    return all(re.search(rf"(?im)^[ \t]*{name}[ \t]*=[ \t]*\d", start) for name in ("ITEM1", "NI"))


def read_control(name: str, lines: Sequence[str]) -> Table:
    """The examinees, with the key as a key row. Where the answers are elsewhere, only the key."""
    end = _line(lines, r"&END", len(lines))
    last_name = _line(lines, r"END ?(NAMES|LABELS)", end)
    found = filter(None, map(_SETTING.match, lines[:end]))
    settings = {m[1].upper(): m[2] or m[3] or (m[4] or "").strip() for m in found}
    if unread := settings.keys() & {"FORMAT", "MFORMS", "RESCORE", "IREFER", "KEYSCR"}:
        raise InputError(
            f"'{name}' rearranges or rescores its answers with {min(unread)}=, which cannot be "
            "followed. Have the program write the scored responses (RFILE=), and add that file."
        )
    count, width = int(settings["NI"]), int(settings.get("XWIDE", 1))
    limits.check_items(count)
    labels = [line.split(";")[0].strip() for line in lines[end + 1 : last_name] if line.strip()]
    items = labels if len(set(labels)) == count else [f"Item {n + 1}" for n in range(count)]
    keys = [_cut(settings[k], width) for k in settings if re.fullmatch(r"KEY\d*", k)]
    key = {
        item: "|".join(dict.fromkeys(filter(str.isalnum, accepted)))
        for item, *accepted in zip(items, *keys, strict=False)
    }
    rows = [
        row for row in range(last_name + 1, len(lines)) if lines[row].strip()[:1] not in ("", ";")
    ]
    if not rows:
        return from_rows(
            name, [("item", "key"), *key.items()] if keys else [("item",), *zip(items, strict=True)]
        )
    data = [lines[row] for row in rows]
    columns = [*_examinees(data, settings), *_answers(data, settings, items, width)]
    return Table(name, columns, np.array(rows) + 1, named=True, key_rows=(key,) if keys else ())


def _line(lines: Sequence[str], start: str, otherwise: int) -> int:
    begins = re.compile(rf"\s*{start}", re.IGNORECASE).match
    return next((row for row, line in enumerate(lines) if begins(line)), otherwise)


def _cut(text: str, width: int) -> list[str]:
    return [text[start : start + width].strip() for start in range(0, len(text), width)]


def _field(name: str, lines: Sequence[str], start: int, end: int | None) -> Column:
    return encode(name, np.array([line[start:end].strip() for line in lines], dtype=object))


def _examinees(lines: Sequence[str], settings: dict[str, str]) -> list[Column]:
    """The label, and the parts of it that settings such as `@SEX = $S6W1` name."""
    start, answers = int(settings.get("NAME1", 1)) - 1, int(settings["ITEM1"]) - 1
    length = next((int(settings[name]) for name in settings if re.match("NAME?LEN", name)), 0)
    end = start + length if length else answers if start < answers else None
    columns = [replace(_field("id", lines, start, end), role="id", reason=_REASON)]
    for name, place in settings.items():
        if name.startswith("@") and (part := _PART_OF_LABEL.fullmatch(place)):
            origin = 0 if part[1].upper() == "C" else start
            first, number = origin + int(part[2]) - 1, int(part[4])
            last = first + number if part[3].upper() == "W" else origin + number
            columns.append(_field(name[1:].capitalize(), lines, first, last))
    return columns


def _answers(
    lines: Sequence[str], settings: dict[str, str], items: Sequence[str], width: int
) -> list[Column]:
    """What is not among the valid codes is no answer."""
    codes = _cut(settings.get("CODES", ""), width)
    meanings = dict(zip(codes, _cut(settings.get("NEWSCORE", ""), width) or codes, strict=False))
    columns = []
    for index, item in enumerate(items):
        start = int(settings["ITEM1"]) - 1 + index * width
        column = replace(_field(item, lines, start, start + width), role="item", reason=_REASON)
        columns.append(column.rewritten(lambda code: meanings.get(code, "")) if codes else column)
    return columns
