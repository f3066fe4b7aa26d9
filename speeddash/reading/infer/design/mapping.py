"""What the item map, and the user's edits of it, say about the items in the file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import OPTION_COUNTS
from speeddash.reading.files.table import Column, join
from speeddash.reading.infer.design.item_map import Entry, is_pretest
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.matching import form_members
from speeddash.reading.infer.scores.keys import Key
from speeddash.reading.layout import Item, Layout, People
from speeddash.reading.names import counted, listed, matched, span, words
from speeddash.responses import CONSTRUCTED


@dataclass(frozen=True, eq=False)
class Mapped:
    layout: Layout
    orders: Mapping[str, Sequence[str]]
    """Each form's items in the order of testing. The form is "" if there is only one."""
    placed: bool
    """Whether positions give that order, and not the columns."""
    keys: Sequence[Key]
    edited_key: Mapping[str, str]


def apply_map(draft: Draft, layout: Layout, people: People, entries: Sequence[Entry]) -> Mapped:
    if entries and not _places(layout, entries) and "position" in entries[0].stated:
        layout = _by_item(layout, people, entries)
    names, place = [item.name for item in layout.items], _places(layout, entries)
    if entries:
        _compare(draft, entries, names, place)
    entries = [replace(e, item=names[place[e.item]]) for e in entries if e.item in place]
    edited = draft.known(draft.choices.item_edits, names, "item", "item_edits")
    edits = {names[at]: draft.choices.item_edits[name] for name, at in edited.items()}
    facts: dict[str, dict[str, Any]] = defaultdict(dict)
    for entry in entries:
        facts[entry.item] = _facts(entry.stated, entry.place) | facts[entry.item]
    for name, stated in edits.items():
        facts[name] |= _facts(stated, f"the edits to item '{name}'")
    items = [replace(i, **facts[i.name]) if i.name in facts else i for i in layout.items]

    forms: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        forms[entry.form].append(entry)
    moved = {
        name: {"position": own["position"]} for name, own in edits.items() if own.get("position")
    }
    if moved and not forms:
        forms[""] = []
    placed = bool(moved) or any("position" in entry.stated for entry in entries)
    orders = {
        form: _order(own, moved, names, whole=not form)
        for form, own in forms.items()
        if not layout.recorded and (placed or form) and (form or len(forms) == 1)
    }
    key = {name: cells.token(own["key"]) for name, own in edits.items() if own.get("key")}
    if any("section" in own for own in facts.values()):
        layout = replace(layout, parted_by="")
    return Mapped(replace(layout, items=items), orders, placed, _keys(forms), key)


def _places(layout: Layout, entries: Sequence[Entry]) -> dict[str, int]:
    """A map may name an item after the column of its answers, or after that of its points."""
    listed = list(dict.fromkeys(entry.item for entry in entries))
    spellings = [
        [item.name for item in layout.items],
        [item.answers.name for item in layout.items],
        [(item.points or item.answers).name for item in layout.items],
    ]
    return max((matched(listed, names) for names in spellings), key=len) if entries else {}


def _compare(
    draft: Draft, entries: Sequence[Entry], names: Sequence[str], place: Mapping[str, int]
) -> None:
    sources = listed(dict.fromkeys(entry.source for entry in entries))
    unknown = [name for name in dict.fromkeys(entry.item for entry in entries) if name not in place]
    if not place:
        raise InputError(
            f"The items in {sources} ({listed(unknown, 3)}) are not those of the responses "
            f"({span(names)}). Name them alike, or leave the map out (option: file_roles)."
        )
    mapped = set(place.values())
    draft.note(f"The item map {sources} describes {counted(len(mapped), 'item')} of the responses.")
    if missing := [name for at, name in enumerate(names) if at not in mapped]:
        extra = f", and it has {listed(unknown)}, which the responses lack" if unknown else ""
        draft.warn(f"The item map says nothing of {listed(missing)}{extra}.")


def _facts(stated: Mapping[str, str], place: str) -> dict[str, Any]:
    """As fields of `Item`."""
    stated = {name: text.strip() for name, text in stated.items()}
    known = {n: t for n, t in stated.items() if cells.token(t) not in cells.BLANK_WORDS}
    facts: dict[str, Any] = {
        n: cells.id_text(known[n]) for n in ("section", "passage") if n in known
    }
    if "pretest" in stated:
        facts["pretest"] = is_pretest("pretest", stated["pretest"])
    if "position" in known:
        _number(known, "position", place)
    if "points" in known:
        points = _number(known, "points", place)
        facts |= {"worth": points} if points else {"pretest": True}
    if "options" in known:
        facts["options"] = _options(known["options"], place)
    return facts


