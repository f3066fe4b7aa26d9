import csv
import io
import zipfile
from html import escape
from importlib.metadata import version

import numpy as np
import openpyxl
import pandas as pd
import pytest

from speeddash.findings.display import Display
from speeddash.findings.views import everything
from speeddash.methods.registry import METHODS
from speeddash.reading.checksum import data_hash
from speeddash.report import workbook as sheets
from speeddash.report.html import report_html
from speeddash.report.tables import csv_archive, csv_bytes
from tests.reviews import FORMULAS, SHORT, speeded

ASKED = Display(examinee=10, cut_score=15, subgroup="site")


def found(review):
    return [finding for view in everything(review, ASKED).values() for finding in view]


@pytest.mark.parametrize("model", METHODS)
def test_the_report_holds_every_finding_and_no_id(model):
    review = speeded(model)
    report = report_html(review, ASKED, "<b>Spring</b>")
    for finding in found(review):
        assert escape(finding.sentence, quote=False).replace("'", "&#39;") in report
    for fact in (data_hash(review.data), version("speeddash"), "Yamamoto, K. (1995)", "Cut score"):
        assert fact in report
    assert "secret1" not in report and "<b>Spring" not in report
    assert report.count("</script>") == 3


def test_the_report_names_the_groups_that_it_leaves_out():
    report = report_html(speeded(), Display(hidden=(SHORT,)), "Spring")
    assert f"left out of the charts and tables: {escape(SHORT)}" in report


def test_text_is_never_a_formula_in_csv_and_numbers_stay_numbers():
    text = ["=1+1", " =1", "+1", "-a", "@x", "\t=1", "-5", "007", "a=b", None]
    table = pd.DataFrame({"=id": text, "group": pd.Categorical(text), "theta": -0.5})
    header, *rows = csv.reader(io.StringIO(csv_bytes(table).decode("ascii")))
    safe = ["'=1+1", "' =1", "'+1", "'-a", "'@x", "'\t=1", "-5", "007", "a=b", ""]
    assert header == ["'=id", "group", "theta"]
    assert rows == [[value, value, "-0.5"] for value in safe]


def test_csv_tells_excel_its_encoding():
    assert csv_bytes(pd.DataFrame({"site": ["Malmö"]})) == "site\r\nMalmö\r\n".encode("utf-8-sig")


def test_the_archive_holds_every_table_in_full():
    archive = zipfile.ZipFile(io.BytesIO(csv_archive(speeded(), ASKED)))
    for finding in found(speeded()):
        if not finding.table.empty:
            assert pd.read_csv(archive.open(f"{finding.key}.csv")).shape == finding.table.shape
    persons = pd.read_csv(archive.open("persons.csv"))
    np.testing.assert_allclose(persons["theta"], speeded().persons["theta"], atol=1e-6)


@pytest.mark.parametrize("model", ["hybrid", "time-limit"])
def test_the_workbook_holds_every_table_and_no_formula(model):
    review = speeded(model)
    book = openpyxl.load_workbook(io.BytesIO(sheets.workbook(review, ASKED)))
    for finding in found(review):
        assert book[finding.key].max_row == len(finding.table) + 1
    assert [cell.value for cell in book["persons"]["A"][1 : len(FORMULAS) + 1]] == FORMULAS
    assert all(cell.data_type != "f" for sheet in book for row in sheet.rows for cell in row)
    shares = [cell.value for cell in book["curves"]["F"][1:]]
    np.testing.assert_allclose(shares, review.curve["affected"])
    assert book["curves"]["F2"].number_format == "0.0%"


def test_a_table_too_long_for_a_sheet_points_to_its_csv(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 500)
    book = openpyxl.load_workbook(io.BytesIO(sheets.workbook(speeded(), ASKED)))
    assert book["persons"]["A2"].value == "These 600 rows are in persons.csv."
