"""The slide that the address names. assets/slides.js turns it and makes it fit."""

from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from speeddash.findings.deck import SIMULATED, Deck, Slide, order, slide
from speeddash.findings.verdict.rows import rows
from speeddash.memo import remembered
from speeddash.report.printed import undecided
from speeddash.web.parts.cards import detail, graph
from speeddash.web.parts.components import icon, named, notice
from speeddash.web.parts.conditions import conditions
from speeddash.web.parts.controls import go
from speeddash.web.parts.tables import plain_table
from speeddash.web.slides.arranging import arranging
from speeddash.web.state.page import Page
from speeddash.web.views import questions

MOST_ROWS = 12
"""Of a table on a slide."""
MOST_REASONS = 3
"""For "cannot tell", beneath the verdicts. The Verdict view's table has them all."""

_order, _slide = remembered(order), remembered(slide)


def render(page: Page) -> tuple[Component, int]:
    """The slide on show, and how many there are."""
    if asked := questions.order(page):
        return html.Section([asked, go("Exit", "quiet", slide=None)], className="slide asks"), 1
    display = replace(page.display, large=True, narrow=False, examinee=None)
    keys = _order(page.review, display, page.deck)
    number = min(max(int(page.address.number("slide") or 1), 1), len(keys))
    shown = _slide(page.review, display, page.deck, keys[number - 1])
    parts = [
        _head(shown),
        html.Div(_body(page, shown), className="stage"),
        html.Div([notice(text, "warning") for text in shown.warnings], className="notes"),
        _foot(page.deck, number, len(keys)),
    ]
    panel = arranging(page, display, keys, number) if "arrange" in page.address else None
    return html.Div([html.Section(parts, className=f"slide {shown.kind}"), panel]), len(keys)


def _head(shown: Slide) -> Component:
    topic, headline = html.P(shown.topic, className="eyebrow"), html.H1(shown.headline)
    return html.Header([topic, headline, detail(shown.detail, shown.scope)])


def _body(page: Page, shown: Slide) -> Component | None:
    finding = shown.finding
    if shown.kind == "verdict":
        found = rows(page.review, page.display)
        reasons = [reason for reason in undecided(found) if reason not in shown.detail]
        why = [html.P(reason, className="detail") for reason in reasons[:MOST_REASONS]]
        return html.Div([conditions(page, found), *why], className="notes")
    if not finding:
        return html.Ul([html.Li(line) for line in shown.lines], className="lines")
    if finding.figure:
        return graph(finding.figure(), finding.key, finding.title, fills=True)
    if finding.table.empty:
        return None
    return plain_table(finding.formatted(MOST_ROWS), len(finding.table))


def _foot(deck: Deck, number: int, count: int) -> Component:
    return html.Footer(
        [
            html.Span(deck.title, className="study"),
            html.Span(SIMULATED, className="badge") if deck.simulated else None,
            html.Span(className="gap"),
            _turn(-1, "back", "Previous slide", number == 1),
            html.Span(f"{number} / {count}", className="count", role="status"),
            _turn(1, "chevron", "Next slide", number == count),
            go("Edit slides", "quiet", arrange=1),
            go("Exit", "quiet", slide=None, arrange=None),
        ]
    )


def _turn(step: int, symbol: str, label: str, last: bool) -> Component:
    attributes = named(label)
    attributes |= {"data-turn": step, "aria-disabled": str(last).lower()}
    return html.Button(icon(symbol), className="button quiet", **attributes)
