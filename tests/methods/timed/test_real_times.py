"""Public data with times, read with no options beyond the limit."""

import pandas as pd
import pytest

import speeddash
from speeddash.review.planner import plan
from speeddash.review.verdict import verdicts


@pytest.fixture
def reviewed(shared_data):
    def review(minutes, *files):
        return speeddash.analyze(speeddash.read([shared_data / f for f in files]), minutes=minutes)

    return review


def test_a_limit_that_candidates_use_in_full_does_not_fail_and_is_not_cut_short(reviewed):
    review = reviewed(220, "credential_times/responses.csv")
    assert verdicts(review)[0].outcome != "fails"
    assert all(option.outcome != "meets" for option in plan(review).line if option.minutes < 200)


def test_a_time_limit_test_fails_and_its_cut_predicts_the_whole(reviewed, shared_data):
    whole = reviewed(4, "mars_4min/responses.csv", "mars_4min/times.csv")
    assert verdicts(whole)[0].outcome == "fails"
    scores, seconds = whole.data.scored, whole.data.seconds
    # The clock ran for about 0.8 seconds between items.
    kept = (seconds + 0.8).cumsum(axis=1) <= 180
    cut = pd.concat([scores[kept], seconds[kept].add_suffix("_seconds")], axis=1).reset_index()
    checks = plan(speeddash.analyze(speeddash.read(cut), minutes=3), 4).chosen.checks
    for projected, seen in zip(checks, verdicts(whole)[0].checks, strict=True):
        assert projected.low <= seen.affected <= projected.high


def test_blanks_at_the_limit_are_told_from_blanks_with_time_in_hand(reviewed):
    last = reviewed(45, "etimss2019/booklet1_math.csv").curve.iloc[-1]
    assert 0.05 < last["not_reached"] < 0.11
    assert 0.06 < last["gave_up"] < 0.12


def test_the_time_taken_alone_counts_those_who_ran_out(reviewed):
    last = reviewed(60, "misread/moodle_time_taken.csv").curve.iloc[-1]
    assert 180 * last["affected"] == pytest.approx(37, abs=5)


def test_fast_finishers_who_click_through_gave_up(reviewed):
    review = reviewed(8, "mars_8min_shuffled/long.csv")
    assert verdicts(review)[0].outcome == "fails"
    finishers = review.persons[review.data.reached == review.data.length]
    assert finishers["p_gave_up"].sum() >= 7


def test_learning_is_not_hurrying(reviewed):
    assert reviewed(100, "rotation_blocks/long.csv").curve["hurrying"].max() < 0.005
