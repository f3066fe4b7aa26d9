"""The background callback, and how its news reaches the page.

A drawn screen says which job it wants, if any, and `assets/jobs.js` asks for it. So a change of
view never restarts a fit, and a view never waits for one that it does not need.
"""

from dash import ClientsideFunction, Dash, Input, Output, dcc
from dash.development.base_component import Component

from speeddash.jobs.fitting import compute
from speeddash.jobs.manager import POLL, Manager


def stores() -> list[Component]:
    return [dcc.Store(id=name) for name in ("request", "progress", "result")]


def register(app: Dash, manager: Manager) -> None:
    app.callback(
        Output("result", "data"),
        Input("request", "data"),
        background=True,
        manager=manager,
        interval=round(1000 * POLL),
        progress=Output("progress", "data"),
        cancel=Input("fit-cancel", "n_clicks"),
        prevent_initial_call=True,
    )(compute)
    # One each, since Dash holds a callback back while a job may yet change one of its inputs.
    for news in ("progress", "result"):
        hear = ClientsideFunction("jobs", "hear")
        app.clientside_callback(hear, Input(news, "data"), prevent_initial_call=True)
