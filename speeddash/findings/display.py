"""Every choice that changes what is shown and never refits."""

from dataclasses import dataclass, field

import numpy as np

from speeddash.arrays import Ints
from speeddash.figures.theme import Style, Theme
from speeddash.review.cost import Cut
from speeddash.review.members import groups_of, members
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, Tolerance, verdicts


@dataclass(frozen=True)
class Display:
    """Choices that do not apply to a review, such as a column that it lacks, are ignored."""

    by: tuple[str, ...] | None = None
    """The columns compared that stay apart; the others are pooled. None pools nothing."""
    hidden: tuple[str, ...] = ()
    """Labels of groups to leave out."""
    section: str | None = None
    """The separately timed section to look at. None: the first that fails, or else the first."""
    axis: str | None = None
    """Curves by "position", or by "share" of each examinee's own form. None: whichever suits."""
    tolerance: Tolerance = field(default_factory=Tolerance)
    ability_range: tuple[float, float] | None = None
    contours: bool = False
    """Draw the surface flat instead of in 3-D."""
    ridge: bool = False
    """Keep those who never switched in the surface."""
    examinee: int | None = None
    """The row, from 0, of one examinee to look at."""
    subgroup: str | None = None
    cuts: tuple[Cut, ...] = ()
    scale: tuple[tuple[float, float], ...] = ()
    """The raw-to-scale table, as pairs of points and the score reported for them."""
    plan_minutes: float | None = None
    plan_items: int | None = None
    section_minutes: tuple[tuple[str, float], ...] = ()
    """The minutes planned for each section by name; one that is not named keeps its own."""
    dropped: tuple[str, ...] = ()
    """The names of the items that a plan from times leaves out."""
    rapid_seconds: float | None = None
    """An answer given in less than this is rapid. None: in under a tenth of the item's mean."""
    dark: bool = False
    large: bool = False
    narrow: bool = False

    @property
    def theme(self) -> Theme:
        return Theme(self.dark, self.large, self.narrow)

    def columns(self, review: Review) -> tuple[str, ...]:
        """The columns that tell the groups shown apart."""
        return tuple(name for name in review.settings.by if self.by is None or name in self.by)

    def part(self, review: Review) -> Review:
        """The review of the section on display, labelled for people to read."""
        review = review.with_units
        if self.section in (sections := review.sections) or len(sections) == 1:
            return sections.get(self.section or "", review)
        judged = verdicts(review, self.tolerance, self.columns(review))
        return sections[next((v for v in judged if v.outcome == FAILS), judged[0]).section]

    def shown(self, review: Review) -> dict[str, Ints]:
        """The cells of each group on show. Hiding every group hides none."""
        pooled = groups_of(review).pooled(self.columns(review))
        return {label: pooled[label] for label in pooled if label not in self.hidden} or pooled

    def cells(self, review: Review) -> Ints:
        """The cells of all groups on show."""
        return np.sort(np.concatenate(list(self.shown(review).values())))

    def members(self, review: Review) -> dict[str, Ints]:
        """The rows of the examinees of each group on show."""
        return {label: members(review, self.columns(review))[label] for label in self.shown(review)}

    def rows(self, review: Review) -> Ints:
        """The rows of all examinees on show."""
        return np.concatenate(list(self.members(review).values()))

    def left_out(self, review: Review) -> list[str]:
        """The labels of the groups that are hidden."""
        shown, pooled = self.shown(review), groups_of(review).pooled(self.columns(review))
        return [label for label in pooled if label not in shown]

    def curve_axis(self, review: Review) -> str:
        """Forms of different lengths are best compared by share, as the tolerance does."""
        return self.axis or ("share" if np.ptp(groups_of(review).cell_length) else "position")

    def colors(self, review: Review) -> dict[str, str]:
        return {label: style.color for label, style in self.styles(review).items()}

    def styles(self, review: Review) -> dict[str, Style]:
        return self.theme.styles(groups_of(review), self.columns(review))
