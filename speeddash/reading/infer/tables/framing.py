"""Find a table's header, and take off the rows that are not examinees.

One rule does most of it: a title, a header or a row of averages is *foreign*, made of cells
unlike those that the same columns hold elsewhere.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import Choices
from speeddash.reading.files.table import Table, evenly
from speeddash.reading.infer.thresholds import (
    CROWD,
    EDGE,
    FEW_CODES,
    FOREIGN_SHARE,
    GLANCE,
    SAMPLE,
    STRAY,
)
from speeddash.reading.names import counted, folded

KEY_LABEL = r"(?:(?:answer|scoring|form \w+)[ _-]?)?key(?:[ _:-]+[\w ]{1,12})?|answers|clave"
KEY_LABEL += r"|(?:correct|right)(?:[ _](?:answer|response|option)s?)?|solutions?"
SUMMARY_LABEL = r"(?:(?:overall|group|class|item|grand|sub)[ _-]?)?(?:average|mean|total|sum)s?"
SUMMARY_LABEL += r"|median|maximum|minimum|std\.? ?dev\w*|(?:%|percent) correct|p[ -]values?"
SUMMARY_LABEL += r"|points(?: possible)?|weights?|max\w* (?:points|score)"
_LABEL = re.compile(
    rf"\n(?=\D{{3}}) *(?:(?P<key>{KEY_LABEL})|{SUMMARY_LABEL}):? *(?=\n)", re.IGNORECASE
)


def frame(table: Table, choices: Choices) -> Table:
    """The table with named columns, and only examinees or their answers for rows."""
    if table.named:
        names, start, end = [column.name for column in table.columns], 0, len(table)
        extra: set[int] = set()
    else:
        names, start, end, extra = _bounds(table, choices.header)
    keys, summaries = _labelled(table)
    summaries |= _uniform(table)
    headers = {row for row in keys | summaries if table.row(row) == names}
    keys, summaries = keys - headers, summaries - headers
    keys |= set(np.flatnonzero(table.rows == choices.key_row).tolist())
    dropped = sorted({*extra, *summaries, *range(end, len(table))} - keys)
    keep = np.zeros(len(table), dtype=bool)
    keep[start:end] = True
    keep[[*dropped, *keys]] = False
    if not keep.any():
        raise InputError(f"'{table.name}' has a header but no examinees. Add their rows.")
    body = table if keep.all() else table.take(np.flatnonzero(keep))
    if not table.named:
        names = _aligned(body, names)
    full = _complete(names, len(table.columns))
    body = replace(
        body,
        columns=[
            column if column.name == name else replace(column, name=name)
            for column, name in zip(body.columns, full, strict=True)
            if not names or not is_unnamed(name) or column.family != "blank"
        ],
        named=bool(names),
        key_rows=(
            *table.key_rows,
            *(dict(zip(full, table.row(row), strict=True)) for row in sorted(keys)),
        ),
    )
    if dropped := [row for row in dropped if any(map(cells.tidy, table.row(row)))]:
        some = ", ".join(map(str, table.rows[dropped[:5]])) + (", ..." if len(dropped) > 5 else "")
        body = body.noting(
            f"Left out {counted(len(dropped), 'row')} of '{table.name}' with summaries or other "
            f"text in place of answers: row {some}."
        )
    return body if names else body.noting(f"'{table.name}' has no row of column names.")


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"Column [A-Z]+", name))


def _bounds(table: Table, header: int | None) -> tuple[list[str], int, int, set[int]]:
    """The column names, the range of the body's rows, and the rows in it that are not data."""
    empty = table.empty_rows()
    filled = np.delete(np.arange(len(table)), empty)
    if not len(filled):
        raise InputError(f"There is nothing in '{table.name}': it is empty. Choose another file.")
    if len(filled) == 1:
        raise InputError(f"'{table.name}' has only one row. Add a row for each examinee.")
    top = filled[: min(EDGE, len(filled) // 2 + 1)].tolist()
    foreign, width = _foreignness(table, filled[len(top) - (len(filled) == len(top)) :])
    strange = {row: foreign(row) for row in top}
    many = max(FOREIGN_SHARE * width, 1)

    def is_text(row: int) -> bool:
        """A title or a footnote: foreign in all that it has, and more than a name."""
        texts = list(filter(None, map(cells.tidy, table.row(row))))
        wordy = len(" ".join(texts).split()) > 2 or re.search(r"^\W|:", "".join(texts[:1]))
        return len(foreign(row)) >= many or (len(foreign(row)) > len(texts) / 2 and bool(wordy))

    if header is None:
        plain = [row for row in top if not strange[row]]
        early = [row for row in top if len(plain) < 4 or row < plain[3]]
        best = max(early, key=lambda row: (len(strange[row]) >= many, len(set(strange[row]))))
        at = best if len(strange[best]) >= many else None
    elif header and header not in table.rows:
        raise InputError(f"'{table.name}' has no row {header} to take the column names from.")
    else:
        at = int(np.searchsorted(table.rows, header)) if header else None

    below = filled if at is None else filled[filled > at]
    extra = {row for row in below[:EDGE].tolist() if is_text(row)}
    end = len(table)
    for row in below[::-1][:EDGE].tolist():
        if not is_text(row):
            break
        end = row
    if at is None:
        return [], next((row for row in top if row not in extra), 0), end, extra
    names = table.row(at)
    repeats = np.arange(at + 1, end)
    for column in table.columns:
        repeats = repeats[column.codes[repeats] == column.codes[at]]
    return names, at + 1, end, extra | set(repeats.tolist())


def _foreignness(table: Table, body: np.ndarray) -> tuple[Callable[[int], list[str]], int]:
    """A function that gives a row's foreign cells, and the number of columns in use."""
    sample = body[evenly(max(len(body) - min(EDGE, len(body) // 4), 1), GLANCE)]
    seen = [Counter(cells.token(c.values[code]) for code in c.codes[sample]) for c in table.columns]
    usual = [{word for word, n in tally.items() if n > STRAY * len(sample)} for tally in seen]
    spread = Counter(word for words in usual for word in words)
    shared = {word for word, n in spread.items() if n > 2} | cells.BLANK_WORDS
    alphabets = [
        _alphabet("".join(tally)) if len(tally) > min(FEW_CODES, len(sample) / 2) else set()
        for tally in seen
    ]

    kinds = {cells.kind(word) for word in spread}

    def foreign(row: int) -> list[str]:
        words = [cells.token(text) for text in table.row(row)]
        counting = [word for word in words if word.isdigit()]
        if len(counting) > 5 and counting == [str(n + 1) for n in range(len(counting))]:
            return list(filter(None, words))
        found = [
            word
            for word, known, alphabet in zip(words, usual, alphabets, strict=True)
            if word not in known
            and word not in shared
            and not set(word) <= alphabet
            and cells.kind(word) not in ("blank", "score")
            and not (len(word) == 1 and (word.isdigit() or "letter" in kinds))
        ]
        if "ID" in found and len(set(words)) == len(words):
            return words
        return [] if found == ["KEY"] else found

    return foreign, sum(set(tally) != {""} for tally in seen)


def _alphabet(text: str) -> set[str]:
    """The characters that a column of ids, names or answer strings can be expected to use."""
    used = set(text) | {" "}
    if sum(map(str.isalpha, used)) > FEW_CODES:
        used |= set("ABCDEFGHIJKLMNOPQRSTUVWXYZ-'")
    return used | set("0123456789") if any(map(str.isdigit, used)) else used


def _labelled(table: Table) -> tuple[set[int], set[int]]:
    """The rows that call themselves a key, and those that call themselves a summary."""
    keys: set[int] = set()
    summaries: set[int] = set()
    for column in {*table.columns[:4], *table.columns[-3:]}:
        found = {m[0][1:]: m["key"] for m in _LABEL.finditer("\n".join(["", *column.values, ""]))}
        for code, value in enumerate(column.values if found else ()):
            if value not in found or cells.kind(cells.token(value)) == column.family == "score":
                continue
            rows = np.flatnonzero(column.codes == code).tolist()
            # "Average" can be a group, and "Key" or "Mean" a surname.
            if len(rows) > max(CROWD if found[value] else 2, STRAY * len(table)):
                continue
            if value in ("Key", "Mean", "Sum") and len(column.used) > len(table) / 2:
                rows = [row for row in rows if not 8 <= row < len(table) - 5]
            elif not found[value] and len(column.used) < len(table) / 2:
                rows = [row for row in rows if "" in table.row(row)[:4] or row > len(table) - 5]
            (keys if found[value] else summaries).update(rows)
    return keys, summaries


def _uniform(table: Table) -> set[int]:
    """The rows such as `Max, 1, 1, 1`: a word where the ids have digits, then one value."""
    rows = len(table)
    middle = evenly(rows // 2, GLANCE // 4) + rows // 4
    found = set()
    for row in {*range(min(EDGE, rows)), *range(max(rows - EDGE, 0), rows)}:
        label = next(filter(None, (column.text(row).strip() for column in table.columns)), "")
        if re.search(r"\d", label):
            continue
        if len(filled := [column for column in table.columns if column.text(row).strip()]) < 4:
            continue
        value, *others = {cells.token(column.text(row)) for column in filled[1:]}
        if others or value in cells.BLANKS:
            continue
        ids = {filled[0].text(index) for index in middle}
        if len(ids) > max(len(middle) / 2, 3) and all(re.search(r"\d", text) for text in ids):
            found.add(row)
    return found


def _aligned(body: Table, names: list[str]) -> list[str]:
    """Refuse a row with more or fewer cells than it should have: its answers would shift."""
    if body.widths is None:
        return names
    usual = int(np.bincount(body.widths).argmax())
    odd = np.flatnonzero(body.widths != usual)
    named = max((index + 1 for index, name in enumerate(names) if name.strip()), default=0)
    last = body.columns[usual - 1]
    if names and usual == named + 1 and not len(odd) and names[0].strip():
        first = body.columns[0]
        if last.family not in ("blank", "text") and len(first.used) == len(body):
            return ["", *names[:-1]]  # R writes no name above its row names.
    # A program that leaves off trailing blanks writes no row that ends in one.
    padded = last.empty()[body.widths == usual].any() or odd.tolist() == [len(body) - 1]
    for row in odd[:SAMPLE] if len(odd) < len(body) / 2 else ():
        width, texts = body.widths[row], body.row(row)
        short = padded and width < (named or usual) and sum(map(bool, texts)) > 3
        if short or (
            width > max(usual, named) and (names or padded) and any(texts[max(usual, named) :])
        ):
            cause = "The file may be cut short" if short else "A cell may hold the separator"
            raise InputError(
                f"Row {body.rows[row]} of '{body.name}' has {width} cells, where the others have "
                f"{usual}, so its answers cannot be matched to items. {cause}. Mend or remove "
                "the row."
            )
    return names


def _complete(names: Sequence[str], width: int) -> list[str]:
    """A distinct name for every column."""
    given = [cells.tidy(name) for name in names] or [""] * width
    repeats = Counter(map(folded, given))
    so_far: Counter[str] = Counter()
    full: dict[str, None] = {}
    for index, name in enumerate(given):
        so_far[folded(name)] += 1
        if not name or re.fullmatch(r"Unnamed: \d+", name):
            name = f"Column {_letters(index)}"
        elif repeats[folded(name)] > 1:
            name = f"{name} ({so_far[folded(name)]})"
        while name in full:
            name += "'"
        full[name] = None
    return list(full)


def _letters(index: int) -> str:
    """As a spreadsheet heads its columns."""
    return (_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
