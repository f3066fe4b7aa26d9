"""Until the server's downloads have moved."""

from typing import Any

from speeddash.report.contents import Report
from speeddash.report.office import workbook as sheets


def workbook(*given: Any) -> bytes:
    return sheets.workbook(Report(*given))
