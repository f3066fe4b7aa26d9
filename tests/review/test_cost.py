from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import speeddash
from benchmarks import cost as benchmark
from benchmarks import scenarios
from speeddash.review.anchors import anchors
from speeddash.review.cost import EVERYONE, Switchers, _pass_gain, passes_lost, points_lost
from speeddash.simulation.hybrid import draw_items, gradual, simulate


@pytest.fixture(scope="module")
def two_groups():
    return scenarios.review(0, scenarios.BLANKS, scenarios.FLOOR.of(500))


@pytest.mark.parametrize("name", ["gradual", "half leave blanks", "blanks scored 0", "passages"])
def test_costs_are_within_a_tenth_of_the_truth(name):
    scenario, rng = benchmark.SCENARIOS[name], np.random.default_rng(0)
    study = simulate(rng, 20_000, draw_items(rng, 40), scenario.affected, **scenario.how)
    review = benchmark.analysed(study.frame(), scenario, intervals=False)
    truth, points = benchmark.true_cost(study), points_lost(review)["points"]
    assert points[0] == pytest.approx(truth[0], rel=0.1)
    assert points[1:].tolist() == pytest.approx(truth[1:-1], rel=0.15, abs=0.1)
    assert passes_lost(review, benchmark.CUT)["lost"][0] == pytest.approx(truth[-1], rel=0.15)


def test_intervals_cover_the_truth():
    runs = [benchmark.replication(seed, scenarios.BLANKS) for seed in range(3)]
    assert benchmark.summary(pd.concat(runs))["covered %"] >= 85


def test_bands_and_groups_add_up(two_groups):
    table = points_lost(two_groups).assign(total=lambda rows: rows["n"] * rows["points"])
    whole, bands = table[table["band"] == EVERYONE], table[table["band"] != EVERYONE]
    assert bands.groupby("group")["total"].sum().tolist() == pytest.approx(whole["total"].tolist())
    assert points_lost(two_groups, ())["points"][0] * 1500 == pytest.approx(whole["total"].sum())
    assert whole["low"].iloc[0] > whole["high"].iloc[1]


def test_forms_are_costed_in_their_own_order():
    """Easy items come last on one form, and first on the other."""
    rng = np.random.default_rng(0)
    items = draw_items(rng, 40, ordered=True)
    orders = np.arange(40), np.arange(40)[::-1]
    parts = [simulate(rng, 3000, items[:, order], gradual(40, 0.4), blank=1) for order in orders]
    rows = [
        part.frame()
        .set_axis(order, axis=1)
        .melt(var_name="item", value_name="score", ignore_index=False)
        .assign(position=np.repeat(np.arange(1, 41), 3000), form=form)
        .assign(id=lambda rows: rows["form"] + rows.index.astype(str))
        for part, order, form in zip(parts, orders, "AB", strict=True)
    ]
    data = speeddash.read(pd.concat(rows, ignore_index=True).dropna())
    table = points_lost(speeddash.analyze(data, "irt", by=["form"], intervals=False))
    truth = [benchmark.true_cost(part)[0] for part in parts]
    assert truth[1] > 2 * truth[0]
    assert table.loc[table["band"] == EVERYONE, "points"].tolist() == pytest.approx(truth, rel=0.1)


def test_constant_items_cost_points_and_excluded_items_do_not():
    rng = np.random.default_rng(0)
    frame = simulate(rng, 400, draw_items(rng, 20), gradual(20, 0.3), blank=1).frame()
    last = frame.columns[-1]
    frame[last] = frame[last] * 0 + 1
    data = speeddash.read(frame)
    without = replace(data, items=data.items.assign(included=np.arange(20) < 19))
    lost = [
        points_lost(speeddash.analyze(one, "irt", intervals=False))["points"][0]
        for one in (data, without)
    ]
    assert lost[0] - lost[1] == pytest.approx(frame[last].isna().mean(), abs=1e-3)


def test_the_chance_of_passing_equals_that_by_convolution():
    rng, needed = np.random.default_rng(0), np.array([3, 5])
    ability, working = rng.dirichlet(np.ones(4), (2, 6)), rng.random((2, 6, 4))
    hurried = rng.random((2, 6)) / 4

    def passing(chances, cut):
        scores = np.ones(1)
        for p in chances:
            scores = np.convolve(scores, [1 - p, p])
        return scores[cut:].sum()

    gain = _pass_gain(Switchers(ability, working, hurried, None, None), needed)
    for cell, k in np.ndindex(2, 6):
        each = [
            passing(own, needed[cell]) - passing([*own[:k], *hurried[cell, k:]], needed[cell])
            for own in working[cell].T
        ]
        assert gain[cell, k] == pytest.approx(ability[cell, k] @ each)


def test_a_cut_score_is_a_number_right_or_a_share(two_groups):
    table = passes_lost(two_groups, 24)
    pd.testing.assert_frame_equal(table, passes_lost(two_groups, 0.6))
    pd.testing.assert_frame_equal(table, passes_lost(two_groups, 23.5))
    assert table["passed"][0] == (two_groups.data.scored[:1000].sum(axis=1) >= 24).mean()
    for cut in (1, 10, 40):
        assert passes_lost(two_groups, cut).eval("passed + high").max() <= 1 + 1e-9


@pytest.mark.parametrize("cut", [0, -3, 41, np.nan])
def test_a_cut_score_outside_the_test_is_refused(two_groups, cut):
    with pytest.raises(speeddash.InputError, match="from 1 to 40"):
        passes_lost(two_groups, cut)


def test_only_items_after_a_real_switch_are_unfit_as_anchors():
    table = anchors(scenarios.review(0, scenarios.SPIKE))
    assert not table["unfit"][:28].any()
    assert table["unfit"][28:].sum() >= 6
    assert not anchors(scenarios.review(0, scenarios.ORDERED))["unfit"].any()


def test_an_item_that_measures_nothing_is_not_blamed_on_time():
    rng = np.random.default_rng(0)
    items = draw_items(rng, 40)
    items[:, [5, 10, 15, 20]] = [[0.03], [-20]]
    table = simulate(rng, 2000, items, gradual(40, 0.35), floor=0.2, blank=0.2).frame()
    found = anchors(speeddash.analyze(speeddash.read(table), options=5))
    assert found.loc[[5, 10, 15, 20], ["shift", "blank_shift"]].isna().all(axis=None)
    assert found["unfit"].any()
    assert not found["unfit"][:22].any()


def test_the_shift_from_scoring_blanks_as_wrong_is_near_that_of_a_calibration():
    scenario = scenarios.GRADUAL.but(blank=1, floor=0).of(5000)
    review = scenarios.review(0, scenario, model="irt", intervals=False)
    zeros = scenarios.review(0, replace(scenario, zeros=True), model="irt", intervals=False)
    expected = (zeros.scale.corrected.b - review.scale.corrected.b)[-10:].mean()
    assert anchors(review)["blank_shift"][-10:].mean() == pytest.approx(expected, rel=0.3)
