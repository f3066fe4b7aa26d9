"""Which model suits a file, and why the time-limit model may be unable to answer."""

from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Floats
from speeddash.conditions.groups import Groups, form_groups
from speeddash.conditions.minutes import examinee_minutes
from speeddash.errors import InputError
from speeddash.responses import Responses
from speeddash.settings import Settings

NEARLY_ALL = 0.9
"""With this share of finishers, the number of items finished says next to nothing about speed."""
MOST = 0.5


@dataclass(frozen=True)
class Suitability:
    model: str
    """The model to preselect: "hybrid" or "time-limit"."""
    sentence: str
    refusal: str | None
    """Why the time-limit model cannot answer with these settings, if it cannot."""


def suitability(data: Responses, settings: Settings) -> Suitability:
    """Judge from the blanks and the minutes alone; nothing is fitted."""
    try:
        usable_minutes(data, settings, form_groups(data, settings.by))
        refusal = None
    except InputError as error:
        refusal = str(error)
    finishing = share_finishing(data)
    if finishing >= MOST:
        sentence = (
            f"The HYBRID model suits this file: {finishing:.0%} of examinees answered the last "
            "item, so a lack of time may be hidden in guesses, which this model looks for."
        )
        return Suitability("hybrid", sentence, refusal)
    stopped = f"{1 - finishing:.0%} of examinees stopped before the last item"
    if refusal:
        sentence = (
            f"The HYBRID model can answer for this file as it is. Since {stopped}, the "
            "time-limit model suits it too, once it has the minutes."
        )
        return Suitability("hybrid", sentence, refusal)
    sentence = (
        f"The time-limit model suits this file: {stopped}, so how far each got measures speed."
    )
    return Suitability("time-limit", sentence, None)


def share_finishing(data: Responses) -> float:
    return float((data.reached == data.length)[data.included].mean())


def usable_minutes(data: Responses, settings: Settings, groups: Groups) -> Floats:
    """Each examinee's limit, if the time-limit model can answer; otherwise say why not."""
    finishing = share_finishing(data)
    if finishing >= NEARLY_ALL:
        raise InputError(
            f"The time-limit model measures speed by how far examinees get, but {finishing:.0%} "
            "of them reached the last item. Use the HYBRID model, which finds those who ran out "
            "of time and guessed."
        )
    minutes = examinee_minutes(data, settings, groups)
    unknown = np.flatnonzero(np.isnan(minutes) & data.included)
    if len(unknown):
        whose = "" if np.isnan(minutes).all() else f" for row {unknown[0] + 1:,} of the examinees"
        raise InputError(
            f"The time-limit model needs the time limit, and none is known{whose}. Give the "
            "minutes as a number or a column, or compare groups with labels such as '50 min'. "
            "Or use the HYBRID model, which needs no minutes."
        )
    return minutes
