"""What each examinee's answers say about their ability and about having run out of time."""

from dataclasses import replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.memo import remembered
from speeddash.review.abilities import each_examinee
from speeddash.review.hybrid import HybridReview
from speeddash.review.review import Review
from speeddash.review.verdict import guessing_found


@remembered
def evidence(review: Review) -> tuple[Floats, Floats]:
    """Abilities, and (examinees, in time or out of time, abilities) likelihoods.

    Out of time means blanks at the end, and guesses too if `guessing_found`.
    """
    if not isinstance(review, HybridReview):
        nodes, working = _from_precision(review)
    else:
        nodes, working = review.fit.nodes, _as_if_working(review)
        if guessing_found(review):
            return nodes, _with_guessing(review, working)
    finished = (review.data.reached == review.data.length)[:, None]
    return nodes, np.stack([working * finished, working * ~finished], axis=1)


def _as_if_working(review: HybridReview) -> Floats:
    """The likelihood of the answers given, which is the posterior under a flat prior."""
    people = review.state.population
    flat = replace(people, switch=people.switch[:, :0], finish=people.finish**0, stop=None)
    state = replace(review.state, population=flat)
    return each_examinee(state, lambda _, posterior: posterior, len(review.fit.nodes))


def _with_guessing(review: HybridReview, working: Floats) -> Floats:
    """Each part of the posterior divided by its prior."""
    fit, cell = review.fit, review.groups.cell
    never = fit.prior[np.arange(len(fit.prior)), review.groups.cell_length]
    switching = (fit.prior.sum(axis=1) - never + 1e-20).astype(np.float32)[cell]
    never = never.astype(np.float32)[cell]
    stayed = (1 - fit.p_switched) / (np.einsum("nq,nq->n", working, never) + 1e-30)
    in_time = working * stayed[:, None].astype(np.float32)
    posterior = each_examinee(review.state, lambda _, posterior: posterior, len(fit.nodes))
    return np.stack([in_time, np.maximum(posterior - in_time * never, 0) / switching], axis=1)


def _from_precision(review: Review) -> tuple[Floats, Floats]:
    """For `time-limit`: a normal likelihood about each estimate, in SDs of the estimates."""
    precision, error = review.persons["precision"], review.persons["precision_se"]
    nodes, spread = np.linspace(-4, 4, 33, dtype=np.float32), precision.std()
    centre = ((precision - precision.mean()) / spread).clip(-4, 4).to_numpy(np.float32)
    distance = (nodes - centre[:, None]) / (error / spread).clip(0.15).to_numpy(np.float32)[:, None]
    return nodes.astype(float), np.exp(-(np.nan_to_num(distance) ** 2) / 2)
