"""The one shape to which every layout is brought: a row an examinee, a column an item."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from speeddash.arrays import Ints
from speeddash.reading.files.table import Column, Table


@dataclass(frozen=True, eq=False)
class Item:
    name: str
    answers: Column
    """Raw answers or scores."""
    points: Column | None = None
    key: Column | None = None
    """Each examinee's right answer."""


@dataclass(frozen=True, eq=False)
class Orders:
    """The orders of testing that the layout itself shows."""

    items: Sequence[Sequence[str]]
    member: Ints
    """(examinees,) index into `items`."""
    whole: bool
    """False where an order stops at the last item that someone answered."""


@dataclass(frozen=True, eq=False)
class Layout:
    shape: str
    """In words, such as "one column per item"."""
    table: Table
    """A row an examinee."""
    items: Sequence[Item]
    describing: Sequence[Column]
    """The columns that may say who an examinee is."""
    roles: Mapping[str, str]
    """Of the source's other columns."""
    orders: Orders | None = None

    def take(self, rows: Ints) -> Self:
        def some(column: Column | None) -> Column | None:
            return column and column.take(rows)

        return replace(
            self,
            table=self.table.take(rows),
            items=[
                Item(item.name, item.answers.take(rows), some(item.points), some(item.key))
                for item in self.items
            ],
            describing=[column.take(rows) for column in self.describing],
            orders=self.orders and replace(self.orders, member=self.orders.member[rows]),
        )
