"""A Word document with numbered tables and figures."""

import io
from collections import Counter
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from plotly.graph_objects import Figure

from speeddash.figures.still import picture
from speeddash.figures.theme import LIGHT
from speeddash.report.printed import OUTCOME, TONES, column_widths, numeric, printable

MARGIN, WIDTH = 0.85, 6.8
"""In inches."""
CHART_PIXELS = 860
"""Across the page, so that a chart's text prints at about 8 points."""
STYLES = {
    "Normal": (10, 0, 4),
    "Title": (20, 0, 4),
    "Heading 1": (12, 8, 2),
    "Heading 2": (10.5, 5, 1),
    "Caption": (9, 4, 2),
    "List Bullet": (10, 0, 2),
    "Footer": (8, 0, 0),
}
"""The size of each style's type, and the space before and after it, in points."""
TABLE_POINTS, TABLE_CHARACTERS = 8.5, 118
PLAIN_ROWS = "0620"
"""Word's flags for a table with a heading row and no stripes."""


class Paper:
    """Headings, captions and page numbers are Word's own, so they survive editing."""

    def __init__(self, title: str, footer: str) -> None:
        self.document = document = Document()
        self.counts: Counter[str] = Counter()
        for name, (size, before, after) in STYLES.items():
            font, spacing = document.styles[name].font, document.styles[name].paragraph_format
            font.name, font.size = "Calibri", Pt(size)
            font.color.rgb = RGBColor.from_string(LIGHT.ink[1:])
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
            spacing.line_spacing = 1
        page = document.sections[0]
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Inches(MARGIN)
        foot = page.footer.paragraphs[0]
        foot.add_run(printable(f"{footer} · Page "))
        _field(foot, "PAGE", "1")
        about = document.core_properties
        about.title, about.author, about.comments = printable(title[:255]), "speeddash", ""
        about.created = about.modified = datetime.now(UTC)
        self.say(title, "Title")

    def say(self, text: str, style: str = "Normal", bold: bool | None = None) -> None:
        if text:
            self.document.add_paragraph(style=style).add_run(printable(text)).bold = bold

    def blank(self, prompt: str) -> None:
        """A highlighted place for the programme's own words."""
        run = self.document.add_paragraph().add_run(f"[{prompt}]")
        run.font.highlight_color = WD_COLOR_INDEX.YELLOW

    def next(self, kind: str) -> str:
        """The name that the next table or figure will have, such as "Table 2"."""
        return f"{kind} {self.counts[kind] + 1}"

    def table(self, caption: str, cells: pd.DataFrame) -> None:
        self._caption("Table", caption)
        rows = [list(map(str, cells.columns)), *cells.to_numpy().tolist()]
        grid = self.document.add_table(len(rows), len(cells.columns), "Light Shading")
        grid.autofit, right = False, numeric(cells)
        look = self.document.element.xpath("//w:tblLook")[-1]
        look.attrib.update({qn("w:val"): PLAIN_ROWS, qn("w:noHBand"): "1"})
        needed = column_widths(cells, TABLE_CHARACTERS)
        widths = [Inches(WIDTH * share) for share in needed / needed.sum()]
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = width
        for number, (row, values) in enumerate(zip(grid.rows, rows, strict=True)):
            for place, (cell, value) in enumerate(zip(row.cells, values, strict=True)):
                cell.width, paragraph = widths[place], cell.paragraphs[0]
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right[place] else None
                paragraph.paragraph_format.space_after = Pt(1.5)
                paragraph.paragraph_format.keep_with_next = number < len(rows) - 1
                tone = TONES.get(value.lower()) if rows[0][place] == OUTCOME else None
                run = paragraph.add_run(printable(value or " "))
                run.font.size, run.bold = Pt(TABLE_POINTS), bool(tone) or not number
                run.font.color.rgb = RGBColor.from_string(tone or LIGHT.ink[1:])
        self.document.add_paragraph().paragraph_format.line_spacing = Pt(2)

    def figure(self, caption: str, figure: Figure, height: int) -> None:
        self._caption("Figure", caption)
        image = io.BytesIO(picture(figure, CHART_PIXELS, height))
        self.document.add_picture(image, Inches(WIDTH))
        self.document.element.xpath("//wp:docPr")[-1].set("descr", printable(caption))

    def contents(self) -> bytes:
        buffer = io.BytesIO()
        self.document.save(buffer)
        return buffer.getvalue()

    def _caption(self, kind: str, text: str) -> None:
        self.counts[kind] += 1
        paragraph = self.document.add_paragraph(f"{kind} ", "Caption")
        paragraph.paragraph_format.keep_with_next = True
        _field(paragraph, rf"SEQ {kind} \* ARABIC", str(self.counts[kind]))
        paragraph.add_run(printable(f". {text}"))


def _field(paragraph: Any, instruction: str, shown: str) -> None:
    """A number that Word keeps up to date. python-docx has no call for one."""
    field = OxmlElement("w:fldSimple", {qn("w:instr"): instruction})
    run = paragraph.add_run(shown).element
    run.addprevious(field)
    field.append(run)
