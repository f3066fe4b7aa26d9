"""The slides of a meeting, as plain data that the page and slides.pptx both show."""

from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal

from speeddash.findings.design import design
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.views import VIEWS, everything
from speeddash.findings.words import paragraph
from speeddash.findings.write_up import recommendation
from speeddash.review.review import Review

TITLE, DESIGN, RECOMMENDATION = "title", "design", "recommendation"
VERDICT = "verdict/verdict"
"""A finding's slide has the keys of its view and of itself, and perhaps a section's name."""
STORY = (
    ("verdict/curves",),
    ("who/fairness", "who/surface", "time/time-used"),
    ("scores/points-lost", "items/early-against-late"),
    ("plan/plan",),
)
"""The charts of the default deck. Each place takes the first that the review has for a slide."""
BY_SECTION = ("verdict/curves", "time/time-used", "plan/plan")
"""These can be added for any section. The others show the section on display."""
GROUNDS = ("scores/points-lost", "scores/passes-lost", "who/fairness")
"""Their headlines support the recommendation."""
MOST_WARNINGS = 3
SIMULATED = "Simulated"
SUBJECT = "Review of the time limit"


@dataclass(frozen=True)
class Deck:
    """What the presenter brings to a review's slides and documents."""

    title: str = ""
    """The study's name."""
    simulated: bool = False
    slides: tuple[str, ...] = ()
    """The keys of the slides, in the presenter's order. Empty: the default story."""
    recommendation: str = ""
    """The presenter's own words. The first line is the last slide's headline."""


@dataclass(frozen=True, eq=False)
class Slide:
    """One slide. All text is plain text."""

    key: str
    kind: Literal["title", "verdict", "finding", "text"]
    """A "verdict" shows a row for each condition, a "finding" its chart or else its table, and
    the other two their `lines`."""
    topic: str
    headline: str
    detail: str = ""
    warnings: tuple[str, ...] = ()
    scope: str = ""
    finding: Finding | None = None
    lines: tuple[str, ...] = ()


def order(review: Review, display: Display, deck: Deck) -> list[str]:
    """The keys of the slides to show. A chosen slide that this review cannot fill is left out."""
    return _Maker(review, display, deck).order()


def choices(review: Review, display: Display) -> dict[str, str]:
    """Every slide that can be added, with its name in a list."""
    found = {
        f"{view}/{one.key}": _topic(view, one)
        for view, findings in everything(review, display).items()
        for one in findings
        if one.slide
    }
    if len(review.sections) > 1:
        each = product([key for key in BY_SECTION if key in found], review.sections)
        found |= {f"{key}/{section}": f"{found[key]} · {section}" for key, section in each}
    return {TITLE: "Title", DESIGN: "Design", **found, RECOMMENDATION: "Recommendation"}


def slide(review: Review, display: Display, deck: Deck, key: str) -> Slide:
    """The slide of one of the keys that `order` gives. Only its own view is worked out."""
    return _Maker(review, display, deck).slide(key)


def slides(review: Review, display: Display, deck: Deck) -> list[Slide]:
    """The whole deck."""
    maker = _Maker(review, display, deck)
    return [maker.slide(key) for key in maker.order()]


@dataclass(frozen=True, eq=False)
class _Maker:
    """Works out each view at most once, however many slides it fills."""

    review: Review
    display: Display
    deck: Deck
    views: dict[tuple[str, Display], list[Finding]] = field(default_factory=dict)

    def order(self) -> list[str]:
        own = (TITLE, DESIGN, RECOMMENDATION)
        chosen = [key for key in dict.fromkeys(self.deck.slides) if key in own or self.found(key)]
        charts = (next(filter(self.drawn, keys), "") for keys in STORY)
        return chosen or [TITLE, DESIGN, VERDICT, *filter(None, charts), RECOMMENDATION]

    def slide(self, key: str) -> Slide:
        if key == TITLE:
            lines = (design(self.review, replace(self.display, hidden=())).sentence,)
            return Slide(key, "title", SUBJECT, self.deck.title or SUBJECT, lines=lines)
        if key == RECOMMENDATION:
            return self.last()
        if key == DESIGN:
            return _showing(key, "Design", design(self.review, self.display))
        (found,) = self.found(key)
        if key == VERDICT:
            found = replace(found, warnings=_warnings(self.review, found))
        return _showing(key, _topic(key.partition("/")[0], found), found)

    def last(self) -> Slide:
        """The presenter's words never stand alone: what the review found is said beneath them."""
        found = recommendation(self.review, self.display)
        if own := [line.strip() for line in self.deck.recommendation.splitlines() if line.strip()]:
            headline, lines, detail = own[0], own[1:], f"The review found: {found.sentence}"
        else:
            whole = replace(self, display=replace(self.display, hidden=()))
            grounds = [one for key in GROUNDS for one in whole.found(key) if one.slide]
            lines = [found.detail, *(paragraph(one.sentence, one.scope) for one in grounds)]
            headline, detail = found.sentence, ""
        said = (headline, detail, _warnings(self.review, found), found.scope)
        return Slide(RECOMMENDATION, "text", found.title, *said, lines=tuple(filter(None, lines)))

    def drawn(self, key: str) -> bool:
        return any(one.slide and one.figure for one in self.found(key))

    def found(self, key: str) -> list[Finding]:
        """The finding that a key names, if the review has it. None is about one examinee."""
        view, own, section = [*key.split("/", 2), "", ""][:3]
        if view not in VIEWS or (section and section not in self.review.sections):
            return []
        display = replace(self.display, examinee=None, section=section or self.display.section)
        if (view, display) not in self.views:
            self.views[view, display] = VIEWS[view](self.review, display)
        return [one for one in self.views[view, display] if one.key == own]


def _topic(view: str, finding: Finding) -> str:
    titles = dict.fromkeys([VIEWS[view].title, finding.title])
    return " · ".join(titles)


def _showing(key: str, topic: str, finding: Finding) -> Slide:
    said = (finding.sentence, finding.detail, finding.warnings, finding.scope)
    return Slide(key, "verdict" if key == VERDICT else "finding", topic, *said, finding)


def _warnings(review: Review, finding: Finding) -> tuple[str, ...]:
    """The warnings of the reading and the fit bear on the verdict, and on what follows from it."""
    noted = (note.text for note in review.notes if note.warning)
    said = list(dict.fromkeys([*finding.warnings, *noted]))
    if len(said) > MOST_WARNINGS:
        said[MOST_WARNINGS - 1 :] = [
            f"The report has {len(said) - MOST_WARNINGS + 1} more warnings."
        ]
    return tuple(said)
