"""Give each examinee's items their right answers, from whichever key there is."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.reading import cells
from speeddash.reading.choices import KeyNeeded
from speeddash.reading.files.table import Column, Table, constant, narrow, pooled
from speeddash.reading.infer.design.mapping import Mapped
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.matching import on_forms
from speeddash.reading.infer.scores.keys import (
    REMEDY,
    TYPED,
    Key,
    aligned,
    column_keys,
    respelt,
    row_keys,
    spellings,
    table_keys,
    typed_keys,
)
from speeddash.reading.layout import Item, Layout, People
from speeddash.reading.names import counted, listed
from speeddash.reading.schema import KeyUse


@dataclass(frozen=True, eq=False)
class Keyed:
    """One source's keys, matched to the items and the examinees."""

    keys: Sequence[Key]
    right: Sequence[Mapping[str, str]]
    """For each key, each item's right answer."""
    member: Ints
    """(examinees,) index into `keys`."""
    column: pd.Series | None = None
    """The one that says whose key is which."""

    def of(self, item: Item) -> Column:
        return Column("", item.own(self.member), [key.get(item.name, "") for key in self.right])


def apply_key(
    draft: Draft, mapped: Mapped, items: Sequence[Item], people: People, spare: Mapping[Table, str]
) -> tuple[list[Item], str | None]:
    """The items with their keys, and the column by which the keys differ, if they do.

    spare: the tables that have no use so far, each with its role, or "".
    """
    layout, tally = mapped.layout, pooled(item.answers for item in items)
    options = {word for word in tally if word not in cells.BLANK_WORDS}
    scored = cells.family(tally) in ("score", "number") and bool(options & cells.WRONG_WORDS)
    possible = options | set("ABCDEFGH2345678" if scored else "")
    typed = typed_keys(draft.choices.key, possible) if draft.choices.key.strip() else []
    filed = [*_file_keys(draft, spare, possible), *mapped.keys]
    own = _own_keys(layout, people, possible) if draft.choices.own_key else []
    sources = [[respelt(key, options) for key in keys] for keys in (typed, filed, own) if keys]
    if scored and sources and not any(_fits_scores(key, tally) for key in sources[0]):
        draft.note(f"The answers are already scored, so {sources[0][0].source} is unused.")
        sources = []
    found = [_matched(keys, layout, items, people) for keys in sources[:1]]
    for keys in sources[1:]:
        with suppress(*[KeyNeeded] * (not keys[0].file)):
            found.append(_matched(keys, layout, items, people))
    if not draft.choices.own_key:
        items = [replace(item, key=None) for item in items]
    if found:
        _ask_unless_alike(found, items)
        items = [_with_key(item, found[0].of(item)) for item in items]
        each = f", one for each of {counted(len(found[0].keys), 'form')}" * (len(found[0].keys) > 1)
        draft.note(f"The answers are scored by {found[0].keys[0].source}{each}.")
    edits = mapped.edited_key
    items = [
        _with_key(item, constant("", edits[item.name], len(item.answers.codes)))
        if item.name in edits
        else item
        for item in items
    ]
    _show(draft, found[0] if found else None, items, edits)
    column = found[0].column if found else None
    return items, None if column is None else str(column.name)


def _fits_scores(key: Key, tally: Collection[str]) -> bool:
    """Whether a key could be for answers that look like scores, such as 0 for false."""
    return set(key.answers) - {"", "CR"} <= set(tally) - (
        {"2"} if "3" not in tally and "0" in key.answers else set()
    )


def _with_key(item: Item, key: Column) -> Item:
    """A key overrules the file's own points, wherever it has an answer."""
    if not any(key.values) and (item.points or item.key):
        return item
    return replace(item, points=None, key=key)


def _file_keys(draft: Draft, spare: Mapping[Table, str], options: set[str]) -> list[Key]:
    found = []
    for table, role in spare.items():
        keys = table_keys(table, options | (spellings(options).keys() if role else set()))
        if role and not keys:
            raise KeyNeeded(
                f"'{table.name}' has no row or column with answers like the examinees', which are "
                f"{listed(sorted(options))}. What is the key?",
                REMEDY,
                {f"Go on without '{table.name}'": {"file_roles": {table.name: "ignore"}}},
            )
        if keys:
            draft.use_file(table.name, "key", "It holds one answer for each item.")
        else:
            reason = "It holds no responses, no key, and nothing that matches the examinees' ids."
            reason = "It is not among the sheets chosen." if draft.choices.sheets else reason
            draft.use_file(table.name, "ignore", reason)
            tell = draft.warn if len(table.columns) > 1 and not draft.choices.sheets else draft.note
            tell(f"'{table.name}' was not used. {reason}")
        found += keys
    return found


def _own_keys(layout: Layout, people: People, options: set[str]) -> list[Key]:
    """From a row of the responses, or a column."""
    columns = {item.answers.name: item.name for item in layout.items}
    if found := row_keys(layout.table, list(columns)):
        return [replace(key, names=[columns[name] for name in key.names]) for key in found]
    return [
        key
        for column in layout.describing
        if people.roles[column.name] == "key" and column.family != "blank"
        for key in column_keys(column, options)
    ]


