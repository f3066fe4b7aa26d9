"""The frame of a picture: its axes, legend, colour bar, notes and rules."""

import io
import re

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, MultipleLocator
from matplotlib.transforms import Affine2D, Bbox, BboxTransformTo, Transform
from matplotlib.transforms import blended_transform_factory as blended
from plotly.graph_objects import Figure

from speeddash.figures.labels import CHARACTER
from speeddash.figures.still.look import color, families, lettering, numbers, pen, plain
from speeddash.figures.still.marks import Shading, draw
from speeddash.figures.theme import Spec

SHARPNESS = 2
"""Dots in the picture for each pixel of the chart."""
POINTS = 72
"""In an inch."""


def picture(figure: Figure, width: int, height: int) -> bytes:
    """A PNG of a flat chart, laid out as a browser would in so many pixels."""
    traces = [trace.to_plotly_json() for trace in figure.data]
    own = figure.layout.to_plotly_json()
    defaults = own["template"]["layout"]
    layout = _over(defaults, own)
    size = layout["font"]["size"]
    inches = (width / POINTS, height / POINTS)
    canvas = Canvas(inches, SHARPNESS * POINTS, facecolor=layout["paper_bgcolor"])
    box = _plot_area(layout, traces, width, height)
    paper = BboxTransformTo(box) + canvas.transFigure

    panels: dict[str, Axes] = {}
    keys: dict[str, tuple[int, Artist]] = {}
    bar = None
    for trace in traces:
        number = trace.get("xaxis", "x")[1:]
        if number not in panels:
            x, y = (_over(defaults[f"{n}axis"], layout[f"{n}axis{number}"]) for n in "xy")
            panels[number] = _panel(canvas, box, x, y)
        key, shading = draw(panels[number], trace, layout)
        bar = shading or bar
        if key and "name" in trace and trace.get("showlegend", True):
            keys.setdefault(plain(trace["name"]), (trace.get("legendrank", 1000), key))
    for shape in layout.get("shapes", ()):
        _rule(canvas, panels[""], paper, shape)
    for note in layout.get("annotations", ()):
        _note(panels[""], paper, _over(layout["annotationdefaults"], note))
    if layout["showlegend"] and keys:
        _legend(canvas, keys, box.x0, layout["font"], width)
    if bar:
        place = (box.x1 + size / width, box.y0, size / width, box.height)
        _color_bar(canvas.add_axes(place), bar)
    file = io.BytesIO()
    canvas.savefig(file, format="png", pil_kwargs={"compress_level": 3})
    return file.getvalue()


def _over(under: Spec, over: Spec) -> Spec:
    both = {key for key in over if isinstance(over[key], dict) and isinstance(under.get(key), dict)}
    return under | over | {key: _over(under[key], over[key]) for key in both}


def _plot_area(layout: Spec, traces: list[Spec], width: int, height: int) -> Bbox:
    """As shares of the picture. Plotly widens a margin for long labels, a legend or a bar."""
    margin, size = layout["margin"], layout["font"]["size"]
    lines = [
        line for text in layout["yaxis"].get("ticktext", ()) for line in plain(text).split("\n")
    ]
    left = max(margin["l"], size * (1 + 0.9 * CHARACTER * max(map(len, lines), default=0)))
    shaded = "coloraxis" in layout or any("colorbar" in one.get("marker", one) for one in traces)
    right = margin["r"] + 5.5 * size * shaded
    top = max(margin["t"], 2.4 * size * layout["showlegend"])
    return Bbox.from_extents(
        left / width, margin["b"] / height, 1 - right / width, 1 - top / height
    )


def _panel(canvas: Canvas, box: Bbox, x: Spec, y: Spec) -> Axes:
    corners = np.column_stack([x.get("domain", (0, 1)), y.get("domain", (0, 1))])
    axes = canvas.add_axes(Bbox(corners).transformed(BboxTransformTo(box)).bounds, frame_on=False)
    axes.set_axisbelow(True)
    for axis, spec, rule, limit in (
        (axes.xaxis, x, axes.axvline, axes.set_xlim),
        (axes.yaxis, y, axes.axhline, axes.set_ylim),
    ):
        if "range" in spec:
            limit(*spec["range"])
        _ticks(axis, spec)
        if spec.get("showgrid", True):
            axis.grid(color=spec["gridcolor"], linewidth=1)
        if spec["zeroline"]:
            rule(0, color=color(spec["zerolinecolor"]), linewidth=1, zorder=0.9)
    return axes


