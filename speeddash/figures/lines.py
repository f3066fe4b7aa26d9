"""One line for each group, with its band, labelled at its end."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from plotly.graph_objects import Figure

from speeddash.arrays import Floats
from speeddash.figures.labels import fitted, pixels, spread
from speeddash.figures.theme import Spec, Style, Theme, escape, tint

MOST_LINES = 4
"""More lines than this tangle, so each gets a panel."""
MOST_LABELS = 12
"""With more lines than this, only the few that end highest keep their colour and label."""
PLOT_HEIGHT = 340


@dataclass(frozen=True, eq=False)
class Line:
    label: str
    style: Style
    x: Floats
    y: Floats
    low: Floats | None = None
    high: Floats | None = None

    @property
    def banded(self) -> bool:
        return self.high is not None and not np.isnan(self.high).all()

    @property
    def end(self) -> tuple[float, float]:
        last = np.flatnonzero(~np.isnan(self.y))[-1]
        return float(self.x[last]), float(self.y[last])


def line_chart(
    theme: Theme,
    lines: Sequence[Line],
    x_title: str,
    y_title: str,
    *,
    x_format: str = "",
    y_format: str = ".1~%",
    x_from: float | None = None,
    extra: Sequence[Spec] = (),
) -> Figure:
    """`extra` traces, such as a tolerance, are drawn over the bands and named in a legend."""
    lines = [line for line in lines if not np.isnan(line.y).all()]
    named, rest = lines, []
    if len(lines) > MOST_LABELS:
        ranked = sorted(lines, key=lambda line: -line.end[1])
        named, rest = ranked[:5], ranked[5:]
    banded = [line for line in named if line.banded]
    ys = [line.y for line in lines] + [y for line in banded for y in (line.low, line.high)]
    x_range = span([line.x for line in lines] + [trace["x"] for trace in extra], 0, 0.008)
    if x_from is not None:
        x_range[0] = x_from
    y_range = span([*ys, *(trace["y"] for trace in extra), [0]], 0.01, 0.06)
    faint = {"line": {"color": tint(theme.palette.muted, 0.35), "width": 1}}
    unlisted = {"showlegend": False}
    traces = [
        *(stroke(theme, line, y_format) | faint | unlisted for line in rest),
        *(band(line, min(0.5 / len(banded), 0.18)) for line in banded),
        *extra,
        *(stroke(theme, line, y_format) | unlisted for line in named),
    ]
    labels, leaders, room = _end_labels(theme, named, x_range, y_range)
    if rest:
        x_title += f" (grey: {len(rest)} more groups)"
    axis = {"fixedrange": True, "nticks": 5 if theme.narrow else 9}
    return theme.figure(
        traces,
        xaxis=axis
        | {"title": {"text": x_title}, "range": x_range, "tickformat": x_format, "showgrid": False},
        yaxis=axis
        | {"title": {"text": y_title}, "range": y_range, "tickformat": y_format}
        | {"zeroline": True, "zerolinecolor": tint(theme.palette.muted, 0.6)},
        annotations=labels,
        showlegend=bool(extra),
        shapes=leaders,
        legend={"y": 1, "yanchor": "top"},
        margin={"r": room, "t": theme.font_size},
    )


def stroke(theme: Theme, line: Line, y_format: str = ".1~%") -> Spec:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": escape(line.label),
        "x": np.asarray(line.x, dtype=np.float32),
        "y": np.asarray(line.y, dtype=np.float32),
        "line": _pen(theme, line.style),
        "hovertemplate": f"%{{fullData.name}}<br>%{{y:{y_format}}} at %{{x}}<extra></extra>",
    }


def band(line: Line, opacity: float = 0.18) -> Spec:
    x, low, high = np.array([line.x, line.low, line.high], dtype=np.float32)
    known = ~np.isnan(low + high)
    return {
        "type": "scatter",
        "mode": "none",
        "x": np.concatenate([x[known], x[known][::-1]]),
        "y": np.concatenate([high[known], low[known][::-1]]),
        "fill": "toself",
        "fillcolor": tint(line.style.color, opacity),
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _pen(theme: Theme, style: Style) -> Spec:
    return {"color": style.color, "dash": style.dash, "width": theme.line_width}


def span(parts: list, below: float, above: float) -> list[float]:
    """An axis that holds all the values, with these shares of their width to spare."""
    values = np.concatenate(parts, dtype=float)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    width = high - low or 0.1
    return [low - below * width, low + (1 + above) * width]


def _label_box(theme: Theme, count: int) -> tuple[int, int]:
    """The characters and the lines that each of so many labels may take."""
    if theme.narrow:
        return 11, 2 if count <= 6 else 1
    return (20, 2) if count <= 6 else (32, 1)


def _end_labels(
    theme: Theme, lines: Sequence[Line], x_range: list[float], y_range: list[float]
) -> tuple[list[Spec], list[Spec], float]:
    """Labels in the right margin, a hairline from each line's end, and the margin's width."""
    texts = fitted([line.label for line in lines], *_label_box(theme, len(lines)))
    width, height = np.max([pixels(theme, text) for text in texts], axis=0)
    ends = np.array([line.end for line in lines])
    x, y = np.interp(ends[:, 0], x_range, [0, 1]), np.interp(ends[:, 1], y_range, [0, 1])
    # Where groups share a colour, the label also shows the line style that tells them apart.
    sample = 2.6 * theme.font_size * (len({line.style.color for line in lines}) < len(lines))
    labels, leaders = [], []
    for line, text, x0, y0, y1 in zip(
        lines, texts, x, y, spread(y, height / PLOT_HEIGHT), strict=True
    ):
        color = line.style.color
        paper: Spec = {"xref": "paper", "yref": "paper"}
        labels.append(
            paper
            | {"x": 1.03, "y": y1, "xanchor": "left", "yanchor": "middle", "align": "left"}
            | {"text": text, "hovertext": escape(line.label), "font": {"color": color}}
            | {"xshift": sample}
        )
        path = f"M{x0:.4f},{y0:.4f}L1,{y0:.4f}L1.027,{y1:.4f}"
        hairline = {"color": tint(color, 0.55), "width": 1}
        leaders.append(paper | {"type": "path", "path": path, "line": hairline, "layer": "below"})
        if sample:
            place = {"xsizemode": "pixel", "xanchor": 1.03, "x0": 0, "x1": sample - 4}
            look = {"type": "line", "line": _pen(theme, line.style), "y0": y1, "y1": y1}
            leaders.append(paper | place | look)
    return labels, leaders, float(width) + sample + 3 * theme.font_size
