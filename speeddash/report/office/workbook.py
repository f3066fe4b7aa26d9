"""tables.xlsx: the findings in words, then a sheet for every table."""

import io
from collections.abc import Collection

import pandas as pd
import xlsxwriter

from speeddash.findings.views import VIEWS
from speeddash.report.contents import Entry, Report
from speeddash.report.office.rows import with_rows
from speeddash.report.provenance import provenance
from speeddash.report.tables import estimates

MOST_ROWS = 200_000
"""A longer table is slow to open, so it is left to its CSV file."""
WIDEST = 70
"""In characters. A column of longer texts wraps."""


def workbook(report: Report) -> bytes:
    tables = {
        "findings": pd.DataFrame(map(_listed, report.entries)),
        "about": pd.DataFrame(provenance(report).items(), columns=["Fact", "Value"]),
        **{entry.name: entry.finding.table for entry in report.entries},
        **estimates(report),
    }
    tables = {name: _short(name, table) for name, table in tables.items()}
    findings = {entry.name: entry.finding for entry in report.entries}
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        for name, table in tables.items():
            found = findings.get(name)
            sheet = _sheet(book, name, table, found.shares if found else ())
            if found and found.scope:
                # Beside the table, so that a program still finds the headings in the first row.
                sheet.write_string(0, len(table.columns) + 1, found.scope)
    return with_rows(buffer.getvalue(), list(tables.values()))


def _listed(entry: Entry) -> dict[str, str]:
    finding = entry.finding
    where = {"View": VIEWS[entry.view].title, "Title": finding.title}
    return where | {"Finding": finding.text, "Sheet": entry.name, "Method": finding.method}


def _short(name: str, table: pd.DataFrame) -> pd.DataFrame:
    if len(table) <= MOST_ROWS:
        return table
    return pd.DataFrame({"Note": [f"These {len(table):,} rows are in {name}.csv."]})


def _sheet(
    book: xlsxwriter.Workbook, name: str, table: pd.DataFrame, shares: Collection[str]
) -> xlsxwriter.worksheet.Worksheet:
    """With the table's headings and the look of its columns, and no rows yet."""
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 0)
    head = book.add_format({"bold": True, "bottom": 1, "text_wrap": True, "valign": "top"})
    for index, (heading, column) in enumerate(table.items()):
        look: dict[str, object] = {"valign": "top"}
        width = min(len(str(heading)), 24)
        if pd.api.types.is_float_dtype(column):
            look["num_format"] = "0.0%" if heading in shares else "0.000"
        elif not pd.api.types.is_numeric_dtype(column):
            width = max([width, *(len(str(value)) for value in column.head(200))])
            # The text format keeps an id such as =1+1 text when someone edits the cell.
            look |= {"text_wrap": True} if width > WIDEST else {"num_format": "@"}
        sheet.set_column(index, index, min(max(width, 9), WIDEST) + 2, book.add_format(look))
        sheet.write_string(0, index, str(heading), head)
    return sheet
