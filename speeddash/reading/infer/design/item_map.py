"""An item map, as people save it: under any headings, below titles, down or across."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import MAP_FIELDS
from speeddash.reading.files.table import Table
from speeddash.reading.infer.examinees.levels import level_key
from speeddash.reading.infer.tables.framing import SUMMARY_LABEL
from speeddash.reading.infer.thresholds import (
    EDGE,
    GLANCE,
    LONG_SERIES,
    MOST,
    MOST_KEYS,
    PLAINLY_WIDE,
    SOME,
)
from speeddash.reading.names import about, listed, numbers, pieces, spelling, words

HEADINGS = {
    "pretest": ("pretest", "counted"),
    "passage": ("passage",),
    "section": ("section",),
    "position": ("position",),
    "key": ("key",),
    "points": ("points", "most"),
    "form": ("form",),
    "item": ("item",),
}
"""The topics of the words that head each field. The first field that fits takes a heading."""
_OTHER_HEADINGS = {
    "options": r"(n|no|num|number)? ?(of )?(answer |response )?(options|choices|alternatives)",
    "key": r"answers?",
    "points": r"weight(ing)?|marks",
    "pretest": r"(item )?(status|use|usage)",
    "item": r"(item )?(id|name|label|code)|variable|column",
}
_ANSWERED = r"(item ?)?(response|resp|answer|score|correct|accuracy|seconds|time|rt)"


@dataclass(frozen=True)
class Entry:
    """One item on one form."""

    item: str
    form: str
    stated: Mapping[str, str]
    """The text of each of `choices.MAP_FIELDS` that is not blank."""
    place: str
    """Where it stands, in words."""
    source: str


def role_by_headings(table: Table) -> str:
    """For a table with a row for each item, "item map" or "key". For any other, nothing."""
    # Responses and rosters have such headings too, so the first rows are judged before the rest.
    if (found := _headed(table.take(np.arange(min(len(table), GLANCE))))) is None:
        return ""
    fields, forms, ((_, heading), *rows) = found
    taken = {*fields.values(), *forms.values()}
    whose = any(about(text, "id", "name") for at, text in enumerate(heading) if at not in taken)
    answered = whose and any(re.fullmatch(_ANSWERED, spelling(text)) for text in heading)
    coded = sum(column.family not in ("text", "blank") for column in table.columns) - len(taken)
    pairs = {tuple(row[fields[n]] for n in ("item", "form") if n in fields) for _, row in rows}
    if answered or coded >= LONG_SERIES or len(pairs) < (MOST if whose else SOME) * len(rows):
        return ""
    if not about(heading[fields["item"]], "item") and not fields.keys() & {
        "key",
        "options",
        "pretest",
    }:
        return ""
    return "key" if fields.keys() <= {"item", "key"} and not forms else "item map"


def _field(heading: str) -> str:
    if len(pieces(heading)) > LONG_SERIES or numbers(heading):
        return ""
    plain = " ".join(pieces(heading))
    other = next((name for name, form in _OTHER_HEADINGS.items() if re.fullmatch(form, plain)), "")
    if other or words(heading) & {"time", "text", "type", "stem"}:
        return other
    return next((name for name, topics in HEADINGS.items() if about(heading, *topics)), "")


def _headed(
    table: Table,
) -> tuple[dict[str, int], dict[str, int], list[tuple[int, list[str]]]] | None:
    """The column of each field, and of each form's positions; and the rows from the headings on."""

    def numbered(count: int) -> list[tuple[int, list[str]]]:
        rows = [(int(table.rows[at]), list(map(cells.tidy, table.row(at)))) for at in range(count)]
        return [(0, [column.name for column in table.columns]), *rows] if table.named else rows

    top = numbered(min(len(table), EDGE))
    across = list(enumerate(map(list, zip(*(row for _, row in top), strict=True)), 1))
    for rows in (top, across if len(table) < PLAINLY_WIDE + 2 else []):
        for at, (_, row) in enumerate(rows[:EDGE]):
            forms = {text: i for i, text in enumerate(row) if _names_one_form(text)}
            found = sorted(enumerate(row), key=lambda pair: _heading_rank(pair[1]))
            fields = {_field(text): i for i, text in found if _field(text) and text not in forms}
            if "item" in fields and (len(fields) > 1 or len(forms) > 1):
                rows = numbered(len(table)) if rows is top else rows
                return fields, forms if len(forms) > 1 and "form" not in fields else {}, rows[at:]
    return None


