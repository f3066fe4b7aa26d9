"""What did it cost? In ability, in points, and in passes at the cut scores."""

from collections.abc import Callable
from typing import TypeVar

from dash import html
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.review.cost.losses import has_losses
from speeddash.web.parts.cards import Prompt, answers
from speeddash.web.parts.components import fold, notice
from speeddash.web.parts.controls import entry, select, toolbar
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import GROUP_CUTS
from speeddash.web.state.typed import cuts_text, parse_cuts, parse_scale, scale_text

Parsed = TypeVar("Parsed")

MOST_FORMS = 12
"""A column with more values has no box for each."""


def render(page: Page) -> list[Component]:
    hint = "Points, or a share such as 60%. For grades, type several."
    cuts = _box(page, "Cut scores", "cut", parse_cuts, cuts_text, hint)
    hint = "Paste two columns: points, and the score reported for them."
    scale = _box(page, "Raw-to-scale table", "scale", parse_scale, scale_text, hint)
    control = html.Div([cuts, _by_form(page)], className="notes")
    display, served = page.display, has_losses(page.review)
    passes = "Type the cut score to see how many would have passed with enough time."
    scaled = "If you report scaled scores, give their table to see the loss on that scale."
    prompts = [
        Prompt("passes-lost", "Passes lost", passes, control, served and not display.cuts),
        Prompt("scale-lost", "On the reported scale", scaled, scale, served and not display.scale),
    ]
    return answers(page, prompts=prompts)


def _by_form(page: Page) -> Component | None:
    columns = page.data.columns
    few = {name: name for name in columns if 1 < len(columns[name].cat.categories) <= MOST_FORMS}
    if not few:
        return None
    chosen = page.address.get("cut_by") if page.address.get("cut_by") in few else ""
    typed = [name for name in page.address.values if name.startswith(GROUP_CUTS)]
    options = {"": "The same for everyone"} | few
    column = select("Cut scores differ by", "cut_by", options, chosen, resets=typed)
    boxes = [
        _box(page, f"Cut scores for {level}", GROUP_CUTS + level, parse_cuts, cuts_text)
        for level in (columns[chosen].cat.categories if chosen else ())
    ]
    return fold("Cut scores that differ by form", toolbar(column, *boxes))


def _box(
    page: Page,
    label: str,
    parameter: str,
    parse: Callable[[str], Parsed],
    text: Callable[[Parsed], str],
    hint: str = "",
) -> Component:
    """It shows what was understood. What was not is refused beneath it."""
    try:
        value, refusal = text(parse(page.address.get(parameter))), None
    except InputError as error:
        value, refusal = "", notice(str(error), "error")
    return html.Div([entry(label, parameter, value, hint=hint), refusal], className="notes")
