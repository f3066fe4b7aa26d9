"""The column of time limits."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.reading import cells, durations
from speeddash.reading.choices import UNITS
from speeddash.reading.files.table import Column
from speeddash.reading.infer.examinees.levels import level_key
from speeddash.reading.infer.thresholds import TEST_SECONDS
from speeddash.reading.layout import People


def in_minutes(column: Column) -> Column:
    """With limits that are in seconds, in hours or like `1:30` written in minutes."""
    values = durations.parsed_values(column, thousands=True)
    known = values[np.isfinite(values) & (column.counts > 0)]
    # No test lasts so many minutes, and a limit in seconds is a whole number of them.
    large = (known * UNITS["minutes"] > TEST_SECONDS[1]).all() and not (
        known % UNITS["minutes"]
    ).any()
    form, unit = durations.form_of(column), "seconds" if large else "minutes"
    if form == durations.NUMBER:
        unit = durations.unit_of(column) or unit
    elif form == durations.SPAN:
        unit = "seconds"
    as_written = all(map(is_minutes, column.tally.keys() - cells.BLANK_WORDS))
    if as_written or not form or (form, unit) == (durations.NUMBER, "minutes"):
        return column
    minutes = values * UNITS[unit] / UNITS["minutes"]
    pairs = zip(minutes, column.values, strict=True)
    return replace(
        column, values=[f"{m:g} min" if np.isfinite(m) else text for m, text in pairs], labels={}
    )


def is_minutes(text: str) -> bool:
    return bool(re.fullmatch(r"[\d.,]+min", level_key(text)))


def amount_in(label: str) -> float:
    """The first number; or the minutes, of a label such as `0:15:00`."""
    if clock := re.fullmatch(r"(\d+):(\d\d)(:\d\d)?", label):
        return 60 * int(clock[1]) + int(clock[2])
    found = re.search(r"\d+(?:[.,]\d+)?", label)
    return float(found[0].replace(",", ".")) if found else np.nan


def minutes_of(column: pd.Series) -> Floats:
    return np.array([*map(amount_in, column.cat.categories), np.nan])[column.cat.codes]


def limits_of(people: People) -> Floats | None:
    """(examinees,) the seconds that each was allowed, where a column says."""
    for name in people.having("minutes"):
        return (
            UNITS["minutes"] * minutes_of(people.columns[name]) * people.facts.get("extra_time", 1)
        )
    return None
