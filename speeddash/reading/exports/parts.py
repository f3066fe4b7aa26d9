"""What an export can say about one answer, and the words with which it heads each part."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from speeddash.arrays import Bools, Floats
from speeddash.reading import cells
from speeddash.reading.files.table import MAX_CODES, Column, constant, join

MOST_DESCRIBING = 8
"""So many columns of codes may just describe the examinees."""
_SCORE = "(score|points?|marks?|pts|grade)"
_ANSWER = "(answer|response|choice|option)s?"
_ITEM = "(question|item|q|task)"
_UNITS = {
    "milliseconds": "ms|msec|milliseconds?",
    "seconds": "s|secs?|seconds?",
    "minutes": "mins?|minutes?",
    "hours": "h|hrs?|hours?",
}
_PARTS = {
    "out of": f"(outcomes )?(max|maximum|possible|available) ?({_ITEM} )?{_SCORE}( value)?"
    f"|out of|{_SCORE} (possible|available|max)",
    "by hand": f"(manual(ly graded)?|override|overridden|adjusted) {_SCORE}",
    "points": f"((auto( graded)?|earned|outcomes|{_ITEM}) )?{_SCORE}"
    "( earned| awarded| received| value)?",
    "key": f"(right|correct|keyed) {_ANSWER}|(answer )?key",
    "answer": f"((responses|student|selected|chosen|given|candidate|final) )?{_ANSWER}"
    "( value| text| given| chosen| selected| letter| label| code| ?id)?",
    "seconds": f"({_ITEM} |response )?(duration|latency|time( spent| taken)?|seconds|rt)"
    f"( in)?( ({'|'.join(_UNITS.values())}))?",
    "position": f"({_ITEM} |display )?(position|order|sequence)",
    "item": f"{_ITEM}( ?id| identifier| number| no| name| label| title| text)?",
    "status": f"(completion |{_ITEM} )?status( correct)?|result|outcome",
}
REASONS = {
    "id": "It tells examinees apart.",
    "item": "It names the item.",
    "position": "It gives the item's place in the test.",
    "answer": "It holds the answer given.",
    "points": "It holds the points for an answer.",
    "out of": "It holds the most points that an answer can earn.",
    "key": "It holds the right answer.",
    "seconds": "It holds the time spent on an item.",
}
"""Why a column has each role."""
NO_ANSWER = re.compile(
    r"\W*((un|not[ _]?)(answered|attempted|reached|seen)|no[ _]?(answer|response)|skipped)\W*"
    r"|-{0,2}|\[\W*\]",
    re.IGNORECASE,
)
_PERSON = re.compile(
    r"((org defined|sis|user|student|candidate|examinee|subject|person|participant|respondent"
    r"|learner|pupil|(test|exam) ?taker|et) ?(external )?)?"
    r"(id|number|no|name|login|e ?mail( address)?)?(?<=.)"
)
_FRACTION = re.compile(r"(-?[\d.,]+|-+)\s*(?:/|of|out of)\s*([\d.,]+)")
_PERIOD = re.compile(r"PT(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?")


@lru_cache(maxsize=4096)
def phrase(name: str) -> str:
    """A heading's words, in lower case: `earned points` for `EarnedPoints 3`."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


@lru_cache(maxsize=4096)
def part_of(heading: str) -> str:
    """The key of `_PARTS` that a heading names with all of its words; empty for none."""
    words = phrase(heading)
    return next((part for part, pattern in _PARTS.items() if re.fullmatch(pattern, words)), "")


def unit_of(text: str) -> str:
    """The unit of time that a cell consists of; empty for none."""
    word = text.strip("()[]. ").lower().removeprefix("in ")
    return next((unit for unit, pattern in _UNITS.items() if re.fullmatch(pattern, word)), "")


def certain(column: Column, role: str, reason: str) -> Column:
    return replace(column, role=role, reason=reason)


def numbers_in(column: Column) -> Floats:
    """(values,) the number that each of the column's values is, or NaN."""
    return np.array([cells.number(cells.token(text)) for text in column.values], dtype=float)


def largest(column: Column) -> float | None:
    """The largest number in it, if that is above zero."""
    return float(np.nanmax(numbers_in(column)[column.used], initial=0)) or None


def answers(column: Column) -> Column:
    """With a blank for each way of writing that there is no answer."""
    return column.rewritten(lambda text: "" if NO_ANSWER.fullmatch(text.strip()) else text)


def marked(column: Column) -> Column:
    """With 1 and 0 for `Yes` and `No`, or `True` and `False`."""
    marks = {"YES": "1", "TRUE": "1", "NO": "0", "FALSE": "0"}
    return column.rewritten(lambda text: marks.get(cells.token(text), text))


def has_fractions(column: Column) -> bool:
    """Whether it may hold scores such as `1.5 / 2`."""
    return len(column.values) <= MAX_CODES and bool(re.search("/|of", "".join(column.values)))


def earned(column: Column) -> Column:
    """With `1.5` for `1.5 / 2`, whose most is then the column's `out_of`."""
    most = largest(possible(column)) if has_fractions(column) else None
    return replace(column.rewritten(lambda text: _split(text)[0]), out_of=most) if most else column


def possible(column: Column) -> Column:
    """With `2` for `1.5 / 2`, and a blank for any other text."""
    return column.rewritten(lambda text: _split(text)[1])


def _split(text: str) -> tuple[str, str]:
    match = _FRACTION.fullmatch(cells.tidy(text))
    return (match[1] if match[1].strip("-") else "", match[2]) if match else (text, "")


def durations(column: Column) -> Column:
    """With seconds for periods written as `PT1M12.5S`, or else with its heading's unit."""

    def seconds(text: str) -> str:
        if not (match := _PERIOD.fullmatch(text.strip())):
            return text
        hours, minutes, rest = (float(number or 0) for number in match.groups())
        return f"{3600 * hours + 60 * minutes + rest:.3f}"

    if not any(text.startswith("PT") for text in column.values):
        return replace(column, unit=column.unit or unit_of(phrase(column.name).rpartition(" ")[2]))
    return replace(column.rewritten(seconds), unit="seconds")


def where(rows: Bools, chosen: Column | str, other: Column) -> Column:
    """`other`, with the cells of `chosen`, or that one text, in `rows`."""
    count = len(rows)
    both = join([other, constant("", chosen, count) if isinstance(chosen, str) else chosen])
    return both.take(np.arange(count) + count * rows)


def overruled(points: Column, by_hand: Sequence[Column]) -> Column:
    """A marker's score replaces the program's."""
    for column in by_hand:
        points = where(~np.isnan(numbers_in(column))[column.codes], column, points)
    return points


def outnumber(others: Iterable[Column], items: int) -> bool:
    """Whether so many other columns hold codes that they are the items, and these are summaries."""
    coded = sum(column.family in ("score", "letter", "number") for column in others)
    return coded > max(items, MOST_DESCRIBING)


def id_column(columns: Sequence[Column]) -> Column | None:
    """Of the columns named for a person, the first that tells the most examinees apart."""
    named = [column for column in columns if _PERSON.fullmatch(phrase(column.name))]
    return max(named, key=lambda column: len(column.used), default=None)
