"""The time limits as they were understood, to confirm or to correct."""

from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from speeddash.arrays import Floats
from speeddash.conditions.extra_time import on_standard_time
from speeddash.conditions.sample import Sample, samples
from speeddash.errors import InputError
from speeddash.findings.words import listed, name
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.settings import Settings
from speeddash.web.parts.controls import field, number, select
from speeddash.web.state.limits import (
    GROUP_MINUTES,
    SECTION_MINUTES,
    TYPED_BY,
    groups_of,
    known_minutes,
    typed_by,
    with_minutes,
)
from speeddash.web.state.page import Page

SHORTEST = 0.1


def minutes(page: Page, at: str = "view") -> list[Component | None]:
    """A box for each section, or else for everyone and for each group; `at` is as in `labelled`."""
    if page.data.timed_sections:
        return [_by_section(page, at)]
    try:
        known = known_minutes(page.data, with_minutes(page.address, page.data, page.usual))
    except InputError:
        known = np.full(len(groups_of(page.data, page.usual.by).labels), np.nan)
    own = [parameter for parameter in page.address.values if parameter.startswith(GROUP_MINUTES)]
    others = ["minutes", "minutes_column", TYPED_BY, *own]
    unit = "for everyone" if len(known) > 1 else "minutes"
    return [
        number("Time limit", "minutes", _one(known), SHORTEST, unit=unit, resets=others, at=at),
        _by_group(page, known, own, at) if len(known) > 1 or own else None,
        _by_column(page, others, at),
    ]


def sections(page: Page) -> dict[str, Sample]:
    """The responses of each section, with the limits in force."""
    return _samples(page.data, with_minutes(page.address, page.data, page.usual))


@remembered
def _samples(data: Responses, settings: Settings) -> dict[str, Sample]:
    return samples(on_standard_time(data), settings)


def _by_section(page: Page, at: str) -> Component:
    try:
        known = {key: _one(one.minutes[one.data.included]) for key, one in sections(page).items()}
    except InputError:
        known = dict.fromkeys(page.data.sections, np.nan)
    boxes = [_box(SECTION_MINUTES, section, limit, at=at) for section, limit in known.items()]
    return field("Minutes for each section", html.Div(boxes, className="notes"))


def _by_group(page: Page, known: Floats, own: list[str], at: str) -> Component:
    groups, by = groups_of(page.data, page.usual.by), typed_by(page.address, page.usual.by)
    hint, resets = "", []
    if not set(by) <= set(page.usual.by):
        hint = f"Those typed for {listed(map(name, by))} apply only when you compare by that."
        by, resets = page.usual.by, own
    more = {"at": at, "resets": resets, "sets": {TYPED_BY: by}}
    boxes = [
        _box(GROUP_MINUTES, label, _one(known[groups.cell_group[cells]]), **more)
        for label, cells in groups.pooled(by).items()
        if by
    ]
    return field("Minutes for each group", html.Div(boxes, className="notes"), hint)


def _by_column(page: Page, resets: list[str], at: str) -> Component | None:
    data = page.data
    others = {column: column for column in data.columns if column != data.limit_column}
    if not others:
        return None
    typed = "minutes" in page.address
    columns = {"": "No column" if typed else data.limit_column or "No column"} | others
    if typed and data.limit_column:
        columns[data.limit_column] = data.limit_column
    chosen = page.address.get("minutes_column")
    chosen = chosen if chosen in columns else ""
    return select("Minutes from a column", "minutes_column", columns, chosen, resets=resets, at=at)


def _box(prefix: str, whose: str, limit: float, **more: Any) -> Component:
    label = f"Minutes for {whose}"
    return number(label, prefix + whose, limit, SHORTEST, unit=whose, bare=True, **more)


def _one(limits: Floats) -> float:
    """The limit that all of these are; NaN if they differ."""
    return float(limits[0]) if (limits == limits[0]).all() else np.nan
