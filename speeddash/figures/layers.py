"""One group's curve, filled with the ways in which its examinees ran out of time."""

import numpy as np
import pandas as pd

from speeddash.figures.lines import Line, band, stroke
from speeddash.figures.theme import Spec, Style, Theme

VISIBLE = 0.005
"""A kind that never reaches this share in any group is left out of the chart and its legend."""


def layers(theme: Theme, line: Line, rows: pd.DataFrame, curve: pd.DataFrame) -> list[Spec]:
    """The traces of one group's `rows` of the table `curve`, from the bottom layer up.

    The layers have the same colours in every panel. Those who gave up are a line apart, since
    they do not count against the limit.
    """
    ink, everywhere = theme.palette.ink, _kinds(curve)
    # Otherwise a legend that named the band too would wrap, onto the chart or its titles.
    roomy = len(rows) >= len(curve) and not shows_giving_up(curve)
    traces, base = [], np.zeros(len(rows))
    if line.banded:
        interval = band(Line("", Style(theme.palette.muted), line.x, line.y, line.low, line.high))
        traces.append(interval | {"name": "95% band", "showlegend": roomy, "legendrank": 1001})
    for (name, share), color in zip(_kinds(rows).items(), theme.palette.kinds, strict=True):
        if everywhere[name].max() >= VISIBLE:
            layer = band(Line(name, Style(color), line.x, share, base, base + share), 0.85)
            traces.append(layer | {"name": name, "showlegend": True})
            base = base + share
    total = stroke(theme, line) | {"line": {"color": ink, "width": 0.7 * theme.line_width}}
    parts = (f"{name}: %{{customdata[{n}]:.1%}}<br>" for n, name in enumerate(everywhere))
    total["customdata"] = np.column_stack(list(_kinds(rows).values())).astype(np.float32)
    total["hovertemplate"] = f"<b>%{{y:.1%}} at %{{x}}</b><br>{''.join(parts)}<extra></extra>"
    traces.append(total | {"showlegend": False})
    if shows_giving_up(curve):
        style = Style(theme.palette.groups[3], "dash")
        apart = Line("Gave up (not counted)", style, line.x, rows["gave_up"].to_numpy())
        traces.append(stroke(theme, apart))
    return traces


def shows_giving_up(curve: pd.DataFrame) -> bool:
    return "gave_up" in curve and curve["gave_up"].max() >= VISIBLE


def _kinds(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    """The parts of the share affected, which add up to it."""
    affected = rows["affected"].to_numpy()
    hurried = rows["hurrying"].fillna(0).to_numpy() if "hurrying" in rows else 0 * affected
    blank = np.minimum(rows["not_reached"].to_numpy(), affected - hurried)
    return {"Left blank": blank, "Guessed": affected - hurried - blank, "Hurried": hurried}
