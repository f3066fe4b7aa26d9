import csv
import io
import zipfile
from functools import cache
from html import unescape
from importlib.metadata import version

import numpy as np
import openpyxl
import pandas as pd
import pytest

from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.methods.registry import METHODS
from speeddash.reading.checksum import data_hash
from speeddash.report.contents import Report
from speeddash.report.html import report_html
from speeddash.report.office import workbook as sheets
from speeddash.report.tables import csv_archive, csv_bytes
from speeddash.report.text import report_text
from speeddash.review.cost import Cut
from tests.report.reports import sectioned
from tests.reviews import FORMULAS, SHORT, speeded

ASKED = Display(examinee=10, cuts=(Cut(15),), subgroup="site")


@cache
def report(model="hybrid"):
    return Report(speeded(model), ASKED, Deck("<b>Spring</b>", simulated=True))


def book(of):
    return openpyxl.load_workbook(io.BytesIO(sheets.workbook(of)))


@pytest.mark.parametrize("model", ["hybrid", "irt", "time-limit"])
def test_the_report_holds_all_that_each_finding_says_and_no_id(model):
    page = report_html(report(model)).decode()
    text = unescape(page[: page.index("<script")])
    for finding in (entry.finding for entry in report(model).entries):
        assert all(part in text for part in (finding.sentence, finding.detail, *finding.warnings))
    facts = data_hash(speeded(model).data), version("speeddash"), METHODS[model].title, "Simulated"
    assert all(fact in text for fact in facts)
    assert "secret1" not in page and "<b>Spring" not in page
    assert page.count("</script>") == 3


def test_every_output_names_the_groups_that_it_leaves_out():
    hiding = Report(speeded(), Display(hidden=(SHORT,)))
    said, sheet = f"Hidden: “{SHORT}”.", book(hiding)
    assert said in unescape(report_html(hiding).decode()) and said in report_text(hiding)
    assert said in [cell.value for cell in sheet["curves"][1]]
    assert any(said in cell.value for cell in sheet["findings"]["C"])
    assert said in zipfile.ZipFile(io.BytesIO(csv_archive(hiding))).read("findings.csv").decode()


def test_one_report_has_one_verdict_and_each_sections_own_findings():
    names = [entry.name for entry in sectioned().entries]
    assert len(set(names)) == len(names) and {"verdict", "curves-1", "curves-2"} <= set(names)
    assert set(names) <= set(book(sectioned()).sheetnames)
    page = report_html(sectioned()).decode()
    assert all(f'id="{name}"' in page for name in names)
    assert "Reading, All examinees: fails" in report_text(sectioned())


def test_text_is_never_a_formula_in_csv_and_numbers_stay_numbers():
    text = ["=1+1", " =1", "+1", "-a", "@x", "\t=1", "-5", "007", 'a="b",c', None]
    table = pd.DataFrame({"=id": text, "group": pd.Categorical(text), "theta": -0.5})
    header, *rows = csv.reader(io.StringIO(csv_bytes(table).decode("ascii")))
    safe = ["'=1+1", "' =1", "'+1", "'-a", "'@x", "'\t=1", "-5", "007", 'a="b",c', ""]
    assert header == ["'=id", "group", "theta"]
    assert rows == [[value, value, "-0.5"] for value in safe]


def test_csv_tells_excel_its_encoding():
    written = csv_bytes(pd.DataFrame({"site": ["Malmö"]}))
    assert written == '"site"\r\n"Malmö"\r\n'.encode("utf-8-sig")


def test_the_archive_holds_every_table_in_full():
    archive = zipfile.ZipFile(io.BytesIO(csv_archive(report())))
    for entry in report().entries:
        if not (table := entry.finding.table).empty:
            assert pd.read_csv(archive.open(f"{entry.name}.csv")).shape == table.shape
    persons = pd.read_csv(archive.open("persons.csv"))
    np.testing.assert_allclose(persons["theta"], speeded().persons["theta"], atol=1e-6)


@pytest.mark.parametrize("model", ["hybrid", "time-limit"])
def test_the_workbook_holds_every_table_and_no_formula(model):
    sheet = book(report(model))
    for entry in report(model).entries:
        assert sheet[entry.name].max_row == len(entry.finding.table) + 1
    assert [cell.value for cell in sheet["persons"]["A"][1 : len(FORMULAS) + 1]] == FORMULAS
    assert all(cell.data_type != "f" for one in sheet for row in one.rows for cell in row)
    curves = {cells[0].value: cells[1:] for cells in sheet["curves"].columns}["Out of time"]
    np.testing.assert_allclose([cell.value for cell in curves], speeded(model).curve["affected"])
    assert curves[0].number_format == "0.0%"


@pytest.mark.parametrize("engine", ["openpyxl", "calamine"])
def test_two_other_programs_read_every_kind_of_cell_back(monkeypatch, engine):
    table = pd.DataFrame(
        {
            "text": ["a<b & c", None, " x\x07y", "Malmö\n東京"],
            "number": [1e-9, np.nan, np.inf, -2.5],
            "count": pd.array([1, None, 3, 4], "Int64"),
            "flag": [True, False, True, False],
        }
    )
    monkeypatch.setattr(sheets, "estimates", lambda _: {"odd": table})
    back = pd.read_excel(io.BytesIO(sheets.workbook(report())), "odd", engine=engine)
    assert back["text"].fillna("").tolist() == ["a<b & c", "", " x y", "Malmö\n東京"]
    np.testing.assert_array_equal(back["number"], [1e-9, np.nan, np.nan, -2.5])
    np.testing.assert_array_equal(back["count"], [1, np.nan, 3, 4])
    assert back["flag"].tolist() == table["flag"].tolist()


def test_a_table_too_long_for_a_sheet_points_to_its_csv(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 500)
    assert book(report())["persons"]["A2"].value == "These 600 rows are in persons.csv."
