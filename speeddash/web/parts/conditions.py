"""The verdicts as one table: a row for each condition, and beneath them the tolerance."""

from itertools import groupby
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from speeddash.findings.verdict.rows import Row
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, Check, Tolerance, place
from speeddash.web.parts.components import marked, swatch
from speeddash.web.parts.controls import go, number
from speeddash.web.state.page import Page

TONES = {MEETS: "good", FAILS: "bad", UNSURE: "unsure", NONE: ""}
SYMBOLS = {MEETS: "check", FAILS: "cross", UNSURE: "question", NONE: "dash"}
ROOMY = 4
"""So many rows have room for their intervals in figures. More show them as bars alone."""
ONE_LINE = 20
"""Letters. A longer name wraps."""


def conditions(page: Page, found: list[Row]) -> Component:
    """Each checkpoint has one scale down its column, so that the rows compare at a glance."""
    review, display = page.review, page.display
    scales = [_scale(checks) for checks in zip(*(row.checks for row in found), strict=True)]
    colors, lost = display.colors(review.with_units), any(row.lost for row in found)
    bodies = []
    for section, own in groupby(found, lambda row: row.section):
        title, apart = _title(review, section), bool(section) and len(colors) > 1
        heading = html.Tr(html.Th(title, colSpan=4 + lost, scope="rowgroup"), className="section")
        lines = [
            _line(row, row.name if apart or not section else title, colors, scales, lost, review)
            for row in own
        ]
        bodies.append(html.Tbody([heading if apart else None, *lines]))
    parts = [_head(display.tolerance, lost), *bodies, _tolerance(display.tolerance, lost)]
    size = "dense" if len(found) > ROOMY else "roomy" if len(found) > 1 else "roomy single"
    return html.Table(parts, className=f"conditions {size}")


def _title(review: Review, section: str) -> str:
    """A section's name, with its limit if everyone had the same."""
    if not section:
        return ""
    sample = review.sections[section].sample
    limits = np.unique(sample.minutes[sample.data.included])
    known = len(limits) == 1 and np.isfinite(limits[0])
    return f"{section} · {limits[0]:g} min" if known else section


def _head(tolerance: Tolerance, lost: bool) -> Component:
    beside: dict[str, Any] = {"rowSpan": 2, "scope": "col"}
    upper = [
        html.Th("Condition", **beside),
        html.Th("Verdict", **beside),
        html.Th("Out of time", colSpan=2, scope="colgroup", className="spanning"),
        html.Th("Lost per examinee", **beside) if lost else None,
    ]
    lower = [html.Th(f"{tolerance.at:.0%} through", scope="col"), html.Th("Last item", scope="col")]
    return html.Thead([html.Tr(upper), html.Tr(lower)])


def _line(
    row: Row, text: str, colors: dict[str, str], scales: list[float], lost: bool, review: Review
) -> Component:
    dot = swatch(colors[row.label]) if len(colors) > 1 and row.label in colors else None
    size = "name long" if len(text) > ONE_LINE else "name"
    name = html.Span([dot, html.Span(text)], className=size, title=text)
    badge = html.Span(marked(SYMBOLS[row.outcome], row.outcome.capitalize()), className="badge")
    cells = [
        html.Th([name, html.Small(f"{row.n:,} examinees")], scope="row"),
        html.Td([badge, html.Span(row.note, className="note")], title=row.reason),
        *(_meter(*pair, review.has_intervals) for pair in zip(row.checks, scales, strict=True)),
        html.Td(row.lost, className="lost") if lost else None,
    ]
    return html.Tr(cells, className=f"condition {TONES[row.outcome]}")


def _meter(check: Check, scale: float, bands: bool) -> Component:
    """The estimate and its interval against the tolerance, drawn by the stylesheet."""
    low, high = (check.low, check.high) if bands else (check.affected, check.affected)
    marks = {"at": check.affected, "low": low, "high": high, "most": check.tolerance}
    style = {f"--{name}": f"{value / scale:.1%}" for name, value in marks.items()}
    interval = check.interval if bands else ""
    *words, figure = check.estimate.split()
    estimate = html.Strong([*(html.Span(f"{word} ") for word in words), figure])
    parts = [estimate, html.I(style=style), html.Small(interval)]
    return html.Td(
        html.Div(parts, className="meter"), title=interval and f"95% interval {interval}"
    )


def _scale(checks: tuple[Check, ...]) -> float:
    return min(1, 1.1 * max(max(c.affected, c.high, 1.5 * c.tolerance, 0.01) for c in checks))


def _tolerance(chosen: Tolerance, lost: bool) -> Component:
    """Each box stands under the figures that it limits."""
    boxes = [
        number(f"Percent allowed {place(share)}", name, 100 * most, 0, 100, unit="%", bare=True)
        for name, (share, most) in zip(("early", "last"), chosen.checkpoints, strict=True)
    ]
    reset = go("Reset", "quiet small", early=None, last=None) if chosen != Tolerance() else None
    words = [html.Strong("Your tolerance"), reset, html.Span("The most who may run out of time")]
    cells = [html.Th(words, colSpan=2, scope="row"), *map(html.Td, boxes)]
    return html.Tfoot(html.Tr([*cells, html.Td() if lost else None]))
