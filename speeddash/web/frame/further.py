"""The settings that most studies leave alone, each shown only for the models that use it."""

import math

from dash import html
from dash.development.base_component import Component

from speeddash.conditions.passages import propose_passages
from speeddash.errors import InputError
from speeddash.web.parts.controls import chips, entry, field, go, number, select
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import (
    GROUP_MINUTES,
    common_minutes,
    known_minutes,
    passage_ranges,
)

CONSTRAINT_NAMES = {"beta": "Smooth switch points", "linear-mean": "Ability on a line"}
ESTIMATOR_NAMES = {"warm": "Weighted likelihood", "ml": "Maximum likelihood"}


def further_settings(page: Page) -> list[Component | None]:
    model = page.usual.model
    if model == "time-limit":
        return [*minutes(page, "bar"), *_time_limit(page)]
    published = _published(page) if model == "hybrid-1995" else []
    return [*published, _options(page), *_passages(page), *minutes(page, "bar")]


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


def _published(page: Page) -> list[Component]:
    address = page.address
    hint = "The paper's two proposals: a beta curve for switching, and mean ability linear in it."
    window = address.number("window") or page.usual.window
    return [
        chips("Constraints", "constraint", CONSTRAINT_NAMES, address.all("constraint"), hint=hint),
        number("Switch points", "window", window, 2, 500, whole=True, unit="at the end"),
    ]


def _time_limit(page: Page) -> list[Component]:
    estimator = page.address.get("estimator", page.usual.estimator)
    alpha = page.address.number("alpha", page.usual.alpha)
    hint = "Sets the unit of fluidity and difficulty. The paper uses 1."
    return [
        select("Precision by", "estimator", ESTIMATOR_NAMES, estimator),
        number("Scale (alpha)", "alpha", alpha, low=0.01, hint=hint),
    ]
