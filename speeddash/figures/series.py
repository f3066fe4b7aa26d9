"""Lines for groups, and for the subgroups or the measures within each group."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.graph_objects import Figure

from speeddash.figures.labels import fitted
from speeddash.figures.lines import MOST_LINES, Line, band, line_chart, span, stroke
from speeddash.figures.panels import MOST_PANELS, panel_chart
from speeddash.figures.theme import Spec, Theme, tint


def series_chart(
    theme: Theme,
    lines: Mapping[str, Sequence[Line]],
    x_title: str,
    y_title: str,
    colors: Mapping[str, str],
    *,
    x_format: str = "d",
    y_format: str = ".1~%",
) -> Figure:
    """Each group's `lines`: in one plot while they are few, and else in a panel for each group."""
    everything = [line for own in lines.values() for line in own]
    single = len(everything) == len(lines)
    # Labels at the lines' ends need more width than a legend.
    labelled = not MOST_LINES < len(lines) <= MOST_PANELS if single else len(lines) == 1
    if labelled and (single or not theme.narrow):
        return line_chart(theme, everything, x_title, y_title, x_format=x_format, y_format=y_format)
    names = legend_names(everything)
    panels = {
        label: [band(line) for line in own if line.banded and single]
        + [stroke(theme, line, y_format) | names[line.label] for line in own]
        for label, own in lines.items()
    }
    ys = [
        y for line in everything for y in (line.y, line.high if single else None) if y is not None
    ]
    x_axis = {"range": span([line.x for line in everything], 0, 0.01), "showgrid": False}
    y_axis: Spec = {"range": span([*ys, np.zeros(1)], 0, 0.06), "tickformat": y_format}
    y_axis |= {"zeroline": True, "zerolinecolor": tint(theme.palette.muted, 0.6)}
    return panel_chart(
        theme,
        panels,
        {"title": {"text": x_title}, "tickformat": x_format} | x_axis,
        {"title": {"text": y_title}} | y_axis,
        colors,
        showlegend=not single,
    )


def legend_names(lines: Sequence[Line]) -> dict[str, Spec]:
    """For each label, the name of its trace, short enough for a legend."""
    labels = list(dict.fromkeys(line.label for line in lines))
    return {label: {"name": name} for label, name in zip(labels, fitted(labels, 32), strict=True)}
