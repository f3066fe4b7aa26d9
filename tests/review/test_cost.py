from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import speeddash
from benchmarks import cost as benchmark
from speeddash.review.anchors import anchors
from speeddash.review.cost import Cut, passes_lost, points_lost
from speeddash.review.cost.losses import after_switch
from speeddash.review.cost.passes import scale_loss
from speeddash.review.cost.points import EVERYONE, bands
from speeddash.simulation import clock
from speeddash.simulation.hybrid import draw_items, gradual, simulate

FORMS = clock.Group("A", speed=-0.2), clock.Group("B", speed=0.2)


@pytest.fixture(scope="module")
def two_groups():
    sitting = clock.simulate(examinees=1500, short=0.4, groups=FORMS)
    return speeddash.analyze(sitting.responses(), by="group")


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"habits": "guess"},
        {"partial": 0.3, "shuffled": True},
        {"schools": 200, "weighted": True},
    ],
)
def test_costs_are_near_the_truth(how):
    sitting = clock.simulate(examinees=8000, short=0.45, **how)
    review = speeddash.analyze(data := sitting.responses(), intervals=False)
    everyone, total, lost = np.flatnonzero(data.included), data.total, sitting.points_lost

    def mean(values, rows=everyone):
        return np.average(values[rows], weights=data.weight[rows])

    points = points_lost(review)["points"]
    assert points[0] == pytest.approx(mean(lost), rel=0.12)
    by_band = [mean(lost, rows) for rows in bands(review, everyone).values()]
    assert points[1:].tolist() == pytest.approx(by_band, rel=0.15, abs=0.15)
    passes = mean((total + lost >= 24) * 1.0 - (total >= 24))
    assert passes_lost(review, 24)["lost"][0] == pytest.approx(passes, rel=0.2)
    raw, reported = [0, 15, 30, 70], [100, 110, 190, 200]
    scaled = mean(np.interp(total + lost, raw, reported) - np.interp(total, raw, reported))
    found = scale_loss(review, tuple(zip(raw, reported, strict=True)), everyone)
    assert found.value == pytest.approx(scaled, rel=0.15)


def test_intervals_cover_the_truth_for_every_habit():
    """The bar is one that 85% coverage misses once in a hundred times."""
    names = [habit.capitalize() for habit in clock.HABITS] * 5
    runs = pd.concat(benchmark.replication(seed, name, 500) for seed, name in enumerate(names))
    least = binom.ppf(0.01, len(names), 0.85) / len(names)
    assert benchmark.covered(runs.loc["points"]) >= least
    assert benchmark.covered(runs.loc["passes"]) >= least
    assert (runs.loc["points", "high"] / runs.loc["points", "truth"]).median() < 3


def test_the_losses_equal_a_sum_over_switch_points():
    data = clock.simulate(
        examinees=60, items=12, short=0.5, habits="guess", shuffled=True
    ).responses()
    scale = speeddash.analyze(data, intervals=False).scale
    losses, right = after_switch(data, scale), scale.points()[0]
    for row, posterior in enumerate(scale.posterior(np.arange(60))[:, :-1]):
        own, earned = right[data.item[row]], data.credit[row, :, None]
        gain = np.array([(own - earned)[k:].sum(axis=0) for k in range(12)])
        spread = np.array([(own * (1 - own))[k:].sum(axis=0) for k in range(12)])
        mean = (posterior * gain).sum()
        variance = (posterior * (gain**2 + spread)).sum() - mean**2
        items = posterior.sum(axis=1) @ np.arange(12, 0, -1)
        found = [values[row] for values in vars(losses).values()]
        assert found == pytest.approx([posterior.sum(), items, mean, variance], abs=1e-6)


def test_bands_and_groups_add_up(two_groups):
    table = points_lost(two_groups).assign(total=lambda rows: rows["n"] * rows["points"])
    whole, parts = table[table["band"] == EVERYONE], table[table["band"] != EVERYONE]
    assert parts.groupby("group")["total"].sum().tolist() == pytest.approx(whole["total"].tolist())
    assert points_lost(two_groups, ())["points"][0] * 1500 == pytest.approx(whole["total"].sum())
    assert whole["low"].iloc[0] > whole["high"].iloc[1]


