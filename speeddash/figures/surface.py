"""How each group is spread over a place in the test and a trait: in 3-D, or as contours."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from plotly.graph_objects import Figure
from scipy.ndimage import gaussian_filter1d

from speeddash.arrays import Floats
from speeddash.figures.panels import panel_chart
from speeddash.figures.scenes import MOST_TOGETHER, scenes
from speeddash.figures.theme import Spec, Theme, escape, tint

MOST_POINTS = 60_000
"""In all the surfaces of a chart together."""
SMOOTHING = 0.035
"""The standard deviation of the smoothing along the test, as a share of its length."""
FLOOR = 0.03
"""The start of the test is cropped while it holds less than this part of every surface."""
MARGIN = 0.2
"""Beside contours, the room for each margin, as a share of the axis."""
PER = 1000
"""Heights are counts in so many examinees: a percent would be taken for the share out of time."""


@dataclass(frozen=True, eq=False)
class Surface:
    x: Floats
    y: Floats
    density: Floats
    """(x, y) share of the group in each cell of the grid."""
    caption: str = ""
    """A few words after the group's name, such as the share that the whole surface stands for."""


def surface_chart(
    theme: Theme,
    surfaces: dict[str, Surface],
    x_title: str,
    y_title: str,
    contours: bool = False,
    z_title: str = "Examinees",
    colors: dict[str, str] | None = None,
    last: int | None = None,
) -> Figure:
    """Every group on the same three scales, smoothed, with its totals along both edges.

    `last` is the position of the last item, which gets a tick. Those who reached it are a ridge
    that smoothing leaves alone. A narrow screen has contours, and so has a slide with many groups.
    """
    surfaces = _prepared(surfaces, last)
    x = np.concatenate([surface.x for surface in surfaces.values()])
    y = np.concatenate([surface.y for surface in surfaces.values()])
    # Without a least height, a surface of next to nobody would be blown up into mountains.
    top, tick = _round_up(max(*(surface.density.max() for surface in surfaces.values()), 1))
    across = 6 if len(surfaces) == 1 else 4
    x_axis = _axis(x_title, x.min(), max(x.max(), last or 0), across, end=last)
    y_axis = _axis(y_title, y.min(), y.max(), 4)
    height = f"{z_title} in {PER:,}"
    hover = f"{x_title}: %{{x}}<br>{y_title}: %{{y:.1f}}<br>{height}: %{{z:.1f}}<extra></extra>"
    traces = {
        label: {
            "name": escape(label),
            "x": surface.x.astype(np.float32),
            "y": surface.y.astype(np.float32),
            "z": np.ascontiguousarray(surface.density.T, dtype=np.float32),
            "coloraxis": "coloraxis",
            "hovertemplate": hover,
        }
        for label, surface in surfaces.items()
    }
    shading = {
        "cmin": 0,
        "cmax": top,
        # Colour rises quickly at first, or one peak would leave the rest too pale for a projector.
        "colorscale": [(place**1.5, color) for place, color in theme.scale(theme.palette.ramp)],
        "colorbar": theme.colorbar(f"{height}, at one spot", tick0=0, dtick=tick),
    }
    margins = _margins(surfaces)
    captions = {label: surface.caption for label, surface in surfaces.items()}
    if not (contours or theme.narrow or (theme.large and len(surfaces) > MOST_TOGETHER)):
        return scenes(theme, traces, margins, x_axis, y_axis, shading, colors or {}, captions)
    levels = {"start": tick / 4, "end": top, "size": tick / 4}
    flat = {"type": "contour", "contours": levels, "line": {"width": 0}, "autocontour": False}
    panels = {
        label: [trace | flat, _strips(theme, trace, margins[label], x_axis, y_axis)]
        for label, trace in traces.items()
    }
    axes = (_widened(x_axis, MARGIN / 2), _widened(y_axis, MARGIN))
    return panel_chart(theme, panels, *axes, colors, captions, coloraxis=shading)


