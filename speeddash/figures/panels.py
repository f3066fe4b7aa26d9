"""Small multiples: one panel for each group, on shared scales."""

from collections.abc import Mapping, Sequence
from math import ceil, sqrt
from typing import Any

from plotly.graph_objects import Figure

from speeddash.conditions.groups import EVERYONE
from speeddash.figures.labels import fitted
from speeddash.figures.theme import Spec, Theme, escape

MOST_PANELS = 16
"""Past this many, one plot that picks out the highest lines is easier to read."""
ONE_ROW = 400
"""The height in pixels, which leaves room for a sentence and controls on a screen of 720."""


def panel_chart(
    theme: Theme,
    panels: Mapping[str, Sequence[Spec]],
    x_axis: Spec,
    y_axis: Spec,
    colors: Mapping[str, str] | None = None,
    captions: Mapping[str, str] | None = None,
    **layout: Any,
) -> Figure:
    """Each group's traces under its label and caption. The axes need a `title` and a `range`.

    With `showlegend`, the legend names each kind of trace once.
    """
    labels, size = list(panels), theme.font_size
    columns = _columns(len(labels), theme)
    rows = ceil(len(labels) / columns)
    titles = headings(labels, captions or {}, _characters(theme) // columns)
    legend_lines = (3.5 if theme.narrow else 1) * bool(layout.get("showlegend"))
    above = 0.6 + 1.6 * any(titles) + 1.8 * legend_lines
    margin = {"l": 5.5 * size, "r": 1.5 * size, "t": above * size, "b": 3.8 * size}
    height = (
        460 if theme.large else max(ONE_ROW, round(margin["t"] + margin["b"]) + _high(theme) * rows)
    )
    x_gap, y_gap = 0.14 / max(columns, 3), 2 * size / (height - margin["t"] - margin["b"])
    wide, high = (1 + x_gap) / columns, (1 + y_gap) / rows
    traces, notes = [], _axis_titles(theme, x_axis["title"]["text"], y_axis["title"]["text"])
    shared = {"title": {"text": ""}, "fixedrange": True, "automargin": False}
    named = set()
    for place, (label, title) in enumerate(zip(labels, titles, strict=True)):
        row, column = divmod(place, columns)
        n = str(place + 1) if place else ""
        left, top = column * wide, 1 - row * high
        layout[f"xaxis{n}"] = (x_axis | shared) | {
            "domain": [left, min(left + wide - x_gap, 1)],
            "anchor": f"y{n}",
            "showticklabels": place + columns >= len(labels),
            "nticks": 4
            if theme.narrow
            else {1: 9, 2: 6}.get(columns, 4 if theme.large or rows == 1 else 3),
            "tickangle": 0,
        }
        layout[f"yaxis{n}"] = (y_axis | shared) | {
            "domain": [max(top - high + y_gap, 0), top],
            "anchor": f"x{n}",
            "showticklabels": column == 0,
            "nticks": 7 if rows == 1 else 4 if rows == 2 else 3,
        }
        for trace in panels[label]:
            where: Spec = {"xaxis": f"x{n}", "yaxis": f"y{n}"}
            if trace.get("name") in named:
                where["showlegend"] = False
            elif trace.get("showlegend", True):
                named.add(trace.get("name"))
            traces.append(trace | where)
        font = {"color": (colors or {}).get(label, theme.palette.ink), "weight": 600}
        if title:
            notes.append(_note(title, left, top, xanchor="left", yanchor="bottom", font=font))
    legend = {"yref": "container", "y": 1, "yanchor": "top"}
    return theme.figure(traces, height, annotations=notes, margin=margin, legend=legend, **layout)


def headings(labels: Sequence[str], captions: Mapping[str, str], width: int) -> list[str]:
    """Each panel's label and caption in `width` characters. Everyone, alone, needs no label."""
    if list(labels) == [EVERYONE]:
        return [escape(captions.get(EVERYONE, ""))]
    ends = [f": {captions[label]}" if captions.get(label) else "" for label in labels]
    names = fitted(labels, max(width - max(map(len, ends)), 6))
    return [name + escape(end) for name, end in zip(names, ends, strict=True)]


def _characters(theme: Theme) -> int:
    """That fit across the chart."""
    return 32 if theme.narrow else 96


def _high(theme: Theme) -> int:
    """The pixels of one row of panels."""
    return 150 if theme.narrow else 120


def _columns(panels: int, theme: Theme) -> int:
    """A page can grow downwards. A slide cannot, so it takes more columns."""
    if theme.narrow:
        return 1
    if panels <= 12:
        return {4: 2, 7: 4, 8: 4, 10: 4, 11: 4, 12: 4}.get(panels, min(panels, 3))
    return ceil(sqrt(2 * panels)) if theme.large else 5


def _axis_titles(theme: Theme, x_title: str, y_title: str) -> list[Spec]:
    size, font = theme.font_size, {"color": theme.palette.muted}
    across = {"xanchor": "center", "yanchor": "top", "yshift": -2 * size}
    up = {"xanchor": "right", "yanchor": "middle", "xshift": -3.6 * size, "textangle": -90}
    return [_note(x_title, 0.5, 0, font=font, **across), _note(y_title, 0, 0.5, font=font, **up)]


def _note(text: str, x: float, y: float, **more: Any) -> Spec:
    return {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", **more}
