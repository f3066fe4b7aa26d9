"""Item fit, the ability estimators and the descriptive tables of Yamamoto (1995)."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import speeddash
from benchmarks import item_fit as benchmark
from benchmarks import scenarios, yamamoto
from speeddash.examples import EXAMPLES
from speeddash.methods.chain.abilities import modes
from speeddash.review.diagnostics import passage_correlations, residuals, score_table, switch_table
from speeddash.simulation.clock import simulate
from speeddash.simulation.yamamoto import studies
from tests.reviews import state_of


@pytest.fixture(scope="module")
def frame():
    return EXAMPLES["three-limits"].frame()


@pytest.fixture(scope="module")
def crossed(frame):
    return speeddash.analyze(speeddash.read(frame), "irt", ["limit", "form"], intervals=False)


def test_item_fit_keeps_its_level_on_unspeeded_tests():
    studies = (scenarios.study(seed, scenarios.FLOOR) for seed in range(8))
    table = pd.concat(benchmark.fitted(data, scenarios.FLOOR) for data in studies)
    assert 0.015 < (table["p_value"] < 0.05).mean() < 0.09
    assert (table["chi_square"] / table["df"]).mean() == pytest.approx(1, abs=0.12)


def test_item_fit_keeps_its_level_with_points_and_orders_of_ones_own():
    sittings = (simulate(seed=seed, partial=0.5, shuffled=True) for seed in range(4))
    reviews = (speeddash.analyze(one.responses(), "hybrid", intervals=False) for one in sittings)
    table = pd.concat(review.scale.item_fit() for review in reviews)
    assert (table["chi_square"] / table["df"]).mean() == pytest.approx(1, abs=0.15)


def test_item_fit_of_a_long_test_takes_little_memory():
    sitting = simulate(examinees=300, items=500)
    scale = speeddash.analyze(sitting.responses(), "irt", intervals=False).scale
    tracemalloc.start()
    scale.item_fit()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 120e6


def test_item_fit_flags_an_item_that_misleads_the_able():
    data = benchmark.spoiled(scenarios.study(0, scenarios.FLOOR.of(3000)))
    assert benchmark.fitted(data, scenarios.FLOOR)["misfit"][benchmark.SPOILED]


def test_items_without_enough_answers_get_no_test():
    table = scenarios.review(0, scenarios.FLOOR.of(30), intervals=False).scale.item_fit()
    assert table["p_value"].isna().all()
    assert not table["misfit"].any()


def test_mle_and_map_equal_those_of_a_fine_search():
    data = scenarios.study(0, scenarios.PLAIN.of(300))
    data.credit[:2], data.status[:2] = [[1], [0]], 0
    review = speeddash.analyze(data, "irt", intervals=False)
    found, theta = modes(state_of(review), review.scale.corrected), np.linspace(-6, 6, 2401)
    p, right = review.scale.corrected.p_right(theta), data.right
    loglik = right @ np.log(p) + ~right @ np.log1p(-p)
    assert found["theta_mle"][:2].isna().all()
    inner = abs(theta[loglik.argmax(axis=1)]) < 2.5
    assert found["theta_mle"][inner].tolist() == pytest.approx(
        theta[loglik[inner].argmax(axis=1)], abs=0.03
    )
    mode = theta[(loglik - theta**2 / 2).argmax(axis=1)]
    assert found["theta_map"].tolist() == pytest.approx(mode, abs=0.03)


def test_residuals_count_blanks_as_wrong_and_leave_out_items_not_given(frame, crossed):
    table = residuals(crossed, ("limit",)).set_index(["group", "item"])
    given = frame[frame["form"] == "60 items"]
    right = given["i60"].fillna(0)
    own = right[given["limit"] == "50 min"]
    row = table.loc["50 min", "i60"]
    assert (row.n, row.residual) == (len(own), pytest.approx(own.mean() - right.mean()))
    assert row.low < row.residual < row.high
    assert "i60" not in residuals(crossed, ("form",)).query("group == '48 items'")["item"].tolist()


def test_scores_are_on_the_common_items_with_margins(frame, crossed):
    table = score_table(crossed).set_index(["limit", "form"])
    score = frame[[f"i{n + 1:02}" for n in range(60) if n % 10 < 8]].sum(axis=1)
    assert len(table) == 16
    assert table.loc["All", "All"].tolist() == pytest.approx([1323, score.mean(), 48])
    assert table.loc["55 min", "All"].mean_score == pytest.approx(
        score[frame["limit"] == "55 min"].mean()
    )


def test_the_switch_table_is_the_curve_side_by_side(crossed):
    table, label = switch_table(crossed), "50 min · 48 items"
    own = crossed.curve.query("group == @label")["affected"]
    assert table[label].dropna().tolist() == own.tolist()
    assert table.columns[[0, -1]].tolist() == ["position", "All"]


def test_guessing_lowers_the_last_passages_correlations(crossed):
    hurried = replace(scenarios.SPIKE, affected=scenarios.spike(40, 0.6, 32))
    review = scenarios.review(0, hurried, passages=scenarios.PASSAGES, intervals=False)
    table = passage_correlations(review)
    assert table["n_items"].tolist() == [8] * 5
    assert table["item_rest"].idxmin() == 4
    assert passage_correlations(crossed).empty


def test_the_four_studies_differ_only_after_the_switch():
    four = studies(np.random.default_rng(0))
    omit, plain = four["300-omit"].scores, four["no-switch"].scores
    kept = ~np.isnan(omit)
    assert (~kept).sum() == (~kept[700:, 20:]).sum() == 3000
    assert (four["300-switch"].scores[kept] == plain[kept]).all()
    assert four["300-switch"].scores[~kept].mean() == pytest.approx(0.2, abs=0.03)
    assert np.unique_counts(four["300-step"].switch_point).counts.tolist() == [100, 100, 100, 700]


def test_the_paper_is_reproduced():
    runs = [yamamoto.replication(seed) for seed in range(4)]
    table = yamamoto.table_2(runs)
    assert not (table["hybrid"] > table["target"]).any()
    assert table["2PL"].tolist() == pytest.approx(table["2PL: paper"].tolist(), abs=0.1)
    assert [caption[:8] for caption, _ in yamamoto.figures(*runs[0])] == [
        f"Figure {number}" for number in (1, 2, 3, 4, 5, 6, 7, 7, 8, 8)
    ]
