"""The findings as plain text, for the command line."""

import sys
import textwrap

from speeddash.findings.display import Display
from speeddash.findings.verdict.conditions import shown_verdicts
from speeddash.findings.views import VIEWS, everything
from speeddash.review.review import Review


def report_text(review: Review, display: Display, width: int | None = None) -> str:
    """Without a `width`, each finding is one line."""

    def bullet(text: str, indent: str = "  ") -> str:
        return textwrap.fill(
            text,
            width or sys.maxsize,
            initial_indent=f"{indent}- ",
            subsequent_indent=f"{indent}  ",
        )

    lines = []
    for key, findings in everything(review, display).items():
        lines += ["", VIEWS[key].question]
        for finding in findings:
            title = finding.title if finding.title.endswith("?") else f"{finding.title}:"
            lines.append(bullet(f"{title} {finding.sentence}"))
            if finding.key == "verdict":
                for one in shown_verdicts(review, display):
                    lines.append(bullet(f"{one.label}: {one.outcome}. {one.reason}", "    "))
    if review.notes:
        lines += ["", "Notes"]
        lines += [
            bullet(f"Warning: {note.text}" if note.warning else note.text) for note in review.notes
        ]
    return "\n".join(lines[1:])
