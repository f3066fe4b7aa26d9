"""Who runs out of time: each subgroup against the others in its condition."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.curves import DRAWS, interval
from speeddash.conditions.groups import BLANK_LEVEL
from speeddash.engine.parallel import serial_blas
from speeddash.errors import InputError
from speeddash.inference.equal_ability import EqualAbility
from speeddash.memo import remembered
from speeddash.methods.likelihoods import from_scores
from speeddash.review.review import Review
from speeddash.review.verdict import guessing_found

SMALLEST_CELL, MOST_CELLS = 10, 200
SMALLEST_GAP = 0.02
"""A subgroup is not called slower for less than this, however large the study."""
_MOST_SKIPPED = 5
ALL_CONDITIONS = "All conditions"
FIGURES = [name + end for name in ("share", "gap", "equal_gap") for end in ("", "_low", "_high")]


@remembered
def subgroup_columns(review: Review) -> list[str]:
    """The columns with two values or more that are common enough to show."""
    columns = review.data.columns[review.data.included]
    common = {name: (columns[name].value_counts(dropna=False) >= SMALLEST_CELL) for name in columns}
    return [str(name) for name in columns if common[name].sum() > 1]


@remembered
def subgroups(review: Review, column: str, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """One row for each subgroup in each condition, after those for all conditions together.

    `share` is out of time at the last item, `gap` is that minus the others' in the condition, and
    `equal_gap` is the same with the others at the subgroup's own abilities. `slower` allows for the
    number of comparisons, and for skipping. Cells under `SMALLEST_CELL` enter no figure and have
    none, not even `n`.
    """
    if column not in review.data.columns:
        raise InputError(f"There is no column '{column}' to take subgroups from.")
    within = tuple(name for name in (review.settings.by if by is None else by) if name != column)
    pools = review.groups.pooled(within)
    table, members = _cells(review, column, pools)
    shown = table["n"].notna().to_numpy()
    if shown.sum() > MOST_CELLS:
        raise InputError(
            f"'{column}' makes {shown.sum():,} subgroups within the conditions, and the limit is "
            f"{MOST_CELLS}. Choose a column with fewer values, or pool the conditions."
        )
    if not shown.any():
        return table.reindex(columns=[*table, *FIGURES]).assign(slower=False)

    cells = table[shown]
    with serial_blas():
        share, matched = _shares(review, cells, members, pools)
    others, weight = _others(cells)
    rest, skips = share @ others, _skip_rates(review, members)
    skips = skips - skips @ others
    rows = _compare(share, rest, matched, skips, weight > 0, families=min(len(pools), 2))
    table = table.join(rows.set_index(cells.index))
    if len(pools) > 1:
        level, names = pd.factorize(cells["subgroup"])
        own = level[:, None] == np.arange(len(names))
        n, weight = own * cells["n"].to_numpy(float)[:, None], own * weight[:, None]
        # Gaps are pooled where they can be seen, with Mantel and Haenszel's weights.
        mix = weight / np.maximum(weight.sum(axis=0), 1e-9)
        pooled = _compare(
            share @ mix, rest @ mix, matched @ mix, skips @ mix, weight.any(axis=0), 2
        )
        pooled[FIGURES[:3]] = _summary(share @ n / n.sum(axis=0))
        first = pd.DataFrame({"group": ALL_CONDITIONS, "subgroup": names, "n": n.sum(axis=0)})
        table = pd.concat([first.join(pooled), table], ignore_index=True)
    return table.assign(n=table["n"].astype("Int64"), slower=table["slower"].eq(True))


def _cells(review: Review, column: str, pools: dict[str, Ints]) -> tuple[pd.DataFrame, list[Ints]]:
    """Every subgroup that occurs in every condition, and the examinees of those to be shown."""
    values, who = review.data.columns[column].cat, np.flatnonzero(review.data.included)
    names = np.array([*values.categories, BLANK_LEVEL], dtype=object)
    condition = np.empty(len(review.groups.cell_size), dtype=np.int64)
    for index, cells in enumerate(pools.values()):
        condition[cells] = index
    level = values.codes.to_numpy(np.int64)[who] % len(names)
    key = condition[review.groups.cell[who]] * len(names) + level
    keys, size = np.unique(key, return_counts=True)
    members = np.split(who[np.argsort(key, kind="stable")], size.cumsum()[:-1])
    columns = {
        "group": np.array(list(pools), dtype=object)[keys // len(names)],
        "subgroup": names[keys % len(names)],
        "n": np.where(size >= SMALLEST_CELL, size, np.nan),
    }
    return pd.DataFrame(columns), [rows for rows in members if len(rows) >= SMALLEST_CELL]


def _others(cells: pd.DataFrame) -> tuple[Floats, Floats]:
    """(cells, cells) each column's mix of the others in its condition, and (cells,) the weight of
    that comparison."""
    condition, n = pd.factorize(cells["group"])[0], cells["n"].to_numpy(float)
    others = ((condition[:, None] == condition) & ~np.eye(len(n), dtype=bool)) * n[:, None]
    size = others.sum(axis=0)
    return others / np.maximum(size, 1), n * size / (n + size)


def _skip_rates(review: Review, members: list[Ints]) -> Floats:
    """On the most skipped items. A skipped last item looks unreached, and may be one like them."""
    data = review.data
    most = np.argsort(data.item_sums(data.omitted, data.included))[-_MOST_SKIPPED:]
    among = data.placed(np.isin(np.arange(len(data.items)), most))
    omitted, seen = (data.omitted & among).sum(axis=1), (data.seen & among).sum(axis=1)
    return np.array([omitted[rows].sum() / max(seen[rows].sum(), 1) for rows in members])


@remembered
def _likelihoods(review: Review) -> tuple[Floats, Floats]:
    own = review.fit.likelihoods
    return own(guessing_found(review)) if own else from_scores(review.data)


def _shares(
    review: Review, cells: pd.DataFrame, members: list[Ints], pools: dict[str, Ints]
) -> tuple[Floats, Floats]:
    """(estimate and draws, cells) the share out of time: own, and the others' at its ability."""
    (condition, labels), n = pd.factorize(cells["group"]), cells["n"].to_numpy(float)
    nodes, likelihoods = _likelihoods(review)
    model = EqualAbility([likelihoods[rows].astype(float) for rows in members], condition, nodes)
    if (x := model.fit(DRAWS)) is None:
        raise InputError("The comparison of subgroups did not converge. Pool the conditions.")
    ability, late, others = model.ability(x), expit(model.log_odds(x)), _others(cells)[0]
    share, matched = (ability * late).sum(axis=2), (ability * (others.T @ late)).sum(axis=2)
    if guessing_found(review):
        # How much guessing there is at all depends on the items too, which only the curves know.
        curves = [review.curves.by_share(pools[label], 1.0) for label in labels]
        level = np.hstack([np.r_[[curve.affected], curve.draws] for curve in curves])
        together = (condition[:, None] == condition) * n[:, None]
        move = _logit(level[:, condition]) - _logit(share @ together / together.sum(axis=0))
        share, matched = expit(_logit(share) + move), expit(_logit(matched) + move)
    else:
        unfinished = review.data.reached < review.data.length
        share[0] = [unfinished[rows].mean() for rows in members]
    return share, matched


def _compare(
    share: Floats, rest: Floats, matched: Floats, skips: Floats, compared: Bools, families: int
) -> pd.DataFrame:
    """The gaps of the subgroups that have others to be compared with."""
    gaps = np.c_[_summary(share - rest), _summary(share - matched)]
    gaps[~compared] = np.nan
    table = pd.DataFrame(np.c_[_summary(share), gaps], columns=FIGURES)
    contrast = _logit(share[1:]) - _logit(matched[1:])
    clear = contrast.mean(axis=0) > -ndtri(0.05 / families / len(compared)) * contrast.std(axis=0)
    large = (table["equal_gap"] >= SMALLEST_GAP) & (table["equal_gap_low"] > skips.clip(0))
    return table.assign(slower=clear & large)


def _summary(values: Floats) -> Floats:
    """(cells, 3) the estimate in the first row, and the interval from the draws below it."""
    return np.column_stack([values[0], *interval(values[0], values[1:])])


def _logit(share: Floats) -> Floats:
    return logit(np.clip(share, 1e-5, 1 - 1e-5))
