"""Which model suits a file, and why one may be unable to take it. Nothing is fitted."""

from dataclasses import dataclass, replace

from speeddash.conditions.extra_time import on_standard_time
from speeddash.conditions.sample import Sample, samples
from speeddash.methods import hybrid, time_limit, timed
from speeddash.methods.method import Method
from speeddash.methods.registry import method_named
from speeddash.methods.time_limit.tables import share_finishing
from speeddash.responses import Responses
from speeddash.settings import Settings

MOST = 0.5


@dataclass(frozen=True)
class Suitability:
    model: str
    """The model to preselect."""
    sentence: str


def refusal(data: Responses, settings: Settings) -> str | None:
    """Why the model of `settings` cannot take these responses, if it cannot."""
    method = method_named(settings.model)
    return first_refusal(method, samples(on_standard_time(data), method.settled(settings)))


def first_refusal(method: Method, parts: dict[str, Sample]) -> str | None:
    for name, sample in parts.items():
        if reason := method.refuses(sample):
            return reason if len(parts) == 1 else f"{name}: {reason}"
    return None


def default_model(data: Responses, settings: Settings) -> str:
    """The model that scripts and the command line get unless they name one."""
    if data.time_used is None:
        return hybrid.METHOD.name
    usable = not refusal(data, replace(settings, model=timed.METHOD.name))
    return (timed if usable or not len(data.items) else hybrid).METHOD.name


def suitability(data: Responses, settings: Settings) -> Suitability:
    """The page's advice, from the blanks, the times and the minutes."""
    default, finishing = default_model(data, settings), share_finishing(data)
    if default == timed.METHOD.name:
        sentence = (
            "The timed model suits this file: it weighs the answers, the times and the limit."
        )
        return Suitability(default, sentence)
    if data.time_used is not None:
        reason = refusal(data, replace(settings, model=timed.METHOD.name)) or ""
        return Suitability(default, f"This file has times. {reason.partition(' Or use')[0]}")
    if finishing >= MOST:
        sentence = (
            f"The HYBRID model suits this file: {finishing:.0%} of examinees answered the last "
            "item, so a lack of time may be hidden in guesses, which this model looks for."
        )
        return Suitability(default, sentence)
    stopped = f"{1 - finishing:.0%} of examinees stopped before the last item"
    if refusal(data, replace(settings, model=time_limit.METHOD.name)):
        sentence = (
            f"The HYBRID model can answer for this file as it is. Since {stopped}, the "
            "time-limit model suits it too, once it has the minutes."
        )
        return Suitability(default, sentence)
    sentence = (
        f"The time-limit model suits this file: {stopped}, so how far each got measures speed."
    )
    return Suitability(time_limit.METHOD.name, sentence)
