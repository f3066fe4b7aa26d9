"""Which limit is acceptable? The answer, its rows and its curves on one screen; then evidence."""

from dash import html
from dash.development.base_component import Component

from speeddash.findings.finding import Finding
from speeddash.findings.verdict.rows import rows
from speeddash.findings.views import VIEWS
from speeddash.web.parts.cards import beneath, card, graph, small_print
from speeddash.web.parts.conditions import conditions
from speeddash.web.parts.controls import segments
from speeddash.web.state.page import Page

KEY = "A dot is the estimate, its bar the 95% interval, and the tick your tolerance."
FEW_ROWS = 3
AXES = {"position": "By item", "share": "By share of the form"}


def render(page: Page) -> list[Component]:
    answer, *evidence = page.findings
    curves = next((one for one in evidence if one.key == "curves" and one.figure), None)
    if not len(page.data.items):
        curves = next(iter(VIEWS["time"](page.review, page.display)), None)
    found, said = rows(page.review, page.display), beneath(answer)
    # A short table has room above it for what is otherwise said beneath the headline.
    in_panel = len(found) <= FEW_ROWS
    table = [
        *(said if in_panel else ()),
        html.Div(conditions(page, found), className="scroll"),
        html.P(KEY, className="hint"),
        small_print(page, answer),
    ]
    panels = [
        html.Section(table, id="card-verdict", className="panel stack"),
        _curves(page, curves),
    ]
    top = [
        html.Div([html.H2(answer.sentence), *(() if in_panel else said)], className="lead"),
        html.Div(panels, className="side-by-side"),
    ]
    rest = (card(page, one) for one in evidence if one is not curves)
    return [html.Section(top, className="answer"), *rest]


def _curves(page: Page, curves: Finding | None) -> Component | None:
    if not curves or not curves.figure:
        return None
    part, axis = page.part, None
    if len(set(part.groups.cell_length)) > 1:
        axis = segments("Align forms", "axis", AXES, page.display.curve_axis(part), bare=True)
    parts = [
        html.H3(curves.sentence),
        graph(curves.figure(), curves.key, curves.title, fills=True),
        axis,
        *beneath(curves),
        small_print(page, curves),
    ]
    return html.Section(parts, id="card-curves", className="panel stack")
