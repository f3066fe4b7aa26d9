"""What the page asks once, because the file cannot say: the order of testing, and the limit."""

from dataclasses import replace

import numpy as np
from dash import ALL, Dash, Input, ctx, html
from dash.development.base_component import Component

from speeddash.conditions.minutes import proposed_limit
from speeddash.findings import words
from speeddash.findings.verdict.rows import rows
from speeddash.review.verdict import MEETS
from speeddash.storage.store import Store
from speeddash.web.parts.components import button, empty
from speeddash.web.parts.controls import go, number
from speeddash.web.parts.minutes import SHORTEST, sections
from speeddash.web.state.editing import revise
from speeddash.web.state.limits import SECTION_MINUTES
from speeddash.web.state.page import Page

WHY_ORDER = (
    "The verdict rests on the order in your file: {first}, {second} and so on to {last}. If items "
    "were shuffled, or parts were timed separately, a lack of time could be hidden."
)


def register(app: Dash, store: Store) -> None:
    buttons = dict.fromkeys(["order", "study", "revision", "editor"], ALL)

    @app.callback(Input(buttons, "n_clicks"), prevent_initial_call=True)
    def answer(clicks: list[int | None]) -> None:
        if any(clicks) and (pressed := ctx.triggered_id):
            revise(store, pressed, lambda choices: replace(choices, order=pressed["order"]))


def order(page: Page) -> Component | None:
    """It stands in for a view that would say "meets" on an order that was only assumed."""
    names, study = page.data.item_names, page.study
    if page.data.order != "assumed" or study.choices.order or study.example or len(names) < 2:
        return None
    if not any(row.outcome == MEETS for row in rows(page.review, page.display)):
        return None
    clock = "one clock for each section" if page.data.timed_sections else "one clock"
    ways = [
        button("Yes", {"order": "known", **page.seen}, "primary"),
        button("No, the order differed", {"order": "lost", **page.seen}),
        go("No, mark the timed sections", view="data", slide=None),
    ]
    title = f"Did everyone see the items in this order, under {clock}?"
    why = WHY_ORDER.format(first=names[0], second=names[1], last=names[-1])
    return empty(title, why, *ways, symbol="question")


def limit(page: Page, needed: bool = False) -> Component | None:
    """Times can judge a limit only once it is known. Where they pile up, that is proposed.

    Unless the limit is `needed`, the user can say that they do not know it.
    """
    unknown = {
        name: sample.data
        for name, sample in sections(page).items()
        if sample.data.time_used is not None and np.isnan(sample.minutes).all()
    }
    if not unknown or ("limit" in page.address and not needed):
        return None
    several, ways, piles, ends = bool(page.data.timed_sections), [], {}, []
    for name, data in unknown.items():
        parameter, where = (SECTION_MINUTES + name, f" for {name}") if several else ("minutes", "")
        label, unit = f"Minutes allowed{where}", f"minutes{where}"
        ways.append(number(label, parameter, None, SHORTEST, unit=unit, bare=True, at="asked"))
        if pile := proposed_limit(data):
            piles[parameter] = pile
            ends.append(words.minutes(pile) + where)
    text = "What was the time limit? With it, the times can settle the verdict."
    if piles:
        text = f"Many examinees' times end at {words.listed(ends)}. Was that the limit?"
        ways.insert(0, go(f"Yes, {words.minutes(*piles.values())}", "primary", **piles))
    if not needed:
        ways.append(go("I do not know", "quiet", limit="unknown"))
    return html.Div([html.P(text), html.Div(ways, className="row")], className="notice asking")
