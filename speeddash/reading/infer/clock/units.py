"""The unit of a time: as chosen, as stated, or the only one that makes sense."""

from collections.abc import Sequence

import numpy as np

from speeddash.arrays import Floats
from speeddash.reading.choices import UNITS, Question
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.thresholds import ABSURD, LIMIT_SHARES, TEST_SECONDS
from speeddash.reading.layout import CHOSEN


def choose_unit(
    draft: Draft,
    option: str,
    source: str,
    units: Sequence[str],
    typical: float,
    bounds: tuple[float, float],
    limit: float | None,
) -> tuple[str, str]:
    """The unit and the reason.

    option: the field of `Choices` that sets it.
    units: those that the file leaves open.
    typical: the median total, in the file's unit.
    bounds: the seconds within which that would make sense.
    limit: the seconds usually allowed or used, if they are known.
    """
    if chosen := getattr(draft.choices, option):
        return chosen, CHOSEN
    if len(units) == 1:
        return units[0], "The file says so."
    if limit:
        low, high = (share * limit for share in LIMIT_SHARES)
        if fitting := [unit for unit in units if low <= typical * UNITS[unit] <= high]:
            return fitting[0], "Only this unit fits the limit or the time used."
    fitting = [unit for unit in units if bounds[0] <= typical * UNITS[unit] <= bounds[1]]
    if option == "item_time_unit":
        # Item times are so seldom in minutes that nothing but a limit speaks for them.
        fitting = [unit for unit in fitting if unit != "minutes"]
    if len(fitting) == 1:
        return fitting[0], "In any other unit the test would be far too short or too long."
    raise Question(
        f"The file does not say in what unit {source} is, and more than one could be right. "
        "Which is it?",
        f"Name the unit (option: {option}).",
        {
            f"{unit.capitalize()}: a typical examinee took {_spoken(typical * UNITS[unit])}": {
                option: unit
            }
            for unit in units
            if 1 <= typical * UNITS[unit] <= ABSURD * TEST_SECONDS[1]
        },
    )


def _spoken(seconds: float) -> str:
    unit = next((u for u in ("hours", "minutes") if seconds >= 2 * UNITS[u]), "seconds")
    return f"{seconds / UNITS[unit]:.3g} {unit}"


def usual_limit(limit: Floats | None) -> float | None:
    return float(np.nanmedian(limit)) if limit is not None and np.isfinite(limit).any() else None
