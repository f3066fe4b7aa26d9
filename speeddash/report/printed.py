"""What the slides, the summary and the report share: the verdict's table, and printable text."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from speeddash.findings.verdict.rows import Row
from speeddash.review.verdict import FAILS, MEETS, UNSURE, Check, place

OUTCOME = "Verdict"
TONES = {MEETS: "0B7048", FAILS: "B42318", UNSURE: "8A6100"}
"""The colour of each outcome's name."""
_FIGURES = re.compile(r"([-\d.,%()< ]|to|under|over)*")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """With a space for each character that an Office file cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def verdict_table(rows: Sequence[Row]) -> pd.DataFrame:
    """The rows as text, without the columns that would be empty."""
    table = pd.DataFrame(
        {
            "Section": row.section,
            "Condition": row.name,
            OUTCOME: row.outcome.capitalize(),
            "Examinees": f"{row.n:,}",
            **{f"Out of time {place(check.share)}": _share(check) for check in row.checks},
            "Lost to time": row.lost,
            "Note": row.note,
        }
        for row in rows
    ).fillna("")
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


def column_shares(table: pd.DataFrame) -> np.ndarray:
    """Each column's share of the width, by its longest text. A heading may take two lines."""
    needs = [
        max(len(str(heading)) / 2, *map(len, str(heading).split()), *map(len, cells))
        for heading, cells in table.items()
    ]
    widths = np.clip(needs, 4, 45) + 3
    return widths / widths.sum()


def _share(check: Check) -> str:
    return check.estimate + ("" if np.isnan(check.low) else f" ({check.interval})")
