"""From files or a DataFrame to `Responses`, one step after another."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from speeddash.errors import InputError
from speeddash.reading import blanks, checks, codes
from speeddash.reading.arranging import arrange, ordered, section, without_spacers
from speeddash.reading.choices import Choices
from speeddash.reading.files import limits
from speeddash.reading.files.sources import Source, is_text, load
from speeddash.reading.files.table import Table, as_text
from speeddash.reading.forms import find_forms
from speeddash.reading.framing import EDGE, frame
from speeddash.reading.grid import Grid
from speeddash.reading.keying import Keyed, apply_key
from speeddash.reading.layout import Item, Layout
from speeddash.reading.names import counted, folded, listed, span
from speeddash.reading.people import People, describe
from speeddash.reading.scoring import score
from speeddash.reading.stacking import gather
from speeddash.responses import Note, Responses

TRIAL_BYTES, TRIAL_ROWS = 30_000_000, 2_000


@dataclass(eq=False)
class Reading:
    """How far reading got. Each step fills in its part, which outlasts a later error."""

    sheets: list[str] = field(default_factory=list)
    table: Table | None = None
    layout: Layout | None = None
    people: People | None = None
    items: Sequence[Item] = ()
    book: codes.Codebook | None = None
    responses: Responses | None = None
    error: InputError | None = None

    @property
    def roles(self) -> dict[str, str]:
        """Of the source's columns, as far as they are known."""
        return {
            **(self.layout.roles if self.layout else {}),
            **(self.people.roles if self.people else {}),
        }

    @property
    def signature(self) -> str:
        """Equal for files with the same columns; empty if there are none."""
        if self.table is None:
            return ""
        names = "\n".join(folded(column.name) for column in self.table.columns)
        return hashlib.sha256(names.encode(errors="replace")).hexdigest()


def read(
    source: Any, key: Any = None, omit: Any = None, items: Any = None, **choices: Any
) -> Responses:
    """Read responses, working out their layout.

    source: a path or a DataFrame, or several: one for each condition, and key files.
    key: a path, the right answers in item order, or a mapping from each form to its answers.
    omit: the codes that mean "no answer".
    items: the names of the first and the last item.
    choices: any other field of `Choices`.
    """
    key_files: list[Source] = []
    if isinstance(key, pd.DataFrame | PathLike) or (isinstance(key, str) and _is_path(key)):
        key_files = _sources(key)
    elif key is not None:
        choices["key"] = _typed(key)
    if omit is not None:
        listing = omit if isinstance(omit, Iterable) and not isinstance(omit, str) else [omit]
        choices["codes"] = dict.fromkeys(listing, "no answer") | choices.get("codes", {})
    if items is not None:
        choices["items"] = items.split(":") if isinstance(items, str) else items
    return _read(Reading(), _sources(source), Choices.given(choices), key_files)


def read_files(files: Sequence[Source], choices: Choices) -> Responses:
    return _read(Reading(), files, choices)


def examine(files: Sequence[Source], choices: Choices) -> Reading:
    """Like `read_files`, but returns the error along with all that was learnt before it."""
    reading = Reading()
    try:
        reading.responses = _read(reading, files, choices)
    except InputError as error:
        reading.error = error
    return reading


def _sources(given: Any) -> list[Source]:
    several = given if isinstance(given, list | tuple) else [given]
    if not several or not all(isinstance(one, str | PathLike | pd.DataFrame) for one in several):
        raise InputError("The responses must be a path or a DataFrame, or a list of them.")
    return [one if isinstance(one, pd.DataFrame) else Path(one).expanduser() for one in several]


def _is_path(text: str) -> bool:
    ending = Path(text).suffix[1:]
    return (len(ending) > 2 and ending.isalnum() and ending[0].isalpha()) or (
        len(text) < 250 and Path(text).is_file()
    )


def _typed(key: Any) -> str:
    if isinstance(key, str):
        return key
    if isinstance(key, Mapping) or (isinstance(key, pd.Series) and key.index.dtype.kind == "O"):
        return "\n".join(f"{name}: {_typed(value)}" for name, value in key.items())
    return "\t".join(map(as_text, key)) if isinstance(key, Iterable) else as_text(key)


