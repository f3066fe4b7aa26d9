"""Scores of 0 that stand for no answer, as a status or a time beside them shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from speeddash.arrays import Bools
from speeddash.reading import cells
from speeddash.reading.files.table import Column, narrow
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.thresholds import CROWD, LONG_SERIES, MOST_LETTERS, STRAY
from speeddash.reading.layout import Item
from speeddash.reading.names import counted, words
from speeddash.reading.schema import ItemUse

_GIVEN = {"answered", "attempted", "responded", "reached", "seen", "viewed"}
_LEFT = {"omitted", "skipped", "unanswered"}


def no_answer_words(column: Column) -> set[str]:
    """The tokens by which a column of statuses or flags says that a row has no answer."""
    own = words(column.name)
    if column.role or len(column.used) > MOST_LETTERS:
        return set()
    if column.tally.keys() <= cells.YES_WORDS | cells.NO_WORDS | {""} and own & (_GIVEN | _LEFT):
        left = bool(own & _LEFT) != ("not" in own)
        return cells.YES_WORDS if left else cells.NO_WORDS
    if own & {"status", "state"} or column.tally.keys() & {word.upper() for word in _GIVEN}:
        return {w for w in column.tally if w in cells.BLANK_WORDS and len(w) > 4}
    return set()


def blanked(column: Column, rows: Bools) -> Column:
    """With the scores of 0 in these rows made blank."""
    rows = rows & (column.translate(dict.fromkeys(cells.WRONG_WORDS, 1)) > 0)
    codes = np.where(rows, np.array(len(column.values)), column.codes)
    return replace(column, codes=narrow(codes, len(column.values)), values=[*column.values, ""])


def without_unseen(draft: Draft, items: list[Item], examinees: int) -> list[Item]:
    """Where answers without a time are never right, they were never given."""
    scores = [
        i for i in items if i.times is not None and not (i.points or i.key) and i.answers.tally["0"]
    ]
    untimed = {i: np.isnan(i.times) | (i.times == 0) for i in scores if i.times is not None}
    timed = np.zeros(examinees, dtype=bool)
    for item, own in untimed.items():
        timed[item.examinees(~own)] = True
    unseen = {
        i: own & i.own(timed) & ~i.holding(cells.BLANKS)
        for i, own in untimed.items()
        if not own.all()
    }
    total = sum(int(own.sum()) for own in unseen.values())
    zeros = sum(int((own & i.holding(cells.WRONG_WORDS)).sum()) for i, own in unseen.items())
    if zeros < max(CROWD, (1 - STRAY) * total):
        return items
    draft.note(f"Read as no answer: {counted(zeros, 'score')} of 0 with no time on the item.")
    return [replace(i, answers=blanked(i.answers, unseen[i])) if i in unseen else i for i in items]


def closing_code(items: Sequence[Item], uses: Sequence[ItemUse], examinees: int) -> str | None:
    """A supposed score that, once an examinee has it, runs on to the end of the test."""
    for word in uses[-1].credits.keys() - cells.RIGHT_WORDS:
        last = np.array([i.spread(i.holding([word]), examinees) for i in items[-LONG_SERIES:]])
        before, running = last[:-1].sum(), (last[:-1] & last[1:]).sum()
        if running >= max(CROWD, (1 - STRAY) * before) and last[-1].sum() > last[0].sum():
            return word
    return None
