"""Yamamoto's descriptive tables, for the user's data. None of them needs a model's estimates."""

from itertools import product

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.conditions.groups import BLANK_LEVEL
from speeddash.inference.profile import Z
from speeddash.memo import remembered
from speeddash.review.review import Review

MARGIN = "All"


def residuals(review: Review, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """Each group's proportion correct minus everyone's, by item (his Figures 9 and 10).

    An item that was not reached counts as wrong here, since that is where lack of time shows.
    """
    given, right = _counts(review)
    everyone = np.maximum(given.sum(axis=0), 1)
    overall = right.sum(axis=0) / everyone
    parts = []
    for label, cells in review.groups.pooled(by).items():
        n = given[cells].sum(axis=0)
        own = right[cells].sum(axis=0) / np.maximum(n, 1)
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
    """Examinees and mean number right for each group and margin (his Table 3).

    Scores are on the `n_items` that everyone was given. Where there are none, they are on each
    examinee's own form, and `n_items` is 0.
    """
    groups, (given, right) = review.groups, _counts(review)
    common = (given == groups.cell_size[:, None]).all(axis=0)
    total = right[:, common if common.any() else slice(None)].sum(axis=1)
    levels = groups.levels.astype(object).fillna(BLANK_LEVEL).to_numpy()[groups.cell_group]
    rows = []
    for kept in product([True, False], repeat=levels.shape[1]):
        by = tuple(groups.levels.columns[list(kept)])
        for cells in groups.pooled(by).values():
            n = groups.cell_size[cells].sum()
            names = np.where(kept, levels[cells[0]], MARGIN)
            rows.append((*names, n, total[cells].sum() / n, common.sum()))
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
def _counts(review: Review) -> tuple[Ints, Ints]:
    """(cells, items) how many were given each included item, and how many got it right."""
    data, cell = review.data, review.groups.cell
    given, right = (
        np.array([data.item_sums(values, cell == one) for one in range(cell.max() + 1)], dtype=int)
        for values in (data.presented, data.right)
    )
    return given * data.included_items, right * data.included_items
