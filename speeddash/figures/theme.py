"""The one look of every chart, and the one place where a plotly figure is made."""

import html
import textwrap
from dataclasses import dataclass
from typing import Any

from plotly.graph_objects import Figure

from speeddash.conditions.groups import Groups
from speeddash.memo import remembered

Spec = dict[str, Any]
"""A trace, layout, shape or annotation in plotly's JSON form."""

FONT = 'Inter, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Arial, sans-serif'
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x")


@dataclass(frozen=True)
class Palette:
    paper: str
    ink: str
    muted: str
    grid: str
    groups: tuple[str, ...]
    """Hues after Okabe and Ito, with lightness set so that they pass WCAG AA as text."""
    ramp: tuple[str, ...]
    """Little to much, starting from the paper."""
    order: tuple[str, ...]
    """Early to late, every step visible on the paper."""
    kinds: tuple[str, ...]
    """Left blank, guessed and hurried. They differ in lightness, so that they print in grey."""


LIGHT = Palette(
    paper="#ffffff",
    ink="#1b2230",
    muted="#586174",
    grid="#e6e9ef",
    groups=("#0068b0", "#c44e00", "#007a5a", "#a8438c", "#8a6b00", "#4b3fb0", "#3d4554"),
    ramp=("#f7fafd", "#bfdcf0", "#62aadb", "#2a6cb8", "#2b2a7c"),
    order=("#9cc3e0", "#4f8fcb", "#6a51a8", "#b8337a", "#e8590c"),
    kinds=("#27406e", "#3f9bd8", "#f5c451"),
)
DARK = Palette(
    paper="#171b23",
    ink="#e9ecf2",
    muted="#a3adbf",
    grid="#2c3340",
    groups=("#5cb8f0", "#ff9552", "#3ccfa0", "#eb9ad2", "#ecd24a", "#a99cff", "#cfd5e0"),
    ramp=("#1d2431", "#27508a", "#2f8ac6", "#7fd0e8", "#f4fbd8"),
    order=("#44688c", "#4f9be0", "#a48cf0", "#f078b4", "#ffb057"),
    kinds=("#b9d3f5", "#2f8ac6", "#e0a92e"),
)


