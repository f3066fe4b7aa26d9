"""For checking a reading by eye: the first rows, raw and scored, and the response map."""

import numpy as np
import pandas as pd
from dash import html
from dash.development.base_component import Component

from speeddash.figures.theme import Theme, escape
from speeddash.memo import remembered
from speeddash.reading.preview import STATES, cell_states, map_rows, state_counts
from speeddash.responses import Responses
from speeddash.web.parts.cards import graph
from speeddash.web.parts.components import panel
from speeddash.web.parts.tables import table

ROWS, COLUMNS, MAP_ROWS = 8, 200, 240
LOOKS = {
    "right": ("1", "#4f8fcb", "#4f8fcb"),
    "partial credit": ("½", "#93b8dc", "#3d648e"),
    "wrong": ("0", "#d5e0ec", "#2b3a50"),
    "omitted": ("–", "#f2b632", "#ecd24a"),  # noqa: RUF001
    "not reached": ("·", "#b8330f", "#ff7a52"),
    "not presented": ("×", "#ffffff", "#171b23"),  # noqa: RUF001
    "excluded": ("∅", "#9aa0a8", "#6b7280"),
}
"""Each of `STATES`, in the legend's order: its sign, and its colours on light and on dark."""
USUAL = ("right", "wrong", "omitted", "not reached")
"""The legends name these even if no cell has them."""

_counts = remembered(state_counts)


def raw(first_rows: pd.DataFrame | None) -> Component | None:
    if first_rows is None:
        return None
    shown = table(first_rows.iloc[:, :COLUMNS], "The file's first rows", sortable=False)
    return panel("In the file", shown, hint="The first rows, with the answers moved to the front.")


def scored(data: Responses) -> Component | None:
    if not len(data.items):
        return None
    rows = np.arange(min(ROWS, len(data.ids)))
    states = np.array(STATES)[cell_states(data, rows)[:, :COLUMNS]]
    ids = data.ids[rows] + np.where(data.included[rows], "", " (set aside)")
    signs = pd.DataFrame(states).map(lambda state: LOOKS[state][0])
    classes = pd.DataFrame(states).map(lambda state: f"cell-{state.replace(' ', '-')}")
    signs.columns = pd.Index(_headings(data)[:COLUMNS])
    signs.insert(0, "Examinee", ids, allow_duplicates=True)
    classes.insert(0, "", "")
    shown = table(signs, "The first examinees, as scored", sortable=False, classes=classes)
    legend = [f"{LOOKS[state][0]} {state}" for state in LOOKS if state in (*USUAL, *states.flat)]
    hint = "\u2003".join(entry.replace(" ", "\u00a0") for entry in legend)
    return panel("As scored" + ", by position" * (len(data.orders) > 1), shown, hint=hint)


def _headings(data: Responses) -> list[str]:
    """For each position: its item where everyone had the same, and otherwise its number."""
    if len(data.orders) > 1:
        return [str(position + 1) for position in range(data.orders.shape[1])]
    return [data.item_names[item][:24] for item in data.orders[0]]


def response_map(data: Responses, theme: Theme) -> Component | None:
    if not len(data.items):
        return None
    rows, headings = map_rows(data, MAP_ROWS), _headings(data)
    color = {state: looks[2 if theme.dark else 1] for state, looks in LOOKS.items()}
    steps = [(edge / len(STATES), color[s]) for i, s in enumerate(STATES) for edge in (i, i + 1)]
    cells = {"type": "heatmap", "z": cell_states(data, rows).tolist(), "hoverinfo": "skip"}
    cells |= {"zmin": -0.5, "zmax": len(STATES) - 0.5, "colorscale": steps, "showscale": False}
    ticks = np.unique(np.linspace(0, len(headings) - 1, 8).round().astype(int)).tolist()
    figure = theme.figure(
        [cells],
        height=300,
        margin={"l": 36, "r": 24, "t": 4, "b": 56},
        xaxis={
            "title": {"text": "Position" if len(data.orders) > 1 else "Item"},
            "tickvals": ticks,
            "ticktext": [escape(headings[tick], 16) for tick in ticks],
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
    counts = _counts(data)
    legend = [
        html.Li(
            [
                html.I(style={"background": color[state]}),
                f"{state.capitalize()} ",
                html.Strong(f"{counts[state]:,}"),
            ]
        )
        for state in LOOKS
        if counts[state] or state in USUAL
    ]
    some = len(rows) < data.included.sum()
    who = f"{len(rows)} examinees spread over the file" if some else "Examinees"
    return panel(
        "Response map",
        html.Ul(legend, className="map-legend"),
        graph(figure, "response-map", "Every answer of each examinee shown"),
        hint=f"{who}, ordered by how far they got. Running out of time shows as a staircase on "
        "the right.",
    )
