"""Compile the chain's kernels, or load them from disk, on a toy study."""

import numpy as np

from speeddash.conditions.sample import Sample
from speeddash.engine.fit import restore
from speeddash.engine.model import Spec
from speeddash.engine.replicate import replicate
from speeddash.engine.scores import each_score
from speeddash.engine.switching.hazard import Hazard
from speeddash.methods.chain.estimates import estimate, lay_out
from speeddash.reading import read
from speeddash.settings import Settings
from speeddash.simulation.hybrid import draw_items, gradual, simulate


def warm_up() -> None:
    rng = np.random.default_rng(0)
    study = simulate(rng, 60, draw_items(rng, 8), gradual(8, 0.3), blank=0.5)
    sample = Sample(read(study.frame()), Settings())
    fit = estimate(Spec(floors=True, switching=Hazard()), sample).fit
    state = restore(replicate(lay_out(sample, None), fit, rng), fit)
    next(each_score(state, np.arange(state.model.shared.size), lambda block, scores: None))
