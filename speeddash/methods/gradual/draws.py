"""How sure the gradual model is: normal draws of its population, and the curves that they give."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from speeddash.arrays import Bools, Floats
from speeddash.engine.design import Design
from speeddash.methods.gradual.habits import CLASSES, items_kept
from speeddash.methods.gradual.model import Decline
from speeddash.methods.gradual.population import Shares
from speeddash.responses import Responses

HABIT_ERROR = 0.15
"""An SD added to the pressure of all cells, since nobody follows the three habits exactly. Without
it, the band of a large study narrows onto a share that is right only for those habits."""
HASTE = (0.4, 0.55, 0.75, 1.0, 1.0, 1.0, 1.0, 1.3, 1.6, 2.0)
"""Answers show the accuracy that hurrying costs, but not the time that was lacking. The draws take
these powers by turns, to turn one into the other."""
SCHOOL_CORRELATION = 0.1
"""Taken to hold between the time that two examinees of one cluster need."""
_STEP = 1e-4
_BY_CELL = ("pressure", "late_mean")
_FORMS_AVERAGED = 200


def covariance(decline: Decline) -> Floats:
    """Of the population's parameters, with the items free to follow.

    Cells meet only in the items, so one difference of the gradient serves a parameter of all cells.
    The items follow along the few directions in which those differences pull them.
    """
    gradual, here = decline.gradual, decline.objective
    layout, size, sd = gradual.population.layout, gradual.shared, gradual.population.prior[1]

    def change(direction: Floats) -> Floats:
        step = _STEP / (np.abs(direction).max() + 1e-300)
        return (gradual.at(decline.x + step * direction).objective.gradient - here.gradient) / step

    by_cell = [layout.index(name) for name in _BY_CELL if layout.sizes[name]]
    common = np.setdiff1d(np.arange(layout.size), np.concatenate([[], *by_cell]))
    probes = [*by_cell, *common[:, None]]
    changes = [change(np.isin(np.arange(len(decline.x)), size + probe) * 1.0) for probe in probes]
    own = np.zeros((layout.size, layout.size))
    for probe, moved in zip(by_cell, changes, strict=False):
        for other in by_cell:
            own[other, probe] = moved[size + other]
    own[common] = np.array(changes)[len(by_cell) :, size:]
    own[:, common] = own[common].T

    solve, none = here.curvature(), np.zeros(layout.size)
    pulls = np.array([solve(np.r_[moved[:size], none]) for moved in changes])
    follows = np.array([change(pull) for pull in pulls])
    own -= follows[:, size:].T @ np.linalg.pinv(follows @ pulls.T, 1e-7) @ follows[:, size:]
    # Away from a sharp peak the answers may curve the wrong way; the prior then decides.
    values, vectors = np.linalg.eigh((own + own.T) / 2 * np.outer(sd, sd))
    spread = (vectors / np.maximum(values, 1)) @ vectors.T * np.outer(sd, sd)
    return spread * design_effect(gradual.answers.model.design)


def design_effect(design: Design) -> float:
    """Kish's, for unequal weights and for clusters."""
    weight, cluster = design.weight[design.examinees], design.cluster[design.examinees]
    sizes = np.bincount(cluster[cluster >= 0])
    mates = (sizes * (sizes - 1)).sum() / len(cluster)
    return float((weight**2).mean() / weight.mean() * (1 + SCHOOL_CORRELATION * mates))


def drawn(decline: Decline, spread: Floats, count: int, rng: np.random.Generator) -> Shares:
    """`count` plausible populations, from the `covariance`."""
    population, own = decline.gradual.population, decline.x[decline.gradual.shared :]
    habits = population.layout.join(pressure=HABIT_ERROR)
    steps = rng.standard_normal((count // 2, len(own)))
    steps = steps @ np.linalg.cholesky(spread + np.outer(habits, habits)).T
    return population.at(own + np.concatenate([steps, -steps]), decline.shares.nodes)


@dataclass(frozen=True, eq=False)
class Consequences:
    """What a fit's classes lose. Its methods take the `Shares` of one population or of several."""

    decline: Decline
    points: Floats
    """(items,) what each is worth."""

    @classmethod
    def of(cls, decline: Decline, data: Responses) -> "Consequences":
        return cls(decline, data.items["points"].to_numpy() * data.counted)

    @cached_property
    def kept(self) -> Floats:
        """(cells, CLASSES, longest form + 1) the chance of losing all but 0, 1, ... items."""
        return self._kept(1.0)

    def _kept(self, haste: float) -> Floats:
        design = self.decline.state.model.design
        kept = np.zeros((len(design.cell_length), CLASSES, design.longest + 1))
        for cell, length in enumerate(design.cell_length.tolist()):
            kept[cell, :, : length + 1] = items_kept(length, haste)
        return kept

    def affected(self, shares: Shares, blanks: Floats, classes: Bools | bool = True) -> Floats:
        """(..., cells, longest form): the blanks, and among the others those in `classes`."""
        design = self.decline.state.model.design
        inside = np.arange(design.longest) < design.cell_length[:, None, None]
        own = (shares.of_habits @ self._ability[..., None])[..., 0] * classes
        kept = np.array([self._kept(haste) for haste in (HASTE if own.ndim > 2 else [1.0])])
        curves = own.reshape(-1, *kept.shape[:2], 1, CLASSES) @ (kept[..., :-1] * inside).cumsum(-1)
        return blanks + (1 - blanks) * curves.reshape(*own.shape[:-1], -1)

    @cached_property
    def by_position(self) -> tuple[Floats, Floats]:
        """The points lost by each class, (cells, CLASSES, longest form, nodes), and by a blank,
        (cells, longest form, nodes), on the items that a cell has at each position."""
        answers, items = self.decline.gradual.answers, self.decline.state.curves.items
        design, nodes = answers.model.design, answers.model.grid.nodes
        worth = (self.points * design.scored)[:, None]
        working = items.expected(nodes) * worth
        forgone = working - items.guessed()[:, None] * worth
        by_item = np.stack([forgone, forgone * answers.hard, working])
        lost = np.zeros((len(design.cell_length), CLASSES, design.longest, len(nodes)))
        blank = np.zeros_like(lost[:, 0])
        for cell, length in enumerate(design.cell_length.tolist()):
            forms, counts = np.unique(design.form[design.cell == cell], return_counts=True)
            orders, counts = (
                design.orders[forms[:_FORMS_AVERAGED], :length],
                counts[:_FORMS_AVERAGED],
            )
            mean = np.average(by_item[:, orders], axis=1, weights=counts)
            lost[cell, :, :length] = (answers.habits[length].chances * mean[:2, None]).sum(axis=0)
            blank[cell, :length] = mean[2]
        return lost, blank

    def points_lost(self, shares: Shares, blanks: Floats) -> Floats:
        """(..., cells) for each examinee, beyond what the blanks at the end cost."""
        lost = np.einsum("ckpq,cp,cq->ckq", self.by_position[0], 1 - blanks, self._ability)
        return np.einsum("...ckq,ckq->...c", shares.of_habits, lost)

    @property
    def _ability(self) -> Floats:
        return self.decline.state.population.finish
