"""One slide of a presentation, and the things that go on it. Lengths are pixels of 1280 x 720."""

import io
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.util import Emu, Pt

from speeddash.figures.still import picture
from speeddash.figures.theme import LIGHT
from speeddash.report.printed import OUTCOME, TONES, column_widths, numeric, printable

WIDTH, HEIGHT, EDGE = 1280, 720, 56
INNER = WIDTH - 2 * EDGE
PIXEL = 9525
"""In the units of an Office file."""
CHARACTER, LINE = 0.62, 1.62
"""The width of a character and the height of a line, in pixels for each point of type."""
CHART_HEIGHT = 460
"""A chart for a slide needs this height, so a lower box gets one drawn larger and scaled down."""
PLAIN_TABLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
"""PowerPoint's name for a table without fills or lines."""
STRIPE = "#f3f5f8"


@dataclass(frozen=True)
class Type:
    points: float
    color: str = LIGHT.ink
    bold: bool = False

    def height(self, paragraphs: list[str], width: float = INNER) -> float:
        lines = sum(ceil(len(text) * CHARACTER * self.points / width) for text in paragraphs)
        return (lines + 0.3 * len(paragraphs)) * LINE * self.points

    def fitted(self, paragraphs: list[str], room: float, least: float = 10) -> "Type":
        """Smaller, if the paragraphs would be higher than `room`."""
        fits = self.height(paragraphs) <= room or self.points <= least
        smaller = Type(self.points - 1, self.color, self.bold)
        return self if fits else smaller.fitted(paragraphs, room, least)


def widescreen() -> Any:
    """An empty presentation whose layouts are stretched, so that added slides fit as well."""
    deck = Presentation()
    stretch = WIDTH * PIXEL / (deck.slide_width or 1)
    shapes = [shape for one in (deck.slide_master, *deck.slide_layouts) for shape in one.shapes]
    for shape, (left, top, width, height) in [
        (shape, (shape.left, shape.top, shape.width, shape.height)) for shape in shapes
    ]:
        shape.left, shape.width = round(left * stretch), round(width * stretch)
        shape.top, shape.height = top, height
    deck.slide_width, deck.slide_height = Emu(WIDTH * PIXEL), Emu(HEIGHT * PIXEL)
    return deck


def write(
    shape: Any,
    paragraphs: list[str],
    look: Type,
    top: float,
    left: float = EDGE,
    width: float = INNER,
) -> float:
    """Fill a placeholder or a text box, and place it. Returns where it ends."""
    height = look.height(paragraphs, width)
    shape.left, shape.top, shape.width, shape.height = _units(left, top, width, height)
    frame = shape.text_frame
    frame.word_wrap, frame.auto_size = True, MSO_AUTO_SIZE.NONE
    frame.vertical_anchor = MSO_ANCHOR.TOP
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    for number, text in enumerate(paragraphs):
        paragraph = frame.add_paragraph() if number else frame.paragraphs[0]
        paragraph.space_before, paragraph.space_after = Pt(0), Pt(0.3 * look.points)
        _run(paragraph, text, look)
    return top + height


def text(slide: Any, paragraphs: list[str], look: Type, top: float, **place: float) -> float:
    """A text box, unless there is nothing to say. Returns where it ends."""
    if not paragraphs:
        return top
    return write(slide.shapes.add_textbox(0, 0, 0, 0), paragraphs, look, top, **place)


def chart(slide: Any, figure: Figure, description: str, top: float, height: float) -> None:
    scale = max(CHART_HEIGHT / height, 1)
    image = io.BytesIO(picture(figure, round(INNER * scale), round(height * scale)))
    shape = slide.shapes.add_picture(image, *_units(EDGE, top, INNER, height))
    shape.element.nvPicPr.cNvPr.set("descr", printable(description))


def table(slide: Any, cells: pd.DataFrame, top: float, room: float) -> None:
    """In the largest type at which the rows fit into `room`."""
    rows = [list(map(str, cells.columns)), *cells.to_numpy().tolist()]
    right = numeric(cells)

    def laid_out(points: int) -> tuple[np.ndarray, list[float], bool]:
        """The columns' widths, the rows' heights, and whether they fit."""
        needed = CHARACTER * points * column_widths(cells, INNER / (CHARACTER * points))
        widths = INNER * needed / needed.sum()
        pairs = (zip(row, widths - 2 * CHARACTER * points, strict=True) for row in rows)
        heights = [max(Type(points).height([x or " "], w) for x, w in own) for own in pairs]
        return widths, heights, sum(heights) <= room and needed.sum() <= INNER + 1

    points = next((size for size in range(20, 8, -1) if laid_out(size)[2]), 8)
    widths, heights, _ = laid_out(points)
    spare = min(max(room - sum(heights), 0) / len(rows), 28)
    grid = slide.shapes.add_table(len(rows), len(widths), *_units(EDGE, top, INNER, room)).table
    grid._tbl.tblPr[0].text = PLAIN_TABLE  # python-pptx has no call that sets a table's style
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = _units(width)[0]
    for number, (row, height) in enumerate(zip(grid.rows, heights, strict=True)):
        row.height = _units(height + spare)[0]
        for cell, heading, value, flush in zip(
            row.cells, rows[0], rows[number], right, strict=True
        ):
            tone = TONES.get(value.lower()) if heading == OUTCOME else None
            look = Type(points, tone or LIGHT.ink, bool(tone))
            _cell(cell, value, look if number else Type(points, LIGHT.muted, True), flush)
            if number % 2:
                cell.fill.solid()
                cell.fill.fore_color.rgb = _rgb(STRIPE)


def _cell(cell: Any, value: str, look: Type, right: bool) -> None:
    cell.vertical_anchor, cell.margin_top, cell.margin_bottom = MSO_ANCHOR.MIDDLE, 0, 0
    paragraph = cell.text_frame.paragraphs[0]
    _run(paragraph, value or " ", look)
    paragraph.alignment = PP_ALIGN.RIGHT if right else PP_ALIGN.LEFT


def _run(paragraph: Any, words: str, look: Type) -> None:
    paragraph.alignment = PP_ALIGN.LEFT
    run = paragraph.add_run()
    run.text = printable(words)
    run.font.size, run.font.bold, run.font.color.rgb = Pt(look.points), look.bold, _rgb(look.color)


def _rgb(color: str) -> RGBColor:
    return RGBColor.from_string(color.removeprefix("#"))


def _units(*pixels: float) -> list[Emu]:
    return [Emu(round(length * PIXEL)) for length in pixels]
