"""Every choice that changes a fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from speeddash.errors import InputError

Minutes = float | str | tuple[float | None, ...] | None
"""A time limit: a number, a column's name, or for each group a number, or None if it is unknown.
Without any, it is as the file says."""
Value = int | float | str | tuple[str, ...]
"""Of a setting that is one model's own."""


@dataclass(frozen=True)
class Settings:
    """With the data, these determine the results, so they key the cache."""

    model: str = "hybrid"
    by: tuple[str, ...] = ()
    """The columns whose crossed levels are the groups."""
    options: int | tuple[int, ...] | None = None
    """Answer options, for all items or for each; 0 is constructed response. None: as read."""
    minutes: Minutes = None
    """The time limit, and that of each section which has none of its own."""
    section_minutes: tuple[tuple[str, Minutes], ...] = ()
    """Pairs of a section and its time limit."""
    passages: tuple[int, ...] | None = None
    """Passage lengths in item order; 1 is an item that stands alone."""
    own: tuple[tuple[str, Value], ...] = ()
    """Pairs of name and value, for the settings that the model declares as its own."""
    seed: int = 0
    """Of every simulation and draw."""

    def __post_init__(self) -> None:
        twice = len(set(self.by)) < len(self.by)
        _require(not twice, "A column to compare by is named twice.", "Name each once.")
        options = self.options if isinstance(self.options, tuple) else (self.options,)
        for count in options if self.options is not None else ():
            _require(
                isinstance(count, int) and (count == 0 or count >= 2),
                f"An item cannot have {count!r} answer options.",
                "Give a whole number from 2, or 0 for constructed response.",
            )
        for length in self.passages or ():
            _require(
                isinstance(length, int) and length >= 1,
                f"A passage cannot have {length!r} items.",
                "Give whole numbers from 1, in item order.",
            )
        _require(
            isinstance(self.seed, int) and self.seed >= 0,
            f"{self.seed!r} cannot be a seed.",
            "Give a whole number from 0.",
        )

    @classmethod
    def of(cls, **given: Any) -> "Settings":
        """From JSON or a script's values: lists, arrays and mappings stand for tuples."""
        if isinstance(given.get("minutes"), Mapping):
            given |= {"minutes": None, "section_minutes": given["minutes"]}
        if isinstance(given.get("by"), str):
            given["by"] = [given["by"]]
        return cls(**{name: _plain(value) for name, value in given.items() if value is not None})

    def __getitem__(self, name: str) -> Any:
        """One of the model's own settings."""
        return dict(self.own)[name]


def _plain(value: Any) -> Any:
    """Tuples and Python's own numbers, so that settings can be keys."""
    if isinstance(value, Mapping):
        return _plain([(str(name), each) for name, each in value.items()])
    if isinstance(value, list | tuple) or np.ndim(value):
        return tuple(map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value


def _require(condition: bool, fault: str, remedy: str) -> None:
    if not condition:
        raise InputError(f"{fault} {remedy}")
