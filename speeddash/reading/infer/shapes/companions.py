"""Several columns per item: which hold the answer, the key and the points?"""

from collections.abc import Sequence

import numpy as np

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import MAX_CODES, Column, pooled
from speeddash.reading.infer.shapes.runs import Series
from speeddash.reading.infer.thresholds import CROWD, LONG_SERIES, MAJORITY, MOST
from speeddash.reading.names import about, listed, numbers, span


def paired(answers: Series, others: Series) -> dict[Column, Column]:
    """Each answer's column among `others`. The parts of an item may share one."""
    if any(column.item for column in others):
        by_item = {column.item: column for column in others}
        return {c: by_item[c.name] for c in answers if c.name in by_item}
    if len(others) in (0, len(answers)):
        return dict(zip(answers, others, strict=False))
    return _paired_by_number(answers, others)


def _paired_by_number(answers: Series, others: Series) -> dict[Column, Column]:
    by_number = _by_number(others)
    found = {c: by_number.get(n) or by_number.get(n[:1]) for n, c in _by_number(answers).items()}
    return {column: other for column, other in found.items() if other}


def _by_number(series: Series) -> dict[tuple[int, ...], Column]:
    first = {numbers(column.name)[:1]: column for column in series}
    return first if len(first) == len(series) else {numbers(c.name): c for c in series}


def family_of(series: Series) -> str:
    return cells.family(pooled(series))


def companions(found: list[Series], place: dict[Column, int], settled: set[str]) -> dict[str, str]:
    """Roles for the series that repeat another's items: their keys and points."""
    roles: dict[str, str] = {}
    bunches: list[list[Series]] = []
    for series in found if len(found) > 1 else ():
        for bunch in bunches:
            shorter, longer = sorted((series, bunch[0]), key=len)
            if len(_paired_by_number(longer, shorter)) >= max(MOST * len(longer), limits.MIN_ITEMS):
                bunch.append(series)
                break
        else:
            bunches.append([series])
    for alike in bunches:
        weights = [series for series in alike if len(alike) > 1 and _is_weight(series)]
        roles |= {column.name: "ignore" for series in weights for column in series}
        bunch = [series for series in alike if series not in weights]
        raw = [s for s in bunch if family_of(s) != "score" and not _is_points(s)]
        keys = [s for s in raw if about(s[0].name, "key") or _is_fixed(s)]
        keys.sort(key=lambda series: not about(series[0].name, "key"))
        answers = [series for series in raw if series not in keys]
        points = [series for series in bunch if series not in raw]
        # Marks such as C and X only repeat what the answer and the key say.
        marks = [series for series in answers if keys and about(series[0].name, "points")]
        if len(answers := [series for series in answers if series not in marks]) == 1:
            roles |= {column.name: "key" for series in keys[:1] for column in series}
            roles |= {column.name: "ignore" for series in keys[1:] + marks for column in series}
            if points and (keys or _decides(answers[0], points[0])):
                roles |= {column.name: "ignore" for series in points for column in series}
                roles |= {column.name: "points" for column in points[0]}
        rivals = [series for series in bunch if series[0].name not in roles]
        if len(rivals) == 2 and _hides_blanks(*rivals):
            roles |= {column.name: "points" for column in rivals[1]}
        elif len(rivals) > 1 and place[rivals[1][0]] < place[rivals[0][-1]]:
            _ask_which(rivals, settled)
    return roles


def _is_fixed(series: Series) -> bool:
    return all(len(column.tally.keys() - {""}) <= 1 for column in series)


def _is_weight(series: Series) -> bool:
    """The points possible, which are the same for everyone."""
    name = series[0].name
    named = about(name, "total") or family_of(series) == "score"
    return named and not about(name, "key") and _is_fixed(series)


def _is_points(series: Series) -> bool:
    return about(series[0].name, "points") and "0" in pooled(series)


def _decides(answers: Series, points: Series) -> bool:
    """Whether these are the points for those answers: then some answers never earn any."""
    if about(points[0].name, "points") and family_of(answers) == "letter":
        return True
    fruitless = []
    for answer, earned in list(paired(answers, points).items())[:CROWD]:
        won = earned.translate(
            {
                word: cells.kind(word) != "blank" and word not in cells.WRONG_WORDS
                for word in earned.tally
            }
        )
        wins = np.bincount(answer.codes, weights=won)
        given = [
            code for code in answer.used if cells.token(answer.values[code]) not in cells.BLANKS
        ]
        fruitless.append(any(wins[code] == 0 for code in given))
    return sum(fruitless) >= MAJORITY * len(fruitless)


def _ask_which(rivals: list[Series], settled: set[str]) -> None:
    every = [column.name for series in rivals for column in series]
    if settled.issuperset(every):
        return
    answers = {
        span([column.name for column in series]): {
            "roles": dict.fromkeys(every, "ignore") | {column.name: "item" for column in series}
        }
        for series in rivals
    }
    raise Question(
        f"Each item seems to have several columns, such as {listed(s[0].name for s in rivals)}. "
        "Which hold the answers?",
        "Remove the others, or give the columns their roles (option: roles).",
        answers | {"Every column is an item": {"roles": dict.fromkeys(every, "item")}},
    )


def answers_beside(columns: Sequence[Column], roles: dict[str, str]) -> dict[str, str]:
    """Scores hide blanks as 0. The column before each may hold the answer, whatever its name."""
    places = [index for index, column in enumerate(columns) if roles.get(column.name) == "item"]
    if len(places) < LONG_SERIES or places[0] == 0 or "points" in roles.values():
        return roles
    answers, points = ([columns[index - back] for index in places] for back in (1, 0))
    if any(c.name in roles or len(c.used) > MAX_CODES for c in answers):
        return roles
    if all(about(column.name, "time") for column in answers):
        return roles
    if not _hides_blanks(answers, points):
        return roles
    return roles | {c.name: "item" for c in answers} | {c.name: "points" for c in points}


def _hides_blanks(answers: Series, points: Series) -> bool:
    """Whether the points are 0 wherever an item, in all of its parts, is blank."""
    blank: dict[Column, Ints] = {}
    for answer, earned in paired(answers, points).items():
        blank[earned] = blank.get(earned, 1) & answer.translate(dict.fromkeys(cells.BLANK_WORDS, 1))
    hidden = pooled(earned.take(np.flatnonzero(rows)) for earned, rows in blank.items())
    return set() < hidden.keys() - cells.BLANKS <= cells.WRONG_WORDS
