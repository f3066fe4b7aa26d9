"""Whose times are known, and who stands in for those whose times are not."""

import numpy as np
from scipy.spatial import KDTree

from speeddash.arrays import Bools, Ints
from speeddash.conditions.sample import Sample
from speeddash.methods.timed.clock import UNTIMED, Clock

FEWEST = 20
"""A group needs times for so many of its examinees, or for half of them."""


def with_item_times(sample: Sample) -> Bools:
    """(examinees,) those with enough item times for their sum to be known."""
    data = sample.data
    return data.included & (data.time is not None and np.isfinite(data.time_on_items))


def with_time_used(sample: Sample) -> Bools:
    used = sample.data.time_used
    return sample.data.included & (False if used is None else (used > 0).to_numpy())


def lacking(sample: Sample, known: Bools) -> list[str]:
    """The groups in which too few are `known` to stand for the rest."""
    groups = sample.groups
    count = np.bincount(groups.member[known], minlength=len(groups.size))
    enough = (count >= np.minimum(FEWEST, groups.size / 2)) & (count > 0)
    return [label for label, fine in zip(groups.labels, enough, strict=True) if not fine]


def stand_ins(sample: Sample, clock: Clock, rows: Ints) -> Ints:
    """(examinees,) an index into `rows`: their own, or that of someone in their group who got as
    far, and who had as much time left if that is known."""
    data = sample.data
    index = np.zeros(len(data.ids), int)
    index[rows] = np.arange(len(rows))
    missing = data.included & ~np.isin(np.arange(len(index)), rows)
    lot = np.random.default_rng(sample.settings.seed).random(len(index))
    unreached = np.log1p(data.length - data.reached)
    traits = np.column_stack([1e3 * sample.groups.cell, 10 * unreached, lot, 1e2 * clock.tier])
    for who, known in ((clock.tier != UNTIMED, 4), (clock.tier == UNTIMED, 3)):
        if (who & missing).any():
            index[who & missing] = KDTree(traits[rows, :known]).query(
                traits[who & missing, :known]
            )[1]
    return index
