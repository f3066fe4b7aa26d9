"""The top of the Data view: what was read, or the question or problem that stands in the way."""

from itertools import groupby

import numpy as np
from dash import html
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.findings import words
from speeddash.reading import Choices, Question
from speeddash.reading.choices import KeyNeeded
from speeddash.reading.names import counted
from speeddash.reading.schema import Schema
from speeddash.responses import ANSWERED, Responses
from speeddash.web.parts.components import lead, notice
from speeddash.web.parts.controls import go
from speeddash.web.parts.wording import for_the_page
from speeddash.web.state.page import Page
from speeddash.web.views.data import scoring
from speeddash.web.views.data.form import Form

QUESTION = "Did it read my file right?"
MOST_FORMS = 100
"""With more orders than this, examinees had their own."""


def read(data: Responses) -> Component:
    items = counted(len(data.items), "item") if len(data.items) else "their time used"
    aside = int((~data.included).sum())
    sentences = [
        f"{counted(len(data.ids), 'examinee')} and {items}{_design(data)}.",
        f"{aside:,} {'is' if aside == 1 else 'are'} set aside." if aside else "",
        _unfinished(data),
    ]
    onward = go("See the verdict", "primary", view="verdict", column=None)
    return html.Div(
        [lead(" ".join(filter(None, sentences)), QUESTION), onward], className="data-head"
    )


def _design(data: Responses) -> str:
    forms, lengths = len(data.orders), np.unique(data.length).tolist()
    sizes = f"{lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else lengths[0]
    parts = []
    if forms > min(MOST_FORMS, max(len(data.ids) / 2, 1)):
        parts.append("in an order for each examinee")
    elif forms > 1:
        parts.append(f"in {forms} forms of {sizes} items")
    if data.timed_sections:
        parts.append(f"with {counted(len(data.timed_sections.names), 'timed section')}")
    return "".join(f", {part}" for part in parts)


def _unfinished(data: Responses) -> str:
    """Nothing where the last item of the file need not be the last that was met."""
    if data.timed_sections or data.order == "lost" or not len(data.items):
        return ""
    blank = (data.status[np.arange(len(data.ids)), data.length - 1] != ANSWERED)[data.included]
    share = np.average(blank, weights=data.weight[data.included])
    return f"{words.capital(words.percent(share)) if share else 'Nobody'} left the last item blank."


def problem(error: InputError | None, form: Form) -> Component:
    if not isinstance(error, Question):
        text = "This cannot be read yet. Your files and choices are kept."
        return html.Div([lead(text, QUESTION), notice(str(error), "error")], className="stack")
    answers = [form.action(text, changes=changes) for text, changes in error.answers.items()]
    typing = isinstance(error, KeyNeeded)
    parts = [
        lead(for_the_page(error.question), "One question before the review"),
        scoring.new_key(form) if typing else None,
        html.Div(answers, className="row") if answers else None,
        None
        if answers or typing
        else html.P(for_the_page(str(error).removeprefix(error.question))),
    ]
    return html.Section(parts, className="panel stack question", role="alert")


def notices(page: Page, schema: Schema, data: Responses | None, form: Form) -> Component:
    """What is proposed or offered, and then the warnings and the choices that have lapsed."""
    warnings = [note.text for note in (data.notes if data else ()) if note.warning]
    shown = [
        _sections(schema, form) if data and schema.proposed_sections else None,
        _earlier(page, form),
        *(notice(text, "warning") for text in warnings),
        *(notice(text) for text in schema.lapsed if text not in warnings),
    ]
    return html.Div([part for part in shown if part is not None], className="notes")


def _sections(schema: Schema, form: Form) -> Component:
    proposed = schema.proposed_sections
    runs = [f"{name} from '{next(items)}'" for name, items in groupby(proposed, proposed.get)]
    return notice(
        f"The test seems to have sections: {words.listed(runs)}. Did each have its own time limit?",
        "asking",
        form.action("Yes, each was timed", "primary small", changes={"sections": dict(proposed)}),
        form.action("No, one clock", "small", changes={"one_clock": True}),
    )


def _earlier(page: Page, form: Form) -> Component | None:
    if form.choices != Choices():
        return None
    if (earlier := page.store.earlier_choices(page.study)) is None:
        return None
    name, choices = earlier
    take = form.action("Read it the same way", "small", saved=choices.to_json())
    return notice(f"The study “{name}” has the same columns.", "info", take)
