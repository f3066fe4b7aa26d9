from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import speeddash
from speeddash import InputError
from speeddash.review.speeds import means as means_of
from speeddash.review.suitability import refusal, suitability
from speeddash.settings import Settings
from speeddash.simulation.time_limit import two_limits_frame
from tests.reading.codes import OMITTED
from tests.timed import responses, stopping, timed_scores

# psychotools 0.7.2, on `two_limits_frame().to_csv("two.csv", index=False)`:
#   m <- raschmodel(as.matrix(read.csv("two.csv")[, -(1:2)]), reltol = 1e-14, maxit = 1000)
#   itempar(m); logLik(m)
SIMULATED = """
-1.3281 0.1212 -0.8649 0.0976 -0.252 0.9652 0.73 0.2881 -0.108 0.8168 0.8813 -0.3415 -0.8999
-0.4541 -1.146 -0.2327 0.7182 0.6215 0.5566 -0.4806 0.4896 0.1345 0.0796 -0.3922 0.0462 -0.0031
-0.0805 -1.2386 0.3338 0.3176 -0.5667 -0.2894 -0.4521 -0.5201 -0.8898 -0.3223 -0.4174 -0.6633
-0.3624 -0.1537 -0.3049 0.5847 -0.5687 -0.1014 0.7121 0.6306 0.2483 0.7117 -0.2069 0.5309 -1.0215
-0.4513 0.6137 0.1849 0.3722 0.5399 0.7874 -0.2916 2.0325 0.2591
"""
#   x <- as.matrix(read.csv("mars_4min/responses.csv")[, -1])
#   for (v in 1:nrow(x)) { n <- max(which(!is.na(x[v, ]))); x[v, 1:n][is.na(x[v, 1:n])] <- 0 }
#   m <- raschmodel(x, reltol = 1e-14, maxit = 1000); p <- itempar(m); p; sqrt(diag(vcov(p)))
MARS = """
-2.5816 -2.821 -2.821 -4.2564 -3.5468 -1.5923 -1.8072 -2.0629 0.5194 0.7412 -0.4192 -0.5111 -0.7435
0.6817 0.8171 0.2607 0.6392 0.9214 0.6504 0.998 1.0655 0.9338 1.9145 -0.4182 0.023 -0.3409 0.3871
0.4337 0.982 0.7366 1.1771 2.0934 0.288 1.2205 0.2769 2.1578 1.2879 0.785 0.785 1.1453
"""
MARS_ERRORS = """
0.4608 0.5098 0.5098 0.9863 0.7055 0.3183 0.3423 0.3754 0.2223 0.2233 0.2388 0.2437 0.2546 0.224
0.2251 0.2258 0.2257 0.2305 0.2355 0.2451 0.2545 0.2548 0.313 0.2871 0.2842 0.3272 0.3257 0.3538
0.3922 0.4218 0.5107 0.7431 0.4788 0.6307 0.5092 1.0174 0.7591 0.654 0.654 0.7655
"""


def close_to(reference):
    return pytest.approx([float(number) for number in reference.split()], abs=1e-4)


def analyze(data, minutes=30, **settings):
    return speeddash.analyze(data, "time-limit", minutes=minutes, **settings)


@pytest.fixture
def scores():
    rng = np.random.default_rng(0)
    return timed_scores(rng, 500, rng.normal(0, 0.7, 30))[0]


def test_difficulties_agree_with_psychotools_on_simulated_data():
    review = analyze(speeddash.read(two_limits_frame()), None, by="limit")
    assert review.items["difficulty"].tolist() == close_to(SIMULATED)
    assert review.summary["loglik"] == pytest.approx(-20707.94409, abs=1e-3)
    assert review.converged


def test_difficulties_agree_with_psychotools_on_real_data(shared_data):
    review = analyze(speeddash.read(shared_data / "mars_4min" / "responses.csv"), 4)
    assert review.items["difficulty"].tolist() == close_to(MARS)
    assert review.items["difficulty_se"].tolist() == close_to(MARS_ERRORS)
    assert review.persons["lower_bound"].sum() == 12


