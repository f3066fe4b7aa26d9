"""One compact row for each condition, which the page, the slides and the documents all show."""

from dataclasses import dataclass

from speeddash.conditions.groups import EVERYONE
from speeddash.findings.display import Display
from speeddash.review.review import Review
from speeddash.review.verdict import Check, verdicts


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
    return [
        Row(
            section="",
            label=one.label,
            name="All examinees" if one.label == EVERYONE else one.label,
            n=one.n,
            outcome=one.outcome,
            checks=one.checks,
            lost="",
            note=f"{len(one.failing)} would fail alone" if one.failing else "",
            reason=one.reason,
        )
        for one in verdicts(review, display.tolerance, display.columns(review))
    ]
