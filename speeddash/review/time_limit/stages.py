"""The time-limit model's three stages: point estimates, bands and tests, and the review."""

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.curves import Curves, not_reached
from speeddash.conditions.groups import form_groups
from speeddash.errors import InputError
from speeddash.inference.binomial import not_reached_draws
from speeddash.methods.time_limit.checks import andersen, mean_squares
from speeddash.methods.time_limit.design import Design
from speeddash.methods.time_limit.items import centred, maximise
from speeddash.methods.time_limit.persons import ESTIMATORS, precision
from speeddash.progress import Progress, silent, stage
from speeddash.responses import Responses
from speeddash.review.suitability import usable_minutes
from speeddash.review.time_limit.review import (
    TimeLimitEstimates,
    TimeLimitReview,
    TimeLimitUncertainty,
)
from speeddash.settings import Settings

SMALLEST_PART = 30
"""Smaller groups are pooled for Andersen's test, whose reference distribution needs numbers."""


def estimate(
    data: Responses, settings: Settings, progress: Progress = silent
) -> TimeLimitEstimates:
    _check(settings)
    minutes = usable_minutes(data, settings, form_groups(data, settings.by))
    whole = _design(data)
    linked = _linked_items(data, whole.of_items(data.included_items))
    design = whole.of_items(linked)
    progress(0.1, "Estimating the difficulties")
    fit = maximise(design)
    sigma, sigma_se = centred(fit, linked)
    progress(0.5, "Scoring unreached items as wrong, to compare")
    ordinary = maximise(design.completed())
    progress(0.9, "Estimating precision")
    persons = np.full((2, len(data.ids)), np.nan)
    persons[:, data.included] = precision(design, sigma, settings.estimator)
    cells, extreme = design.cells, np.zeros(len(data.ids), dtype=bool)
    extreme[data.included] = ((cells.score == 0) | (cells.score == cells.finished))[cells.member]
    infit, infit_se, outfit = mean_squares(design, fit)
    return TimeLimitEstimates(
        sigma=sigma,
        sigma_se=sigma_se,
        ordinary=_aligned(ordinary.sigma, sigma, whole.reached),
        infit=infit,
        infit_se=infit_se,
        outfit=outfit,
        reached=whole.reached,
        right=whole.cell_right.sum(axis=0),
        minutes=minutes,
        precision=persons[0],
        precision_se=persons[1],
        extreme=extreme,
        loglik=float(fit.loglik),
        converged=fit.converged and ordinary.converged,
    )


def quantify(
    data: Responses,
    settings: Settings,
    estimates: TimeLimitEstimates,
    progress: Progress = silent,
) -> TimeLimitUncertainty:
    groups = form_groups(data, settings.by)
    design = _design(data).of_items(np.isfinite(estimates.sigma))
    cells, member = design.cells, groups.member[data.included]
    splits = {
        "score": _halves((cells.score / np.maximum(cells.finished, 1))[cells.member]),
        "speed": _halves((data.reached / estimates.minutes)[data.included]),
        "group": np.where(groups.size[member] < SMALLEST_PART, len(groups.size), member),
    }
    tests = []
    for done, (split, part) in enumerate(splits.items()):
        report = stage(progress, done / 3, (done + 1) / 3, f"Testing the fit by {split}")
        sizes = np.bincount(part)
        if (sizes >= SMALLEST_PART).sum() > 1:
            tests.append(andersen(design, np.nan_to_num(estimates.sigma), part, split, report))
    tested = tuple(test for test in tests if test.df > 0)
    return TimeLimitUncertainty(not_reached_draws(data, groups), tested)


def assemble(
    data: Responses,
    settings: Settings,
    estimates: TimeLimitEstimates,
    uncertainty: TimeLimitUncertainty | None = None,
) -> TimeLimitReview:
    groups = form_groups(data, settings.by)
    blank = not_reached(data, groups)
    draws, tests = (uncertainty.draws, uncertainty.tests) if uncertainty else (None, ())
    curves = Curves(groups, blank, blank, draws)
    return TimeLimitReview(data, settings, groups, curves, estimates, tests)


def warm_up() -> None:
    """Compile or load every kernel."""
    design = Design(np.eye(2, dtype=bool), np.array([[0, 1]]), np.array([0, 0]), np.array([2, 2]))
    precision(design.of_items(design.linked_items()), maximise(design).sigma)


def _check(settings: Settings) -> None:
    if settings.estimator not in ESTIMATORS:
        raise InputError(
            f"There is no estimator '{settings.estimator}'. Choose 'warm' (weighted likelihood) "
            "or 'ml' (maximum likelihood)."
        )
    if not 0 < settings.alpha < np.inf:
        raise InputError(f"The scale parameter alpha must be above zero, not {settings.alpha}.")


def _design(data: Responses) -> Design:
    right, orders = data.by_item(data.right, False), data.orders.astype(np.int64)
    form, finished = data.form.astype(np.int64), data.reached.astype(np.int64)
    return Design(right, orders, form, finished).of_examinees(data.included)


def _linked_items(data: Responses, design: Design) -> Bools:
    linked = design.linked_items()
    if linked.sum() < 2:
        raise InputError(
            "The time-limit model cannot compare these items: it needs examinees with both right "
            "and wrong answers among the items they finished, in more than one pattern. Check "
            "the key, or use the HYBRID model."
        )
    for form in np.flatnonzero(np.bincount(design.form)):
        if not linked[order := data.orders[form][data.orders[form] >= 0]].any():
            raise InputError(
                f"The form that starts with item {data.item_names[order[0]]} cannot be put "
                "on one scale with the rest, because no item that examinees reached links them. "
                "Analyse it on its own, or use the HYBRID model."
            )
    return linked


def _aligned(ordinary: Floats, sigma: Floats, reached: Ints) -> Floats:
    """`ordinary`, moved to agree with `sigma` on the quarter of the items that most reached."""
    known = np.isfinite(sigma)
    anchors = known & (reached >= np.quantile(reached[known], 0.75))
    return np.where(known, ordinary - (ordinary - sigma)[anchors].mean(), np.nan)


def _halves(values: Floats) -> Ints:
    """0 or 1, cut at the median, with the ties on whichever side leaves the halves more even."""
    median = np.median(values)
    sides = (values > median, values >= median)
    return min(sides, key=lambda side: abs(side.mean() - 0.5)).astype(np.int64)
