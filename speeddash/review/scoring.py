"""Scores and item curves, laid out by cell for the tables that use them."""

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.memo import remembered
from speeddash.review.hybrid import HybridReview
from speeddash.review.review import Review


@remembered
def takers(review: Review) -> Ints:
    """(cells, forms) how many examinees of each cell took each form."""
    data, cells, forms = review.data, len(review.groups.cell_size), len(review.data.orders)
    key = (review.groups.cell * forms + data.form)[data.included]
    return np.bincount(key, minlength=cells * forms).reshape(cells, forms)


def by_position(review: Review, values: Floats) -> Floats:
    """From (items, any) to (cells, longest form, any): the mean over each cell's forms."""
    groups, weight = review.groups, takers(review) / review.groups.cell_size[:, None]
    placed = np.zeros((len(weight), groups.cell_length.max(), values.shape[1]))
    for cell, form in zip(*weight.nonzero(), strict=True):
        order = review.data.orders[form, : groups.cell_length[cell]]
        placed[cell, : len(order)] += weight[cell, form] * values[order]
    return placed


def item_curves(review: HybridReview) -> tuple[Floats, Floats]:
    """The chance of a point while working, (items, nodes), and while guessing, (items,).

    Items that the fit set aside still count: one that everyone got right or wrong stays so, and
    one that nobody reached is taken to be like the others.
    """
    curves, design = review.state.curves, review.state.model.design
    in_passage = np.tensordot(curves.effect_weights, curves.right, axes=1)
    working = np.where(
        design.passage[:, None] < 0, curves.right[len(curves.right) // 2], in_passage
    )
    seen = design.classical.p_correct
    aside = np.where(np.isnan(seen)[:, None], working[design.scored].mean(axis=0), seen[:, None])
    working = np.where(design.scored[:, None], working, aside)
    guessing = np.where(design.scored, curves.chance, np.nan_to_num(seen))
    return working * review.data.included_items[:, None], guessing * review.data.included_items
