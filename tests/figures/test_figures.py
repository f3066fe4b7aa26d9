import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

from speeddash.figures.curves import curve_chart, split_chart
from speeddash.figures.intervals import interval_chart
from speeddash.figures.labels import beside, fitted, spread
from speeddash.figures.scatter import MOST_DOTS, scatter_chart
from speeddash.figures.surface import Surface, surface_chart
from speeddash.figures.theme import DARK, LIGHT, Theme, config, escape
from speeddash.review.verdict import Tolerance

THEME = Theme()


def curves(groups, length=40):
    share = np.arange(1, length + 1) / length
    columns = {"position": np.arange(1, length + 1), "share": share, "not_reached": share**4 / 9}
    columns |= {"affected": share**4 / 3, "affected_low": share**4 / 4, "affected_high": share / 2}
    labels = [f"Regional testing centre number {n}" for n in range(groups)]
    table = pd.concat([pd.DataFrame({"group": x, **columns}) for x in labels], ignore_index=True)
    return table, {label: THEME.style(n) for n, label in enumerate(labels)}


def surfaces(groups, length=40):
    x, y = np.arange(length), np.linspace(-3, 3, 31)
    hill = np.outer(x / length, np.exp(-(y**2))) / 100
    return {f"g{n}": Surface(x, y, hill * (n + 1) / groups) for n in range(groups)}


