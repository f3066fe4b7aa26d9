"""The time limits that an address gives: for everyone, for each group, or for each section."""

from dataclasses import replace

import numpy as np

from speeddash.conditions.extra_time import on_standard_time
from speeddash.conditions.groups import Groups, form_groups
from speeddash.conditions.minutes import group_minutes
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.settings import Settings
from speeddash.web.state.address import Address

GROUP_MINUTES, SECTION_MINUTES = "minutes:", "section_minutes:"
"""Followed by a group's label or a section's name, each names that one's own limit."""
TYPED_BY = "minutes_by"
"""The columns that were compared when minutes were typed for groups."""


def with_minutes(address: Address, data: Responses, usual: Settings) -> Settings:
    """The settings, with the limits of the address in place of their own."""
    common = address.number("minutes") or address.get("minutes_column") or usual.minutes
    sections = dict(usual.section_minutes) | numbers_after(address, SECTION_MINUTES)
    own = tuple((name, sections[name]) for name in data.sections if name in sections)
    settings = replace(usual, minutes=common, section_minutes=own)
    typed, by = numbers_after(address, GROUP_MINUTES), typed_by(address, usual.by)
    if not typed or not set(by) <= set(usual.by):
        return settings
    groups, each = groups_of(data, usual.by), known_minutes(data, settings).copy()
    for label, cells in groups.pooled(by).items():
        if label in typed:
            each[groups.cell_group[cells]] = typed[label]
    return replace(settings, minutes=tuple(None if np.isnan(m) else m for m in each.tolist()))


def typed_by(address: Address, by: tuple[str, ...]) -> tuple[str, ...]:
    """The columns whose groups have minutes of their own, which comparing by more leaves so."""
    return (numbers_after(address, GROUP_MINUTES) and address.all(TYPED_BY)) or by


def numbers_after(address: Address, prefix: str) -> dict[str, float]:
    """The parameters that begin with `prefix` and hold a number, by the rest of their name."""
    named = {name: address.number(name) for name in address.values if name.startswith(prefix)}
    return {name.removeprefix(prefix): number for name, number in named.items() if number}


@remembered
def groups_of(data: Responses, by: tuple[str, ...]) -> Groups:
    """As a review has them: of the examinees on standard time."""
    return form_groups(on_standard_time(data), by)


@remembered
def known_minutes(data: Responses, settings: Settings) -> np.ndarray:
    """(groups,) each one's limit; NaN where it is unknown."""
    return group_minutes(on_standard_time(data), settings, groups_of(data, settings.by))
