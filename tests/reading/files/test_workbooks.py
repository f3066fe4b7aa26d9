"""Workbooks, as their owners see them."""

import zipfile
from contextlib import contextmanager

import pandas as pd
import pytest
import python_calamine as calamine
from numpy.testing import assert_array_equal

from speeddash import read
from speeddash.reading import Question
from speeddash.reading.files import workbooks
from speeddash.reading.files.sources import load


@pytest.fixture
def workbook(tmp_path):
    """Writes a frame to a sheet, which a test can then add to."""

    @contextmanager
    def writing(frame, **options):
        with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as writer:
            frame.to_excel(writer, sheet_name="data", index=False, **options)
            yield writer.book, writer.sheets["data"], tmp_path / "book.xlsx"

    return writing


def spanned(path):
    """The cells that calamine holds for the first sheet."""
    book = calamine.load_workbook(workbooks._prepared(path)[0])
    sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    return sheet.height * sheet.width


@pytest.mark.parametrize("stray", [None, (1_048_575, 0), (5, 16_383), (1_048_575, 16_383)])
def test_merged_groups_and_leading_zeros_survive_a_stray_space(scores, truth, workbook, stray):
    frame = scores.assign(id=range(1, 201), limit=None)
    with workbook(frame, startrow=2, startcol=1) as (book, sheet, path):
        sheet.set_column(1, 1, None, book.add_format({"num_format": "00000"}))
        sheet.merge_range(3, 22, 92, 22, "50 min")
        sheet.merge_range(93, 22, 202, 22, "60 min")
        if stray:
            sheet.write(*stray, " ")
    data = read(path)
    assert_array_equal(data.scored, truth)
    assert list(data.ids[[0, -1]]) == ["00001", "00200"]
    assert data.columns["limit"].value_counts().tolist() == [110, 90]
    assert load(path)[0].rows[:2].tolist() == [3, 4]
    assert spanned(path) < 6_000


def test_the_same_in_open_document(scores, truth, tmp_path):
    scores.assign(id=range(7001, 7201)).to_excel(tmp_path / "plain.ods", index=False, engine="odf")
    gap = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/>'
    last = '<table:table-cell office:value-type="string"><text:p> </text:p></table:table-cell>'
    stray = f"{gap}</table:table-row><table:table-row>{last}</table:table-row></table:table>"
    path = tmp_path / "book.ods"
    with zipfile.ZipFile(tmp_path / "plain.ods") as plain, zipfile.ZipFile(path, "w") as book:
        for part in plain.namelist():
            xml = plain.read(part).decode().replace("<text:p>7", "<text:p>007")
            book.writestr(part, xml.replace("</table:table>", stray))
    data = read(path)
    assert_array_equal(data.scored, truth)
    assert data.ids[0] == "007001"
    assert spanned(path) < 6_000


def test_error_cells_get_the_question_that_a_csv_gets(scores, workbook, saved):
    with workbook(scores) as (_, sheet, path):
        sheet.write_formula(5, 20, "=Z1/0", None, "#REF!")
    scores["Q20"] = scores["Q20"].astype(object)
    scores.loc[4, "Q20"] = "#REF!"
    asked = []
    for source in (path, saved(scores)):
        with pytest.raises(Question, match="#REF!") as question:
            read(source)
        asked.append(question.value.question)
    assert asked[0] == asked[1]


def test_batches_change_nothing(scores, truth, workbook, monkeypatch):
    monkeypatch.setattr(workbooks, "BATCH_CELLS", 500)
    with workbook(scores, startrow=4) as (_, _, path):
        pass
    assert_array_equal(read(path).scored, truth)
