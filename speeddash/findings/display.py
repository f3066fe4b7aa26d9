"""Every choice that changes what is shown and never refits."""

from dataclasses import dataclass, field

from speeddash.arrays import Ints
from speeddash.figures.theme import Style, Theme
from speeddash.review.review import Review
from speeddash.review.verdict import Tolerance


@dataclass(frozen=True)
class Cut:
    """A score that passes, or that reaches a grade."""

    score: float
    """In points or, below 1, as a share of the form's points."""
    group: str | None = None
    """The level, such as a form's name, whose examinees it applies to. None: everyone."""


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
    cut_score: float | None = None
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

    def shown(self, review: Review) -> dict[str, Ints]:
        """The cells of each group on show. Hiding every group hides none."""
        pooled = review.groups.pooled(self.columns(review))
        return {label: pooled[label] for label in pooled if label not in self.hidden} or pooled

    def left_out(self, review: Review) -> list[str]:
        """The labels of the groups that are hidden."""
        shown = self.shown(review)
        return [label for label in review.groups.pooled(self.columns(review)) if label not in shown]

    def curve_axis(self, review: Review) -> str:
        """Forms of different lengths are best compared by share, as the tolerance does."""
        return self.axis or ("share" if len(set(review.groups.cell_length)) > 1 else "position")

    def colors(self, review: Review) -> dict[str, str]:
        return {label: style.color for label, style in self.styles(review).items()}

    def styles(self, review: Review) -> dict[str, Style]:
        return self.theme.styles(review.groups, self.columns(review))
