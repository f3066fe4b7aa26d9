"""The groups compared: the levels, or the crossed levels, of the chosen columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints, sums
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.responses import Responses

MAX_GROUPS = 50
EVERYONE = "all"
BLANK_LEVEL = "(blank)"


@dataclass(frozen=True, eq=False)
class Groups:
    """Groups in display order. A *cell* is the part of a group whose forms have one length."""

    levels: pd.DataFrame
    """(groups, columns compared) each group's level of each column, as ordered categories."""
    member: Ints
    """(examinees,) each examinee's group; -1 for those set aside."""
    cell: Ints
    """(examinees,) each examinee's cell; -1 for those set aside."""
    cell_group: Ints
    cell_length: Ints
    cell_weight: Floats
    """(cells,) the sum of sampling weights, by which cells are pooled; their size without any."""

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return _labels(self.levels)

    @cached_property
    def cell_size(self) -> Ints:
        return np.bincount(self.cell + 1)[1:]

    @cached_property
    def size(self) -> Ints:
        return np.bincount(self.member + 1)[1:]

    @remembered
    def pooled(self, by: tuple[str, ...] | None = None) -> dict[str, Ints]:
        """The cells of each label, pooled over the columns not in `by` (None keeps them all)."""
        kept, label = _cross(self.levels, tuple(self.levels) if by is None else tuple(by))
        return {
            name: np.flatnonzero(label[self.cell_group] == index)
            for index, name in enumerate(_labels(kept))
        }


def form_groups(data: Responses, by: tuple[str, ...]) -> Groups:
    """Cross the columns `by`. Without any, everyone is in one group."""
    for name in by:
        if name in data.unused and name not in data.columns:
            raise InputError(
                f"Groups cannot be compared by '{name}', which is not used: "
                f"{data.unused[name].rstrip('.')}. To use it, give it the role 'group'."
            )
        if name not in data.columns:
            known = ", ".join(f"'{column}'" for column in data.columns)
            remedy = f"Choose from {known}." if known else "The file has no such columns."
            raise InputError(f"There is no column '{name}' to compare groups by. {remedy}")
    levels, group = _cross(data.columns[data.included], by)
    if len(levels) > MAX_GROUPS:
        raise InputError(
            f"Comparing by {' and '.join(by)} makes {len(levels):,} groups, and the limit is "
            f"{MAX_GROUPS}. Choose fewer columns, or a column with fewer values."
        )
    # A file of times alone has one position, which stands for the whole test.
    span, length = data.orders.shape[1] + 2, np.maximum(data.length[data.included], 1)
    cell, keys = pd.factorize(group * span + length, sort=True)
    spread = np.full((2, len(data.ids)), -1)
    spread[:, data.included] = group, cell
    weight = sums(cell, data.weight[data.included], len(keys))
    return Groups(levels, spread[0], spread[1], keys // span, keys % span, weight)


def _cross(columns: pd.DataFrame, by: tuple[str, ...]) -> tuple[pd.DataFrame, Ints]:
    """The combinations that occur, in category order, and each row's combination."""
    if not by:
        return pd.DataFrame(index=[0]), np.zeros(len(columns), dtype=np.int64)
    grouped = columns.groupby(list(by), observed=True, dropna=False)
    return grouped.size().index.to_frame(index=False), grouped.ngroup().to_numpy()


def _labels(levels: pd.DataFrame) -> tuple[str, ...]:
    rows = levels.astype(object).fillna(BLANK_LEVEL).to_numpy()
    return tuple(" · ".join(map(str, row)) or EVERYONE for row in rows)
