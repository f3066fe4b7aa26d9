"""Which examinees had which of the forms that a key, an item map or an order names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.errors import InputError
from speeddash.reading.files.table import Table
from speeddash.reading.layout import People
from speeddash.reading.names import listed, pieces, words


def form_label(text: str) -> str:
    """Equal for "A", "Form A" and "key_a", and for "1" and "Booklet 01"."""
    filler = words(text) & {"form", "key", "answer", "answers", "version", "booklet", "test"}
    for word in sorted(filler, key=len, reverse=True):
        text = re.sub(word, "", text, flags=re.IGNORECASE)
    return "".join(pieces(text))


def on_forms(
    people: People,
    labels: Sequence[Iterable[str]],
    more: Mapping[str, pd.Categorical] | None = None,
) -> tuple[pd.Series, Ints] | None:
    """The column whose values the forms are labelled with, and each examinee's form, or -1.

    labels: for each form, texts of which one may name it.
    more: other columns to look in.
    """
    forms: dict[str, list[int]] = defaultdict(list)
    for index, own in enumerate(labels):
        for label in set(map(form_label, own)) - {""}:
            forms[label].append(index)
    found = []
    for name, column in people.columns.assign(**more or {}).items():
        matches = [forms.get(form_label(level), []) for level in column.cat.categories]
        if any(matches) and all(len(match) < 2 for match in matches):
            member = np.array([*(match[0] if match else -1 for match in matches), -1])
            rank = people.roles.get(str(name)) == "form", sum(map(bool, matches))
            found.append((rank, column, member[column.cat.codes]))
    return max(found, key=lambda entry: entry[0])[1:] if found else None


def form_members(people: People, forms: Sequence[str], table: Table, whole: bool) -> Ints:
    """(examinees,) each one's place among `forms`, or -1 unless these must be the `whole` list."""
    found = on_forms(people, [[form] for form in forms])
    if found is None and len(forms) == 1 and (whole or not forms[0]):
        return np.zeros(len(people.ids), dtype=np.intp)
    if found is None:
        raise InputError(
            f"An order is given for form {listed(forms)}, but no column has that value. Add a "
            "column that names each examinee's form, as the order does."
        )
    column, member = found
    if whole and (stray := (member < 0) & column.notna().to_numpy()).any():
        row = int(stray.argmax())
        raise InputError(
            f"In {table.place(row)}, '{column.name}' is '{column.iloc[row]}', and the item map has "
            f"no such form. It has {listed(forms)}. Add the form to the map, or correct the row."
        )
    return member
