"""What a fit of `irt`, `hybrid` or `hybrid-1995` leaves behind."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from speeddash.arrays import Floats

D = 1.7


@dataclass(frozen=True, eq=False)
class Calibration:
    """Estimates on the scale where all examinees together have mean 0 and SD 1.

    Items and examinees that were set aside hold NaN.
    """

    model: str
    a: Floats
    """(items,) slope."""
    b: Floats
    """(items,) difficulty."""
    floor: Floats
    """(items,) the lowest chance of a right answer while working."""
    chance: Floats
    """(items,) the chance of a right answer while guessing."""
    passage_sd: float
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
    """Like `prior`: the mean of the examinees' own posteriors."""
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
    def affected(self) -> Floats:
        """(cells, longest form) share who switched before each position."""
        return self.joint.sum(axis=2).cumsum(axis=1)[:, :-1]

    def p_right(self, theta: Floats) -> Floats:
        """(items, abilities) chance of a right answer while working, at a passage effect of 0."""
        rise = expit(D * self.a[:, None] * (np.asarray(theta) - self.b[:, None]))
        return self.floor[:, None] + (1 - self.floor[:, None]) * rise
