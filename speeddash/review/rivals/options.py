"""Guessers who stay on one option, and pass for workers wherever that option is the key."""

import numpy as np
from scipy.special import ndtr, ndtri

from speeddash.arrays import Bools, Ints
from speeddash.conditions.curves import share_losing
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.review.rivals.counts import at, final_run, share_of_form, upper_limit

TELLING = 3
"""A run with this many wrong answers in it is seldom the work of someone who read the items."""
EXCESS, FEWEST, LEAST_SHARE = 3, 5, 0.005
"""On some option, such runs must be this many times as common at the end as in mid-test,
and beyond that show in this many examinees, and this share."""
NARROWEST_PACE = 0.2
"""The SD of the log of pace that puts the most short runs beside the long ones that are seen."""


def one_option(sample: Sample) -> Rival | None:
    """None unless the file holds the options chosen."""
    name, data, groups = "Runs of one option", sample.data, sample.groups
    if data.answer is None:
        return None
    option, run, telling = _runs(sample, data.reached)
    earlier, _, usual = _runs(sample, data.reached // 2)
    counts = np.bincount(option[telling], minlength=1)
    least = max(FEWEST, LEAST_SHARE * groups.size.sum())
    if counts.max() < EXCESS * np.bincount(earlier[usual], minlength=1).max() + least:
        return Rival(name, "Runs of one option are no more common at the end than in mid-test.")

    favoured = counts.argmax()
    unreached = data.length - data.reached
    seen, every = (
        upper_limit(sample, share_losing(data, groups, unreached + run * counted))
        for counted in (telling, telling | (option == favoured))
    )
    # Shorter runs cannot be told from work, so their number is bounded by that of the longer.
    edge = np.maximum(groups.cell_length + 1 - int(np.quantile(run[telling], 0.2)), 1)
    later = np.log(share_of_form(sample) / (edge / groups.cell_length)[:, None]).clip(0)
    projected = np.where(later > 0, ndtr(ndtri(at(seen, edge)) + later / NARROWEST_PACE), seen)
    return Rival(
        name,
        f"{telling.sum():,} examinees end on a long run of one option, and guesses of that kind "
        "pass for work wherever that option is the key.",
        high=np.minimum(projected, every),
        may_gain=True,
    )


def _runs(sample: Sample, end: Ints) -> tuple[Ints, Ints, Bools]:
    """Each examinee's option at position `end`, its run up to there, and whether that tells."""
    answer, credit = sample.data.answer, sample.data.credit
    assert answer is not None
    after = np.arange(answer.shape[1], dtype=np.int16) >= end[:, None].astype(np.int16)
    option = answer[np.arange(len(end)), end - 1, None]
    width = final_run((answer == option) & (option > 0) | after)
    inside = ~after & (np.arange(answer.shape[1]) >= answer.shape[1] - width[:, None])
    telling = sample.data.included & ((inside & (credit == 0)).sum(axis=1) >= TELLING)
    return option[:, 0], inside.sum(axis=1), telling
