"""The rows above the data: titles, headings in several rows, and a row of units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from speeddash.reading import cells
from speeddash.reading.exports.parts import unit_of
from speeddash.reading.files import limits
from speeddash.reading.files.table import Table, evenly

TITLE_ROWS = 30
MOST_HEADINGS = 4
SAMPLE_ROWS = 200
FULL = 0.7
"""The row of names fills at least this share of the columns that any early row fills."""
FOREIGN = 0.8
"""In a row of headings, at least this share of the cells above codes and numbers are words."""
_SUMMARY = re.compile(r"((overall|group|class|grand) )?(totals?|averages?):?", re.IGNORECASE)
_UNITS = re.compile(r"[(\[].+[)\]]|units?:?|points?|pts|marks?|score|text|years?|%|n|0/1", re.I)


def headed(table: Table, header: int | None) -> Table | None:
    """The rows of data under their names, which may repeat; None if that is not plain to see."""
    if table.named:
        names, start = [column.name for column in table.columns], 0
    elif (at := _row_of_names(table, header)) is None:
        return None
    else:
        names, start = table.row(at), at + 1
    if len(table) - start < limits.MIN_EXAMINEES or _is_ragged(table, start):
        return None
    end = start
    while end < min(start + MOST_HEADINGS - 1, len(table) - 2) and _is_heading(table, end):
        end += 1
    others = [table.row(row) for row in range(start, end)]
    above = [table.row(start - 2)] if start > 1 else []
    full = _combined(names, above, others)
    units = [
        next(filter(None, map(unit_of, texts)), "") for texts in zip(names, *others, strict=True)
    ]
    columns = [
        replace(column, name=name, unit=unit if others and unit != unit_of(name) else "")
        for column, name, unit in zip(table.columns, full, units, strict=True)
    ]
    body = _data(replace(table, columns=columns, named=True), start, end)
    if len(body) < limits.MIN_EXAMINEES:
        return None
    if not others and full == list(map(cells.tidy, names)):
        return body
    rows = " and ".join(
        map(str, table.rows[start:end] if others else table.rows[start - 2 : start])
    )
    return body.noting(f"In '{table.name}', headings or units, not answers, fill row {rows}.")


def _row_of_names(table: Table, header: int | None) -> int | None:
    if header is not None:
        return next(iter(np.flatnonzero(table.rows == header).tolist()), None)
    rows = [table.row(row) for row in range(min(TITLE_ROWS, len(table)))]
    filled = [[text for text in row if text.strip()] for row in rows]
    least = FULL * max(map(len, filled), default=0)
    at = next((row for row, texts in enumerate(filled) if len(texts) >= least), 0)
    sample = _sample(table, at + 1)
    new = sum(
        bool(text.strip()) and code not in column.codes[sample]
        for text, column in zip(rows[at], table.columns, strict=True)
        for code in [column.codes[at]]
    )
    words = sum(not _is_code(text) for text in filled[at])
    # A column of points may be headed by the most that it holds, so only half need look like names.
    return at if min(new, words) >= max(len(filled[at]) / 2, 2) else None


def _sample(table: Table, start: int) -> np.ndarray:
    return start + evenly(len(table) - start, SAMPLE_ROWS)


def _is_ragged(table: Table, start: int) -> bool:
    """Whether a row has a cell too many, or the last one is cut short, which framing explains."""
    if table.widths is None:
        return False
    header, widths = table.widths[start - 1], table.widths[start:]
    cut = widths[-1] < widths[:-1].min() and sum(map(bool, table.row(len(table) - 1))) > 1
    return bool(cut or any(not column.empty().all() for column in table.columns[header:]))


def _is_heading(table: Table, row: int) -> bool:
    """Whether it has only units, or else words where the rows below it have codes and numbers."""
    sample = _sample(table, min(row + MOST_HEADINGS, len(table) - 2))
    texts = [cells.tidy(text) for text in table.row(row)]
    new = [
        (text, column)
        for text, column in zip(texts, table.columns, strict=True)
        if text and column.codes[row] not in column.codes[sample]
    ]
    if not new:
        return False
    if all(text in ("", "-") or unit_of(text) or _UNITS.fullmatch(text) for text in texts):
        return True
    first = table.columns[0]
    if re.search(r"\d", texts[0]) and _shape(texts[0]) == _shape(first.text(sample[-1])):
        return False
    words = [
        cells.kind(word := cells.token(text)) == "text" and cells.number(word) is None
        for text, column in zip(texts, table.columns, strict=True)
        if text and all(_is_code(column.values[code]) for code in set(column.codes[sample]))
    ]
    # One remark, such as "did not sit", may fill an examinee's row.
    varied = len(new) == len(texts) or len({text for text, _ in new}) > 2
    return varied and sum(words) >= max(FOREIGN * len(words), 2)


def _is_code(text: str) -> bool:
    word = cells.token(text)
    return cells.kind(word) != "text" or cells.number(word) is not None


def _shape(text: str) -> str:
    return re.sub(r"\d+", "9", cells.tidy(text))


def _combined(
    names: Sequence[str], above: Sequence[list[str]], below: Sequence[list[str]]
) -> list[str]:
    """Names that repeat, joined with the row above or below where that tells them apart."""
    own = list(map(cells.tidy, names))
    repeats = Counter(own)
    if sum(repeats[name] > 1 for name in own) < len(own) / 2:
        return own
    for upper, lower in [*((row, own) for row in above), *((own, row) for row in below[:1])]:
        # A heading that is merged across its columns stands in the first of them.
        spread = accumulate(map(cells.tidy, upper), _or_last)
        pairs = zip(spread, map(cells.tidy, lower), strict=True)
        joined = [" ".join(dict.fromkeys(filter(None, pair))) for pair in pairs]
        if len(set(joined)) == len(joined):
            return joined
    return own


def _or_last(last: str, text: str) -> str:
    return text or last


def without_footers(table: Table) -> Table:
    """Without the last rows, where they hold a summary or a footnote."""
    end = len(table)
    while end > max(len(table) - TITLE_ROWS, limits.MIN_EXAMINEES) and _is_footer(
        table.row(end - 1)
    ):
        end -= 1
    if end == len(table):
        return table
    note = f"Left out the summaries or other text from row {table.rows[end]} of '{table.name}' on."
    return table.take(np.arange(end)).noting(note)


def _is_footer(row: Sequence[str]) -> bool:
    """A summary, or one cell that is no examinee's id."""
    first, *others = list(filter(None, map(cells.tidy, row))) or [""]
    return bool(_SUMMARY.fullmatch(first)) or not (others or re.fullmatch(r"\w\S*", first))


def _data(table: Table, start: int, end: int) -> Table:
    """From row `end` on, without empty rows and without the headings again."""
    keep = np.ones(len(table), dtype=bool)
    keep[:end] = False
    keep[table.empty_rows()] = False
    for heading in range(max(start - 1, 0), end) if start else ():
        same = np.flatnonzero(table.columns[0].codes == table.columns[0].codes[heading])
        for column in table.columns[1:]:
            same = same[column.codes[same] == column.codes[heading]]
        keep[same] = False
    return replace(table if keep.all() else table.take(np.flatnonzero(keep)), widths=None)
