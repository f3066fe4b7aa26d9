"""A small design with every awkward feature, and models at arbitrary points on it."""

import numpy as np

from speeddash.engine.design import Design
from speeddash.engine.grid import grid
from speeddash.engine.items.categories import Categories
from speeddash.engine.model import Model, Spec
from speeddash.engine.switching.hazard import Hazard
from speeddash.engine.switching.published import Published
from speeddash.responses import ANSWERED, NOT_PRESENTED, NOT_REACHED, OMITTED

IRT, HYBRID = Spec(floors=False), Spec(floors=True, switching=Hazard())
PUBLISHED = Spec(floors=False, switching=Published(window=6))
CONSTRAINED = Spec(floors=False, switching=Published(beta=True, linear_mean=True))
SPECS = [IRT, HYBRID, Spec(floors=True), PUBLISHED, Spec(False, Published(beta=True)), CONSTRAINED]
CREDITS = [[0, 1]] * 5 + [[0, 1, 2], [0, 1], [0, 2], [0, 1], [0, 1, 3], [0, 1], [0, 1]]


def awkward_design(rng, passages, size=130):
    """Two groups, two lengths, some with an order of their own, an unscored item, mixed options,
    partial credit with a gap, answers left out, weights, and blanks in the first group only."""
    short = [0, 1, 2, 3, 5, 6, 8, 9, 11, -1, -1, -1]
    orders = np.array([range(12), short, *(rng.permutation(12) for _ in range(size))], np.int16)
    group, form = np.arange(size) % 2, rng.integers(0, 2, size)
    shuffled = (group == 0) & (form == 0) & (rng.random(size) < 0.3)
    form[shuffled] = 2 + np.flatnonzero(shuffled)
    length = (orders[form] >= 0).sum(axis=1)
    reached = np.where((group == 0) & (rng.random(size) < 0.4), rng.integers(1, length), length)
    status = rng.choice([ANSWERED, OMITTED, NOT_PRESENTED], (size, 12), p=[0.85, 0.1, 0.05])
    status[np.arange(12) >= reached[:, None]] = NOT_REACHED
    status[orders[form] < 0] = NOT_PRESENTED
    credit = np.array([[rng.choice(CREDITS[item]) for item in order] for order in orders[form]])
    occurs = np.array([np.isin(range(4), own) for own in CREDITS])
    return Design(
        orders,
        form,
        status.astype(np.uint8),
        (credit * (status == ANSWERED)).astype(np.uint8),
        reached,
        weight=rng.uniform(0.5, 1.5, size),
        cluster=np.full(size, -1),
        cell=2 * group + (form == 1),
        cell_group=np.array([0, 0, 1, 1]),
        cell_length=np.array([12, 9, 12, 9]),
        blanks_as_wrong=np.array([False, False, True, True]),
        n_groups=2,
        longest=12,
        categories=Categories(occurs, np.array([own[-1] for own in CREDITS])),
        scored=np.arange(12) != 3,
        chance=np.resize([0.2, 0.25, 0], 12)[rng.permutation(12)],
        passage=np.array([-1, -1, 0, 0, 0, 0, -1, -1, 1, 1, 1, -1] if passages else [-1] * 12),
    )


def somewhere(spec, passages, seed=0):
    """A model and a point of it."""
    rng = np.random.default_rng(seed)
    model = Model(awkward_design(rng, passages), spec, grid(24), reference=0)
    x = model.start()
    x += rng.normal(0, 0.3, len(x))
    if spec == HYBRID:
        model.switching.layout.split(model.own(x))["height"][:] += 2.5
    return model, x


def central(function, x, step=1e-5):
    moves = step * np.eye(len(x))
    return np.array([(function(x + h) - function(x - h)) / (2 * step) for h in moves])
