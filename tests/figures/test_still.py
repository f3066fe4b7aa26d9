import io

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from speeddash.figures.intervals import interval_chart
from speeddash.figures.panels import panel_chart
from speeddash.figures.still import picture
from speeddash.figures.still.look import numbers, plain
from speeddash.figures.theme import LIGHT, Theme, escape

THEME = Theme()


def where(png, color):
    """The columns and rows, in the chart's pixels, that have the colour."""
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")) / 255
    return np.argwhere(abs(pixels - to_rgb(color)).sum(axis=2) < 0.01)[:, ::-1] / 2


def test_a_shape_is_drawn_where_plotly_would_put_it():
    square = {"type": "scatter", "mode": "none", "fill": "toself", "fillcolor": "#ff0000"}
    square |= {"x": [5, 5, 10, 10], "y": [0, 1, 1, 0]}
    axes = [{"title": {"text": "x"}, "range": [0, end]} for end in (10, 4)]
    figure = panel_chart(THEME, {"all": [square]}, *axes)
    margin, red = figure.layout.margin, where(picture(figure, 600, 400), "#ff0000")
    right, bottom = 600 - margin.r, 400 - margin.b
    np.testing.assert_allclose(red.max(axis=0), [right, bottom], atol=1.5)
    corner = [(margin.l + right) / 2, bottom - (bottom - margin.t) / 4]
    np.testing.assert_allclose(red.min(axis=0), corner, atol=1.5)


def test_labels_are_drawn_as_typed():
    label = r"$\frac{a$ <b>&amp;"
    assert plain(escape(label)).replace(r"\$", "$") == label
    rows = pd.DataFrame({"label": [label], "value": 1.0, "low": 0.5, "high": 2.0})
    assert len(where(picture(interval_chart(THEME, rows, None, label), 600, 300), LIGHT.groups[0]))


@pytest.mark.parametrize(
    ("tickformat", "value", "text"),
    [
        (".1~%", 0.025, "2.5%"),
        (".0%", 0.6000000001, "60%"),
        ("d", 1200.0, "1,200"),
        ("", -1e-17, "0"),
    ],
)
def test_ticks_read_as_on_the_page(tickformat, value, text):
    assert numbers(tickformat)(value) == text
