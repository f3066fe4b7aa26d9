"""What calamine does not tell about an xlsx file: where its cells lie, and their leading zeros.

calamine holds the whole rectangle around a sheet's cells, so one space in the last row would take
gigabytes. Such a sheet is given to it with its empty rows and columns closed up.
"""

import re
import zipfile
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from string import ascii_uppercase
from xml.etree import ElementTree

import numpy as np

from speeddash.arrays import Ints
from speeddash.reading.files import limits

SPARE_CELLS = 2_000_000
"""So many empty cells do no harm."""
COLUMNS = ["".join(name).encode() for n in (1, 2, 3) for name in product(ascii_uppercase, repeat=n)]
_INDEX = {name: index for index, name in enumerate(COLUMNS)}
_EMPTY_CELL = re.compile(rb"<(?:\w+:)?c [^>]*/>")
_PLACE = re.compile(rb'( r="| ref="|(?<=\d):)([A-Z]{1,3})(\d+)(?=[":])')


@dataclass(frozen=True)
class Survey:
    digits: Mapping[int, int] = field(default_factory=dict)
    """By column index, the number of digits to which the format fills a number with zeros."""
    rows: Ints | None = None
    """In a sheet that was closed up, the number that each row had."""


def surveyed(archive: zipfile.ZipFile) -> tuple[dict[str, Survey], dict[str, bytes]]:
    """Each sheet's survey, and by their names the parts that had to be closed up."""
    styles = _padding_styles(archive)
    surveys, closed = {}, {}
    for name, part in _sheets(archive):
        xml, rows = archive.read(part), None
        if _is_scattered(xml):
            xml, rows = _closed_up(name, xml)
            closed[part] = xml
        digits = {
            _INDEX[column]: count
            for style, count in styles.items()
            for column in set(re.findall(rb' r="([A-Z]+)\d+"[^>]*? s="%d"' % style, xml))
        }
        surveys[name] = Survey(digits, rows)
    return surveys, closed


def _sheets(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Each sheet's name, and the part of the archive that holds it."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next(targets.get(v, "") for key, v in sheet.attrib.items() if key.endswith("}id"))
        part = target[1:] if target.startswith("/") else f"xl/{target}"
        if part in archive.namelist():
            yield sheet.attrib["name"], part


def _padding_styles(archive: zipfile.ZipFile) -> dict[int, int]:
    """The styles with a format such as `00000`, and their numbers of digits."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    digits = {
        entry.get("numFmtId"): len(code)
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if re.fullmatch("00+", code := entry.get("formatCode", ""))
    }
    formats = [style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return {style: digits[number] for style, number in enumerate(formats) if number in digits}


def _is_scattered(xml: bytes) -> bool:
    rows = max(map(int, re.findall(rb' r="(\d+)"', xml)), default=0)
    # A sheet of no more than 26 columns has no name of two letters.
    names = {match[1] for match in re.finditer(rb' r="([A-Z]{2,3})\d', xml)}
    return rows * max(map(_INDEX.__getitem__, names), default=26) > len(xml) / 10 + SPARE_CELLS


def _closed_up(name: str, xml: bytes) -> tuple[bytes, Ints]:
    xml = _EMPTY_CELL.sub(b"", xml)
    places = re.findall(rb' r="([A-Z]+)(\d+)"', xml)
    columns = sorted({_INDEX[column] for column, _ in places})
    rows = sorted({int(row) for _, row in places})
    if len(rows) * len(columns) > len(xml) + SPARE_CELLS:
        raise limits.TooLarge(
            f"The cells of sheet '{name}' are scattered over {len(rows):,} rows and "
            f"{len(columns):,} columns. Delete stray cells far from the data, or save it as CSV."
        )

    def moved(place: re.Match[bytes]) -> bytes:
        column, row = bisect_left(columns, _INDEX[place[2]]), bisect_left(rows, int(place[3]))
        return b"%s%s%d" % (place[1], COLUMNS[column], row + 1)

    return _PLACE.sub(moved, xml), np.array(rows)
