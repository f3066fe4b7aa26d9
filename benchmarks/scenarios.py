"""Simulated studies with a known truth, for the validation runs and their quick twins in tests."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

import speeddash
from speeddash.simulation.hybrid import draw_items, gradual, simulate, spike

ITEMS, OPTIONS = 40, 5
NOBODY = np.zeros(ITEMS)


@dataclass(frozen=True, eq=False)
class Scenario:
    """One group's truth. `how` holds arguments of `simulate`."""

    affected: np.ndarray = field(default_factory=lambda: NOBODY)
    examinees: int = 1000
    ordered: bool = False
    zeros: bool = False
    """Blanks are scored as wrong before the analysis sees them."""
    uneven_floors: bool = False
    how: dict = field(default_factory=lambda: {"floor": 0.2})

    def but(self, **how):
        return replace(self, how=self.how | how)

    def of(self, examinees):
        return replace(self, examinees=examinees)


def study(seed, *groups):
    """Responses to fresh items; the groups are 0, 1, ... in the column `group`."""
    rng = np.random.default_rng(seed)
    items, frames = draw_items(rng, ITEMS, groups[0].ordered), []
    floors = {"floor": rng.uniform(0.1, 0.3, ITEMS)} if groups[0].uneven_floors else {}
    for label, group in enumerate(groups):
        frame = simulate(rng, group.examinees, items, group.affected, **group.how | floors).frame()
        frame = frame.fillna(0) if group.zeros else frame
        frames.append(pd.concat([pd.Series(f"g{label}", frame.index, name="group"), frame], axis=1))
    return speeddash.read(pd.concat(frames, ignore_index=True))


def review(seed, /, *groups, **settings):
    return speeddash.analyze(study(seed, *groups), by=["group"], options=OPTIONS, **settings)


FLOOR = Scenario()
PLAIN = FLOOR.but(floor=0.0)
ORDERED = replace(FLOOR, ordered=True)
UNEVEN = replace(ORDERED, uneven_floors=True)
PASSAGES = (8,) * 5
WITH_PASSAGES = FLOOR.but(passages=PASSAGES, passage_sd=0.5)
GRADUAL = Scenario(gradual(ITEMS, 0.35))
SPIKE = Scenario(spike(ITEMS, 0.3, 28))
LATE_SPIKE = Scenario(spike(ITEMS, 0.3, 31))
BLANKS = GRADUAL.but(blank=0.5)
ZEROS = replace(GRADUAL.but(blank=1.0), zeros=True)
GRADUAL_ORDERED = replace(GRADUAL, ordered=True)
CORRELATED = GRADUAL.but(correlation=0.5)
TEN_PERCENT = Scenario(gradual(ITEMS, 0.1))
