"""The same study again, as it would be if nobody guessed."""

from dataclasses import replace

import numpy as np

from speeddash.engine.calibration import Calibration, D
from speeddash.engine.codes import NOT_REACHED
from speeddash.engine.design import Design


def replicate(design: Design, fit: Calibration, rng: np.random.Generator) -> Design:
    """New examinees on the fitted items, with the groups, forms and blank endings of the old."""
    group, single = design.cell_group[design.cell], np.float32
    theta = rng.normal(fit.mean[group], fit.sd[group]).astype(single)[:, None]
    if fit.passage_sd:
        effects = rng.normal(0, fit.passage_sd, (len(theta), design.passage.max() + 2))
        effects[:, -1] = 0
        theta = theta + effects.astype(single)[:, design.passage]
    slope, b, floor = (np.nan_to_num(p).astype(single) for p in (D * fit.a, fit.b, fit.floor))
    right = floor + (1 - floor) / 2 * (1 + np.tanh(slope / 2 * (theta - b)))
    scores = (rng.random(right.shape, single) < right).view(np.uint8)
    return replace(design, codes=np.where(design.codes < NOT_REACHED, scores, design.codes))
