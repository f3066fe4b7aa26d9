"""Each examinee's loss, as far as the review's curves claim that anyone ran out of time."""

from dataclasses import fields
from functools import reduce
from operator import add

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints, sums
from speeddash.memo import remembered
from speeddash.methods.fit import Scale
from speeddash.methods.losses import Losses
from speeddash.responses import Responses
from speeddash.review.review import Review

TRACE = 1e-9
"""What is left of a loss that is not claimed, so that it still says what a lost item would cost."""
UNLIKELY, MOST_UNLIKELY = 0.2, 5000
"""Of those with a smaller chance of having switched, only so many are worked out one by one. The
others, had they switched, would have lost what these did on average."""
_CHUNK = 15_000
"""The answers whose posteriors are in memory at once."""


def has_losses(review: Review) -> bool:
    """Whether the model says what anyone would have scored with time."""
    return review.converged and all(fit.losses or fit.scale for fit in review.fits.values())


@remembered
def modelled(review: Review) -> Losses:
    """As the model of one section has them."""
    own = review.fit.losses
    return own() if own else after_switch(review.data, review.scale)


@remembered
def claimed(review: Review) -> Losses:
    """Over all sections. In each cell the items lost are those that its curve counts."""
    if len(review.sections) > 1:
        return reduce(add, map(claimed, review.sections.values()))
    data, curves, losses = review.data, review.curves, modelled(review)
    if review.fit.needs:  # the clock has told lack of time from its look-alikes already
        return losses
    blanks_only = not (curves.affected > curves.not_reached).any()
    unclaimed = review.claim.gave_up | blanks_only & (data.reached == data.length)
    factor = np.where(unclaimed, TRACE, 1)
    counted = items_lost(review, curves.affected) * review.groups.cell_weight
    own = by_cell(review, losses.items * factor)
    factor *= ((counted + TRACE) / (own + TRACE))[review.groups.cell]
    chance, items, points = (factor * each for each in (losses.chance, losses.items, losses.points))
    square = factor * (losses.variance + losses.points**2)
    return Losses(chance, items, points, np.maximum(square - points**2, 0))


def items_lost(review: Review, affected: Floats) -> Floats:
    """(..., cells) the mean number of items lost, which is the area under each cell's curve."""
    inside = np.arange(affected.shape[-1]) < review.groups.cell_length[:, None]
    return (affected * inside).sum(axis=-1)


def by_cell(review: Review, values: Floats, rows: Ints | slice = slice(None)) -> Floats:
    """(cells,) the weighted sum of `values` over `rows`."""
    size, cell = len(review.groups.cell_size), review.groups.cell[rows]
    return sums(cell + 1, values[rows] * review.data.weight[rows], size + 1)[1:]


def after_switch(data: Responses, scale: Scale) -> Losses:
    """For a model in which all items after a switch point are lost, from its posterior."""
    worth = data.items["points"].to_numpy()[:, None]
    mean = scale.points()[0]
    # As if an item's steps were earned one by one, which is exact for right or wrong.
    variance = mean * (worth - mean) / data.items["steps"].to_numpy()[:, None]
    earning = data.step * data.counted

    def moments(rows: Ints) -> Floats:
        item = data.orders[data.form[rows]]
        earned = data.credit[rows] * earning[item]
        return _moments(scale.posterior(rows), item, earned, mean, variance)

    chance = np.nan_to_num(scale.corrected.p_switched)
    unlikely = np.flatnonzero(data.included & (chance < UNLIKELY) & (data.reached == data.length))
    sample = unlikely[:: len(unlikely) // MOST_UNLIKELY + 1]
    spared = np.setdiff1d(unlikely, sample, assume_unique=True)
    who = np.setdiff1d(np.flatnonzero(data.included), spared, assume_unique=True)
    each = np.zeros((len(fields(Losses)), len(chance)))
    for rows in np.array_split(who, -(-len(who) * data.orders.shape[1] // _CHUNK)):
        each[:, rows] = moments(rows)
    typical = each[:, sample].sum(axis=1) / (each[0, sample].sum() + TRACE**2)
    each[:, spared] = np.outer(typical, chance[spared])
    chance, items, points, square = each
    return Losses(chance, items, points, np.maximum(square - points**2, 0))


@njit(nogil=True, cache=True, fastmath=True)
def _moments(posterior: Floats, item: Ints, earned: Floats, mean: Floats, var: Floats) -> Floats:
    """(4, examinees) the chance of a loss, and the expected items, points and points squared.

    Switch point k loses the items at index k and after.
    """
    moments = np.zeros((4, len(item)))
    for e in range(len(item)):
        gain, spread, lost = np.zeros(mean.shape[1]), np.zeros(mean.shape[1]), 0
        for k in range(item.shape[1] - 1, -1, -1):
            i = item[e, k]
            if i < 0:
                continue
            lost += 1
            chance = points = square = 0.0
            for q in range(len(gain)):
                gain[q] += mean[i, q] - earned[e, k]
                spread[q] += var[i, q]
                chance += posterior[e, k, q]
                points += posterior[e, k, q] * gain[q]
                square += posterior[e, k, q] * (gain[q] ** 2 + spread[q])
            moments[0, e] += chance
            moments[1, e] += chance * lost
            moments[2, e] += points
            moments[3, e] += square
    return moments
