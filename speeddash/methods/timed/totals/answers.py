"""What the late answers of those who used the whole limit say: worked, hurried or guessed."""

from typing import Any

import numpy as np
from scipy.special import softmax

from speeddash.arrays import Floats, Ints
from speeddash.methods.timed.unhurried import ABILITIES, Unhurried

JUDGED = 0.5
"""The share of the test, at its end, whose answers are judged and not calibrated."""
HURRIED = 0.25
"""How far a hurried answer is taken to be from a worked one toward a guess."""
_EVERY = 4


def evidence(unhurried: Unhurried, rows: Ints) -> tuple[Floats, Floats]:
    """Likelihoods over that of working to the end, for some `rows` of `unhurried`.

    Returns:
        (rows, 1, 2, ... items) of guessing the last so many, and (rows,) of hurrying.
    """
    theta, variance = (values[rows, None] for values in unhurried.ability)
    curves, length = (
        unhurried.curves[:, ::_EVERY],
        unhurried.sample.data.length[unhurried.rows][rows],
    )
    worked = softmax(-((ABILITIES[::_EVERY] - theta) ** 2) / 2 / variance, axis=1).astype(
        np.float32
    )
    guessed, hurried = np.ones((2, *worked.shape))
    ratios = []
    for back in range(1, judged(length).max() + 1):
        cell = rows, np.maximum(length - back, 0)
        counts = ((back <= judged(length)) & (unhurried.worth[cell] > 0))[:, None]
        earned, chance = unhurried.earned[cell][:, None], unhurried.guessed[cell][:, None]
        work, guess = (
            np.where(counts, earned * p + (1 - earned) * (1 - p), 1)
            for p in (curves[unhurried.item[cell]], chance)
        )
        worked *= work
        worked /= worked.sum(axis=1, keepdims=True)
        work = np.maximum(work, 1e-3)
        guessed = np.minimum(guessed * guess / work, 1e12)
        hurried *= 1 + HURRIED * (guess / work - 1)
        ratios.append(guessed.astype(np.float32))
    guessing = np.transpose([(worked * ratio).sum(axis=1) for ratio in ratios])
    return guessing, (worked * hurried).sum(axis=1)


def judged(length: Any) -> Any:
    """The number of items judged, on a form or on each of several."""
    return np.ceil(JUDGED * length).astype(int)
