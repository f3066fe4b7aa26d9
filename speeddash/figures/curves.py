"""The cumulative share of each group that ran out of time."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.conditions.curves import position_at
from speeddash.figures.layers import layers, shows_giving_up
from speeddash.figures.lines import MOST_LINES, Line, line_chart, stroke
from speeddash.figures.panels import MOST_PANELS, panel_chart
from speeddash.figures.theme import Spec, Style, Theme, tint
from speeddash.review.verdict import Tolerance

AXES = {"position": ("Position in the test", "d"), "share": ("Share of the test", ".0%")}
Y_TITLE = "Share who ran out of time"
MOST_POINTS = 5000
FLAT = 0.02
"""The start of the test is left off the chart while every curve is under this share."""
LATEST_START = 0.6
"""As a share of the test: the chart always shows the rest."""


def curve_chart(
    theme: Theme,
    curve: pd.DataFrame,
    styles: dict[str, Style],
    axis: str = "position",
    tolerance: Tolerance | None = None,
    false_alarm: pd.DataFrame | None = None,
) -> Figure:
    """All groups of a `Curves.table`, under the tolerance that they should meet.

    A few groups share one plot. One group, or more than a few, are drawn by `split_chart`.
    """
    if is_split(curve):
        return split_chart(theme, curve, styles, axis, tolerance, false_alarm)
    lines = [_line(label, rows, styles, axis) for label, rows in _groups(curve)]
    extra = [] if tolerance is None else [_ceiling(theme, tolerance, axis, lines)]
    if false_alarm is not None:
        lines.append(_alarm(theme, false_alarm, axis))
    title, ticks = AXES[axis]
    start = _start(curve, axis, tolerance)
    return line_chart(theme, lines, title, Y_TITLE, x_format=ticks, x_from=start, extra=extra)


def is_split(curve: pd.DataFrame) -> bool:
    """Whether `curve_chart` already shows how each group ran out of time."""
    groups = curve["group"].nunique()
    return groups == 1 or MOST_LINES < groups <= MOST_PANELS


def split_chart(
    theme: Theme,
    curve: pd.DataFrame,
    styles: dict[str, Style],
    axis: str = "position",
    tolerance: Tolerance | None = None,
    false_alarm: pd.DataFrame | None = None,
) -> Figure:
    """A panel for each group, its curve filled with those who left blanks, guessed and hurried."""
    panels = {}
    for label, rows in _groups(curve):
        line = _line(label, rows, styles, axis)
        panels[label] = layers(theme, line, rows, curve)
        if tolerance is not None:
            panels[label].append(_ceiling(theme, tolerance, axis, [line]))
        if false_alarm is not None:
            panels[label].append(stroke(theme, _alarm(theme, false_alarm, axis)))
    top = np.nanmax(np.concatenate([one["y"] for traces in panels.values() for one in traces]))
    start, end = _start(curve, axis, tolerance), curve[axis].max()
    title, ticks = AXES[axis]
    y_title = "Share of examinees" if shows_giving_up(curve) else Y_TITLE
    x_range = [start, end + 0.01 * (end - start)]
    return panel_chart(
        theme,
        panels,
        {"title": {"text": title}, "range": x_range, "tickformat": ticks, "showgrid": False},
        {"title": {"text": y_title}, "range": [0, 1.05 * max(top, 0.05)], "tickformat": ".1~%"},
        {label: styles[label].color for label in panels},
        showlegend=True,
    )


def _groups(curve: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """Each group's rows: every so many, and both ends, where there would be too many to send."""
    step, position = -(-len(curve) // MOST_POINTS), curve["position"]
    kept = curve[((position - 1) % step == 0) | (curve["share"] == 1)]
    return [(str(label), rows) for label, rows in kept.groupby("group", sort=False)]


def _line(label: str, rows: pd.DataFrame, styles: dict[str, Style], axis: str) -> Line:
    columns = (axis, "affected", "affected_low", "affected_high")
    return Line(label, styles[label], *(rows[name].to_numpy(dtype=float) for name in columns))


def _alarm(theme: Theme, curve: pd.DataFrame, axis: str) -> Line:
    x, y = curve[[axis, "affected"]].to_numpy(dtype=float).T
    return Line("False alarm", Style(theme.palette.muted, "dot"), x, y)


def _start(curve: pd.DataFrame, axis: str, tolerance: Tolerance | None) -> float:
    """A little before the first curve rises, and before the tolerance's first checkpoint."""
    risen = curve.filter(["affected", "gave_up"]).max(axis="columns") >= FLAT
    latest = min(LATEST_START, tolerance.at - 0.1) if tolerance else LATEST_START
    first = curve[axis][risen | (curve["share"] >= latest)].min()
    return float(max(first - 0.04 * curve[axis].max(), curve[axis].min()))


def _ceiling(theme: Theme, tolerance: Tolerance, axis: str, lines: Iterable[Line]) -> Spec:
    """Curves only rise, so meeting the tolerance at its two places is staying under this step."""
    early, late, at = tolerance.early, tolerance.last, tolerance.at
    x, y = [], []
    for start, end in sorted({(line.x[0], line.x[-1]) for line in lines}):
        bend = float(position_at(at, end)) if axis == "position" else at
        x += [start, bend, bend, end, np.nan]
        y += [early, early, late, late, np.nan]
    dot = 0.5 * theme.font_size
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": "Tolerance",
        "showlegend": True,
        "x": np.array(x),
        "y": np.array(y),
        "line": {"color": tint(theme.palette.ink, 0.6), "width": 1.5},
        "marker": {
            "size": [0, dot, 0, dot, 0] * (len(x) // 5),
            "symbol": "diamond",
            "color": theme.palette.ink,
            "opacity": 1,
        },
        "cliponaxis": False,
        "hovertemplate": "Tolerance: %{y:.1~%}<extra></extra>",
    }
