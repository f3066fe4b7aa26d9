"""Scored responses: the one value that every reader makes and every model takes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints

WRONG, RIGHT, OMITTED, NOT_REACHED, NOT_PRESENTED = range(5)
"""What a cell of `Responses.codes` holds. Omitted answers score as wrong."""

UNKNOWN_OPTIONS, CONSTRUCTED = -1, 0
"""The entries of `Responses.options` that are not a count of answer options."""


@dataclass(frozen=True)
class Note:
    """Something that the user should know: what was seen or assumed, and the remedy."""

    text: str
    warning: bool = False


@dataclass(frozen=True, eq=False)
class Responses:
    """Every examinee of a file, in file order, on every item.

    Within an examinee's form, `NOT_REACHED` fills the positions after the last answer and no
    others. Items off the form are `NOT_PRESENTED`.
    """

    codes: Ints
    """(examinees, items), uint8, C order."""
    items: tuple[str, ...]
    ids: pd.Index
    """(examinees,) text."""
    columns: pd.DataFrame
    """(examinees, any) categorical text that describes examinees, categories in display order."""
    forms: tuple[Ints, ...]
    """For each form, its items' indices in the order of testing."""
    form: Ints
    """(examinees,) index into `forms`."""
    options: Ints
    """(items,) number of answer options, `CONSTRUCTED` or `UNKNOWN_OPTIONS`."""
    included: Bools
    """(examinees,) False for the absent and the excluded, who keep a row but enter no figure."""
    included_items: Bools
    """(items,) False for excluded items, which keep their position but are not scored."""
    answers: Ints | None = None
    """(examinees, items), uint8: the option chosen, from 1, and 0 for none. None if pre-scored."""
    notes: tuple[Note, ...] = ()
    minutes: str | None = None
    """The one of `columns` that holds each examinee's time limit, if any."""

    @cached_property
    def scored(self) -> pd.DataFrame:
        """Examinees x items: 1, 0 (wrong or omitted), NaN (not reached or not presented)."""
        points = np.array([0.0, 1.0, 0.0, np.nan, np.nan])
        return pd.DataFrame(points[self.codes], index=self.ids, columns=list(self.items))

    @cached_property
    def length(self) -> Ints:
        """(examinees,) number of items on each examinee's form."""
        return np.array([len(order) for order in self.forms])[self.form]

    @cached_property
    def reached(self) -> Ints:
        """(examinees,) position of the last answer."""
        return self.length - (self.codes == NOT_REACHED).sum(axis=1, dtype=np.int16)
