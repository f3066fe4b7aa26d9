"""One compact row for each condition, which the page, the slides and the documents all show."""

from dataclasses import dataclass

from speeddash.findings.display import Display
from speeddash.findings.scores.points import lost
from speeddash.findings.verdict.headline import LEANINGS
from speeddash.findings.words import condition, count
from speeddash.review.review import Review
from speeddash.review.verdict import Check, Verdict, verdicts


@dataclass(frozen=True)
class Row:
    """The verdict on one condition of one section."""

    section: str
    """Empty for a test under one clock."""
    label: str
    """The group's label, by which its colour is looked up."""
    name: str
    """What to call the condition."""
    n: int
    outcome: str
    checks: tuple[Check, ...]
    lost: str
    """The points lost per examinee, such as "1.2 points" or "at most 0.3 points"; may be empty."""
    note: str
    """A few words to stand beside the outcome, such as the way the evidence leans; may be empty."""
    reason: str


def rows(review: Review, display: Display) -> list[Row]:
    """Every condition of every section. Hiding a group never hides its verdict."""
    sections, by = review.with_units.sections, display.columns(review)
    return [
        Row(
            section=title if len(sections) > 1 else "",
            label=one.label,
            name=condition(one.label),
            n=one.n,
            outcome=one.outcome,
            checks=one.checks,
            lost=lost(section, display, one),
            note=_note(one),
            reason=one.reason,
        )
        for title, section in sections.items()
        for one in verdicts(section, display.tolerance, by)
    ]


def _note(verdict: Verdict) -> str:
    if verdict.failing:
        return f"{count(len(verdict.failing), 'group')} would fail alone"
    return LEANINGS.get(verdict.leaning or "", "")
