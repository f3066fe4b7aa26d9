"""Whom a finding covers, where that is not simply everyone."""

from speeddash.findings.display import Display
from speeddash.findings.words import listed, name, paragraph
from speeddash.review.review import Review


def scope(review: Review, display: Display, whole: bool = False, section: str = "") -> str:
    """Names the `section`, and the groups that are hidden or that a `whole` finding counts."""
    hidden = listed(map(name, display.left_out(review)))
    groups = (
        f"This covers everyone, including the hidden {hidden}." if whole else f"Hidden: {hidden}."
    )
    return paragraph(section and f"Section: {name(section)}.", hidden and groups)
