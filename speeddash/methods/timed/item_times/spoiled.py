"""The answers that say nothing of what an examinee can do, and whether their accuracy agrees."""

import numpy as np
from scipy.special import expit

from speeddash.arrays import Bools, Floats
from speeddash.methods.timed.clock import LEANINGS
from speeddash.methods.timed.item_times.causes import HASTE, SKIPS, Causes
from speeddash.methods.timed.unhurried import Unhurried
from speeddash.responses import ANSWERED

SUSPECT = 0.25
"""An answer is left out of the calibration from this chance that time spoiled it."""
USUAL_TOLL = 0.8, 0.35
"""The prior mean and SD of the accuracy lost to real hurrying, for each share of time saved."""
REAL_ODDS = np.array([0.25, 0.02, 10])[:, None]
"""For each leaning, the prior odds that speeding up near the limit is hurrying."""


def spoiled(causes: Causes) -> Bools:
    """(examinees, positions) the answers to leave out of the calibration."""
    signs, answered = causes.signs, causes.times.status == ANSWERED
    skipping = causes.expected(SKIPS > 0)
    doubt = causes.by_stretch(HASTE > 0) + skipping[:, None] * causes.glanced
    passed = signs.passed & (answered | (causes.passed[0] > SUSPECT)[:, None])
    return signs.ending | passed | (doubt > SUSPECT) | causes.under_way


def hurrying(unhurried: Unhurried, time_saved: Floats) -> tuple[Floats, float]:
    """(leanings, 1) the chance that the speeding up was hurrying, and its expected toll.

    A quicker ending that costs no accuracy has another cause, such as going over the first items.
    """
    (toll, error), (mean, sd) = unhurried.toll(time_saved), USUAL_TOLL
    spread = np.hypot(sd, error)
    evidence = ((toll / error) ** 2 - ((toll - mean) / spread) ** 2) / 2 + np.log(error / spread)
    real = expit((evidence if toll > 0 else min(evidence, 0)) + np.log(REAL_ODDS))
    return real, float(real[0, 0] * max(mean + (toll - mean) * (sd / spread) ** 2, 0))


def forced(causes: Causes, unhurried: Unhurried) -> Floats:
    """(leanings, examinees) the chance that the answer under way when time ran short was a guess.

    Its time looks like work, so only its accuracy shows.
    """
    toll, error = unhurried.toll(causes.under_way)
    return np.clip(toll + 2 * LEANINGS * error, 0, 1) * causes.under_way.any(axis=1) * causes.ending
