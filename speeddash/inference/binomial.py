"""How sure the observed share of blanks is."""

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.curves import DRAWS, stopped
from speeddash.conditions.groups import Groups
from speeddash.responses import Responses


def not_reached_draws(data: Responses, groups: Groups) -> Floats:
    """(DRAWS, cells, longest form) plausible curves of the share that did not reach a position.

    Each is a Dirichlet draw on the stopping points with one more examinee, who stops at once in
    half of the draws and finishes in the others. At every position that gives the mid-P exact
    binomial interval, which runs to about 3/n when nobody stopped.
    """
    rng = np.random.default_rng(0)
    counts = stopped(data, groups)
    draws = np.empty((DRAWS, len(counts), counts.shape[1] - 1), dtype=np.float32)
    for cell, (count, length) in enumerate(zip(counts, groups.cell_length, strict=True)):
        shape = np.tile(count, (DRAWS, 1))
        shape[::2, 0] += 1
        shape[1::2, length] += 1
        mass = rng.standard_gamma(shape).cumsum(axis=1)
        draws[:, cell] = mass[:, :-1] / mass[:, -1:]
    return draws
