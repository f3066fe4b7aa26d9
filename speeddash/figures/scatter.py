"""One estimate against another: a dot for each item or examinee, or their density."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from plotly.graph_objects import Figure

from speeddash.arrays import Floats, Ints
from speeddash.figures.labels import beside, pixels
from speeddash.figures.theme import Spec, Theme, escape, tint

MOST_DOTS = 3000
LABELLED = 5
FAR = 2.5
"""A named dot is off the scale when it lies this many times the width of the crowd beyond it."""


def scatter_chart(
    theme: Theme,
    x: ArrayLike,
    y: ArrayLike,
    x_title: str,
    y_title: str,
    *,
    names: Sequence[str] | None = None,
    position: ArrayLike | None = None,
    shade_title: str = "Position in the test",
    shade_format: str = "",
    identity: bool = True,
    worst: Sequence[int] | None = None,
) -> Figure:
    """Dots are coloured by `position`, or by any number that `shade_title` names.

    Those at the indices `worst` get their names; by default, the farthest from the identity line.
    A named dot so far out that it would squash the rest stands at the edge, with its true values.
    """
    points = np.column_stack([np.asarray(x, dtype=float), np.asarray(y, dtype=float)])
    known = np.flatnonzero(np.isfinite(points).all(axis=1))
    drawn = points if names is None else _within_reach(points, known, identity)
    ranges = _ranges(drawn[known], identity)
    if len(known) > MOST_DOTS and names is None:
        traces = [_density(theme, drawn[known], ranges)]
    else:
        traces = [_dots(theme, drawn[known], x_title, y_title)]
        if position is not None:
            traces[0]["marker"] |= {
                "color": np.asarray(position, dtype=np.float32)[known],
                "colorscale": theme.scale(theme.palette.order),
                "colorbar": theme.colorbar(shade_title, tickformat=shade_format),
                "showscale": not theme.narrow,
            }
    notes = []
    if names is not None:
        far = known[(drawn != points)[known].any(axis=1)].tolist()
        texts = {index: escape(names[index], 18) for index in known.tolist()}
        for index in far:
            texts[index] += " ({:z,.1f}, {:z,.1f})".format(*points[index])
        _name_dots(traces[0], [names[index] for index in known.tolist()], points[known])
        if worst is None:
            gap = abs(points[known, 0] - points[known, 1])
            worst = known[np.argsort(-gap)].tolist() if identity else []
        chosen = [index for index in dict.fromkeys([*worst[:LABELLED], *far]) if index in texts]
        notes = _names(
            theme, drawn, {index: texts[index] for index in chosen[: 2 * LABELLED]}, ranges
        )
        traces += [_rings(theme, drawn[far])] if far else []
    traces += [_identity(theme, ranges[0])] if identity else []
    return theme.figure(
        traces,
        xaxis={"title": {"text": x_title}, "range": ranges[0].tolist(), "nticks": 9},
        yaxis={"title": {"text": y_title}, "range": ranges[1].tolist(), "nticks": 9},
        annotations=notes,
        showlegend=len(traces) > 1,
    )


def shift_chart(
    theme: Theme,
    position: ArrayLike,
    shift: ArrayLike,
    y_title: str,
    *,
    names: Sequence[str],
    worst: Sequence[int] | None = None,
    percent: bool = True,
) -> Figure:
    """How far each item moves, as a stem from zero at its position. The `worst` get their names."""
    points = np.column_stack([np.asarray(position, dtype=float), np.asarray(shift, dtype=float)])
    known = np.flatnonzero(np.isfinite(points).all(axis=1))
    x, y = points[known].T
    # Without a least height, shifts too small to matter would fill the chart.
    least = 0.02 if percent else 0.1
    ranges = _ranges(np.vstack([points[known], [[1, -least], [1, least]]]), same=False)
    dots = _dots(theme, points[known], "Position", y_title, ("d", ".1%" if percent else ".2f"))
    dots["marker"] |= {"color": x, "colorscale": theme.scale(theme.palette.order)}
    dots["error_y"] = {"array": np.maximum(-y, 0), "arrayminus": np.maximum(y, 0), "width": 0}
    dots["error_y"] |= {"color": tint(theme.palette.muted, 0.45), "thickness": 1.5}
    _name_dots(dots, [names[index] for index in known.tolist()], points[known])
    worst = known[np.argsort(-abs(y))][:3].tolist() if worst is None else worst[:LABELLED]
    texts = {index: escape(names[index], 18) for index in worst if index in known}
    zero = {"zeroline": True, "zerolinecolor": theme.palette.muted}
    return theme.figure(
        [dots],
        xaxis={"title": {"text": "Position in the test"}, "range": ranges[0].tolist()}
        | {"showgrid": False},
        yaxis={"title": {"text": y_title}, "range": ranges[1].tolist(), "nticks": 9}
        | {"tickformat": ".1~%" if percent else "", **zero},
        annotations=_names(theme, points, texts, ranges),
    )


def _within_reach(points: Floats, known: Ints, same: bool) -> Floats:
    """The points, with those far beyond the middle four fifths moved in to just past the rest."""
    if not len(known):
        return points
    crowd = points[known].reshape(-1, 1 if same else 2)
    low, high = np.quantile(crowd, [0.1, 0.9], axis=0)
    width = np.maximum(high - low, 0.5)
    near = np.where((crowd >= low - FAR * width) & (crowd <= high + FAR * width), crowd, np.nan)
    return points.clip(np.nanmin(near, axis=0) - width / 4, np.nanmax(near, axis=0) + width / 4)


def _name_dots(dots: Spec, names: Sequence[str], values: Floats) -> None:
    """A hover gives the name and the true values, wherever the dot is drawn."""
    hover = (
        dots["hovertemplate"].replace("%{x", "%{customdata[0]").replace("%{y", "%{customdata[1]")
    )
    dots["text"] = [escape(name) for name in names]
    dots["customdata"] = values.astype(np.float32)
    dots["hovertemplate"] = "<b>%{text}</b><br>" + hover


def _rings(theme: Theme, points: Floats) -> Spec:
    marker = {"symbol": "diamond-open", "size": 1.3 * theme.font_size, "color": theme.palette.ink}
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "Off the scale",
        "x": points[:, 0],
        "y": points[:, 1],
        "marker": marker,
        "hoverinfo": "skip",
    }


def _ranges(points: Floats, same: bool) -> Floats:
    """(2, 2) the ends of each axis."""
    points = points if len(points) else np.zeros((1, 2))
    low, high = points.min(axis=0), points.max(axis=0)
    if same:
        low[:], high[:] = low.min(), high.max()
    pad = 0.06 * np.maximum(high - low, 0.1)
    return np.column_stack([low - pad, high + pad])


def _dots(
    theme: Theme,
    points: Floats,
    x_title: str,
    y_title: str,
    formats: tuple[str, str] = (".2f", ".2f"),
) -> Spec:
    few = len(points) <= 200
    return {
        "type": "scatter",
        "mode": "markers",
        "x": points[:, 0].astype(np.float32),
        "y": points[:, 1].astype(np.float32),
        "marker": {
            "color": theme.palette.groups[0],
            "size": theme.font_size * (0.8 if few else 0.42),
            "opacity": 1 if few else 0.7,
            "line": {"color": theme.palette.paper, "width": int(few)},
        },
        "hovertemplate": f"{x_title}: %{{x:{formats[0]}}}<br>{y_title}: %{{y:{formats[1]}}}"
        "<extra></extra>",
        "showlegend": False,
    }


def _density(theme: Theme, points: Floats, ranges: Floats) -> Spec:
    """Counts on a logarithmic scale, so that the few who are far from the crowd still show."""
    bins = np.array([120, 70])
    step = (ranges[:, 1] - ranges[:, 0]) / bins
    column, row = ((points - ranges[:, 0]) // step).astype(int).T
    counts = np.bincount(row * bins[0] + column, minlength=bins.prod()).reshape(bins[::-1])
    powers = list(range(len(str(counts.max()))))
    ticks = {"tickvals": powers, "ticktext": [f"{10**power:,}" for power in powers]}
    return {
        "type": "heatmap",
        "x0": ranges[0, 0] + step[0] / 2,
        "y0": ranges[1, 0] + step[1] / 2,
        "dx": step[0],
        "dy": step[1],
        "z": np.log10(np.where(counts > 0, counts, np.nan)).astype(np.float32),
        "customdata": counts.astype(np.int32),
        "colorscale": theme.scale(theme.palette.ramp[1:]),
        "colorbar": theme.colorbar("Examinees", **ticks),
        "hoverongaps": False,
        "hovertemplate": "%{customdata:,} examinees<extra></extra>",
    }


def _identity(theme: Theme, ends: Floats) -> Spec:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": "No difference",
        "x": ends,
        "y": ends,
        "line": {"color": tint(theme.palette.muted, 0.8), "width": 1.5, "dash": "dash"},
        "hoverinfo": "skip",
    }


def _names(theme: Theme, points: Floats, named: dict[int, str], ranges: Floats) -> list[Spec]:
    """Placed for the smallest plot, in the axes' units: a larger plot only moves them apart."""
    box = np.array([900.0, 330.0] if theme.large else [240.0 if theme.narrow else 480.0, 340.0])
    scale = box / (ranges[:, 1] - ranges[:, 0])
    chosen, texts = list(named), list(named.values())
    sizes = np.array([pixels(theme, text) for text in texts]) + 4
    centres = beside((points - ranges[:, 0]) * scale, chosen, sizes, box) / scale + ranges[:, 0]
    arrow = {"showarrow": True, "arrowhead": 0, "arrowwidth": 1, "arrowcolor": theme.palette.muted}
    arrow |= {"axref": "x", "ayref": "y", "standoff": 0.4 * theme.font_size}
    return [
        arrow | {"text": text, "x": x, "y": y, "ax": ax, "ay": ay}
        for text, (x, y), (ax, ay) in zip(texts, points[chosen], centres, strict=True)
    ]
