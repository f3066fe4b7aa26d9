"""Passages: runs of items that share a text or other stimulus."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from speeddash.arrays import Ints
from speeddash.errors import InputError

_LAST_NUMBER = re.compile(r"\d+\D*$")
_LAST_LETTER = re.compile(r"(?<=[\d\W_])[a-z]$", re.IGNORECASE)


def propose_passages(item_names: Sequence[str]) -> tuple[int, ...] | None:
    """Lengths of the runs of names with one stem, such as P1_1, P1_2, P2_1 or 7a, 7b, 8a."""
    for ending in (_LAST_NUMBER, _LAST_LETTER):
        stems = [ending.sub("", name.strip()).casefold() for name in item_names]
        lengths = tuple(len(list(run)) for _, run in groupby(stems))
        in_runs = sum(length for length in lengths if length > 1)
        if 1 < len(lengths) == len(set(stems)) and in_runs >= len(stems) / 2:
            return lengths
    return None


def passage_of_items(lengths: tuple[int, ...] | None, n_items: int) -> Ints:
    """(items,) each item's passage, from 0; -1 for an item that stands alone."""
    if not lengths:
        return np.full(n_items, -1)
    if max(lengths) == n_items:
        raise InputError(
            "One passage that holds every item cannot be told from ability. Leave the passages out."
        )
    several = np.array(lengths) > 1
    return np.repeat(np.where(several, several.cumsum() - 1, -1), lengths)
