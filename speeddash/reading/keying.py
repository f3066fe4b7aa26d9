"""Give each examinee's items their right answers, from whichever key there is."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.reading import cells, keys
from speeddash.reading.choices import Choices, KeyNeeded
from speeddash.reading.files.table import Column, Table, constant, encode, join, pooled
from speeddash.reading.keys import Key, form_label
from speeddash.reading.layout import Item, Layout
from speeddash.reading.names import about, counted, folded, listed
from speeddash.reading.people import People
from speeddash.responses import Note


@dataclass(frozen=True, eq=False)
class Keyed:
    items: Sequence[Item]
    notes: tuple[Note, ...] = ()
    orders: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Form to its order of testing, where the key gives positions."""
    versions: Ints | None = None
    """(examinees,) whose key is which, where nothing says that the forms' columns match."""


def apply_key(
    layout: Layout,
    items: Sequence[Item],
    people: People,
    choices: Choices,
    key_tables: Sequence[Table],
    spare_tables: Sequence[Table],
) -> Keyed:
    """`key_tables` were given as keys; `spare_tables` came with the responses and may be keys."""
    tally = pooled(item.answers for item in items)
    options = {word for word in tally if word not in cells.BLANK_WORDS}
    scored = cells.family(tally) == "score" and bool(options & cells.WRONG_WORDS)
    possible = options | set("ABCDEFGH2345678" if scored else "")
    if key_tables:
        possible |= keys.spellings(options).keys()
    found = _find(layout, people, choices, key_tables, spare_tables, possible)
    found = [keys.respelt(key, options) for key in found]
    unused = [
        Note(
            f"'{table.name}' was not used: it holds no responses, and no key in use.",
            len(table.columns) > 4,
        )
        for table in spare_tables
        if not any(table.name in key.source for key in found)
    ]
    if not found:
        return Keyed(items, tuple(unused))
    source = found[0].source
    if scored and not any(set(key.answers) <= set(tally) - {"2"} for key in found):
        return Keyed(
            items, (*unused, Note(f"The answers are already scored, so {source} is unused."))
        )

    if len({(tuple(key.answers), tuple(key.names)) for key in found}) == 1:
        found = found[:1]
    member, forms = _members(found, layout, people)
    own = {folded(item.name) for item in items}
    if len(found) > 1 and all(k.ordered and own.isdisjoint(map(folded, k.names)) for k in found):
        items = _by_item(items, found, member)
    names = [item.name for item in items]
    right = [
        keys.aligned(key, names, _candidates(layout, items, member == index, len(found) > 1))
        for index, key in enumerate(found)
    ]
    member = member.astype(np.uint8)
    keyed = [
        replace(
            item, points=None, key=Column("", member, [key.get(item.name, "") for key in right])
        )
        for item in items
    ]
    each = f", one for each of {counted(len(found), 'form')}" if len(found) > 1 else ""
    spelt = {folded(name): name for name in names}
    orders = {
        form: tuple(spelt[folded(name)] for name in key.names if folded(name) in spelt)
        for form, key in zip(forms, found, strict=True)
        if key.ordered and folded(key.names[0]) in spelt
    }
    shuffled = len(found) > 1 and not orders and layout.orders is None
    return Keyed(
        keyed,
        (*unused, Note(f"The answers are scored by {source}{each}.")),
        orders,
        member if shuffled else None,
    )


def _by_item(places: Sequence[Item], found: Sequence[Key], member: Ints) -> list[Item]:
    """The columns are positions, and each form's key says which item stood there."""
    if (longest := max(len(key.names) for key in found)) != len(places):
        raise KeyNeeded(
            f"The longest form in {found[0].source} has {longest} positions, but there are "
            f"{len(places)} columns of answers. What is the key?",
            keys.REMEDY,
        )
    rows = [np.flatnonzero(member == index) for index in range(len(found))]
    back = np.argsort(np.concatenate(rows))
    items = []
    for name in dict.fromkeys(name for key in found for name in key.names):
        pieces = [
            places[key.names.index(name)].answers.take(own)
            if name in key.names
            else constant("", "", len(own))
            for key, own in zip(found, rows, strict=True)
        ]
        items.append(Item(name, replace(join(pieces).take(back), name=name)))
    return items


