"""How the use of a control on the Data view changes a study's choices."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from speeddash.errors import InputError
from speeddash.reading import Choices

AUTOMATIC = "automatic"
"""The option that leaves a decision to the program."""


def changed(
    choices: Choices,
    value: Any,
    choice: str,
    entries: Sequence[Any],
    levels: Sequence[str] = (),
) -> Choices:
    """The choices after a control has been set to `value`.

    choice: the field that it sets.
    entries: the entries that it sets in a mapping. For `items`, both ends, with None for its own.
    levels: all of a checklist's values, if the choice lists those that are off.
    """
    if choice == "items":
        ends = zip(entries, choices.items or entries, strict=True)
        return replace(choices, items=tuple(value if end is None else now for end, now in ends))
    if levels:
        value = [level for level in levels if level not in value]
    value = None if value in (AUTOMATIC, "", []) else _parsed(choice, value)
    if entries:
        others = {name: v for name, v in getattr(choices, choice).items() if name not in entries}
        value = others if value is None else others | dict.fromkeys(entries, value)
    return replace(choices, **{choice: getattr(Choices(), choice) if value is None else value})


def _parsed(choice: str, value: Any) -> Any:
    if isinstance(value, list):
        return tuple(value)
    if choice in ("exclude_ids", "orders"):
        return tuple(filter(None, map(str.strip, re.split(r"[,;\t]", value))))
    if choice in ("header", "key_row"):
        if not value.strip().isdecimal():
            raise InputError(f"'{value}' is not a row number. Type a whole number, such as 3.")
        return int(value)
    return json.loads(value) if choice in ("sort_items", "running_clock", "same_items") else value


def acted(choices: Choices, action: Mapping[str, Any]) -> Choices:
    """After a button that makes `changes`, takes `saved` choices, or will `undo` some fields."""
    if "saved" in action:
        # What has been typed or chosen for this study stays.
        own = {name: v for name, v in vars(choices).items() if v != getattr(Choices(), name)}
        return replace(Choices.from_json(action["saved"]), **own)
    undone = {name: getattr(Choices(), name) for name in action.get("undo", ())}
    return replace(choices, **undone).updated(action.get("changes", {}))


def map_edited(
    choices: Choices, cells: Sequence[Mapping[str, Any]], marks_sections: bool
) -> Choices:
    """After AG Grid's report of changed `cells`. An emptied cell is left to the files again."""
    for cell in cells:
        item, field, value = cell["rowId"], cell["colId"], cell.get("value")
        text = ("yes" if value else "no") if isinstance(value, bool) else str(value or "").strip()
        if field == "section" and marks_sections:
            choices = replace(changed(choices, text, "sections", [item]), one_clock=False)
            continue
        own = {**choices.item_edits.get(item, {}), field: text}
        edits = {**choices.item_edits, item: {name: typed for name, typed in own.items() if typed}}
        choices = replace(choices, item_edits={name: e for name, e in edits.items() if e})
    return choices
