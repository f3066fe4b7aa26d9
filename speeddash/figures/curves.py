"""The cumulative share of each group that ran out of time."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.arrays import Floats
from speeddash.conditions.curves import position_at
from speeddash.figures.lines import Line, band, line_chart, stroke
from speeddash.figures.panels import panel_chart
from speeddash.figures.theme import Spec, Style, Theme, tint
from speeddash.review.verdict import Tolerance

AXES = {"position": ("Position in the test", "d"), "share": ("Share of the test", ".0%")}
Y_TITLE = "Share who ran out of time"
MOST_POINTS = 5000
BLANK, GUESSED = "Left blank", "Guessed"


def curve_chart(
    theme: Theme,
    curve: pd.DataFrame,
    styles: dict[str, Style],
    axis: str = "position",
    tolerance: Tolerance | None = None,
    false_alarm: pd.DataFrame | None = None,
) -> Figure:
    """All groups of a `Curves.table` in one plot, under the tolerance that they should meet."""
    lines = _lines(_thinned(curve), styles, axis)
    extra, notes = [], []
    if tolerance is not None:
        extra = [_ceiling(theme, tolerance, axis, lines)]
        notes = [_ceiling_label(tolerance)]
    if false_alarm is not None:
        x, y = false_alarm[[axis, "affected"]].to_numpy(dtype=float).T
        lines.append(Line("False alarm", Style(theme.palette.muted, "dot"), x, y))
    title, ticks = AXES[axis]
    return line_chart(theme, lines, title, Y_TITLE, x_format=ticks, extra=extra, annotations=notes)


def split_chart(
    theme: Theme, curve: pd.DataFrame, styles: dict[str, Style], axis: str = "position"
) -> Figure:
    """A panel for each group, its curve filled with those who left blanks and those who guessed."""
    curve = _thinned(curve)
    blanks = [rows["not_reached"].to_numpy() for _, rows in curve.groupby("group", sort=False)]
    lines = _lines(curve, styles, axis)
    panels = {}
    for line, blank in zip(lines, blanks, strict=True):
        color = line.style.color
        panels[line.label] = [
            *([band(line, 0.14)] if line.banded else []),
            _area(line, BLANK, blank, 0) | {"fill": "tozeroy", "fillcolor": tint(color, 0.8)},
            _area(line, GUESSED, line.y - blank, blank)
            | {"fill": "tonexty", "fillpattern": _hatch(color)},
            stroke(theme, line) | {"showlegend": False},
        ]
    key = lines[0].style.color if len(lines) == 1 else theme.palette.muted
    panels[lines[0].label] += _key(key, lines[0].banded)
    top = max(curve[["affected", "affected_high"]].max().max(), 0.05)
    title, ticks = AXES[axis]
    x_range = [curve[axis].min(), curve[axis].max()]
    return panel_chart(
        theme,
        dict(panels),
        {"title": {"text": title}, "range": x_range, "tickformat": ticks, "showgrid": False},
        {"title": {"text": Y_TITLE}, "range": [0, 1.05 * top], "tickformat": ".1~%"},
        {line.label: line.style.color for line in lines},
        showlegend=True,
    )


def _thinned(curve: pd.DataFrame) -> pd.DataFrame:
    """Every so many positions, and both ends, where there would be too many points to send."""
    step, position = -(-len(curve) // MOST_POINTS), curve["position"]
    return curve[((position - 1) % step == 0) | (curve["share"] == 1)]


def _lines(curve: pd.DataFrame, styles: dict[str, Style], axis: str) -> list[Line]:
    numbers = curve[[axis, "affected", "affected_low", "affected_high"]].to_numpy(dtype=float)
    rows = curve.groupby("group", sort=False).indices
    return [
        Line(label, styles[label], *numbers[rows[label]].T) for label in curve["group"].unique()
    ]


def _ceiling(theme: Theme, tolerance: Tolerance, axis: str, lines: Iterable[Line]) -> Spec:
    """Curves only rise, so meeting the tolerance at its two places is staying under this step."""
    early, late, at = tolerance.early, tolerance.last, tolerance.at
    x, y = [], []
    for start, end in sorted({(line.x[0], line.x[-1]) for line in lines}):
        bend = float(position_at(at, end)) if axis == "position" else at
        x += [start, bend, bend, end, np.nan]
        y += [early, early, late, late, np.nan]
    dot = 0.55 * theme.font_size
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "x": np.array(x),
        "y": np.array(y),
        "line": {"color": tint(theme.palette.muted, 0.7), "width": 1.5},
        "marker": {
            "size": [0, dot, 0, dot, 0] * (len(x) // 5),
            "symbol": "diamond",
            "color": theme.palette.ink,
            "opacity": 1,
        },
        "cliponaxis": False,
        "hovertemplate": "Tolerance: %{y:.1~%}<extra></extra>",
    }


def _ceiling_label(tolerance: Tolerance) -> Spec:
    return {
        "text": f"◆ Tolerance: {tolerance}",
        "xref": "paper",
        "yref": "paper",
        "x": 0,
        "y": 1,
        "xanchor": "left",
        "yanchor": "bottom",
    }


def _area(line: Line, name: str, share: Floats, base: Floats | float) -> Spec:
    return {
        "type": "scatter",
        "mode": "none",
        "x": line.x.astype(np.float32),
        "y": (base + share).astype(np.float32),
        "customdata": share.astype(np.float32),
        "showlegend": False,
        "hovertemplate": f"{name}: %{{customdata:.1%}}<extra></extra>",
    }


def _hatch(color: str) -> Spec:
    return {"shape": "/", "fgcolor": color, "bgcolor": tint(color, 0.1), "solidity": 0.22}


def _key(color: str, banded: bool) -> list[Spec]:
    """Empty bars, whose swatches make the legend."""
    fills = {BLANK: {"color": tint(color, 0.8)}, GUESSED: {"pattern": _hatch(color)}}
    if banded:
        fills["95% interval of the total"] = {"color": tint(color, 0.2)}
    return [
        {"type": "bar", "x": [None], "y": [None], "name": name, "marker": fill}
        for name, fill in fills.items()
    ]
