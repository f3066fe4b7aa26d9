"""A finding on the page: the sentence, the chart, and folded away, the table and the method."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from dash import html
from dash.development.base_component import Component
from plotly.graph_objects import Figure
from plotly.io.json import to_json_plotly

from speeddash.figures.theme import config
from speeddash.findings.finding import Finding
from speeddash.findings.views import VIEWS
from speeddash.web.parts.components import MAX_ROWS, empty, fold, marked, table
from speeddash.web.parts.controls import Native, go
from speeddash.web.state.page import Page

Controls = Mapping[str, Component | None]


class Prompt(NamedTuple):
    """Stands in for the finding `key` until the user has made a choice with `control`."""

    key: str
    title: str
    question: str
    control: Component


class Chart(Native):
    """Drawn by assets/chart.js."""


def graph(figure: Figure, key: str, label: str = "") -> Component:
    """A figure without a height fills its box."""
    drawn = figure.to_dict()
    return Chart(
        id=f"chart-{key}",
        figure=to_json_plotly(drawn),
        config=config(key) | {"responsive": False},
        height=drawn["layout"].get("height"),
        label=label or key,
    )


def answers(
    page: Page, controls: Controls | None = None, prompts: Iterable[Prompt] = ()
) -> list[Component]:
    """The view's question, a card for each finding, and last those that wait for a choice."""
    question = VIEWS[page.view].question
    if not page.findings:
        text = "This model has no answer to this question. The HYBRID model has."
        return [empty(question, text, go("Use the HYBRID model", "primary", model="hybrid"))]
    findings = {finding.key: finding for finding in page.findings}
    # A prompt's card keeps its place once it is answered, and with it the focus and the scroll.
    last = [
        card(page, findings.pop(prompt.key), prompt.control)
        if prompt.key in findings
        else _framed(*prompt)
        for prompt in prompts
    ]
    first = cards(page, findings.values(), controls)
    return [html.H2(question), *first, *last]


def cards(
    page: Page, findings: Iterable[Finding], controls: Controls | None = None
) -> list[Component]:
    """`controls` are set above the chart of the finding with their key."""
    return [card(page, finding, (controls or {}).get(finding.key)) for finding in findings]


def card(page: Page, finding: Finding, controls: Component | None = None) -> Component:
    chart = finding.figure and graph(finding.figure(), finding.key, finding.title)
    # Without a chart, the table is the picture.
    shown = chart if finding.figure else numbers(finding)
    rest = small_print(page, finding, with_table=bool(finding.figure))
    return _framed(finding.key, finding.title, finding.sentence, controls, shown, rest)


def _framed(key: str, title: str, sentence: str, *parts: Component | None) -> Component:
    head = html.Header([html.H3(title, className="eyebrow"), html.P(sentence)])
    return html.Section([head, *parts], id=f"card-{key}", className="card panel stack")


def small_print(page: Page, finding: Finding, with_table: bool = True) -> Component:
    """The folded table and method, and the downloads."""
    method = html.P(finding.method, className="method")
    folded = fold("Table and method", numbers(finding), method) if with_table else None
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


def numbers(finding: Finding) -> Component | None:
    if finding.table.empty:
        return None
    return table(finding.formatted(MAX_ROWS), finding.title, total=len(finding.table))