@dataclass(frozen=True)
class Style:
    """How one group is drawn."""

    color: str
    dash: str = DASHES[0]
    symbol: str = SYMBOLS[0]


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    large: bool = False
    """For slides: text of 20 px, and a chart that fills its box, which is 460 px high or more."""
    narrow: bool = False
    """For a screen under 700 px wide: panels stand under one another, and surfaces lie flat."""

    @property
    def palette(self) -> Palette:
        return DARK if self.dark else LIGHT

    @property
    def font_size(self) -> int:
        return 20 if self.large else 14

    @property
    def line_width(self) -> float:
        return 4 if self.large else 2.5

    def styles(self, groups: Groups, by: tuple[str, ...] | None = None) -> dict[str, Style]:
        """Each label of `groups.pooled(by)`, styled the same whichever groups are shown.

        In a crossing, the first column gives the colour and the rest give the line style, so
        "50 min" keeps its colour whether or not it is pooled.
        """
        places = _places(groups, tuple(map(str, groups.levels)) if by is None else by)
        return {label: self.style(hue, line) for label, (hue, line) in places.items()}

    def style(self, hue: int, line: int | None = None) -> Style:
        """The n-th colour, with the n-th line style unless another is named."""
        colors = self.palette.groups
        line = (hue if line is None else line) % len(DASHES)
        return Style(colors[hue % len(colors)], DASHES[line], SYMBOLS[line])

    def figure(self, traces: list[Spec], height: int = 460, **layout: Any) -> Figure:
        """A figure from nested dicts. Write `{"title": {"text": ...}}`: no shorthand is expanded.

        Plotly's validation costs more than all the rest, so the tests do it instead.
        """
        size = {} if self.large else {"height": height}
        layout = {"template": {"layout": self._defaults()}, **size, **layout}
        return Figure({"data": traces, "layout": layout}, _validate=False)

    def scale(self, colors: tuple[str, ...]) -> list[tuple[float, str]]:
        return [(place / (len(colors) - 1), color) for place, color in enumerate(colors)]

    def colorbar(self, title: str, **more: Any) -> Spec:
        font = {"size": self.font_size, "color": self.palette.muted}
        look = {"thickness": self.font_size, "outlinewidth": 0, "tickfont": font, "nticks": 6}
        return {"title": {"text": title, "side": "right", "font": font}, **look, **more}

    def _defaults(self) -> Spec:
        colors, size = self.palette, self.font_size
        font = {"family": FONT, "size": size, "color": colors.ink}
        axis = {
            "automargin": True,
            "gridcolor": colors.grid,
            "linecolor": colors.muted,
            "zeroline": False,
            "ticklabelstandoff": 6,
            "tickfont": {"size": size, "color": colors.muted},
            "title": {"font": {"size": size, "color": colors.muted}, "standoff": 12},
        }
        return {
            "font": font,
            "paper_bgcolor": colors.paper,
            "plot_bgcolor": colors.paper,
            "colorway": colors.groups,
            "margin": {"l": 5.5 * size, "r": 2 * size, "t": 2 * size, "b": 4 * size},
            "xaxis": axis,
            "yaxis": axis,
            "showlegend": False,
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": font}
            | {"traceorder": "normal", "itemclick": False, "itemdoubleclick": False},
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": colors.paper, "bordercolor": colors.muted, "font": font},
            "modebar": {"bgcolor": colors.paper, "color": colors.muted, "activecolor": colors.ink},
            "annotationdefaults": {"showarrow": False, "font": font},
        }


def config(filename: str = "chart") -> Spec:
    """The options that every chart is shown with, in the page and in the report."""
    return {
        # By default plotly offers a button that uploads the chart's data to its cloud.
        "showSendToCloud": False,
        "displaylogo": False,
        "responsive": True,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "resetCameraLastSave3d"],
        "toImageButtonOptions": {"filename": filename, "scale": 2},
    }


def escape(text: object, width: int | None = None, lines: int = 1) -> str:
    """Users' text for a label, shown as typed: on at most `lines` lines of `width` characters.

    Pass the result as a name, text or annotation, and never inside a `hovertemplate`.
    """
    parts = [str(text)]
    if width is not None and len(parts[0]) > width:
        parts = textwrap.wrap(parts[0], width)
        if len(parts) > lines:
            parts[lines - 1 :] = [shorten(" ".join(parts[lines - 1 :]), width)]
    return "<br>".join(html.escape(part, quote=False) for part in parts)


def tint(color: str, opacity: float) -> str:
    """A `#rrggbb` colour, see-through."""
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def shorten(text: str, width: int) -> str:
    """Cut from the middle, since labels that begin alike differ at the end."""
    head = (width - 1) // 2
    return text if len(text) <= width else f"{text[:head]}…{text[head + 1 - width :]}"


@remembered
def _places(groups: Groups, by: tuple[str, ...]) -> dict[str, tuple[int, int]]:
    """Each label's colour and line style. A later column's levels get colours of their own."""
    earlier = groups.levels.columns[: list(groups.levels).index(by[0]) if by else 0]
    taken = sum(groups.levels[column].nunique(dropna=False) for column in earlier)
    hue, line = _level(groups, by[:1]), _level(groups, by[1:] or by)
    pooled = groups.pooled(by).items()
    return {label: (taken + hue[cells[0]], line[cells[0]]) for label, cells in pooled}


def _level(groups: Groups, by: tuple[str, ...]) -> dict[int, int]:
    """Each cell's place among the groups that `by` makes."""
    pooled = groups.pooled(by).values()
    return {cell: place for place, cells in enumerate(pooled) for cell in cells}
