"""Did it read my file right? The answer, the file beside its scores, and every decision."""

from dash import html
from dash.development.base_component import Component

from speeddash.figures.theme import Theme
from speeddash.reading.choices import KeyNeeded
from speeddash.web.state.page import Page
from speeddash.web.views.data import answer, columns, examinees, files, items, preview, scoring
from speeddash.web.views.data.account import account
from speeddash.web.views.data.form import Form, register
from speeddash.web.views.data.times import times

__all__ = ["register", "render"]


def render(page: Page) -> list[Component | None]:
    reading, form = page.store.reading(page.study), Form(page)
    schema, data = reading.schema, reading.responses
    key = None if isinstance(reading.error, KeyNeeded) else scoring.key(schema, form)
    return [
        answer.read(data) if data else answer.problem(reading.error, form),
        answer.notices(page, schema, data, form),
        _pair(preview.raw(reading.first_rows), preview.scored(data) if data else None),
        preview.response_map(data, Theme(dark=page.dark)) if data else None,
        _pair(files.files(page, schema, form), _stack(scoring.codes(schema, form), key)),
        columns.columns(page, schema, form),
        times(schema, form),
        items.items(schema, form),
        _pair(examinees.examinees(schema, data, form), account(data, form)),
    ]


def _pair(*parts: Component | None) -> Component:
    return html.Div([part for part in parts if part is not None], className="data-pair")


def _stack(*parts: Component | None) -> Component | None:
    shown = [part for part in parts if part is not None]
    return html.Div(shown, className="data-stack") if shown else None
