"""From files to a `Schema`, one step after another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from speeddash.errors import InputError
from speeddash.reading.files import limits
from speeddash.reading.files.sources import Source
from speeddash.reading.files.table import Table
from speeddash.reading.infer.clock.times import read_clock
from speeddash.reading.infer.design.apart import kept_apart
from speeddash.reading.infer.design.designing import describe_forms, find_design
from speeddash.reading.infer.design.item_map import read_maps
from speeddash.reading.infer.design.mapping import apply_map
from speeddash.reading.infer.design.ordering import in_order, wanted
from speeddash.reading.infer.design.own_orders import is_adaptive
from speeddash.reading.infer.design.sections import with_sections
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.people import describe
from speeddash.reading.infer.scores.asking import ask_about_codes
from speeddash.reading.infer.scores.codes import list_codes
from speeddash.reading.infer.scores.explaining import explain_items
from speeddash.reading.infer.scores.keying import apply_key
from speeddash.reading.infer.scores.unanswered import without_unseen
from speeddash.reading.infer.shapes.arranging import arrange
from speeddash.reading.infer.tables.joining import join_tables
from speeddash.reading.infer.tables.loading import load_all
from speeddash.reading.infer.tables.roles import sort_tables
from speeddash.reading.layout import CHOSEN, Design, Item, People
from speeddash.reading.schema import ColumnUse


@dataclass(frozen=True, eq=False)
class Inferred:
    """The cells to which the schema applies."""

    items: Sequence[Item]
    people: People
    design: Design
    table: Table
    """A row an examinee."""
    keyed_by: str | None
    """The column by which the keys differ, if they do."""


def infer(draft: Draft, sources: Sequence[tuple[Source, str]]) -> Inferred:
    """Fill in `draft.schema`. Each source comes with its role, or with "" if that is open."""
    tables = sort_tables(draft, load_all(draft, sources))
    draft.table = tables.responses
    draft.decide(columns=tuple(ColumnUse(column.name, "", "") for column in draft.table.columns))
    entries = read_maps(tables.maps)
    layout = arrange(tables.responses, draft.choices, [entry.item for entry in entries])
    limits.check_examinees(len(layout.table))
    draft.decide(shape=layout.shape)
    layout, spare = join_tables(draft, layout, tables.others)
    draft.notes += layout.table.notes
    people = describe(draft, layout)
    draft.known(draft.choices.roles, [use.name for use in draft.schema.columns], "column", "roles")

    mapped = apply_map(draft, layout, people, entries)
    given = mapped.placed or bool(draft.choices.orders)
    mapped = replace(mapped, layout=in_order(draft, mapped.layout, given))
    mapped = replace(mapped, layout=with_sections(draft, mapped.layout))
    items, keyed_by = apply_key(
        draft, mapped, _with_options(draft, wanted(draft, mapped.layout)), people, spare
    )
    items = without_unseen(draft, items, len(people.ids))
    names, found = [item.name for item in items], draft.schema.items_found
    excluded = draft.known(draft.choices.exclude_items, names, "item", "exclude_items", found)
    if items and len(items) - len(set(excluded.values())) < limits.MIN_ITEMS:
        raise InputError(
            f"At least {limits.MIN_ITEMS} items are needed. Exclude fewer (option: exclude_items)."
        )
    uses = explain_items(draft, items, {names[at] for at in excluded.values()})
    draft.decide(items=uses, codes=list_codes(items, uses))
    ask_about_codes(draft, items, layout.table)

    design = find_design(draft, mapped, items, people) if items else _no_design(people)
    if draft.choices.order:
        draft.decide(order=draft.choices.order, order_reason=CHOSEN)
    elif items and is_adaptive(items, uses, design):
        reason = "Each next item follows from the answers so far, as in an adaptive test."
        draft.decide(order="adaptive", order_reason=reason)
        draft.note(reason)
    describe_forms(draft, design, people)
    apart, design = kept_apart(draft, items, people, design)
    people = read_clock(draft, mapped.layout, apart, people, design)
    return Inferred(apart, people, design, layout.table, keyed_by)


def _with_options(draft: Draft, items: list[Item]) -> list[Item]:
    chosen, names = draft.choices.options, [item.name for item in items]
    for name, at in draft.known(chosen, names, "item", "options", draft.schema.items_found).items():
        items[at] = replace(items[at], options=chosen[name])
    return items


def _no_design(people: People) -> Design:
    return Design(np.zeros((1, 0), np.int16), np.zeros(len(people.ids), dtype=np.intp))
