"""What every file of a review is written from."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.views import everything
from speeddash.review.review import Review


@dataclass(frozen=True, eq=False)
class Report:
    """A review as someone has chosen to see it. Its findings are worked out once for all files."""

    review: Review
    display: Display = field(default_factory=Display)
    deck: Deck = field(default_factory=Deck)

    @cached_property
    def on_paper(self) -> Display:
        """With contours, since paper cannot be turned and a reader's browser may lack WebGL."""
        return replace(self.display, dark=False, large=False, contours=True, examinee=None)

    @cached_property
    def views(self) -> dict[str, list[Finding]]:
        return everything(self.review, self.on_paper)
