"""The views of a review: which of them a study has, and what each draws."""

from collections.abc import Callable
from dataclasses import replace

from dash import Dash, html
from dash.development.base_component import Component

from speeddash.findings.views import VIEWS
from speeddash.methods.registry import METHODS
from speeddash.review import suitability
from speeddash.review.review import Review
from speeddash.storage.store import Store
from speeddash.web.parts import controls
from speeddash.web.parts.cards import answers
from speeddash.web.parts.components import empty, fold, notes, notice
from speeddash.web.parts.minutes import minutes
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import advice
from speeddash.web.views import examinee, plan, questions, scores, time, verdict, who

WITH_CONTROLS: dict[str, Callable[[Page], list[Component]]] = {
    "verdict": verdict.render,
    "who": who.render,
    "time": time.render,
    "scores": scores.render,
    "plan": plan.render,
}
"""Any other view is a card for each of its findings."""
JUDGING = ("verdict", "plan")
"""The views that can clear a limit."""
OF_ANSWERS = ("who", "items", "scores")
"""The views that a file with nothing but total times has no use for."""
ANY_LIMIT = 60.0
"""Tells whether a model refuses only for want of the minutes."""


def register(app: Dash, store: Store) -> None:
    controls.register(app)
    examinee.register(app, store)
    questions.register(app, store)


def tabs(page: Page) -> dict[str, str]:
    """The title of each view that the study's file calls for."""
    timed = any(section.time_used is not None for section in page.data.sections.values())
    answered = len(page.data.items) > 0
    called_for = {"time": timed} | dict.fromkeys(OF_ANSWERS, answered)
    return {key: view.title for key, view in VIEWS.items() if called_for.get(key, True)}


def refusal(page: Page) -> Component | None:
    """What stands in for every view if the chosen model cannot answer. Nothing is fitted."""
    if not (reason := suitability.refusal(page.data, page.settings)):
        return None
    chosen, suited = page.settings.model, advice(page.address, page.data, page.usual).model
    other = controls.go(f"Use the {METHODS[suited].label} model", "primary", model=suited)
    ways = [other] if suited != chosen else []
    title, symbol = f"The {METHODS[chosen].label} model cannot answer here", "warn"
    if not suitability.refusal(page.data, replace(page.settings, minutes=ANY_LIMIT)):
        title, symbol = "What was the time limit?", "clock"
        ways.insert(0, questions.limit(page, needed=True) or controls.toolbar(*minutes(page)))
    return html.Div(empty(title, reason, *ways, symbol=symbol), role="alert")


def render(page: Page) -> list[Component | None]:
    if page.view in JUDGING and (asked := questions.order(page)):
        return [asked]
    view = WITH_CONTROLS.get(page.view, answers)(page)
    return [questions.limit(page), _cautions(page.review), *view]


def _cautions(review: Review) -> Component:
    """A fit that did not converge says so on every view. Other warnings are one click away."""
    warnings = [note for note in review.notes if note.warning]
    parts = []
    if not review.converged:
        text = "The fit did not converge. Do not rely on these figures: they give no verdict."
        parts.append(notice(text, "error"))
    if len(warnings) > 1:
        parts.append(fold(f"{len(warnings)} warnings about this analysis", notes(warnings)))
    elif warnings:
        parts.append(notes(warnings))
    return html.Div(parts, className="notes cautions")
