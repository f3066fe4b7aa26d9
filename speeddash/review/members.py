"""The examinees behind a figure: who is in each condition, and how they were sampled."""

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.conditions.groups import Groups, form_groups
from speeddash.inference.sampling import units
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.review.review import Review


@remembered
def groups_of(review: Review) -> Groups:
    """Of the whole test, which may have sections."""
    single = len(review.sections) == 1
    return review.groups if single else form_groups(review.data, review.settings.by)


@remembered
def members(review: Review, by: tuple[str, ...] | None = None) -> dict[str, Ints]:
    """The rows of each condition's examinees, pooled over the columns not in `by`."""
    groups = groups_of(review)
    pools = groups.pooled(by).items()
    return {label: np.flatnonzero(np.isin(groups.cell, cells)) for label, cells in pools}


@remembered
def most_points(data: Responses) -> Floats:
    """(examinees,) the points that each one's form is worth."""
    return np.append(data.items["points"] * data.counted, 0)[data.orders].sum(axis=1)[data.form]


@remembered
def clusters(data: Responses) -> Ints:
    """(examinees,) counted from 0. An examinee who was sampled singly is a cluster of one."""
    return units(data.examinees["cluster"].to_numpy())
