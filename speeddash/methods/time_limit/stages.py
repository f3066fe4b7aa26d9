"""The time-limit model's two stages: point estimates, and then bands and tests."""

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.sample import Sample
from speeddash.errors import InputError
from speeddash.inference.binomial import not_reached_draws
from speeddash.methods.time_limit.checks import andersen, mean_squares
from speeddash.methods.time_limit.design import Design
from speeddash.methods.time_limit.items import centred, maximise
from speeddash.methods.time_limit.persons import precision
from speeddash.methods.time_limit.tables import (
    TimeLimitEstimates,
    TimeLimitUncertainty,
    share_finishing,
)
from speeddash.progress import Progress, silent, stage
from speeddash.responses import Responses

NEARLY_ALL = 0.9
"""With this share of finishers, the number of items finished says next to nothing about speed."""
SMALLEST_PART = 30
"""Smaller groups are pooled for Andersen's test, whose reference distribution needs numbers."""


def refusal(sample: Sample) -> str | None:
    data, instead = sample.data, "Use the HYBRID model"
    if (data.items["steps"] > 1).any():
        return f"The time-limit model takes right or wrong only, not partial credit. {instead}."
    if data.order in ("lost", "adaptive"):
        return f"The time-limit model needs a fixed order of testing that is known. {instead}."
    if (finishing := share_finishing(data)) >= NEARLY_ALL:
        return (
            f"The time-limit model measures speed by how far examinees get, but {finishing:.0%} "
            f"of them reached the last item. {instead}, which finds those who ran out of time "
            "and guessed."
        )
    if len(unknown := np.flatnonzero(np.isnan(sample.minutes) & data.included)):
        everyone = np.isnan(sample.minutes).all()
        whose = "" if everyone else f" for row {unknown[0] + 1:,} of the examinees"
        return (
            f"The time-limit model needs the time limit, and none is known{whose}. Give the "
            "minutes as a number or a column, or compare groups with labels such as '50 min'. "
            "Or use the HYBRID model, which needs no minutes."
        )
    return None


def estimate(sample: Sample, progress: Progress = silent) -> TimeLimitEstimates:
    data = sample.data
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
    persons[:, data.included] = precision(design, sigma, sample.settings["estimator"])
    cells, extreme = design.cells, np.zeros(len(data.ids), dtype=bool)
    extreme[data.included] = ((cells.score == 0) | (cells.score == cells.finished))[cells.member]
    used = np.nan * sample.minutes if data.time_used is None else data.time_used.to_numpy() / 60
    timed = (data.reached == data.length) & (used > 0) & (used < sample.minutes)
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
        minutes=np.where(timed, used, sample.minutes),
        timed=timed,
        precision=persons[0],
        precision_se=persons[1],
        extreme=extreme,
        loglik=float(fit.loglik),
        converged=fit.converged and ordinary.converged,
    )


def quantify(
    sample: Sample, estimates: TimeLimitEstimates, progress: Progress = silent
) -> TimeLimitUncertainty:
    data, groups = sample.data, sample.groups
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
    return TimeLimitUncertainty(not_reached_draws(data, groups, sample.settings.seed), tested)


def warm_up() -> None:
    """Compile or load every kernel."""
    design = Design(np.eye(2, dtype=bool), np.array([[0, 1]]), np.array([0, 0]), np.array([2, 2]))
    precision(design.of_items(design.linked_items()), maximise(design).sigma)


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
