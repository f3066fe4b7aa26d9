"""What did it cost? In ability, in points, and in passes at a cut score."""

from dash.development.base_component import Component

from speeddash.web.parts.cards import Prompt, answers
from speeddash.web.parts.controls import number
from speeddash.web.state.page import Page


def render(page: Page) -> list[Component]:
    if not page.review.fit.scale:
        return answers(page)
    longest = int(page.review.groups.cell_length.max())
    hint = "The number right needed to pass, or a share of the form such as 0.6."
    cut = number("Cut score", "cut", page.display.cut_score, low=0, high=longest, hint=hint)
    question = "Type the cut score to see how many would have passed with enough time."
    return answers(page, prompts=[Prompt("passes-lost", "Passes lost", question, cut)])
