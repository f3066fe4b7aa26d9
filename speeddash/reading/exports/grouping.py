"""Finding the group of columns that each item has: by a shared label, or by a steady rhythm."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from speeddash.reading import cells
from speeddash.reading.exports.parts import earned, marked, numbers_in, part_of, phrase
from speeddash.reading.files import limits
from speeddash.reading.files.table import MAX_CODES, Column

MOST_WORDS = 4
"""In the name of a part, such as `responses.RESPONSE.value`."""
MARKS = ("correct", "is correct")
"""Over a column of yes and no, these head points."""
TEXTUAL = 0.5
"""Of groups found by their rhythm, at least this share have words for answers."""
BETWEEN = ("out of", "key", "seconds", "status")
"""The parts that may stand between an answer and its points."""
_WORD = re.compile(r"[^\W\d_]+")
_SEPARATORS = " -_.:/[]()"


@dataclass
class Group:
    """One item's columns."""

    label: str
    parts: dict[str, list[Column]] = field(default_factory=lambda: defaultdict(list))
    """By `part_of`, and so under "" where the part is not known."""

    @property
    def columns(self) -> list[Column]:
        return [column for part in self.parts.values() for column in part]

    def first(self, part: str) -> Column | None:
        return next(iter(self.parts.get(part, ())), None)


def by_label(columns: Sequence[Column]) -> list[Group]:
    """Columns such as `Rivers`, `Points - Rivers`, or `Item 3-SCORE`, `Item 3-duration`."""
    splits = [(column, *split) for column in columns for split in _splits(column.name)]
    if not any(part_of(words) in ("points", "key") for _, words, _ in splits):
        return []
    repeats = Counter(words for _, words, _ in splits)
    labelled: dict[str, Group] = {}
    for column, words, label in splits:
        part = part_of(words) if words else "bare"
        if part or repeats[words] >= limits.MIN_ITEMS:
            spelt = "".join(re.findall(r"\d+\W*(?=\d)|[^\W_]", label.casefold()))
            labelled.setdefault(spelt, Group(label)).parts[part].append(column)
    taken: set[Column] = set()
    groups = []
    for group in sorted(labelled.values(), key=lambda g: (-len(g.columns), -len(g.label))):
        # A column that bears the label alone is the answer, unless another is.
        bare = group.parts.pop("bare", [])
        group.parts["" if group.first("answer") else "answer"] += bare
        known = [part for part, own in group.parts.items() if part and own]
        scores = len(group.parts["points"]) + len(group.parts["key"])
        if len(known) > 1 and 0 < scores <= MOST_WORDS and taken.isdisjoint(group.columns):
            taken.update(group.columns)
            groups.append(group)
    place = {column: index for index, column in enumerate(columns)}
    return sorted(groups, key=lambda group: min(map(place.__getitem__, group.columns)))


def _splits(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read a heading as the name of a part and a label, in either order."""
    yield "", name.strip(_SEPARATORS)
    words = list(_WORD.finditer(name))
    starts = [(name[: word.end()], name[word.end() :]) for word in words[:MOST_WORDS]]
    ends = [(name[word.start() :], name[: word.start()]) for word in words[-MOST_WORDS:]]
    for part, label in starts + ends:
        # Only a last number belongs to a part, as in `RESPONSE_2`.
        if label.strip(_SEPARATORS) and not re.search(r"\d", part.rstrip("0123456789")):
            yield part, label.strip(_SEPARATORS)


def by_rhythm(columns: Sequence[Column]) -> list[Group]:
    """Points at every so many columns, each beside the answer that earned them."""
    alike: dict[str, list[int]] = defaultdict(list)
    for place, (answer, points) in enumerate(pairwise(columns), 1):
        if (kind := _points_heading(points.name, answer.name)) and _are_points(points):
            alike[kind].append(place)
    places = max(alike.values(), key=len, default=[])
    if len(places) < limits.MIN_ITEMS:
        return []
    period = Counter(np.diff(places).tolist()).most_common(1)[0][0]
    beat = Counter(place % period for place in places).most_common(1)[0][0]
    places = [place for place in places if place % period == beat]
    places = list(range(places[0], places[-1] + 1, period))
    back = _answer_offset(columns, places, period) if len(places) >= limits.MIN_ITEMS else None
    if back is None:
        return []
    worded = np.mean([columns[place - back].family == "text" for place in places])
    if worded < TEXTUAL and len({columns[place].name for place in places}) == len(places):
        return []
    # The columns that open a group have the same names before the first points as before the next.
    lead = max(back, 0)
    while lead < min(period - 1, places[0]) and _same_part(columns, places, lead + 1):
        lead += 1
    groups = []
    for place in places:
        group = Group(columns[place - back].name)
        for index in range(place - lead, min(place - lead + period, len(columns))):
            known = {place - back: "answer", place: "points"}.get(index)
            group.parts[known or part_of(columns[index].name)].append(columns[index])
        groups.append(group)
    return groups


def _answer_offset(columns: Sequence[Column], places: Sequence[int], period: int) -> int | None:
    """How many columns before its points each answer stands; negative if it follows them."""
    for back in range(1, period):
        heading = columns[places[1] - back].name
        if part_of(heading) not in BETWEEN:
            named = part_of(heading) == "answer"
            if back <= places[0] and (not named or _same_part(columns, places, back)):
                return back
            return back - period if places[-1] - back + period < len(columns) else None
    return None


def _same_part(columns: Sequence[Column], places: Sequence[int], back: int) -> bool:
    first, second = (re.sub(r"[\d.]", "", columns[place - back].name) for place in places[:2])
    return first == second


def _points_heading(name: str, answer: str) -> str:
    """The way in which a name can head the points for the column before it; empty for none."""
    if re.fullmatch(r"[\d.,E+-]+", cells.token(name)):
        return "their maximum"
    if not name:
        return "nothing"
    if len(answer) > 3 and (name.startswith(f"{answer} ") or name.endswith(f" {answer}")):
        return "the answer's heading and more"
    return "a word for points" if part_of(name) == "points" or phrase(name) in MARKS else ""


def _are_points(column: Column) -> bool:
    if len(column.values) > MAX_CODES:
        return False
    own = earned(marked(column))
    blank = np.array([cells.token(text) in cells.BLANK_WORDS for text in own.values])
    return bool((blank | ~np.isnan(numbers_in(own)))[own.used].all())
