"""What a fit leaves behind."""

from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Bools, Floats
from speeddash.engine.items.curve import Items
from speeddash.engine.model import Spec


@dataclass(frozen=True, eq=False)
class Calibration:
    """Estimates on the scale where all examinees together have mean 0 and SD 1.

    Examinees who were set aside hold NaN, and so do such items in `a`, `b`, `floor` and `chance`.
    """

    spec: Spec
    items: Items
    scored: Bools
    """(items,) False for those set aside, whose curves in `items` mean nothing."""
    mean: Floats
    """(groups,) of ability."""
    sd: Floats
    """(groups,) of ability."""
    nodes: Floats
    """(nodes,) the abilities integrated over; they lie closer together in the middle."""
    prior: Floats
    """(cells, longest form + 1, nodes) fitted chance of switch point k = 0, 1, ... and ability.

    k = the cell's length is never switching, and later rows are 0. Each cell sums to 1.
    """
    joint: Floats
    """Like `prior`: the weighted mean of the examinees' own posteriors."""
    theta: Floats
    """(examinees,) posterior mean ability (EAP)."""
    theta_se: Floats
    p_switched: Floats
    switch_point: Floats
    """(examinees,) posterior median of k."""
    loglik: float
    n_parameters: int
    converged: bool
    evaluations: int
    parameters: Floats
    """The optimiser's own vector, from which later steps start."""

    @property
    def a(self) -> Floats:
        """(items,) slope."""
        return self._if_scored(self.items.a)

    @property
    def b(self) -> Floats:
        """(items,) difficulty; with partial credit, the mean of the steps' difficulties."""
        return self._if_scored(self.items.b)

    @property
    def floor(self) -> Floats:
        """(items,) the lowest chance of a right answer while working."""
        return self._if_scored(self.items.floor)

    @property
    def chance(self) -> Floats:
        """(items,) the share of full credit to expect while guessing."""
        return self._if_scored(self.items.guessed())

    @property
    def affected(self) -> Floats:
        """(cells, longest form) share who switched before each position."""
        return self.joint.sum(axis=2).cumsum(axis=1)[:, :-1]

    def p_right(self, theta: Floats) -> Floats:
        """(items, abilities) the share of full credit while working, at a passage effect of 0."""
        return self._if_scored(replace(self.items, passage_sd=0.0).expected(theta).T).T

    def rescaled(self, centre: float, spread: float) -> "Calibration":
        """The same fit on the scale (theta - centre) / spread."""
        return replace(
            self,
            items=self.items.rescaled(centre, spread),
            mean=(self.mean - centre) / spread,
            sd=self.sd / spread,
            nodes=(self.nodes - centre) / spread,
            theta=(self.theta - centre) / spread,
            theta_se=self.theta_se / spread,
        )

    def _if_scored(self, values: Floats) -> Floats:
        return np.where(self.scored, values, np.nan)
