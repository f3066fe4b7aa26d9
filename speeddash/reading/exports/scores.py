"""Scores written out of their maximum: in the heading, as `Q. 1 /2.00`, or in the cell."""

import re
from dataclasses import replace
from math import isclose

import numpy as np

from speeddash.reading import cells
from speeddash.reading.exports.parts import certain, earned, largest, numbers_in, phrase, possible
from speeddash.reading.files import limits
from speeddash.reading.files.table import MAX_CODES, Column, Table

_NUMBER = r"\d+(?:[.,]\d+)?"
_MAXIMUM = re.compile(
    rf"(?:/|\b(?:out of|max\.?):?)\s*({_NUMBER})[)\]]?$"
    rf"|[(\[]({_NUMBER}) ?(?:points?|pts?|marks?)\.?[)\]]$",
    re.IGNORECASE,
)
_TOTAL = re.compile(r"\b(sub)?total\b|^(final |overall )?(grade|score|sum|marks?|points)$")
ROUNDING = 0.02
"""Maxima are rounded one by one, so their sum may miss the total by this share."""


def scores_out_of(table: Table) -> Table | None:
    found = {column: own for column in table.columns if (own := _scored(column))}
    whole = sum(column.out_of or 0 for column in found.values())
    totals = {
        column
        for column, own in found.items()
        if _TOTAL.search(phrase(column.name))
        or (
            len(found) > limits.MIN_ITEMS
            and isclose(2 * (own.out_of or 0), whole, rel_tol=ROUNDING)
        )
    }
    maxima = [own.out_of for column, own in found.items() if column not in totals]
    # Headings such as `Question 3/40` count the items.
    if len(maxima) < limits.MIN_ITEMS or set(maxima) == {len(maxima)}:
        return None
    if sum(column.family == "score" for column in table.columns if column not in found) > len(
        found
    ):
        return None
    columns = [
        certain(column, "ignore", "It is a total.")
        if column in totals
        else found.get(column, column)
        for column in table.columns
    ]
    return replace(table, columns=columns).noting(
        f"In '{table.name}', each score is written out of its maximum."
    )


def _scored(column: Column) -> Column | None:
    """The column as an item's scores, if its heading or its cells give a maximum that they keep."""
    if heading := _MAXIMUM.search(column.name):
        own = replace(column, out_of=cells.number(heading[1] or heading[2]))
        if np.isnan(numbers_in(own)[own.used]).all() and own.family != "blank":
            return None
    elif len(column.values) <= MAX_CODES and len(possible(column).tally.keys() - {""}) == 1:
        own = earned(column)
    else:
        return None
    if not own.out_of or (largest(own) or 0) > own.out_of * (1 + ROUNDING):
        return None
    return certain(own, "item", f"It holds scores out of {own.out_of:g}.")
