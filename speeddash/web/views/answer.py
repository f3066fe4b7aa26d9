"""The views of a review: which of them a study has, and what each draws."""

from collections.abc import Callable

from dash import Dash, html
from dash.development.base_component import Component

from speeddash.findings.views import VIEWS
from speeddash.review.review import Review
from speeddash.review.suitability import NEARLY_ALL, share_finishing
from speeddash.storage.store import Store
from speeddash.web.frame.bar import suited
from speeddash.web.frame.further import minutes
from speeddash.web.parts.cards import answers
from speeddash.web.parts.components import empty, fold, notes, notice
from speeddash.web.parts.controls import go, toolbar
from speeddash.web.state.page import Page
from speeddash.web.views import plan, scores, verdict, who

WITH_CONTROLS: dict[str, Callable[[Page], list[Component]]] = {
    "verdict": verdict.render,
    "who": who.render,
    "scores": scores.render,
    "plan": plan.render,
}
"""Any other view is a card for each of its findings."""


def register(app: Dash, store: Store) -> None:
    who.register(app, store)


def tabs(page: Page) -> dict[str, str]:
    """The title of each view that the study's file calls for."""
    return {key: view.title for key, view in VIEWS.items()}


def refusal(page: Page) -> Component | None:
    """What stands in for every view if the chosen model cannot answer. Nothing is fitted."""
    reason = page.settings.model == "time-limit" and suited(page.data, page.settings).refusal
    if not reason:
        return None
    ways = [go("Use the HYBRID model", "primary", model="hybrid")]
    if share_finishing(page.data) < NEARLY_ALL:
        ways.insert(0, toolbar(*minutes(page)))
    title = "The time-limit model cannot answer here"
    return html.Div(empty(title, reason, *ways, symbol="warn"), role="alert")


def render(page: Page) -> list[Component]:
    return [_cautions(page.review), *WITH_CONTROLS.get(page.view, answers)(page)]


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
