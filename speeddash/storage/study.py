"""A saved study, and the versioned form in which it is stored and exported."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import PurePosixPath
from typing import Self

from speeddash.errors import InputError
from speeddash.reading import Choices

FORMAT = 1
MAX_NAME = 120


@dataclass(frozen=True)
class Study:
    """Uploaded files, and what the user chose about them."""

    id: str
    name: str
    stored: tuple[str, ...]
    """Each file's path within the study. What a path holds never changes."""
    created: float
    changed: float
    choices: Choices = field(default_factory=Choices)
    revision: int = 0
    """Counts the changes to files and choices."""
    query: str = ""
    """The view and settings last used, as the page's address holds them."""
    example: str | None = None
    signature: str | None = None
    """A digest of the column names. It and the counts are None until the files are read."""
    examinees: int | None = None
    items: int | None = None

    @property
    def files(self) -> tuple[str, ...]:
        """The files' names, as uploaded."""
        return tuple(PurePosixPath(path).name for path in self.stored)

    def to_json(self) -> str:
        record = {"format": FORMAT, **asdict(self), "choices": self.choices.to_json()}
        return json.dumps(record, indent=1)

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        try:
            record = json.loads(text)
            if record.pop("format") <= FORMAT:
                choices, stored = Choices.from_json(record["choices"]), tuple(record["stored"])
                return cls(**{**record, "choices": choices, "stored": stored})
        except (ValueError, TypeError, KeyError, AttributeError) as error:
            raise InputError(
                "This study's record is damaged. Restore it from a backup, or upload its files "
                "again."
            ) from error
        raise InputError("A newer speeddash saved this study. Update speeddash to open it.")


def study_name(typed: str) -> str:
    if name := " ".join(typed.split())[:MAX_NAME]:
        return name
    raise InputError("A study needs a name. Type at least one letter or digit.")
