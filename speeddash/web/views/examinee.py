"""Looking up one examinee by id, for the views that can show one."""

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from speeddash.storage.store import Store
from speeddash.web.parts.controls import entry, segments, toolbar
from speeddash.web.state.page import Page, navigate, open_page

BOX, NOTE = {"examinee": "id"}, "examinee-note"
MOST_ALIKE = 12
"""Of the rows that share an id, so many are offered."""


def register(app: Dash, store: Store) -> None:
    @app.callback(
        Output(NOTE, "children"),
        Output(BOX, "value"),
        Input(BOX, "value"),
        State("shown", "data"),
        prevent_initial_call=True,
    )
    def look_up(typed: str, shown: dict) -> tuple[str, str]:
        page, typed = open_page(store, shown["search"]), typed.strip()
        (rows,) = (page.data.ids == typed).nonzero()
        if typed and not len(rows):
            note = f"No examinee has the id “{typed}”. The file begins with “{page.data.ids[0]}”."
            return note, _id(page)
        if typed != _id(page):
            navigate(page.address.changed(row=str(rows[0] + 1) if typed else None))
        return "", typed


def picker(page: Page) -> Component:
    box = entry("Examinee id", BOX, _id(page), hint="Never shown in slides or documents.")
    return toolbar(box, _alike(page), html.Span(id=NOTE, className="hint", role="status"))


def _id(page: Page) -> str:
    row = page.display.examinee
    return "" if row is None else str(page.data.ids[row])


def _alike(page: Page) -> Component | None:
    """An id that occurs more than once offers each of its rows."""
    (rows,) = (page.data.ids == _id(page)).nonzero()
    if page.display.examinee is None or len(rows) < 2:
        return None
    levels = page.data.columns[list(page.usual.by)].astype(object).fillna("")
    options = {
        str(row + 1): " · ".join([f"Examinee {row + 1:,}", *levels.iloc[row]])
        for row in rows[:MOST_ALIKE]
    }
    label, chosen = f"This id occurs {len(rows):,} times", str(page.display.examinee + 1)
    return segments(label, "row", options, chosen, hint="Numbered in the order of the file.")
