"""How did they use the time? By group and subgroup, and one examinee against the clock."""

from dash.development.base_component import Component

from speeddash.review.subgroups import subgroup_columns
from speeddash.web.parts.cards import Prompt, answers
from speeddash.web.parts.controls import number, select
from speeddash.web.state.page import Page
from speeddash.web.views import examinee


def render(page: Page) -> list[Component]:
    display, hint = page.display, "Left empty: under a tenth of the item's mean time."
    rapid = number("Rapid is under", "rapid", display.rapid_seconds, 0.1, unit="seconds", hint=hint)
    question = "Type an id to see that examinee's own pace against the clock."
    unasked = display.examinee is None
    one = Prompt("examinee-pace", "One examinee's pace", question, examinee.picker(page), unasked)
    return answers(page, {"rapid": rapid}, [one], above=_subgroups(page))


def _subgroups(page: Page) -> Component | None:
    """It splits every chart of the view."""
    part = page.part
    columns = [name for name in subgroup_columns(part) if name not in page.display.columns(part)]
    if not columns:
        return None
    options = {"": "No subgroups"} | {name: f"Split by {name}" for name in columns}
    chosen = page.display.subgroup
    return select("Subgroups", "subgroup", options, chosen if chosen in columns else "", bare=True)
