"""Quick, seeded twins of `benchmarks.validate`, and the bands' mechanics."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import logit

import speeddash
from benchmarks import scenarios as s
from speeddash.conditions.passages import propose_passages
from speeddash.engine.fit import roughened
from speeddash.engine.optimise import minimise
from speeddash.inference import guessing, profile
from speeddash.simulation.hybrid import draw_items, simulate
from tests.reviews import state_of

CHECKED = [31, 35, 39]


@pytest.mark.parametrize("truth", [s.GRADUAL, s.SPIKE.of(150), s.BLANKS.of(150)])
def test_bands_cover_the_truth(truth):
    curves = [s.review(seed, truth).curve.iloc[CHECKED] for seed in range(16)]
    true = truth.affected[CHECKED]
    assert np.mean([(c.affected_low <= true) & (true <= c.affected_high) for c in curves]) >= 0.85
    if truth is s.GRADUAL:
        assert np.mean([(c.affected_high - c.affected_low)[35] for c in curves]) <= 0.16


def test_a_limit_is_where_the_best_fit_has_fallen_by_the_critical_value():
    review = s.review(0, s.GRADUAL.of(400))
    state = roughened(state_of(review), lambda done: None)
    model, best = state.model, state.objective()
    limits = review.curve.loc[35, ["affected_low", "affected_high"]]
    for limit, critical in zip(limits, (1.96, 2.33), strict=True):

        def gap(x, limit=limit):
            return logit(model.at(x).share(0, 36)[0]) - logit(limit)

        def slope(x):
            share, gradient = model.at(x).share(0, 36)
            return gradient / (share * (1 - share))

        found = minimize(
            lambda x: (lambda point: (point.value, point.gradient))(model.objective(x)),
            best.x,
            jac=True,
            method="SLSQP",
            constraints={"type": "eq", "fun": gap, "jac": slope},
            options={"maxiter": 300},
        )
        assert np.sqrt(2 * (found.fun - best.value)) == pytest.approx(critical, abs=0.08)


def test_the_band_reaches_zero_before_a_sudden_switch():
    curve = s.review(0, s.SPIKE).curve
    assert curve.affected_low[:24].max() == 0 < curve.affected_low[30]


def test_weak_data_gives_a_wide_band_and_no_all_clear():
    curve = s.review(0, s.ORDERED.of(40)).curve
    assert curve.affected_low.max() == 0
    assert curve.affected_high.iloc[-1] > 0.2


def test_differences_and_pooled_curves_cover_the_truth():
    review = s.review(0, s.GRADUAL, s.FLOOR, s.FLOOR)
    table = review.curves.differences(shares=(0.9,))
    true = s.GRADUAL.affected[35] * np.array([1, 1, 0])
    assert ((table.low <= true) & (true <= table.high)).all()
    assert (table.low[:2] > 0).all()
    pooled = review.curves.table(by=()).iloc[35]
    assert pooled.affected_low <= true[0] / 3 <= pooled.affected_high


def test_the_test_finds_ten_percent_and_spares_hard_endings():
    assert sum(s.review(seed, s.TEN_PERCENT).speeded for seed in range(6)) >= 5
    unspeeded = [s.review(seed, s.ORDERED) for seed in range(8)]
    assert sum(review.speeded for review in unspeeded) <= 1
    assert all(r.speeded or r.curve.affected_low.max() == 0 for r in unspeeded)


def test_blanks_count_as_speededness_only_beyond_skipping():
    rng = np.random.default_rng(0)
    table = simulate(rng, 800, draw_items(rng, 30), floor=0.2).frame()
    skipping = table.mask(rng.random(table.shape) < 0.03)
    assert not speeddash.analyze(speeddash.read(skipping), intervals=False).speeded
    skipping.iloc[:80, -4:] = np.nan
    assert speeddash.analyze(speeddash.read(skipping), intervals=False).speeded


def test_failed_replicates_and_profile_points_are_counted_and_widen(monkeypatch):
    sound = s.review(1, s.TEN_PERCENT.of(200))

    def stall(function, start, **_):
        return minimise(function, start, limit=0)

    monkeypatch.setattr(guessing, "minimise", stall)
    monkeypatch.setattr(guessing, "_BEYOND_DOUBT", 0)
    monkeypatch.setattr(profile, "minimise", stall)
    review = s.review(1, s.TEN_PERCENT.of(200))
    assert review.switching_test.failed == review.switching_test.replicates > 0
    assert not review.switching_test.found
    assert any("were widened" in note.text for note in review.notes)
    assert (review.curve.affected_high >= sound.curve.affected_high).all()


@pytest.mark.parametrize("passages", [s.PASSAGES, None])
def test_passages_raise_no_false_alarm_declared_or_not(passages):
    reviews = [s.review(n, s.WITH_PASSAGES, passages=passages, intervals=False) for n in range(6)]
    assert np.mean([review.curve.affected.iloc[-1] for review in reviews]) <= 0.02
    assert np.mean([review.scale.corrected.passage_sd for review in reviews]) == pytest.approx(
        0.5, abs=0.06
    )
    assert all(any("hang together" in n.text for n in r.notes) == (not passages) for r in reviews)


def test_passages_too_faint_to_infer_raise_no_false_alarm_in_a_small_study():
    reviews = [s.review(seed, s.WITH_PASSAGES.of(150), intervals=False) for seed in range(16)]
    tests = [
        guessing.guessing_test(state_of(r).model.design, r.scale.ordinary, r.scale.corrected, float)
        for r in reviews
    ]
    assert sum(test.p_value <= guessing.LEVEL for test in tests) >= 2
    assert sum(test.found for test in tests) <= 1
    assert guessing.GuessingTest(60, 1e-11, 0, 0, wary=True).found


@pytest.mark.parametrize("truth", [s.ORDERED, s.GRADUAL, s.ZEROS, s.CORRELATED])
def test_no_passages_are_found_where_there_are_none(truth):
    assert all(s.review(seed, truth, intervals=False).passages is None for seed in range(5))


def test_an_item_entered_twice_holds_the_finding_at_cannot_tell():
    rng = np.random.default_rng(0)
    table = simulate(rng, 1500, draw_items(rng, 40), floor=0.0).frame()
    table["i31"] = table["i32"] = table["i33"] = table["i30"]
    review = speeddash.analyze(speeddash.read(table), options=5)
    assert "i31" in review.doubts[0]
    assert not review.speeded
    assert review.curve.affected_low.max() == 0


def test_items_that_differ_by_group_hold_the_finding_at_cannot_tell():
    rng = np.random.default_rng(3)
    items = draw_items(rng, 40)
    shifted = np.stack([items[0], rng.normal(items[1], 0.3)])
    parts = [simulate(rng, 1000, own, floor=0.2).frame() for own in (items, shifted)]
    table = pd.concat(parts, keys=["home", "abroad"], names=["country"]).reset_index(level=0)
    review = speeddash.analyze(speeddash.read(table.reset_index(drop=True)), by="country")
    assert "easier for one group" in review.doubts[0]
    assert review.curve.affected_low.max() == 0


def test_a_slower_or_weaker_group_raises_no_doubt():
    groups = s.GRADUAL.of(2000).but(mean=-0.6), s.FLOOR.of(2000)
    assert not any(s.review(seed, *groups, intervals=False).doubts for seed in range(3))


@pytest.mark.parametrize(
    ("names", "lengths"),
    [
        ("P1_1 P1_2 P1_3 P2_1 P2_2", (3, 2)),
        ("R31G01M R31G02C R31P01M R31P02C", (2, 2)),
        ("Q1a Q1b Q2 Q3a Q3b Q3c", (2, 1, 3)),
        ("i01 i02 i03 i04", None),
        ("quad deriv annuity", None),
        ("A1 B1 A2 B2", None),
    ],
)
def test_passages_are_proposed_from_names(names, lengths):
    assert propose_passages(names.split()) == lengths


def test_models_side_by_side_prefer_the_one_that_made_the_data():
    models = s.review(0, s.BLANKS).models.set_index("model")
    assert models.converged.all()
    assert models.aic.idxmin() == models.bic.idxmin() == "hybrid"
    assert (models.likelihood_ratio.drop("irt") > 0).all()


def test_the_published_model_comes_with_its_false_alarms():
    review = s.review(0, s.ORDERED, model="hybrid-1995")
    assert review.false_alarm_curve.affected[0, -1] > 0.2
    assert s.review(0, s.ORDERED.of(150)).false_alarm_curve is None
