"""The switch point as Yamamoto (1995) has it.

Each late switch point has a free proportion and its own normal distribution of ability. His two
constraints are options: k / I has a beta distribution (over the whole test, with never switching
as its last bin), and mean ability is linear in k. Blanks at the end are not presented.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betainc, softmax

from speeddash.arrays import Bools, Floats
from speeddash.engine.design import Design
from speeddash.engine.grid import Grid
from speeddash.engine.layout import Layout
from speeddash.engine.switching.population import Counts, Population


@dataclass(frozen=True)
class Published:
    """Switching at any of the last `window` points, never switching included."""

    window: int = 20
    beta: bool = False
    linear_mean: bool = False

    def of(self, design: Design) -> "CellProportions":
        return CellProportions(design, self.window, self.beta, self.linear_mean)

    def for_intervals(self) -> "Published":
        return self


@dataclass(frozen=True, eq=False)
class CellProportions:
    design: Design
    window: int
    beta: bool
    linear_mean: bool

    @cached_property
    def layout(self) -> Layout:
        points = self._points
        shares, means = 2 if self.beta else points, 1 if self.linear_mean else points
        return Layout({"share": shares, "mean": means, "log_sd": points})

    @cached_property
    def prior(self) -> tuple[Floats, Floats]:
        """Wide enough to do no more than keep an empty switch point's parameters finite."""
        cells = len(self.design.cell_group)
        sd = self.layout.join(share=5.0, mean=2.0, log_sd=0.7)
        return self.layout.join(cells, share=0.0 if self.beta else -5.0), np.tile(
            np.diag(sd**-2), (cells, 1, 1)
        )

    def start(self) -> Floats:
        start = self.prior[0].copy()
        if self.beta:
            self.layout.split(start)["share"][:] = 1.0, -2.5
        return start

    def n_parameters(self, information: Floats) -> float:
        points = self._used.sum(axis=1)
        each = (2 if self.beta else points) + (1 if self.linear_mean else points) + points
        return float(each.sum())

    def at(self, own: Floats, mean: Floats, log_sd: Floats, grid: Grid) -> Population:
        # Along the second axis, entry r is for those who guess the last r items; 0 never switch.
        shares, means, spreads = self.layout.split(own).values()
        proportion, jacobian = self._beta(shares) if self.beta else self._free(shares)
        shift = (self._mean_terms @ means[:, :, None])[..., 0]
        ability = grid.normal(
            mean[:, None] + shift, log_sd[:, None] + np.pad(spreads, ((0, 0), (1, 0)))
        )
        joint = proportion[:, :, None] * ability.weights
        cell, rest = np.nonzero(self._used)
        point = self.design.cell_length[cell] - rest - 1
        switch = np.zeros((len(own), self.design.longest, 2, len(grid.nodes)))
        switch[cell, point, 0] = joint[cell, rest + 1]

        def gather(counts: Counts) -> Floats:
            gathered = np.zeros_like(joint)
            gathered[:, 0] = counts.finished
            gathered[cell, rest + 1] = counts.switched[cell, point].sum(axis=1)
            return gathered

        def gradient(counts: Counts) -> tuple[Floats, Floats, Floats]:
            gathered = gather(counts)
            by_mean, by_log_sd = ability.gradient(gathered)
            by_own = self.layout.join(
                len(own),
                share=np.einsum("cr,crp->cp", gathered.sum(axis=2), jacobian),
                mean=np.einsum("cr,crp->cp", by_mean, self._mean_terms),
                log_sd=by_log_sd[:, 1:],
            )
            return by_own, by_mean.sum(axis=1), by_log_sd.sum(axis=1)

        def information(counts: Counts) -> Floats:
            n = gather(counts).sum(axis=2)
            return self.layout.join(
                len(own),
                share=np.einsum("cr,crp->cp", n, jacobian**2),
                mean=np.einsum("cr,crp->cp", n, self._mean_terms**2),
                log_sd=2 * n[:, 1:],
            )

        return Population(switch, np.ascontiguousarray(joint[:, 0]), None, gradient, information)

    def _free(self, logits: Floats) -> tuple[Floats, Floats]:
        """The proportions, and the derivatives of their logs."""
        proportion = softmax(np.pad(np.where(self._used, logits, -np.inf), ((0, 0), (1, 0))), 1)
        return proportion, np.eye(proportion.shape[1])[:, 1:] - proportion[:, None, 1:]

    def _beta(self, log_shapes: Floats) -> tuple[Floats, Floats]:
        edges = np.minimum(np.arange(self._points + 2) / self.design.cell_length[:, None], 1)

        def bins(shapes: Floats) -> Floats:
            return np.diff(betainc(shapes[:, 1:], shapes[:, :1], edges), axis=1) + 1e-12

        # The incomplete beta function has no closed derivative by its shapes.
        nudges = 1e-4 * np.eye(2)
        slopes = [bins(np.exp(log_shapes + h)) - bins(np.exp(log_shapes - h)) for h in nudges]
        proportion = bins(np.exp(log_shapes))
        return proportion, np.stack(slopes, axis=2) / 2e-4 / proportion[:, :, None]

    @cached_property
    def _points(self) -> int:
        return (self.design.longest if self.beta else min(self.window, self.design.longest)) - 1

    @cached_property
    def _used(self) -> Bools:
        return np.arange(1, self._points + 1) < self.design.cell_length[:, None]

    @cached_property
    def _mean_terms(self) -> Floats:
        """(cells, switch points + 1, terms) how the mean's parameters act on each switch point."""
        rest, length = np.arange(self._points + 1), self.design.cell_length
        if self.linear_mean:
            return (rest / length[:, None])[:, :, None]
        return np.tile(np.eye(len(rest))[:, 1:], (len(length), 1, 1))
