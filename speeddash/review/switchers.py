"""Who ran out of time where, by ability, as far as the review's curves claim it."""

from dataclasses import replace

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.engine.calibration import Calibration
from speeddash.memo import remembered
from speeddash.review.review import Review

_TRACE = 1e-12


@remembered
def claimed_fit(review: Review) -> Calibration:
    """With each switch point holding the share that the curves count. The rest did not run out."""
    fit, length = review.scale.corrected, review.groups.cell_length
    everyone = fit.joint.sum(axis=1)
    ability = fit.joint[:, :-1] + _TRACE * everyone[:, None]
    share = np.diff(review.curves.affected, prepend=0).clip(0) * (
        np.arange(length.max()) < length[:, None]
    )
    joint = np.zeros_like(fit.joint)
    joint[:, :-1] = ability * (share / ability.sum(axis=2))[:, :, None]
    rest = np.maximum(everyone - joint.sum(axis=1), _TRACE)
    joint[np.arange(len(length)), length] = (
        rest * ((1 - share.sum(axis=1)) / rest.sum(axis=1)).clip(0)[:, None]
    )
    return replace(fit, joint=joint)


def split(review: Review, cells: Ints) -> tuple[Floats, Floats]:
    """The shares of `cells` who switched (cells, switch points, nodes) and did not (nodes,)."""
    weight, length = review.groups.cell_weight[cells], review.groups.cell_length[cells]
    joint = claimed_fit(review).joint[cells] * (weight / weight.sum())[:, None, None]
    finishers = joint[np.arange(len(cells)), length].sum(axis=0)
    joint[np.arange(len(cells)), length] = 0
    return joint[:, : length.max()], finishers


def within(nodes: Floats, *edges: float) -> Floats:
    """(ranges, nodes) the part of each node's stretch of ability between one edge and the next."""
    below = np.clip((np.array(edges)[:, None] - nodes) / np.gradient(nodes) + 0.5, 0, 1)
    return np.diff(below, axis=0)
