"""The settings that most studies leave alone, each shown only for the models that use it."""

import math

from dash import html
from dash.development.base_component import Component

from speeddash.conditions.passages import propose_passages
from speeddash.errors import InputError
from speeddash.methods.method import Setting
from speeddash.methods.registry import METHODS
from speeddash.web.parts.controls import chips, entry, field, go, number, select
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import (
    GROUP_MINUTES,
    common_minutes,
    known_minutes,
    passage_ranges,
)


def further_settings(page: Page) -> list[Component | None]:
    method = METHODS[page.usual.model]
    return [
        *(_own(page, setting) for setting in method.own),
        _options(page) if "options" in method.uses else None,
        *(_passages(page) if "passages" in method.uses else ()),
        *minutes(page, "bar"),
    ]


def minutes(page: Page, at: str = "view") -> list[Component | None]:
    """The limits as they were understood, to confirm or to correct."""
    address, common = page.address, common_minutes(page.address, page.usual)
    try:
        known = known_minutes(page.data, common)
    except InputError:
        known = {}
    own = [name for name in address.values if name.startswith(GROUP_MINUTES)]
    label = "Minutes allowed"
    values = set(known.values())
    same = next(iter(values)) if len(values) == 1 and not own else math.nan
    columns = {"": page.data.limit_column or "No column"} | {c: c for c in page.data.columns}
    chosen = common.minutes if isinstance(common.minutes, str) else ""
    column = select(
        "Minutes from a column", "minutes_column", columns, chosen, resets=["minutes", *own], at=at
    )
    return [
        number(
            label, "minutes", same, 0.1, unit="for everyone", resets=["minutes_column", *own], at=at
        ),
        _group_minutes(page, known, at) if len(known) > 1 else None,
        column if len(columns) > 1 else None,
    ]


def _group_minutes(page: Page, known: dict[str, float], at: str) -> Component:
    rows, complete = [], True
    for label, usual in known.items():
        value = page.address.number(GROUP_MINUTES + label) or usual
        name, spoken = GROUP_MINUTES + label, f"Minutes for {label}"
        rows.append(number(spoken, name, value, 0.1, unit=label, bare=True, at=at))
        complete = complete and not math.isnan(value)
    hint = "Check that these are right." if complete else "They apply once every group has one."
    return field("Minutes for each group", html.Div(rows, className="notes"), hint)


def _options(page: Page) -> Component:
    hint = (
        "They set the chance of a lucky guess. One number, or one per item; 0 is a written answer."
    )
    return entry("Answer options", "options", page.address.get("options"), "As read", hint=hint)


def _passages(page: Page) -> list[Component | None]:
    label, usual = "Passages", passage_ranges(page.usual.passages)
    text = page.address.get("passages") if "passages" in page.address else usual
    hint = "Items that share a text, by number. Unmarked, a hard last passage can look like haste."
    proposed = passage_ranges(propose_passages(page.data.item_names))
    offer = go(f"Mark {proposed}, as the item names suggest", "small", passages=proposed)
    return [
        entry(label, "passages", text, "Such as 1-8, 9-16", hint=hint),
        offer if proposed not in ("", text) else None,
    ]


def _own(page: Page, one: Setting) -> Component:
    address, usual = page.address, dict(page.usual.own).get(one.name, one.default)
    if isinstance(usual, tuple):
        return chips(one.label, one.flag, dict(one.choices), address.all(one.flag), hint=one.help)
    if isinstance(usual, str):
        return select(one.label, one.flag, dict(one.choices), address.get(one.flag, usual))
    return number(
        one.label, one.flag, address.number(one.flag, usual), low=one.above, hint=one.help
    )
