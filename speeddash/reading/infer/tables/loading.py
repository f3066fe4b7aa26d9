"""Each file's tables, under names that tell them apart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.errors import InputError
from speeddash.reading import exports
from speeddash.reading.choices import Choices, Question
from speeddash.reading.files import limits
from speeddash.reading.files.sources import Source, is_text, load
from speeddash.reading.files.table import Table
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.shapes.arranging import arrange
from speeddash.reading.infer.tables.framing import frame
from speeddash.reading.infer.thresholds import EDGE, TRIAL_BYTES, TRIAL_ROWS
from speeddash.reading.layout import CHOSEN
from speeddash.reading.schema import LONG, NO_ITEMS, FileUse


def load_all(draft: Draft, sources: Sequence[tuple[Source, str]]) -> dict[Table, str]:
    """Each table with the role that it was given, or "". Every file is listed in the schema.

    sources: each with its role, or "".
    """
    choices = draft.choices
    given: dict[Table, tuple[str, str]] = {}
    faults: dict[str, InputError] = {}
    for source, role in sources:
        name = "" if isinstance(source, pd.DataFrame) else source.name
        encoding = choices.encodings.get(name, choices.encoding)
        try:
            _refuse_early(source, encoding, choices)
            given |= dict.fromkeys(load(source, encoding), (role, name))
        except InputError as error:
            faults[name] = error
            if role:
                raise
    tables = {}
    uses = [FileUse(name, "ignore", str(fault), upload=name) for name, fault in faults.items()]
    for table, name in zip(given, _names(list(given)), strict=True):
        role, upload = given[table]
        role = choices.file_roles.get(name) or choices.file_roles.get(table.file) or role
        tables[replace(table, name=name)] = role
        uses.append(
            FileUse(name, role or "responses", CHOSEN if role else "", table.encoding, upload)
        )
    draft.decide(files=tuple(uses))
    names = [*(use.name for use in uses), *(table.file for table in tables)]
    draft.known(choices.file_roles, names, "file or sheet", "file_roles")
    for name, fault in faults.items():
        if not tables:
            raise fault
        if isinstance(fault, limits.NotATable):
            draft.warn(f"'{name}' was not used. {fault}")
        elif choices.file_roles.get(name) != "ignore":
            raise ask_to_leave_out(name, fault)
    return tables


def ask_to_leave_out(name: str, fault: InputError) -> Question:
    """A broken file may hold a whole condition, so it is never dropped unasked."""
    return Question(
        str(fault),
        "Or leave the file out (option: file_roles).",
        {f"Go on without '{name}'": {"file_roles": {name: "ignore"}}},
    )


def _names(tables: Sequence[Table]) -> list[str]:
    counts = Counter(table.name for table in tables)
    names = [
        t.name if counts[t.name] == 1 or t.name == t.file else f"{t.file}: {t.name}" for t in tables
    ]
    return [f"{n} ({at})" if names.count(n) > 1 else n for at, n in enumerate(names, 1)]


def framed(table: Table, choices: Choices) -> Table:
    """With named columns and only examinees or their answers for rows, whatever its structure."""
    found = frame(exports.plain(table, choices.header), choices)
    # A wholly empty row is an absent examinee in a DataFrame, or where all columns are items.
    if table.named or all(column.family != "text" for column in found.columns):
        return found
    empty = found.empty_rows()
    return found.take(np.delete(np.arange(len(found)), empty)) if len(empty) else found


def _refuse_early(file: Source, encoding: str | None, choices: Choices) -> None:
    """Judge a large text file by its first rows, so that a refusal does not wait for the rest."""
    if isinstance(file, pd.DataFrame) or not file.is_file() or file.stat().st_size < TRIAL_BYTES:
        return
    limits.check_bytes(file.name, file.stat().st_size)
    if not is_text(file):
        return
    try:
        table = framed(load(file, encoding, TRIAL_ROWS)[0], choices)
        layout = arrange(table, choices)
        if not choices.items:
            limits.check_items(len(layout.items))
        if layout.shape not in (LONG, NO_ITEMS):
            with file.open("rb") as lines:
                rows = sum(len(line) > limits.MIN_ITEMS + 1 for line in lines)
            # Titles and the header are known by now, and footers are few.
            limits.check_examinees(rows - table.rows[0] + 1 - EDGE)
    except limits.TooLarge:
        raise
    except InputError:
        return  # The whole file may settle what its first rows cannot.
