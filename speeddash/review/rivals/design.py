"""Signs that the columns are not one order under one clock, and what holds without an order."""

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves, share_losing
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.inference.binomial import losing_draws
from speeddash.review.rivals.counts import upper_limit

SHORTEST_RUN = 3
LEAST_SHARE, FEWEST = 0.02, 5
"""A sign must show in this share of the examinees, and in this many."""
TOGETHER = 4
"""At a section's end, this many times more runs of blanks end than at the two items before."""
ALIKE = 0.6
"""At a section's end, no more than this part of the long runs have one length."""
CONCENTRATED = 2.5
"""Blanks are held by a few when their count varies this many times more than by chance."""
EVEN = 0.25
"""Blanks are even when the items' rates, beyond chance, have an SD under this part of the mean."""


def hidden_sections(sample: Sample) -> Rival:
    """Runs of blanks that end together in mid-test mark the end of a separately timed section."""
    name, data = "Separately timed sections", sample.data
    omitted = data.omitted
    omitted = omitted[data.included & omitted.any(axis=1)]
    length = omitted.shape[1]
    run, ending = np.zeros(len(omitted), int), np.zeros((length, length + SHORTEST_RUN + 1))
    for position, blank in enumerate(omitted.T):
        ending[position] = np.bincount(run * ~blank, minlength=ending.shape[1])
        run = (run + 1) * blank
    # A clock leaves runs of every length; the parts of one skipped question leave runs of one.
    ends, long = ending[:, 1:].sum(axis=1), ending[:, SHORTEST_RUN:].sum(axis=1)
    varied = ending[:, SHORTEST_RUN:].max(axis=1) <= ALIKE * long
    nearby = (np.roll(ends, 1) + np.roll(ends, 2)) / 2
    enough = max(LEAST_SHARE * data.included.sum(), FEWEST)
    edges = np.flatnonzero(varied & (long >= enough) & (ends >= TOGETHER * nearby))
    if not len(edges):
        return Rival(name, "No runs of blanks end together in mid-test.")
    edge = edges[long[edges].argmax()]
    return Rival(
        name,
        f"Runs of blanks end together after item {edge} for {ends[edge] / data.included.sum():.0%} "
        "of examinees, as at the end of a section with its own clock.",
        "Mark the separately timed sections, and each will get its own verdict.",
        high=_with_every_blank(sample),
        forbids=True,
    )


def lost_order(sample: Sample) -> Rival:
    """Shuffled items, exported in one order, spread a few people's blanks over all columns."""
    name, data, count = "An order that was not recorded", sample.data, _blanks(sample)
    count = count[data.included]
    few = (count >= SHORTEST_RUN).sum() >= max(LEAST_SHARE * len(count), FEWEST)
    if not (few and count.var() > CONCENTRATED * count.mean() and _even(sample)):
        return Rival(name, "The blanks do not suggest that examinees had orders of their own.")
    return Rival(
        name,
        "A few examinees hold most blanks, spread evenly over all columns, as when each had the "
        "items in another order.",
        "Add each answer's position to the file, or say that the order was not recorded.",
        high=_with_every_blank(sample),
        forbids=True,
    )


def counted(sample: Sample) -> Curves:
    """The curves where the order is lost: every blank counts as an item lost."""
    data, groups, blanks = sample.data, sample.groups, _blanks(sample)
    share = share_losing(data, groups, blanks)
    return Curves(groups, share, share, losing_draws(data, groups, blanks, sample.settings.seed))


def skipped_anywhere(sample: Sample, share: Floats, low: Floats) -> Rival:
    """Without an order, only their number and their evenness tell lost items from skipped ones."""
    name = "Skipped items"
    if share.any() and not _even(sample):
        result = "Some items are left blank far more than others, so the blanks may be skips."
        return Rival(name, result, low=np.zeros_like(low))
    # Skippers mostly leave one blank, and ever fewer leave more: a geometric series at most.
    length, cells = sample.groups.cell_length, np.arange(len(share))
    none, one = 1 - share[:, -1], share[:, -1] - share[cells, length - 2]
    ratio = np.minimum(one / np.maximum(none, 1e-9), 0.99)[:, None]
    least = np.maximum(length[:, None] - np.arange(share.shape[1]), 1)
    skippers = none[:, None] * ratio**least / (1 - ratio)
    # Skips alone can leave hardly anyone without a blank.
    skippers += (none < LEAST_SHARE)[:, None] * (least == 1)
    return Rival(
        name,
        "Without the order, a blank or two may be skips and not a lack of time.",
        low=np.maximum.accumulate((low - skippers).clip(0), axis=1),
    )


def _blanks(sample: Sample) -> Ints:
    return (sample.data.presented & ~sample.data.answered).sum(axis=1)


def _even(sample: Sample) -> bool:
    data = sample.data
    blank, shown = data.presented & ~data.answered, data.item_sums(data.presented, data.included)
    rate = data.item_sums(blank, data.included)[shown > 0] / shown[shown > 0]
    mean = rate.mean()
    chance = np.mean(mean * (1 - mean) / shown[shown > 0]) * (1 + 2 * np.sqrt(2 / len(rate)))
    return bool(rate.var() - chance < (EVEN * mean) ** 2)


def _with_every_blank(sample: Sample) -> Floats:
    """The upper limit under another design, in which any blank may be an item lost."""
    return upper_limit(sample, share_losing(sample.data, sample.groups, _blanks(sample)))
