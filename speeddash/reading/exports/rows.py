"""Long exports with a row for each scored answer, for each option, or for each variable."""

import re
from dataclasses import replace

import numpy as np

from speeddash.reading.exports import parts
from speeddash.reading.exports.pairs import Rows, all_of, crossed, last_of, rows_of
from speeddash.reading.exports.parts import part_of, phrase
from speeddash.reading.files.table import MAX_CODES, Column, Table, encode

_TICKED = dict.fromkeys(("CHECKED", "SELECTED", "CHOSEN", "TRUE", "YES", "Y", "X", "1"), 1)
_UNTICKED = ("UNCHECKED", "UNSELECTED", "NOT SELECTED", "NOT CHOSEN", "FALSE", "NO", "N", "0")
_TICKS = _TICKED | dict.fromkeys(_UNTICKED, 2)
_CHOSEN = re.compile(
    r"((is|was|answer|option) )?(selected|checked|chosen|picked|ticked|marked|match)"
)
_RIGHT = re.compile(r"(is )?(correct|right|key|keyed)( answer| option)?")


def scored_rows(table: Table) -> Table | None:
    """A row for each answer, with the points that it earned and the most that it could."""
    headings = [part_of(column.name) for column in table.columns]
    points = table.columns[headings.index("points")] if "points" in headings else None
    if points is None or not ("out of" in headings or parts.earned(points).out_of):
        return None
    rows = rows_of(table)
    if rows is None or len(rows.first) < len(table):
        return None
    made = _scores(rows)
    answer = next(iter(rows.having("answer")), None)
    if answer:
        made["answer"] = parts.answers(answer)
    used = [points, *rows.having("by hand"), *rows.having("out of")[:1], *rows.having("answer")[:1]]
    return rows.plain(made, used, "each answer has its points and their maximum.")


def _scores(rows: Rows) -> dict[str, Column]:
    """The points and their maximum in each row, as far as the table has them."""
    made = {}
    for points in rows.having("points")[:1]:
        earned = replace(parts.earned(points), out_of=None)
        made["points"] = parts.overruled(earned, rows.having("by hand"))
        most = [*rows.having("out of"), replace(parts.possible(points), name="Out of")][0]
        if parts.largest(most):
            made["out of"] = most
    return made


def option_rows(table: Table) -> Table | None:
    """A row for each option, with a column that says whether it was ticked."""
    tick = next(filter(_is_tick, table.columns), None)
    rows = rows_of(table) if tick else None
    if tick is None or rows is None or len(rows.first) > len(table) / 1.5:
        return None
    options = [column for column in rows.having("answer") if column is not tick]
    if not options:
        return None
    option, state = options[0], tick.translate(_TICKS)
    # An open question has no ticks, and its one row holds what was written.
    ticks = np.bincount(rows.item.codes, weights=state > 0) > np.bincount(rows.item.codes) / 2
    blank_is_unticked = tick.tally.keys() <= {"", *_TICKED}
    open_ended = ~ticks[rows.item.codes] & ~parts.answers(option).empty() & (not blank_is_unticked)
    chosen = np.where(open_ended, True, state == 1)
    made = {"answer": all_of(option, chosen, rows.pair)}
    for role, column in _scores(rows).items():
        made[role] = _for_the_item(column, chosen | (role == "out of"), rows)
    keys = [column for column in table.columns if _RIGHT.fullmatch(phrase(column.name))]
    for key in keys[:1] if "points" not in made else ():
        made["key"] = replace(all_of(option, key.translate(_TICKS) == 1, rows.pair), name=key.name)
    used = [
        tick,
        option,
        *keys,
        *(c for p in ("points", "by hand", "out of") for c in rows.having(p)),
    ]
    return rows.plain(made, used, "each option has a row. An item with none ticked has no answer.")


def _is_tick(column: Column) -> bool:
    if _CHOSEN.fullmatch(phrase(column.name)):
        return not column.tally.keys().isdisjoint(_TICKED)
    return len(column.values) < MAX_CODES and "unchecked" in "".join(column.values).lower()


def _for_the_item(column: Column, counted: np.ndarray, rows: Rows) -> Column:
    """The number that all of an item's rows repeat, or else the sum over those `counted`."""
    if crossed(rows.pair, column.codes).max() == rows.pair.max():
        return column.take(rows.first)
    numbers = np.nan_to_num(parts.numbers_in(column))[column.codes]
    return encode(column.name, np.bincount(rows.pair, weights=numbers * counted).round(6))


def variable_rows(table: Table) -> Table | None:
    """A row for each of an answer's variables, with its name in one column and its value in one."""
    headed = {phrase(column.name): column for column in table.columns}
    name = next((headed[n] for n in ("identifier", "variable", "field") if n in headed), None)
    if name is None or "value" not in headed or len(name.used) > MAX_CODES:
        return None
    roles = np.array([part_of(text) for text in name.values])
    rows = rows_of(table)
    if rows is None or not {"answer", "points"} & set(roles[name.used]):
        return None
    made = {
        role: replace(last_of(headed["value"], own, rows.pair), name=name.text(int(own.argmax())))
        for role in ("answer", "points", "out of", "key", "seconds")
        if (own := (roles == role)[name.codes]).any()
    }
    for role, tidied in (("answer", parts.answers), ("seconds", parts.durations)):
        made |= {role: tidied(made[role])} if role in made else {}
    return rows.plain(made, [name, headed["value"]], "each answer has a row for each variable.")
