"""The one callback that turns an address into a page."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
from dash import Dash, Input, Output, State, html, no_update
from dash.development.base_component import Component

from speeddash.engine.classical import classical
from speeddash.errors import InputError
from speeddash.figures.theme import Theme
from speeddash.findings.display import Display
from speeddash.findings.views import VIEWS, everything
from speeddash.memo import remembered
from speeddash.review.review import Review
from speeddash.storage.store import Store
from speeddash.web import slides
from speeddash.web.frame.bar import bar
from speeddash.web.frame.header import TITLES, header
from speeddash.web.parts.cards import graph
from speeddash.web.parts.components import empty, lead
from speeddash.web.state import fits
from speeddash.web.state.address import Address
from speeddash.web.state.page import Page, open_page
from speeddash.web.views import answer, data, start

logger = logging.getLogger(__name__)

RECENT = 24


@dataclass(frozen=True)
class Screen:
    kind: str
    """One of "start", "data", "review", "slides", "waiting" for a fit, "stopped" by an error."""
    view: list[Any]
    header: list[Any] | None = None
    bar: list[Any] | None = None
    title: str = "speeddash"
    place: str = ""
    """The study and view. While it stays the same, the page keeps its scroll and its charts."""
    slides: int = 0


def register(app: Dash, store: Store) -> None:
    @app.callback(
        Output("header", "children"),
        Output("bar", "children"),
        Output("view", "children"),
        Output("shown", "data"),
        Input("asked", "data"),
        State("shown", "data"),
    )
    def draw(asked: dict[str, Any], before: dict[str, Any] | None) -> tuple[Any, ...]:
        screen = screen_for(store, **asked)
        shown = {name: getattr(screen, name) for name in ("kind", "title", "place", "slides")}
        had_charts = before and before["place"] == screen.place and before["kind"] == "review"
        if screen.kind == "waiting" and had_charts:
            return screen.header, screen.bar, no_update, shown | {"kind": "review", "stale": True}
        # A new id for each place, so that open folds and sorting never carry over to another.
        view = html.Div(screen.view, id=f"at-{screen.place}", className=f"view {screen.kind}")
        return screen.header, screen.bar, view, shown


def screen_for(store: Store, search: str, dark: bool, webgl: bool, narrow: bool = False) -> Screen:
    if not Address.parse(search).get("study"):
        fits.release()
        _get_ready()
        return Screen("start", start.render(store))
    try:
        page = open_page(store, search, dark, webgl, narrow)
        readable = store.reading(page.study.id).responses is not None
    except InputError as error:
        fits.release()
        home = html.A("See all studies", href="?", className="button primary")
        return Screen("stopped", [_problem("This study cannot be opened", str(error), home)])
    if not readable:
        page = replace(page, address=page.address.changed(view="data", slide=None))
    screen = _guarded(page)
    title = f"{TITLES[page.view]} · {page.study.name} · speeddash"
    presentable = readable and screen.kind != "stopped"
    top = None if screen.slides else header(page, presentable)
    return replace(screen, header=top, title=title, place=f"{page.study.id}-{page.view}")


def _guarded(page: Page) -> Screen:
    """Whatever goes wrong in a view, the tabs and the bar stay, and with them a way on."""
    side = None
    try:
        if page.view == "data":
            fits.release()
            return Screen("data", data.render(page))
        side = bar(page)
        screen = _review(page)
        return screen if screen.slides else replace(screen, bar=side)
    except InputError as error:
        fits.release()
        problem = _problem("This needs a change", str(error))
    except Exception:
        logger.exception("The %s view could not be drawn", page.view)
        text = "Your study is safe, and the other views may work. The server's log has the cause."
        problem = _problem("Something went wrong in this view", text)
    return Screen("stopped", [problem], bar=side)


def _review(page: Page) -> Screen:
    _ = page.groups  # Too many are refused here, before a job is queued.
    if refusal := answer.refusal(page):
        fits.release()
        return Screen("stopped", [refusal])
    if fits.review(page.store, page.study.id, page.settings) is None:
        return Screen("waiting", _skeleton(page))
    if (query := page.address.changed(row=None, slide=None).search) != page.study.query:
        page.store.remember(page.study.id, query)
    if page.review.has_intervals:
        _work_ahead(page.review)
    recent, key = _recent(page.review), (page.address.search, page.dark, page.webgl, page.narrow)
    if len(recent) > RECENT:
        recent.clear()
    return recent.get(key) or recent.setdefault(key, _answer(page))


@remembered
def _recent(review: Review) -> dict[tuple[str, bool, bool, bool], Screen]:
    """Screens already drawn: a meeting goes back and forth between a few."""
    return {}


@remembered
def _work_ahead(review: Review) -> None:
    """While the first view is read, the statistics of the others are worked out and kept."""
    _shortly(lambda: everything(review, Display()))


@cache
def _get_ready() -> None:
    """numba and plotly load their parts on first use, which should not be a user's first fit."""

    def work() -> None:
        classical(np.zeros((1, 1), np.uint8), np.arange(1))
        graph(Theme().figure([{"y": np.zeros(1)}]), "")

    _shortly(work)


def _shortly(work: Callable[[], object]) -> None:
    def quietly() -> None:
        # The view at fault reports the same error, if it is ever opened.
        with suppress(Exception):
            work()

    timer = threading.Timer(0.5, quietly)
    timer.daemon = True
    timer.start()


def _answer(page: Page) -> Screen:
    if "slide" in page.address:
        slide, count = slides.render(page)
        return Screen("slides", [slide], slides=count)
    return Screen("review", answer.render(page))


def _problem(title: str, text: str, *actions: Component) -> Component:
    return html.Div(empty(title, text, *actions, symbol="warn"), role="alert")


def _skeleton(page: Page) -> list[Component]:
    shapes = [html.Div(className="skeleton panel") for _ in range(2)]
    return [lead("The answer appears here.", VIEWS[page.view].question), *shapes]
