"""What running out of time costs, in points and in passes.

A cost is what the same examinees would be expected to score had they worked on every item, minus
what they can expect from working up to their switch point and then guessing or leaving blanks:

    cost = sum over k of P(switch point k) x the mean cost to those who switch at k

Its interval carries the draws of the curve through that sum, and adds the error of the items and
the doubt about who the switchers are.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import DRAWS, interval
from speeddash.conditions.placing import by_position
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.review.review import Review

EVERYONE = "Everyone"
BANDS = ("Lowest quarter", "Second quarter", "Third quarter", "Highest quarter")

_MOST_DOUBT = 0.6
"""The relative error of the switchers' mean cost where the data holds nothing about them."""
_VARIETY = 0.5, 1.5
"""Relative variance that one sure switcher adds to a condition's cost, and to a part's."""


@dataclass(frozen=True, eq=False)
class Switchers:
    """Each cell's switchers, and what they forgo. Switch point k loses positions from k + 1."""

    ability: Floats
    """(cells, switch points, nodes) the distribution of ability at each switch point."""
    working: Floats
    """(cells, positions, nodes) the chance of a right answer while working; 0 past the end."""
    hurried: Floats
    """(cells, positions) the same for those affected there, guessers and blanks together."""
    sure: Floats
    """(cells,) how many switchers, known for certain, would hold as much information."""
    item_error: Floats
    """(cells,) relative error of the points forgone, from estimating the items."""


