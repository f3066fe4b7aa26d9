"""What each examinee's answers say about their ability and about having run out of time."""

from dataclasses import replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.model import State
from speeddash.methods.chain.abilities import each_examinee
from speeddash.methods.likelihoods import by_blanks


def likelihoods(sample: Sample, state: State, fit: Calibration, guesses: bool) -> Floats:
    """(examinees, in time or out of time, abilities). Final blanks count, and `guesses` may."""
    working = _as_if_working(state, fit)
    if guesses:
        return _with_guessing(sample, state, fit, working)
    return by_blanks(sample.data, working)


def _as_if_working(state: State, fit: Calibration) -> Floats:
    """The likelihood of the answers given, which is the posterior under a flat prior."""
    people = state.population
    flat = replace(people, switch=people.switch[:, :0], finish=people.finish**0, stop=None)
    state = replace(state, population=flat)
    return each_examinee(state, lambda _, posterior: posterior, len(fit.nodes))


def _with_guessing(sample: Sample, state: State, fit: Calibration, working: Floats) -> Floats:
    """Each part of the posterior divided by its prior."""
    cell = sample.groups.cell
    never = fit.prior[np.arange(len(fit.prior)), sample.groups.cell_length]
    switching = (fit.prior.sum(axis=1) - never + 1e-20).astype(np.float32)[cell]
    never = never.astype(np.float32)[cell]
    stayed = (1 - fit.p_switched) / (np.einsum("nq,nq->n", working, never) + 1e-30)
    in_time = working * stayed[:, None].astype(np.float32)
    posterior = each_examinee(state, lambda _, posterior: posterior, len(fit.nodes))
    return np.stack([in_time, np.maximum(posterior - in_time * never, 0) / switching], axis=1)
