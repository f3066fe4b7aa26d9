"""A cell's Hessian: exactly, or from the cross-products of its examinees' scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from speeddash.arrays import Bools, Floats, Ints, sums
from speeddash.engine.design import Design
from speeddash.engine.kernels.blocks import Block
from speeddash.engine.model import Model, State
from speeddash.engine.scores import each_score

Watch = Callable[[float], None]

MOST_ITEMS, BUNDLES = 250, 20
"""With more items than this, those at similar positions move together, in so many bundles."""
AMPLE, LEAST_SAMPLE = 10, 3000
"""Cross-products are taken on a sample of so many examinees a parameter, and at least this many."""

_STEP = 1e-5


@dataclass(frozen=True, eq=False)
class Steps:
    """Moves away from an estimate: one number for each shared parameter that is free, or in a bank
    for each bundle of them, and then one for each of a cell's own."""

    ties: Ints
    """(shared parameters,) the step that moves each; -1 for those that stay."""
    shared: int
    size: int
    decided: int
    """The shared steps less the floors, which their prior all but decides."""

    @classmethod
    def of(cls, model: Model) -> "Steps":
        family, label = model.family, np.arange(model.shared.size)
        if bundled(model):
            columns = family.columns[:, family.own]
            kind = _bundles(model.design)[:, None] * columns.shape[1] + np.arange(columns.shape[1])
            real = columns < family.layout.size
            label[columns[real]] = len(label) + kind[real]
        free = model.shared.join(items=family.free, mean=model.others, log_sd=model.others) > 0
        ties = np.full(len(label), -1)
        kinds, ties[free] = np.unique(label[free], return_inverse=True)
        shared, own = len(kinds), model.switching.prior[0].shape[1]
        floors = np.count_nonzero(np.unique(ties[family.layout.index("floor")]) >= 0)
        return cls(ties, shared, shared + own, shared - int(floors))

    def spread(self, step: Floats) -> Floats:
        """The move of the parameters."""
        return np.concatenate([np.append(step[: self.shared], 0)[self.ties], step[self.shared :]])

    def gather(self, gradient: Floats) -> Floats:
        """From a gradient by the parameters to one by the steps."""
        shared, own = np.split(gradient, [len(self.ties)])
        return np.concatenate([sums(self.ties + 1, shared, 0)[1:], own])


def bundled(model: Model) -> bool:
    return model.design.scored.sum() > MOST_ITEMS


def sample_size(model: Model, steps: Steps) -> int:
    cells = len(model.design.cell_group)
    return max(LEAST_SAMPLE, AMPLE * steps.size, AMPLE * cells * (steps.size - steps.shared))


def cross_products(state: State, steps: Steps, rng: np.random.Generator) -> Floats:
    """(cells, steps, steps) from a sample, scaled up to the whole of each cell."""
    model, expected = state.model, state.likelihood.expected
    few = model.design.sample(sample_size(model, steps), rng)
    few = replace(few, weight=few.weight * (model.design.cell_weight / few.cell_weight)[few.cell])
    sampled = replace(state, model=replace(model, design=few))

    def product(block: Block, scores: Floats) -> tuple[int, Floats]:
        scores *= np.sqrt(block.patterns.weight[:, None], dtype=np.float32)
        return block.cell, scores.T @ scores

    found = np.zeros((len(few.cell_group), steps.size + 1, steps.size + 1))
    for cell, part in each_score(sampled, steps.ties, product):
        found[cell, :-1, :-1] += part
    # Most of an item's information is what its answers would hold at known abilities. That part
    # is known for everyone, so that a rare answer need not be in the sample.
    missed = state.curves.information(expected.worked)
    missed -= state.curves.squares(sampled.likelihood.expected.worked)
    column = np.append(steps.ties[: model.family.layout.size], -1)[model.family.columns]
    extra = np.zeros_like(found[0])
    np.add.at(extra, (column[:, :, None], column[:, None, :]), missed)
    found = (found + extra * (few.cell_weight / few.cell_weight.sum())[:, None, None])[:, :-1, :-1]
    # The inverse of a cross-product of n vectors in p dimensions is too large by n / (n - p).
    found /= 1 - steps.decided / len(few.cell)

    # A guesser's stopping has no score. It is all but observed, so complete data stand in.
    own, diagonal = found[:, steps.shared :, steps.shared :], np.eye(steps.size - steps.shared)
    own += diagonal * (own == 0) * state.population.information(expected.counts)[:, None]
    # A hazard is an exponential, which adds as much curvature as the answers push it down.
    own += diagonal * np.maximum(-state.population.gradient(expected.counts)[0], 0)[:, None]
    own += model.switching.prior[1]
    return found


def exact(state: State, steps: Steps, watch: Watch) -> Floats:
    """(steps, steps) of one cell, by differences of the gradient in the steps that bear on it."""
    model, design, calls = state.model, state.model.design, count()
    used = np.ones(len(state.x) + 1)
    used[model.family.columns[design.classical.answered == 0][:, model.family.own]] = 0
    ability = model.shared.split(used)
    ability["mean"][:] = ability["log_sd"][:] = design.group_weight > 0
    active = steps.gather(used[:-1]) > 0
    precision = np.pad(model.shared_prior[1], (0, steps.size - steps.shared))

    def gradient(step: Floats) -> Floats:
        watch(min(next(calls) / active.sum(), 1))
        move = steps.spread(step)
        return steps.gather(state.moved_to(state.x + move).objective().gradient - precision * move)

    hessian = differences(gradient, active)
    return (hessian + hessian.T) / 2


def differences(function: Callable[[Floats], Floats], active: Bools) -> Floats:
    """(steps, outputs) forward differences from no step; 0 for the steps that are not active."""
    base = function(np.zeros(len(active)))
    slopes = np.zeros((len(active), len(base)))
    for index in np.flatnonzero(active):
        slopes[index] = (function(_STEP * (np.arange(len(active)) == index)) - base) / _STEP
    return slopes


def _bundles(design: Design) -> Ints:
    """(items,) by mean position on the forms."""
    item, size = design.orders.ravel() + 1, len(design.scored) + 1
    position = np.tile(np.arange(design.orders.shape[1]), len(design.orders))
    mean = (sums(item, position, size) / np.bincount(item, minlength=size).clip(1))[1:]
    return mean.argsort().argsort() * BUNDLES // len(mean)
