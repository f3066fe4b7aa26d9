"""The first stage for `irt` and the HYBRID models: point estimates."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.passages import passage_of_items
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.codes import codes_of
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate
from speeddash.engine.model import Spec
from speeddash.errors import InputError
from speeddash.inference.misfit import dependence
from speeddash.progress import Progress, silent, stage
from speeddash.reading import read
from speeddash.responses import CONSTRUCTED, UNKNOWN_OPTIONS, Responses
from speeddash.settings import Settings
from speeddash.simulation.hybrid import draw_items, gradual, simulate

FEWEST_ITEMS, FEWEST_EXAMINEES = 5, 20
ASSUMED_OPTIONS = 4


@dataclass(frozen=True, eq=False)
class Estimates:
    fit: Calibration
    ordinary: Calibration
    """The same item curve with nobody switching."""
    passages: tuple[int, ...] | None
    """Those allowed for: as declared, and as found in the answers."""


def estimate(sample: Sample, progress: Progress = silent) -> Estimates:
    data, settings = sample.data, sample.settings
    design = lay_out(sample, settings.passages)
    first = _fit(design, settings, settings.passages, progress)
    if settings.model != "hybrid" or settings.passages:
        return first
    found = dependence(design, first.fit)
    if not found.shown or max(lengths := found.passages()) in (1, len(data.items)):
        return first
    design = replace(design, passage=passage_of_items(lengths, len(data.items)))
    return _fit(design, settings, lengths, progress)


def spec(settings: Settings) -> Spec:
    return Spec(settings.model, **dict[str, Any](settings.own))


def warm_up() -> None:
    rng = np.random.default_rng(0)
    study = simulate(rng, 60, draw_items(rng, 8), gradual(8, 0.3))
    estimate(Sample(read(study.frame()), Settings()))


def lay_out(sample: Sample, passages: tuple[int, ...] | None) -> Design:
    """Items that everyone got right, or everyone wrong, keep their position but are not scored."""
    data, groups = sample.data, sample.groups
    last = groups.cell_length - 1
    design = Design(
        codes=codes_of(data),
        forms=tuple(order[order >= 0].astype(np.int64) for order in data.orders),
        form=data.form,
        reached=data.reached,
        cell=groups.cell,
        cell_group=groups.cell_group,
        cell_length=groups.cell_length,
        blanks_as_wrong=sample.not_reached[np.arange(len(last)), last] == 0,
        n_groups=len(groups.levels),
        longest=int(groups.cell_length.max()),
        scored=data.included_items,
        chance=_chance(data, sample.settings.options),
        passage=passage_of_items(passages, len(data.items)),
    ).without_constant_items()
    if len(design.examinees) < FEWEST_EXAMINEES:
        raise InputError(
            f"Only {len(design.examinees)} examinees have answers, and a model needs at least "
            f"{FEWEST_EXAMINEES}. Add more examinees; a few hundred give a useful answer."
        )
    if design.scored.sum() < FEWEST_ITEMS:
        raise InputError(
            f"Only {design.scored.sum()} items have both right and wrong answers, and a model "
            f"needs at least {FEWEST_ITEMS}. Check the item range and the key."
        )
    return design


def _chance(data: Responses, options: int | tuple[int, ...] | None) -> Floats:
    if options is None:
        counts = np.where(
            data.items["options"].to_numpy() == UNKNOWN_OPTIONS,
            ASSUMED_OPTIONS,
            data.items["options"].to_numpy(),
        )
    elif isinstance(options, int):
        counts = np.where(data.items["options"].to_numpy() == CONSTRUCTED, CONSTRUCTED, options)
    else:
        counts = np.array(options)
    return (counts != CONSTRUCTED) / np.maximum(counts, 1)


def _fit(
    design: Design, settings: Settings, passages: tuple[int, ...] | None, progress: Progress
) -> Estimates:
    model = spec(settings)
    watch = stage(progress, 0.05, 0.3, "Calibrating the items")
    ordinary = calibrate(design, replace(model, switches=False), None, watch)
    if settings.model == "irt":
        return Estimates(ordinary, ordinary, passages)
    watch = stage(progress, 0.3, 1, "Finding who ran out of time")
    return Estimates(calibrate(design, model, ordinary, watch), ordinary, passages)
