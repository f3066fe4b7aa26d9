"""What the answers say of each examinee's ability, beyond its posterior mean (EAP)."""

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.model import State
from speeddash.engine.posterior import ability_likelihoods, ability_posteriors, each_ability
from speeddash.methods.likelihoods import by_blanks


def likelihoods(sample: Sample, state: State, fit: Calibration, guesses: bool) -> Floats:
    """(examinees, in time or out of time, abilities). Final blanks count, and `guesses` may."""
    working, cell = ability_likelihoods(state), sample.groups.cell
    if not guesses:
        return by_blanks(sample.data, working)
    # Each part of the posterior, divided by its prior.
    never = fit.prior[np.arange(len(fit.prior)), sample.groups.cell_length]
    switching = (fit.prior.sum(axis=1) - never + 1e-20).astype(np.float32)[cell]
    never = never.astype(np.float32)[cell]
    stayed = (1 - fit.p_switched) / (np.einsum("nq,nq->n", working, never) + 1e-30)
    in_time = working * stayed[:, None].astype(np.float32)
    out_of_time = np.maximum(ability_posteriors(state) - in_time * never, 0) / switching
    return np.stack([in_time, out_of_time], axis=1)


def modes(state: State, fit: Calibration) -> pd.DataFrame:
    """`theta_mle` and `theta_map` for each examinee, with the switch point integrated out.

    The MLE is NaN where the likelihood keeps rising to the edge of the scale, as it does for a
    perfect score or one at chance.
    """
    nodes, prior = fit.nodes, fit.prior.sum(axis=1)

    def peaks(cell: int, posterior: Floats) -> Floats:
        heights = posterior / (prior[cell] + 1e-300), posterior / state.model.grid.width
        return np.column_stack([_peak(nodes, height) for height in heights])

    return pd.DataFrame(each_ability(state, peaks, 2), columns=["theta_mle", "theta_map"])


def _peak(nodes: Floats, height: Floats) -> Floats:
    """The top of the parabola through the logs of each row's highest node and its neighbours."""
    top = height.argmax(axis=1)
    around = np.clip(top, 1, len(nodes) - 2) + np.arange(-1, 2)[:, None]
    x, y = nodes[around], np.log(height[np.arange(len(top)), around] + 1e-300)
    (rise, fall), (left, right) = np.diff(y, axis=0) / np.diff(x, axis=0), (x[1:] + x[:-1]) / 2
    peak = left + (right - left) * rise / np.maximum(rise - fall, 1e-300)
    # Far out, the likelihood is level to within rounding, which must not pass for a peak.
    rises = height.max(axis=1) > 1.01 * height[:, [0, -1]].max(axis=1)
    return np.where(rises, peak, np.nan)
