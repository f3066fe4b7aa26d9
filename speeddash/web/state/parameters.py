"""The address's parameters as settings and display choices. Any of them can be mistyped."""

import re
from dataclasses import replace

import numpy as np

from speeddash.conditions.groups import form_groups
from speeddash.conditions.minutes import column_of_limits, group_minutes
from speeddash.errors import InputError
from speeddash.examples import EXAMPLES
from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.memo import remembered
from speeddash.methods.registry import METHODS
from speeddash.responses import Responses
from speeddash.review.suitability import suitability
from speeddash.review.verdict import Tolerance
from speeddash.settings import Settings
from speeddash.web.state.address import Address

WIDEST_ABILITY = 4.0
GROUP_MINUTES = "minutes:"
"""Followed by a group's label, names that group's own limit."""


def usual_settings(address: Address, data: Responses, example: str | None) -> Settings:
    """The model and groups of the address, or else those that suit the study."""
    usual = EXAMPLES[example].settings if example in EXAMPLES else _suited(data)
    by = address.all("by") if "by" in address else usual.by
    model = address.get("model")
    return replace(
        usual,
        model=model if model in METHODS else usual.model,
        by=tuple(name for name in by if name in data.columns),
    )


def settings_from(address: Address, data: Responses, usual: Settings) -> Settings:
    """Only what the model uses is read, so another model's settings never cause a refit."""
    settings = replace(usual, minutes=_minutes(address, data, usual))
    method = METHODS[settings.model]
    if "options" in address and "options" in method.uses:
        settings = replace(settings, options=parse_options(address.get("options")))
    if "passages" in address and "passages" in method.uses:
        lengths = parse_passages(address.get("passages"), len(data.items))
        settings = replace(settings, passages=lengths)
    own = dict(usual.own)
    for one in (one for one in method.own if one.flag in address):
        chosen = tuple(name for name in one.choices if name in address.all(one.flag))
        if isinstance(one.default, tuple):
            own[one.name] = chosen
        elif chosen:
            own[one.name] = chosen[0]
        elif not one.choices and (number := address.number(one.flag)) is not None:
            own[one.name] = type(one.default)(number)
    return method.settled(replace(settings, own=tuple(own.items())))


def display_from(address: Address, data: Responses) -> Display:
    usual = Tolerance()
    early, last = address.number("early"), address.number("last")
    low, high = address.number("ability_low"), address.number("ability_high")
    ability = (-WIDEST_ABILITY if low is None else low, WIDEST_ABILITY if high is None else high)
    row, items = address.number("row"), address.number("plan_items")
    return Display(
        by=address.all("apart") if "apart" in address else None,
        hidden=address.all("hide"),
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
        cut_score=address.number("cut"),
        plan_minutes=address.number("plan_minutes"),
        plan_items=None if items is None else round(items),
    )


def deck_from(address: Address, title: str, simulated: bool) -> Deck:
    return Deck(title, simulated, address.all("slides"), address.get("recommendation"))


def parse_options(text: str) -> int | tuple[int, ...] | None:
    words = text.replace(",", " ").replace(";", " ").split()
    if not all(word.isdecimal() for word in words):
        raise InputError(
            f"The answer options read “{text}”. Under More settings, type one whole number for all "
            "items, such as 4, or one for each item, with 0 for a written answer."
        )
    counts = tuple(map(int, words))
    return counts[0] if len(counts) == 1 else counts or None


def parse_passages(text: str, n_items: int) -> tuple[int, ...] | None:
    """Ranges of item numbers, such as "1-8, 12-20", as lengths. Other items stand alone."""
    lengths: list[int] = []
    ranges = []
    for part in filter(str.strip, re.split(r"[,;]", text)):
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-\u2013:]|to)\s*(\d{1,9})\s*", part)
        ranges.append((int(found[1]), int(found[2]), part) if found else (0, 0, part))
    for first, last, part in sorted(ranges):
        if not sum(lengths) < first <= last <= n_items:
            raise InputError(
                f"“{part.strip()}” does not mark a passage. Under More settings, give each one's "
                f"first and last item, such as 1-8, 9-16, from 1 to {n_items} and without overlap."
            )
        lengths += [1] * (first - 1 - sum(lengths)) + [last - first + 1]
    return (*lengths, *[1] * (n_items - sum(lengths))) if lengths else None


def passage_ranges(lengths: tuple[int, ...] | None) -> str:
    """The reverse of `parse_passages`."""
    spans = zip(lengths or (), np.cumsum(lengths or ()), strict=True)
    return ", ".join(f"{last - length + 1}-{last}" for length, last in spans if length > 1)


@remembered
def known_minutes(data: Responses, settings: Settings) -> dict[str, float]:
    """Each group's limit, NaN where it is unknown."""
    groups = form_groups(data, settings.by)
    return dict(zip(groups.labels, group_minutes(data, settings, groups).tolist(), strict=True))


def common_minutes(address: Address, usual: Settings) -> Settings:
    """With the minutes that the address gives for everyone: a number, or a column."""
    given = address.number("minutes") or address.get("minutes_column") or usual.minutes
    return replace(usual, minutes=given)


def _minutes(
    address: Address, data: Responses, usual: Settings
) -> float | str | tuple[float, ...] | None:
    """Limits typed for single groups apply once every group has one."""
    common = common_minutes(address, usual)
    if not any(name.startswith(GROUP_MINUTES) for name in address.values):
        return common.minutes
    known = known_minutes(data, common)
    each = tuple(address.number(GROUP_MINUTES + label) or known[label] for label in known)
    return common.minutes if np.isnan(each).any() else each


@remembered
def _suited(data: Responses) -> Settings:
    """Compare the time limits, or else the files, where the study has several."""
    named = [name for name in (column_of_limits(data), "file") if name and name in data.columns]
    varied = [name for name in named if 1 < data.columns[name].nunique() <= 12]
    settings = Settings(by=tuple(varied[:1]))
    return replace(settings, model=suitability(data, settings).model)


def _share(percent: float) -> float:
    return min(max(percent, 0), 100) / 100
