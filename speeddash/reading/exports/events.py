"""An event log: a row for each thing that an examinee did, with the time on the clock."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats, Ints
from speeddash.reading import cells
from speeddash.reading.exports import parts
from speeddash.reading.exports.pairs import Rows, last_of, rows_of
from speeddash.reading.exports.parts import part_of, phrase
from speeddash.reading.files.table import Column, Table, encode
from speeddash.reading.names import natural

DAY = 86_400
MILLISECONDS_FROM = 1e11
"""A larger count since 1970 is of milliseconds."""
ONWARD = 0.75
"""Everyone had one order if this share of the moves to a new item go forward in it."""
_STAMP = re.compile(
    r"((event|log|date|clock|elapsed) ?)?time ?(stamp)?( utc| ms)?|date|\w+ at|when|elapsed( ms)?"
)
_EVENT = re.compile(r"(event|action|activity)( type| name)?|trigger|verb|type")
_VALUE = re.compile(r"((event|new) )?(value|data|details?|payload)")
_ANSWERING = re.compile(r"answer|respon|select|choice|chose|chang")
_CLEARING = re.compile(r"clear|deselect|unselect|erase|remov|reset")
_ARRIVING = re.compile(r"enter|view|open|show|display|present|load|start|begin|visit|navigat\w+ to")
_UNPROMPTED = re.compile(r"auto|periodic|interval|heartbeat|backup")
_TIME_OF_DAY = r"(\d{1,2}):(\d\d):(\d\d(?:[.,]\d+)?)\s*(?:([AaPp])\.?[Mm])?"
_LABEL = re.compile(r"^(choice|answer|response|option|selected)(\(s\)|s)?\s*:\s*", re.IGNORECASE)


def event_log(table: Table) -> Table | None:
    """A row for each item met, with the last answer and the time of all visits."""
    headed = {phrase(column.name): column for column in table.columns}
    stamp = next((c for words, c in headed.items() if _STAMP.fullmatch(words)), None)
    event = next((c for words, c in headed.items() if _EVENT.fullmatch(words)), None)
    answers = [c for words, c in headed.items() if part_of(words) == "answer"]
    answers += [c for words, c in headed.items() if _VALUE.fullmatch(words)]
    log = rows_of(table) if stamp and answers else None
    if stamp is None or log is None or (event is None and len(log.first) == len(table)):
        return None
    clock = _clock(stamp, log.examinee)
    if not _is_running(stamp, clock, log.examinee):
        return None

    def kind(pattern: re.Pattern[str]) -> Bools:
        if event is None:
            return np.zeros(len(table), dtype=bool)
        return np.array([bool(pattern.search(phrase(text))) for text in event.values])[event.codes]

    order = np.lexsort((clock, log.examinee))
    answer = parts.answers(answers[0].rewritten(lambda text: _LABEL.sub("", text.strip())))
    answer = parts.where(kind(_CLEARING), "", answer)
    given = ~answer.empty()
    # Other events may repeat the answer, or hold something else, such as the button pressed.
    if (answering := given & kind(_ANSWERING)).any():
        given &= np.isin(answer.codes, answer.codes[answering])
    has_item = _has_item(log.item, parts.where(~given, "", answer))
    spent = _spent(log, order[~kind(_UNPROMPTED)[order]], clock, kind(_ARRIVING), has_item)
    kept = order[has_item[order]]
    columns = dict(zip(table.columns, (part := table.take(kept)).columns, strict=True))
    rows = Rows(part, columns[log.who], columns[log.item], log.number and columns[log.number])
    made = {"answer": last_of(answer.take(kept), (given | kind(_CLEARING))[kept], rows.pair)}
    scoring = [column for role in ("points", "out of", "key") for column in rows.having(role)[:1]]
    made |= {part_of(c.name): last_of(c, ~c.empty(), rows.pair) for c in scoring}
    seconds = pd.Series(spent[kept]).groupby(rows.pair).sum(min_count=1).round(3)
    made["seconds"] = replace(encode("Seconds", seconds), unit="seconds")
    if not rows.number and not rows.having("position"):
        made["position"] = encode("Position", _positions(rows))
    used = [*scoring, *(columns[column] for column in (stamp, event, answers[0]) if column)]
    note = "each event has a row. The last answer counts, and an item's visits are added up."
    return rows.plain(made, used, note)


def _has_item(item: Column, answer: Column) -> Bools:
    """(rows,) False for events of the whole test: no answer, and a blank or 0 for the item."""
    zero, unanswered = item.translate({"0": 1}) == 1, answer.empty()
    return ~(item.empty() & unanswered) & ~(zero & unanswered[zero].all())


def _is_running(stamp: Column, clock: Floats, examinee: Ints) -> bool:
    """Whether these are readings of a clock. Small ones that go up and down are durations."""
    if np.isnan(clock).mean() > 0.5:
        return False
    steps = np.diff(clock)[np.diff(examinee) == 0]
    dated = np.nanmedian(clock) > (DAY / 4 if ":" in stamp.text(0) else 365 * DAY)
    return bool(dated or (steps < 0).sum() < (1 - ONWARD) * len(steps))


def _clock(stamp: Column, examinee: Ints) -> Floats:
    """(rows,) seconds, from counts or from times of day; NaN where a cell holds neither."""
    texts = pd.Series(stamp.values, dtype=str).str.strip()
    counts = pd.to_numeric(texts, errors="coerce").to_numpy(float)[stamp.codes]
    if np.isnan(counts).mean() < 0.5:
        small = np.nanmedian(counts) > MILLISECONDS_FROM or phrase(stamp.name).endswith(" ms")
        return counts / (1000 if small else 1)
    found = texts.str.extract(_TIME_OF_DAY)
    hours, minutes, seconds = (found[n].str.replace(",", ".").astype(float) for n in range(3))
    hours = hours.where(found[3].isna(), hours % 12 + 12 * (found[3].str.upper() == "P"))
    clock = (3600 * hours + 60 * minutes + seconds).to_numpy(float)[stamp.codes]
    # Dates are written in too many ways, and no sitting lasts half a day: that one passed midnight.
    latest = pd.Series(clock).groupby(examinee).transform("max").to_numpy()
    return np.where(latest - clock > DAY / 2, clock + DAY, clock)


def _spent(log: Rows, order: Ints, clock: Floats, arriving: Bools, has_item: Bools) -> Floats:
    """(rows,) the seconds that go to each event's item, or NaN.

    The time between two events goes to the item of the second, unless that event is an arrival.
    """
    before, after = order[:-1], order[1:]
    owner = np.where(arriving[after] | ~has_item[after], before, after)
    gaps = clock[after] - clock[before]
    known = (log.examinee[before] == log.examinee[after]) & ~np.isnan(gaps)
    spent = np.bincount(owner[known], weights=gaps[known], minlength=len(clock))
    return np.where(np.bincount(owner[known], minlength=len(clock)) > 0, spent, np.nan)


def _positions(rows: Rows) -> Ints:
    """(pairs,) places in the order that everyone followed, or else in their own first visits."""
    item, examinee = rows.item.codes[rows.first], rows.examinee[rows.first]
    visit = pd.Series(examinee).groupby(examinee).cumcount().to_numpy()
    moved = np.diff(examinee) == 0
    names = [natural(cells.token(name)) for name in rows.item.values]
    by_name = np.argsort(sorted(range(len(names)), key=names.__getitem__))[item]
    by_visit = pd.Series(visit).groupby(item).mean().rank(method="first")[item].to_numpy()
    best = max(by_name, by_visit, key=lambda place: (np.diff(place) > 0)[moved].sum())
    shared = (np.diff(best) > 0)[moved].sum() >= ONWARD * moved.sum()
    return 1 + (np.unique(best, return_inverse=True)[1] if shared else visit)
