"""A list of decisions: what each is about, the evidence, and the control that changes it."""

from collections.abc import Iterable, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

MOST_ROWS = 30


def listing(headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> Component:
    head = html.Thead(html.Tr([html.Th(text, scope="col") for text in headings]))
    body = [html.Tr([html.Th(name, scope="row"), *map(html.Td, rest)]) for name, *rest in rows]
    return html.Table([head, html.Tbody(body)], className="choices")
