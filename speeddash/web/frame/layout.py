"""The frame that every view is drawn in, and the callbacks that need no server."""

from dash import ClientsideFunction, Dash, Input, dcc, html
from dash.development.base_component import Component

from speeddash.storage.store import Store
from speeddash.web.frame import drawing
from speeddash.web.parts.cards import first_chart
from speeddash.web.parts.components import button, icon, named
from speeddash.web.server.access import has_login
from speeddash.web.state import jobs
from speeddash.web.views import answer, data, start

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="assets/favicon.svg">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def install(app: Dash, store: Store) -> None:
    app.title, app.index_string, app.layout = "speeddash", INDEX, _frame
    app.renderer = "var renderer = new DashRenderer(speeddash.hooks);"
    for module in (drawing, start, data, answer):
        module.register(app, store)
    app.clientside_callback(ClientsideFunction("shell", "redraw"), Input("redraw", "data"))
    drawn = ClientsideFunction("shell", "drawn")
    app.clientside_callback(drawn, Input("shown", "data"), prevent_initial_call=True)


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
        _status("connection"),
        _status("fit", cancel, retry),
        _status("transfer", button("Close", "transfer-close", "small")),
        html.Div(id="message"),
    ]
    main = [html.Div(messages, className="messages"), html.Div(id="view")]
    return html.Div(
        [
            *(dcc.Store(id=name) for name in ("asked", "shown", "redraw")),
            *jobs.stores(),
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
