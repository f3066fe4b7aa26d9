"""Which subgroups are slower than others of the same ability, and what it cost them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.conditions.minutes import column_of_limits
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.review.analysis import reviewed
from speeddash.review.cost.losses import TRACE, claimed, has_losses
from speeddash.review.cost.points import mean_loss
from speeddash.review.review import Review
from speeddash.review.subgroups.gaps import FIGURES, gaps
from speeddash.review.subgroups.strata import MOST_STRATA, Cells, Strata, strata, subgroup_columns
from speeddash.review.verdict import guessing_found

LEVEL = 0.025
"""The chance of calling any subgroup slower when none is: one side of a 95% interval."""
SMALLEST_GAP = 0.02
"""A subgroup is not called slower for less than this, however large the study."""
MOST_VALUES = 12
"""A column with more values, such as the school, is compared only on request."""
MOST_REFITTED = 3000
"""A subgroup is fitted alone on no more examinees than this, which takes about a second."""


@remembered
def subgroups(
    review: Review, column: str, by: tuple[str, ...] | None = None, among: Cells = None
) -> pd.DataFrame:
    """Compare the values of one column.

    Args:
        review: Of one section, with intervals.
        column: The column whose values are the subgroups.
        by: The columns that make the conditions; by default all that were compared.
        among: The cells whose examinees count; by default all.

    Returns:
        A row for each subgroup in each condition, after those for all conditions together. `share`
        is out of time at the last item, `gap` is that minus the others' in the condition, and
        `equal_gap` is the same with the others at the subgroup's own abilities. `slower` allows for
        the number of comparisons, and `doubted` marks a gap that a harder ending could explain.
        Strata that are too small have no figure, not even `n`.
    """
    own = strata(review, column, by, among)
    table = gaps(review, own, beyond_blanks(review))
    overall = table["group"] == table["group"].iloc[0]
    several = table["group"].nunique() > 1
    # Half of the level is for the rows of all conditions together, and half for the rest.
    comparisons = table["p"].groupby(overall).transform("count") * (1 + several)
    table = table.join(_judged(review, own, LEVEL / comparisons.clip(1)))
    return table.drop(columns=["p", "skips"]).astype({"n": "Int64"})


@remembered
def fairness(
    review: Review, by: tuple[str, ...] | None = None, among: Cells = None
) -> pd.DataFrame:
    """Compare the values of every column that describes examinees, over all conditions.

    Args:
        review: Of one section, with intervals.
        by: The columns that make the conditions; by default all that were compared.
        among: The cells whose examinees count; by default all.

    Returns:
        A row for each subgroup, worst first, with its `column`, the figures of `subgroups`, the
        `points` lost per examinee and, with times, the `minutes` in which 90% can finish. `slower`
        allows for all the rows.
    """
    columns = {name: strata(review, name, by, among) for name in demographic(review, by)}
    comparisons = sum(own.shown["subgroup"].nunique() for own in columns.values())
    parts = []
    for name, own in columns.items():
        table = gaps(review, own, beyond_blanks(review))
        table = table[table["group"] == table["group"].iloc[0]].dropna(subset="equal_gap")
        if len(table):
            rows = [own.rows_of(subgroup) for subgroup in table["subgroup"]]
            table = table.join(_judged(review, own, LEVEL / comparisons, table.index))
            points, need = _points(review, table, rows), [_minutes(review, own) for own in rows]
            parts.append(table.assign(column=name, points=points, minutes=need))
    kept = ["column", "subgroup", "n", *FIGURES, "points", "minutes", "slower", "doubted"]
    table = pd.concat(parts)[kept].astype({"n": int}) if parts else pd.DataFrame(columns=kept)
    return table.sort_values(["slower", "equal_gap"], ascending=False, ignore_index=True)


def beyond_blanks(review: Review) -> bool:
    """Whether the model decides who ran out of time, rather than their final blanks."""
    return review.fit.needs is not None or guessing_found(review)


def demographic(review: Review, by: tuple[str, ...] | None) -> list[str]:
    """The columns that describe examinees: those with few values, other than the limits."""
    data = review.data
    limits = data.limit_column, review.settings.minutes, column_of_limits(data)
    most = min(MOST_VALUES, MOST_STRATA // len(review.groups.pooled(by)) - 1)
    few = data.columns[data.included].nunique() <= most
    return [name for name in subgroup_columns(review) if few[name] and name not in limits]


def _judged(
    review: Review, own: Strata, level: pd.Series | float, rows: pd.Index | slice = slice(None)
) -> pd.DataFrame:
    """A gap that rests on guesses may be an ending that is harder for the subgroup.

    So it must show in the blanks as well, or in the subgroup fitted alone, on items of its own.
    """
    table = gaps(review, own, beyond_blanks(review)).loc[rows]
    clear, doubted = _clear(table, level), pd.Series(False, table.index)
    if clear.any() and guessing_found(review) and not review.fit.needs:
        for row in table[clear & ~_clear(gaps(review, own, False).loc[rows], level)].itertuples():
            least = _least_alone(review, own, row.subgroup)
            doubted[row.Index] = least <= row.share - row.equal_gap
    return pd.DataFrame({"slower": clear & ~doubted, "doubted": doubted})


def _clear(table: pd.DataFrame, level: pd.Series | float) -> pd.Series:
    large = (table["equal_gap"] >= SMALLEST_GAP) & (table["equal_gap_low"] > table["skips"].clip(0))
    return large & (table["p"] < level)


@remembered
def _least_alone(review: Review, own: Strata, subgroup: str) -> float:
    """The lower limit of the share out of time, in a review of the subgroup alone."""
    rows = np.random.default_rng(review.settings.seed).permutation(own.rows_of(subgroup))
    chosen: Bools = np.isin(np.arange(len(review.data.ids)), rows[:MOST_REFITTED])
    try:
        alone = reviewed(
            review.data.including(chosen), replace(review.settings, by=(), minutes=None)
        )
    except InputError:  # too few to fit
        return 0
    cells = np.arange(len(alone.groups.cell_size))
    return float(alone.curves.by_share(cells, 1.0).limits[0][0]) if guessing_found(alone) else 0


def _minutes(review: Review, rows: Ints) -> float:
    needs, everyone = review.fit.needs, np.arange(len(review.data.ids))
    return needs.limit_for(0.9, np.isin(everyone, rows))[0] if needs else np.nan


def _points(review: Review, table: pd.DataFrame, rows: list[Ints]) -> pd.Series | float:
    """An examinee's loss assumes that their subgroup is like the rest. The shares correct that."""
    if not has_losses(review):
        return np.nan
    weight, chance = review.data.weight, claimed(review).chance
    size, assumed = np.transpose([(weight[own].sum(), weight[own] @ chance[own]) for own in rows])
    found = table["share"] * size + TRACE
    correction = (found / found.sum()) / ((assumed + TRACE) / (assumed + TRACE).sum())
    return correction * [mean_loss(review, own).value for own in rows]
