"""A finding on the page: the sentence, the chart, and folded away, the table and the method."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from dash import dcc, html
from dash.development.base_component import Component
from plotly.graph_objects import Figure
from plotly.io.json import to_json_plotly

from speeddash.figures.theme import config
from speeddash.findings.finding import Finding
from speeddash.findings.views import VIEWS
from speeddash.methods.registry import METHODS
from speeddash.review.suitability import default_model
from speeddash.web.parts import tables
from speeddash.web.parts.components import empty, fold, marked, named, notice
from speeddash.web.parts.controls import go
from speeddash.web.state.page import Page

Controls = Mapping[str, Component | None]
"""What stands above the chart of the finding with each key."""
TABLES = ("fairness",)
"""The findings whose table says more than their chart, which is left to slides and documents."""


class Prompt(NamedTuple):
    """Stands in for the finding `key` until the user has made a choice with `control`."""

    key: str
    title: str
    question: str
    control: Component
    served: bool = True
    """False where the model has no such finding, whatever is chosen."""


def answers(
    page: Page,
    controls: Controls | None = None,
    prompts: Iterable[Prompt] = (),
    above: Component | None = None,
) -> list[Component]:
    """The view's question, a card for each finding, and last those that wait for a choice.

    The controls `above` bear on the whole view, and stand beside its question.
    """
    question, findings = VIEWS[page.view].question, {one.key: one for one in page.findings}
    if not findings:
        return [empty(question, _unserved(page), *_other_model(page))]
    # A prompt's card keeps its place once it is answered, and with it the focus and the scroll.
    last = [
        card(page, findings.pop(one.key), one.control) if one.key in findings else _ask(page, one)
        for one in prompts
    ]
    first = [card(page, one, (controls or {}).get(one.key)) for one in findings.values()]
    return [html.Div([html.H2(question), above], className="row spread"), *first, *last]


def card(page: Page, finding: Finding, controls: Component | None = None) -> Component:
    """Without a chart, the table is the picture."""
    if finding.figure and finding.key not in TABLES:
        figure = finding.figure()
        shown: Component | None = graph(figure, finding.key, finding.title)
        if finding is not next(one for one in page.findings if one.figure):
            shown = _when_seen(shown, f"chart-{finding.key}", figure.layout.height)
    else:
        shown = _numbers_when_seen(finding)
        finding = replace(finding, figure=None)
    rest = small_print(page, finding, with_table=bool(finding.figure))
    words = [html.P(finding.sentence), *beneath(finding)]
    return _framed(finding.key, finding.title, words, controls, shown, rest)


def beneath(finding: Finding) -> list[Component]:
    """What goes with a finding's sentence: its detail, what it covers, and its warnings."""
    warnings = [notice(text, "warning") for text in finding.warnings]
    return [detail(finding.detail, finding.scope), *warnings]


def detail(text: str, scope: str) -> Component:
    """The lines beneath a headline, which begin with what it covers."""
    return html.P([html.Strong(f"{scope} ") if scope else None, text or None], className="detail")


def graph(figure: Figure, key: str, label: str = "", fills: bool = False) -> Component:
    """A chart of the figure's own height, or one that `fills` its box."""
    drawn = figure.to_dict()
    height = drawn["layout"].pop("height", None)
    # A constant revision keeps the zoom across updates.
    drawn["layout"].setdefault("uirevision", key)
    chart = dcc.Graph(f"chart-{key}", figure=drawn, config=config(key), responsive=True)  # type: ignore[arg-type]
    style = {"height": None if fills else height}
    return html.Figure(chart, className="chart", style=style, **named(label or key))


def first_chart() -> Component:
    """A chart that nobody sees, so that plotly is loaded and warm before one is waited for."""
    line = {"y": [0, 1], "fill": "toself", "mode": "lines+markers+text", "text": "a"}
    layout = {"xaxis": {"automargin": True, "title": {"text": "a"}}, "showlegend": True}
    return html.Div(dcc.Graph(figure={"data": [line], "layout": layout}), hidden=True)


def numbers(finding: Finding) -> Component:
    return tables.table(finding.table, finding.title, finding.formatted(tables.MAX_ROWS))


def small_print(page: Page, finding: Finding, with_table: bool = True) -> Component:
    """The folded table and method, and the downloads."""
    method = html.P(finding.method, className="method")
    folded = fold("Table and method", _numbers_when_seen(finding), method) if with_table else None
    style, picture = "button quiet small", dict[str, Any]({"data-picture": finding.key})
    downloads: list[Component] = []
    if finding.figure:
        title, text = f"Download “{finding.title}” as a picture", marked("download", "Picture")
        downloads.append(html.Button(text, className=style, title=title, **picture))
    if not finding.table.empty:
        title, text = f"Download “{finding.title}” as a CSV file", marked("download", "Data")
        link = page.download(f"{finding.key}.csv")
        downloads.append(html.A(text, href=link, download="", className=style, title=title))
    parts = [folded or fold("Method", method), html.Div(downloads, className="row")]
    return html.Div(parts, className="small-print")


def _ask(page: Page, prompt: Prompt) -> Component:
    if prompt.served:
        return _framed(prompt.key, prompt.title, [html.P(prompt.question)], prompt.control)
    ways = html.Div(_other_model(page), className="row")
    return _framed(prompt.key, prompt.title, [html.P(_unserved(page), className="detail")], ways)


def _unserved(page: Page) -> str:
    return f"The {page.review.method.label} model cannot show this for these responses."


def _other_model(page: Page) -> list[Component]:
    usual = METHODS[default_model(page.data, page.settings)]
    offer = go(f"Use the {usual.label} model", "small", model=usual.name)
    return [] if usual is page.review.method else [offer]


def _framed(key: str, title: str, words: list[Component], *parts: Component | None) -> Component:
    head = html.Header([html.H3(title, className="eyebrow"), *words])
    return html.Section([head, *parts], id=f"card-{key}", className="card panel stack")


def _numbers_when_seen(finding: Finding) -> Component | None:
    if finding.table.empty:
        return None
    return _when_seen(numbers(finding), f"table-{finding.key}", tables.height(len(finding.table)))


def _when_seen(content: Component | None, key: str, height: int) -> Component:
    """Keeps a place until it comes into sight, so that a view's first chart waits for no other."""
    waiting: dict[str, Any] = {"data-content": to_json_plotly(content)}
    return html.Div(id=f"place-{key}", className="place", style={"minHeight": height}, **waiting)