def test_limits_assigned_at_random_share_one_scale_of_fluidity():
    rng = np.random.default_rng(1)
    minutes = rng.choice([25, 40], 20_000)
    scores, truth = timed_scores(rng, len(minutes), rng.normal(0, 0.7, 50), minutes)
    review = analyze(responses(scores, limit=minutes.astype(str)), "limit", by="limit")
    means, persons = means_of(review, review.groups.pooled()), review.persons
    assert np.ptp(means["fluidity"]) < 0.05
    error = persons["fluidity"] - truth
    assert 0.95 < np.mean(abs(error - error.mean()) < 1.96 * persons["fluidity_se"]) < 0.99


def test_speed_and_fluidity_follow_the_papers_equations(scores):
    one, two = analyze(responses(scores)), analyze(responses(scores), alpha=2.0)
    persons, finished = one.persons, np.isfinite(scores).sum(axis=1)
    assert persons["finished"].tolist() == finished.tolist()
    assert np.allclose(persons["speed"], (finished + 0.5) / 30)
    assert np.allclose(persons["speed_uncorrected"], finished / 30)
    assert np.allclose(persons["fluidity"], persons["precision"] + np.log(persons["speed"]))
    assert persons["lower_bound"].tolist() == (finished == 30).tolist()
    assert np.allclose(two.persons["fluidity"], 2 * (persons["fluidity"] - np.log(2)))
    assert np.allclose(two.items["difficulty"], 2 * one.items["difficulty"])
    unit = analyze(responses(scores), alpha=one.summary["alpha_for_unit_variance"]).persons
    assert unit["fluidity"].var() - (unit["fluidity_se"] ** 2).mean() == pytest.approx(1)


def test_skipped_items_count_as_wrong(scores):
    skipped = scores.copy()
    skipped[:, :5][scores[:, :5] == 0] = OMITTED
    pd.testing.assert_frame_equal(
        analyze(responses(skipped)).items, analyze(responses(scores)).items
    )


def test_what_has_no_estimate_is_listed_and_keeps_its_row(scores):
    scores[:, 0], scores[:, 1], scores[:, -1] = 1, 0, np.nan
    scores[0], scores[1, 2:10], scores[1, 10:] = np.nan, 1, np.nan
    data = responses(scores)
    data = replace(data, items=data.items.assign(included=np.arange(30) != 4))
    review = analyze(data, estimator="ml")
    aside = review.items.set_index("item")["set_aside"]
    assert aside[aside != ""].to_dict() == {
        "Q1": "all who reached it were right",
        "Q2": "all who reached it were wrong",
        "Q5": "excluded",
        "Q30": "nobody reached it",
    }
    assert review.items["difficulty"].isna().tolist() == (aside != "").tolist()
    assert review.items["difficulty"].sum() == pytest.approx(0, abs=1e-9)
    assert any("Q30 (nobody reached it)" in note.text for note in review.notes)
    assert any("no finite precision" in note.text for note in review.notes)
    absent, perfect = review.persons.iloc[0], review.persons.iloc[1]
    assert absent[["group", "speed", "fluidity"]].isna().all()
    assert (perfect["extreme"], perfect["finished"]) == (True, 10)
    assert np.isnan(perfect["precision"])
    assert np.isfinite(analyze(data).persons["precision"][1])


def test_forms_of_different_order_and_length_share_their_items():
    rng = np.random.default_rng(2)
    difficulty, forms = rng.normal(0, 0.7, 30), [np.arange(30), np.arange(29, 5, -1)]
    scores = np.full((2, 1500, 30), np.nan)
    for part, order in zip(scores, forms, strict=True):
        part[:, order] = timed_scores(rng, 1500, difficulty[order], pace=0.6)[0]
    review = analyze(responses(np.vstack(scores), forms, np.repeat([0, 1], 1500)))
    error = review.items["difficulty"] - difficulty + difficulty.mean()
    assert abs(error / review.items["difficulty_se"]).max() < 3.5
    finishers = np.isfinite(scores[1, :, 6])
    assert review.persons["lower_bound"][1500:].tolist() == finishers.tolist()


