"""Ability by maximum likelihood (MLE) and as the posterior's mode (MAP), beside its mean (EAP)."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Block
from speeddash.engine.kernel import posteriors
from speeddash.engine.model import State
from speeddash.engine.parallel import in_threads


def each_examinee(state: State, summary: Callable[[int, Floats], Floats], width: int) -> Floats:
    """(examinees, width) a summary of each posterior of ability; NaN for those set aside.

    `summary` gets a cell and some of its examinees' posteriors, so they are never all in memory.
    """
    design, tables = state.model.design, state.tables
    summaries = np.full((len(design.cell), width), np.nan, dtype=np.float32)

    def run(blocks: list[Block]) -> None:
        unused = np.zeros((1, design.longest + 1, len(state.model.grid.nodes)))
        for block in blocks:
            who = block.examinees
            given = block.patterns, tables[block.cell], design.reached[who], np.zeros_like(who)
            summaries[who] = summary(block.cell, posteriors(*given, unused)[1])

    in_threads(run, design.tasks)
    return summaries


def modes(state: State, fit: Calibration) -> pd.DataFrame:
    """`theta_mle` and `theta_map` for each examinee, with the switch point integrated out.

    The MLE is NaN where the likelihood keeps rising to the edge of the scale, as it does for a
    perfect score or one at chance.
    """
    nodes, prior = fit.nodes, fit.prior.sum(axis=1)

    def peaks(cell: int, posterior: Floats) -> Floats:
        heights = posterior / (prior[cell] + 1e-300), posterior / state.model.grid.width
        return np.column_stack([_peak(nodes, height) for height in heights])

    return pd.DataFrame(each_examinee(state, peaks, 2), columns=["theta_mle", "theta_map"])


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
