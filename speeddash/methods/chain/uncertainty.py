"""The second stage for `irt` and the HYBRID models: intervals, tests and the other models."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from speeddash.arrays import Floats
from speeddash.conditions.curves import DRAWS
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate, group_means, item_parameters, restore, roughened
from speeddash.engine.model import State
from speeddash.engine.replicate import replicate
from speeddash.inference.binomial import not_reached_draws
from speeddash.inference.guessing import MOST_EXAMINEES, NULL, GuessingTest, guessing_test
from speeddash.inference.information import Information, information
from speeddash.inference.profile import Bands, bands
from speeddash.methods.chain.cautions import doubts
from speeddash.methods.chain.comparison import Comparison, compare_models
from speeddash.methods.chain.estimates import Estimates, lay_out, spec
from speeddash.progress import Progress, silent, stage
from speeddash.settings import Settings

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
    comparison: tuple[Comparison, ...]
    false_alarms: Floats | None
    """(cells, longest form) what `hybrid-1995` reports when nobody guesses."""
    profile_points: int
    failed_points: int


def quantify(sample: Sample, estimates: Estimates, progress: Progress = silent) -> Uncertainty:
    data, settings, groups, fit = sample.data, sample.settings, sample.groups, estimates.fit
    design = lay_out(sample, estimates.passages)
    watch = stage(progress, 0, 0.25, "Measuring the uncertainty")
    curvature = measure(restore(design, spec(settings), fit), watch)
    watch = stage(progress, 0.25, 0.5, "Testing whether anyone guessed")
    guessing = guessing_test(design, estimates.ordinary, fit, watch)

    draws, points, failed = not_reached_draws(data, groups), 0, 0
    if settings.model != "irt":
        band = bands(curvature, DRAWS, stage(progress, 0.5, 0.8, "Drawing the bands"))
        points, failed = band.points, band.failed
        if settings.model == "hybrid":
            shown = guessing.found and not any(doubts(data, design, fit))
            draws = _hybrid_draws(band, draws, sample.not_reached, shown)
        else:
            draws = draws + (1 - draws) * _draws(band)

    watch = stage(progress, 0.8, 1, "Comparing the models")
    published = settings.model == "hybrid-1995"
    means = curvature.covariance_of(group_means)
    return Uncertainty(
        draws=draws.astype(np.float32),
        item_errors=item_errors(curvature),
        mean_errors=np.sqrt(np.diag(means)),
        ability_p_value=_equal_means(fit.mean, means),
        guessing=guessing,
        comparison=compare_models(design, settings, estimates, watch),
        false_alarms=_false_alarms(design, settings, fit, progress) if published else None,
        profile_points=points,
        failed_points=failed,
    )


def measure(state: State, watch: Callable[[float], None] = lambda done: None) -> Information:
    return information(roughened(state, watch), watch)


def item_errors(curvature: Information) -> Floats:
    """(a and b, items) standard errors."""
    covariance = curvature.covariance_of(lambda model, x: np.nan_to_num(item_parameters(model, x)))
    errors = np.sqrt(np.diag(covariance)).reshape(2, -1)
    return np.where(curvature.state.model.design.scored, errors, np.nan)


def _draws(band: Bands) -> Floats:
    """Two-piece normal, so that the middle 95% at every position is the band."""
    # A hair beyond, so that a band which reaches zero gives an interval that does.
    scores = 1.0001 * band.scores / (np.quantile(band.scores, 0.975, axis=0, method="lower") + 1e-9)
    width = np.where(scores > 0, band.high - band.share, band.share - band.low)
    return np.clip(band.share + scores * width, 0, 1)


def _hybrid_draws(band: Bands, blank_draws: Floats, blanks: Floats, guessing: bool) -> Floats:
    """The band holds at least the blanks; unless the test found guessing, it allows for no more."""
    least, most = np.quantile(blank_draws, [0.025, 0.975], axis=0)
    low = np.maximum(band.low, least) if guessing else least
    share = np.maximum(band.share, blanks)
    draws = _draws(replace(band, share=share, low=low, high=np.maximum(band.high, most)))
    if not guessing:  # so that pooled curves and differences allow for it too
        draws[np.argsort(draws.sum(axis=(1, 2)))[: round(0.03 * DRAWS)]] = least
    return draws


def _equal_means(mean: Floats, covariance: Floats) -> float:
    if len(mean) == 1:
        return float("nan")
    contrast = np.diff(np.eye(len(mean)), axis=0)
    gaps = contrast @ mean
    return float(
        chdtrc(len(gaps), gaps @ np.linalg.solve(contrast @ covariance @ contrast.T, gaps))
    )


def _false_alarms(
    design: Design, settings: Settings, fit: Calibration, progress: Progress
) -> Floats:
    """The same items, with the floor that they show, taken by examinees who never guess."""
    watch = stage(progress, 1, 1, "Simulating an unspeeded test")
    design, rng = design.sample(MOST_EXAMINEES), np.random.default_rng(0)
    null = calibrate(design, NULL, fit, watch)
    studies = (replicate(design, null, rng) for _ in range(_UNSPEEDED_STUDIES))
    fits = [calibrate(study, spec(settings), None, watch) for study in studies]
    return np.mean([fit.affected for fit in fits], axis=0)
