"""slides.pptx: the meeting's deck, with text and tables that can be edited."""

import io
from dataclasses import replace
from datetime import UTC, datetime
from math import ceil
from typing import Any

import pandas as pd

from speeddash.figures.theme import LIGHT, shorten
from speeddash.findings.deck import SIMULATED, Deck, Slide, slides
from speeddash.findings.verdict.rows import Row
from speeddash.report.contents import Report
from speeddash.report.office import stage
from speeddash.report.office.stage import EDGE, INNER, Type
from speeddash.report.printed import TONES, printable, undecided, verdict_table
from speeddash.report.provenance import NOT_REAL, today
from speeddash.review.verdict import UNSURE

LAYOUTS = {"title": 0, "text": 1, "verdict": 5, "finding": 5}
"""Of PowerPoint's own: a title slide, a title with bullets, and a title alone."""
MOST_ROWS, MOST_COLUMNS, MOST_REASONS = 12, 10, 2
FOOT = 680
TOPIC = Type(14, LIGHT.groups[0], bold=True)
HEADLINE, DETAIL = Type(28, bold=True), Type(16, LIGHT.muted)
CAUTION, SMALL = Type(13, TONES[UNSURE]), Type(12, LIGHT.muted)


def slides_pptx(report: Report) -> bytes:
    """A verdict on more conditions than one slide can hold runs on to the next."""
    display, deck = replace(report.on_paper, large=True), report.deck
    file = stage.widescreen()
    for slide in slides(report.review, display, deck):
        judged = report.rows if slide.kind == "verdict" else []
        step = ceil(len(judged) / ceil(len(judged) / MOST_ROWS)) if judged else 1
        for first in range(0, len(judged) or 1, step):
            page = file.slides.add_slide(file.slide_layouts[LAYOUTS[slide.kind]])
            if slide.kind == "title":
                _title(page, slide, deck)
            else:
                _fill(page, slide, judged[first : first + step], str(display.tolerance))
                _foot(page, deck, len(file.slides))
    about = file.core_properties
    about.title, about.last_modified_by, about.comments = printable(deck.title[:255]), "", ""
    about.author, about.created, about.modified = "speeddash", *[datetime.now(UTC)] * 2
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def _title(page: Any, slide: Slide, deck: Deck) -> None:
    top = stage.text(page, [slide.topic], replace(TOPIC, points=20), 220)
    look = Type(48, bold=True).fitted([slide.headline], 190)
    top = stage.write(page.shapes.title, [slide.headline], look, top)
    top = stage.write(
        page.placeholders[1], [*slide.lines, today()], replace(DETAIL, points=22), top
    )
    if deck.simulated:
        stage.text(page, [NOT_REAL], replace(CAUTION, points=20, bold=True), top + 16)


def _fill(page: Any, slide: Slide, judged: list[Row], tolerance: str) -> None:
    """The words take what they need from above and below, and the chart or table has the rest."""
    finding = slide.finding
    top = stage.text(page, [slide.topic], TOPIC, 28)
    look = HEADLINE.fitted([slide.headline], 106)
    top = stage.write(page.shapes.title, [slide.headline], look, top)
    detail = [slide.detail] * bool(slide.detail)
    top = stage.text(page, detail, DETAIL.fitted(detail, 66), top) + 8

    cautions = [*slide.warnings, *filter(None, [slide.scope])]
    reasons = [reason for reason in undecided(judged) if reason not in slide.detail]
    notes = reasons[:MOST_REASONS]
    if reasons[MOST_REASONS:]:
        notes[-1] += " The slide's notes give the other reasons."
    if judged:
        notes.append(
            f"Tolerance for the share out of time: {tolerance}. In brackets: 95% intervals."
        )
    elif finding and not finding.figure and finding.table.shape != _part(finding.table).shape:
        notes.append("This is only the start of the table.")
    bottom: float = FOOT - 4
    for lines, kind in ((cautions, CAUTION), (notes, replace(SMALL, points=14))):
        look = kind.fitted(lines, 72, least=9)
        bottom -= look.height(lines)
        stage.text(page, lines, look, bottom)

    room = max(bottom - top - 6, 120)
    if judged:
        stage.table(page, verdict_table(judged), top, room)
    elif finding and finding.figure:
        stage.chart(page, finding.figure(), f"{finding.title}. {finding.sentence}", top, room)
    elif finding and len(finding.table):
        stage.table(page, _part(finding.formatted(MOST_ROWS)), top, room)
    elif slide.kind == "text":
        lines = list(slide.lines)
        stage.write(page.placeholders[1], lines, Type(22).fitted(lines, 0.85 * room), top + 16)
    if finding:
        page.notes_slide.notes_text_frame.text = printable("\n".join([*reasons, finding.method]))


def _part(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[:MOST_ROWS, :MOST_COLUMNS]


def _foot(page: Any, deck: Deck, number: int) -> None:
    name = [f"{number}    {shorten(deck.title, 110)}"]
    stage.text(page, name, SMALL, FOOT + 6, width=INNER - 100)
    if deck.simulated:
        mark = replace(CAUTION, bold=True)
        stage.text(page, [SIMULATED], mark, FOOT + 5, left=EDGE + INNER - 90, width=90)
