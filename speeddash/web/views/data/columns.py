"""Each column's role, with the reason for it. Columns that are many and alike share a row."""

from collections import defaultdict
from collections.abc import Sequence

from dash.development.base_component import Component

from speeddash.reading.names import span
from speeddash.reading.schema import ColumnUse, Schema
from speeddash.web.parts.components import fold, panel
from speeddash.web.parts.controls import select, toolbar
from speeddash.web.state.page import Page
from speeddash.web.views.data.edits import AUTOMATIC
from speeddash.web.views.data.form import Form
from speeddash.web.views.data.listing import MOST_ROWS, listing

ROLES = {
    AUTOMATIC: "Work it out",
    "id": "Examinee id",
    "group": "Group",
    "form": "Test form",
    "minutes": "Minutes allowed",
    "extra time": "Extra time",
    "weight": "Sampling weight",
    "cluster": "School or other cluster",
    "time used": "Time used",
    "start": "Start time",
    "end": "End time",
    "item": "Item",
    "answer": "Answer",
    "points": "Points",
    "out of": "Most points",
    "key": "Answer key",
    "seconds": "Item time",
    "position": "Position in the test",
    "section": "Section",
    "pretest": "Pretest item",
    "ignore": "Not used",
}
FOR_EACH_ITEM = ("item", "answer", "points", "out of", "key", "seconds", "position")
MANY = 5
"""So many columns that are alike share a row."""


def columns(page: Page, schema: Schema, form: Form) -> Component | None:
    if not schema.columns:
        return None
    bunches = _bunches(schema.columns)
    rows = [
        (_title(bunch), ", ".join(bunch[0].examples), bunch[0].reason, _role(bunch, form))
        for bunch in bunches[:MOST_ROWS]
    ]
    alone = {bunch[0].name for bunch in bunches[:MOST_ROWS] if len(bunch) == 1}
    rest = {column.name: column for column in schema.columns if column.name not in alone}
    return panel(
        "Columns",
        listing(("Column", "Holds", "Why", "Role"), rows),
        _one_of(rest, page, form) if rest else None,
        hint="Groups, forms and minutes can be compared in the review.",
    )


def _bunches(uses: Sequence[ColumnUse]) -> list[list[ColumnUse]]:
    """In file order, with the columns that are not used last."""
    alike: dict[tuple[str, str], list[ColumnUse]] = defaultdict(list)
    for use in uses:
        shared = (
            "" if use.role in FOR_EACH_ITEM else use.reason if use.role == "ignore" else use.name
        )
        alike[use.role, shared].append(use)
    bunches = [
        bunch
        for same in alike.values()
        for bunch in ([same] if len(same) >= MANY else [[use] for use in same])
    ]
    place = {use.name: index for index, use in enumerate(uses)}
    return sorted(bunches, key=lambda bunch: (bunch[0].role == "ignore", place[bunch[0].name]))


def _title(bunch: Sequence[ColumnUse]) -> str:
    names = [use.name if len(use.name) <= 40 else f"{use.name[:39]}…" for use in bunch]
    return names[0] if len(names) == 1 else f"{len(names):,} columns, {span(names)}"


def _role(bunch: Sequence[ColumnUse], form: Form) -> Component:
    names, role = [use.name for use in bunch], bunch[0].role or AUTOMATIC
    return form.select("roles", ROLES, role, f"Role of {_title(bunch)}", names, bare=True)


def _one_of(rest: dict[str, ColumnUse], page: Page, form: Form) -> Component:
    use = rest.get(page.address.get("column")) or next(iter(rest.values()))
    which = select("Column", "column", {name: name for name in rest}, use.name)
    role = form.select(
        "roles", ROLES, use.role or AUTOMATIC, "Its role", [use.name], hint=use.reason
    )
    return fold("Change a single column", toolbar(which, role))
