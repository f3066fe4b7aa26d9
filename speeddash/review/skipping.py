"""How many of the blanks at the end of a test may be skipped items rather than lack of time.

A skipped last item looks exactly like one that was not reached. Where examinees skip freely, as
under formula scoring, the end of an unhurried test is full of such blanks.
"""

from dataclasses import replace

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves
from speeddash.memo import remembered
from speeddash.review.review import Review

LONGEST_SKIP = 10
_STEEPEST_RISE = 3


def skipped_share(review: Review, cells: Ints, share: float) -> float:
    """The part of the share not reached at a share of the form that skipping could explain."""
    curves = _unexplained(review)
    blank = curves.by_share(cells, share)
    return float((blank.affected - blank.not_reached)[0])


@remembered
def _unexplained(review: Review) -> Curves:
    """Curves whose `affected` is all final blanks, and `not_reached` those that are no skips."""
    blank, length = review.curves.not_reached, review.groups.cell_length
    to_end = np.maximum(length[:, None] - np.arange(blank.shape[1]), 1)
    runs = np.pad(_skipped_runs(review), ((0, 0), (0, blank.shape[1])))
    skipped = np.take_along_axis(runs, to_end, axis=1)
    # Whoever did not reach a position did not reach the later ones either.
    sure = np.maximum.accumulate(np.maximum(blank - skipped, 0) / (1 - skipped + 1e-12), axis=1)
    sure = _without_jump(sure, length)
    return replace(review.curves, not_reached=sure, affected=blank, draws=None)


def _without_jump(blank: Floats, length: Ints) -> Floats:
    """Time stops people on the items before too. A jump at the last alone is about that item."""
    blank = blank.copy()
    for curve, last in zip(blank, length - 1, strict=True):
        steps = np.diff(curve[:last], prepend=0)
        most = steps.sum() + _STEEPEST_RISE * steps[-3:].max(initial=0)
        curve[last:] = min(curve[last], most)
    return blank


def _skipped_runs(review: Review) -> Floats:
    """(cells, LONGEST_SKIP + 1) the largest share to skip the same 0, 1, ... items in a row."""
    data, groups = review.data, review.groups
    span = LONGEST_SKIP + 1
    omitted = data.omitted
    rows = np.flatnonzero(data.included & omitted.any(axis=1))
    counts = np.zeros((len(groups.cell_size), groups.cell_length.max(), span))
    first, run = groups.cell[rows] * span, np.zeros(len(rows), dtype=np.int8)
    for position, skipped in enumerate(omitted[rows, : counts.shape[1]].T):
        run = np.minimum(run + 1, LONGEST_SKIP) * skipped
        seen = np.bincount(first + run, minlength=len(counts) * span)
        counts[:, position] = seen.reshape(-1, span)
    at_least = counts[..., ::-1].cumsum(axis=-1)[..., ::-1]
    return at_least.max(axis=1) / groups.cell_size[:, None]
