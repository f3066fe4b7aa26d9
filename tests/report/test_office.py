import io
import zipfile
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest
from docx import Document
from pptx import Presentation

from speeddash.findings.deck import Deck, choices, order, slide, slides
from speeddash.findings.display import Display
from speeddash.report.contents import Report
from speeddash.report.office.slides import slides_pptx
from speeddash.report.office.summary import summary_docx
from tests.report.reports import sectioned
from tests.reviews import LONG, SHORT, speeded

DECK = Deck("Spring <&> \x07 $x$", simulated=True, recommendation="Allow 30 minutes.\nFrom May.")
HIDING = Display(hidden=(LONG,))


@cache
def written(write):
    return write(Report(speeded(), HIDING, DECK))


def said(page):
    frames = [shape.text_frame for shape in page.shapes if shape.has_text_frame]
    tables = [shape.table for shape in page.shapes if shape.has_table]
    return "\n".join(part.text for part in [*frames, *(c for t in tables for c in t.iter_cells())])


def test_the_default_deck_tells_one_story_in_at_most_eight_slides():
    keys = order(speeded(), Display(), Deck())
    assert keys[:4] == ["title", "design", "verdict/verdict", "verdict/curves"]
    assert keys[4].startswith("who/")
    assert keys[5:] == ["scores/points-lost", "plan/plan", "recommendation"]
    assert set(keys) <= set(choices(speeded(), Display()))


def test_the_presenters_order_stands_less_what_the_review_cannot_fill():
    chosen = (
        "recommendation",
        "time/pace",
        "no/such",
        "who/examinee",
        "items/shift",
        "items/shift",
    )
    keys = order(speeded(), Display(examinee=3), Deck(slides=chosen))
    assert keys == ["recommendation", "items/shift"]


def test_the_presenters_words_never_hide_what_the_review_found():
    last, verdict = (
        slide(speeded(), Display(), DECK, k) for k in ("recommendation", "verdict/verdict")
    )
    assert (last.headline, last.lines) == ("Allow 30 minutes.", ("From May.",))
    assert verdict.headline in last.detail


def test_each_slide_has_its_headline_the_name_the_mark_and_its_scope_as_text():
    pages, planned = (
        Presentation(io.BytesIO(written(slides_pptx))).slides,
        slides(speeded(), HIDING, DECK),
    )
    for page, one in zip(pages, planned, strict=True):
        assert page.shapes.title.text == one.headline.replace("\x07", " ")
        assert all(x in said(page) for x in ("Spring <&>", "Simulated", one.scope, *one.warnings))
    assert SHORT in said(pages[2]) and "Fails" in said(pages[2])
    assert f"Hidden: “{LONG}”" in said(pages[3])


def test_nothing_on_a_slide_overlaps_or_leaves_it():
    file = Presentation(io.BytesIO(written(slides_pptx)))
    for page in file.slides:
        boxes = [(s.left, s.top, s.left + s.width, s.top + s.height) for s in page.shapes]
        assert all(box[2] <= file.slide_width and box[3] <= file.slide_height for box in boxes)
        for one, other in combinations(boxes, 2):
            assert any(min(one[n + 2], other[n + 2]) - max(one[n], other[n]) <= 1 for n in (0, 1))


@pytest.mark.parametrize("make", [lambda: Report(speeded("time-limit")), sectioned])
def test_every_slide_that_can_be_added_can_be_written(make):
    report = make()
    keys = tuple(choices(report.review, report.display))
    pages = Presentation(io.BytesIO(slides_pptx(replace(report, deck=Deck(slides=keys))))).slides
    assert len(pages) == len(keys)
    assert all(said(page) for page in pages)


def test_the_summary_has_every_part_and_numbered_tables_and_figures():
    document = Document(io.BytesIO(written(summary_docx)))
    styled = [
        (one.style.name, "".join(one._p.xpath(".//w:t/text()"))) for one in document.paragraphs
    ]
    assert [text for style, text in styled if style == "Heading 1"] == [
        *("Design", "Sample", "Reliability", "Criterion", "Results", "Fairness"),
        *("Is speed part of what the test measures?", "Limitations", "Conclusion"),
    ]
    captions = [text.partition(".")[0] for style, text in styled if style == "Caption"]
    tables = [f"Table {number + 1}" for number in range(len(document.tables))]
    assert sorted(captions) == ["Figure 1", *tables] and len(document.inline_shapes) == 1
    text = " ".join(text for style, text in styled if style != "Caption")
    parts = (*captions, "4.14", "[The programme's statement", "Allow 30", "Simulated", "Hidden:")
    assert all(part in text for part in parts)


def test_the_summary_has_results_for_each_section():
    paragraphs = Document(io.BytesIO(summary_docx(sectioned()))).paragraphs
    assert {"Reading", "Maths"} <= {one.text for one in paragraphs if one.style.name == "Heading 2"}


@pytest.mark.parametrize("write", [slides_pptx, summary_docx])
def test_neither_file_holds_an_id(write):
    archive = zipfile.ZipFile(io.BytesIO(written(write)))
    assert not any(b"secret" in archive.read(name) for name in archive.namelist())
