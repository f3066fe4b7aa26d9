"""What if we change it? Controls for the minutes and the items, which never refit."""

from dash import html
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.findings.plan.choice import Choice, choice
from speeddash.web.parts.cards import answers
from speeddash.web.parts.components import panel
from speeddash.web.parts.controls import go, multiple, slider, toolbar
from speeddash.web.parts.minutes import minutes
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import PLANNED_MINUTES

CHANGES = ("plan_minutes", "plan_items", "drop")
"""The parameters of a plan, or what they begin with."""


def render(page: Page) -> list[Component]:
    try:
        chosen = {name: choice(one, page.display) for name, one in page.review.sections.items()}
    except InputError as error:
        return [panel("What was the time limit?", toolbar(*minutes(page)), hint=str(error))]
    changed = [name for name in page.address.values if name.startswith(CHANGES)]
    reset = go("Reset", "quiet", **dict.fromkeys(changed)) if changed else None
    controls = toolbar(*_minutes(chosen), _items(page, chosen[page.part.section]), reset)
    # Above the sentence, whose length would otherwise move a slider from under the pointer.
    question, *cards = answers(page)
    cards.sort(key=lambda card: getattr(card, "id", "") != "card-plan-sections")
    return [question, html.Div(controls, className="panel planning"), *cards]


def _minutes(chosen: dict[str, Choice]) -> list[Component]:
    """Each section has a slider of its own, and none takes its minutes from another."""
    several = len(chosen) > 1
    return [
        slider(
            f"Minutes for {name}" if several else "Minutes",
            PLANNED_MINUTES + name if several else "plan_minutes",
            one.minutes,
            *one.limits,
            step=one.step,
            unit="min",
            sets={"section": name} if several else None,
        )
        for name, one in chosen.items()
    ]


def _items(page: Page, chosen: Choice) -> Component | None:
    if len(page.part.data.items) < 2:
        return None
    within = f" of {page.part.section}" if page.data.timed_sections else ""
    if not chosen.by_name:
        ends = chosen.lengths[0], chosen.lengths[-1]
        return slider(f"Items{within}", "plan_items", chosen.items, *ends, unit="items")
    # The list also holds those left out of other sections, which a change here must not forget.
    names = dict.fromkeys([*page.part.data.item_names, *page.display.dropped])
    return multiple("Leave out", "drop", {name: name for name in names}, page.display.dropped)