def points_lost(review: Review, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """Mean points lost per examinee: one row for each condition, and for each ability band in it.

    Bands are quarters of all examinees, by corrected ability.
    """
    size, lost, draws = _points(review)
    parts = []
    for label, cells in review.groups.pooled(by).items():
        mean, low, high = _pooled(size, lost, draws, cells)
        columns = {"n": size[cells].sum(axis=0), "points": mean, "low": low, "high": high}
        parts.append(pd.DataFrame({"group": label, "band": (EVERYONE, *BANDS), **columns}))
    return pd.concat(parts, ignore_index=True)


def passes_lost(review: Review, cut: float, by: tuple[str, ...] | None = None) -> pd.DataFrame:
    """The share of each condition who passed, and the further share who would have with time.

    `cut` is the number right that passes or, below 1, the share of the form. Those whom lucky
    guesses carried over it are taken off.
    """
    groups, (passed, lost, draws) = review.groups, _passes(review, cut)
    rows = []
    for label, cells in groups.pooled(by).items():
        size = groups.cell_size[cells]
        figures = np.ravel(_pooled(groups.cell_size[:, None], lost, draws, cells))
        rows.append((label, size.sum(), np.average(passed[cells], weights=size), *figures))
    return pd.DataFrame(rows, columns=["group", "n", "passed", "lost", "low", "high"])


@remembered
def _passes(review: Review, cut: float) -> tuple[Floats, Floats, Floats | None]:
    """For each cell: the share who passed, the share who lost a pass, and its draws."""
    groups, switchers = review.groups, _switchers(review)
    needed = _needed(review, cut)
    who = review.data.included
    passes = review.data.total[who] >= needed[groups.cell[who]]
    passed = np.bincount(groups.cell[who], passes) / groups.cell_size

    lost, draws = _total(review, _pass_gain(switchers, needed)[:, :, None])
    among = abs(lost) / np.maximum(review.curves.affected[:, -1:], 1e-9)
    draws = _blurred(draws, switchers, among * switchers.sure[:, None] / _VARIETY[1])
    lost = np.minimum(lost, 1 - passed[:, None])
    return passed, lost, None if draws is None else np.minimum(draws, 1 - passed[:, None])


@remembered
def _points(review: Review) -> tuple[Floats, Floats, Floats | None]:
    """For (cells, everyone and each band): examinees, mean points lost, and its draws."""
    switchers = _switchers(review)
    member = _band_membership(review.scale.corrected.nodes)
    forgone = switchers.working - switchers.hurried[:, :, None]
    from_here = forgone[:, ::-1].cumsum(axis=1)[:, ::-1]
    share = np.maximum(review.scale.corrected.joint.sum(axis=1) @ member, 1e-9)
    lost, draws = _total(review, (switchers.ability * from_here) @ member / share[:, None])

    among, _ = _total(review, switchers.ability @ member)
    variety = np.repeat(_VARIETY, [1, len(BANDS)])
    evidence = among / np.maximum(among[:, :1], 1e-9) * switchers.sure[:, None] / variety
    return share * review.groups.cell_size[:, None], lost, _blurred(draws, switchers, evidence)


@remembered
def _switchers(review: Review) -> Switchers:
    fit, curves, groups, who = (
        review.scale.corrected,
        review.curves,
        review.groups,
        review.data.included,
    )
    right, chance = review.scale.points()
    working = by_position(review.sample, right)
    hurried = by_position(review.sample, chance[:, None])[..., 0] * review.scale.guessers()
    # A switch point that nobody has may still occur in a draw, with the cell's own abilities.
    everyone = fit.joint.sum(axis=1, keepdims=True)
    ability = fit.joint[:, :-1] + 1e-12 * everyone
    ability /= ability.sum(axis=2, keepdims=True)

    mean = (working * everyone).sum(axis=2)
    worked = groups.cell_size @ ((1 - curves.affected) * (mean > 0))
    variance = (curves.affected**2 * mean * (1 - mean) / (worked + 1)).sum(axis=1)
    forgone = (curves.affected * abs(mean - hurried)).sum(axis=1)
    return Switchers(
        ability,
        working,
        hurried,
        sure=np.bincount(groups.cell[who], fit.p_switched[who] ** 2).astype(float),
        item_error=np.minimum(np.sqrt(variance) / np.maximum(forgone, 1e-9), _MOST_DOUBT),
    )


def _total(review: Review, each: Floats) -> tuple[Floats, Floats | None]:
    """From (cells, switch points, costs) for each switcher to (cells, costs), and its draws."""
    curves, inside = review.curves, np.arange(each.shape[1]) < review.groups.cell_length[:, None]
    steps = -np.diff(each * inside[:, :, None], axis=1, append=0)
    total = np.einsum("cp,cpx->cx", curves.affected, steps)
    if curves.draws is None:
        return total, None
    # More guessing also means easier items, since fewer examinees gave the same right answers.
    steps = steps / np.maximum(1 - curves.affected + curves.not_reached, 0.3)[:, :, None]
    moved = (curves.draws.transpose(1, 0, 2) @ steps.astype(curves.draws.dtype)).transpose(1, 0, 2)
    moved = moved - np.einsum("cp,cpx->cx", curves.affected, steps)
    return total, np.maximum(total + moved, np.minimum(total, 0))


def _blurred(draws: Floats | None, switchers: Switchers, evidence: Floats) -> Floats | None:
    """With the errors that the curves do not carry. Groups share their items' error."""
    if draws is None:
        return None
    rng = np.random.default_rng(0)
    own, shared = 1 / np.sqrt(evidence + _MOST_DOUBT**-2), switchers.item_error[:, None]
    error = own * rng.standard_normal(draws.shape) + shared * rng.standard_normal((DRAWS, 1, 1))
    return draws * np.exp(error - (own**2 + shared**2) / 2)


def _pooled(
    size: Floats | Ints, cost: Floats, draws: Floats | None, cells: Ints
) -> tuple[Floats, Floats, Floats]:
    weight = size[cells] / size[cells].sum(axis=0)
    mean = (cost[cells] * weight).sum(axis=0)
    return mean, *interval(mean, None if draws is None else (draws[:, cells] * weight).sum(axis=1))


def _band_membership(nodes: Floats) -> Floats:
    """(nodes, everyone and each band) the part of each node's stretch that lies in the band."""
    width = np.gradient(nodes)[:, None]
    cuts = ndtri(np.linspace(0, 1, len(BANDS) + 1))
    below = np.clip((cuts - nodes[:, None]) / width + 0.5, 0, 1)
    return np.c_[np.ones(len(nodes)), np.diff(below, axis=1)]


def _needed(review: Review, cut: float) -> Ints:
    """(cells,) the number right that passes."""
    counted = review.data.included_items.astype(float)
    most = by_position(review.sample, counted[:, None]).sum(axis=(1, 2))
    if not 0 < cut <= round(most.max()):
        raise InputError(
            f"A cut score of {cut:g} is outside this test's scores. Enter the number right that "
            f"passes, from 1 to {most.max():.0f}."
        )
    return np.ceil(cut * (most if cut < 1 else np.ones_like(most)) - 1e-9).astype(np.int64)


def _pass_gain(switchers: Switchers, needed: Ints) -> Floats:
    """(cells, switch points) a switcher's chance of passing with time, minus that without."""
    cells, length, nodes = switchers.working.shape
    # Scores are counted down: entry s is for those who still need s points, and 0 has passed.
    short = np.zeros((cells, nodes, needed.max() + 1))
    short[np.arange(cells), :, needed] = 1
    at_switch = np.empty((cells, length, short.shape[2]))
    for k in range(length):
        at_switch[:, k] = (switchers.ability[:, k, None, :] @ short)[:, 0]
        scored = short[:, :, 1:] * switchers.working[:, k, :, None]
        short[:, :, 1:] -= scored
        short[:, :, :-1] += scored
    with_time = (switchers.ability @ short[:, :, :1])[..., 0]

    enough, without = np.eye(1, short.shape[2]).repeat(cells, axis=0), np.empty((cells, length))
    for k in reversed(range(length)):
        enough[:, 1:] -= switchers.hurried[:, k, None] * np.diff(enough, axis=1)
        without[:, k] = (at_switch[:, k] * enough).sum(axis=1)
    return with_time - without
