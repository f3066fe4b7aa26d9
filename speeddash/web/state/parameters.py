"""The address's parameters as settings, display choices and a deck. Any can be mistyped."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from speeddash.conditions.minutes import column_of_limits
from speeddash.errors import InputError
from speeddash.examples import EXAMPLES
from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.memo import remembered
from speeddash.methods.method import Setting
from speeddash.methods.registry import METHODS
from speeddash.responses import Responses
from speeddash.review.cost import Cut
from speeddash.review.suitability import Suitability, suitability
from speeddash.review.verdict import Tolerance
from speeddash.settings import Settings, Value
from speeddash.web.state.address import Address
from speeddash.web.state.limits import numbers_after, with_minutes
from speeddash.web.state.typed import parse_cuts, parse_options, parse_passages, parse_scale

Item = TypeVar("Item")

WIDEST_ABILITY = 4.0
MOST_LIMITS = 12
"""A column with more values is not compared unasked."""
GROUP_CUTS, PLANNED_MINUTES = "cut:", "plan_minutes:"
"""Followed by a form's name, and by a section's."""
RECOMMENDATION = ("recommendation", *(f"recommendation:{line}" for line in range(2, 6)))
"""Its lines, of which the first is the headline."""

_suitability = remembered(suitability)


def usual_settings(address: Address, data: Responses, example: str | None) -> Settings:
    """The model and groups of the address, or else those that suit the study. It never fails."""
    usual = EXAMPLES[example].settings if example in EXAMPLES else Settings(by=_compared(data))
    by = address.all("by") if "by" in address else usual.by
    usual = replace(usual, by=tuple(name for name in by if name in data.columns))
    if address.get("model") in METHODS:
        return replace(usual, model=address.get("model"))
    if example in EXAMPLES:
        return usual
    return replace(usual, model=advice(address, data, usual).model)


def advice(address: Address, data: Responses, usual: Settings) -> Suitability:
    """The model that suits the file, with what the address says of its limits."""
    try:
        return _suitability(data, with_minutes(address, data, usual))
    except InputError:
        return _suitability(data, Settings())


def settings_from(address: Address, data: Responses, usual: Settings) -> Settings:
    """Only what the model uses is read, so another model's settings never cause a refit."""
    settings, method = with_minutes(address, data, usual), METHODS[usual.model]
    if "options" in address and "options" in method.uses:
        settings = replace(settings, options=parse_options(address.get("options")))
    if "passages" in address and "passages" in method.uses:
        lengths = parse_passages(address.get("passages"), len(data.items))
        settings = replace(settings, passages=lengths)
    own = tuple((one.name, own_value(address, usual, one)) for one in method.own)
    return replace(settings, own=own)


def own_value(address: Address, usual: Settings, setting: Setting) -> Value:
    """One of a model's own settings: that of the address, if the model can take it."""
    given: Value | None = address.get(setting.flag)
    if isinstance(setting.default, tuple):
        given = address.all(setting.flag)
    elif not setting.choices:
        number = address.number(setting.flag)
        given = number and type(setting.default)(number)
    if setting.flag in address:
        with suppress(InputError):
            return setting.checked(given)
    return dict(usual.own).get(setting.name, setting.default)


def display_from(address: Address, data: Responses) -> Display:
    usual = Tolerance()
    early, last = address.number("early"), address.number("last")
    low, high = address.number("ability_low"), address.number("ability_high")
    ability = (-WIDEST_ABILITY if low is None else low, WIDEST_ABILITY if high is None else high)
    row, items, rapid = (address.number(name) for name in ("row", "plan_items", "rapid"))
    return Display(
        by=address.all("apart") if "apart" in address else None,
        hidden=address.all("hide"),
        section=address.get("section") or None,
        axis=address.get("axis") if address.get("axis") in ("share", "position") else None,
        tolerance=Tolerance(
            usual.early if early is None else _share(early),
            usual.last if last is None else _share(last),
        ),
        ability_range=None if low is None and high is None else (min(ability), max(ability)),
        contours=address.get("surface") == "contours",
        ridge=address.get("ridge") == "shown",
        # The address names a row, never an id: addresses end up in histories and proxies' logs.
        examinee=int(row) - 1 if row and 1 <= row <= len(data.ids) else None,
        subgroup=address.get("subgroup") or None,
        cuts=_cuts(address),
        scale=_or_nothing(parse_scale, address.get("scale")),
        plan_minutes=address.number("plan_minutes"),
        plan_items=None if items is None else round(items),
        section_minutes=tuple(numbers_after(address, PLANNED_MINUTES).items()),
        dropped=tuple(name for name in address.all("drop") if name in data.item_names),
        rapid_seconds=rapid if rapid and rapid > 0 else None,
    )


def deck_from(address: Address, title: str, simulated: bool) -> Deck:
    lines = filter(None, map(address.get, RECOMMENDATION))
    return Deck(title, simulated, address.all("slides"), "\n".join(lines))


def _cuts(address: Address) -> tuple[Cut, ...]:
    names = (name for name in address.values if name == "cut" or name.startswith(GROUP_CUTS))
    return tuple(
        Cut(score, None if name == "cut" else name.removeprefix(GROUP_CUTS))
        for name in names
        for score in _or_nothing(parse_cuts, address.get(name))
    )


def _or_nothing(parse: Callable[[str], tuple[Item, ...]], text: str) -> tuple[Item, ...]:
    """The box that took the text says what is wrong with it, and the other views go on."""
    try:
        return parse(text)
    except InputError:
        return ()


@remembered
def _compared(data: Responses) -> tuple[str, ...]:
    """The time limits, or else the files, where the study has several."""
    named = [name for name in (column_of_limits(data), "file") if name and name in data.columns]
    return tuple(name for name in named if 1 < data.columns[name].nunique() <= MOST_LIMITS)[:1]


def _share(percent: float) -> float:
    return min(max(percent, 0), 100) / 100
