"""Did it read my file right? Raw beside scored, the response map, and every assumption."""

from dataclasses import replace

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from speeddash.figures.theme import Theme, escape
from speeddash.reading import Choices, Question, Reading, Responses
from speeddash.reading.choices import KeyNeeded
from speeddash.reading.grid import codes_of
from speeddash.reading.names import counted
from speeddash.reading.preview import STATES, map_rows, raw_rows, state_counts
from speeddash.web.parts.cards import graph
from speeddash.web.parts.components import lead, notes, notice, panel, table
from speeddash.web.parts.controls import go
from speeddash.web.state.page import Page
from speeddash.web.views import data_panels as panels
from speeddash.web.views.data_form import Form, register

__all__ = ["register", "render"]

QUESTION = "Did it read my file right?"
PREVIEW_ROWS, MAP_ROWS = 8, 240
SIGNS = np.array(["0", "1", "–", "·", "×"])  # noqa: RUF001
CLASSES = np.array([f"cell-{state.replace(' ', '-')}" for state in STATES])
LIGHT_MAP = ("#c9d8e8", "#4f8fcb", "#f2b632", "#b8330f", "#ffffff")
DARK_MAP = ("#2b3a50", "#4f8fcb", "#ecd24a", "#ff7a52", "#171b23")


def render(page: Page) -> list[Component | None]:
    reading, form = page.store.reading(page.study.id), Form(page.study)
    data, needs_key = reading.responses, isinstance(reading.error, KeyNeeded)
    top = _problem(page, reading, form) if data is None else _answer(data)
    view = [
        *top,
        _earlier(page, form),
        _preview(reading),
        None if data is None else _map(data, Theme(dark=page.dark)),
        _pair(panels.columns(page, reading, form), panels.codes(reading, form)),
        _pair(panels.items(page, reading, form), panels.examinees(reading, form)),
        _pair(panels.files(page, reading, form, not needs_key), _assumptions(data, form)),
    ]
    return [*view, form.memory()]


def _answer(data: Responses) -> list[Component]:
    lengths = np.unique(data.length).tolist()
    forms = ""
    if len(data.orders) > 1:
        sizes = f"{lengths[0]} to {lengths[-1]}" if len(lengths) > 1 else lengths[0]
        forms = f", in {len(data.orders)} forms of {sizes} items"
    aside = int((~data.included).sum())
    unfinished = (data.reached < data.length)[data.included].mean()
    sentence = (
        f"{counted(len(data.ids), 'examinee')} and {counted(len(data.items), 'item')}{forms}. "
        + (f"{aside:,} {'is' if aside == 1 else 'are'} set aside. " if aside else "")
        + ("Nobody" if not unfinished else f"{max(unfinished, 0.01):.0%}")
        + " left the last item blank."
    )
    onward = go("See the verdict", "primary", view="verdict", column=None, item=None)
    head = html.Div([lead(sentence, QUESTION), onward], className="data-head")
    return [head, notes(note for note in data.notes if note.warning)]


def _problem(page: Page, reading: Reading, form: Form) -> list[Component]:
    error = reading.error
    if not isinstance(error, Question):
        text = "This cannot be read yet. Your files and choices are kept."
        return [lead(text, QUESTION), notice(str(error), "error")]
    answers = [form.action(text, changes=changes) for text, changes in error.answers.items()]
    parts = [
        lead(error.question, "One question before the review"),
        panels.key(page, form) if isinstance(error, KeyNeeded) else None,
        html.Div(answers, className="row") if answers else None,
    ]
    return [html.Section(parts, className="panel stack question", role="alert")]


def _earlier(page: Page, form: Form) -> Component | None:
    other = page.store.earlier_choices(page.study.id) if form.choices == Choices() else None
    if other is None:
        return None
    # Who was excluded belongs to that study's examinees, not to its layout.
    saved = replace(other.choices, exclude_ids=()).to_json()
    if Choices.from_json(saved) == form.choices:
        return None
    text = f"The study “{other.name}” has the same columns."
    return notice(text, "info", form.action("Read it the same way", "small", choices=saved))


def _pair(*parts: Component | None) -> Component:
    return html.Div([part for part in parts if part is not None], className="data-pair")


def _preview(reading: Reading) -> Component | None:
    if reading.table is None:
        return None
    raw = table(
        raw_rows(reading.table, reading.roles, PREVIEW_ROWS),
        "The file's first rows",
        sortable=False,
    )
    raw_panel = panel(
        "In the file", raw, hint="The first rows, with the answers moved to the front."
    )
    if (data := reading.responses) is None:
        return _pair(raw_panel)
    codes = codes_of(data)[:PREVIEW_ROWS]
    ids = data.ids[:PREVIEW_ROWS] + np.where(data.included[:PREVIEW_ROWS], "", " (set aside)")
    signs = pd.DataFrame(np.column_stack([ids, SIGNS[codes]]))
    signs.columns = pd.Index(["Examinee", *data.item_names])
    classes = pd.DataFrame(np.column_stack([[""] * len(codes), CLASSES[codes]]))
    scored = table(signs, "The first examinees, as scored", sortable=False, classes=classes)
    legend = "   ".join(f"{SIGNS[state]} {STATES[state]}" for state in (1, 0, 2, 3, 4))
    return _pair(raw_panel, panel("As scored", scored, hint=legend.replace(" ", "\u00a0")))


def _map(data: Responses, theme: Theme) -> Component:
    rows = map_rows(data, MAP_ROWS)
    colors = DARK_MAP if theme.dark else LIGHT_MAP
    steps = [(edge / len(colors), c) for i, c in enumerate(colors) for edge in (i, i + 1)]
    cells = {"type": "heatmap", "z": codes_of(data)[rows].tolist(), "x0": 1, "hoverinfo": "skip"}
    cells |= {"zmin": -0.5, "zmax": len(colors) - 0.5, "colorscale": steps, "showscale": False}
    ticks = np.unique(np.linspace(0, len(data.items) - 1, 8).round().astype(int))
    figure = theme.figure(
        [cells],
        height=300,
        margin={"l": 36, "r": 24, "t": 4, "b": 56},
        xaxis={
            "title": {"text": "Item"},
            "tickvals": (ticks + 1).tolist(),
            "ticktext": [escape(data.item_names[tick], 16) for tick in ticks],
            "showgrid": False,
        },
        yaxis={
            "title": {"text": "Examinees"},
            "autorange": "reversed",
            "showticklabels": False,
            "ticks": "",
            "showgrid": False,
        },
    )
    counts = state_counts(data)
    legend = [
        html.Li(
            [
                html.I(style={"background": colors[state]}),
                f"{STATES[state].capitalize()} ",
                html.Strong(f"{counts[STATES[state]]:,}"),
            ]
        )
        for state in (1, 0, 2, 3, 4)
    ]
    some = (
        f"{len(rows)} examinees spread over the file"
        if len(rows) < data.included.sum()
        else "Examinees"
    )
    return panel(
        "Response map",
        html.Ul(legend, className="map-legend"),
        graph(figure, "response-map", "Every answer of each examinee shown"),
        hint=f"{some}, ordered by form and by how far they got. Running out of time shows as a "
        "staircase on the right.",
    )


def _assumptions(data: Responses | None, form: Form) -> Component | None:
    said = [html.Li(note.text) for note in (data.notes if data else ()) if not note.warning]
    undo = form.choices != Choices() and form.action("Undo all my choices", choices={})
    if not (said or undo):
        return None
    return panel("How it was read", html.Ul(said, className="assumed"), html.Div(undo or None))