def _ticks(axis: Axis, spec: Spec) -> None:
    """The ticks and the title of an axis or a colour bar."""
    tickformat, font = spec.get("tickformat", ""), spec["tickfont"]
    axis.set_major_formatter(numbers(tickformat))
    if "tickvals" in spec:
        texts = [plain(text) for text in spec["ticktext"]] if "ticktext" in spec else None
        axis.set_ticks(spec["tickvals"], texts)
    elif "dtick" in spec:
        axis.set_major_locator(MultipleLocator(spec["dtick"]))
    else:
        whole = tickformat == "d"
        axis.set_major_locator(MaxNLocator(spec.get("nticks", 9), steps=[1, 2, 5], integer=whole))
    if not spec.get("showticklabels", True):
        axis.set_ticklabels([])
    look = {"labelsize": font["size"], "labelcolor": font["color"], "labelfontfamily": families()}
    axis.set_tick_params(length=0, pad=6, **look)
    axis.labelpad = 10
    axis.set_label_text(plain(spec["title"].get("text", "")), **lettering(spec["title"]["font"]))


def _rule(canvas: Canvas, axes: Axes, paper: Transform, shape: Spec) -> None:
    """A straight line, or a path of straight lines."""
    if shape["type"] == "path":
        x, y = np.array(re.findall(r"-?[\d.]+", shape["path"]), dtype=float).reshape(-1, 2).T
    else:
        x, y = np.array([[shape["x0"], shape["x1"]], [shape["y0"], shape["y1"]]])
    across, up = (paper if shape.get(f"{n}ref") == "paper" else axes.transData for n in "xy")
    if shape.get("xsizemode") == "pixel":
        across = Affine2D().scale(SHARPNESS).translate(paper.transform((shape["xanchor"], 0))[0], 0)
    canvas.add_artist(Line2D(x, y, transform=blended(across, up), **pen(shape["line"])))


def _note(axes: Axes, paper: Transform, note: Spec) -> None:
    look: Spec = lettering(note["font"]) | {
        "ha": note.get("xanchor", "center"),
        "va": note.get("yanchor", "middle").replace("middle", "center"),
        "rotation": -note.get("textangle", 0),
        "annotation_clip": False,
    }
    if note["showarrow"]:
        arrow = {"arrowstyle": "-", "color": note["arrowcolor"], "shrinkB": note["standoff"]}
        look |= {"xytext": (note["ax"], note["ay"]), "arrowprops": arrow}
    else:
        shift = (note.get("xshift", 0), note.get("yshift", 0) + 3 * (look["va"] == "bottom"))
        look |= {"xycoords": paper, "xytext": shift, "textcoords": "offset points"}
    axes.annotate(plain(note["text"]), (note["x"], note["y"]), **look)


def _legend(
    canvas: Canvas, keys: dict[str, tuple[int, Artist]], left: float, font: Spec, width: int
) -> None:
    """On one line, in smaller letters if need be."""
    names = sorted(keys, key=lambda name: keys[name][0])
    needed = sum(0.85 * CHARACTER * len(name) + 3.2 for name in names)
    canvas.legend(
        [keys[name][1] for name in names],
        names,
        loc="upper left",
        bbox_to_anchor=(left, 1),
        ncols=len(names),
        prop={"family": families(), "size": min(font["size"], (1 - left) * width / needed)},
        labelcolor=font["color"],
        frameon=False,
        borderaxespad=0.1,
        handlelength=1.5,
        handletextpad=0.5,
        columnspacing=1.2,
    )


def _color_bar(axes: Axes, shading: Shading) -> None:
    scale, spec = shading
    axes.figure.colorbar(scale, cax=axes).outline.set_visible(False)
    _ticks(axes.yaxis, spec)
