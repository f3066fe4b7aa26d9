"""Files or sheets that hold other items for the same examinees, such as a section each."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.files.table import Column, Table, narrow
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.proposing import identity, propose_role
from speeddash.reading.infer.thresholds import MOST, SHORTEST_SECTION
from speeddash.reading.layout import Item, Layout
from speeddash.reading.names import counted, spelling
from speeddash.reading.schema import ColumnUse


def id_keys(column: Column) -> pd.Index:
    """(rows,) equal for an id in two files, though a spreadsheet has dropped its first zeros."""
    texts = [cells.id_text(text).casefold().lstrip("0") or text for text in column.values]
    return pd.Index(texts, dtype=object).take(column.codes)


def _examinees(first: Layout, second: Layout) -> Ints | None:
    """For each examinee of the second, their row in the first, or -1."""
    own, theirs = identity(first), identity(second)
    if own is None or theirs is None or not (id_keys(own).is_unique and id_keys(theirs).is_unique):
        return None
    return id_keys(own).get_indexer(id_keys(theirs))


def continues(first: Layout | None, second: Layout | None) -> bool:
    if not (first and second) or first.shown or second.shown:
        return False
    own, theirs = ({spelling(item.name) for item in one.items} for one in (first, second))
    if own & theirs or min(len(own), len(theirs)) < SHORTEST_SECTION:
        return False
    renamed = np.array_equal(first.items[0].answers.codes, second.items[0].answers.codes)
    who = _examinees(first, second)
    return not renamed and who is not None and (who >= 0).mean() > MOST


def side_by_side(draft: Draft, layout: Layout, further: Mapping[Table, Layout]) -> Layout:
    """With each table's items, and its time used, in a section that is named after it."""
    items: list[Item] = []
    describing = [c for c in layout.describing if not _is_time(c, layout)]
    for own in (layout, *further.values()):
        section = Path(own.table.name).stem
        who = np.arange(len(own.table)) if own is layout else _examinees(layout, own)
        assert who is not None
        for item in own.items:
            kept = item.only(item.own(who) >= 0)
            items.append(replace(item, section=section, **kept | {"rows": who[kept["rows"]]}))
        for column in own.describing:
            if propose_role(column, len(own.table))[0] == "time used":
                moved = to_examinees(column, who, len(layout.table))
                describing.append(replace(moved, name=f"{section}: {column.name}"))
        draft.use_file(own.table.name, "responses", "It holds some of the examinees' items.")
        if lacking := int((who < 0).sum()):
            draft.warn(
                f"Left out: {counted(lacking, 'examinee')} in '{own.table.name}' whom "
                f"'{layout.table.name}' lacks. To keep them, add their ids to it."
            )
    timing = next(filter(None, (one.timing for one in (layout, *further.values()))), None)
    uses = {
        c.name: ColumnUse(c.name, "ignore", _PARTLY)
        for c in layout.describing
        if c not in describing
    }
    return replace(
        layout,
        items=items,
        describing=describing,
        uses={**layout.uses, **uses},
        timing=timing,
        parted_by="their files",
    )


_PARTLY = "It is for the first section alone."


def _is_time(column: Column, layout: Layout) -> bool:
    return propose_role(column, len(layout.table))[0] in ("time used", "start", "end")


def to_examinees(column: Column, who: Ints, examinees: int) -> Column:
    """A row an examinee, given `who` each of the column's rows is for, or -1."""
    codes = np.full(examinees + 1, len(column.values))
    codes[who] = column.codes
    return replace(
        column, codes=narrow(codes[:-1], len(column.values)), values=[*column.values, ""]
    )
