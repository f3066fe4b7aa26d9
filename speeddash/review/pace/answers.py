"""The time and the accuracy of answers, by position and by item."""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.review.members import members
from speeddash.review.pace.cohorts import cohorts, ratio, weights
from speeddash.review.review import Review

RAPID_SHARE = 0.1
"""The usual rule: an answer is rapid in under this share of its item's mean time."""
RAPID_SECONDS = 3.0
"""The usual fixed threshold, until the user sets another."""
QUARTERS = 4


@dataclass(frozen=True, eq=False)
class Tally:
    """Weighted sums, whose first axis is the cohort and whose last is the position or quarter."""

    presented: Floats
    answered: Floats
    credit: Floats
    """Of the answers, each as a share of its item's most."""
    clocked: Floats
    """Examinees who have a time on any item, and were given this one."""
    timed: Floats
    """Answers that have a time."""
    log_seconds: Floats
    rapid: Floats
    """By `RAPID_SHARE`."""
    rapid_credit: Floats
    quick: Floats
    """Under the fixed number of seconds."""
    quick_credit: Floats

    @property
    def seconds(self) -> Floats:
        """The geometric mean, which a few very long visits do not sway."""
        return np.exp(ratio(self.log_seconds, self.timed))

    @property
    def correct(self) -> Floats:
        return ratio(self.credit, self.answered)

    def of(self, cohorts: list[int]) -> "Tally":
        """These cohorts together, without the first axis."""
        return Tally(*(getattr(self, one.name)[cohorts].sum(axis=0) for one in fields(self)))


@remembered
def tallies(
    review: Review, by: tuple[str, ...], column: str | None, threshold: float
) -> tuple[Tally, Tally]:
    """For each of `cohorts`: by position, and by quarter of each examinee's own form."""
    data, sets = review.data, [one.rows for one in cohorts(review, by, column)]
    lengths = np.unique(data.length[data.included])
    parts = [rows[data.length[rows] == length] for rows in sets for length in lengths]
    adding, position = weights(review, parts), np.arange(data.status.shape[1])
    by_length = [
        (adding @ values).reshape(len(sets), len(lengths), -1)
        for values in _tallied(review, threshold)
    ]
    quarter = (QUARTERS * position // lengths[:, None])[:, :, None] == np.arange(QUARTERS)
    return (
        Tally(*(total.sum(axis=1, dtype=float) for total in by_length)),
        Tally(*(np.einsum("clp,lpq->cq", total.astype(float), quarter) for total in by_length)),
    )


@remembered
def mean_seconds(review: Review) -> Floats:
    """(items,) over the answers of everyone included."""
    data, seconds = review.data, _seconds(review.data)
    timed = seconds > 0
    return ratio(*(data.item_sums(values, data.included) for values in (seconds, timed)))


@remembered
def item_times(review: Review, by: tuple[str, ...], groups: tuple[str, ...]) -> pd.DataFrame:
    """Each item's answers among `groups`: their number, mean seconds, and correlation with the
    mean credit on the examinee's other answers."""
    data = review.data
    rows = np.concatenate([members(review, by)[label] for label in groups])
    counted = (data.answered & data.placed(data.included_items))[rows]
    credit = earned(data)[rows] * counted
    others = np.maximum(counted.sum(axis=1, keepdims=True, dtype=np.float32) - 1, 1)
    rest = (credit.sum(axis=1, keepdims=True) - credit) / others * counted
    n, x, y, xx, yy, xy = (
        item_sums(data, values, rows)
        for values in (counted, credit, rest, credit**2, rest**2, credit * rest)
    )
    spread = np.sqrt(np.maximum((n * xx - x**2) * (n * yy - y**2), 0))
    figures = {"seconds": item_seconds(data, rows), "item_rest": ratio(n * xy - x * y, spread)}
    return pd.DataFrame({"n": n} | figures)


def item_seconds(data: Responses, rows: Ints) -> Floats:
    """(items,) the mean seconds of the answers of the examinees in `rows`."""
    seconds = _seconds(data, rows)
    return ratio(item_sums(data, seconds, rows), item_sums(data, seconds > 0, rows))


def item_sums(data: Responses, values: Floats | Bools, rows: Ints) -> Floats:
    """(items,) the weighted sums of (rows, positions) `values`."""
    weight = data.weight[rows]
    if len(data.orders) == 1:
        item, values = data.orders, np.einsum("e,ep->p", weight, values)
    else:
        item, values = data.orders[data.form[rows]], weight[:, None] * values
    return sums(item.ravel() + 1, values.ravel(), len(data.items) + 1)[1:]


def earned(data: Responses) -> Floats:
    """(examinees, positions) credit as a share of the item's most."""
    return data.credit * data.placed(1 / data.items["steps"].to_numpy(np.float32))


def _seconds(data: Responses, rows: Ints | slice = slice(None)) -> Floats:
    """(rows, positions) the seconds of answers, and 0 for all else."""
    assert data.time is not None
    return np.fmax(data.time[rows], 0) * data.answered[rows]


def _tallied(review: Review, threshold: float) -> Iterator[Floats | Bools]:
    """(examinees, positions) for each field of `Tally`, one at a time since they are large."""
    data, seconds = review.data, _seconds(review.data)
    scored, timed = data.placed(data.included_items), seconds > 0
    credit = earned(data) * scored
    yield from (data.presented, data.answered & scored, credit)
    yield data.presented & timed.any(axis=1, keepdims=True)
    yield timed
    yield np.log(seconds + ~timed)
    for least in (data.placed(RAPID_SHARE * mean_seconds(review).astype(np.float32)), threshold):
        rapid = timed & scored & (seconds < least)
        yield from (rapid, rapid * credit)
