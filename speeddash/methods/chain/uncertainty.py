"""The second stage: intervals and tests."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate, restore
from speeddash.engine.model import State
from speeddash.engine.replicate import replicate
from speeddash.inference.binomial import not_reached_draws
from speeddash.inference.draws import curve_draws
from speeddash.inference.errors import item_errors, mean_errors
from speeddash.inference.guessing import MOST_EXAMINEES, NULL, GuessingTest, guessing_test
from speeddash.inference.information import Information, information
from speeddash.inference.profile import bands, roughened
from speeddash.inference.sampling import Sampling, sampling
from speeddash.methods.chain.estimates import Estimates, lay_out
from speeddash.progress import Progress, silent, stage

_UNSPEEDED_STUDIES = 3


@dataclass(frozen=True, eq=False)
class Uncertainty:
    draws: Floats
    """(DRAWS, cells, longest form) of the share affected."""
    item_errors: Floats
    """(a and b, items)."""
    mean_errors: Floats
    """(groups,) of mean ability."""
    ability_p_value: float
    """Wald test that the groups' mean abilities are equal; NaN for one group."""
    guessing: GuessingTest
    false_alarms: Floats | None
    """(cells, longest form) what a model without floors reports when nobody guesses."""
    profile_points: int
    failed_points: int


def quantify(sample: Sample, estimates: Estimates, progress: Progress = silent) -> Uncertainty:
    fit, design, seed = estimates.fit, lay_out(sample, estimates.passages), sample.settings.seed
    rng = np.random.default_rng(seed)
    watch = stage(progress, 0, 0.25, "Measuring the uncertainty")
    measured = measure(restore(design, fit), rng, watch)
    watch = stage(progress, 0.25, 0.5, "Testing whether anyone guessed")
    guessing = guessing_test(design, estimates.ordinary, fit, rng, watch)

    draws, points, failed = not_reached_draws(sample.data, sample.groups, seed), 0, 0
    if fit.spec.switching:
        band = bands(*measured, rng, stage(progress, 0.5, 1, "Drawing the bands"))
        draws, points, failed = (
            curve_draws(band, sample.not_reached, draws),
            band.points,
            band.failed,
        )

    mistakes_luck = fit.spec.switching and not fit.spec.floors
    return Uncertainty(
        draws,
        item_errors(*measured),
        *mean_errors(*measured),
        guessing=guessing,
        false_alarms=_false_alarms(design, fit, rng, progress) if mistakes_luck else None,
        profile_points=points,
        failed_points=failed,
    )


def measure(
    state: State, rng: np.random.Generator, watch: Callable[[float], None] = lambda done: None
) -> tuple[Information, Sampling | None]:
    curvature = information(roughened(state, watch), rng, watch)
    return curvature, sampling(curvature, rng)


def _false_alarms(
    design: Design, fit: Calibration, rng: np.random.Generator, progress: Progress
) -> Floats:
    """The same items, with the floor that they show, taken by examinees who never guess."""
    watch = stage(progress, 1, 1, "Simulating an unspeeded test")
    design = design.sample(MOST_EXAMINEES, rng)
    null = calibrate(design, NULL, fit, watch)
    studies = (replicate(design, null, rng) for _ in range(_UNSPEEDED_STUDIES))
    return np.mean([calibrate(one, fit.spec, None, watch).affected for one in studies], axis=0)
