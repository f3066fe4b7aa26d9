"""The time limit of each examinee and group: from a number, a column, or labels like "50 min"."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.conditions.groups import Groups
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.settings import Settings

NUMBER = r"(\d+(?:[.,]\d+)?)"
AND = r"\W*(?:and\W*)?"
DURATION = re.compile(
    rf"(?=\d)(?:{NUMBER}[ _-]*h(?:ours?|rs?)?(?![a-z]){AND})?"
    rf"(?:{NUMBER}[ _-]*min(?:s|ut[a-z]*)?(?![a-z]){AND})?"
    rf"(?:{NUMBER}[ _-]*sec(?:s|onds?)?(?![a-z]))?"
)
NOT_ONE_DURATION = re.compile(r"^-|[+%]|[<>]=?\s*\d|\d\s*(?:[-\u2013:/]|to)\s*\d|\d\s*h\s*\d+\s*$")
"""A range, a clock time, a bound, or extra time on top."""
NAMES_MINUTES = re.compile(r"(?<![a-z])min(?:s|ut[a-z]*)?(?![a-z])")
PILE, OVERRUN, FEWEST_PILED = 0.05, 1.01, 10
"""Times pile up within this share of a limit, end by this multiple of it, and number so many."""
SHORTEST_BARE_LIMIT = 5
"""In a column named only "limit", smaller numbers are more likely codes than minutes."""


def parse_minutes(label: str, bare: bool = False) -> float | None:
    """The one duration that a label states. With `bare`, a number alone counts as minutes."""
    text = label.strip().lower()
    if bare and re.fullmatch(NUMBER, text):
        text += " min"
    found = [parts for parts in DURATION.findall(text) if any(parts)]
    if len(found) != 1 or NOT_ONE_DURATION.search(text):
        return None
    hours, minutes, seconds = (float(part.replace(",", ".") or 0) for part in found[0])
    return 60 * hours + minutes + seconds / 60 or None


def examinee_minutes(data: Responses, settings: Settings, groups: Groups) -> Floats:
    """(examinees,) NaN where the limit is unknown, and for those set aside.

    Unless the settings give it, it comes from the file's minutes column or the groups' labels.
    """
    if isinstance(settings.minutes, str):
        minutes = _from_column(data, settings.minutes)
    elif settings.minutes is not None:
        minutes = _from_numbers(settings.minutes, groups)[groups.member]
    elif data.limit_column is not None:
        minutes = _parse(data.columns[data.limit_column], bare=True)
    else:
        minutes = _from_labels(groups)[groups.member]
    return np.where(data.included, minutes, np.nan)


def group_minutes(data: Responses, settings: Settings, groups: Groups) -> Floats:
    """(groups,) NaN where the limit is unknown, or differs within the group."""
    minutes = pd.Series(examinee_minutes(data, settings, groups))[data.included]
    grouped = minutes.groupby(groups.member[data.included])
    return grouped.min().where(grouped.nunique(dropna=False) == 1).to_numpy()


@remembered
def column_of_limits(data: Responses) -> str | None:
    """The column that gives examinees different limits, as "50 min" and "untimed" do."""
    stating = (name for name, column in data.columns.items() if np.isfinite(_stated(column)).any())
    for name in filter(None, [data.limit_column, *stating]):
        column = data.columns.loc[data.included, name].dropna()
        if pd.Series(_parse(column, bare=True)).nunique(dropna=False) > 1:
            return str(name)
    return None


def proposed_limit(data: Responses) -> float | None:
    """The minutes at which the times used pile up and then end, as they do under a limit.

    Of the round limits, it is the one with the steepest fall from just below to just above it.
    """
    if data.time_used is None:
        return None
    used = np.sort(data.time_used[data.included].dropna().to_numpy()) / 60
    if len(used) < FEWEST_PILED:
        return None
    middle, top = np.quantile(used, [0.5, 0.99])
    step = next((step for step in (5, 1, 0.5) if middle >= 6 * step), 0.25)
    limits = np.arange(np.ceil(middle / step), top / step + 2) * step
    edges = np.searchsorted(used, limits[:, None] * (OVERRUN + PILE * np.arange(-3, 2)))
    earlier, _, piled, beyond = np.diff(edges).T
    fall = (piled - beyond) / np.sqrt(piled + beyond + 1)
    # The upper tail of untimed work falls too, but it falls all the way down.
    like_a_limit = (piled >= FEWEST_PILED) & (piled >= earlier) & (beyond <= piled / 4)
    return float(limits[np.argmax(fall * like_a_limit)]) if like_a_limit.any() else None


def with_units(data: Responses) -> Responses:
    """With "90 min" for the "90" of a column that states limits; `data` itself if there is none."""
    renamed = {}
    for name, column in data.columns.items():
        bare = [level for level in column.cat.categories if re.fullmatch(NUMBER, str(level))]
        if bare and (
            name == data.limit_column or np.isfinite(_stated(column.drop_duplicates())).any()
        ):
            names = {level: f"{level} min" for level in bare}
            if not column.cat.categories.isin(names.values()).any():
                renamed[str(name)] = column.cat.rename_categories(names)
    return replace(data, columns=data.columns.assign(**renamed)) if renamed else data


def _from_numbers(minutes: float | tuple[float | None, ...], groups: Groups) -> Floats:
    given = np.array(minutes, dtype=float)
    if given.ndim and len(given) != len(groups.labels):
        raise InputError(
            f"There are {len(given)} time limits for {len(groups.labels)} groups "
            f"({', '.join(groups.labels)}). Give one number of minutes, or one for each group."
        )
    unknown = np.array([one is None for one in minutes]) if isinstance(minutes, tuple) else False
    if not (np.isfinite(given) & (given > 0) | unknown).all():
        raise InputError(f"A time limit must be a number of minutes above zero, not {minutes}.")
    return np.broadcast_to(given, len(groups.labels))


def _from_column(data: Responses, name: str) -> Floats:
    if name not in data.columns:
        known = "".join(f", '{column}'" for column in data.columns)
        raise InputError(
            f"There is no column '{name}' to take the minutes from. Give a number of minutes"
            + (f", or one of these columns: {known[2:]}." if known else ".")
        )
    column = data.columns[name]
    minutes = _parse(column, bare=True)
    unread = np.flatnonzero(np.isnan(minutes) & data.included)
    if len(unread):
        value = column.iloc[unread[0]]
        raise InputError(
            f"Column '{name}' gives no time limit in row {unread[0] + 1:,} of the examinees: it "
            + ("is blank" if pd.isna(value) else f"reads '{value}'")
            + ". Write every limit as minutes above zero, such as 50 or '50 min'."
        )
    return minutes


def _from_labels(groups: Groups) -> Floats:
    """From the one column compared that states limits; it may leave some out ("untimed")."""
    stated = [_stated(column) for _, column in groups.levels.items()]
    stated = [minutes for minutes in stated if np.isfinite(minutes).any()]
    return stated[0] if len(stated) == 1 else np.full(len(groups.labels), np.nan)


def _stated(column: pd.Series) -> Floats:
    """Minutes from a column that nobody named: bare numbers count only if its name says so."""
    name = str(column.name).lower()
    minutes = _parse(column, bare=True)
    named_limit = re.fullmatch(r"(time)?[\W_]*limit", name) and minutes.min() >= SHORTEST_BARE_LIMIT
    return minutes if named_limit or NAMES_MINUTES.search(name) else _parse(column, bare=False)


def _parse(column: pd.Series, bare: bool) -> Floats:
    codes, labels = pd.factorize(column)
    return np.array([*(parse_minutes(str(label), bare) for label in labels), None], float)[codes]
