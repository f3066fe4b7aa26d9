"""What if we change it? Sliders for the minutes and the items, which never refit."""

from dash import html
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.findings.plan.projection import chosen
from speeddash.review.planner import items_in_reach, minutes_in_reach, minutes_step
from speeddash.web.frame.further import minutes
from speeddash.web.parts.cards import answers
from speeddash.web.parts.components import panel
from speeddash.web.parts.controls import go, slider, toolbar
from speeddash.web.state.page import Page


def render(page: Page) -> list[Component]:
    review, display = page.review, page.display
    try:
        limit, items = chosen(review, display)
    except InputError as error:
        return [panel("What was the time limit?", toolbar(*minutes(page, "view")), hint=str(error))]
    limits, lengths = minutes_in_reach(review, items).tolist(), items_in_reach(review)
    moved = display.plan_minutes or display.plan_items
    sliders = toolbar(
        slider("Minutes", "plan_minutes", limit, limits[0], limits[-1], minutes_step(review)),
        slider("Items", "plan_items", items, lengths[0], lengths[-1]),
    )
    reset = go("Reset", "quiet", plan_minutes=None, plan_items=None) if moved else None
    # Above the sentence, whose length would otherwise move a slider from under the pointer.
    question, *cards = answers(page)
    return [question, html.Div([sliders, reset], className="row"), *cards]
