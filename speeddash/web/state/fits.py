"""How a view gets its review: from the cache, or else from a background callback.

`assets/fits.js` stands between the two, so that a change of view never restarts a fit.
"""

import time
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, set_props

from speeddash.jobs import worker
from speeddash.jobs.managers import COMPILING, FitManager
from speeddash.review.review import Review
from speeddash.settings import Settings
from speeddash.storage.disk import is_locked
from speeddash.storage.store import ESTIMATES, Store

STARTING = 15
"""Seconds within which a new worker knows whether it must compile."""


def components() -> list[Any]:
    """For the layout, which adds the buttons `fit-cancel` and `fit-retry`.

    It shows `fit-status` and `engine-status`, and draws again when `fit-ready` changes.
    """
    stores = ("wanted", "request", "progress", "result", "ready")
    return [
        *(dcc.Store(id=f"fit-{name}") for name in stores),
        dcc.Store(id="fit-status", data={"state": "idle", "stage": 0, "share": 0, "text": ""}),
        dcc.Store(id="engine-status"),
        dcc.Interval(id="engine-clock", interval=1500),
    ]


def review(store: Store, id: str, settings: Settings) -> Review | None:
    """What has been computed so far. Has the page ask for the rest. Call it in a callback."""
    found = store.review(id, settings)
    if found is not None and found.has_intervals:
        release()
    else:
        wanted = {
            "study": id,
            "revision": store.study(id).revision,
            "settings": worker.settings_text(settings),
            "stage": 0 if found is None else ESTIMATES,
        }
        set_props("fit-wanted", {"data": wanted})
    return found


def release() -> None:
    """The page waits for no fit. One that is running goes on, for when the user returns."""
    set_props("fit-wanted", {"data": None})


def install(app: Dash, manager: FitManager) -> None:
    app.callback(
        Output("fit-result", "data"),
        Input("fit-request", "data"),
        background=True,
        manager=manager,
        interval=60,
        progress=Output("fit-progress", "data"),
        cancel=Input("fit-cancel", "n_clicks"),
        prevent_initial_call=True,
    )(worker.fit)

    for function, source in (
        ("want", Input("fit-wanted", "data")),
        ("hear", Input("fit-progress", "data")),
        ("hear", Input("fit-result", "data")),
        ("cancel", Input("fit-cancel", "n_clicks")),
        ("retry", Input("fit-retry", "n_clicks")),
    ):
        app.clientside_callback(
            ClientsideFunction("fits", function), source, prevent_initial_call=True
        )

    started = time.monotonic()

    @app.callback(
        Output("engine-status", "data"),
        Output("engine-clock", "disabled"),
        Input("engine-clock", "n_intervals"),
        prevent_initial_call=True,
    )
    def say_if_compiling(_: int) -> tuple[str | None, bool]:
        if is_locked(manager.ledger.compiling):
            return COMPILING, False
        return None, time.monotonic() - started > STARTING
