"""Estimates as dots, with their intervals as whiskers."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.figures.labels import fitted
from speeddash.figures.lines import span
from speeddash.figures.theme import Spec, Style, Theme

SLIDE_ROWS = 12


def interval_chart(
    theme: Theme,
    rows: pd.DataFrame,
    styles: dict[str, Style] | None,
    title: str,
    percent: bool = False,
    reference: float | None = 0.0,
) -> Figure:
    """One line for each `label` of `rows`, with its `value`, `low` and `high`.

    With a `series` column, each label has a dot for each series and `styles` is looked up by
    series; otherwise by label. A slide has room for the first `SLIDE_ROWS` labels.
    """
    labels = list(dict.fromkeys(rows["label"]))
    if theme.large and len(labels) > SLIDE_ROWS:
        title += f" (first {SLIDE_ROWS} of {len(labels)})"
        labels = labels[:SLIDE_ROWS]
    rows = rows[rows["label"].isin(labels)]
    kind = "series" if "series" in rows else "label"
    names = list(dict.fromkeys(rows[kind]))
    dots = len(names) if kind == "series" else 1
    line = pd.Index(labels).get_indexer(pd.Index(rows["label"]))
    figures = rows[["value", "low", "high"]].to_numpy(dtype=float)
    traces = []
    for place, (name, text) in enumerate(zip(names, fitted(names, 40), strict=True)):
        own = (rows[kind] == name).to_numpy()
        style = (styles or {}).get(name) or theme.style(place if dots > 1 else 0)
        dodge = 0.7 * (place - (dots - 1) / 2) / dots if dots > 1 else 0
        traces.append(
            _dots(theme, figures[own], line[own] + dodge, style, percent) | {"name": text}
        )
    shapes = [] if reference is None else [_reference(theme, reference)]
    return theme.figure(
        traces,
        height=max(220, 130 + len(labels) * max(42 if len(labels) <= 20 else 26, 14 * dots)),
        xaxis={"title": {"text": title}, "tickformat": ".1~%" if percent else "", "nticks": 9}
        | {
            "range": span(
                [figures.ravel(), [np.nan if reference is None else reference]], 0.04, 0.04
            )
        },
        yaxis={
            "tickvals": list(range(len(labels))),
            "ticktext": fitted(
                labels,
                16 if theme.narrow else 42,
                2 if len(labels) <= (6 if theme.large else 20) else 1,
            ),
            "tickfont": {"color": theme.palette.ink},
            "range": [len(labels) - 0.5, -0.5],
            "fixedrange": True,
            "showgrid": dots == 1,
        },
        shapes=shapes,
        showlegend=kind == "series",
    )


def _dots(theme: Theme, figures: np.ndarray, y: np.ndarray, style: Style, percent: bool) -> Spec:
    value, low, high = figures.T
    number = ".1%" if percent else ".2f"
    hover = [
        f"{mid:{number}}" + ("" if np.isnan(lo) else f" ({lo:{number}} to {hi:{number}})")
        for mid, lo, hi in figures
    ]
    return {
        "type": "scatter",
        "mode": "markers",
        "x": value,
        "y": y,
        "marker": {"color": style.color, "symbol": style.symbol, "size": 0.85 * theme.font_size},
        "error_x": {
            "array": np.nan_to_num(high - value),
            "arrayminus": np.nan_to_num(value - low),
            "color": style.color,
            "thickness": theme.line_width,
            "width": 0,
        },
        "hovertext": hover,
        "hoverinfo": "text+name",
    }


def _reference(theme: Theme, x: float) -> Spec:
    line = {"color": theme.palette.muted, "width": 1.5}
    place = {"x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "line", "line": line, "layer": "below", **place}
