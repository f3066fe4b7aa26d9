"""A saved study, and the versioned record in which it is stored and exported."""

import json
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from speeddash.errors import InputError
from speeddash.reading import Choices

FORMAT = 2
MAX_NAME = 120
YEAR_3000 = 32_503_680_000

Moment = Annotated[float, Field(ge=0, le=YEAR_3000)]
StoredPath = Annotated[str, Field(pattern=r"^[0-9a-f]+/[^/\\\x00]+$")]


@dataclass(frozen=True)
class Study:
    """Uploaded files, and what the user chose about them."""

    id: str
    name: str
    stored: Annotated[tuple[StoredPath, ...], Field(min_length=1)]
    """Each file's path within the study. What a path holds never changes."""
    created: Moment
    changed: Moment
    named: bool = True
    """False until someone gives it a name. Till then it is called after its responses."""
    choices: Choices = field(default_factory=Choices)
    query: str = ""
    """The saved settings, as the page's address holds them."""
    example: str | None = None
    """The key of the simulated example that it is."""
    revision: int = 0
    """Counts the changes to files and choices."""
    editor: str = ""
    """The page that made the latest of those changes."""
    editor_since: int = 0
    """The revision after which nobody but `editor` has made one."""
    signature: str | None = None
    """A digest of the column names. It and the counts are None until the files are read."""
    examinees: int | None = None
    items: int | None = None

    @property
    def files(self) -> tuple[str, ...]:
        """The files' names, as uploaded."""
        return tuple(PurePosixPath(path).name for path in self.stored)

    @property
    def unreadable(self) -> bool:
        """Whether reading the files ended in an error or a question."""
        return self.signature is not None and self.examinees is None


@dataclass(frozen=True)
class Damaged:
    """A study whose record cannot be used. Its data is still there, to be deleted."""

    id: str
    files: tuple[str, ...]
    problem: str


class _Versioned(BaseModel, extra="allow"):
    format: Annotated[int, Field(ge=1)]


_STUDY = TypeAdapter(Study)


def to_record(study: Study) -> str:
    """The text of `study.json`. A study that could not be read back is refused."""
    values = _STUDY.dump_python(study, mode="json", warnings=False)
    try:
        _STUDY.validate_python(values)
    except ValidationError as error:
        raise InputError(f"That cannot be saved: {_fault(error)}. Choose another value.") from None
    return json.dumps({"format": FORMAT, **values}, indent=1)


def from_record(text: bytes) -> Study:
    """The study in a record of this format or an earlier one."""
    try:
        record = _Versioned.model_validate_json(text).model_dump()
        if record["format"] > FORMAT:
            raise InputError("A newer speeddash saved this study. Update speeddash to open it.")
        return _STUDY.validate_python(_from_format_1(record) if record["format"] == 1 else record)
    except ValidationError as error:
        raise InputError(
            f"This study's record is damaged: {_fault(error)}. Restore it from a backup, or "
            "upload its files again."
        ) from None


def study_name(typed: str) -> str:
    if name := " ".join(typed.split())[:MAX_NAME]:
        return name
    raise InputError("A study needs a name. Type at least one letter or digit.")


def named_after(file: str) -> str:
    return study_name(PurePosixPath(file).stem.strip() or file)


def _from_format_1(record: dict[str, Any]) -> dict[str, Any]:
    """There `sort_items` was False when nobody had chosen, which now would be a choice."""
    match record:
        case {"choices": {"sort_items": False} as choices}:
            return record | {"choices": {**choices, "sort_items": None}}
    return record


def _fault(error: ValidationError) -> str:
    """Names the field and not its value, which may be an examinee's id."""
    place = error.errors()[0]["loc"]
    return f"“{place[0]}” is missing or not valid" if place else "it is not a whole record"
