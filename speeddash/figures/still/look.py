"""Plotly's colours, pens, text and number formats as matplotlib has them. A pixel is a point."""

import html
import re
from functools import cache
from typing import Any

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.font_manager import get_font_names
from matplotlib.ticker import Formatter, FuncFormatter

from speeddash.figures.theme import Spec

FAMILIES = (
    *("Arial", "Liberation Sans", "DejaVu Sans"),
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "Arial Unicode MS", "Noto Sans CJK JP"),
)
"""Each letter comes from the first that has it. The later ones are for labels in other scripts."""
DASHES = {
    "solid": "-",
    "dash": (0, (3.5, 2.5)),
    "dot": (0, (1, 1.3)),
    "dashdot": (0, (3.5, 1.3, 1, 1.3)),
    "longdash": (0, (6, 2.5)),
}
MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "x": "X"}


def color(value: str) -> Any:
    """From `#rrggbb` or `rgba(r,g,b,a)`."""
    if value.startswith("#"):
        return value
    *channels, opacity = map(float, re.findall(r"[\d.]+", value))
    return (*(channel / 255 for channel in channels), opacity)


def colormap(scale: list[tuple[float, str]]) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("scale", [(place, shade) for place, shade in scale])


def pen(line: Spec) -> Spec:
    dash = DASHES[line.get("dash", "solid")]
    return {"color": color(line["color"]), "linewidth": line["width"], "linestyle": dash}


def plain(text: str) -> str:
    """An escaped label as it was typed. Dollar signs would start a formula."""
    return html.unescape(text.replace("<br>", "\n")).replace("$", r"\$")


def lettering(font: Spec) -> Spec:
    weight = "bold" if font.get("weight", 400) >= 600 else "normal"
    look = {"fontsize": font["size"], "color": color(font["color"]), "fontweight": weight}
    return look | {"fontfamily": families()}


def numbers(tickformat: str) -> Formatter:
    """A format that ends in % is for shares. Any other shows the digits that a tick needs."""
    factor, unit = (100, "%") if tickformat.endswith("%") else (1, "")
    return FuncFormatter(
        lambda value, _: f"{round(factor * value, 6):z,.10g}{unit}".replace("-", "\N{MINUS SIGN}")
    )


@cache
def families() -> list[str]:
    installed = set(get_font_names())
    return [family for family in FAMILIES if family in installed]
