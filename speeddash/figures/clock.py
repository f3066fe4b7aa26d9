"""Time against the limit: what each group used, and how one examinee spent theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from plotly.graph_objects import Figure

from speeddash.figures.lines import Line, band, line_chart, stroke
from speeddash.figures.panels import panel_chart
from speeddash.figures.series import legend_names
from speeddash.figures.theme import Spec, Theme, tint
from speeddash.review.pace.used import NEAR


def used_chart(
    theme: Theme,
    histograms: Mapping[str, Sequence[Line]],
    limits: Mapping[str, Sequence[float]],
    colors: Mapping[str, str],
    captions: Mapping[str, str],
    x_title: str,
) -> Figure:
    """A panel for each group, with the last 5% of each of its `limits` marked.

    A histogram has the edges of its bins as `x`, and so one `y` fewer. One that stands alone is
    filled, and several are outlines.
    """
    everything = [line for own in histograms.values() for line in own]
    top, names = 1.08 * max(line.y.max() for line in everything), legend_names(everything)
    panels = {}
    for label, own in histograms.items():
        traces = [trace for limit in limits[label] for trace in _ending(theme, limit, top)]
        for line in own:
            steps = replace(line, x=line.x.repeat(2), y=np.r_[0, line.y.repeat(2), 0])
            outline = stroke(theme, steps) | names[line.label]
            outline["hovertemplate"] = "%{y:.1%} near %{x:.1f} minutes<extra></extra>"
            if len(everything) == len(histograms):
                traces.append(band(replace(steps, low=0 * steps.y, high=steps.y), 0.55))
                outline |= {"line": {"color": line.style.color, "width": 1}, "showlegend": False}
            traces.append(outline)
        panels[label] = traces
    end = max(line.x[-1] for line in everything)
    return panel_chart(
        theme,
        panels,
        {"title": {"text": x_title}, "range": [0, 1.01 * end], "showgrid": False},
        {"title": {"text": "Share of examinees"}, "range": [0, top], "tickformat": ".1~%"},
        colors,
        captions,
        showlegend=any(limits.values()) or len(everything) > len(histograms),
    )


def own_pace_chart(theme: Theme, lines: Sequence[Line], limit: float) -> Figure:
    """Minutes gone by each position, under the limit if it is known."""
    ends = np.array([0, max(line.x[-1] for line in lines)])
    rule = [] if np.isnan(limit) else [_limit(theme, ends, np.full(2, limit))]
    titles = "Position in the test", "Minutes gone"
    return line_chart(theme, lines, *titles, x_format="d", y_format=".1~f", extra=rule)


def _ending(theme: Theme, limit: float, top: float) -> list[Spec]:
    stretch = {
        "type": "scatter",
        "mode": "none",
        "name": f"Last {1 - NEAR:.0%} of the time",
        "x": limit * np.array([NEAR, NEAR, 1, 1]),
        "y": top * np.array([0, 1, 1, 0]),
        "fill": "toself",
        "fillcolor": tint(theme.palette.kinds[2], 0.4),
        "hoverinfo": "skip",
    }
    return [stretch, _limit(theme, np.full(2, limit), np.array([0, top]))]


def _limit(theme: Theme, x: np.ndarray, y: np.ndarray) -> Spec:
    line = {"color": theme.palette.ink, "width": 1.5}
    look = {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip"}
    return look | {"name": "The limit", "x": x, "y": y}
