"""The levels of a column that describes examinees, whatever their spellings."""

import re
from collections import Counter

import numpy as np

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.files.table import Column
from speeddash.reading.names import folded, natural

_MINUTES = re.compile(r"(?<=\d)[ -]*min(ute)?s?\b\.?", re.IGNORECASE)


def level_key(text: str) -> str:
    """Equal for the spellings of one level, such as "50 Min " and "50min"."""
    text = cells.tidy(text)
    return folded(text if text.isdigit() else _MINUTES.sub("min", cells.token(text))).rstrip(".")


def levels(column: Column, numeric: bool = True) -> tuple[Ints, list[str]]:
    """Each row's level, or -1 for a blank, and each level's commonest spelling, by number.

    numeric: whether a word such as "None" is a blank, if all the other levels begin with a digit.
    """
    spellings: dict[str, Counter[str]] = {}
    keys = {}
    for code in column.used:
        text = cells.tidy(column.values[code])
        if column.labels or column.missing:
            word = cells.token(text)
            text = "" if word in column.missing else column.labels.get(word, text)
        if not text.isdigit() and cells.number(text) is not None:
            text = cells.token(text)
        if text:
            keys[code] = level_key(text)
            spellings.setdefault(keys[code], Counter())[text] += column.counts[code]
    # Among words, "NA" or "None" can be a real level.
    unknown = {key for key in spellings if key.upper() in cells.BLANK_WORDS}
    if numeric and all(key[:1].isdigit() for key in spellings.keys() - unknown):
        spellings = {key: counts for key, counts in spellings.items() if key not in unknown}
    label = {key: max(counts, key=counts.__getitem__) for key, counts in spellings.items()}
    rank = {key: i for i, key in enumerate(sorted(label, key=lambda key: natural(label[key])))}
    lookup = np.full(len(column.values), -1, dtype=np.int32)
    lookup[list(keys)] = [rank.get(key, -1) for key in keys.values()]
    return lookup.take(column.codes), [label[key] for key in rank]
