"""What is kept of reading a study's files, and where that reading is done."""

import hashlib
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from speeddash.errors import InputError
from speeddash.reading import Choices, examine
from speeddash.reading.checksum import data_hash
from speeddash.reading.files.sources import is_text
from speeddash.reading.preview import raw_rows
from speeddash.reading.schema import Schema
from speeddash.responses import Responses
from speeddash.storage import codec
from speeddash.storage.disk import writing
from speeddash.storage.studies import READINGS

FIRST_ROWS = 8
LIGHT = 2_000_000
"""Bytes of plain text that are read in a moment. What other files unpack to cannot be foreseen."""


def _source_digest() -> str:
    digest = hashlib.sha256()
    for file in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


VERSION = _source_digest()
"""Changes with the code, so that no kept reading or fit outlives it."""


@dataclass(frozen=True, eq=False)
class Read:
    """A `Reading` without its table, which is many times the size of the rest."""

    schema: Schema
    first_rows: pd.DataFrame | None
    signature: str
    responses: Responses | None
    error: InputError | None
    checksum: str
    """Of the responses."""


def is_light(files: list[Path]) -> bool:
    """Whether the web process can read them, in place of a worker."""
    with suppress(OSError):
        return sum(file.stat().st_size for file in files) <= LIGHT and all(map(is_text, files))
    return True  # A file that is missing is refused at once.


def read(files: list[Path], choices: Choices) -> Read:
    reading = examine(files, choices)
    data, rows = reading.responses, raw_rows(reading, FIRST_ROWS)
    if error := reading.error:
        # Through these it would keep every table that was being read.
        error.__traceback__ = error.__context__ = error.__cause__ = None
    checksum = "" if data is None else data_hash(data)
    return Read(reading.schema, rows, reading.signature, data, error, checksum)


def keep(home: Path, revision: int, read: Read) -> None:
    """In the study's own folder, so that it goes when the study does."""
    kept = _file(home, revision)
    draft = kept.with_suffix(f".{secrets.token_hex(4)}")
    with writing():
        for older in home.glob(READINGS):
            if older.stem != kept.stem:
                older.unlink(missing_ok=True)
        try:
            with draft.open("wb") as file:
                codec.dump(read, file)
            draft.replace(kept)
        finally:
            draft.unlink(missing_ok=True)


def kept(home: Path, revision: int) -> Read | None:
    """It can be made again, so whatever is wrong with it counts as its not being there."""
    with suppress(Exception), _file(home, revision).open("rb") as file:
        return codec.load(file)
    return None


def _file(home: Path, revision: int) -> Path:
    return home / READINGS.replace("*", f"{revision}-{VERSION}.npz")
