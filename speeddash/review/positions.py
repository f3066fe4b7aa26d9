"""The same items, met early and met late. Where orders differ, this needs no model."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.inference.profile import Z
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.review.members import clusters, members
from speeddash.review.pace.answers import QUARTERS, earned
from speeddash.review.review import Review

LEAST_OVERLAP = 0.25
"""The part of the last quarter that must be items which others met in the first half."""
FEWEST = 20
"""Examinees, for an interval to mean anything."""


@remembered
def shuffled(data: Responses) -> bool:
    """Whether the orders differ so much that an item has no one position."""
    return len(data.orders) > 1 and _overlap(data, np.flatnonzero(data.included)) >= LEAST_OVERLAP


@remembered
def early_against_late(
    review: Review, by: tuple[str, ...], groups: tuple[str, ...]
) -> pd.DataFrame:
    """A row for each quarter, for `groups` together; no rows unless their orders differ.

    `change`, between `low` and `high`, is the credit earned there minus that earned on the same
    items in the first quarter, with blanks as wrong. `answered` is the same without the blanks.
    """
    data = review.data
    rows = np.concatenate([members(review, by)[label] for label in groups])
    # An adaptive test chooses who meets an item late, so the two sets of examinees differ.
    if data.order == "adaptive" or len(rows) < FEWEST or _overlap(data, rows) < LEAST_OVERLAP:
        return pd.DataFrame()
    scored = data.placed(data.included_items)[rows]
    change, error = _effects(data, rows, scored)
    answered, _ = _effects(data, rows, scored & data.answered[rows])
    limits = {"low": change - Z * error, "high": change + Z * error}
    return pd.DataFrame({"change": change, **limits, "answered": answered})


def _cells(data: Responses) -> Ints:
    """(forms, positions) the item and the quarter of the form as one number."""
    position, length = (
        np.arange(data.orders.shape[1]),
        (data.orders >= 0).sum(axis=1, keepdims=True),
    )
    quarter = np.minimum(QUARTERS * position // np.maximum(length, 1), QUARTERS - 1)
    return QUARTERS * data.orders.clip(0).astype(np.int32) + quarter.astype(np.int32)


def _overlap(data: Responses, rows: Ints) -> float:
    """Among the items given, or else those seen: a file may not say in what order the rest came."""
    cell, size = _cells(data)[data.form[rows]].ravel(), QUARTERS * len(data.items)
    shares = []
    for met in (data.presented, data.seen):
        first, second, _, last = sums(cell, met[rows].ravel(), size).reshape(-1, QUARTERS).T
        shares.append(np.minimum(first + second, last).sum() / max(last.sum(), 1))
    return float(max(shares))


def _effects(data: Responses, rows: Ints, counted: Bools) -> tuple[Floats, Floats]:
    """(quarters,) least squares with a term for each item, and errors clustered by examinee or
    by school. Where no item links a quarter to the first, all are NaN."""
    cell, credit = _cells(data)[data.form[rows]], earned(data)[rows]
    weight, size = data.weight[rows, None] * counted, QUARTERS * len(data.items)
    n, total = (
        sums(cell.ravel(), values.ravel(), size).reshape(-1, QUARTERS)
        for values in (weight, weight * credit)
    )
    met = np.maximum(n.sum(axis=1, keepdims=True), 1e-12)
    # Each cell's indicators of the later quarters, less their means for its item.
    centred = (np.eye(QUARTERS) - (n / met)[:, None]).reshape(size, QUARTERS)[:, 1:]
    information = centred.T @ (n.reshape(-1, 1) * centred)
    if np.linalg.eigvalsh(information)[0] < 1:
        return np.full(QUARTERS, np.nan), np.full(QUARTERS, np.nan)
    effect = np.linalg.solve(information, centred.T @ total.ravel())
    fitted = (total.sum(axis=1, keepdims=True) / met).repeat(QUARTERS) + centred @ effect

    residual, starts = weight * (credit - fitted[cell]), np.arange(0, cell.size + 1, cell.shape[1])
    scores = csr_array((residual.ravel(), cell.ravel(), starts), (len(rows), size)) @ centred
    scores = pd.DataFrame(scores).groupby(clusters(data)[rows]).sum().to_numpy()
    freedom = 1 - n.any(axis=1).sum() / counted.sum()
    variance = np.square(np.linalg.solve(information, scores.T)).sum(axis=1)
    variance *= len(scores) / max(len(scores) - 1, 1) / max(freedom, 0.01)
    return np.r_[0, effect], np.sqrt(np.r_[0, variance])