def contrast(one, other):
    rgb = np.array([list(bytes.fromhex(color[1:])) for color in (one, other)]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    dark, light = np.sort(linear @ [0.2126, 0.7152, 0.0722])
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_every_colour_of_text_passes_wcag_aa(palette):
    for color in (palette.ink, palette.muted, *palette.groups):
        assert contrast(color, palette.paper) >= 4.5


def test_no_chart_offers_to_upload_its_data():
    assert config()["showSendToCloud"] is False


def test_text_is_escaped_after_it_is_wrapped():
    assert escape("a<b & c>d") == "a&lt;b &amp; c&gt;d"
    assert escape("a<b & c>d", 5, 2) == "a&lt;b &amp;<br>c&gt;d"


def test_shortened_labels_keep_what_tells_them_apart():
    labels = [
        f"Standard administration with {minutes} minutes allowed · Form of {items} items"
        for minutes in (50, 55)
        for items in (48, 60)
    ]
    for label, short in zip(labels, fitted(labels, 32), strict=True):
        assert len(short) <= 32
        assert re.findall(r"\d+", short) == re.findall(r"\d+", label)


@pytest.mark.parametrize("seed", range(20))
def test_end_labels_keep_their_order_and_never_collide(seed):
    rng = np.random.default_rng(seed)
    wanted = rng.beta(0.3, 0.3, rng.integers(1, 13))
    placed = spread(wanted, 0.076)[np.argsort(wanted)]
    assert (np.diff(placed) > 0.076 - 1e-9).all()
    assert placed[0] >= 0 and placed[-1] <= 1


@pytest.mark.parametrize("seed", range(20))
def test_point_labels_stay_in_the_plot_and_never_collide(seed):
    rng, box = np.random.default_rng(seed), np.array([480.0, 340.0])
    points = np.clip(rng.uniform(0, box) + rng.normal(0, 8, (40, 2)), 0, box)
    sizes = np.tile([90.0, 22.0], (5, 1))
    centres = beside(points, range(5), sizes, box)
    assert (centres >= sizes / 2).all() and (centres <= box - sizes / 2).all()
    assert all((abs(a - b) >= sizes[0]).any() for a, b in combinations(centres, 2))


@pytest.mark.parametrize(("axis", "bend", "end"), [("position", 30, 40), ("share", 0.75, 1)])
def test_the_tolerance_is_marked_at_its_checkpoints(axis, bend, end):
    figure = curve_chart(THEME, *curves(3), axis, Tolerance(0.1, 0.7))
    (step,) = [trace for trace in figure.data if trace.mode == "lines+markers"]
    marked = [(x, y) for x, y, size in zip(step.x, step.y, step.marker.size, strict=True) if size]
    assert marked == [(bend, 0.1), (end, 0.7)]
    assert figure.layout.yaxis.range[1] > 0.7


def test_the_ways_of_running_out_stack_up_to_the_curve_and_giving_up_stands_apart():
    table, styles = curves(1)
    table = table.assign(hurrying=table["affected"] / 5, gave_up=0.4)
    traces = {trace.name: trace for trace in curve_chart(THEME, table, styles).data}
    tops = [
        traces[name].y[:40]
        for name in ("Left blank", "Guessed", "Hurried", "Gave up (not counted)")
    ]
    expected = table["not_reached"], 0.8 * table["affected"], table["affected"], table["gave_up"]
    np.testing.assert_allclose(tops, expected, atol=1e-6)


def test_curves_start_where_something_happens_and_never_hide_a_rise():
    table, styles = curves(2)
    start = curve_chart(THEME, table, styles, tolerance=Tolerance()).layout.xaxis.range[0]
    assert 15 < start < 30 and table["affected"][table["position"] <= start].max() < 0.02
    early = table.assign(affected=table["affected"] + 0.05)
    assert curve_chart(THEME, early, styles).layout.xaxis.range[0] == 1


@pytest.mark.parametrize(("groups", "panels"), [(1, 1), (3, 1), (9, 9)])
def test_many_curves_get_a_panel_each(groups, panels):
    assert len({trace.xaxis for trace in curve_chart(THEME, *curves(groups)).data}) == panels


def test_panels_stand_under_one_another_on_a_narrow_screen():
    figure = surface_chart(Theme(narrow=True), surfaces(3), "x", "y")
    assert {axis.domain for axis in figure.select_xaxes()} == {(0, 1)}
    assert {trace.type for trace in figure.data} == {"contour", "scatter"}


@pytest.mark.parametrize("groups", [1, 3, 9])
def test_surfaces_share_one_scene_and_keep_the_camera(groups):
    figure = Figure(surface_chart(THEME, surfaces(groups), "x", "y", last=40).to_dict())
    layout, solid = figure.layout, surface_chart(THEME, surfaces(groups), "x", "y").data[::2]
    assert len(solid) == groups and layout.uirevision and "scene2" not in layout.to_plotly_json()
    assert layout.coloraxis.cmax >= max(np.max(trace.z) for trace in solid)
    assert [note.text for note in layout.scene.annotations].count("40") == {3: 3}.get(groups, 1)


def test_a_surface_is_cropped_and_smoothed_and_still_adds_up_to_its_share():
    density = np.zeros((40, 31))
    density[30:40:2] = 0.28 / 5 / 31
    one = {"g": Surface(np.arange(40), np.linspace(-3, 3, 31), density)}
    drawn = surface_chart(THEME, one, "x", "y", contours=True, last=40).data[0]
    assert drawn.x[0] > 20 and np.sum(drawn.z) == pytest.approx(280, rel=0.02)
    assert abs(np.diff(drawn.z[0])).max() < 0.3 * drawn.z.max()


def test_a_slide_shows_the_surface_of_every_group():
    figure = surface_chart(Theme(large=True), surfaces(9), "x", "y")
    assert sum(trace.type == "contour" for trace in figure.data) == 9


def test_an_item_far_from_the_rest_stays_in_the_plot_with_its_true_values():
    x = np.r_[np.linspace(-2, 2, 30), 40]
    names = [f"Q{n}" for n in range(31)]
    figure = scatter_chart(THEME, x, np.r_[x[:-1], 12], "x", "y", names=names, worst=[30])
    assert [note.text for note in figure.layout.annotations] == ["Q30 (40.0, 12.0)"]
    assert figure.data[0].x[-1] < figure.layout.xaxis.range[1] < 5


def test_a_bank_of_thousands_keeps_its_names():
    x = np.linspace(0, 1, MOST_DOTS + 1)
    figure = scatter_chart(THEME, x, x**2, "x", "y", names=list(map(str, range(len(x)))))
    assert len(figure.data[0].text) == len(x) and figure.layout.annotations


def test_many_examinees_become_a_density_that_counts_them_all():
    x = np.random.default_rng(0).normal(size=MOST_DOTS + 2)
    x[0] = np.nan
    density = scatter_chart(THEME, x, x / 2, "x", "y").data[0]
    assert density.type == "heatmap" and np.sum(density.customdata) == MOST_DOTS + 1


def test_the_items_farthest_from_the_identity_line_are_named():
    x, y = np.arange(9.0), np.arange(9.0) + np.arange(9) / 10
    x[8] = np.nan
    figure = scatter_chart(THEME, x, y, "x", "y", names=[f"<{n}" for n in range(9)], position=y)
    assert [note.text for note in figure.layout.annotations] == [
        f"&lt;{n}" for n in range(7, 2, -1)
    ]
    assert figure.layout.xaxis.range == figure.layout.yaxis.range


def test_a_slide_says_when_it_leaves_rows_out():
    rows = pd.DataFrame({"label": list(map(str, range(20))), "value": 1, "low": 0, "high": 2})
    figure = interval_chart(Theme(large=True), rows, None, "Gap")
    assert figure.layout.xaxis.title.text == "Gap (first 12 of 20)"


def test_charts_stay_small_at_the_limits_of_50_groups_and_500_items():
    table, styles = curves(50, 500)
    verdict = curve_chart(THEME, table, styles), split_chart(THEME, table, styles)
    assert sum(len(figure.to_json()) for figure in verdict) < 800_000
    assert verdict[0].data[-1].x[-1] == 500
    assert len(surface_chart(THEME, surfaces(50, 500), "x", "y").to_json()) < 800_000
