"""The findings as plain text, for the command line."""

import sys
import textwrap
from itertools import groupby

from speeddash.findings.views import VIEWS
from speeddash.report.contents import Report
from speeddash.report.printed import whose
from speeddash.report.provenance import NOT_REAL


def report_text(report: Report, width: int | None = None) -> str:
    """Warnings come first. Without a `width`, each finding is one line."""

    def bullet(text: str, indent: str = "  ") -> str:
        first, later = f"{indent}- ", f"{indent}  "
        return textwrap.fill(
            text, width or sys.maxsize, initial_indent=first, subsequent_indent=later
        )

    notes = report.review.notes
    warnings = [NOT_REAL] * report.deck.simulated + [note.text for note in notes if note.warning]
    blocks = [["Warnings", *map(bullet, warnings)]]
    for view, entries in groupby(report.entries, lambda entry: entry.view):
        lines = [VIEWS[view].question]
        for finding in (entry.finding for entry in entries):
            title = finding.title if finding.title.endswith("?") else f"{finding.title}:"
            lines.append(bullet(f"{title} {finding.text}"))
            for row in report.rows if finding.key == "verdict" else ():
                lines.append(bullet(f"{whose(row)}: {row.outcome}. {row.reason}", "    "))
        blocks.append(lines)
    blocks.append(["Notes", *(bullet(note.text) for note in notes if not note.warning)])
    return "\n\n".join("\n".join(lines) for lines in blocks if lines[1:])
