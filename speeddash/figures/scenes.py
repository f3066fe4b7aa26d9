"""Surfaces in three dimensions, side by side or taking turns.

They stand in one scene and turn together: a browser takes as long again for each further scene.
"""

import numpy as np
from plotly.graph_objects import Figure

from speeddash.arrays import Floats
from speeddash.figures.panels import headings
from speeddash.figures.theme import LIGHT, Spec, Theme

MOST_TOGETHER = 3
"""More groups than this take turns."""
BOXES = ((3.2, 1.8, 1.3), (4.3, 1.8, 1.3), (5.2, 1.7, 1.25))
EYES = ((-1.2, -3.2, 1.6), (-0.6, -3.6, 1.8), (-0.45, -3.8, 1.9))
"""The width, depth and height of a scene with one, two or three surfaces, and its camera."""
SLIDE_STRETCH = 1.1
"""A slide is wider than a card, and so are its surfaces."""
GAP = 0.16
"""Between two surfaces, as a share of the width of one."""
WALL = 1.2
"""The height of the tallest margin over that of the tallest surface, which must not hide it."""
INSET = 0.01
"""Of each axis. What lies exactly on the edge of a scene is drawn in shreds."""


def scenes(
    theme: Theme,
    traces: dict[str, Spec],
    margins: dict[str, tuple[Floats, Floats]],
    x_axis: Spec,
    y_axis: Spec,
    shading: Spec,
    colors: dict[str, str],
    captions: dict[str, str],
) -> Figure:
    """Each trace as a surface, with its `margins` (from 0 to 1) standing on its two far walls."""
    together = len(traces) <= MOST_TOGETHER
    count, (left, right) = len(traces) if together else 1, x_axis["range"]
    titles, top = headings(list(traces), captions, 90 // count), WALL * shading["cmax"]
    shifts = (1 + GAP) * (right - left) * (np.arange(len(traces)) % count)
    data, notes = [], []
    for place, (label, trace) in enumerate(traces.items()):
        visible = {"visible": together or place == 0}
        solid = _solid(trace, shifts[place])
        data += [solid | visible, _walls(theme, solid, margins[label], top) | visible]
        if together and titles[place]:
            font = {"color": colors.get(label, theme.palette.ink), "size": theme.font_size}
            where = {"x": shifts[place] + (left + right) / 2, "y": y_axis["range"][1], "z": top}
            look = {"showarrow": False, "yanchor": "bottom", "font": font | {"weight": 600}}
            notes.append(where | look | {"text": titles[place]})
    notes += _floor_labels(theme, x_axis, y_axis, shifts[:count])
    ranges = ([left, right + shifts[count - 1]], y_axis["range"], [0, top])
    key = {"text": "Grey: the totals along each edge", "font": {"color": theme.palette.muted}}
    corner = {
        "x": 0,
        "y": 0,
        "xref": "paper",
        "yref": "paper",
        "xanchor": "left",
        "yanchor": "bottom",
    }
    return theme.figure(
        data,
        height=440,
        scene=_scene(theme, ranges, count) | {"annotations": notes},
        annotations=[key | corner],
        updatemenus=[] if together else [_picker(theme, titles)],
        coloraxis=shading | {"colorbar": shading["colorbar"] | {"x": 1, "len": 0.9}},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        uirevision=f"camera for {count}",
    )


def _solid(trace: Spec, shift: float) -> Spec:
    """Moved along the first axis. Its hover still gives the true place."""
    return trace | {
        "type": "surface",
        "x": (trace["x"] + shift).astype(np.float32),
        "hovertemplate": trace["hovertemplate"].replace("%{x}", "%{text}" if shift else "%{x}"),
        "text": [[f"{x:.4g}" for x in trace["x"]]] * len(trace["y"]) if shift else "",
        "contours": {axis: {"highlight": False} for axis in "xyz"},
        "lighting": {"ambient": 0.8, "diffuse": 0.35, "specular": 0},
    }


def _walls(theme: Theme, trace: Spec, margins: tuple[Floats, Floats], top: float) -> Spec:
    """One mesh for both margins: a strip of triangles between the floor and each outline."""
    x, y = trace["x"], trace["y"]
    corner = np.delete(np.arange(2 * (len(x) + len(y)) - 2), [2 * len(x) - 2, 2 * len(x) - 1])
    heights = top * np.concatenate(margins)
    return {
        "type": "mesh3d",
        "x": np.r_[x, np.full(len(y), x[-1])].repeat(2).astype(np.float32),
        "y": np.r_[np.full(len(x), y[-1]), y].repeat(2).astype(np.float32),
        "z": np.column_stack([0 * heights, heights]).ravel().astype(np.float32),
        **{name: (corner + step).astype(np.int32) for step, name in enumerate("ijk")},
        "color": theme.palette.grid,
        "lighting": {"ambient": 1, "diffuse": 0, "specular": 0},
        "hoverinfo": "skip",
    }


def _scene(theme: Theme, ranges: tuple[list[float], ...], count: int) -> Spec:
    """Without axes: height is read from the colour bar, and the floor has labels of its own."""
    wide, deep, tall = BOXES[count - 1]
    axes = {
        f"{name}axis": {"visible": False, "showspikes": False}
        | {"range": [low - INSET * (high - low), high + INSET * (high - low)]}
        for name, (low, high) in zip("xyz", ranges, strict=True)
    }
    return axes | {
        "aspectmode": "manual",
        "aspectratio": {"x": wide * SLIDE_STRETCH**theme.large, "y": deep, "z": tall},
        "camera": {
            "eye": dict(zip("xyz", EYES[count - 1], strict=True)),
            "center": {"x": -0.15, "y": 0, "z": -0.25},
        },
    }


def _floor_labels(theme: Theme, x_axis: Spec, y_axis: Spec, shifts: Floats) -> list[Spec]:
    """Along its near and left edges. Plotly's own grow with perspective, and hang in the air."""
    size, (left, right), (near, far) = theme.font_size, x_axis["range"], y_axis["range"]
    look = {"z": 0, "showarrow": False, "font": {"size": size, "color": theme.palette.muted}}
    front, side = {"y": near, "yanchor": "top"}, {"x": left, "xanchor": "right", "xshift": -6}
    labels = [
        *(
            front | {"x": shift + x, "text": f"{x:g}"}
            for shift in shifts
            for x in x_axis["tickvals"]
        ),
        *(
            side | {"y": y, "text": f"{y:g}".replace("-", "\N{MINUS SIGN}")}
            for y in y_axis["tickvals"]
        ),
        front | x_axis["title"] | {"x": (left + right + shifts[-1]) / 2, "yshift": -2 * size},
        side | y_axis["title"] | {"y": (near + far) / 2, "xshift": -2.6 * size, "textangle": -90},
    ]
    return [look | label for label in labels]


def _picker(theme: Theme, titles: list[str]) -> Spec:
    """Each group has two traces: its surface and its walls."""
    buttons = [
        {"label": title, "method": "restyle", "args": [{"visible": shown.repeat(2).tolist()}]}
        for title, shown in zip(titles, np.eye(len(titles), dtype=bool), strict=True)
    ]
    # Plotly paints the chosen entry near white, whatever the theme.
    look = {"bgcolor": LIGHT.paper, "font": {"color": LIGHT.ink, "size": theme.font_size}}
    return {"buttons": buttons, "x": 0.01, "y": 0.99, "xanchor": "left", "yanchor": "top", **look}
