"""Extra time, whether it is given as a flag, a factor, more minutes or a limit of its own."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats
from speeddash.reading import cells
from speeddash.reading.choices import Question
from speeddash.reading.files.table import Column
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.minutes import amount_in, minutes_of
from speeddash.reading.infer.thresholds import EXTRA_FACTORS, EXTRA_SHARE, FEW_LEVELS, LEAST_LIMIT
from speeddash.reading.layout import People
from speeddash.reading.names import about, counted, listed, words

STANDARD_WORDS = {"STANDARD", "STD", "NORMAL", "REGULAR", "NO EXTRA TIME", "NO ACCOMMODATION"}
STANDARD_WORDS |= cells.NO_WORDS | cells.BLANK_WORDS
_DENYING = {"no", "not", "non", "none", "nein", "without", "standard", "denied", "declined"}
FACTOR_WORDS = {"half": 1.5, "double": 2.0, "triple": 3.0, "quarter": 1.25}
_TIMED = re.compile(r"time|extra|extend|\d ?[x%\u00d7]|[x\u00d7] ?\d", re.IGNORECASE)


def names_extra_time(column: Column) -> bool:
    """An accommodation can be anything, so its column counts only if it speaks of time."""
    name = column.name
    if len(column.used) > FEW_LEVELS or about(name, "points", "item"):
        return False
    if about(name, "extra", "accommodation") or words(name) & {"multiplier", "factor"}:
        named = about(name, "time", "limit") or words(name) <= {
            "extratime",
            "extendedtime",
            "extended",
            "et",
        }
        return bool(named) or any(map(_TIMED.search, column.tally))
    return False


def with_extra_time(draft: Draft, people: People, source: Mapping[str, Column]) -> People:
    """With each examinee's factor, and with the standard limit for all in the column of limits."""
    limit = next(iter(people.having("minutes")), None)
    minutes = minutes_of(people.columns[limit]) if limit else np.full(len(people.ids), np.nan)
    files = len(draft.table.parts) if draft.table else 0
    if named := people.having("extra time")[:1]:
        name, factor = named[0], _factors(people.columns[named[0]], minutes)
    elif limit and not source[limit].role and (longer := _is_longer(minutes, files)).any():
        name, factor = limit, np.where(longer, np.nan, 1)
    else:
        return people
    extra, columns, roles = factor != 1, people.columns, dict(people.roles)
    if extra.all() and named and len(columns[name].cat.categories) > 1:
        raise Question(
            f"None of {listed(columns[name].cat.categories)} in '{name}' is known to mean standard "
            "time. Is the column about extra time?",
            "Write 'No' for standard time, or give it the role 'group' (option: roles).",
            {"No, it only makes groups": {"roles": {name: "group"}}},
        )
    if extra.all() or not extra.any():
        return people
    # A limit that only those with extra time have is their own, and no condition.
    own = extra & np.isfinite(minutes) & ~np.isin(minutes, minutes[~extra])
    if limit and own.any():
        usual = np.unique(minutes[~extra & np.isfinite(minutes)])
        standard = _standard(minutes[own], factor[own], usual)
        factor[own] = minutes[own] / standard
        codes = columns[limit].cat.codes.to_numpy(copy=True)
        codes[own] = pd.Series(codes[~extra], minutes[~extra]).groupby(level=0).first()[standard]
        kept = pd.Categorical.from_codes(codes, columns[limit].cat.categories)
        columns = columns.assign(**{limit: kept.remove_unused_categories()})
    count = counted(int(extra.sum()), "examinee")
    text = (
        f"By '{name}', {count} had extra time. They are reported apart from those on standard time."
    )
    if named:
        draft.note(text)
    else:
        draft.warn(
            f"{text} If theirs is a limit to compare, give it the role 'minutes' (option: roles)."
        )
    return replace(
        people, columns=columns, roles=roles, facts={**people.facts, "extra_time": factor}
    )


def _standard(own: Floats, factor: Floats, usual: Floats) -> Floats:
    """Of the usual limits, the one that each factor implies, or else the longest below."""
    below = usual[np.maximum(np.searchsorted(usual, own) - 1, 0)]
    implied = usual[np.abs(usual - (own / np.nan_to_num(factor, nan=1))[:, None]).argmin(axis=1)]
    return np.where(np.isnan(factor), below, implied)


def _is_longer(minutes: Floats, files: int) -> Bools:
    """A few with more time than all the rest are accommodated. A condition has many, or a file."""
    values, counts = np.unique(minutes[np.isfinite(minutes)], return_counts=True)
    if len(values) <= files or counts.argmax():
        return np.zeros(len(minutes), dtype=bool)
    ratio = minutes / values[counts.argmax()]
    longer = (ratio >= EXTRA_FACTORS[0]) & (ratio <= EXTRA_FACTORS[1])
    return longer & (counts.max() >= (1 - EXTRA_SHARE) * counts.sum())


def _is_standard(label: str) -> bool:
    return cells.token(label) in STANDARD_WORDS or bool(words(label) & _DENYING)


def _factors(column: pd.Series, minutes: Floats) -> Floats:
    """(examinees,) 1 for standard time, and NaN for an extra of unknown size."""
    labels, codes = [*column.cat.categories, ""], column.cat.codes.to_numpy()
    amounts = np.array([amount_in(label) for label in labels])
    percent = any("%" in label for label in labels) or bool(
        re.search("%|percent|pct", str(column.name))
    )
    standard = np.array(list(map(_is_standard, labels))) | (amounts == 0)
    if np.nanmax(amounts, initial=0) >= LEAST_LIMIT and not percent:
        if standard[codes].any():
            return np.where(standard[codes], 1, 1 + amounts[codes] / minutes)
        return amounts[codes] / pd.Series(amounts[codes]).mode()[0]
    if percent:
        # 150% is time and a half, and so is 50%. 100% is standard time only among such totals.
        whole = np.nanmin(amounts[~standard], initial=np.inf) >= 100 < np.nanmax(amounts, initial=0)
        amounts = amounts / 100 + (not whole)
    elif np.nanmax(amounts, initial=0) <= 1:
        amounts = np.where(amounts < 1, 1 + amounts, np.nan)  # A 1 beside zeros is a flag.
    for index, label in enumerate(labels):
        amounts[index] = next(
            (f for w, f in FACTOR_WORDS.items() if w in words(label)), amounts[index]
        )
        other = about(str(column.name), "accommodation") and not about(str(column.name), "time")
        standard[index] |= other and np.isnan(amounts[index]) and not _TIMED.search(label)
    return np.where(standard, 1, amounts)[codes]
