"""The slides of a meeting, as plain data that the page and slides.pptx both show."""

from dataclasses import dataclass, replace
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
    chosen = [key for key in dict.fromkeys(deck.slides) if _exists(review, display, key)]
    return chosen or _story(review, display)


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
    if key == TITLE:
        lines = (design(review, replace(display, hidden=())).sentence,)
        return Slide(key, "title", SUBJECT, deck.title or SUBJECT, lines=lines)
    if key == RECOMMENDATION:
        return _recommendation(review, display, deck)
    if key == DESIGN:
        return _showing(key, "Design", design(review, display))
    (found,) = _findings(review, display, key)
    if key == VERDICT:
        found = replace(found, warnings=_warnings(review, found))
    return _showing(key, _topic(key.partition("/")[0], found), found)


def slides(review: Review, display: Display, deck: Deck) -> list[Slide]:
    """The whole deck."""
    return [slide(review, display, deck, key) for key in order(review, display, deck)]


def _story(review: Review, display: Display) -> list[str]:
    def drawn(key: str) -> bool:
        return any(one.slide and one.figure for one in _findings(review, display, key))

    charts = (next(filter(drawn, keys), "") for keys in STORY)
    return [TITLE, DESIGN, VERDICT, *filter(None, charts), RECOMMENDATION]


def _exists(review: Review, display: Display, key: str) -> bool:
    return key in (TITLE, DESIGN, RECOMMENDATION) or bool(_findings(review, display, key))


def _findings(review: Review, display: Display, key: str) -> list[Finding]:
    """The finding that a key names, if the review has it. None is about one examinee."""
    view, own, section = [*key.split("/", 2), "", ""][:3]
    if view not in VIEWS or (section and section not in review.sections):
        return []
    found = VIEWS[view](review, replace(display, examinee=None, section=section or display.section))
    return [one for one in found if one.key == own]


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


def _recommendation(review: Review, display: Display, deck: Deck) -> Slide:
    """The presenter's words never stand alone: what the review found is said beneath them."""
    found = recommendation(review, display)
    if own := [line.strip() for line in deck.recommendation.splitlines() if line.strip()]:
        headline, lines, detail = own[0], own[1:], f"The review found: {found.sentence}"
    else:
        whole = replace(display, hidden=())
        grounds = [one for key in GROUNDS for one in _findings(review, whole, key) if one.slide]
        lines = [found.detail, *(paragraph(one.sentence, one.scope) for one in grounds)]
        headline, detail = found.sentence, ""
    said = (headline, detail, _warnings(review, found), found.scope)
    return Slide(RECOMMENDATION, "text", "Recommendation", *said, lines=tuple(filter(None, lines)))
