"""What a reader of the review should know before trusting it."""

from collections.abc import Iterator

import numpy as np

from speeddash.arrays import Bools
from speeddash.conditions.groups import Groups
from speeddash.conditions.passages import propose_passages
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.inference.misfit import items_differ_by_group
from speeddash.methods.chain.estimates import ASSUMED_OPTIONS, Estimates
from speeddash.responses import UNKNOWN_OPTIONS, Note, Responses
from speeddash.settings import Settings

ADVISED_ITEMS, DECISIVE_ITEMS, SMALL_GROUP = 40, 20, 30
STEEPEST = 4.0
_LISTED = 8


def cautions(
    data: Responses, settings: Settings, groups: Groups, design: Design, estimates: Estimates
) -> Iterator[Note]:
    stats, switches = design.classical, estimates.fit.spec.switching
    if not (estimates.fit.converged and estimates.ordinary.converged):
        yield Note(
            "The fit did not converge, so its figures cannot be trusted. Check the key and the "
            "item range, or compare fewer groups.",
            warning=True,
        )
    if (unreached := data.included_items & (stats.answered == 0)).any():
        yield Note(f"Set aside because nobody reached them: {_list(data.item_names, unreached)}.")
    if (constant := data.included_items & ~design.scored & ~unreached).any():
        yield Note(
            "Set aside because everyone got them right, or everyone wrong: "
            f"{_list(data.item_names, constant)}. They keep their positions.",
            warning=True,
        )
    if (negative := design.scored & (stats.item_rest < 0)).any():
        yield Note(
            "These items correlate negatively with the rest of the test: "
            f"{_list(data.item_names, negative)}. Check their key, and exclude any that are "
            "flawed.",
            warning=True,
        )
    if (small := groups.size < SMALL_GROUP).any():
        yield Note(
            f"These groups have fewer than {SMALL_GROUP} examinees, so their curves say little: "
            f"{_list(groups.labels, small)}. Compare fewer groups if you can.",
            warning=True,
        )
    if not switches:
        return
    if (shortest := groups.cell_length.min()) < ADVISED_ITEMS:
        yield Note(
            f"A test of {shortest} items is short for this model: Yamamoto advises "
            f"{ADVISED_ITEMS} or more. Guessing is harder to see, so go by the bands.",
            warning=True,
        )
    if settings.options is None and (data.items["options"].to_numpy() == UNKNOWN_OPTIONS).any():
        yield Note(
            f"The number of answer options is not known, so {ASSUMED_OPTIONS} is assumed. Set it "
            "if the items have another number, or are constructed response."
        )
    if estimates.passages and not settings.passages:
        yield Note(
            "Neighbouring items hang together, as items about one passage do, which can look like "
            f"guessing. Runs of {', '.join(map(str, estimates.passages))} items were allowed for. "
            "Mark the real passages if you know them.",
            warning=True,
        )
    elif not settings.passages and (proposed := propose_passages(data.item_names)):
        yield Note(
            f"The item names suggest passages of {', '.join(map(str, proposed))} items. Mark them "
            "if that is so."
        )


def doubts(data: Responses, design: Design, fit: Calibration) -> Iterator[str]:
    """Reasons for which what the model calls guessing may be something else."""
    if (shortest := design.cell_length.min()) < DECISIVE_ITEMS:
        yield f"With only {shortest} items, guessing cannot be told from hard items."
    if fit.spec.floors and (steep := fit.a > STEEPEST).any():
        yield (
            f"Some items all but determine others ({_list(data.item_names, steep)}), as parts of "
            "one question do, and that can look like guessing. Keep one column for each question."
        )
    if fit.spec.floors and items_differ_by_group(design, fit):
        yield (
            "Even early in the test, some items are easier for one group than for another, and at "
            "the end that can look like guessing. Analyse each group on its own."
        )


def _list(names: tuple[str, ...], chosen: Bools) -> str:
    listed = [names[index] for index in np.flatnonzero(chosen)]
    more = f" and {len(listed) - _LISTED} more" if len(listed) > _LISTED else ""
    return ", ".join(listed[:_LISTED]) + more