def _heading_rank(text: str) -> tuple[bool, ...]:
    """Of two headings for one field, the higher is taken: `Item ID` over `Question`."""
    own = words(text)
    return (
        text.lower() in MAP_FIELDS,
        bool(own & {"item", "itemid", "key"}),
        bool(own & {"id", "name"}),
    )


def _names_one_form(heading: str) -> bool:
    return about(heading, "form") and 0 < len(_form_name(heading)) <= 2


def _form_name(heading: str) -> str:
    return "".join(
        piece for piece in pieces(heading) if not about(piece, "form", "position", "key")
    )


def read_maps(tables: Sequence[Table]) -> list[Entry]:
    """Where several have positions and no forms, each is for the form that it is named after."""
    entries = [_entries(table) for table in tables]
    placing = [own for own in entries if not own[0].form and "position" in own[0].stated]
    return [
        replace(entry, form=Path(entry.source).stem)
        if len(placing) > 1 and own in placing
        else entry
        for own in entries
        for entry in own
    ]


def _entries(table: Table) -> list[Entry]:
    if (found := _headed(table)) is None:
        raise InputError(
            f"'{table.name}' is not an item map. It needs a column 'item' and any of "
            f"{listed(('form', *MAP_FIELDS), 8)}."
        )
    fields, forms, ((_, heading), *rows) = found
    entries, above = [], {"form": "", "section": ""}
    spelt: dict[tuple[str, str], str] = {}
    # A column for each form holds either its positions, which do not repeat, or its key.
    placing = {at for at in forms.values() if len({row[at] for _, row in rows}) > MOST_KEYS}
    for number, row in rows:
        stated = {name: row[at] for name, at in fields.items() if row[at]}
        # A form or a section is often written only in its first row.
        above |= {name: stated[name] for name in above if name in stated}
        stated = {name: text for name, text in above.items() if text} | stated
        for name in stated.keys() & {"form", "section", "passage"}:
            stated[name] = spelt.setdefault((name, level_key(stated[name])), stated[name])
        item, form = cells.id_text(stated.pop("item", "")), stated.pop("form", "")
        if not item or row == heading or re.fullmatch(SUMMARY_LABEL, item, re.IGNORECASE):
            continue
        if "pretest" in fields:
            stated["pretest"] = str(is_pretest(heading[fields["pretest"]], row[fields["pretest"]]))
        place = f"row {number} of '{table.name}'"
        for name, at in forms.items():
            field = "position" if at in placing else "key"
            if cells.token(row[at]) not in cells.BLANK_WORDS:
                entries.append(
                    Entry(item, _form_name(name), stated | {field: row[at]}, place, table.name)
                )
        if not forms:
            entries += [Entry(item, one, stated, place, table.name) for one in _several(form)]
    if not entries:
        raise InputError(f"The item map '{table.name}' has no items. Add a row for each.")
    return entries


def _several(forms: str) -> list[str]:
    """`1 14` and `A, B` name two forms, and `Form A` one."""
    listed = [cells.id_text(form) for form in re.split(r"\s*[,;|]\s*", forms)]
    spaced = forms.split()
    return (
        spaced
        if spaced and (all(map(str.isdigit, spaced)) or max(map(len, spaced)) == 1)
        else listed
    )


def is_pretest(heading: str, text: str) -> bool:
    """From `Pretest` or `Scored`, or from yes or no under a heading that says which is meant."""
    word = cells.token(text)
    if word in cells.YES_WORDS | cells.NO_WORDS:
        return (word in cells.YES_WORDS) != (
            about(heading, "counted") and not about(heading, "pretest")
        )
    negated = about(text, "counted") and bool(words(text) & {"not", "non"})
    return negated or about(text, "pretest") or word in ("P", "PT", "PRE-TEST", "TRIAL")
