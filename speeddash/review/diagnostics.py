"""Yamamoto's descriptive tables, for the user's data, and the items' percents correct."""

from itertools import product

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.groups import BLANK_LEVEL
from speeddash.inference.profile import Z
from speeddash.memo import remembered
from speeddash.review.pace.answers import earned, item_sums
from speeddash.review.pace.cohorts import ratio
from speeddash.review.review import Review

MARGIN = "All"


def residuals(review: Review, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """Each group's proportion correct minus everyone's, by item (his Figures 9 and 10).

    An item that was not reached counts as wrong here, since that is where lack of time shows.
    """
    given, weight, credit = _counts(review)
    everyone = np.maximum(given.sum(axis=0), 1)
    overall = ratio(credit.sum(axis=0), weight.sum(axis=0)).clip(0, 1)
    parts = []
    for label, cells in review.groups.pooled(by).items():
        n = given[cells].sum(axis=0)
        own = ratio(credit[cells].sum(axis=0), weight[cells].sum(axis=0))
        margin = Z * np.sqrt(overall * (1 - overall) * (1 / np.maximum(n, 1) - 1 / everyone))
        columns = {
            "group": label,
            "item": review.data.item_names,
            "position": review.data.positions,
            "n": n,
            "p_correct": own,
            "residual": own - overall,
            "low": own - overall - margin,
            "high": own - overall + margin,
        }
        parts.append(pd.DataFrame(columns)[n > 0].sort_values("position", kind="stable"))
    return pd.concat(parts, ignore_index=True)


def expected_correct(review: Review) -> tuple[Floats, Floats]:
    """(items,) the share correct over all examinees: by the ordinary fit, and by the corrected."""
    size, scale = review.groups.cell_weight, review.scale
    ordinary, corrected = (
        fit.p_right(fit.nodes) @ (size @ fit.joint.sum(axis=1) / size.sum())
        for fit in (scale.ordinary, scale.corrected)
    )
    return ordinary, corrected


def passage_correlations(review: Review) -> pd.DataFrame:
    """The mean item-rest correlation of each passage in use. Guessing lowers the last ones."""
    passages = review.scale.items().groupby("passage")
    return passages.agg(
        first=("item", "first"),
        last=("item", "last"),
        n_items=("item", "size"),
        item_rest=("item_rest", "mean"),
    ).reset_index()


def score_table(review: Review) -> pd.DataFrame:
    """Examinees and mean points for each group and margin (his Table 3).

    Scores are on the `n_items` that everyone was given. Where there are none, they are on each
    examinee's own form, and `n_items` is 0.
    """
    data, groups, (given, _, credit) = review.data, review.groups, _counts(review)
    common = (given == groups.cell_size[:, None]).all(axis=0) & data.counted
    total = credit @ (data.items["points"].to_numpy() * (common if common.any() else data.counted))
    levels = groups.levels.astype(object).fillna(BLANK_LEVEL).to_numpy()[groups.cell_group]
    rows = []
    for kept in product([True, False], repeat=levels.shape[1]):
        by = tuple(groups.levels.columns[list(kept)])
        for cells in groups.pooled(by).values():
            n = groups.cell_size[cells].sum()
            names = np.where(kept, levels[cells[0]], MARGIN)
            mean = total[cells].sum() / groups.cell_weight[cells].sum()
            rows.append((*names, n, mean, common.sum()))
    return pd.DataFrame(rows, columns=[*groups.levels, "n", "mean_score", "n_items"])


def switch_table(review: Review) -> pd.DataFrame:
    """The share affected by position, a column for each group and one for all (his Table 4).

    His row k, the share whose last item worked on is k or earlier, is position k + 1 here.
    """
    pools = list(review.groups.pooled().items())
    if len(pools) > 1:
        pools.append((MARGIN, np.arange(len(review.groups.cell_size))))
    shares = [pd.Series(review.curves.by_position(cells).affected, name=x) for x, cells in pools]
    position = pd.Series(np.arange(1, review.groups.cell_length.max() + 1), name="position")
    return pd.concat([position, *shares], axis=1)


@remembered
def _counts(review: Review) -> tuple[Ints, Floats, Floats]:
    """(cells, items) how many were given each included item, their weight, and their credit."""
    data, cell = review.data, review.groups.cell
    members = [np.flatnonzero(cell == one) for one in range(cell.max() + 1)]
    presented, credit = data.presented, earned(data)
    given = np.array([data.item_sums(presented, cell == one) for one in range(len(members))], int)
    weight, credit = (
        np.array([item_sums(data, values[rows], rows) for rows in members])
        for values in (presented, credit)
    )
    return given * data.included_items, weight * data.included_items, credit * data.included_items
