"""The share affected by position, for any pooling of cells, and how sure it is.

Uncertainty travels as draws. A quantity made from the curves (a pooled curve, a difference, a
cost, a projection) is computed on each draw, and `interval` reads its 95% limits from them.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.conditions.groups import Groups
from speeddash.responses import Responses

DRAWS = 1000


@dataclass(frozen=True, eq=False)
class Share:
    """The share affected at one or more places in the test."""

    not_reached: Floats
    affected: Floats
    draws: Floats | None
    """(DRAWS, ...) plausible values of `affected`; None while there are only point estimates."""
    hurrying: Floats
    gave_up: Floats

    @property
    def guessing(self) -> Floats:
        return np.maximum(self.affected - self.not_reached - self.hurrying, 0)

    @property
    def limits(self) -> tuple[Floats, Floats]:
        return interval(self.affected, self.draws)


@dataclass(frozen=True, eq=False)
class Curves:
    """Cumulative curves of every cell. Column `p - 1` is position `p`; a cell's end is padded."""

    groups: Groups
    not_reached: Floats
    """(cells, longest form) the part of `affected` who left blanks."""
    affected: Floats
    """(cells, longest form) those who lost more items than come after the position."""
    draws: Floats | None
    """(DRAWS, cells, longest form) plausible values of `affected`."""
    hurrying: Floats | None = None
    """(cells, longest form) the part of `affected` who hurried; the rest of it guessed."""
    gave_up: Floats | None = None
    """(cells, longest form) those who stopped or guessed with time in hand: not `affected`."""

    def by_position(self, cells: Ints) -> Share:
        """At positions 1, 2, ..., among the examinees of `cells` whose form is that long."""
        length = self.groups.cell_length[cells, None]
        position = np.arange(1, length.max() + 1)
        return self._mean(cells, np.minimum(position, length), position <= length)

    def by_share(self, cells: Ints, share: Floats | float) -> Share:
        """At the given shares of each examinee's own form; 1 is the last item."""
        length = self.groups.cell_length[cells, None]
        position = position_at(np.atleast_1d(share), length)
        return self._mean(cells, position, position > 0)

    def table(self, by: tuple[str, ...] | None = None, axis: str = "position") -> pd.DataFrame:
        """One row per group and position, pooled over the columns not in `by`.

        With `axis="share"`, forms of different lengths are aligned on the share of the form.
        """
        parts = []
        for label, cells in self.groups.pooled(by).items():
            position = np.arange(1, self.groups.cell_length[cells].max() + 1)
            share = position / position[-1]
            curve = self.by_share(cells, share) if axis == "share" else self.by_position(cells)
            low, high = curve.limits
            columns = {
                "group": label,
                "position": position,
                "share": share,
                "not_reached": curve.not_reached,
                "guessing": curve.guessing,
                "hurrying": curve.hurrying,
                "affected": curve.affected,
                "affected_low": low,
                "affected_high": high,
                "gave_up": curve.gave_up,
            }
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)

    def differences(
        self, by: tuple[str, ...] | None = None, shares: tuple[float, ...] = (0.75, 0.9, 1.0)
    ) -> pd.DataFrame:
        """`group` minus `other`, for every pair of groups, at the given shares of the form."""
        pooled = self.groups.pooled(by)
        curves = {label: self.by_share(cells, np.array(shares)) for label, cells in pooled.items()}
        rows: list[tuple[object, ...]] = []
        for (group, one), (other, two) in combinations(curves.items(), 2):
            gap = one.affected - two.affected
            draws = None if one.draws is None or two.draws is None else one.draws - two.draws
            figures = zip(shares, gap, *interval(gap, draws), strict=True)
            rows += [(group, other, *row) for row in figures]
        return pd.DataFrame(rows, columns=["group", "other", "share", "difference", "low", "high"])

    def _mean(self, cells: Ints, position: Ints, counted: Bools) -> Share:
        weight = counted * self.groups.cell_weight[cells, None]
        weight = weight / weight.sum(axis=0)

        def mean(values: Floats | None) -> Floats:
            if values is None:
                return np.zeros(position.shape[1])
            return (values[..., cells[:, None], position - 1] * weight).sum(axis=-2)

        draws = None if self.draws is None else mean(self.draws)
        parts = mean(self.hurrying), mean(self.gave_up)
        return Share(mean(self.not_reached), mean(self.affected), draws, *parts)


def position_at(share: Floats | float, length: Ints | int) -> Ints:
    """The first position at or past a share of the form: 0.9 of 40 items is position 36."""
    return np.maximum(np.ceil(np.multiply(share, length) - 1e-9), 1).astype(np.int64)


def interval(estimate: Floats, draws: Floats | None) -> tuple[Floats, Floats]:
    """95% limits from draws along the first axis. They hold the estimate; NaN without draws."""
    if draws is None:
        return np.full_like(estimate, np.nan), np.full_like(estimate, np.nan)
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    return np.minimum(low, estimate), np.maximum(high, estimate)


def share_losing(data: Responses, groups: Groups, lost: Ints) -> Floats:
    """(cells, longest form) the share affected, had each examinee lost so many items.

    `lost` is (examinees,), or (examinees, draws) to average over the draws.
    """
    who, span = data.included, groups.cell_length.max() + 1
    cell, lost = groups.cell[who, None], lost[who].reshape(who.sum(), -1)
    point = cell * span + groups.cell_length[cell] - lost
    each = np.repeat(data.weight[who] / lost.shape[1], lost.shape[1])
    weight = sums(point.ravel(), each, len(groups.cell_size) * span).reshape(-1, span)
    inside = np.arange(span) < groups.cell_length[:, None]
    return (weight * inside).cumsum(axis=1)[:, :-1] / groups.cell_weight[:, None]


def not_reached(data: Responses, groups: Groups) -> Floats:
    """(cells, longest form) observed share that did not reach each position."""
    return share_losing(data, groups, data.length - data.reached)