def _number(stated: Mapping[str, str], field: str, place: str) -> float:
    value = cells.number(cells.token(re.sub(r"(?i) ?(points?|pts?|marks?)$", "", stated[field])))
    if value is None or value < 0:
        raise InputError(f"In {place}, '{stated[field]}' cannot be the {field}. Give a number.")
    return value


def _options(text: str, place: str) -> int:
    """From `4`, `A-D`, `ABCD` or `CR`."""
    word = cells.token(text)
    if ends := re.fullmatch(r"(\w) ?(?:-|TO) ?(\w)", word):
        word = str(ord(ends[2]) - ord(ends[1]) + 1)
    elif "ABCDEFGHIJ".startswith(letters := "".join(sorted(cells.marks(word)))):
        word = str(len(letters))
    elif word in ("CR", "SA") or words(word) & {"open", "constructed", "essay", "short"}:
        return CONSTRUCTED
    if word.isdecimal() and int(word) in OPTION_COUNTS:
        return int(word)
    raise InputError(
        f"In {place}, '{text}' cannot be the options. Give a number from 2 to 26, or 0 for "
        "constructed response."
    )


def _order(
    entries: Sequence[Entry],
    moved: Mapping[str, Mapping[str, str]],
    names: Sequence[str],
    whole: bool,
) -> list[str]:
    """By position. An item without one keeps that of its column, and yields to those with one."""
    stated = {entry.item: entry.stated for entry in entries}
    own = [name for name in names if whole or name in stated]
    given = {
        n: cells.number(cells.token({**stated.get(n, {}), **moved.get(n, {})}.get("position", "")))
        for n in own
    }
    sections = list(dict.fromkeys(entry.stated.get("section") for entry in entries))
    numbered = [
        position for name, position in given.items() if position is not None and name not in moved
    ]
    restarts = len(set(numbered)) < len(numbered)

    def rank(at: int) -> tuple[float, ...]:
        name, position = own[at], given[own[at]]
        section = sections.index(stated[name].get("section")) if restarts and name in stated else 0
        if position is None:
            return section, at + 1, 0
        return section, position, np.sign(position - at - 1) if name in moved else 0

    order = sorted(range(len(own)), key=rank)
    for before, after in pairwise(order if restarts else ()):
        if rank(before) == rank(after):
            entry = next(entry for entry in entries if entry.item in (own[after], own[before]))
            raise InputError(
                f"In {entry.place}, {listed([own[before], own[after]])} have the same position. "
                "Give each its own, or add a column that names each one's form or section."
            )
    return [own[at] for at in order]


def _keys(forms: Mapping[str, Sequence[Entry]]) -> list[Key]:
    """One for each form, unless they agree on every item that they share."""
    keyed = {form: [e for e in own if "key" in e.stated] for form, own in forms.items()}
    every = [entry for own in keyed.values() for entry in own]
    pairs = {(entry.item, cells.token(entry.stated["key"])): entry for entry in every}
    if len(pairs) == len({item for item, _ in pairs}):
        keyed = {"": list(pairs.values())}
    return [
        Key(
            f"the key in '{own[0].source}'",
            [cells.token(entry.stated["key"]) for entry in own],
            [entry.item for entry in own],
            [form],
            own[0].source,
        )
        for form, own in keyed.items()
        if own
    ]


def _by_item(layout: Layout, people: People, entries: Sequence[Entry]) -> Layout:
    """The columns are positions, and the map says which item stood there on each form."""
    forms = {
        form: _order(own, {}, [entry.item for entry in own], whole=False)
        for form in dict.fromkeys(entry.form for entry in entries)
        for own in [[entry for entry in entries if entry.form == form]]
    }
    if (longest := max(map(len, forms.values()))) != len(layout.items):
        raise InputError(
            f"The longest form in '{entries[0].source}' has {longest} positions, but there are "
            f"{len(layout.items)} columns of answers, under names that are not the map's."
        )
    member = form_members(people, list(forms), layout.table, whole=True)
    shares: dict[str, list[Item]] = defaultdict(list)
    for index, order in enumerate(forms.values()):
        for name, item in zip(order, layout.items, strict=False):
            shares[name].append(replace(item, **item.only(item.own(member) == index)))
    return replace(layout, items=[_merged(name, own) for name, own in shares.items()], shown=None)


def _merged(name: str, shares: Sequence[Item]) -> Item:
    def whole(field: str) -> Any:
        own = [getattr(share, field) for share in shares]
        if any(value is None for value in own):
            return None
        return replace(join(own), name=name) if isinstance(own[0], Column) else np.concatenate(own)

    return Item(name, *map(whole, ("answers", "points", "key", "times", "rows")))
