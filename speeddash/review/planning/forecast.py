"""The shares out of time under other limits: from the times where there are any, or else from the
curves."""

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.methods.needs import Needs
from speeddash.review.planning.projection import Condition, Projection
from speeddash.review.planning.tested import tested
from speeddash.review.review import Review
from speeddash.review.verdict import Check, Tolerance

Cells = tuple[int, ...] | None
"""Those whose examinees are projected. None: all."""


def forecast(
    review: Review,
    minutes: Floats,
    items: int,
    dropped: tuple[str, ...],
    tolerance: Tolerance,
    cells: Cells = None,
) -> list[tuple[Check, ...]]:
    """The checks at each of `minutes`, for a test of `items` from which those named are dropped."""
    shares = np.array(tolerance.checkpoints)[:, 0]
    if needs := review.fit.needs:
        rows = review.data.included if cells is None else np.isin(review.groups.cell, cells)
        kept = (1 - saved(review, needs, dropped)) * items / np.maximum(review.data.length, 1)
        share = needs.at(minutes, shares, rows, kept)
        figures = np.stack([share.affected, *share.limits], axis=-1)
        if not review.has_intervals:
            figures[..., 1:] = np.nan
    else:
        each = [projection(review, cells).affected(minutes, items, share) for share in shares]
        figures = np.transpose(each, (2, 0, 1))
    return [
        tuple(
            Check(*place, np.nan, *own)
            for place, own in zip(tolerance.checkpoints, row, strict=True)
        )
        for row in figures.tolist()
    ]


def saved(review: Review, needs: Needs, dropped: tuple[str, ...]) -> Floats:
    """(examinees,) the share of each one's need that the items named take."""
    names = review.data.item_names
    if unknown := [name for name in dropped if name not in names]:
        raise InputError(f"There is no item '{unknown[0]}' to drop.")
    gone: Bools = np.isin(names, dropped)
    if dropped and gone.all():
        raise InputError("Keep at least one item.")
    return needs.saved(gone)


@remembered
def projection(review: Review, cells: Cells = None) -> Projection:
    """From the curve of each tested condition."""

    def observed(minutes: float, own: Ints) -> Condition:
        own = own if cells is None else np.intersect1d(own, cells)
        size = int(review.groups.cell_size[own].sum())
        return Condition.observed(minutes, size, review.curves.by_position(own))

    conditions = tuple(observed(one.minutes, one.cells) for one in tested(review))
    return Projection.of(conditions, review.settings.seed)
