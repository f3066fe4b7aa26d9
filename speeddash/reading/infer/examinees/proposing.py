"""The role that a column's name and values suggest, with the reason."""

import re

import numpy as np
import pandas as pd

from speeddash.reading import cells, durations
from speeddash.reading.files.table import Column
from speeddash.reading.infer.examinees.extra_time import names_extra_time
from speeddash.reading.infer.examinees.minutes import is_minutes
from speeddash.reading.infer.shapes.beside import TIME_WORDS, is_measured
from speeddash.reading.infer.thresholds import (
    FEW_CODES,
    FEW_LEVELS,
    FEW_LIMITS,
    FEW_WORDINGS,
    MAX_LEVELS,
    NEARLY_ALL,
    SOME,
    TEST_SECONDS,
)
from speeddash.reading.layout import CHOSEN, Layout
from speeddash.reading.names import about, words


def propose_role(column: Column, rows: int) -> tuple[str, str]:
    name, count = column.name, len(column.used)
    if column.role:
        return column.role, column.reason
    if words(name) & {"key", "keys"} and not words(name) & {"stage"}:
        return "key", "It is named as a key."
    if count <= FEW_CODES and set(column.tally) <= cells.BLANK_WORDS:
        return "ignore", "It is empty."
    if found := _time_role(column, rows):
        return found
    if (
        about(name, "weight")
        and not (about(name, "points") or words(name) & {"kg", "lb", "lbs", "body", "birth"})
        and column.family != "score"
        and durations.form_of(column)
    ):
        return "weight", "It is named as a sampling weight."
    if count > MAX_LEVELS:
        return "ignore", f"It has {count:,} different values, too many for groups."
    filled = [word for word in column.tally if word not in cells.BLANK_WORDS]
    numeric = all(cells.number(word) is not None for word in filled)
    timed = all(map(is_minutes, filled))
    if names_extra_time(column):
        return "extra time", "It says who had extra time."
    if about(name, "limit") or timed:
        stated = (numeric or timed or durations.form_of(column) in _SPANS) and count <= FEW_LEVELS
        return ("minutes", "It holds time limits.") if stated else ("group", _REPEATS)
    sized = all(words(word) & {"items", "form", "booklet", "version"} for word in filled)
    if (about(name, "form") or sized) and count <= max(FEW_LEVELS, rows / 2):
        return "form", "It names the examinees' forms."
    outcome = about(name, "total", "points") and (numeric or len(filled) <= 2)
    outcome &= not words(name) & {"group", "band", "level"}
    if outcome or (numeric and re.search(r"/ ?\d", name)):  # "Grade/20" is out of 20.
        return "ignore", "It holds a total or a result, which follows from the answers."
    if about(name, "time") and count > FEW_LIMITS:
        return "ignore", "It holds dates or times, but not the time used."
    if count == rows > 2 or (about(name, "name") and not about(name, "trait")):
        return "ignore", "It tells examinees apart, and so makes no groups."
    scattered = (numeric and not about(name, "trait", "cluster")) or count > rows / 2
    if count > min(FEW_LEVELS, max(rows / 2, 3)) and scattered:
        return "ignore", f"It has {count:,} different values, too many for groups."
    return "group", _REPEATS


_SPANS = (durations.SPAN, durations.PAIR)
_USED = "It holds the time that each examinee used."
_REPEATS = "Its values repeat."


def _time_role(column: Column, rows: int) -> tuple[str, str] | None:
    name, own = column.name, words(column.name)
    named = about(name, "spent", "start", "end") or own & TIME_WORDS
    if not named or about(name, "extra") or own & {"limit", "timelimit", "allowed", "allotted"}:
        return None
    form = durations.form_of(column)
    # "Completion time" can also be a duration, which no clock could show.
    if "completion" in own and form in _SPANS:
        values = durations.parsed(column)
        pair = form == durations.PAIR
        if np.nanmax(values) >= 24 * 60 if pair else np.nanmedian(values) < TEST_SECONDS[1] / 2:
            return "time used", _USED
    for role in ("start", "end"):
        if about(name, role) and not about(name, "spent") and form and is_measured(column):
            is_reading = form != durations.NUMBER or np.nanmedian(durations.parsed(column)) > 1e9
            if is_reading and not own & {"to"}:
                return role, f"It says when each examinee's attempt {role}ed."
    if form in ("", durations.DATE) or own & {"remaining", "left", "mean", "average", "per"}:
        return None
    if not (about(name, "spent") or own & TIME_WORDS):
        return None
    # A limit is shared, while the time used is each examinee's own.
    if len(column.used) <= min(FEW_LIMITS, rows / 4) and not own & {"taken", "spent", "used"}:
        return None
    bare = own == {"time"} and form == durations.SPAN
    if bare and np.nanmedian(durations.parsed(column)) > TEST_SECONDS[1]:
        return None  # It is the time of day.
    return "time used", _USED


def identity(layout: Layout) -> Column | None:
    """The column with the role id, or named as one; else one whose values do not repeat."""
    rows = len(layout.table)

    def rank(column: Column) -> tuple[int, float]:
        share, name = len(column.used) / rows, column.name
        if column.role:
            return 5 * (column.role == "id") * (1 + (column.reason == CHOSEN)), 0
        if about(name, "id") and not about(name, "total", "time", "name") and share > SOME:
            return (3 if about(name, "trait", "form") else 4), share
        texts = [column.values[code] for code in column.used[:FEW_WORDINGS]]
        measured = any("." in w and cells.number(w) is not None for w in map(cells.token, texts))
        if measured or about(name, "total", "time", "limit", "weight", "start", "end"):
            return 0, 0
        if about(name, "name") and share > SOME:
            return 2, share
        if share < NEARLY_ALL:
            return 0, 0
        # Ids are of one length, unlike names and the numbers of the rows.
        coded = len(set(map(len, texts))) == 1 and all(map(str.isalnum, texts))
        return 1 if name == "index" else 2, share + coded

    best = max(layout.describing, key=rank, default=None)
    return best if best is not None and rank(best)[0] else None


def ids_of(column: Column | None, rows: int) -> pd.Index:
    if column is None:
        return pd.Index(list(map(repr, range(1, rows + 1))), dtype=object)
    plain = "".join(column.values).isalnum()
    values = list(column.values if plain else map(cells.id_text, column.values))
    return pd.Index(values, dtype=object).take(column.codes)
