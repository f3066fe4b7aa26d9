"""Scores written out of their maximum: in the heading, as `Q. 1 /2.00`, or in the cell."""

import re
from dataclasses import replace

import numpy as np

from speeddash.reading import cells
from speeddash.reading.exports.parts import (
    answers,
    certain,
    earned,
    has_fractions,
    largest,
    numbers_in,
    outnumber,
    phrase,
    possible,
)
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table

_NUMBER = r"\d+(?:[.,]\d+)?"
_MAXIMUM = re.compile(
    rf"(?:/|\b(?:out of|max\.?):?)\s*({_NUMBER})[)\]]?$"
    rf"|[(\[]({_NUMBER}) ?(?:points?|pts?|marks?)\.?[)\]]$",
    re.IGNORECASE,
)
_TOTAL = re.compile(
    r"(\w+ ){0,2}(sub)?total( \w+)?|(final |overall )?(grade|score|sum|marks|points)"
)
ROUNDING = 0.02
"""Maxima are rounded one by one, so their sum may miss the total by this share."""
NEARLY_ALL = 0.9


def scores_out_of(table: Table) -> Table | None:
    found = {column: own for column in table.columns if (own := _scored(column))}
    scored = list(found.values())
    totals = {column for place, column in enumerate(found) if _is_total(scored, place)}
    items = [own for column, own in found.items() if column not in totals]
    # If hardly anyone earns them, the numbers in headings such as `Maths/12` are no maxima.
    earned_in_full = sum(largest(own) == own.out_of for own in items)
    if len(items) < limits.MIN_ITEMS or earned_in_full < len(items) / 2:
        return None
    if outnumber((column for column in table.columns if column not in found), len(items)):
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


def _is_total(scored: list[Column], place: int) -> bool:
    """Whether it is named so, or is the sum of the scores just before it or just after it."""
    column = scored[place]
    words = phrase(column.name)
    if _TOTAL.fullmatch(words) and sum(phrase(other.name) == words for other in scored) == 1:
        return True
    for side in (scored[place + 1 :], scored[:place][::-1]):
        maxima = np.cumsum([other.out_of or 0 for other in side])
        for end in np.flatnonzero(np.isclose(maxima[1:], column.out_of or 0, ROUNDING))[:1] + 1:
            points = [np.nan_to_num(numbers_in(c))[c.codes] for c in (column, *side[: end + 1])]
            equal = np.isclose(points[0], sum(points[1:]), atol=ROUNDING * maxima[end])
            if equal.mean() > NEARLY_ALL:
                return True
    return False


def _scored(column: Column) -> Column | None:
    """The column as an item's scores, if its heading or its cells give a maximum that they keep."""
    if heading := _MAXIMUM.search(column.name):
        own = replace(column, out_of=cells.number(heading[1] or heading[2]))
        if np.isnan(numbers_in(own)[own.used]).all() and own.family != "blank":
            return None
    elif has_fractions(column) and len(possible(column).tally.keys() - {""}) == 1:
        own = earned(column)
        if (possible(column).empty() & ~answers(column).empty()).mean() > 1 - NEARLY_ALL:
            return None
    else:
        return None
    if not own.out_of or (largest(own) or 0) > own.out_of * (1 + ROUNDING):
        return None
    return certain(own, "item", f"It holds scores out of {own.out_of:g}.")