def test_forms_without_common_items_are_refused(scores):
    halves = np.vstack([scores, np.roll(scores, 15, axis=1)])
    halves[:250, 12:], halves[500:750, 27:] = np.nan, np.nan
    data = responses(halves, [range(15), range(15, 30)], np.repeat([0, 1], 500))
    with pytest.raises(InputError, match="one scale"):
        analyze(data)


def test_scoring_unreached_as_wrong_inflates_late_items_only(scores):
    items = analyze(responses(scores)).items
    shift = items["ordinary_difficulty"] - items["difficulty"]
    assert abs(shift[:7]).max() < 0.1
    assert shift[-5:].min() > 1


def test_andersen_tests_find_what_departs_and_nothing_else():
    rng = np.random.default_rng(3)
    difficulty = rng.normal(0, 0.7, 30)
    moved = difficulty + 1.0 * (np.arange(30) == 3)

    def p_values(second, noise=False):
        scores = np.vstack([timed_scores(rng, 1000, each)[0] for each in (difficulty, second)])
        if noise:
            scores[:, 2] = rng.random(2000) < 0.5
        review = analyze(responses(scores, site=np.repeat(["a", "b"], 1000)), by="site")
        flagged = review.items["item"][review.items["misfit"]].tolist()
        return {test.split: test.p_value for test in review.fit.speeds.tests}, flagged

    fitting, flagged = p_values(difficulty)
    assert list(fitting) == ["score", "speed", "group"]
    assert min(fitting.values()) > 0.001
    assert not flagged
    assert p_values(moved)[0]["group"] < 1e-4
    assert p_values(difficulty, noise=True)[0]["score"] < 1e-4


def test_bands_are_the_mid_p_binomial_intervals():
    reached = np.repeat([10, 15, 20], [3, 57, 140])
    curve = analyze(responses(stopping(np.random.default_rng(4), reached, 20))).curve
    assert curve["affected"].tolist() == pytest.approx([0] * 10 + [0.015] * 5 + [0.3] * 5)
    assert curve["affected_low"][0] == 0
    for row, count in ((0, 0), (12, 3), (19, 60)):
        high = curve["affected_high"][row]
        assert 0.012 < binom.cdf(count, 200, high) - binom.pmf(count, 200, high) / 2 < 0.045


def test_point_estimates_come_without_bands_or_tests(scores):
    review = analyze(responses(scores), intervals=False)
    assert review.curve["affected_high"].isna().all()
    assert review.fit.speeds.tests == ()


@pytest.mark.parametrize("setting", [{"alpha": 0.0}, {"alpha": np.nan}, {"estimator": "eap"}])
def test_bad_settings_are_named(scores, setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        analyze(responses(scores), **setting)


def test_the_model_that_suits_is_proposed_and_refusals_offer_the_other(scores):
    stopped, finished = responses(scores), responses(np.nan_to_num(scores))
    assert suitability(stopped, Settings(minutes=30)).model == "time-limit"
    assert refusal(stopped, Settings("time-limit", minutes=30)) is None
    for data, minutes, why in ((stopped, None, "needs the time limit"), (finished, 30, "100%")):
        advice = suitability(data, Settings(minutes=minutes))
        assert advice.model == "hybrid"
        with pytest.raises(InputError, match=f"{why}.*HYBRID") as error:
            analyze(data, minutes)
        assert str(error.value) == refusal(data, Settings("time-limit", minutes=minutes))


def test_random_tiny_studies_are_fitted_or_refused_but_never_crash():
    rng, fitted = np.random.default_rng(5), 0
    for _ in range(60):
        examinees, items = rng.integers(2, 70), rng.integers(3, 12)
        scores = stopping(rng, rng.integers(1, items + 1, examinees), items)
        data = responses(scores, site=rng.choice(list("abc"), examinees))
        try:
            review = analyze(data, by="site", estimator=rng.choice(["warm", "ml"]))
        except InputError:
            continue
        fitted += 1
        assert review.converged
        assert {type(note.warning) for note in review.notes} == {bool}
        assert len(review.persons) == examinees
        assert review.items["difficulty_se"].dropna().between(0, 10).all()
    assert fitted > 40
