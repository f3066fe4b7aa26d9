"""Every decision about a study's files, as plain data with its reason.

`infer` makes these decisions, `apply` carries them out, and the Data view shows them. A user
overrules one by setting a field of `Choices`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from speeddash.responses import UNKNOWN_OPTIONS

WIDE, COMPANIONS = "one column per item", "several columns per item"
LONG, STRINGS = "one row per answer", "answers as one string per examinee"
NO_ITEMS = "no answers, only the time used"
"""The shapes that a table can have."""

OPTION, MARKS, PARTIAL, UNKNOWN = "option", "several marks", "partial credit", "unknown"
"""The meanings of a code that follow from the data alone, beside `choices.MEANINGS`."""


@dataclass(frozen=True)
class FileUse:
    """What a file or sheet is for."""

    name: str
    role: str
    """One of `choices.FILE_ROLES`."""
    reason: str
    encoding: str | None = None
    """The one used, for a text file."""
    upload: str = ""
    """The name of the file as it was given, which may be a workbook or an archive."""


@dataclass(frozen=True)
class ColumnUse:
    """What a column of the responses is for."""

    name: str
    role: str
    """One of `choices.ROLES`. With "ignore", `reason` says why the column is not used."""
    reason: str
    examples: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    """The groups that it makes, where they are few enough to list."""


@dataclass(frozen=True)
class ItemUse:
    """How an item is scored, and what the item map or the file says about it."""

    name: str
    meanings: Mapping[str, str] = field(default_factory=dict)
    """What each code among its answers means."""
    credits: Mapping[str, int] = field(default_factory=dict)
    """The steps of credit that each code earns, among its points if it has a column of them."""
    accepted: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each key that it has (one, unless forms differ) with the answers that are then right."""
    choices: tuple[str, ...] = ()
    """Its answer options, in the order in which they are numbered."""
    points: float = 1.0
    steps: int = 1
    options: int = UNKNOWN_OPTIONS
    section: str = ""
    passage: str = ""
    screen: str = ""
    """The first of the items with which it shares one recorded time."""
    pretest: bool = False
    included: bool = True

    def codes(self, *meanings: str) -> list[str]:
        """Those with any of these meanings."""
        return [word for word, meaning in self.meanings.items() if meaning in meanings]


@dataclass(frozen=True)
class KeyUse:
    """The key in use."""

    source: str
    """Where it came from, such as "the typed key" or "the key in 'key.csv'"."""
    answers: Mapping[str, tuple[str, ...]]
    """Each form's right answers in item order. The form is "" if one key serves everyone."""


@dataclass(frozen=True)
class Code:
    """One of the values in the items' columns."""

    token: str
    count: int
    meaning: str


@dataclass(frozen=True)
class Clock:
    """How the item times, or the time used, are read."""

    source: str
    """The columns or the file, in words."""
    unit: str
    """One of `choices.UNITS`."""
    reason: str
    running: bool = False
    """Whether the values are readings of a running clock, whose differences are the times."""
    restarts: tuple[int, ...] = ()
    """The positions, from 0, at which a running clock starts again."""
    longest: float = float("inf")
    """The most seconds that are believed."""
    minutes: tuple[float, ...] = ()
    """The resulting totals: the shortest, the median and the longest."""
    set_aside: Mapping[str, int] = field(default_factory=dict)
    """How many values are taken as unknown, for each reason."""


@dataclass(frozen=True)
class Schema:
    """The decisions made so far. Those after a question or an error keep their defaults."""

    files: tuple[FileUse, ...] = ()
    shape: str = ""
    columns: tuple[ColumnUse, ...] = ()
    items_found: tuple[str, ...] = ()
    """All that the file holds, of which `Choices.items` picks a run."""
    items: tuple[ItemUse, ...] = ()
    key: KeyUse | None = None
    codes: tuple[Code, ...] = ()
    """Those in doubt first, then the blanks, then the rest."""
    order: Literal["assumed", "known", "lost", "adaptive"] = "assumed"
    """As `Responses.order`."""
    order_reason: str = ""
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each named form's items in the order of testing; none for a shuffled test."""
    sections_reason: str = ""
    """Where the items' sections came from; empty under one clock."""
    proposed_sections: Mapping[str, str] = field(default_factory=dict)
    """Sections that the items' names or blanks suggest, as a value for `Choices.sections`."""
    item_times: Clock | None = None
    time_used: Clock | None = None
    lapsed: tuple[str, ...] = ()
    """A sentence for each choice that no longer applies, and so has no effect."""
