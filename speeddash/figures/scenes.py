"""Surfaces in three dimensions, side by side or taking turns."""

import numpy as np
from plotly.graph_objects import Figure

from speeddash.arrays import Floats
from speeddash.figures.panels import headings
from speeddash.figures.theme import LIGHT, Spec, Theme

MOST_SCENES = 3
"""Browsers allow few WebGL scenes, so more groups than this take turns in one."""
BOXES = ((3.0, 1.8, 1.3), (1.8, 1.5, 1.3), (1.2, 1.2, 1.25))
"""The width, depth and height of a scene that stands alone, or is one of two or of three."""
WALL = 1.2
"""The height of the tallest margin over that of the tallest surface, which must not hide it."""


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
    """Each trace as a surface, with its `margins` (from 0 to 1) standing on the two far walls."""
    together = len(traces) <= MOST_SCENES
    count = len(traces) if together else 1
    titles, top = headings(list(traces), captions, 84 // count), WALL * shading["cmax"]
    solid = {
        "type": "surface",
        "contours": {axis: {"highlight": False} for axis in "xyz"},
        "lighting": {"ambient": 0.8, "diffuse": 0.35, "specular": 0},
    }
    data, notes, layout = [], [], {}
    for place, (label, trace) in enumerate(traces.items()):
        scene = f"scene{place + 1}" if together and place else "scene"
        where: Spec = {"scene": scene, "visible": together or place == 0}
        walls = _walls(theme, trace, margins[label], x_axis["range"][1], top)
        data += [trace | solid | where, walls | where]
        if together or place == 0:
            layout[scene] = _scene(theme, x_axis, y_axis, top, place, count)
        if together and titles[place]:
            font = {"color": colors.get(label, theme.palette.ink), "weight": 600}
            where = {"x": (place + 0.5) / count, "y": 1, "xref": "paper", "yref": "paper"}
            where |= {"xanchor": "center", "yanchor": "bottom"}
            notes.append(where | {"text": titles[place], "font": font})
    return theme.figure(
        data,
        height=500 if count == 1 else 420,
        annotations=notes,
        updatemenus=[] if together else [_picker(theme, titles)],
        coloraxis=shading | {"colorbar": shading["colorbar"] | {"x": 1, "len": 0.9}},
        margin={"l": 0, "r": 0, "t": 2 * theme.font_size, "b": 0},
        uirevision="camera",
        **layout,
    )


def _walls(
    theme: Theme, trace: Spec, margins: tuple[Floats, Floats], right: float, top: float
) -> Spec:
    """One mesh for both margins: a strip of triangles between the floor and each outline."""
    x, y = trace["x"], trace["y"]
    corner = np.delete(np.arange(2 * (len(x) + len(y)) - 2), [2 * len(x) - 2, 2 * len(x) - 1])
    heights = top * np.concatenate(margins)
    return {
        "type": "mesh3d",
        "x": np.r_[x, np.full(len(y), right)].repeat(2).astype(np.float32),
        "y": np.r_[np.full(len(x), y[-1]), y].repeat(2).astype(np.float32),
        "z": np.column_stack([0 * heights, heights]).ravel().astype(np.float32),
        **{name: (corner + step).astype(np.int32) for step, name in enumerate("ijk")},
        "color": theme.palette.grid,
        "lighting": {"ambient": 1, "diffuse": 0, "specular": 0},
        "hoverinfo": "skip",
    }


def _scene(theme: Theme, x_axis: Spec, y_axis: Spec, top: float, place: int, count: int) -> Spec:
    """Height is read from the colour bar: labels on a third axis collide with the other two."""
    font = {"size": theme.font_size, "color": theme.palette.muted}
    look = {"gridcolor": theme.palette.grid, "zeroline": False, "showspikes": False}
    x, y = (
        axis | look | {"title": axis["title"] | {"font": font}, "tickfont": font, "tickangle": 0}
        for axis in (x_axis, y_axis)
    )
    bare = {"title": {"text": ""}, "showticklabels": False, "showgrid": False}
    wide, deep, tall = BOXES[count - 1]
    return {
        "domain": {"x": [place / count, (place + 1) / count], "y": [0, 1]},
        "xaxis": x,
        "yaxis": y,
        "zaxis": look | bare | {"range": [0, top]},
        "aspectmode": "manual",
        "aspectratio": {"x": wide, "y": deep, "z": tall},
        "camera": {
            "eye": {"x": -1.7, "y": -2.8, "z": 1.5},
            "center": {"x": -0.1, "y": 0, "z": -0.38},
        },
    }


def _picker(theme: Theme, titles: list[str]) -> Spec:
    """Each group has two traces: its surface and its walls."""
    buttons = [
        {"label": title, "method": "restyle", "args": [{"visible": shown.repeat(2).tolist()}]}
        for title, shown in zip(titles, np.eye(len(titles), dtype=bool), strict=True)
    ]
    # Plotly paints the chosen entry near white, whatever the theme.
    look = {"bgcolor": LIGHT.paper, "font": {"color": LIGHT.ink, "size": theme.font_size}}
    return {"buttons": buttons, "x": 0.01, "y": 1, "xanchor": "left", "yanchor": "top", **look}
