"""Estimates against known truth, and what must hold whatever the data."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import speeddash
from benchmarks import scenarios as s
from speeddash.engine import fit as fit_module
from speeddash.engine.optimise import minimise
from speeddash.examples import EXAMPLES
from speeddash.review.analysis import estimate, quantify
from speeddash.settings import Settings
from speeddash.simulation.hybrid import draw_items, gradual, simulate

MODELS = ["hybrid", "hybrid-1995", "irt"]


def frame(seed=0, examinees=400, items=24, share=0.3, **how):
    rng = np.random.default_rng(seed)
    return simulate(rng, examinees, draw_items(rng, items), gradual(items, share), **how).frame()


def quick(table, *args, **settings):
    return speeddash.analyze(speeddash.read(table), *args, intervals=False, **settings)


def last_shares(truth, model="hybrid", **settings):
    reviews = (
        s.review(seed, truth, model=model, intervals=False, **settings) for seed in range(20)
    )
    return np.array([review.curves.affected[0] for review in reviews])


@pytest.mark.parametrize("truth", [s.PLAIN, s.FLOOR, s.ORDERED])
def test_nobody_speeded_gives_almost_no_share(truth):
    assert last_shares(truth)[:, -1].mean() <= 0.02


def test_the_published_model_mistakes_a_floor_for_speededness():
    assert last_shares(s.ORDERED, "hybrid-1995")[:, -1].mean() > 0.2


def test_a_weaker_group_is_not_called_slower():
    review = s.review(0, s.FLOOR, s.FLOOR.but(mean=-0.6))
    assert review.curves.affected[1, 35] <= 0.03
    assert np.diff(review.ability["mean"])[0] == pytest.approx(-0.6, abs=0.12)
    assert review.scale.ability_p_value < 0.001


@pytest.mark.parametrize(
    ("truth", "target"),
    [(s.GRADUAL, 0.04), (s.ZEROS, 0.03), (replace(s.BLANKS, zeros=True), 0.03), (s.SPIKE, 0.04)],
)
def test_the_share_is_recovered(truth, target):
    error = last_shares(truth)[:, 35] - truth.affected[35]
    assert np.sqrt(np.mean(error**2)) <= target


def test_items_and_examinees_are_recovered_better_than_by_the_ordinary_fit():
    rng = np.random.default_rng(3)
    items = draw_items(rng, 40)
    study = simulate(rng, 4000, items, gradual(40, 0.4), floor=0.2, blank=0.3)
    review = quick(study.frame(), options=5)
    late, persons, switched = review.items[30:], review.persons, study.switch_point < 32
    assert np.abs(late.b - items[1, 30:]).mean() < 0.5 * np.abs(late.irt_b - items[1, 30:]).mean()
    assert np.std((review.items.b - items[1]) / review.items.b_se) == pytest.approx(1, abs=0.35)
    bias = persons[["theta", "irt_theta"]].sub(study.theta, axis=0)[switched].mean()
    assert abs(bias.theta) < 0.5 * abs(bias.irt_theta)
    assert np.std((persons.theta - study.theta) / persons.theta_se) == pytest.approx(1, abs=0.05)
    assert persons.p_switched.mean() == pytest.approx(review.curve.affected.iloc[-1])
    assert np.median(np.abs(persons.switch_point - study.switch_point)[switched]) <= 2


@pytest.mark.parametrize("constraints", [(), ("beta",), ("linear-mean",), ("beta", "linear-mean")])
def test_the_published_model_finds_switching_under_each_constraint(constraints):
    review = quick(frame(1, 1500, 30), "hybrid-1995", options=5, constraints=constraints)
    assert review.converged
    assert review.curve.affected[26] == pytest.approx(gradual(30, 0.3)[26], abs=0.06)


def test_the_published_model_has_one_scale_for_both_fits():
    review = quick(frame(0, 1500, 40, correlation=0.5), "hybrid-1995", options=5)
    early, persons = review.items[:20], review.persons
    assert (early.b - early.irt_b).mean() == pytest.approx(0, abs=0.03)
    assert (persons.theta < persons.irt_theta - 0.2).mean() < 0.1


def test_the_published_model_counts_parameters_as_the_paper_does():
    assert quick(frame(items=30), "hybrid-1995").summary["n_parameters"] == 60 + 19 + 2 * 19


@pytest.mark.parametrize("model", MODELS)
def test_the_order_of_examinees_does_not_matter(model):
    table = frame(blank=0.3)
    one, two = quick(table, model), quick(table[::-1], model)
    np.testing.assert_allclose(one.curve.affected, two.curve.affected, atol=1e-4)
    np.testing.assert_allclose(one.persons.theta, two.persons.theta[::-1], atol=1e-3)


@pytest.mark.parametrize("model", MODELS)
def test_awkward_data_keeps_every_row_and_position(model):
    table = frame(blank=0.3)
    table.loc[table.i05.notna(), "i05"] = 1.0
    table.iloc[0], table.iloc[1], table.iloc[2] = np.nan, 1.0, [0.0] * 4 + [1.0] + [0.0] * 19
    table["i07"] = 1 - table["i07"]
    table.insert(0, "site", ["tiny"] * 4 + ["large"] * 396)
    review = speeddash.analyze(speeddash.read(table), model, by=["site"])
    curve, notes = review.curve, " ".join(note.text for note in review.notes)
    assert review.converged
    assert review.persons.theta.isna().tolist() == [True] + [False] * 399
    assert review.items.a.isna().tolist() == [item == 4 for item in range(24)]
    assert len(curve) == 48
    last = curve[curve.group == "large"].iloc[-1]
    truth = table["i24"].isna().mean() if model == "irt" else 0.3
    assert 0.02 < last.affected_low < truth < last.affected_high < 0.9
    assert (curve.not_reached <= curve.affected).all()
    assert curve[curve.group == "tiny"].affected_high.iloc[-1] > 0.4
    assert all(word in notes for word in ("i05", "i07", "tiny"))
    assert ("Yamamoto advises 40" in notes) == (model != "irt")


def test_five_hundred_items_neither_overflow_nor_lose_precision():
    rng = np.random.default_rng(0)
    study = simulate(rng, 300, draw_items(rng, 500), gradual(500, 0.3), blank=0.5)
    review = quick(study.frame().fillna(0), options=5)
    assert review.converged
    assert np.corrcoef(review.persons.theta, study.theta)[0, 1] > 0.99
    assert review.curve.affected[449] == pytest.approx((study.switch_point < 450).mean(), abs=0.02)


def test_forms_of_different_length_are_read_by_position_or_by_share():
    example = EXAMPLES["three-limits"]
    review = quick(example.frame(), by=example.settings.by, options=4)
    assert review.groups.size.tolist() == [138, 149, 143, 123, 120, 123, 173, 180, 174]
    assert review.curve.groupby("group").position.max().tolist() == [48, 54, 60] * 3
    ends = review.curve.groupby("group").affected.last().to_numpy().reshape(3, 3)
    size = review.groups.size.reshape(3, 3)
    by_share = review.curves.table(("limit",), "share").groupby("group").affected.last()
    by_position = review.curves.table(("limit",)).groupby("group").affected.last()
    np.testing.assert_allclose(by_share, np.average(ends, axis=1, weights=size))
    np.testing.assert_allclose(by_position, ends[:, 2])


def test_posteriors_add_up_to_the_curves():
    review = quick(frame(blank=0.3), options=5)
    joint = review.posterior(np.arange(400))
    np.testing.assert_allclose(joint.mean(axis=0), review.scale.corrected.joint[0], atol=1e-8)
    alone = [review.posterior(np.array([row]))[0] for row in range(20)]
    np.testing.assert_allclose(alone, joint[:20], atol=1e-12)
    everyone = review.curve_for_ability(-np.inf, np.inf)
    np.testing.assert_allclose(everyone.affected, review.curve.affected, atol=1e-7)


def test_curves_for_an_ability_range_show_who_switches():
    review = quick(frame(0, 2000, 40, correlation=0.6, blank=1.0), options=5)
    weak, strong = (review.curve_for_ability(*r).affected.iloc[-1] for r in [(-9, -0.5), (0.5, 9)])
    assert weak > 0.45
    assert strong < 0.15


def test_a_fit_that_did_not_converge_says_so(monkeypatch):
    monkeypatch.setattr(fit_module, "minimise", lambda f, x, *_, **__: minimise(f, x, limit=2))
    review = quick(frame())
    assert not review.summary["converged"]
    assert any("did not converge" in note.text for note in review.notes)


def test_progress_can_cancel_either_stage():
    def cancel(share, doing):
        raise KeyboardInterrupt(doing)

    data = speeddash.read(frame())
    with pytest.raises(KeyboardInterrupt, match="Calibrating"):
        estimate(data, Settings(), cancel)
    with pytest.raises(KeyboardInterrupt, match="uncertainty"):
        quantify(data, Settings(), estimate(data, Settings()), cancel)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "3pl"}, "no model '3pl'. Choose from hybrid"),
        ({"by": "room"}, "no column 'room'"),
        ({"options": 1}, "cannot have 1 answer options"),
        ({"options": [4, 4]}, "given for 2 items, but there are 24"),
        ({"passages": [10, 10]}, "add up to 20, but there are 24"),
        ({"passages": [24]}, "holds every item"),
        ({"passages": [25, -1]}, "cannot have -1 items"),
        ({"model": "hybrid-1995", "constraints": "gamma"}, "no constraint 'gamma'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(speeddash.InputError, match=message):
        quick(frame(), **settings)


def test_too_little_data_is_refused():
    with pytest.raises(speeddash.InputError, match="Only 12 examinees"):
        quick(frame(examinees=12))
    with pytest.raises(speeddash.InputError, match="Only 4 items"):
        quick(frame(items=4))
    crowd = pd.concat([pd.Series(np.arange(400) % 8, name="site"), frame()], axis=1)
    crowd.insert(0, "room", np.arange(400) // 50)
    with pytest.raises(speeddash.InputError, match="64 groups, and the limit is 50"):
        quick(crowd, by=["room", "site"])


def test_importing_the_package_leaves_the_page_out():
    check = (
        "import sys, speeddash; speeddash.analyze; assert not {'dash', 'plotly'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", check], check=True)
