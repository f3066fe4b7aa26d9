"""Separately timed sections: those that are stated, and those that names or blanks suggest."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import evenly
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.thresholds import (
    CROWD,
    CUT_OFF_SHARE,
    FEW_LEVELS,
    MOST,
    MOST_SECTIONS,
    NESTED_SHARE,
    SAMPLE,
    SHORTEST_SECTION,
    SOME,
)
from speeddash.reading.layout import CHOSEN, Layout
from speeddash.reading.names import counted, listed, spelling
from speeddash.responses import OMITTED, Responses

_NAMED_SECTION = re.compile(r"(s|sec|sect|section|part|module) \w\b")


def with_sections(draft: Draft, layout: Layout) -> Layout:
    """With a section for every item, or for none."""
    choices, names = draft.choices, [item.name for item in layout.items]
    known = draft.known(choices.sections, names, "item", "sections")
    stated = {names[at]: choices.sections[name] for name, at in known.items()}
    stated = stated or {item.name: item.section for item in layout.items if item.section}
    if not stated:
        return layout
    # Any other item goes with the one before it.
    filled = pd.Series(
        {name: label or None for name, label in stated.items()}, names, object
    ).ffill()
    labels = filled.fillna(_FIRST if known else next(iter(stated.values()), "")).tolist()
    sections = listed(dict.fromkeys(labels), MOST_SECTIONS)
    if layout.parted_by and not known and len(set(labels)) > 1:
        draft.decide(proposed_sections=dict(zip(names, labels, strict=True)))
        if not choices.one_clock and choices.order != "known":
            raise _ask(f"By {layout.parted_by}, the items fall into {sections}", draft)
    if choices.one_clock or draft.schema.proposed_sections or len(set(labels)) < 2:
        labels = [""] * len(names)
    else:
        draft.decide(sections_reason=CHOSEN if known else "The file or the item map gives them.")
        _check_sizes(Counter(labels))
        draft.note(f"The sections {sections} are timed separately.")
    items = [replace(item, section=own) for item, own in zip(layout.items, labels, strict=True)]
    return replace(layout, items=items)


_FIRST = "First section"


def _check_sizes(sizes: Mapping[str, int]) -> None:
    name = min(sizes, key=sizes.__getitem__)
    if sizes[name] < limits.MIN_ITEMS or len(sizes) > FEW_LEVELS:
        raise Question(
            f"There are {len(sizes)} sections, and '{name}' has {counted(sizes[name], 'item')}. A "
            f"test can have up to {FEW_LEVELS} separately timed sections, each of at least "
            f"{limits.MIN_ITEMS} items. Was it one test under one clock?",
            "If so, say so (option: one_clock). If not, correct the sections.",
            {"Yes, one clock ran for the whole test": {"one_clock": True}},
        )


def _ask(seen: str, draft: Draft) -> Question:
    return Question(
        f"{seen}. Did each have its own time limit?",
        "Give the sections (option: sections), or say that one clock ran (option: one_clock).",
        {
            "Yes, they were timed separately": {"sections": dict(draft.schema.proposed_sections)},
            "No, one clock ran for the whole test": {"one_clock": True},
        },
    )


def propose_sections(draft: Draft, data: Responses) -> None:
    """Ask where the names say so, or agree with the blanks. Other signs are left as a proposal."""
    if data.timed_sections or draft.schema.proposed_sections or draft.choices.different_items:
        return
    names = data.item_names
    by_names = _by_names(names)
    ends = _ends(data) if len(data.orders) == 1 and data.order != "lost" else []
    order = [names[at] for at in data.orders[0]]
    by_blanks = {order[at]: f"Section {n}" for n, at in enumerate([0, *ends], 1)} if ends else {}
    agree = bool(by_blanks) and by_blanks.keys() <= by_names.keys()
    draft.decide(proposed_sections=by_names if agree or not by_blanks else by_blanks)
    if draft.choices.one_clock or draft.choices.order == "known":
        return
    if agree or (by_names and all(_NAMED_SECTION.match(spelling(n)) for n in by_names.values())):
        raise _ask(f"The items' names fall into {listed(by_names.values(), MOST_SECTIONS)}", draft)
    if ends:
        draft.warn(
            f"Many examinees' blanks end together before {listed(order[at] for at in ends)}, as "
            "they do where a separately timed section ends. If so, mark it (option: sections)."
        )


def _by_names(names: Sequence[str]) -> dict[str, str]:
    """The first item of each run whose names begin alike, with that beginning."""
    for pattern in (
        r"[^\W\d_]+[ _.-]?\d+(?=\D+\d)",
        r"\D*[^\W\d_](?=[\W_]*\d)",
        r".*[^\W\d_](?=[\W_]*\d)",
    ):
        starts = [(found[0] if (found := re.match(pattern, name)) else "") for name in names]
        runs = [(start, len(list(run))) for start, run in groupby(starts)]
        long = all(start and size >= SHORTEST_SECTION for start, size in runs)
        if long and 1 < len(runs) == len(set(starts)) <= MOST_SECTIONS:
            return {names[starts.index(start)]: start for start, _ in runs}
    return {}


def _ends(data: Responses) -> list[int]:
    """The positions, from 0, before which runs of blanks of all lengths stop together."""
    rows = np.flatnonzero(data.included)
    blank = data.status[rows[evenly(len(rows), SAMPLE)]] == OMITTED
    ends, counts = [], blank.sum(axis=0).tolist()
    for at in range(SHORTEST_SECTION, len(counts) - SHORTEST_SECTION + 1):
        if counts[at] >= SOME * counts[at - 1]:
            continue
        run = np.logical_and.accumulate(blank[:, at - SHORTEST_SECTION : at][:, ::-1], axis=1)
        stops = run[~blank[:, at]].sum(axis=0)
        nested = run[:, 2].sum() >= NESTED_SHARE * counts[at - 3]
        tapers = stops[0] > stops[1] > stops[2] > 0 and stops[2] < MOST * stops[0]
        if nested and tapers and stops[1] >= max(CROWD, CUT_OFF_SHARE * len(blank)):
            ends.append(at)
    return ends
