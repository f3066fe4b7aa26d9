"""Which limit is acceptable? A card for each condition, and then the evidence."""

from dash import html
from dash.development.base_component import Component

from speeddash.findings.verdict.conditions import shown_verdicts
from speeddash.findings.views import VIEWS
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, Check, Tolerance, Verdict, place
from speeddash.web.parts.cards import card, small_print
from speeddash.web.parts.components import lead, marked
from speeddash.web.parts.controls import go, number, segments
from speeddash.web.state.page import Page

BADGES = {
    MEETS: ("good", "check"),
    FAILS: ("bad", "cross"),
    UNSURE: ("unsure", "question"),
    NONE: ("", "dash"),
}
KEY = "The dot is the share out of time, the bar its 95% interval, and the tick the tolerance."
AXES = {"position": "Item position", "share": "Share of the form"}


def render(page: Page) -> list[Component]:
    answer, *evidence = page.findings
    judged = shown_verdicts(page.review, page.display)
    top = [
        lead(answer.sentence, VIEWS["verdict"].question),
        tolerance(page.display.tolerance),
        conditions(page, judged),
        small_print(page, answer),
    ]
    axis = segments("Align forms by", "axis", AXES, page.display.curve_axis(page.review))
    uneven = len(set(page.review.groups.cell_length)) > 1
    controls = {"curves": axis} if uneven else {}
    return [
        html.Section(top, className="stack answer"),
        *(card(page, one, controls.get(one.key)) for one in evidence),
    ]


def tolerance(chosen: Tolerance) -> Component:
    """The tolerance as a sentence with two boxes in it."""
    parts: list[Component] = [html.Strong("Your programme's tolerance: at most")]
    for name, (share, most) in zip(("early", "last"), chosen.checkpoints, strict=True):
        label = f"Percent allowed {place(share)}"
        parts.append(number(label, name, 100 * most, 0, 100, unit=f"% {place(share)}", bare=True))
    if chosen != Tolerance():
        parts.append(go("Reset", "quiet small", early=None, last=None))
    return html.Div(parts, className="tolerance")


def conditions(page: Page, judged: list[Verdict], part: slice = slice(None)) -> Component:
    """Each checkpoint has one scale across the cards, so that they compare at a glance."""
    styles = page.display.styles(page.review)
    by_checkpoint = zip(*(verdict.checks for verdict in judged), strict=True)
    scales = [
        min(1, 1.1 * max(max(c.affected, c.high, 1.5 * c.tolerance, 0.01) for c in checks))
        for checks in by_checkpoint
    ]
    brief = len(judged[part]) > 3
    shown = [_condition(page, one, styles[one.label].color, scales, brief) for one in judged[part]]
    listed = html.Ul(shown, className=f"conditions of-{len(shown)}")
    return html.Div([listed, html.P(KEY, className="hint key")], className="notes")


def _condition(
    page: Page, verdict: Verdict, color: str, scales: list[float], brief: bool
) -> Component:
    tone, symbol = BADGES[verdict.outcome]
    label = verdict.label if page.display.columns(page.review) else "All examinees"
    badge = marked(symbol, verdict.outcome.capitalize())
    head = [
        html.H3([html.I(className="swatch", style={"color": color}), label]),
        html.Span(badge, className="badge"),
    ]
    bands = page.review.has_intervals
    meters = [_meter(*pair, bands) for pair in zip(verdict.checks, scales, strict=True)]
    # Among many cards, a reason that only repeats the meters is left to the table.
    why = "" if brief and verdict.outcome in (FAILS, NONE) else verdict.reason
    reason = html.P(f"{verdict.n:,} examinees. {why}", className="hint")
    return html.Li([html.Header(head), *meters, reason], className=f"condition panel {tone}")


def _meter(check: Check, scale: float, bands: bool) -> Component:
    """The estimate and its interval against the tolerance, drawn by the stylesheet."""
    low, high = (check.low, check.high) if bands else (check.affected, check.affected)
    marks = {"at": check.affected, "low": low, "high": high, "most": check.tolerance}
    where = "At the last item" if check.share == 1 else f"At {check.share:.0%} of the test"
    interval = html.Small(check.interval if bands else "")
    parts = [html.Span(where), html.Strong([check.estimate, interval])]
    style = {f"--{name}": f"{value / scale:.1%}" for name, value in marks.items()}
    return html.Div(parts, className="meter", style=style)
