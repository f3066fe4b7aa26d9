"""The parts that every view is built from. Their looks are in assets/components.css."""

from collections.abc import Iterable
from typing import Any

from dash import html
from dash.development.base_component import Component

from speeddash.responses import Note
from speeddash.web.parts.wording import for_the_page


def lead(sentence: str, eyebrow: str = "") -> Component:
    """A view's answer, under the question that it answers."""
    question = eyebrow and html.P(eyebrow, className="eyebrow")
    return html.Div([question, html.H2(sentence)], className="lead")


def panel(title: str, *children: Any, hint: str = "") -> Component:
    head = html.Div([html.H3(title), hint and html.P(hint, className="muted")])
    return html.Section([head, *children], className="panel stack")


def notice(text: str, kind: str = "info", *actions: Component) -> Component:
    role = "alert" if kind == "error" else "note"
    return html.Div([html.P(for_the_page(text)), *actions], className=f"notice {kind}", role=role)


def notes(found: Iterable[Note]) -> Component:
    """Warnings first."""
    ordered = sorted(found, key=lambda note: not note.warning)
    shown = [notice(note.text, "warning" if note.warning else "info") for note in ordered]
    return html.Div(shown, className="notes")


def fold(summary: str, *children: Any) -> Component:
    body = html.Div(list(children), className="stack")
    return html.Details([html.Summary(summary), body], className="fold")


def menu(summary: Any, *children: Any, kind: str = "") -> Component:
    """A button that opens a small panel."""
    opener = html.Summary(summary, className=f"button {kind}")
    return html.Details([opener, html.Div(list(children), className="panel")], className="menu")


def named(label: str) -> dict[str, Any]:
    """The attribute that names an element for a screen reader."""
    return {"aria-label": label}


def button(text: str, id: str | dict[str, Any], kind: str = "") -> Component:
    return html.Button(text, id=id, className=f"button {kind}")


def icon(name: str) -> Component:
    return html.Span(className=f"icon {name}")


def swatch(color: str) -> Component:
    """The dot that carries a group's colour."""
    return html.I(className="swatch", style={"color": color})


def marked(symbol: str, text: str) -> list[Component | str]:
    return [icon(symbol), text]


def empty(title: str, text: str, *actions: Component, symbol: str = "info") -> Component:
    """What stands in for a view that has nothing to show, and the way on."""
    parts = [
        icon(symbol),
        html.H2(title),
        html.P(for_the_page(text)),
        html.Div(list(actions), className="row"),
    ]
    return html.Div(parts, className="empty panel")


def drop_zone(title: str, hint: str = "", study: str = "") -> Component:
    """Takes files for a new study, or adds them to `study`. Progress shows in the shell."""
    parts = [icon("upload"), html.Strong(title), html.Span(hint, className="muted")]
    return html.Button(parts, className="drop-zone", **uploads_to(study))


def uploads_to(study: str) -> dict[str, Any]:
    """The attribute that makes any element take files, by a click or a drop."""
    return {"data-upload": study}
