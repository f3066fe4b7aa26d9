"""The mean points lost by any set of examinees, with its interval.

    points lost = items lost x the points that a lost item costs

The first factor is the area under the curve, and has the curve's draws. To these is added the error
of a mean of the examinees' own losses. The upper limit also holds what any rival account costs.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints, sums
from speeddash.conditions.curves import DRAWS, interval
from speeddash.inference.profile import Z
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.review.cost.losses import TRACE, by_cell, claimed, items_lost, modelled
from speeddash.review.members import clusters, members, most_points
from speeddash.review.review import Review
from speeddash.review.rivals.counts import usual_points

EVERYONE = "Everyone"
BANDS = ("Lowest quarter", "Second quarter", "Third quarter", "Highest quarter")
RIVAL_MARGIN = 1.6
"""Where the answers show hurrying or skipping, the interval reaches this many times as far above
the estimate. Habits that no model describes, such as guessing one option, leave the same signs."""


class Estimate(NamedTuple):
    """With its 95% limits, which are NaN until the review has intervals."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, *figures: float) -> "Estimate":
        """No figure is below zero, and the trace of a loss that is not claimed is zero."""
        return cls(*np.maximum(figures, 0).round(6).tolist())


@remembered
def points_lost(review: Review, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """Mean points lost per examinee, over all sections.

    Args:
        review: Of a model that says what examinees would have scored with time.
        by: The columns to keep apart; by default all that were compared.

    Returns:
        A row for each condition, and then for each of the `BANDS` in it: `group`, `band`, `n`,
        `points`, `low` and `high`.
    """
    table = [
        (label, band, len(rows), *mean_loss(review, rows))
        for label, own in members(review, by).items()
        for band, rows in ({EVERYONE: own} | bands(review, own)).items()
    ]
    return pd.DataFrame(table, columns=["group", "band", "n", "points", "low", "high"])


@remembered
def condition_losses(review: Review, by: tuple[str, ...] | None) -> dict[str, Estimate]:
    """The mean loss of each condition."""
    return {label: mean_loss(review, rows) for label, rows in members(review, by).items()}


def bands(review: Review, rows: Ints) -> dict[str, Ints]:
    """Those of `rows` in each quarter of all examinees, by the score to expect with time."""
    band = _band(review)[rows]
    return {BANDS[index]: rows[band == index] for index in np.unique(band)}


def mean_loss(review: Review, rows: Ints) -> Estimate:
    """In points, per examinee of `rows`, whether they ran out of time or not."""
    data, losses = review.data, claimed(review)
    value = float(np.average(losses.points[rows], weights=data.weight[rows]))
    if not review.has_intervals:
        return Estimate.of(value, np.nan, np.nan)
    sections = review.sections.values()
    moved = sum(_moved(section, rows) for section in sections)
    error = mean_error(data, rows, losses.points[rows], losses.variance[rows])
    noise = np.random.default_rng(review.settings.seed).standard_normal(DRAWS)
    low, high = interval(np.array(value), value + moved / data.weight[rows].sum() + error * noise)
    excess = [each for section in sections if (each := _excess(section, rows)) is not None]
    if excess:
        high = value + RIVAL_MARGIN * np.maximum(high - value, sum(excess))
    if any(rival.may_gain for section in sections for rival in section.claim.rivals):
        low = np.zeros_like(low)
    return Estimate.of(*np.r_[value, low, high])


def loss_if_any(review: Review, rows: Ints) -> float:
    """The mean points lost by those of `rows` who lost anything."""
    losses, weight = claimed(review), review.data.weight[rows]
    return float(weight @ losses.points[rows] / (weight @ losses.chance[rows] + TRACE**2))


def mean_error(data: Responses, rows: Ints, values: Floats, variance: Floats | float = 0) -> float:
    """The standard error of the weighted mean of `values`, one for each of `rows`.

    It allows for clusters, and for the `variance` with which each value is known.
    """
    weight = data.weight[rows] / data.weight[rows].sum()
    totals = sums(clusters(data)[rows], weight * (values - weight @ values), 0)
    return float(np.sqrt(totals @ totals + np.sum(weight**2 * variance)))


def _excess(section: Review, rows: Ints) -> float | None:
    """How much more `rows` lost on average under the costliest rival; None if none says."""
    cell, own = section.groups.cell[rows], claimed(section).points[rows]
    rivals = (one.points for one in section.claim.rivals if one.points is not None)
    more = [np.append(points, 0)[cell] - own for points in rivals]
    if (skipped := _passed_over(section)) is not None:
        more.append(skipped[rows])
    weight = section.data.weight[rows]
    return max(0, *np.average(more, axis=1, weights=weight)) if more else None


@remembered
def _passed_over(section: Review) -> Floats | None:
    """(examinees,) the points of the items that they may have skipped and not got back to.

    None unless those who ran out of time clearly skipped more than those who did not.
    """
    data, chance = section.data, claimed(section).chance.clip(0, 1)
    who, skips = np.flatnonzero(data.included), data.omitted.sum(axis=1)
    more = chance * (skips - np.average(skips[who], weights=1 + TRACE - chance[who]))
    clear = np.average(more[who], weights=data.weight[who]) > Z * mean_error(data, who, more[who])
    return more * usual_points(section.sample) if clear and not section.fit.needs else None


def _moved(section: Review, rows: Ints) -> Floats:
    """(DRAWS,) how far each draw of the curves moves the weighted total that `rows` lost."""
    moved, burden = _further_loss(section)
    return moved @ (by_cell(section, burden, rows) / by_cell(section, burden))


@remembered
def _further_loss(section: Review) -> tuple[Floats, Floats]:
    """(DRAWS, cells) the further points that each draw loses, and (examinees,) their parts in it.

    One blank at an average item, shared by all of a cell, is counted among its losses. It says what
    a lost item would cost where none was lost.
    """
    data, groups, curves, losses = section.data, section.groups, section.curves, modelled(section)
    assert curves.draws is not None
    usual = usual_points(section.sample)
    burden = losses.points.clip(0) + (usual + TRACE) / groups.cell_weight[groups.cell]
    price = by_cell(section, burden) / (by_cell(section, losses.items) + 1)
    # Were a share g guessing, fewer gave the same right answers: the item is 1 / (1 - g) easier.
    working = np.maximum(1 - curves.affected + curves.not_reached, 1 / groups.size.sum())
    items = items_lost(section, (curves.draws - curves.affected) / working)
    return items * np.minimum(price, data.items["points"].mean()) * groups.cell_weight, burden


@remembered
def _band(review: Review) -> Ints:
    data, who = review.data, review.data.included
    score = (data.total + claimed(review).points) / np.maximum(most_points(data), TRACE)
    quartiles = np.linspace(0, 1, len(BANDS) + 1)[1:-1]
    edges = np.quantile(score[who], quartiles, weights=data.weight[who], method="inverted_cdf")
    return np.searchsorted(edges, score)
