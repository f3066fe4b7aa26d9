"""The first stage: point estimates."""

from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.passages import passage_of_items
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate
from speeddash.engine.model import Spec
from speeddash.errors import InputError
from speeddash.inference.misfit import dependence
from speeddash.memo import remembered
from speeddash.progress import Progress, silent, stage
from speeddash.responses import CONSTRUCTED, UNKNOWN_OPTIONS

FEWEST_ITEMS, FEWEST_EXAMINEES = 5, 20
ASSUMED_OPTIONS = 4


@dataclass(frozen=True, eq=False)
class Estimates:
    fit: Calibration
    ordinary: Calibration
    """The same item curve with nobody switching."""
    passages: tuple[int, ...] | None
    """Those allowed for: as declared, and as found in the answers."""


def estimate(spec: Spec, sample: Sample, progress: Progress = silent) -> Estimates:
    """A model with floors also looks for passages, where none are declared."""
    design = lay_out(sample, sample.settings.passages)
    first = _fit(spec, sample, sample.settings.passages, progress)
    declared = sample.settings.passages or (design.passage >= 0).any()
    if not spec.floors or declared:
        return first
    found = dependence(design, first.fit)
    if not found.shown or max(lengths := found.passages()) in (1, len(design.scored)):
        return first
    return _fit(spec, sample, lengths, progress)


@remembered
def lay_out(sample: Sample, passages: tuple[int, ...] | None) -> Design:
    """With the passages given, or else those of the table of items."""
    data = sample.data
    passage = passage_of_items(passages, len(data.items)) if passages else data.items["passage"]
    design = Design.of(data, sample.groups, chance_of_guess(sample), np.asarray(passage))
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


def chance_of_guess(sample: Sample) -> Floats:
    options, read = sample.settings.options, sample.data.items["options"].to_numpy()
    if options is None:
        counts = np.where(read == UNKNOWN_OPTIONS, ASSUMED_OPTIONS, read)
    elif isinstance(options, int):
        counts = np.where(read == CONSTRUCTED, CONSTRUCTED, options)
    else:
        counts = np.array(options)
    return (counts != CONSTRUCTED) / np.maximum(counts, 1)


def _fit(
    spec: Spec, sample: Sample, passages: tuple[int, ...] | None, progress: Progress
) -> Estimates:
    design, watch = lay_out(sample, passages), stage(progress, 0.05, 0.3, "Calibrating the items")
    ordinary = calibrate(design, replace(spec, switching=None), None, watch)
    if not spec.switching:
        return Estimates(ordinary, ordinary, passages)
    watch = stage(progress, 0.3, 1, "Finding who ran out of time")
    return Estimates(calibrate(design, spec, ordinary, watch), ordinary, passages)
