"""The query string. It holds all that is on show, so reload, back and a shared link work."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode

Change = str | float | Sequence[str] | None
"""A parameter's new value: None removes it, and an empty list keeps it as "none of them"."""

LOOKING = ("study", "view", "section", "slide", "arrange", "row", "column", "revision")
"""The parameters that say where someone is. All others are settings, saved with the study."""
USUAL = "usual"
"""Marks an address as having no settings. One that only leaves them out gets those saved."""


@dataclass(frozen=True)
class Address:
    values: dict[str, list[str]]

    @classmethod
    def parse(cls, search: str | None) -> "Address":
        return cls(parse_qs((search or "").removeprefix("?"), keep_blank_values=True))

    @property
    def search(self) -> str:
        return f"?{urlencode(self.values, doseq=True)}"

    @property
    def settings(self) -> "Address":
        return self.changed(**dict.fromkeys((*LOOKING, USUAL)))

    def completed(self, saved: "Address") -> "Address":
        """With the settings spelt out, so that it shows the same whatever is saved later."""
        own = self.settings if self.settings.values or USUAL in self else saved.settings
        looking = {name: value for name, value in self.values.items() if name in LOOKING}
        return Address(looking | (own.values or {USUAL: ["settings"]}))

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def all(self, name: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, self.values.get(name, ()))))

    def get(self, name: str, default: str = "") -> str:
        return next(iter(self.all(name)), default)

    def number(self, name: str, default: float | None = None) -> float | None:
        try:
            value = float(self.get(name))
        except ValueError:
            return default
        return value if math.isfinite(value) else default

    def changed(self, **changes: Change) -> "Address":
        values = {name: value for name, value in self.values.items() if name not in changes}
        for name, change in changes.items():
            if isinstance(change, str | int | float):
                values[name] = [str(change)]
            elif change is not None:
                values[name] = list(change) or [""]
        return Address(values)
