"""Every file that a review gives, for the Download menu and the command line alike."""

from collections.abc import Callable

from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.report.html import report_html
from speeddash.report.tables import csv_archive
from speeddash.report.workbook import workbook
from speeddash.review.review import Review

DOWNLOADS: dict[str, Callable[[Review, Display, Deck], bytes]] = {
    "report.html": lambda review, display, deck: report_html(review, display, deck.title).encode(),
    "tables.xlsx": lambda review, display, deck: workbook(review, display),
    "tables.zip": lambda review, display, deck: csv_archive(review, display),
}
"""By file name. Only the last two hold examinee ids."""
