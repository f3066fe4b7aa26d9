"""Zip and gzip: each file inside is unpacked to a private folder, read, and deleted."""

import gzip
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO

from pathvalidate import sanitize_filename

from speeddash.reading.files import limits
from speeddash.reading.files.table import Table
from speeddash.reading.names import listed

MAX_FILES = 200
BLOCK_BYTES = 1 << 22
MOST_SHRINKING = 1_032
"""No data shrinks by a larger factor under gzip."""
DOCUMENTS = {".pdf", ".doc", ".docx", ".pptx", ".rtf", ".md", ".html", ".png", ".jpg", ".jpeg"}
"""What comes along with data and is never a table."""
SYSTEM_FILES = (".", "~$", "Thumbs.db", "desktop.ini")
"""How the names begin of what an operating system adds to a folder."""

Reader = Callable[[Path], list[Table]]


def read(path: Path, kind: str, reader: Reader) -> list[Table]:
    """The tables that `reader` finds in the files of a "zip" or "gzip" archive."""
    return _zip(path, reader) if kind == "zip" else _gzip(path, reader)


def _gzip(path: Path, reader: Reader) -> list[Table]:
    with path.open("rb") as file:
        size = file.seek(-4, 2)
        declared = int.from_bytes(file.read(), "little")
    if declared <= MOST_SHRINKING * size:
        limits.check_bytes(path.name, declared, " unpacked (or else it is cut short)")
    with gzip.open(path) as stream:
        return _unpacked(stream, path.stem if path.suffix.lower() == ".gz" else path.name, reader)


def _zip(path: Path, reader: Reader) -> list[Table]:
    with zipfile.ZipFile(path) as archive:
        limits.check_bytes(path.name, sum(e.file_size for e in archive.infolist()), " unpacked")
        if "[Content_Types].xml" in archive.namelist():
            raise limits.NotATable(
                f"'{path.name}' is a document, not a table. Save it as CSV or Excel."
            )
        places = {
            entry: place
            for entry in archive.infolist()
            if (place := PurePosixPath(entry.filename.replace("\\", "/"))).name
            and entry.file_size
            and not place.name.startswith(SYSTEM_FILES)
        }
        documents = [place.name for place in places.values() if place.suffix.lower() in DOCUMENTS]
        places = {entry: place for entry, place in places.items() if place.name not in documents}
        if len(places) > MAX_FILES:
            raise limits.TooLarge(
                f"'{path.name}' holds {len(places):,} files, and the limit is {MAX_FILES}. Export "
                "all examinees in one file."
            )
        # Where files share a name, their folders tell the conditions apart.
        distinct = len({place.name for place in places.values()}) == len(places)
        tables = []
        for entry, place in sorted(places.items(), key=lambda pair: pair[1]):
            with archive.open(entry) as stream:
                name = place.name if distinct else " ".join(place.parts).lstrip("./ ")
                tables += _unpacked(stream, name, reader)
    if documents and tables:
        largest = tables.index(max(tables, key=len))
        tables[largest] = tables[largest].noting(
            f"Not read, being no table: {listed(documents)} in '{path.name}'."
        )
    return tables


def _unpacked(stream: IO[bytes] | gzip.GzipFile, name: str, reader: Reader) -> list[Table]:
    with TemporaryDirectory(prefix="speeddash-") as folder:
        path = Path(folder, sanitize_filename(name) or "file")
        with path.open("wb") as file:
            while block := stream.read(BLOCK_BYTES):
                file.write(block)
                # The size that gzip declares starts again from zero at every 4 GB.
                limits.check_bytes(name, file.tell(), " or more unpacked")
        return reader(path)
