"""What every file of a review is written from."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.verdict.rows import Row, rows
from speeddash.findings.views import VIEWS, everything
from speeddash.review.review import Review


@dataclass(frozen=True, eq=False)
class Entry:
    """A finding's place in a report."""

    view: str
    section: str
    """Empty for a finding about the whole test."""
    name: str
    """Of its sheet and its file: the finding's key, and the number of its section."""
    finding: Finding


@dataclass(frozen=True, eq=False)
class Report:
    """A review as someone has chosen to see it. Its findings are worked out once for all files."""

    review: Review
    display: Display = field(default_factory=Display)
    deck: Deck = field(default_factory=Deck)

    @cached_property
    def on_paper(self) -> Display:
        """With contours, since paper cannot be turned and a reader's browser may lack WebGL."""
        plain = replace(self.display, dark=False, large=False, narrow=False)
        return replace(plain, contours=True, examinee=None)

    @cached_property
    def rows(self) -> list[Row]:
        """The verdict on every condition of every section."""
        return rows(self.review, self.on_paper)

    @cached_property
    def entries(self) -> list[Entry]:
        """View by view: what holds for the whole test, and then each section's own findings."""
        found = {
            name: everything(self.review, replace(self.on_paper, section=name))
            for name in self.review.sections
        }
        entries = []
        for view in VIEWS:
            first, *others = each = [views.get(view, []) for views in found.values()]
            shared = [one for one in first if all(_among(one, own) for own in others)]
            entries += [Entry(view, "", one.key, one) for one in shared]
            entries += [
                Entry(view, section, f"{one.key}-{number}", one)
                for number, (section, own) in enumerate(zip(found, each, strict=True), 1)
                for one in own
                if not _among(one, shared)
            ]
        return entries

    def keyed(self, *keys: str) -> list[Entry]:
        """The entries of the findings with these keys, in the report's order."""
        return [entry for entry in self.entries if entry.finding.key in keys]


def _among(finding: Finding, others: list[Finding]) -> bool:
    return any(
        (one.key, one.text) == (finding.key, finding.text) and one.table.equals(finding.table)
        for one in others
    )