def test_a_cut_applies_to_the_total_of_all_sections():
    parts = {"One": {"short": 0.5}, "Two": {"short": 0.3}}
    battery = clock.simulate_sections(parts, examinees=4000, items=20)
    review = speeddash.analyze(data := battery.responses(), "irt", intervals=False)
    lost = sum(sitting.points_lost for sitting in battery.sittings.values())
    assert points_lost(review)["points"][0] == pytest.approx(lost.mean(), rel=0.1)
    passes = np.mean(data.total + lost >= 24) - np.mean(data.total >= 24)
    assert passes_lost(review, 24)["lost"][0] == pytest.approx(passes, rel=0.15)


def test_clusters_widen_the_interval_and_the_seed_moves_it():
    data = clock.simulate(short=0.4, schools=20).responses()
    single = replace(data, examinees=data.examinees.assign(cluster=-1))
    tables = [
        points_lost(speeddash.analyze(d, "irt", seed=s))
        for d, s in ((data, 0), (single, 0), (single, 1))
    ]
    clustered, plain, reseeded = (table["high"][0] - table["low"][0] for table in tables)
    assert clustered > 1.1 * plain
    assert plain != reseeded == pytest.approx(plain, rel=0.15)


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


def test_cuts_can_be_several_and_differ_by_form(two_groups):
    table = passes_lost(two_groups, (Cut(30), Cut(20), Cut(22, "B")))
    assert table[["grade", "cut", "group"]].to_numpy().tolist() == [
        [0, "20", "A"],
        [0, "22", "B"],
        [1, "30", "A"],
    ]
    for row in table.itertuples():
        alone = passes_lost(two_groups, float(row.cut)).set_index("group").loc[row.group]
        assert (row.passed, row.lost) == (alone.passed, alone.lost)
    with pytest.raises(speeddash.InputError, match="no examinee belongs"):
        passes_lost(two_groups, (Cut(20, "C"),))


def test_a_cut_score_is_a_number_right_or_a_share(two_groups):
    table = passes_lost(two_groups, 24).drop(columns="cut")
    for same in (0.6, 23.5):
        pd.testing.assert_frame_equal(table, passes_lost(two_groups, same).drop(columns="cut"))
    first = two_groups.data.scored[two_groups.groups.member == 0]
    assert table["passed"][0] == pytest.approx((first.sum(axis=1) >= 24).mean())
    for cut in (1, 10, 40):
        assert passes_lost(two_groups, cut).eval("passed + high").max() <= 1 + 1e-9


@pytest.mark.parametrize("cut", [0, -3, 41, np.nan])
def test_a_cut_score_outside_the_test_is_refused(two_groups, cut):
    with pytest.raises(speeddash.InputError, match="from 1 to 40"):
        passes_lost(two_groups, cut)


def test_only_items_after_a_real_switch_are_unfit_as_anchors():
    sitting = clock.simulate(examinees=2000, short=0.5, habits="guess")
    table = anchors(speeddash.analyze(sitting.responses()))
    assert not table["unfit"][:22].any()
    assert table["unfit"][30:].sum() >= 4


@pytest.mark.parametrize("how", [{"ordered": True}, {"final_topic": 1.0}, {"hard_ending": 1.5}])
def test_no_item_is_unfit_for_what_only_looks_like_guessing(how):
    assert not anchors(speeddash.analyze(clock.simulate(**how).responses()))["unfit"].any()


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
    rng = np.random.default_rng(0)
    frame = simulate(rng, 5000, draw_items(rng, 40), gradual(40, 0.35), blank=1).frame()
    review, zeros = (
        speeddash.analyze(speeddash.read(f), "irt", intervals=False)
        for f in (frame, frame.fillna(0))
    )
    expected = (zeros.scale.corrected.b - review.scale.corrected.b)[-10:].mean()
    assert anchors(review)["blank_shift"][-10:].mean() == pytest.approx(expected, rel=0.3)


def test_where_nobody_is_short_of_time_the_loss_is_zero_with_room_above():
    review = speeddash.analyze(clock.simulate(examinees=400).responses())
    points, passes = points_lost(review).iloc[0], passes_lost(review, 24).iloc[0]
    assert points.points == points.low == passes.lost == passes.low == 0
    assert points.high > 0 and passes.high > 0
