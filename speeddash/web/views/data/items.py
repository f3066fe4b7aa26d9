"""The items: which of them, in what order, and the item map, which can be edited."""

import json
from typing import Any

from dash import html
from dash.development.base_component import Component

from speeddash.reading.schema import ItemUse, Schema
from speeddash.responses import UNKNOWN_OPTIONS
from speeddash.web.parts.components import fold, panel, uploads_to
from speeddash.web.parts.controls import field, toolbar
from speeddash.web.parts.wording import CONTROLS
from speeddash.web.views.data.edits import AUTOMATIC
from speeddash.web.views.data.form import Form
from speeddash.web.views.data.listing import MOST_ROWS

ORDERS = {
    AUTOMATIC: "As read",
    "known": "Confirmed: as read",
    "lost": "Shuffled, and not recorded",
    "adaptive": "Chosen by an adaptive test",
}
SEQUENCES = {AUTOMATIC: "Work it out", "false": "As in the file", "true": "By their numbers"}
SAMENESS = {AUTOMATIC: "Ask if in doubt", "true": "Yes, a heading is one item"}
ENDINGS = {
    AUTOMATIC: "Ask if in doubt",
    "not presented": "Its form is shorter",
    "not reached": "It ran out of time",
}
HEADINGS = {
    "position": "Position",
    "section": "Section",
    "key": "Key",
    "points": "Points",
    "options": "Options",
    "passage": "Passage",
    "pretest": "Pretest",
}


def items(schema: Schema, form: Form) -> Component | None:
    names = schema.items_found or tuple(column.name for column in schema.columns)
    if not names:
        return None
    choices = form.choices
    order = form.select("order", ORDERS, choices.order or AUTOMATIC, hint=schema.order_reason)
    sequence = AUTOMATIC if choices.sort_items is None else json.dumps(choices.sort_items)
    return panel(
        "Items",
        toolbar(order, _ends(names, form), form.multiple("exclude_items", names)),
        _item_map(schema, form),
        fold(
            "Forms and orders",
            toolbar(form.select("sort_items", SEQUENCES, sequence), *_between_groups(schema, form)),
            _orders(schema, form),
        ),
        hint="Excluded items keep their place, and are not scored.",
    )


def _ends(names: tuple[str, ...], form: Form) -> Component:
    chosen = form.choices.items
    first, last = chosen if chosen and set(chosen) <= set(names) else (names[0], names[-1])
    options = {name: name for name in names}
    ends = [
        form.select("items", options, first, "First item", [None, last], bare=True),
        form.select("items", options, last, "Last item", [first, None], bare=True),
    ]
    return field(CONTROLS["items"], ends)


def _item_map(schema: Schema, form: Form) -> Component | None:
    """Edits stay in sight when they have made the files unreadable, so they can be mended."""
    uses, edits = schema.items, form.choices.item_edits
    rows = [_row(use, place) for place, use in enumerate(uses, 1)] or [
        {"item": name, **own, "pretest": own.get("pretest") == "yes"} for name, own in edits.items()
    ]
    if not rows:
        return None
    one_order = len(schema.forms) <= 1 and schema.order in ("assumed", "known")
    shown = {"position": one_order, "key": schema.key is not None or not uses}
    columns: list[dict[str, Any]] = [{"field": "item", "headerName": "Item", "flex": 3}]
    columns += [
        {"field": name, "headerName": heading, "editable": True, "flex": 1, "minWidth": 90}
        | {"cellDataType": "boolean" if name == "pretest" else "text"}
        for name, heading in HEADINGS.items()
        if shown.get(name, True)
    ]
    marks_sections = bool(form.choices.sections) or not any(use.section for use in uses)
    hint = "Click a cell to change it. An open question has 0 options."
    if marks_sections:
        hint += " To mark separately timed sections, type each one's name beside its first item."
    ways = [
        html.P(hint, className="hint"),
        form.action("Use one clock", "quiet small", undo=["sections"], changes={"one_clock": True})
        if schema.sections_reason
        else None,
        html.Button("Add an item map", className="button small", **uploads_to(form.study)),
    ]
    summary = html.Summary("Item map: timed sections, points, keys and passages")
    parts = [html.Div(ways, className="row map-head"), form.item_map(rows, columns, marks_sections)]
    used = bool(edits or schema.sections_reason) or any(f.role == "item map" for f in schema.files)
    return html.Details([summary, html.Div(parts, className="stack")], className="fold", open=used)


def _row(use: ItemUse, place: int) -> dict[str, Any]:
    return {
        "item": use.name,
        "position": str(place),
        "section": use.section,
        "key": " / ".join(use.accepted),
        "points": f"{use.points:g}",
        "options": "" if use.options == UNKNOWN_OPTIONS else str(use.options),
        "passage": use.passage,
        "pretest": use.pretest,
    }


def _between_groups(schema: Schema, form: Form) -> list[Component]:
    """What can differ between the groups or forms, where there are any."""
    choices = form.choices
    parted = {column.name: f"By {column.name}" for column in schema.columns if column.levels[1:]}
    endings = form.select("endings", ENDINGS, choices.endings or AUTOMATIC)
    if not parted:
        return [endings]
    different = choices.different_items if choices.different_items in parted else AUTOMATIC
    return [
        form.select("different_items", {AUTOMATIC: "No"} | parted, different or AUTOMATIC),
        form.select("same_items", SAMENESS, "true" if choices.same_items else AUTOMATIC),
        endings,
    ]


def _orders(schema: Schema, form: Form) -> Component | None:
    typed = form.choices.orders
    levels = [
        level for column in schema.columns if column.role == "form" for level in column.levels
    ]
    example = "Item names in the order of testing, with commas"
    boxes = [
        form.entry("orders", ", ".join(typed.get(level, ())), example, level, [level])
        for level in dict.fromkeys([*levels[:MOST_ROWS], *typed])
    ]
    return (
        html.Div([html.Strong(CONTROLS["orders"]), *boxes], className="orders") if boxes else None
    )
