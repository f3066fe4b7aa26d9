"""The switch point as a smoothed hazard, and then blanks or guesses.

    P(switch at k | worked so far, theta) = logistic(height_k + gamma theta)
    P(leave the rest blank | switch at k) = logistic(level + trend k / I + extra at the last item)

The heights' prior is a line in position, a smooth wave, and a deviation for each, so that they can
still spike.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from speeddash.arrays import Bools, Floats
from speeddash.engine.design import Design
from speeddash.engine.grid import Grid
from speeddash.engine.layout import Layout
from speeddash.engine.switching.population import Counts, Population

LEVEL, LEVEL_SD = -6.0, 3.0
"""Of the hazard's logit in the middle of a 40-item test."""
RISE, RISE_SD = 1.0, 3.0
WAVE_SD, WAVE_LENGTH = 1.0, 0.25
"""A smooth departure from the line, so that a hazard that levels off is not extrapolated."""
SMOOTH, ROUGH = 1.0, 2.0
"""SDs of the deviations, and twice that of gamma: one that steadies an estimate, and one that lets
an interval hold a spike, or switchers who are much weaker than the rest."""

STOPPING, STOPPING_SD = -4.0, 2.0
"""Of the logit of a guesser's stopping at an item."""
BLANK_SDS = np.array([3.0, 1.0, 1.5])


@dataclass(frozen=True)
class Hazard:
    """Switching by a smoothed hazard."""

    deviation_sd: float = SMOOTH

    def of(self, design: Design) -> "CellHazards":
        return CellHazards(design, self.deviation_sd)

    def for_intervals(self) -> "Hazard":
        return Hazard(ROUGH)


@dataclass(frozen=True, eq=False)
class CellHazards:
    design: Design
    deviation_sd: float

    @cached_property
    def layout(self) -> Layout:
        return Layout({"height": self.design.longest, "gamma": 1, "blank": 3, "stopping": 1})

    @cached_property
    def prior(self) -> tuple[Floats, Floats]:
        longest, place = self.design.longest, self._place
        level = LEVEL - self.deviation_sd / 2 - np.log(self.design.cell_length / 40)[:, None]
        mean = self.layout.join(len(place), height=level + RISE * place, stopping=STOPPING)
        own = {"height": self.deviation_sd, "gamma": self.deviation_sd / 2}
        sd = self.layout.join(**own, blank=BLANK_SDS, stopping=STOPPING_SD)
        covariance = np.tile(np.diag(sd**2), (len(place), 1, 1))
        line = np.stack([LEVEL_SD * self._open, RISE_SD * place * self._open], axis=2)
        covariance[:, :longest, :longest] += line @ line.transpose(0, 2, 1)
        gap = (place[:, :, None] - place[:, None, :]) / WAVE_LENGTH
        both = self._open[:, :, None] & self._open[:, None, :]
        covariance[:, :longest, :longest] += WAVE_SD**2 * np.exp(-(gap**2) / 2) * both
        return mean, np.linalg.inv(covariance)

    def start(self) -> Floats:
        return self.prior[0]

    def n_parameters(self, information: Floats) -> float:
        """Effective degrees of freedom, since the prior ties the heights together."""
        diagonal = information[:, :, None] * np.eye(information.shape[1])
        return float(np.einsum("cii", np.linalg.solve(diagonal + self.prior[1], diagonal)).sum())

    def at(self, own: Floats, mean: Floats, log_sd: Floats, grid: Grid) -> Population:
        parts, theta = self.layout.split(own), grid.nodes
        blank = expit((self._terms @ parts["blank"][:, :, None])[..., 0])
        stop = expit(parts["stopping"][:, 0]) * ~self.design.blanks_as_wrong

        ability = grid.normal(mean, log_sd)
        odds = (np.exp(parts["height"]) * self._open)[:, :, None] * np.exp(parts["gamma"] * theta)[
            :, None
        ]
        staying = 1 / (1 + odds)
        working, hazard = ability.weights[:, None, :] * staying.cumprod(axis=1), odds * staying
        switch = (working * odds)[:, :, None, :] * np.stack([1 - blank, blank], axis=2)[..., None]

        def exposure(counts: Counts) -> tuple[Floats, Floats, Floats]:
            """Those who switch at each point, those who could have, and the ways of switching."""
            leaving = counts.switched[:, :, 0] + counts.switched[:, :, 1]
            at_risk = np.cumsum(leaving[:, ::-1], axis=1)[:, ::-1] + counts.finished[:, None, :]
            return leaving, at_risk, counts.switched @ np.ones_like(theta)

        def gradient(counts: Counts) -> tuple[Floats, Floats, Floats]:
            leaving, at_risk, ways = exposure(counts)
            by_logit = leaving - at_risk * hazard
            by_blank = ways[..., 1] - ways.sum(axis=2) * blank
            by_own = self.layout.join(
                len(own),
                height=by_logit.sum(axis=2),
                gamma=(by_logit @ theta).sum(axis=1, keepdims=True),
                blank=(by_blank[:, None, :] @ self._terms)[:, 0],
                stopping=(counts.stopped * (1 - stop) - counts.guessed_on * stop)[:, None],
            )
            return by_own, *ability.gradient(at_risk[:, 0])

        def information(counts: Counts) -> Floats:
            _, at_risk, ways = exposure(counts)
            weight = at_risk * hazard * (1 - hazard)
            return self.layout.join(
                len(own),
                height=weight.sum(axis=2),
                gamma=(weight @ theta**2).sum(axis=1, keepdims=True),
                blank=np.einsum(
                    "ck,ckt->ct", ways.sum(axis=2) * blank * (1 - blank), self._terms**2
                ),
                stopping=((counts.stopped + counts.guessed_on) * stop * (1 - stop))[:, None],
            )

        finish = np.ascontiguousarray(working[:, -1])
        return Population(switch, finish, stop, gradient, information, self._blur)

    def _blur(self, counts: Counts) -> Floats:
        """Blanks mark a switch point exactly. Guesses spread it over its neighbours."""
        switched = counts.switched.sum(axis=(1, 2, 3)) + 1e-9
        exact = np.clip(self.design.unfinished / switched, 0.1, 1)[:, None, None]
        k, blur = np.arange(self.design.longest), np.eye(self.prior[0].shape[1])
        spread = blur.copy()
        spread[: len(k), : len(k)] = 0.17 * np.exp(-np.abs(k[:, None] - k) / 2)
        return exact * blur + (1 - exact) * spread

    @cached_property
    def _open(self) -> Bools:
        """(cells, longest) the switch points that a cell's forms have."""
        return np.arange(self.design.longest) < self.design.cell_length[:, None]

    @cached_property
    def _place(self) -> Floats:
        """(cells, longest) each switch point's place in the form, from -1/2 to 1/2."""
        return (np.arange(self.design.longest) + 0.5) / self.design.cell_length[:, None] - 0.5

    @cached_property
    def _terms(self) -> Floats:
        """(cells, longest, 3). A skipped last item looks unreached, hence a term of its own."""
        last = np.arange(self.design.longest) == self.design.cell_length[:, None] - 1
        return np.stack([np.ones_like(self._place), self._place - 0.25, last], axis=2)
