"""The traditional indices of speededness, which count what was left blank and need no model."""

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.conditions.curves import position_at
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.review.review import Review
from speeddash.review.verdict import Tolerance

ETS = Tolerance(early=0.05, last=0.20, at=0.75)
"""The rule asks that "virtually all" reach three quarters of the items, read here as 95%."""
RUN = 5
"""Answers in a row on one option that make a run."""


@remembered
def indices(review: Review, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """One row per group, pooled over the columns not in `by`.

    With U the items not reached, and X all errors (wrong, omitted and not reached), `gulliksen`
    is SD(U) / SD(X) and `stafford` is sum(U) / sum(X). `final_run` is the share whose last `RUN`
    answers are one option and not all right; `middle_run` is the same halfway through.
    """
    data = review.data
    counts = _counts(review)
    rows: list[dict[str, object]] = []
    for label, cells in review.groups.pooled(by).items():
        own = np.isin(review.groups.cell, cells)
        reached, length = data.reached[own], data.length[own]
        part = {name: values[own] for name, values in counts.items()}
        unreached, errors = part["not_reached"], part["errors"]
        early, finish = np.mean(reached >= position_at(ETS.at, length)), np.mean(reached == length)
        # Forms of different length differ in errors for that reason alone.
        spread = [_spread(values, length) for values in (unreached, errors)]
        rows.append(
            {
                "group": label,
                "n": len(reached),
                "reach_three_quarters": early,
                "finish": finish,
                "ets_rule": bool(1 - early <= ETS.early + 1e-9 and 1 - finish <= ETS.last + 1e-9),
                "item_80_reach": int(np.sort(reached)[len(reached) // 5]),
                "omitted": _ratio(part["omitted"].sum(), part["given"].sum()),
                "not_reached": _ratio(unreached.sum(), part["given"].sum()),
                "gulliksen": _ratio(*spread),
                "stafford": _ratio(unreached.sum(), errors.sum()),
                **{name: part[name].mean() for name in ("final_run", "middle_run") if name in part},
            }
        )
    return pd.DataFrame(rows)


@remembered
def blank_rates(review: Review, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """One row per group and item given to it: the shares that omitted it and did not reach it."""
    data, parts = review.data, []
    for label, cells in review.groups.pooled(by).items():
        own = np.isin(review.groups.cell, cells)
        given = data.item_sums(data.presented, own).astype(int)
        position = data.presented * np.arange(1, data.orders.shape[1] + 1, dtype=np.int16)
        means = {"position": position, "omitted": data.omitted, "not_reached": data.not_reached}
        columns = {"group": label, "item": data.item_names} | {
            name: data.item_sums(values, own) / np.maximum(given, 1)
            for name, values in means.items()
        }
        table = pd.DataFrame(columns)
        table.insert(3, "n", given)
        parts.append(table[given > 0].sort_values("position", kind="stable"))
    return pd.concat(parts, ignore_index=True)


@remembered
def _counts(review: Review) -> dict[str, np.ndarray]:
    """For each examinee, over the items that are scored."""
    data = review.data
    scored = data.placed(data.counted)
    right, omitted, unreached, given = (
        (kind & scored).sum(axis=1, dtype=np.int16)
        for kind in (data.right, data.omitted, data.not_reached, data.presented)
    )
    counts = {"given": given, "errors": given - right, "omitted": omitted, "not_reached": unreached}
    if data.answer is None:
        return counts
    ends = {"final_run": data.reached, "middle_run": (data.reached + RUN) // 2}
    return counts | {name: _runs(data, data.answer, end) for name, end in ends.items()}


def _runs(data: Responses, answers: Ints, end: Ints) -> Bools:
    """Whether the `RUN` answers up to position `end` are one option, without being the key."""
    places = np.maximum(end[:, None] - np.arange(1, RUN + 1), 0)
    chosen = np.take_along_axis(answers, places, axis=1)
    keyed = np.take_along_axis(data.right, places, axis=1).all(axis=1)
    return (end >= RUN) & (chosen == chosen[:, :1]).all(axis=1) & (chosen[:, 0] > 0) & ~keyed


def _spread(values: Ints, length: Ints) -> float:
    """The SD among examinees whose forms have the same length."""
    means = np.bincount(length, values) / np.maximum(np.bincount(length), 1)
    return float(np.std(values - means[length]))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan
