"""The Data view's panels of assumptions, each with the control that changes it."""

from collections import Counter
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from speeddash.reading import Reading
from speeddash.reading.choices import MEANINGS
from speeddash.reading.codes import MARKS, OPTION, PARTIAL, UNKNOWN
from speeddash.reading.files.table import Column, evenly
from speeddash.reading.people import FEW_LEVELS
from speeddash.reading.preview import code_list, spelt
from speeddash.reading.wide import ITEM_ROLES
from speeddash.responses import CONSTRUCTED, UNKNOWN_OPTIONS
from speeddash.web.parts.components import drop_zone, fold, panel
from speeddash.web.parts.controls import field, select, toolbar
from speeddash.web.state.page import Page
from speeddash.web.views.data_form import AUTOMATIC, Form

ROLES = {
    "id": "Examinee id",
    "group": "Group",
    "form": "Test form",
    "minutes": "Minutes allowed",
    "item": "Item",
    "answer": "Answer",
    "points": "Points",
    "key": "Answer key",
    "position": "Position in the test",
    "ignore": "Ignore",
}
CODES = {meaning: meaning.capitalize() for meaning in MEANINGS}
CODES |= {"no answer": "Omitted, or not reached at the end", "omitted": "Omitted, even at the end"}
FOUND = {OPTION: "An option", MARKS: "Several marks", PARTIAL: "Partial credit", UNKNOWN: "Unknown"}
ENCODINGS = {
    AUTOMATIC: "As detected",
    "utf_8_sig": "Unicode (UTF-8)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gb18030": "Chinese",
    "cp949": "Korean",
}
MOST_ROWS = 30


def columns(page: Page, reading: Reading, form: Form) -> Component | None:
    if reading.table is None:
        return None
    every = reading.table.columns
    roles = reading.roles | dict(form.choices.roles)
    # The items' own columns can be hundreds, so they are reached through one list.
    many = {role for role, count in Counter(roles.values()).items() if count > 1} & set(ITEM_ROLES)
    others = [column for column in every if roles.get(column.name) not in many]
    listed = others[:MOST_ROWS]

    def role(column: Column) -> Component:
        options = {AUTOMATIC: "Work it out"} | ROLES
        value = roles.get(column.name, AUTOMATIC)
        return form.select(f"Role of {column.name}", "roles", options, value, column.name)

    rows = [(column.name, _examples(column), role(column)) for column in listed]
    rest = {column.name: column for column in every if column not in listed}
    picked = rest.get(page.address.get("column")) or next(iter(rest.values()), None)
    more = picked and toolbar(
        select("Any other column", "column", {name: name for name in rest}, picked.name),
        field("Its role", role(picked)),
    )
    hint = "Groups, forms and minutes can be compared in the review."
    return panel("Columns", _rows(("Column", "Holds", "Role"), rows), more, hint=hint)


def _examples(column: Column) -> str:
    texts = dict.fromkeys(column.text(row).strip()[:24] for row in evenly(len(column.codes), 40))
    some = [text for text in texts if text]
    return ", ".join(some[:3]) + (", …" if len(some) > 3 else "") or "nothing"


def codes(reading: Reading, form: Form) -> Component | None:
    found = code_list(reading)
    if not found:
        return None
    rows = []
    for code in found[:MOST_ROWS]:
        chosen = form.choices.codes.get(code.token)
        own = code.meaning in FOUND and chosen is None
        options = {AUTOMATIC: FOUND[code.meaning] if own else "Work it out"} | CODES
        value = AUTOMATIC if own else chosen or code.meaning
        control = form.select(
            f"Meaning of {spelt(code.token)}", "codes", options, value, code.token
        )
        rows.append((spelt(code.token), f"{code.count:,}", control))
    rare = len(found) > MOST_ROWS and html.P(
        f"And {len(found) - MOST_ROWS} more.", className="hint"
    )
    hint = "An omitted item scores as wrong. One not reached or not presented does not."
    return panel("Codes", _rows(("Code", "Cells", "Meaning"), rows), rare or None, hint=hint)


def _rows(heads: tuple[str, ...], rows: list[tuple[str, str, Component]]) -> Component | None:
    head = html.Thead(html.Tr([html.Th(text, scope="col") for text in heads]))
    body = [
        html.Tr([html.Th(name, scope="row"), html.Td(about), html.Td(control)])
        for name, about, control in rows
    ]
    return html.Table([head, html.Tbody(body)], className="choices") if rows else None


def key(page: Page, form: Form) -> Component:
    """Only one of these may be in the page."""
    box = dcc.Textarea(
        id={"data-key": 0},
        value=form.choices.key,
        placeholder="BDCAA CBDAC ...\nWith several forms, a line for each: A: BDCAA ...",
    )
    typed = html.Label([html.Span("Type or paste the right answers, in item order"), box])
    zone = drop_zone("Or add the key as a file", "Across or down, CSV or Excel", page.study.id)
    entering = html.Div([typed, form.action("Use this key", "primary", typed=True)])
    return html.Div([entering, zone], className="columns key")


def items(page: Page, reading: Reading, form: Form) -> Component | None:
    choices = form.choices
    found = [item.name for item in reading.layout.items] if reading.layout else []
    names = found or [column.name for column in (reading.table.columns if reading.table else ())]
    if not names:
        return None
    first, last = choices.items or (names[0], names[-1])
    options = {name: name for name in (*names, first, last)}
    order = {"file": "As in the file", "number": "By the numbers in their names"}
    ordering = form.select("Order", "sort_items", order, "number" if choices.sort_items else "file")
    left_out = ", ".join(choices.exclude_items)
    partial = {AUTOMATIC: "Ask", "full": "Only full credit is right", "any": "Any credit is right"}
    endings = {AUTOMATIC: "Ask", "not presented": "Its form is shorter"}
    endings |= {"not reached": "It ran out of time"}
    return panel(
        "Items",
        toolbar(
            field("First item", form.select("First item", "items", options, first, [None, last])),
            field("Last item", form.select("Last item", "items", options, last, [first, None])),
            field("Order", ordering),
        ),
        toolbar(
            _entry(form, "Excluded items", "exclude_items", left_out, "Names, with commas"),
            _select(form, "Partial credit", "partial", partial),
            _select(form, "If it is unclear why a group's ending is blank", "endings", endings),
        ),
        _options(page, reading, form),
        _orders(reading, form),
        hint="Analyse one separately timed section at a time. Excluded items keep their place.",
    )


def _options(page: Page, reading: Reading, form: Form) -> Component | None:
    if (data := reading.responses) is None:
        return None
    words = {UNKNOWN_OPTIONS: "Not known", CONSTRUCTED: "Constructed response"}
    counts = dict(zip(data.item_names, data.items["options"].to_numpy().tolist(), strict=True))
    item = page.address.get("item") if page.address.get("item") in counts else data.item_names[0]
    texts = {name: f"{name}: {words.get(n, f'{n} options').lower()}" for name, n in counts.items()}
    options = {AUTOMATIC: "As read", str(CONSTRUCTED): words[CONSTRUCTED]}
    options |= {str(count): f"{count} options" for count in range(2, 11)}
    value = str(form.choices.options.get(item, AUTOMATIC))
    label = "Its answer options"
    return toolbar(
        select("One item", "item", texts, item),
        field(label, form.select(label, "options", options, value, item)),
    )


def _orders(reading: Reading, form: Form) -> Component | None:
    people = reading.people
    forms = [] if people is None else [people.columns[name] for name in people.having("form")]
    levels = [level for column in forms for level in column.cat.categories][:MOST_ROWS]
    hint = "Item names in the order of testing, with commas"
    boxes = [
        _entry(form, level, "orders", ", ".join(form.choices.orders.get(level, ())), hint, level)
        for level in dict.fromkeys([*levels, *form.choices.orders])
    ]
    return fold("Forms with their own order of items", *boxes) if boxes else None


def examinees(reading: Reading, form: Form) -> Component | None:
    if (people := reading.people) is None:
        return None
    groups = []
    for name, column in list(people.columns.items())[:MOST_ROWS]:
        levels, off = (
            list(column.cat.categories),
            list(form.choices.exclude_groups.get(str(name), ())),
        )
        if 1 < len(levels) <= FEW_LEVELS:
            control = form.toggles(
                str(name), "exclude_groups", levels, off, entry=name, inverted=True
            )
            groups.append(field(str(name), control))
    ids = ", ".join(form.choices.exclude_ids)
    hint = "Switch a group off to set it aside. Everyone keeps a row in the downloads."
    box = _entry(form, "Excluded examinees", "exclude_ids", ids, "Ids, with commas")
    return panel("Examinees", box, *groups, hint=hint)


def files(page: Page, reading: Reading, form: Form, with_key: bool) -> Component:
    choices, names = form.choices, page.study.files
    rows = [
        html.Li([name, form.action("Remove", "quiet small", remove=name) if names[1:] else None])
        for name in names
    ]
    sheets = form.toggles("Sheets", "sheets", reading.sheets, list(choices.sheets))
    header, key_row = ("" if row is None else str(row) for row in (choices.header, choices.key_row))
    return panel(
        "Files",
        html.Ul(rows, className="files"),
        drop_zone("Add a file", "A key, another condition, or a mended copy", page.study.id),
        field("Sheets with responses", sheets, "None chosen: worked out")
        if reading.sheets
        else None,
        toolbar(
            _entry(form, "Row of column names", "header", header, "As found; 0 for none"),
            _entry(form, "Row of the key", "key_row", key_row, "As found"),
            _select(form, "Alphabet", "encoding", ENCODINGS),
        ),
        fold("Type or change the answer key", key(page, form)) if with_key else None,
    )


def _entry(
    form: Form, label: str, choice: str, value: str, hint: str, entry: Any = None
) -> Component:
    return field(label, form.entry(label, choice, value, hint, entry))


def _select(form: Form, label: str, choice: str, options: dict[str, str]) -> Component:
    value = getattr(form.choices, choice) or AUTOMATIC
    return field(label, form.select(label, choice, options, value))
