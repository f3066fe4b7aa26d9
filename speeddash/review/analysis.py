"""One analysis in stages, so that a page can show the estimates before the intervals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

from speeddash.conditions.extra_time import accommodated, has_extra_time, on_standard_time
from speeddash.conditions.sample import Sample, samples
from speeddash.engine.parallel import serial_blas
from speeddash.errors import InputError
from speeddash.methods.fit import Fit
from speeddash.methods.registry import METHODS, method_named
from speeddash.progress import Progress, silent
from speeddash.responses import Responses
from speeddash.review.review import Review
from speeddash.review.suitability import default_model, first_refusal
from speeddash.settings import Settings

Limit = float | str | Sequence[float]
Results = tuple[Any, ...]
"""What one stage of a method returned, for each sample in turn."""


def analyze(
    data: Responses,
    model: str | None = None,
    by: str | Sequence[str] | None = (),
    options: int | Sequence[int] | None = None,
    minutes: Limit | Mapping[str, Limit] | None = None,
    passages: Sequence[int] | None = None,
    intervals: bool = True,
    *,
    seed: int = 0,
    constraints: str | Sequence[str] | None = None,
    window: int | None = None,
    alpha: float | None = None,
    estimator: str | None = None,
    own: Mapping[str, Any] | None = None,
) -> Review:
    """Fit a model, and review who ran out of time.

    Args:
        data: The result of `speeddash.read`.
        model: "timed", "hybrid", "gradual", "hybrid-1995", "irt" or "time-limit". By default it is
            "timed" where the file has times and the limit is known, and "hybrid" otherwise.
        by: The columns whose levels are compared; several are crossed.
        options: The number of answer options, for all items or for each, with 0 for constructed
            response. By default, as read.
        minutes: The time limit: a number, a column's name, or a number for each group; or a
            mapping from section to any of these. By default, as the file or the labels say.
        passages: Passage lengths in item order; 1 is an item that stands alone.
        intervals: False gives point estimates only: the bands are NaN, and there is no verdict.
        seed: Of every simulation and draw.
        constraints: For "hybrid-1995": any of "beta" and "linear-mean".
        window: For "hybrid-1995": the number of late switch points; 20 by default.
        alpha: For "time-limit": the scale parameter; 1 by default.
        estimator: For "time-limit": "warm" (the default) or "ml".
        own: By name, the settings of a model that you have registered yourself.

    Returns:
        A `Review`, whose `curve`, `items`, `persons` and `summary` hold the results.

    Raises:
        InputError: The settings do not fit the data, or the model cannot take it.
    """
    if not isinstance(data, Responses):
        raise InputError("analyze() takes the result of speeddash.read(). Read the data first.")
    named = {"constraints": constraints, "window": window, "alpha": alpha, "estimator": estimator}
    own = {name: value for name, value in named.items() if value is not None} | dict(own or {})
    settings = Settings.of(
        by=by, options=options, minutes=minutes, passages=passages, own=own, seed=seed
    )
    return reviewed(
        data, replace(settings, model=model or default_model(data, settings)), intervals
    )


def reviewed(data: Responses, settings: Settings, intervals: bool = True) -> Review:
    """All stages in one go, except that the third is left until someone asks for its tables."""
    parts = _samples(data, settings)
    estimates = _estimate(parts, silent)
    uncertainty = _quantify(parts, estimates, silent) if intervals else None
    return _review(data, settings, parts, estimates, uncertainty)


def estimate(data: Responses, settings: Settings, progress: Progress = silent) -> Results:
    """The first stage: point estimates."""
    return _estimate(_samples(data, settings), progress)


def quantify(
    data: Responses, settings: Settings, estimates: Results, progress: Progress = silent
) -> Results:
    """The second stage: intervals and tests."""
    return _quantify(_samples(data, settings), estimates, progress)


def diagnose(data: Responses, settings: Settings, estimates: Results) -> Results:
    """The third stage: item fit and the other models, which no verdict waits for."""
    review = _review(data, settings, _samples(data, settings), estimates, None)
    tables = ((fit.scale and fit.scale.item_fit, fit.models) for fit in review.fits.values())
    with serial_blas():
        return tuple(tuple(table() if table else None for table in pair) for pair in tables)


def assemble(
    data: Responses,
    settings: Settings,
    estimates: Results,
    uncertainty: Results | None = None,
    diagnostics: Results | None = None,
) -> Review:
    """The review, from the results of the stages that have run so far."""

    def diagnosed(fit: Fit, tables: Any) -> Fit:
        item_fit, models = (None if table is None else table.copy for table in tables)
        scale = fit.scale and replace(fit.scale, item_fit=item_fit)
        return replace(fit, scale=scale, models=models)

    review = _review(data, settings, _samples(data, settings), estimates, uncertainty)
    fits = map(diagnosed, review.fits.values(), diagnostics or repeat((None, None)))
    return replace(review, fits=dict(zip(review.fits, fits, strict=True)))


def warm_up() -> None:
    """Compile every kernel, or load it from disk."""
    with serial_blas():
        for method in METHODS.values():
            method.warm_up()


def _estimate(parts: list[Sample], progress: Progress) -> Results:
    method = method_named(parts[0].settings.model)
    with serial_blas():
        return tuple(map(method.estimate, parts, _shared(progress, len(parts))))


def _quantify(parts: list[Sample], estimates: Results, progress: Progress) -> Results:
    method = method_named(parts[0].settings.model)
    with serial_blas():
        return tuple(map(method.quantify, parts, estimates, _shared(progress, len(parts))))


def _review(
    data: Responses,
    settings: Settings,
    parts: list[Sample],
    estimates: Results,
    uncertainty: Results | None,
) -> Review:
    method = method_named(settings.model)
    fits = list(map(method.fit, parts, estimates, uncertainty or repeat(None)))
    names, extra = list(data.sections), None
    if beside := fits[len(names) :]:
        first = beside[0].sample
        extra = Review(first.data, first.settings, dict(zip(_extra(data), beside, strict=True)))
    own = dict(zip(names, fits, strict=False))
    if len(own) == 1:
        return Review(parts[0].data, parts[0].settings, own, extra)
    return Review(on_standard_time(data), method.settled(settings), own, extra)


def _samples(data: Responses, settings: Settings) -> list[Sample]:
    """Each section on standard time, and then each that anyone sat with extra time."""
    method = method_named(settings.model)
    standard = samples(on_standard_time(data), method.settled(settings))
    if reason := first_refusal(method, standard):
        raise InputError(reason)
    extra = [accommodated(data.sections[name], standard[name]) for name in _extra(data)]
    # A model that cannot take those with extra time still gives its verdict on the rest.
    return [*standard.values(), *(() if any(map(method.refuses, extra)) else extra)]


def _extra(data: Responses) -> list[str]:
    if on_standard_time(data) is data:
        return []
    return [name for name, section in data.sections.items() if has_extra_time(section).any()]


def _shared(progress: Progress, parts: int) -> Iterator[Progress]:
    """Each part reports an equal stretch of the whole."""

    def stretch(part: int) -> Progress:
        return lambda done, text: progress((part + done) / parts, text)

    return map(stretch, range(parts))
