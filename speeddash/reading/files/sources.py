"""Any file to tables. What a file begins with says more than its extension."""

import codecs
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from speeddash.errors import InputError
from speeddash.reading.files import archives, limits
from speeddash.reading.files.frames import from_frame, read_parquet
from speeddash.reading.files.packages import READERS, read_package
from speeddash.reading.files.table import Table
from speeddash.reading.files.text import read_text
from speeddash.reading.files.workbooks import is_workbook, read_workbook

Source: TypeAlias = Path | pd.DataFrame

SIGNATURES = {
    b"PK\x03\x04": "zip",
    b"\x1f\x8b": "gzip",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"$FL2": ".sav",
    b"$FL3": ".sav",
}


def load(source: Source, encoding: str | None = None, most: int | None = None) -> list[Table]:
    """A table for each sheet that is not empty, and for each file in an archive.

    encoding: that of the text in the file. None takes the declared or the likeliest one.
    most: read only so many lines of a text file.
    """
    if isinstance(source, pd.DataFrame):
        name = "the table"
        tables = [replace(from_frame(name, source), file=name)]
    else:
        name, tables = source.name, _file(source, _known(encoding), most)
    if filled := [table for table in tables if len(table) and table.columns]:
        return filled
    raise limits.NotATable(
        f"There is nothing in '{name}': it is empty. Choose the file of responses."
    )


def is_text(path: Path) -> bool:
    return _kind(path) == "text"


def _known(encoding: str | None) -> str | None:
    try:
        return encoding and codecs.lookup(encoding).name
    except LookupError:
        raise InputError(
            f"There is no encoding '{encoding}'. Choose one such as utf-8 or cp1250 "
            "(option: encoding)."
        ) from None


def _kind(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(8)
    kind = next((kind for mark, kind in SIGNATURES.items() if start.startswith(mark)), None)
    if kind == "zip" and is_workbook(path):
        return "workbook"
    return kind or (path.suffix.lower() if path.suffix.lower() in READERS else "text")


def _file(path: Path, encoding: str | None, most: int | None, packed: bool = False) -> list[Table]:
    """The tables of one file, or an `InputError` that holds on to nothing of what was read."""
    refusal = InputError
    try:
        return _tables(path, encoding, most, packed)
    except (KeyboardInterrupt, SystemExit):
        raise
    except InputError as error:
        refusal, message = type(error), str(error)
    except UnicodeError:
        message = (
            f"Some text in '{path.name}' does not fit the encoding {encoding or 'of the rest'}. "
            "Save it as CSV UTF-8, or choose another encoding (option: encoding)."
        )
    # The parsers raise many types on a damaged file, and Rust's panics are not Exceptions.
    except BaseException as error:
        if isinstance(error, OSError) and error.filename:
            message = f"'{path}' cannot be opened: {error.strerror}. Check the file."
        else:
            message = (
                f"'{path.name}' cannot be read: it is damaged, cut short or protected by a "
                f"password ({str(error).strip()[:100]}). Save it again as CSV or Excel."
            )
    finally:
        pa.default_memory_pool().release_unused()
    raise refusal(message)


def _tables(path: Path, encoding: str | None, most: int | None, packed: bool) -> list[Table]:
    limits.check_bytes(path.name, path.stat().st_size)
    match kind := _kind(path):
        case "zip" | "gzip" if packed:
            raise InputError(f"'{path.name}' is an archive inside an archive. Unpack it first.")
        case "zip" | "gzip":
            return archives.read(path, kind, lambda inner: _file(inner, encoding, most, True))
        case "workbook":
            tables = read_workbook(path)
        case "parquet":
            tables = [read_parquet(path)]
        case "text":
            tables = [read_text(path, encoding, most)]
        case _:
            tables = [read_package(path, kind, encoding)]
    return [replace(table, file=path.name) for table in tables]
