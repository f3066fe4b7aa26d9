"""The time used first, since it guides the reading of the item times."""

from collections import defaultdict
from collections.abc import Sequence

from speeddash.reading.files.table import Column
from speeddash.reading.infer.clock.item_times import read_item_times
from speeddash.reading.infer.clock.time_used import read_time_used
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.examinees.minutes import limits_of
from speeddash.reading.layout import Design, Item, Layout, People


def read_clock(
    draft: Draft, layout: Layout, items: Sequence[Item], people: People, design: Design
) -> People:
    """With the time used, and the start from which a running clock counts."""
    by_role: dict[str, list[Column]] = defaultdict(list)
    for column in layout.describing:
        by_role[people.roles[column.name]].append(column)
    limit, length = limits_of(people), design.orders.shape[1]
    if draft.choices.items and len(items) < len(layout.items):
        for column in (
            *by_role.pop("time used", []),
            *by_role.pop("end", []),
            *by_role.pop("start", []),
        ):
            draft.use_column(
                column.name, "ignore", "It is for the whole test, not the items chosen."
            )
    people = read_time_used(draft, by_role, people, length, limit)
    if layout.timing and any(item.times is not None for item in items):
        people = read_item_times(
            draft, layout.timing, items, people, design, by_role["start"], limit
        )
    return people
