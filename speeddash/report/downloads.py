"""Every file that a review gives, for the Download menu and the command line alike."""

from collections.abc import Callable

from speeddash.report.contents import Report
from speeddash.report.html import report_html
from speeddash.report.office.slides import slides_pptx
from speeddash.report.office.summary import summary_docx
from speeddash.report.office.workbook import workbook
from speeddash.report.tables import csv_archive

DOWNLOADS: dict[str, Callable[[Report], bytes]] = {
    "slides.pptx": slides_pptx,
    "summary.docx": summary_docx,
    "report.html": report_html,
    "tables.xlsx": workbook,
    "tables.zip": csv_archive,
}
"""By file name. Only the last two hold examinee ids."""
