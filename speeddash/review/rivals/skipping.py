"""Blanks that are not what they seem.

A skipped last item looks exactly like one that was not reached. And someone who passes over hard
items, meaning to come back, leaves the blanks of a lack of time in the middle of the test.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from speeddash.arrays import Floats, Ints, sums
from speeddash.conditions.curves import share_losing
from speeddash.conditions.groups import Groups
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.responses import CONSTRUCTED
from speeddash.review.rivals.counts import at, final_run, upper_limit, usual_points

LONGEST_SKIP = 10
STEEPEST_RISE = 3
"""The rise at the last item counts for at most this many times the largest of the three before."""
NOTICEABLE = 0.01
"""A smaller share of examinees supports no rival."""
OPEN_SKIPS, OPEN_CONTRAST = 0.03, 4
"""An item looks like an open question when this share skip it, and this many times the usual."""
RISE_LEVEL = 0.01


def skipped_ending(sample: Sample, low: Floats) -> Rival:
    """Some final blanks may be skips, as many as occur in a row anywhere earlier."""
    name, blank, length = "Skipped last items", sample.not_reached, sample.groups.cell_length
    to_end = np.maximum(length[:, None] - np.arange(blank.shape[1]), 1)
    runs = np.pad(_skipped_runs(sample), ((0, 0), (0, blank.shape[1])))
    skipped = np.take_along_axis(runs, to_end, axis=1)
    # Whoever did not reach a position did not reach the later ones either.
    sure = np.maximum.accumulate(np.maximum(blank - skipped, 0) / (1 - skipped + 1e-12), axis=1)
    inside = np.arange(blank.shape[1]) < length[:, None]
    doubtful = (blank - _without_jump(sure, sample.groups)) * inside
    if doubtful.max() < NOTICEABLE:
        return Rival(name, "Skipping is too rare to explain blanks at the end.")
    return Rival(
        name,
        "Skipping could explain blanks at the end: such blanks occur earlier in the test too, or "
        "on the last item alone.",
        low=np.where(doubtful > 0, np.maximum.accumulate((low - doubtful).clip(0), axis=1), 1),
    )


def skipped_open_questions(sample: Sample, affected: Floats, low: Floats) -> Rival:
    """Whoever stops within a final block of open questions may have chosen not to write."""
    name, length = "Skipped open questions", sample.groups.cell_length
    marked, skipped = _marked_open(sample), _often_skipped(sample)
    block = np.maximum(marked, skipped)
    before = length - np.where(block <= length / 2, block, 0)
    inside = np.arange(low.shape[1]) >= np.where(before < length, before, low.shape[1])[:, None]
    if (at(sample.not_reached, length) - at(sample.not_reached, before)).max() < NOTICEABLE:
        return Rival(name, "No blanks begin in a final block of open questions.")
    last = f"last {most} items are" if (most := (length - before).max()) > 1 else "last item is"
    kind = "open-ended" if (marked >= skipped).all() else "often skipped, as open questions are"
    return Rival(
        name,
        f"The {last} {kind}, so blanks that begin there may be a choice and not a lack of time.",
        low=np.where(inside, at(low, before), 1),
        affected=np.where(inside & (skipped > 0)[:, None], at(affected, before), 1),
    )


def rising_blanks(sample: Sample) -> Rival:
    """Skips that grow toward the end may be items that people had no time to come back to."""
    name, data, groups = "Blanks that rise with position", sample.data, sample.groups
    absent = Rival(name, "Blanks inside the test do not rise toward its end.")
    rows = np.flatnonzero(data.included & data.omitted.any(axis=1))
    if len(rows) < NOTICEABLE * groups.cell_size.min():
        return absent
    omitted, reached = data.omitted[rows], data.reached[rows, None]
    position = np.arange(omitted.shape[1])
    could = (position < reached - 1).sum(axis=0)
    rate = (omitted.sum(axis=0) / np.maximum(could, 1))[could > 0]
    # Hard items are skipped most wherever they lie, which can hide the trend.
    ease = (data.right.sum(axis=0) / data.answered.sum(axis=0).clip(1))[could > 0]
    if not (_rises(rate) or _rises(_beyond(rate, ease))):
        return absent
    # People who skip for other reasons are as likely to have more blanks early as late.
    lean = (omitted * np.sign(2 * position + 2 - reached)).sum(axis=1)
    unreached, skips = data.length - data.reached, omitted.sum(axis=1)

    def with_skips(chosen: np.ndarray) -> tuple[Floats, Floats]:
        lost = np.zeros_like(unreached)
        lost[rows] = skips * chosen
        extra = sums(groups.cell[rows], (lost * data.weight)[rows], len(groups.cell_size))
        return share_losing(
            sample.data, sample.groups, unreached + lost
        ), extra / groups.cell_weight

    (late, items), (early, mirrored) = with_skips(lean > 0), with_skips(lean < 0)
    share = np.maximum.accumulate(sample.not_reached + (late - early).clip(0), axis=1)
    first, second = (
        half.mean() * len(rows) / groups.size.sum() for half in np.array_split(rate, 2)
    )
    return Rival(
        name,
        f"Blanks inside the test rise from {first:.1%} in its first half to {second:.1%} in its "
        "second, as when people pass over hard items and have no time to come back.",
        high=upper_limit(sample, share),
        points=(items - mirrored).clip(0) * usual_points(sample),
    )


def _rises(rate: Floats) -> bool:
    """Spearman's test over the items, since a few hard ones late in a test are no trend."""
    if len(rate) < 3 or np.ptp(rate) == 0:
        return False
    correlation = np.corrcoef(pd.Series(rate).rank(), np.arange(len(rate)))[0, 1]
    return bool(correlation * np.sqrt(len(rate) - 1) > -ndtri(RISE_LEVEL))


