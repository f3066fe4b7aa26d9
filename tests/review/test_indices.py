from dataclasses import replace

import numpy as np
import pytest

import speeddash
from speeddash.review.indices import blank_rates, indices
from tests.reading.codes import OMITTED
from tests.timed import responses, stopping


def review_of(scores, by=(), **more):
    return speeddash.analyze(responses(scores, **more), "irt", by=by, intervals=False)


def test_indices_equal_their_definitions():
    rng = np.random.default_rng(0)
    reached = rng.integers(6, 21, 200)
    scores = stopping(rng, reached, 20)
    scores[:30, 2] = OMITTED
    review = review_of(scores)
    row, unreached, errors = indices(review).iloc[0], 20 - reached, (scores != 1).sum(axis=1)
    assert row["reach_three_quarters"] == np.mean(reached >= 15)
    assert row["finish"] == np.mean(reached == 20)
    assert row["item_80_reach"] == max(p for p in range(21) if np.mean(reached >= p) >= 0.8)
    assert row["gulliksen"] == pytest.approx(unreached.std() / errors.std())
    assert row["stafford"] == pytest.approx(unreached.sum() / errors.sum())
    assert row["omitted"] == 30 / 4000
    assert "final_run" not in row
    rates = blank_rates(review)
    assert rates["omitted"].tolist() == [0, 0, 0.15] + [0] * 17
    assert rates["not_reached"].tolist() == np.isnan(scores).mean(axis=0).tolist()


@pytest.mark.parametrize(
    ("early", "late", "passes"), [(5, 15, True), (6, 0, False), (0, 21, False), (0, 0, True)]
)
def test_the_ets_rule_at_its_edges(early, late, passes):
    reached = np.repeat([14, 15, 20], [early, late, 100 - early - late])
    review = review_of(stopping(np.random.default_rng(1), reached, 20))
    assert indices(review)["ets_rule"].item() is passes


def test_pure_power_is_zero_and_pure_speed_is_one():
    rng = np.random.default_rng(2)
    speed = stopping(rng, rng.integers(5, 20, 100), 20) * 0 + 1
    scores = np.vstack([stopping(rng, np.full(100, 20), 20), speed])
    table = indices(review_of(scores, "kind", kind=np.repeat(["power", "speed"], 100)))
    assert table[["gulliksen", "stafford"]].to_numpy().ravel() == pytest.approx([0, 0, 1, 1])


def test_runs_and_positions_follow_each_examinees_own_form():
    rng = np.random.default_rng(3)
    scores = stopping(rng, np.full(100, 20), 20)
    answers = np.tile(np.arange(20) % 4 + 1, (100, 1)).astype(np.uint8)
    # The second form runs backwards over 16 items, so it ends on the first five.
    answers[40:60, :5], scores[40:60, 0] = 3, 0
    scores[59, :5] = 1
    forms, form = [range(20), range(15, -1, -1)], np.repeat([0, 1], 50)
    review = review_of(scores, "booklet", forms=forms, form=form, answers=answers, booklet=form)
    assert indices(review)["final_run"].tolist() == [0, 9 / 50]
    assert indices(review)["middle_run"].tolist() == [0, 0]
    second = blank_rates(review).query("group == '1'")
    assert second["item"].tolist() == [f"Q{number}" for number in range(16, 0, -1)]


def test_the_right_answers_to_an_excluded_item_are_no_errors():
    rng = np.random.default_rng(0)
    scores = stopping(rng, rng.integers(6, 21, 200), 20)
    data = responses(scores)
    data = replace(data, items=data.items.assign(included=np.arange(20) > 0))
    row = indices(speeddash.analyze(data, "irt", intervals=False)).iloc[0]
    assert row["stafford"] == pytest.approx(np.isnan(scores).sum() / (scores[:, 1:] != 1).sum())
