"""Whether the file has its items in the order of testing, and which run of them is wanted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import Question
from speeddash.reading.files import limits
from speeddash.reading.files.table import evenly
from speeddash.reading.infer.design.own_orders import fixed_forms, is_drawn
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.thresholds import SAMPLE, SURE_Z
from speeddash.reading.layout import Design, Item, Layout
from speeddash.reading.names import folded, listed, natural, numbers, stem


def in_order(draft: Draft, layout: Layout, given: bool) -> Layout:
    """given: whether an item map or the user gives the order, so that the columns' is of no use."""
    names = [item.name for item in layout.items]
    if layout.recorded and layout.shown:
        # As the longest form has them. Shuffled items stay in the order of their numbers.
        forms = fixed_forms(layout.shown, np.zeros(len(layout.table), dtype=np.intp))
        fullest = layout.shown.orders[(layout.shown.orders >= 0).sum(axis=1).argmax()]
        sections = [layout.items[at].section for at in (*fullest[fullest >= 0], *range(len(names)))]
        rest = sorted(range(len(names)), key=lambda at: sections.index(layout.items[at].section))
        met = np.concatenate([*(forms.forms() if forms else ()), rest])
        return _reordered(layout, pd.unique(met))
    by_number = sorted(range(len(names)), key=lambda index: natural(names[index]))
    if by_number == list(range(len(names))) or (given and not draft.choices.sort_items):
        return layout
    if not (draft.choices.sort_items or _doubt(draft, layout, by_number)):
        return layout
    layout = _reordered(layout, by_number)
    shown = layout.shown and Design.of(list(map(np.sort, layout.shown.forms())), layout.shown.form)
    return replace(layout, shown=shown)


def _reordered(layout: Layout, order: Sequence[int] | Ints) -> Layout:
    new = np.append(np.argsort(order), -1).astype(np.int16)
    shown = layout.shown and Design(new[layout.shown.orders], layout.shown.form)
    return replace(layout, items=[layout.items[index] for index in order], shown=shown)


def _doubt(draft: Draft, layout: Layout, by_number: list[int]) -> bool:
    """Whether the blanks show that the test ran by item number. Where they cannot tell, ask."""
    names = [item.name for item in layout.items]
    stems = len(set(map(stem, names)))
    as_text = names in (sorted(names), sorted(names, key=str.casefold)) and stems < len(names) / 2
    counting = stems == 1 and {numbers(name)[-1:] for name in names} <= {
        (n,) for n in range(len(names) + 1)
    }
    if not (as_text or (counting and layout.shown is None)) or draft.choices.order in (
        "known",
        "lost",
    ):
        return False
    first = next(at for at, index in enumerate(by_number) if at != index)
    seen = (
        f"The items {'look sorted as text' if as_text else 'are not in number order'} "
        f"({listed(names[max(first - 1, 0) :][:3])} come in that order)"
    )
    filled = _filled(layout)
    if is_drawn(filled.T):
        return False
    # In standard errors, how many more examinees' blanks make a longer ending by number.
    signs = np.sign(filled[by_number][::-1].argmax(axis=0) - filled[::-1].argmax(axis=0))
    lead = signs.sum() / np.sqrt(np.count_nonzero(signs) or 1)
    if draft.choices.sort_items is None and as_text and lead > SURE_Z:
        draft.note(
            f"{seen}. The blanks show that the test ran by item number, so they are read so."
        )
        return True
    if draft.choices.sort_items is None and lead > -SURE_Z and (as_text or lead > SURE_Z):
        raise Question(
            f"{seen}, and every finding depends on the order. In which did the test run?",
            "Say whether to order the items by their numbers (option: sort_items).",
            {"By item number": {"sort_items": True}, "As the file has them": {"sort_items": False}},
        )
    if lead > -SURE_Z:
        draft.warn(f"{seen}. If the test ran by item number, order them so (option: sort_items).")
    return False


def _filled(layout: Layout) -> Bools:
    """(items, some examinees)"""
    rows, filled = evenly(len(layout.table), SAMPLE), []
    for item in layout.items:
        own = ~item.holding(cells.BLANKS)
        filled.append(item.spread(own, len(layout.table))[rows])
    return np.array(filled)


def wanted(draft: Draft, layout: Layout) -> list[Item]:
    """The items from the first to the last that the user named."""
    items, ends = list(layout.items), draft.choices.items
    names = [item.name for item in items]
    draft.decide(items_found=tuple(names))
    headings = {folded(item.answers.name): item.name for item in items}
    ends = tuple(headings.get(folded(end), end) for end in ends)
    found = draft.known(ends, names, "item", "items")
    if ends and set(ends) <= found.keys():
        first, last = map(found.__getitem__, ends)
        if last - first + 1 < limits.MIN_ITEMS:
            raise InputError(
                f"From '{names[first]}' to '{names[last]}' there are fewer than "
                f"{limits.MIN_ITEMS} items. Name the first item, then the last (option: items)."
            )
        items = items[first : last + 1]
    limits.check_items(len(items))
    return items