def _read(
    reading: Reading, files: Sequence[Source], choices: Choices, key_files: Sequence[Source] = ()
) -> Responses:
    for file in files:
        _refuse_early(file, choices)
    loaded = [load(file, choices.encoding) for file in files]
    reading.sheets = [table.name for sheets in loaded if len(sheets) > 1 for table in sheets]
    reading.table, spare = gather(loaded, choices, arrange)
    checks.known(
        choices.roles, [column.name for column in reading.table.columns], "column", "roles"
    )

    layout = ordered(arrange(reading.table, choices), choices)
    if not any(isinstance(file, pd.DataFrame) for file in files):
        layout = without_spacers(layout)
    limits.check_examinees(len(layout.table))
    reading.layout = layout
    reading.people = people = describe(layout, choices.roles)
    reading.items = section(layout, choices)

    key_tables = [table for file in key_files for table in load(file, choices.encoding)]
    keyed = apply_key(layout, reading.items, people, choices, key_tables, spare)
    reading.items, reading.book = keyed.items, codes.interpret(keyed.items, choices)
    choices = replace(choices, orders=keyed.orders | dict(choices.orders))
    return _respond(layout, people, keyed, reading.book, choices)


def _respond(
    layout: Layout, people: People, keyed: Keyed, book: codes.Codebook, choices: Choices
) -> Responses:
    items = keyed.items
    names = tuple(item.name for item in items)
    codes.check(book, items, layout.table)
    scores = score(items, book, choices)
    scores.options[checks.known(choices.options, names, "item", "options")] = list(
        choices.options.values()
    )
    wanted = np.ones(len(names), dtype=bool)
    wanted[checks.known(choices.exclude_items, names, "item", "exclude_items")] = False
    if wanted.sum() < limits.MIN_ITEMS:
        raise InputError(f"At least {limits.MIN_ITEMS} items are needed. Exclude fewer.")
    included, aside = checks.included(scores.states, people, choices)
    forms = find_forms(scores.states, names, people, layout.orders, choices)
    data = Grid(
        codes=blanks.settle(scores.states, forms),
        items=names,
        ids=people.ids,
        columns=people.columns,
        forms=tuple(forms.orders),
        form=forms.member,
        options=scores.options,
        included=included,
        included_items=wanted,
        answers=scores.answers,
        minutes=next(iter(people.having("minutes")), None),
    )
    blanks.ask_about_shared_gaps(data, items, choices)
    notes = [
        Note(
            f"Read {counted(len(people.ids), 'examinee')} and {counted(len(names), 'item')} "
            f"({span(names)}), laid out with {layout.shape}."
        ),
        *layout.table.notes,
        *people.notes,
        *keyed.notes,
        *checks.code_notes(items, book),
        *forms.notes,
        *aside,
        *(() if choices.same_items else checks.same_items(data, people, keyed.versions)),
        *blanks.doubt_shared_ending(data),
        *checks.warnings(data, layout.orders is not None or bool(choices.orders)),
    ]
    if choices.exclude_items:
        notes.append(Note(f"Excluded, but keeping its position: {listed(choices.exclude_items)}."))
    return data.responses(tuple(notes))


def _refuse_early(file: Source, choices: Choices) -> None:
    """Judge a large text file by its first rows, so that a refusal does not wait for the rest."""
    if isinstance(file, pd.DataFrame) or not file.is_file() or file.stat().st_size < TRIAL_BYTES:
        return
    limits.check_bytes(file.name, file.stat().st_size)
    if not is_text(file):
        return
    try:
        table = frame(load(file, choices.encoding, TRIAL_ROWS)[0], choices)
        layout = arrange(table, choices)
        section(layout, choices)
        if len(layout.table) == len(table):
            with file.open("rb") as lines:
                rows = sum(len(line) > 4 for line in lines)
            # Titles and the header are known by now, and footers are few.
            limits.check_examinees(rows - table.rows[0] + 1 - EDGE)
    except limits.TooLarge:
        raise
    except InputError:
        return  # The whole file may settle what its first rows cannot.
