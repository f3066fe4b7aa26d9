"""A timer on each page of a survey: columns for the clicks, and one for leaving the page."""

import re
from dataclasses import replace
from itertools import groupby

from speeddash.reading.exports.parts import certain, phrase
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.names import stem

_CLICKS = re.compile(r"(first click|last click|click count)$")
_LEAVING = re.compile(r"page submit$")


def page_timers(table: Table) -> Table | None:
    """Each timer goes with the questions next to it, which share its time equally."""
    runs = [list(run) for _, run in groupby(table.columns, _is_timer)]
    timers = [index for index, run in enumerate(runs) if _is_timer(run[0])]
    if len(timers) < limits.MIN_ITEMS - 1:
        return None
    between = {stem(column.name) for index in timers[:-1] for column in runs[index + 1]}

    def questions(index: int, step: int) -> list[Column]:
        """Those of the page beside a timer. At either end, other columns adjoin them."""
        run = runs[index + step] if 0 <= index + step < len(runs) else []
        alike = [column for column in run if stem(column.name) in between]
        if alike or len(between) < len(timers) - 1:
            return alike
        return [column for column in run[::step][:1] if 1 < len(column.used) < len(table) / 2]

    # A timer follows its questions, unless there are some after the last and none before the first.
    step = 1 if questions(timers[-1], 1) and not questions(timers[0], -1) else -1
    changed: dict[Column, list[Column]] = {}
    for index in timers:
        page = questions(index, step)
        changed |= {c: [certain(c, "item", "It has a timer on its page.")] for c in page}
        changed |= {c: [certain(c, "ignore", "It is a part of a timer.")] for c in runs[index]}
        leaving = [column for column in runs[index] if _LEAVING.search(phrase(column.name))]
        if leaving and page:
            # Two timers are side by side where a page of instructions has one too.
            own = leaving[0 if step < 0 else -1]
            changed[own] = [_share(own, question, len(page)) for question in page]
    columns = [new for column in table.columns for new in changed.get(column, [column])]
    return replace(table, columns=columns).noting(
        f"In '{table.name}', an item's time is the time until its page was left."
    )


def _is_timer(column: Column) -> bool:
    words = phrase(column.name)
    return bool(_CLICKS.search(words) or _LEAVING.search(words))


def _share(timer: Column, question: Column, count: int) -> Column:
    """The items of one page each get its whole time, as the parts of a screen do in any file."""
    if count > 1:
        timer = replace(timer, name=f"{timer.name} ({question.name})")
    reason = f"It is the time on the page of '{question.name}'."
    return replace(certain(timer, "seconds", reason), item=question.name, unit="seconds")
