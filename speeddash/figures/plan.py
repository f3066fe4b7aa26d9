"""The projected share out of time by limit, over the conditions that examinees sat."""

import numpy as np
from plotly.graph_objects import Figure

from speeddash.arrays import Floats
from speeddash.figures.lines import Line, band, stroke
from speeddash.figures.panels import panel_chart
from speeddash.figures.theme import SYMBOLS, Spec, Theme, tint
from speeddash.review.planner import Option, Plan
from speeddash.review.verdict import place


def plan_chart(theme: Theme, plan: Plan, name: str, y_title: str) -> Figure:
    """A panel for each checkpoint of the tolerance. `name` labels the projection."""
    limits = [option.minutes for option in (*plan.line, *plan.observed)]
    pad = 0.03 * (max(limits) - min(limits))
    span = [min(limits) - pad, max(limits) + pad]
    checks = [check for option in (*plan.line, *plan.observed) for check in option.checks]
    top = np.nanmax([(check.affected, check.high, check.tolerance, 0.05) for check in checks])
    panels: dict[str, list[Spec]] = {}
    for index, check in enumerate(plan.chosen.checks):
        line = Line(name, theme.style(0), *_figures(plan.line, index))
        traces = [
            *([band(line)] if line.banded else []),
            stroke(theme, line),
            _rule(theme, span, check.tolerance),
            *_observed(theme, plan, index, pad / 2),
            _chosen(theme, plan.chosen, index),
        ]
        panels[place(check.share).capitalize()] = traces
    return panel_chart(
        theme,
        panels,
        {"title": {"text": "Minutes allowed"}, "range": span, "showgrid": False},
        {"title": {"text": y_title}, "range": [0, 1.05 * top], "tickformat": ".1~%"},
        showlegend=True,
    )


def _figures(options: tuple[Option, ...], index: int) -> Floats:
    """Rows of minutes, the share affected, and its low and high limits."""
    checks = [(option.minutes, option.checks[index]) for option in options]
    return np.array([(at, check.affected, check.low, check.high) for at, check in checks]).T


def _rule(theme: Theme, span: list[float], share: float) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": "Tolerance",
        "x": span,
        "y": [share, share],
        "line": {"color": theme.palette.muted, "width": 1.5, "dash": "dash"},
        "hoverinfo": "skip",
    }


def _observed(theme: Theme, plan: Plan, index: int, dodge: float) -> list[Spec]:
    """The lengths nearest to the chosen one. Others than it are hollow, and set to one side."""
    lengths = {option.items for option in plan.observed}
    nearest = sorted(sorted(lengths, key=lambda items: abs(items - plan.chosen.items))[:3])
    middle = nearest.index(plan.chosen.items) if plan.chosen.items in nearest else len(nearest) // 2
    traces = []
    for order, items in enumerate(nearest):
        own = tuple(option for option in plan.observed if option.items == items)
        minutes, share, low, high = _figures(own, index)
        same = items == plan.chosen.items
        color = theme.palette.ink if same else theme.palette.muted
        marker = {"symbol": SYMBOLS[order] + ("" if same else "-open"), "color": color}
        whiskers = {"array": np.nan_to_num(high - share), "arrayminus": np.nan_to_num(share - low)}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"Tested: {items} items" if len(lengths) > 1 or not same else "Tested",
                "x": minutes + dodge * (order - middle),
                "y": share,
                "customdata": minutes,
                "marker": marker | {"size": 0.7 * theme.font_size},
                "error_y": whiskers | {"color": tint(color, 0.6), "thickness": 1.5, "width": 0},
                "cliponaxis": False,
                "hovertemplate": "%{y:.1%} at %{customdata} minutes",
            }
        )
    return traces


def _chosen(theme: Theme, option: Option, index: int) -> Spec:
    ring = {"color": theme.palette.groups[1], "symbol": "circle-open", "line": {"width": 3}}
    return {
        "type": "scatter",
        "mode": "markers",
        "showlegend": False,
        "x": [option.minutes],
        "y": [option.checks[index].affected],
        "marker": ring | {"size": 1.3 * theme.font_size},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
