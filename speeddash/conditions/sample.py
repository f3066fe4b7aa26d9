"""What a method is given: the responses under one clock, with their groups and limits."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import not_reached
from speeddash.conditions.groups import Groups, form_groups
from speeddash.conditions.minutes import examinee_minutes
from speeddash.errors import InputError
from speeddash.responses import Responses
from speeddash.settings import Settings


@dataclass(frozen=True, eq=False)
class Sample:
    """A test under one clock, or one separately timed section."""

    data: Responses
    settings: Settings

    @cached_property
    def groups(self) -> Groups:
        return form_groups(self.data, self.settings.by)

    @cached_property
    def minutes(self) -> Floats:
        """(examinees,) the time limit; NaN where it is unknown, and for those set aside."""
        return examinee_minutes(self.data, self.settings, self.groups)

    @cached_property
    def not_reached(self) -> Floats:
        """(cells, longest form) the observed share that did not reach each position."""
        return not_reached(self.data, self.groups)


def samples(data: Responses, settings: Settings) -> dict[str, Sample]:
    """One for each section, with the settings that bear on it."""
    own = dict(settings.section_minutes)
    if unknown := [name for name in own if name not in data.sections]:
        remedy = "This test has none, so give one time limit."
        if data.timed_sections:
            remedy = f"Choose from {', '.join(map(repr, data.sections))}."
        raise InputError(f"Minutes are given for '{unknown[0]}', which is no section. {remedy}")
    _check_lengths(settings, len(data.items))
    parts = {}
    for name, section in data.sections.items():
        items = pd.Index(data.item_names).get_indexer_for(section.item_names)
        narrowed = settings if section is data else _for_items(settings, items)
        minutes = own.get(name, settings.minutes)
        parts[name] = Sample(section, replace(narrowed, minutes=minutes, section_minutes=()))
    return parts


def _check_lengths(settings: Settings, n_items: int) -> None:
    if isinstance(settings.options, tuple) and len(settings.options) != n_items:
        raise InputError(
            f"Answer options are given for {len(settings.options)} items, but there are {n_items}. "
            "Give one number for all items, or one for each, with 0 for constructed response."
        )
    if settings.passages and sum(settings.passages) != n_items:
        raise InputError(
            f"The passage lengths add up to {sum(settings.passages)}, but there are {n_items} "
            "items. Give every passage's length in item order, and 1 for each that stands alone."
        )


def _for_items(settings: Settings, items: Ints) -> Settings:
    if isinstance(settings.options, tuple):
        settings = replace(settings, options=tuple(np.take(settings.options, items).tolist()))
    if lengths := settings.passages:
        passage = np.repeat(np.arange(len(lengths)), lengths)[items]
        kept = tuple(len(list(run)) for _, run in groupby(passage))
        settings = replace(settings, passages=kept if len(kept) > 1 else (1,) * len(items))
    return settings
