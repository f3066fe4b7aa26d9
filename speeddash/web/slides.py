"""Presenting: one finding a slide. assets/slides.js turns them."""

from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from speeddash.findings.display import Display
from speeddash.findings.verdict.conditions import shown_verdicts
from speeddash.findings.views import VIEWS, everything
from speeddash.memo import remembered
from speeddash.review.review import Review
from speeddash.review.verdict import Tolerance
from speeddash.web.parts.cards import graph, numbers
from speeddash.web.parts.components import icon, named
from speeddash.web.parts.controls import go
from speeddash.web.state.page import Page
from speeddash.web.views.verdict import conditions, tolerance

SHORT_LABEL = 24
UNCONVERGED = "The fit did not converge"


def render(page: Page) -> tuple[Component, int]:
    """The slide that the address names, and how many there are."""
    display = replace(page.display, large=True, examinee=None)
    deck = _deck(page.review, replace(display, tolerance=Tolerance(), dark=False))
    number = min(max(int(page.address.number("slide") or 1), 1), len(deck))
    name, key, first = deck[number - 1]
    view = VIEWS[name]
    findings = view(page.review, display)
    finding = next((one for one in findings if one.key == key), findings[0])
    body: Component | None
    if finding.key == "verdict":
        judged = shown_verdicts(page.review, display)
        body = conditions(page, judged, slice(first, first + _cards_a_slide(page.review, display)))
    elif finding.figure:
        body = graph(finding.figure(), finding.key, finding.title, fills=True)
    else:
        body = numbers(finding)
    topic = view.question if finding.key == "verdict" else f"{view.title} · {finding.title}"
    doubt = None if page.review.converged else html.Span(UNCONVERGED, className="badge bad")
    size = "long" if len(finding.sentence) > 160 else ""
    head = html.Header(
        [html.P([topic, doubt], className="eyebrow row"), html.H1(finding.sentence, className=size)]
    )
    foot = [
        tolerance(display.tolerance),
        _turn(-1, "back", "Previous slide", number == 1),
        html.Span(f"{number} / {len(deck)}", className="count", role="status"),
        _turn(1, "chevron", "Next slide", number == len(deck)),
        go("Exit", "quiet", slide=None),
    ]
    parts = [head, html.Div(body, className="stage"), html.Footer(foot)]
    return html.Section(parts, className="slide"), len(deck)


@remembered
def _deck(review: Review, display: Display) -> list[tuple[str, str, int]]:
    """Each slide's view and finding, and its first card where the verdict takes several."""
    cards, step = len(display.shown(review)), _cards_a_slide(review, display)
    return [
        (name, finding.key, first)
        for name, findings in everything(review, display).items()
        for finding in findings
        if finding.slide
        for first in range(0, cards if finding.key == "verdict" else 1, step)
    ]


def _cards_a_slide(review: Review, display: Display) -> int:
    return 9 if max(map(len, display.shown(review))) <= SHORT_LABEL else 6


def _turn(step: int, symbol: str, label: str, last: bool) -> Component:
    attributes = named(label)
    attributes |= {"data-turn": step, "aria-disabled": str(last).lower()}
    return html.Button(icon(symbol), className="button quiet", **attributes)