def _matched(keys: Sequence[Key], layout: Layout, items: Sequence[Item], people: People) -> Keyed:
    names, everyone = [item.name for item in items], np.zeros(len(people.ids), dtype=np.uint8)
    with suppress(*[KeyNeeded] * (len(keys) > 1)):
        right = [aligned(key, names, _candidates(layout, items, None)) for key in keys]
        if all(other == right[0] for other in right):
            return Keyed(keys[:1], right[:1], everyone)
    # A whole key beside each examinee's answers names itself.
    whole = {
        c.name: pd.Categorical(np.array(c.values, dtype=object)[c.codes])
        for c in layout.describing
        if people.roles[c.name] == "key"
    }
    if (found := on_forms(people, [key.labels for key in keys], whole)) is None:
        files = list(dict.fromkeys(key.file for key in keys if key.file))
        raise KeyNeeded(
            f"There are {len(keys)} different keys, and no column says which one each examinee "
            "had. Which is the key?",
            "Give one key (option: key), or label each key with a value of the form column.",
            {
                f"The key in '{name}'": {"file_roles": {f: "ignore" for f in files if f != name}}
                for name in (files if len(files) > 1 else ())
            },
        )
    column, member = found
    for item in items:
        given = ~item.holding(cells.BLANKS)
        for row in item.examinees(given & (item.own(member) < 0))[:1]:
            form = cells.shown("" if pd.isna(column.iloc[row]) else column.iloc[row])
            raise KeyNeeded(
                f"In {layout.table.place(row)}, '{column.name}' is {form}, and no key has that "
                "name. What is its key?",
                "Give a key for each form (option: key), or correct the row.",
            )
    right = [
        aligned(key, names, _candidates(layout, items, member == at)) for at, key in enumerate(keys)
    ]
    return Keyed(keys, right, narrow(np.maximum(member, 0), len(keys)), column)


def _candidates(layout: Layout, items: Sequence[Item], rows: Bools | None) -> list[list[str]]:
    """The runs of items that a key without names may be for, if it is for `rows` alone or all."""
    names, every = [item.name for item in items], [item.name for item in layout.items]
    lettered = [item.name for item in items if item.answers.family in ("letter", "blank")]
    candidates = [names, every, lettered or names]
    if rows is not None and rows.any():
        tallies = (item.answers.take(np.flatnonzero(item.own(rows))).tally for item in items)
        taken = [n for n, tally in zip(names, tallies, strict=True) if set(tally) - cells.BLANKS]
        if layout.shown is not None:
            order = layout.shown.orders[layout.shown.form[rows.argmax()]]
            candidates.insert(0, [every[at] for at in order if at >= 0])
        last = names.index(taken[-1]) + 1 if taken else 0
        candidates += [taken, *(names[:end] for end in range(last, len(names)))]
    return candidates


def _ask_unless_alike(found: Sequence[Keyed], items: Sequence[Item]) -> None:
    """No key beats another in silence."""

    def without(keys: Sequence[Key]) -> dict[str, Any]:
        if keys and keys[0].file:
            return {"file_roles": {key.file: "ignore" for key in keys}}
        return {"key": ""} if keys and keys[0].source == TYPED else {"own_key": False}

    def differs(one: Column, two: Column | None) -> bool:
        own, theirs = (
            set(map(cells.marks, key.tally if key else ())) - {frozenset()} for key in (one, two)
        )
        return bool(own and theirs and own != theirs)

    first = found[0]
    rivals: list[tuple[Sequence[Key], Callable[[Item], Column | None]]] = [
        (o.keys, o.of) for o in found[1:]
    ]
    for keys, of in [*rivals, ((), lambda item: item.key)]:
        if names := [item.name for item in items if differs(first.of(item), of(item))]:
            one, two = first.keys[0].source, keys[0].source if keys else _COLUMNS
            raise KeyNeeded(
                f"{one[0].upper()}{one[1:]} and {two} differ on {listed(names)}. Which is right?",
                "Remove one of them, or set aside the key in the responses (option: own_key).",
                {f"Use {one}": without(keys), f"Use {two}": without(first.keys)},
            )


_COLUMNS = "the key beside the answers"


def _show(
    draft: Draft, keyed: Keyed | None, items: Sequence[Item], edits: Mapping[str, str]
) -> None:
    mended = f", with your changes to {counted(len(edits), 'item')}" * bool(edits)
    if keyed and keyed.column is not None:
        forms = keyed.column.groupby(keyed.member).first()
        answers = {
            str(form): tuple(({**keyed.right[at], **edits}).get(item.name, "") for item in items)
            for at, form in forms.items()
        }
        draft.decide(key=KeyUse(keyed.keys[0].source + mended, answers))
    elif any(item.key and not item.points for item in items):
        own = tuple("/".join(filter(None, item.key.tally)) if item.key else "" for item in items)
        source = (
            keyed.keys[0].source
            if keyed
            else _COLUMNS
            if len(edits) < len(items)
            else "the item map"
        )
        draft.decide(key=KeyUse(source + mended, {"": own}))