def _find(
    layout: Layout,
    people: People,
    choices: Choices,
    key_tables: Sequence[Table],
    spare_tables: Sequence[Table],
    options: set[str],
) -> list[Key]:
    if choices.key.strip():
        return keys.typed_keys(choices.key, options)
    if found := [
        k for table in key_tables or spare_tables for k in keys.table_keys(table, options)
    ]:
        return found
    if meant := key_tables or [table for table in spare_tables if about(table.name, "key")]:
        raise KeyNeeded(
            f"'{meant[0].name}' has no row or column with answers like the examinees', which are "
            f"{listed(sorted(options))}. What is the key?",
            keys.REMEDY,
        )
    columns = {item.answers.name: item.name for item in layout.items}
    if found := keys.row_keys(layout.table, list(columns)):
        return [replace(key, names=[columns[name] for name in key.names]) for key in found]
    return [
        key
        for column in layout.describing
        if people.roles[column.name] == "key" and column.family != "blank"
        for key in keys.column_keys(column, options)
    ]


def _members(found: Sequence[Key], layout: Layout, people: People) -> tuple[Ints, list[str]]:
    """Each examinee's key, by the column whose values the keys are labelled with; their forms."""
    if len(found) == 1:
        return np.zeros(len(layout.table), dtype=np.intp), [""]
    labels = [set(map(form_label, key.labels)) - {""} for key in found]
    columns = {
        name: people.columns[name].array for name in (*people.having("form"), *people.columns)
    }
    for column in layout.describing:
        if people.roles[column.name] == "key":
            coded = encode("", np.array(column.values, dtype=object)[column.codes])
            columns[column.name] = pd.Categorical.from_codes(coded.codes, pd.Index(coded.values))
    for name, values in columns.items():
        levels = list(values.categories)
        matches = [[i for i, own in enumerate(labels) if form_label(x) in own] for x in levels]
        if any(len(match) > 1 for match in matches) or not any(matches):
            continue
        member = np.array([*(match[0] if match else -1 for match in matches), -1])[values.codes]
        for row in np.flatnonzero(member < 0).tolist():
            if any(
                cells.token(item.answers.text(row)) not in cells.BLANKS for item in layout.items
            ):
                form = cells.shown("" if values.codes[row] < 0 else values[row])
                raise KeyNeeded(
                    f"In {layout.table.place(row)}, '{name}' is {form}, and no key has that name. "
                    "What is its key?",
                    "Give a key for each form (option: key), or correct the row.",
                )
        forms = {match[0]: level for match, level in zip(matches, levels, strict=True) if match}
        return np.maximum(member, 0), [forms.get(index, "") for index in range(len(found))]
    raise KeyNeeded(
        f"There are {len(found)} different keys, and no column says which one each examinee had. "
        "Which is the key?",
        "Give one key (option: key), or label each key with a value of the form column.",
    )


def _candidates(
    layout: Layout, items: Sequence[Item], rows: np.ndarray, per_form: bool
) -> list[list[str]]:
    """The runs of items that a key without names may be for."""
    names = [item.name for item in items]
    lettered = [item.name for item in items if item.answers.family in ("letter", "blank")]
    candidates = [names, [item.name for item in layout.items], lettered or names]
    if per_form and rows.any():
        tallies = (item.answers.take(rows).tally for item in items)
        taken = [n for n, tally in zip(names, tallies, strict=True) if set(tally) - cells.BLANKS]
        if layout.orders is not None:
            candidates.insert(0, list(layout.orders.items[layout.orders.member[rows.argmax()]]))
        last = names.index(taken[-1]) + 1 if taken else 0
        candidates += [taken, *(names[:end] for end in range(last, len(names)))]
    return candidates
