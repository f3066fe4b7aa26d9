"""How much weights and clusters add to the variance of an estimate: its design effect.

An estimate moves by the sum of its examinees' influences. The design effect is the variance of that
sum as the examinees were really sampled, over its variance had they been sampled singly and alike.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from speeddash.arrays import Floats, Ints
from speeddash.engine.kernels.blocks import Block
from speeddash.engine.scores import each_score
from speeddash.inference.information import Information

MOST_UNITS = 2000
"""More clusters, or examinees, are pooled at random into this many, which leaves the variance."""


class Influence(NamedTuple):
    """The steps by which each unit moves the estimate."""

    shared: Floats
    """(units, shared steps)."""
    own: Floats
    """(cells, units, own steps)."""

    def on(self, slopes: Floats, cell: int | None = None) -> Floats:
        """(units, outputs) from (steps, outputs) slopes: by the shared, and a cell's own."""
        return (self.shared if cell is None else np.c_[self.shared, self.own[cell]]) @ slopes


@dataclass(frozen=True, eq=False)
class Sampling:
    actual: Influence
    simple: Influence
    """Had the examinees been sampled singly and alike."""
    clusters: int

    def effect(self, slopes: Floats, cell: int | None = None) -> Floats:
        """(outputs,) at least 1, and raised so that normal limits are Student's on few clusters."""
        actual, simple = (each.on(slopes, cell) for each in (self.actual, self.simple))
        spread = len(actual) * actual.var(axis=0) * self.clusters / max(self.clusters - 1, 1)
        ratio = spread / np.maximum((simple**2).sum(axis=0), 1e-300)
        return np.maximum(ratio * student(self.clusters) ** 2, 1)


def student(clusters: int) -> float:
    """Student's 95% limit over the normal one."""
    return float(stdtrit(max(clusters - 1, 1), 0.975) / ndtri(0.975))


def units(cluster: Ints) -> Ints:
    """Numbered from 0: each cluster, and each examinee who was sampled singly."""
    alone = cluster.max() + 1 + np.arange(len(cluster))
    return np.unique(np.where(cluster < 0, alone, cluster), return_inverse=True)[1]


def sampling(information: Information, rng: np.random.Generator) -> Sampling | None:
    """None if the examinees were sampled singly and alike."""
    design, shared = information.state.model.design, len(information.prior)
    rows = design.examinees
    if (design.cluster[rows] < 0).all() and np.ptp(design.weight[rows]) == 0:
        return None
    sampled = units(design.cluster[rows])
    clusters, unit = sampled.max() + 1, np.zeros((2, len(design.cell)), int)
    unit[:, rows] = rng.permutation(clusters)[sampled], rng.permutation(len(rows))
    unit = unit % MOST_UNITS + [[0], [MOST_UNITS]]
    # With random signs, examinees who share a unit add their variances and no more.
    factor = np.array([design.weight, np.sqrt(design.weight) * rng.choice([-1, 1], unit.shape[1])])

    def totals(block: Block, scores: Floats) -> tuple[int, Ints, Floats]:
        who = block.examinees
        met, row = np.unique(unit[:, who].ravel(), return_inverse=True)
        adding = csr_array((factor[:, who].ravel(), (row, np.tile(np.arange(len(who)), 2))))
        return block.cell, met, adding.astype(np.float32) @ scores

    by_shared = np.zeros((2 * MOST_UNITS, shared))
    by_own = np.zeros((len(information.cells), 2 * MOST_UNITS, len(information.cells[0].response)))
    for cell, met, total in each_score(information.state, information.steps.ties, totals):
        by_shared[met] += total[:, :shared]
        by_own[cell, met] += total[:, shared:]
    parts = slice(min(clusters, MOST_UNITS)), slice(MOST_UNITS, MOST_UNITS + len(rows))
    actual, simple = (Influence(*information.moves(by_shared[p], by_own[:, p])) for p in parts)
    return Sampling(actual, simple, int(clusters))
