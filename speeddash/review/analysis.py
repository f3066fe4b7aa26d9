"""One analysis in three stages, so that a page can show the estimates before the intervals."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from speeddash.engine.parallel import serial_blas
from speeddash.errors import InputError
from speeddash.progress import Progress, silent
from speeddash.reading import Responses, read
from speeddash.review import estimates as hybrid_estimates
from speeddash.review import hybrid
from speeddash.review import uncertainty as hybrid_uncertainty
from speeddash.review.review import Review
from speeddash.review.time_limit import stages as time_limit
from speeddash.settings import Settings
from speeddash.simulation.hybrid import draw_items, gradual, simulate

Estimates = hybrid_estimates.Estimates | time_limit.TimeLimitEstimates
Uncertainty = hybrid_uncertainty.Uncertainty | time_limit.TimeLimitUncertainty


def _source_digest() -> str:
    digest = hashlib.sha256()
    for layer in ("conditions", "engine", "inference", "methods"):
        for file in sorted((Path(__file__).parents[1] / layer).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


ENGINE_VERSION = _source_digest()
"""Changes with the code that makes the numbers, so that no cached fit outlives it."""


def analyze(
    data: Responses,
    model: str = "hybrid",
    by: str | Sequence[str] | None = (),
    options: int | Sequence[int] | None = None,
    minutes: float | str | Sequence[float] | None = None,
    passages: Sequence[int] | None = None,
    intervals: bool = True,
    **more: Any,
) -> Review:
    """Fit a model to the result of `read`. The arguments, and `more`, are those of `Settings`.

    With `intervals=False` the bands are NaN and no test is run.
    """
    if not isinstance(data, Responses):
        raise InputError("analyze() takes the result of speeddash.read(). Read the data first.")
    given = {"by": by or (), "options": options, "minutes": minutes, "passages": passages} | more
    for name in {"by", "constraints"} & set(given):
        given[name] = [given[name]] if isinstance(given[name], str) else given[name]
    settings = Settings(model, **{name: _plain(value) for name, value in given.items()})
    estimates = estimate(data, settings)
    return assemble(
        data, settings, estimates, quantify(data, settings, estimates) if intervals else None
    )


def estimate(data: Responses, settings: Settings, progress: Progress = silent) -> Estimates:
    stage = time_limit.estimate if settings.model == "time-limit" else hybrid_estimates.estimate
    with serial_blas():
        return stage(data, settings, progress)


def quantify(
    data: Responses, settings: Settings, estimates: Estimates, progress: Progress = silent
) -> Uncertainty:
    with serial_blas():
        if isinstance(estimates, time_limit.TimeLimitEstimates):
            return time_limit.quantify(data, settings, estimates, progress)
        return hybrid_uncertainty.quantify(data, settings, estimates, progress)


def assemble(
    data: Responses, settings: Settings, estimates: Any, uncertainty: Any = None
) -> Review:
    """From the results of `estimate` and, if it has run, of `quantify`."""
    stage = time_limit.assemble if settings.model == "time-limit" else hybrid.assemble
    return stage(data, settings, estimates, uncertainty)


def warm_up() -> None:
    """Compile every kernel, or load it from disk."""
    rng = np.random.default_rng(0)
    study = simulate(rng, 60, draw_items(rng, 8), gradual(8, 0.3))
    analyze(read(study.frame()), intervals=False)
    time_limit.warm_up()


def _plain(value: Any) -> Any:
    """Arrays and lists as tuples, and numpy's numbers as Python's, so that settings can be keys."""
    if np.ndim(value):
        return tuple(_plain(each) for each in value)
    return value.item() if isinstance(value, np.generic) else value
