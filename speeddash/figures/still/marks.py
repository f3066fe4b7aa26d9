"""Each kind of trace, drawn on a pair of axes."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from speeddash.figures.still.look import MARKERS, color, colormap, pen
from speeddash.figures.theme import Spec

Shading = tuple[ScalarMappable, Spec]
"""A colour scale, and its bar as plotly describes it."""


def draw(axes: Axes, trace: Spec, layout: Spec) -> tuple[Artist | None, Shading | None]:
    """Returns what stands for the trace in a legend, and its colour scale, if it has either."""
    if trace["type"] == "contour":
        return None, _contours(axes, trace, layout["coloraxis"])
    if trace["type"] == "heatmap":
        return None, _heatmap(axes, trace)
    x, y = (np.asarray(trace[name], dtype=float) for name in "xy")
    modes, key, shading = trace["mode"].split("+"), None, None
    if "fill" in trace:
        key = _fill(axes, x, y, trace["fillcolor"])
    _whiskers(axes, x, y, trace)
    if "markers" in modes:
        key, shading = _markers(axes, x, y, trace)
    if "lines" in modes:
        (key,) = axes.plot(x, y, **pen(trace["line"]), zorder=1)
    return key, shading


def _fill(axes: Axes, x: np.ndarray, y: np.ndarray, fill: str) -> Artist:
    """A gap in the outline starts a new shape."""
    for outline in np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x))):
        (shape,) = axes.fill(*outline[~np.isnan(outline[:, 0])].T, color=color(fill), linewidth=0)
    return shape


def _whiskers(axes: Axes, x: np.ndarray, y: np.ndarray, trace: Spec) -> None:
    for name, lines, along, across in (("x", axes.hlines, x, y), ("y", axes.vlines, y, x)):
        if error := trace.get(f"error_{name}"):
            ends = along - error["arrayminus"], along + error["array"]
            lines(across, *ends, [color(error["color"])], linewidth=error["thickness"], zorder=1)


def _markers(
    axes: Axes, x: np.ndarray, y: np.ndarray, trace: Spec
) -> tuple[Artist, Shading | None]:
    marker = trace["marker"]
    symbol, hollow, _ = marker.get("symbol", "circle").partition("-open")
    look: Spec = {"linewidths": 0}
    if "colorscale" in marker:
        look |= {"c": marker["color"], "cmap": colormap(marker["colorscale"])}
    elif hollow:
        width = marker.get("line", {}).get("width", 1.5)
        look = {"facecolors": "none", "edgecolors": color(marker["color"]), "linewidths": width}
    else:
        look["color"] = color(marker["color"])
    look |= {"alpha": marker.get("opacity"), "clip_on": trace.get("cliponaxis", True)}
    dots = axes.scatter(x, y, np.square(marker["size"]), marker=MARKERS[symbol], zorder=2, **look)
    return dots, (dots, marker["colorbar"]) if "colorbar" in marker else None


def _contours(axes: Axes, trace: Spec, shading: Spec) -> Shading:
    step, top = trace["contours"]["size"], shading["cmax"]
    scale = ScalarMappable(Normalize(0, top), colormap(shading["colorscale"]))
    levels = np.arange(0, top + step / 2, step)
    colors = scale.to_rgba(np.linspace(0, top, len(levels) - 1))
    axes.contourf(trace["x"], trace["y"], trace["z"], levels, colors=colors)
    return scale, shading["colorbar"]


def _heatmap(axes: Axes, trace: Spec) -> Shading:
    rows, columns = trace["z"].shape
    x, y = (
        trace[f"{n}0"] + trace[f"d{n}"] * np.arange(k) for n, k in (("x", columns), ("y", rows))
    )
    return axes.pcolormesh(x, y, trace["z"], cmap=colormap(trace["colorscale"])), trace["colorbar"]
