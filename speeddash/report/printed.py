"""What the slides, the summary and the report share: the verdict's table, and printable text."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from speeddash.figures.labels import shortened
from speeddash.findings.verdict.rows import Row
from speeddash.review.verdict import FAILS, MEETS, UNSURE, Check, place

OUTCOME = "Verdict"
TONES = {MEETS: "0B7048", FAILS: "B42318", UNSURE: "8A6100"}
"""The colour of each outcome's name."""
LONGEST_LABEL, PADDING = 28, 3.5
"""In characters."""
_FIGURES = re.compile(r"([-\d.,%()<\s]|to|under|over)*")
_OPTION = re.compile(r" \(options?: [^)]*\)")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """With a space for each character that an Office file cannot hold, and no script's options."""
    return _UNPRINTABLE.sub(" ", _OPTION.sub("", text))


def verdict_table(rows: Sequence[Row]) -> pd.DataFrame:
    """The rows as text, without the columns that would be empty. Long labels are shortened."""
    names = shortened([row.name for row in rows], LONGEST_LABEL)
    sections = pd.Series([row.section for row in rows])
    sections = sections.mask(sections.duplicated(), "")
    table = pd.DataFrame(
        {
            "Section": section,
            "Condition": name,
            OUTCOME: row.outcome.capitalize(),
            **{f"Out of time {place(check.share)}": _share(check) for check in row.checks},
            "Lost to time": row.lost,
            "Note": row.note,
        }
        for row, section, name in zip(rows, sections, names, strict=True)
    ).fillna("")
    if rows[0].section and len(set(names)) == 1:
        table = table.drop(columns="Condition")
    return table.loc[:, table.ne("").any()]


def whose(row: Row) -> str:
    return ", ".join(filter(None, [row.section, row.name]))


def undecided(rows: Sequence[Row]) -> list[str]:
    """Why each "cannot tell" is one. Conditions with the same reason share a sentence."""
    reasons: dict[str, list[str]] = {}
    for row in rows:
        if row.outcome == UNSURE:
            reasons.setdefault(row.reason, []).append(whose(row))
    alone = len(rows) == 1
    return [reason if alone else f"{'; '.join(who)}: {reason}" for reason, who in reasons.items()]


def numeric(cells: pd.DataFrame) -> list[bool]:
    """Which columns of a table of text hold only figures, and so align right."""
    return [all(map(_FIGURES.fullmatch, column)) for _, column in cells.items()]


def column_widths(table: pd.DataFrame, characters: float) -> np.ndarray:
    """In characters. Each column has room for its longest word, and the rest goes where text would
    wrap. They add up to more than `characters` if the words alone do."""
    least, wanted = PADDING + np.transpose(
        [
            (
                max(len(word) for text in (str(heading), *cells) for word in text.split(" ")),
                max(len(str(heading)) / 2, *map(len, cells)),
            )
            for heading, cells in table.items()
        ]
    ).clip(0, [[LONGEST_LABEL], [2 * LONGEST_LABEL]])
    short = np.maximum(wanted - least, 0.1)
    widths = least + short * np.clip((characters - least.sum()) / short.sum(), 0, 1)
    return widths * max(characters / widths.sum(), 1)


def _share(check: Check) -> str:
    text = check.estimate + ("" if np.isnan(check.low) else f" ({check.interval})")
    return text.replace(" ", "\N{NO-BREAK SPACE}")
