"""The one callback that turns an address into a page."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from dash import Dash, Input, Output, State, html, no_update
from dash.development.base_component import Component

from speeddash.engine.items import classical
from speeddash.errors import InputError
from speeddash.figures.theme import Theme
from speeddash.findings.display import Display
from speeddash.findings.views import VIEWS, everything
from speeddash.jobs.fitting import LARGE, fit_request, read_request
from speeddash.memo import remembered
from speeddash.review.review import Review
from speeddash.storage.store import STAGES, Store
from speeddash.web import slides
from speeddash.web.frame.bar import bar
from speeddash.web.frame.header import header, view_title
from speeddash.web.parts.cards import graph
from speeddash.web.parts.components import empty, lead
from speeddash.web.state.address import Address
from speeddash.web.state.editing import save_moves, say
from speeddash.web.state.page import Page, open_page
from speeddash.web.views import answer, data, start

log = logging.getLogger(__name__)

DIMMED = ("review", "data")
"""The kinds of screen that stay in sight while a job works out what will replace them."""
PAUSE = 0.5
"""Seconds before work that nobody has asked for, so that it never delays what they have."""


@dataclass(frozen=True)
class Screen:
    kind: str
    """One of "start", "data", "review", "slides", "waiting" for a job, "stopped" by an error."""
    view: list[Any]
    header: list[Any] | None = None
    bar: list[Any] | None = None
    title: str = "speeddash"
    place: str = ""
    """The study and view. While it stays the same, the page keeps its scroll and its charts."""
    search: str | None = None
    """The address, with its settings spelt out."""
    slides: int = 0
    wants: dict[str, Any] | None = None
    """The request for the job that would complete it, with the `stage` that it has."""


def register(app: Dash, store: Store) -> None:
    @app.callback(
        Output("header", "children"),
        Output("bar", "children"),
        Output("view", "children"),
        Output("shown", "data"),
        Input("asked", "data"),
        State("shown", "data"),
        prevent_initial_call=True,
    )
    def draw(asked: dict[str, Any], before: dict[str, Any] | None) -> tuple[Any, ...]:
        try:
            save_moves(store, asked["moves"])
        except InputError as error:
            say(f"That setting was not saved with the study. {error}")
        screen = screen_for(store, asked["search"], **asked["browser"])
        names = ("kind", "title", "place", "search", "slides", "wants")
        shown = {name: getattr(screen, name) for name in names} | {"number": asked["number"]}
        if screen.kind == "waiting" and screen.wants:
            if screen.wants["key"] == asked["halted"]:
                screen = replace(screen, view=[_halted()])
            elif before and before["place"] == screen.place and before["kind"] in DIMMED:
                dimmed = {"kind": before["kind"], "stale": True}
                return screen.header, screen.bar, no_update, shown | dimmed
        # A new id for each place, so that open folds and sorting never carry over to another.
        view = html.Div(screen.view, id=f"at-{screen.place}", className=f"view {screen.kind}")
        return screen.header, screen.bar, view, shown


def screen_for(store: Store, search: str, **browser: Any) -> Screen:
    """`browser` is as for `open_page`."""
    if not Address.parse(search).get("study"):
        _get_ready()
        return Screen("start", start.render(store))
    try:
        page = open_page(store, search, **browser)
        unread = None if store.is_at_hand(page.study) else read_request(store, page.study)
        readable = not unread and store.reading(page.study).responses is not None
        # Reading may have given it another name.
        page = replace(page, study=replace(page.study, name=store.study(page.study.id).name))
    except InputError as error:
        home = html.A("See all studies", href="?", className="button primary")
        return Screen("stopped", [_problem("This study cannot be opened", str(error), home)])
    if not (readable or unread):
        page = replace(page, address=page.address.changed(view="data", slide=None))
    screen = _reading(unread) if unread else _guarded(page)
    return replace(
        screen,
        header=None if screen.slides else header(page, readable, screen.kind != "stopped"),
        title=f"{view_title(page.view)} · {page.study.name} · speeddash",
        place=f"{page.study.id}-{page.view}",
        search=page.address.search,
    )


def _reading(request: dict[str, Any]) -> Screen:
    return Screen("waiting", _skeleton("The files are being read."), wants=request | {"stage": 0})


def _guarded(page: Page) -> Screen:
    """Whatever goes wrong in a view, the tabs and the bar stay, and with them a way on."""
    side = None
    try:
        if page.view == "data":
            return Screen("data", data.render(page))
        side = bar(page)
        screen = _review(page)
        return screen if screen.slides else replace(screen, bar=side)
    except InputError as error:
        problem = _problem("This needs a change", str(error))
    except Exception:
        log.exception("The %s view could not be drawn", page.view)
        text = "Your study is safe, and the other views may work. The server's log has the cause."
        problem = _problem("Something went wrong in this view", text)
    return Screen("stopped", [problem], bar=side)


def _review(page: Page) -> Screen:
    _ = page.groups  # Too many are refused here, before a job is queued.
    if refusal := answer.refusal(page):
        return Screen("stopped", [refusal])
    stages, wants = page.fitted.stages, None
    if stages < STAGES:
        wants = fit_request(page.store, page.study, page.settings) | {"stage": stages}
    elif page.data.status.size < LARGE:
        _work_ahead(page.review)
    if not stages:
        return Screen(
            "waiting", _skeleton("The answer appears here.", VIEWS[page.view].question), wants=wants
        )
    if "slide" in page.address:
        slide, count = slides.render(page)
        return Screen("slides", [slide], slides=count, wants=wants)
    return Screen("review", answer.render(page), wants=wants)


@remembered
def _work_ahead(review: Review) -> None:
    """While the first view is read, the statistics of the others are worked out and kept."""
    _shortly(lambda: everything(review, Display()))


@cache
def _get_ready() -> None:
    """numba and plotly load their parts on first use, which should not be a user's first fit."""
    _shortly(classical.warm_up)
    _shortly(lambda: graph(Theme().figure([{"y": [0]}]), ""))


def _shortly(work: Callable[[], object]) -> None:
    def quietly() -> None:
        # The view at fault reports the same error, if it is ever opened.
        with suppress(Exception):
            work()

    timer = threading.Timer(PAUSE, quietly)
    timer.daemon = True
    timer.start()


def _problem(title: str, text: str, *actions: Component) -> Component:
    return html.Div(empty(title, text, *actions, symbol="warn"), role="alert")


def _halted() -> Component:
    return empty("No answer yet", "The work did not finish. Run it again, or change a setting.")


def _skeleton(sentence: str, question: str = "") -> list[Component]:
    shapes = [html.Div(className="skeleton panel") for _ in range(2)]
    return [lead(sentence, question), *shapes]
