"""Times as people and programs write them: numbers, `1:05`, "1 hour 2 mins" and dates."""

import re
import unicodedata
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.reading import cells
from speeddash.reading.files.table import Column
from speeddash.reading.names import about, words

NUMBER, PAIR, SPAN, DATE, SERIAL = "number", "two parts", "duration", "date", "spreadsheet date"
"""A number is read as it is, a pair (`1:05`) in its smaller unit, and other forms in seconds."""

UNREADABLE = -np.inf
"""Stands for a cell that is neither blank nor a time."""

UNIT_WORDS = {
    "milliseconds": {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds"},
    "seconds": {"s", "sec", "secs", "second", "seconds"},
    "minutes": {"min", "mins", "minute", "minutes"},
    "hours": {"hr", "hrs", "hour", "hours"},
}
_SECONDS = {"ms": 0.001, "mil": 0.001, "std": 3600, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_AMOUNT = re.compile(r"(\d+(?:[.,]\d+)?) ?(ms|mil|std|s|m|h|d)[^\W\d]*\.?(?:,? ?(?:and )?)")
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?) ?([ap]m)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d+[/.-]\d+[/.-]\d\d|\d.*[a-z]{3}.*\d{4}|[a-z]{3}.*\d.*\d{4}")
_NUMBER = re.compile(r"[+-]?[\d,]*\.?\d+([eE][+-]?\d+)?", re.ASCII)
_SERIAL = re.compile(r"4\d{4}[.,]\d{4,}")
_SAMPLE = 40


def unit_in(name: str) -> str:
    """The unit that a name states, or ""."""
    return next((unit for unit, own in UNIT_WORDS.items() if words(name) & own), "")


def unit_of(column: Column) -> str:
    """The unit that an export or the column's name states, or ""."""
    return column.unit or unit_in(column.name)


def form_of(column: Column) -> str:
    """The form that most of the column's values have, or "" if they are not times."""
    texts = [column.values[code] for code in column.used[:: len(column.used) // _SAMPLE + 1]]
    forms = [form for form in map(_form, texts) if form is not None]
    if sum(map(bool, forms)) <= len(forms) / 2:
        return ""
    form = max(sorted(set(forms) - {""}), key=forms.count)
    if form == NUMBER and about(column.name, "start", "end") and any(map(_SERIAL.fullmatch, texts)):
        return SERIAL
    return SPAN if form == PAIR and SPAN in forms else form


def parsed(column: Column, thousands: bool = False) -> Floats:
    """(rows,) each cell as a number: NaN for a blank, or `UNREADABLE`. Dates are float64.

    thousands: whether `1,250` is over a thousand, where nothing else in the column says.
    """
    values = parsed_values(column, thousands)
    exact = np.nanmax(values, initial=0) < 2**24
    return values.astype(np.float32 if exact else float).take(column.codes)


def parsed_values(column: Column, thousands: bool = False) -> Floats:
    """As `parsed`, for each of `column.values`."""
    texts, form = column.values, form_of(column)
    if form == DATE:
        values = _dates(pd.Series(texts, dtype=str).str.strip())
    elif form in (NUMBER, SERIAL):
        values = _numbers(texts, thousands) * (_SECONDS["d"] if form == SERIAL else 1)
    else:
        values = np.array([_seconds(cells.tidy(text).lower()) for text in texts], dtype=float)
        _mend_minutes(values, texts)
    for code in np.flatnonzero(~np.isfinite(values)).tolist():
        word = cells.token(texts[code])
        values[code] = np.nan if word in cells.BLANK_WORDS else 0 if word == "0" else UNREADABLE
    if column.missing:
        values[np.isin(texts, list(column.missing))] = np.nan
    return values


def between(start: Floats, end: Floats) -> Floats:
    """NaN unless both are known."""
    return np.where(np.isfinite(end), end, np.nan) - np.where(np.isfinite(start), start, np.nan)


def _form(text: str) -> str | None:
    """None for a blank."""
    if _NUMBER.fullmatch(text.strip()):
        return NUMBER
    if cells.token(text) in cells.BLANK_WORDS:
        return None
    text = cells.tidy(text).lower()
    if np.isnan(_seconds(text)):
        return NUMBER if _NUMBER.fullmatch(text) else DATE if _DATE.search(text) else ""
    return PAIR if re.fullmatch(r"\d+:[\d.,]+", text) else SPAN


def _numbers(texts: Sequence[str], thousands: bool) -> Floats:
    try:
        values = np.array([text or "nan" for text in texts], dtype=float)
    except ValueError:
        texts = [unicodedata.normalize("NFKC", cells.tidy(text)) for text in texts]
        commas = [text for text in texts if "," in text]
        grouped = all(re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", text) for text in commas)
        grouped = grouped and (thousands or any(re.search(r"\.|,.*,", text) for text in texts))
        plain = pd.Series([text.replace(",", "" if grouped else ".") for text in texts])
        values = pd.to_numeric(plain, errors="coerce").to_numpy(float, copy=True)
    # Beside 692 and 845, 1.549 is a thousand and more.
    dotted = [text for text in texts if "." in text]
    if thousands and dotted and all(re.fullmatch(r"[1-9]\.\d{3}", text) for text in dotted):
        whole = values[np.isfinite(values) & ["." not in text for text in texts]]
        if len(whole) and np.median(whole) >= 100:
            values = np.where(values < 10, np.round(values * 1000), values)
    # A run of nines above every other value is a code for "missing".
    while re.fullmatch(r"9{3,}|9{4,}[5-8]", f"{(top := np.nanmax(values, initial=0)):.12g}"):
        values[values == top] = UNREADABLE
    return values


def _mend_minutes(values: Floats, texts: Sequence[str]) -> None:
    """A spreadsheet takes 25:01 for hours and minutes, and saves it as 25:01:00."""
    long = np.array([text.count(":") == 2 for text in texts]) & np.isfinite(values)
    if (values[long] >= _SECONDS["d"]).sum() > 1 and not (values[long] % 60).any():
        values[long] /= 60


def _seconds(text: str) -> float:
    if clock := _CLOCK.fullmatch(text):
        days, hours, minutes, seconds = (
            cells.number(part or "0") or 0 for part in clock.groups()[:4]
        )
        if clock[5]:
            hours, minutes, seconds = (
                (hours, minutes, seconds) if clock[2] else (minutes, seconds, 0)
            )
            hours = hours % 12 + 12 * (clock[5] == "pm")
        return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
    text = re.sub(r"^p(\d+d)?t", r"\1", text)  # ISO 8601 writes PT1M30S.
    if not text or _AMOUNT.sub("", text):
        return np.nan
    return sum(float(n.replace(",", ".")) * _SECONDS[unit] for n, unit in _AMOUNT.findall(text))


def _dates(texts: pd.Series) -> Floats:
    """Seconds since 1970. Of 3/2 as March and as February, the reading that spans less time."""

    def read(**how: object) -> Floats:
        dates = pd.to_datetime(dated, errors="coerce", utc=True, **how)
        return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(seconds=1)).to_numpy(float)

    def spread(values: Floats) -> tuple[int, float]:
        known = values[np.isfinite(values)]
        return -len(known), float(np.ptp(known)) if len(known) else 0

    dated = texts.where(texts.str.contains(r"\d"))
    values = read(format="ISO8601")
    if np.isfinite(values).sum() > dated.count() / 2:
        return values.copy()
    with warnings.catch_warnings(action="ignore"):  # pandas warns where a day cannot come first.
        return min((read(format="mixed", dayfirst=day) for day in (False, True)), key=spread).copy()