def _beyond(rate: Floats, ease: Floats) -> Floats:
    """The ranks of `rate`, less what those of `ease` predict."""
    rank, known = (
        pd.Series(values).rank().to_numpy() - (len(rate) + 1) / 2 for values in (rate, ease)
    )
    return rank - known * (rank @ known) / max(known @ known, 1)


def _marked_open(sample: Sample) -> Ints:
    """(cells,) the number of open questions with which most of a cell's forms end."""
    data, options = sample.data, sample.settings.options
    options = data.items["options"].to_numpy() if not isinstance(options, tuple) else options
    is_open = (np.asarray(options) == CONSTRUCTED)[data.orders] | (data.orders < 0)
    block = (final_run(is_open) - (data.orders < 0).sum(axis=1))[data.form]
    cells = range(len(sample.groups.cell_size))
    return np.array([np.median(block[sample.groups.cell == cell]) for cell in cells], int)


def _often_skipped(sample: Sample) -> Ints:
    """(cells,) the length of a final block whose items are skipped far more than the others."""
    data, groups = sample.data, sample.groups
    omitted, blocks = data.omitted, np.zeros(len(groups.cell_size), int)
    for cell, length in enumerate(groups.cell_length if omitted.any() else ()):
        rate = omitted[(groups.cell == cell) & (data.reached == length), : length - 1]
        if rate.size:
            rate = rate.mean(axis=0)
            run = final_run(rate[None] > max(OPEN_SKIPS, OPEN_CONTRAST * np.median(rate)))[0]
            blocks[cell] = run + (run > 0)
    return blocks


def _without_jump(blank: Floats, groups: Groups) -> Floats:
    """Time stops people on the items before too. A jump at the last alone is about that item."""
    blank = blank.copy()
    for curve, last, size in zip(blank, groups.cell_length - 1, groups.cell_size, strict=True):
        steps = np.diff(curve[:last], prepend=0)
        most = steps.sum() + STEEPEST_RISE * (steps[-3:].max(initial=0) + 1 / size)
        curve[last:] = min(curve[last], most)
    return blank


def _skipped_runs(sample: Sample) -> Floats:
    """(cells, LONGEST_SKIP + 1) the largest share to skip the same 0, 1, ... items in a row."""
    data, groups = sample.data, sample.groups
    span, omitted = LONGEST_SKIP + 1, data.omitted
    rows = np.flatnonzero(data.included & omitted.any(axis=1))
    counts = np.zeros((len(groups.cell_size), groups.cell_length.max(), span))
    first, run = groups.cell[rows] * span, np.zeros(len(rows), dtype=np.int8)
    for position, skipped in enumerate(omitted[rows, : counts.shape[1]].T):
        run = np.minimum(run + 1, LONGEST_SKIP) * skipped
        seen = sums(first + run, data.weight[rows], len(counts) * span)
        counts[:, position] = seen.reshape(-1, span)
    at_least = counts[..., ::-1].cumsum(axis=-1)[..., ::-1]
    return at_least.max(axis=1) / groups.cell_weight[:, None]
