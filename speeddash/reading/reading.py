"""From files or a DataFrame to `Responses`: infer a schema, apply it, and check the result."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from speeddash.errors import InputError
from speeddash.reading.apply import apply
from speeddash.reading.choices import Choices
from speeddash.reading.files.sources import Source
from speeddash.reading.files.table import Table, as_text, evenly
from speeddash.reading.infer.doubts import doubt, sum_up
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.excluding import set_aside
from speeddash.reading.infer.scores.codes import settled_codes
from speeddash.reading.infer.steps import Inferred, infer
from speeddash.reading.infer.thresholds import EDGE
from speeddash.reading.names import folded
from speeddash.reading.schema import ColumnUse, Schema
from speeddash.responses import Responses

EXAMPLES = 4


@dataclass(frozen=True, eq=False)
class Reading:
    """How far reading got."""

    schema: Schema
    table: Table | None
    """The responses, if they could be made one table."""
    responses: Responses | None = None
    error: InputError | None = None
    """A `Question`, if the user can settle it."""

    @property
    def signature(self) -> str:
        """Equal for files with the same columns; empty if there are none."""
        if self.table is None:
            return ""
        names = "\n".join(folded(column.name) for column in self.table.columns)
        return hashlib.sha256(names.encode(errors="replace")).hexdigest()


def read(
    source: Any,
    key: Any = None,
    omit: Any = None,
    items: Any = None,
    item_map: Any = None,
    **choices: Any,
) -> Responses:
    """Read responses, working out their layout.

    Args:
        source: A path or a DataFrame, or several: one for each condition, and any keys, item maps,
            times or rosters. Each one's role is found from what it holds.
        key: A path, the right answers in item order, or a mapping from each form to its answers.
        omit: The codes that mean "no answer".
        items: The names of the first and the last item.
        item_map: A path or a DataFrame with the column `item`, and any of `form`, `section`,
            `position`, `key`, `points`, `options`, `passage` and `pretest`.
        **choices: Any other field of `Choices`, such as `roles`, `sections` or `partial`.

    Returns:
        The scored responses. Their `notes` say what was assumed.

    Raises:
        InputError: The files cannot be used, or can be read in more than one way. The message
            names the option that settles it.
    """
    sources = [(one, "") for one in _sources(source)]
    if isinstance(key, pd.DataFrame | PathLike) or (isinstance(key, str) and _is_path(key)):
        sources += [(one, "key") for one in _sources(key)]
    elif key is not None:
        choices["key"] = _typed(key)
    if item_map is not None:
        sources += [(one, "item map") for one in _sources(item_map)]
    if omit is not None:
        listing = omit if isinstance(omit, Iterable) and not isinstance(omit, str) else [omit]
        choices["codes"] = dict.fromkeys(listing, "no answer") | choices.get("codes", {})
    if items is not None:
        choices["items"] = items.split(":") if isinstance(items, str) else items
    return _read(Draft(Choices.given(choices), strict=True), sources)[0]


def read_files(files: Sequence[Source], choices: Choices) -> Responses:
    """Read a stored study's files. A choice that no longer applies lapses, with a note."""
    return _read(Draft(choices), [(file, "") for file in files])[0]


def examine(files: Sequence[Source], choices: Choices) -> Reading:
    """Like `read_files`, but returns any error along with all that was decided before it."""
    draft = Draft(choices)
    try:
        data, found = _read(draft, [(file, "") for file in files])
    except InputError as error:
        return Reading(_illustrated(draft), draft.table, error=error)
    draft.decide(codes=settled_codes(draft.schema.codes, data, found.items, found.design))
    return Reading(_illustrated(draft), draft.table, data)


def _illustrated(draft: Draft) -> Schema:
    """With a few of each column's values."""
    columns = {column.name: column for column in (draft.table.columns if draft.table else ())}

    def examples(use: ColumnUse) -> tuple[str, ...]:
        if (column := columns.get(use.name)) is None:
            return use.levels[:EXAMPLES]
        texts = (column.text(row).strip()[:40] for row in evenly(len(column.codes), EDGE))
        return tuple(dict.fromkeys(filter(None, texts)))[:EXAMPLES]

    uses = tuple(replace(use, examples=examples(use)) for use in draft.schema.columns)
    return replace(draft.schema, columns=uses)


def _read(draft: Draft, sources: Sequence[tuple[Source, str]]) -> tuple[Responses, Inferred]:
    found = infer(draft, sources)
    data = apply(draft.schema, found.items, found.people, found.design)
    data = set_aside(draft, data, found.people, found.table)
    doubt(draft, data, found)
    return replace(data, notes=sum_up(draft, data)), found


def _sources(given: Any) -> list[Source]:
    several = given if isinstance(given, list | tuple) else [given]
    if not several or not all(isinstance(one, str | PathLike | pd.DataFrame) for one in several):
        raise InputError("Give each file as a path or a DataFrame, or several as a list.")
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
