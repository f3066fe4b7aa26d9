"""The same study again, as it would be if nobody guessed."""

from dataclasses import replace

import numpy as np

from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.responses import OMITTED


def replicate(design: Design, fit: Calibration, rng: np.random.Generator) -> Design:
    """New examinees on the fitted items, with the groups, forms and blank endings of the old."""
    group, item = design.cell_group[design.cell], design.orders[design.form]
    ability = np.repeat(rng.normal(fit.mean[group], fit.sd[group])[:, None], item.shape[1], axis=1)
    if fit.items.passage_sd:
        effects = rng.normal(0, fit.items.passage_sd, (len(item), design.passage.max() + 2))
        effects[:, -1] = 0
        ability += np.take_along_axis(effects, design.passage[item], axis=1)
    return replace(
        design, credit=fit.items.simulate(item, ability, rng) * (design.status <= OMITTED)
    )