def _prepared(surfaces: dict[str, Surface], last: int | None) -> dict[str, Surface]:
    """Smoothed, cropped to where something happens, thinned, and counted in `PER` examinees."""
    smooth = {label: _smoothed(surface, last) for label, surface in surfaces.items()}
    largest = max(surface.density.sum() for surface in smooth.values())
    start = min(_first(surface, FLOOR * largest) for surface in smooth.values())
    step = ceil(sum(surface.density.size for surface in smooth.values()) / MOST_POINTS)
    prepared = {}
    for label, surface in smooth.items():
        kept = np.flatnonzero(surface.x >= start)[::-step][::-1]
        prepared[label] = replace(surface, x=surface.x[kept], density=PER * surface.density[kept])
    return prepared


def _smoothed(surface: Surface, last: int | None) -> Surface:
    """Reflecting at the ends keeps the total, so the surface still adds up to its group's share."""
    density, before = surface.density.astype(float), surface.x < (last or np.inf)
    density[before] = gaussian_filter1d(density[before], SMOOTHING * len(surface.x), axis=0)
    return replace(surface, density=density)


def _first(surface: Surface, least: float) -> float:
    """The x by which `least` of the surface has passed; at the latest, two thirds of the way."""
    index = np.searchsorted(surface.density.sum(axis=1).cumsum(), least)
    return float(surface.x[max(min(int(index), 2 * len(surface.x) // 3) - 1, 0)])


def _margins(surfaces: dict[str, Surface]) -> dict[str, tuple[Floats, Floats]]:
    """Each surface's totals by x and by y, as shares of the largest in any group."""
    by_x, by_y = ([one.density.sum(axis=axis) for one in surfaces.values()] for axis in (1, 0))
    x_top, y_top = (max(*(total.max() for total in totals), 5) for totals in (by_x, by_y))
    return {label: (x / x_top, y / y_top) for label, x, y in zip(surfaces, by_x, by_y, strict=True)}


def _strips(
    theme: Theme, trace: Spec, margins: tuple[Floats, Floats], x_axis: Spec, y_axis: Spec
) -> Spec:
    """The margins as two silhouettes: above the contours, and to their right."""
    x, y, (left, right), (low, high) = trace["x"], trace["y"], x_axis["range"], y_axis["range"]
    above = high + MARGIN * (high - low) * np.r_[0, margins[0], 0]
    beside = x[-1] + MARGIN / 2 * (right - left) * np.r_[0, margins[1], 0]
    return {
        "type": "scatter",
        "mode": "none",
        "x": np.r_[x[0], x, x[-1], np.nan, beside].astype(np.float32),
        "y": np.r_[above, np.nan, y[0], y, y[-1]].astype(np.float32),
        "fill": "toself",
        "fillcolor": tint(theme.palette.muted, 0.35),
        "hoverinfo": "skip",
    }


def _axis(title: str, low: float, high: float, most: int, end: int | None = None) -> Spec:
    """With at most `most` round ticks, and one at `end` that the others keep clear of."""
    step = _round_step((high - low) / most)
    ticks = np.arange(ceil(low / step), high // step + 1) * step
    if end is not None:
        ticks = np.append(ticks[(ticks < end - 0.55 * step) & (ticks % 1 == 0)], end)
    return {"title": {"text": title}, "range": [low, high], "tickvals": ticks.round(6).tolist()}


def _widened(axis: Spec, share: float) -> Spec:
    low, high = axis["range"]
    return axis | {"range": [low, high + 1.05 * share * (high - low)], "showgrid": False}


def _round_up(peak: float) -> tuple[float, float]:
    """The top of the scale, and a round step that cuts it into two to five."""
    tick = _round_step(peak / 5)
    return ceil(4 * peak / tick) * tick / 4, tick


def _round_step(least: float) -> float:
    power = 10 ** np.floor(np.log10(least or 1))
    return float(next(step * power for step in (1, 2, 5, 10) if step * power >= least))
