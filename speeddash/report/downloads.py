"""Every file that a review gives, for the Download menu and the command line alike."""

from collections.abc import Callable

from speeddash.report.contents import Report
from speeddash.report.html import report_html
from speeddash.report.tables import csv_archive
from speeddash.report.workbook import workbook

DOWNLOADS: dict[str, Callable[[Report], bytes]] = {
    "report.html": lambda one: report_html(one.review, one.display, one.deck.title).encode(),
    "tables.xlsx": lambda one: workbook(one.review, one.display),
    "tables.zip": lambda one: csv_archive(one.review, one.display),
}
"""By file name. Only the last two hold examinee ids."""
