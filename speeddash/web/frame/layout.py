"""The frame that every view is drawn in, and the callbacks that need no server."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from dash.development.base_component import Component

from speeddash.storage.store import Store
from speeddash.web.frame import drawing
from speeddash.web.parts.cards import first_chart
from speeddash.web.parts.components import button, icon, named
from speeddash.web.server import downloads
from speeddash.web.server.access import has_login
from speeddash.web.state import fits
from speeddash.web.views import answer, data, start

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="assets/favicon.svg">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def install(app: Dash, store: Store) -> None:
    app.title, app.index_string, app.layout = "speeddash", INDEX, _frame
    for module in (drawing, downloads, start, data, answer):
        module.register(app, store)

    def in_browser(name: str, *dependencies: Any, **options: Any) -> None:
        app.clientside_callback(ClientsideFunction("shell", name), *dependencies, **options)

    causes = Input("address", "search"), Input("redraw", "data")
    in_browser("ask", Output("asked", "data"), *causes)
    # Dash holds a callback back while a job may yet change its inputs. Relayed, views never wait.
    in_browser("redraw", Input("fit-ready", "data"), prevent_initial_call=True)
    in_browser("drawn", Input("shown", "data"), prevent_initial_call=True)
    in_browser("fit", *_status_outputs("fit"), Input("fit-status", "data"))
    uploading = *_status_outputs("upload"), Input("upload", "data")
    in_browser("upload", *uploading, prevent_initial_call=True)
    compiling = Output("engine", "children"), Output("engine", "hidden")
    in_browser("engine", *compiling, Input("engine-status", "data"))


def _frame() -> Component:
    theme = "Switch between light and dark"
    header = [
        html.A(html.Span("speeddash"), href="?", className="brand", title="All studies"),
        html.Div(id="header"),
        html.Button(icon("contrast"), id="theme", className="button quiet", title=theme),
        html.A("Sign out", href="logout", className="button quiet") if has_login() else None,
    ]
    cancel, retry = (
        button("Cancel", "fit-cancel", "small"),
        button("Run again", "fit-retry", "small"),
    )
    messages = [
        html.P(id="engine", className="notice", hidden=True),
        _status("fit", cancel, retry),
        _status("upload"),
        html.Div(id="message"),
    ]
    main = [html.Div(messages, className="messages"), html.Div(id="view")]
    return html.Div(
        [
            dcc.Location(id="address", refresh=False),
            *(dcc.Store(id=name) for name in ("asked", "shown", "redraw", "upload")),
            *fits.components(),
            first_chart(),
            html.A("Skip to the findings", href="#main", className="skip button"),
            html.Header(header, className="top"),
            html.Aside(id="bar", **named("Model and groups")),
            html.Main(main, id="main", tabIndex=-1),
        ],
        className="shell",
    )


def _status(name: str, *actions: Component) -> Component:
    text = html.P(id=f"{name}-text", role="status")
    progress = html.Progress(id=f"{name}-share", max="1", **named("Progress"))
    return html.Div([text, progress, *actions], id=f"{name}-state", className="status idle")


def _status_outputs(name: str) -> list[Output]:
    parts = {"state": "className", "text": "children", "share": "value"}
    return [Output(f"{name}-{part}", prop) for part, prop in parts.items()]
