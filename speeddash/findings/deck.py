"""The slides of a meeting, as plain data that the page and slides.pptx both show."""

from dataclasses import dataclass, replace
from typing import Literal

from speeddash.findings.design import design
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.views import VIEWS, everything
from speeddash.review.review import Review

TITLE, DESIGN, RECOMMENDATION = "title", "design", "recommendation"
VERDICT = "verdict/verdict"
"""The key of a finding's slide is that of its view, a slash, and its own."""
STORY = {
    "verdict": ("verdict", "curves"),
    "who": ("surface",),
    "scores": ("points-lost",),
    "plan": ("plan",),
}
"""The findings of the default deck, by view. Those that a review lacks are passed over."""
STAND_IN = "time/time-used"
"""It takes the place of the surface where a review has times and no surface."""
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
    return {TITLE: "Title", DESIGN: "Design", **found, RECOMMENDATION: "Recommendation"}


def slide(review: Review, display: Display, deck: Deck, key: str) -> Slide:
    """The slide of one of the keys that `order` gives. Only its own view is worked out."""
    if key == TITLE:
        lines = (design(review, display).sentence,)
        return Slide(key, "title", SUBJECT, deck.title or SUBJECT, lines=lines)
    if key == RECOMMENDATION:
        return _recommendation(review, display, deck)
    if key == DESIGN:
        return _showing(key, "Design", design(review, display))
    (found,) = _findings(review, display, key)
    return _showing(key, _topic(key.partition("/")[0], found), found)


def slides(review: Review, display: Display, deck: Deck) -> list[Slide]:
    """The whole deck."""
    return [slide(review, display, deck, key) for key in order(review, display, deck)]


def _story(review: Review, display: Display) -> list[str]:
    keys = [f"{view}/{key}" for view, own in STORY.items() for key in own]
    told = (
        STAND_IN if key == "who/surface" and not _exists(review, display, key) else key
        for key in keys
    )
    return [key for key in (TITLE, DESIGN, *told, RECOMMENDATION) if _exists(review, display, key)]


def _exists(review: Review, display: Display, key: str) -> bool:
    return key in (TITLE, DESIGN, RECOMMENDATION) or bool(_findings(review, display, key))


def _findings(review: Review, display: Display, key: str) -> list[Finding]:
    """The finding that a key names, if the review has it. None is about one examinee."""
    view, _, own = key.partition("/")
    found = VIEWS[view](review, replace(display, examinee=None)) if view in VIEWS else []
    return [one for one in found if one.key == own]


def _topic(view: str, finding: Finding) -> str:
    titles = dict.fromkeys([VIEWS[view].title, finding.title])
    return " · ".join(titles)


def _showing(key: str, topic: str, finding: Finding) -> Slide:
    said = (finding.sentence, finding.detail, finding.warnings, finding.scope)
    return Slide(key, "verdict" if key == VERDICT else "finding", topic, *said, finding)


def _recommendation(review: Review, display: Display, deck: Deck) -> Slide:
    """The presenter's words never stand alone: what the review found is said beneath them."""
    (verdict,) = _findings(review, display, VERDICT)
    if own := [line.strip() for line in deck.recommendation.splitlines() if line.strip()]:
        headline, lines, detail = own[0], own[1:], f"The review found: {verdict.sentence}"
    else:
        keys = ("scores/points-lost", "who/fairness", "plan/plan")
        lines = [one.sentence for key in keys for one in _findings(review, display, key)]
        headline, detail = verdict.sentence, verdict.detail
    said = (headline, detail, verdict.warnings, verdict.scope)
    return Slide(RECOMMENDATION, "text", "Recommendation", *said, lines=tuple(lines))
