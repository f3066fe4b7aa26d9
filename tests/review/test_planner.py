from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

import speeddash
from benchmarks.planner import BEHAVIOURS, DESIGNS, replicate
from speeddash import InputError
from speeddash.conditions.curves import DRAWS
from speeddash.review import planner
from speeddash.review.planner import plan
from speeddash.review.projection import Condition, Projection
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, Tolerance
from tests.timed import responses, stopping


def truth(minutes, items, position, gain=1.0, pace=0.85):
    """The share out of time when the items worked through are lognormal."""
    typical = pace * 55 * (minutes / 55) ** gain * (items / 40) ** (1 - gain)
    return ndtr(np.log(position / typical) / 0.25)


def condition(minutes, items=40, n=100_000, **how):
    curve = np.r_[0, truth(minutes, items, np.arange(1, items + 1), **how)]
    return Condition(minutes, items, n, np.tile(curve, (DRAWS + 1, 1)))


def review_of(*limits, n=2000, model="time-limit", **settings):
    rng = np.random.default_rng(0)
    minutes = np.repeat(limits, n)
    reached = (0.8 * minutes * np.exp(rng.normal(0, 0.2, len(minutes)))).astype(int)
    data = responses(stopping(rng, reached, 40), limit=[f"{each} min" for each in minutes])
    return speeddash.analyze(data, model, **{"by": "limit"} | settings)


@pytest.mark.parametrize(("minutes", "items"), [(55, 40), (66, 40), (48, 40), (55, 34), (55, 44)])
def test_one_limit_is_projected_at_constant_pace(minutes, items):
    projection = Projection.of((condition(55),))
    (share,), (low,), (high,) = projection.affected(np.array([minutes]), items, 1.0)
    assert not projection.adapts
    assert share == pytest.approx(truth(minutes, items, items), abs=0.015)
    assert low - 1e-9 <= truth(minutes, items, items, gain=0.5) <= high + 1e-9


def test_the_band_widens_with_distance_even_without_sampling_error():
    _, low, high = Projection.of((condition(55),)).affected(np.array([55, 57, 62, 45]), 40, 1.0)
    at_home, near, far, tighter = high - low
    assert at_home < 1e-6 < 0.02 < near < far < tighter


@pytest.mark.parametrize("gain", [0.1, 0.5, 1.0])
def test_two_limits_show_how_examinees_adapt(gain):
    projection = Projection.of((condition(50, gain=gain), condition(60, gain=gain)))
    assert projection.adapts
    assert projection.time_gain[0] == pytest.approx(gain, abs=0.02)
    share = projection.affected(np.array([55, 70]), 40, 1.0)[0]
    assert share == pytest.approx(truth(np.array([55, 70]), 40, 40, gain), abs=0.01)


def test_length_has_its_own_gain_when_lengths_differ():
    projection = Projection.of((condition(55, 40, gain=0.4), condition(55, 48, gain=0.4)))
    assert not projection.adapts
    assert projection.length_gain[0] == pytest.approx(0.4, abs=0.02)


def test_limits_that_nobody_felt_show_no_adapting_and_clear_no_much_shorter_limit():
    rng = np.random.default_rng(1)
    nobody = np.zeros((DRAWS + 1, 41))
    nobody[1::2, 1:] = rng.beta(1, 300, (DRAWS // 2, 1))
    projection = Projection.of(tuple(Condition(limit, 40, 300, nobody) for limit in (60, 75)))
    assert not projection.adapts
    _, _, high = projection.affected(np.array([45, 60]), 40, 1.0)
    assert high[1] < 0.02 < 0.2 < high[0]


def test_a_held_out_limit_is_covered():
    rng = np.random.default_rng(2)
    rows = [
        row
        for design, behaviour in zip([*DESIGNS] * 4, BEHAVIOURS * 7, strict=True)
        for row in replicate(rng, behaviour, design, 300, "irt")
    ]
    assert np.mean([row["covered"] for row in rows]) >= 0.85


def test_the_shortest_limit_is_decided_by_the_band():
    review = review_of(50, 60)
    found = plan(review)
    within = {option.minutes: option.within for option in found.line}
    assert 59 <= found.likely <= found.shortest <= 64
    assert within[found.shortest]
    assert not within[found.shortest - 1]
    assert plan(review, tolerance=Tolerance(0.3, 0.75)).shortest < 50
    assert plan(review, items=36).shortest < found.shortest
    assert plan(review, tolerance=Tolerance(0, 0)).shortest is None


def test_only_a_model_that_counts_guessing_can_meet_the_tolerance():
    blanks, hybrid = review_of(50, 60), review_of(50, 60, n=600, model="hybrid")
    assert [plan(blanks, limit).outcome for limit in (50, 70)] == [FAILS, UNSURE]
    assert [plan(hybrid, limit).outcome for limit in (50, 75)] == [FAILS, MEETS]


def test_no_conclusion_without_intervals_convergence_or_a_trusted_model():
    review = review_of(50, 60)
    stuck = replace(review, estimates=replace(review.estimates, converged=False))
    published = replace(review, settings=replace(review.settings, model="hybrid-1995"))
    for unsure in (review_of(50, 60, intervals=False), stuck, published):
        found = plan(unsure, 70)
        assert (found.outcome, found.shortest) == (NONE, None)
        assert 0 < found.chosen.checks[1].affected < 0.1


@pytest.mark.parametrize(("minutes", "items"), [(37, 40), (76, 40), (55, 29), (55, 51), (40, 50)])
def test_nothing_is_projected_far_outside_what_was_sat(minutes, items):
    review = review_of(50, 60, n=100)
    assert planner.minutes_in_reach(review, 40)[[0, -1]].tolist() == [38, 75]
    with pytest.raises(InputError, match="too far"):
        plan(review, minutes, items)


def test_planning_needs_one_known_limit_in_a_group():
    with pytest.raises(InputError, match="how many minutes"):
        plan(review_of(50, n=100, model="irt", by=(), intervals=False))
    with pytest.raises(InputError, match="Compare groups by 'limit'"):
        plan(review_of(50, 60, n=100, by=(), minutes="limit"))


def test_real_answers_cut_off_at_one_time_predict_a_later_one(shared_data):
    scores, seconds = (
        pd.read_csv(shared_data / "mars_4min" / name, index_col="id")
        for name in ("responses.csv", "times.csv")
    )

    def cut(minutes):
        kept = scores.where(seconds.fillna(0).cumsum(axis=1) <= 60 * minutes)
        return speeddash.analyze(speeddash.read(kept.reset_index()), "time-limit", minutes=minutes)

    projected, (seen,) = plan(cut(2), 2.5).chosen, plan(cut(2.5)).observed
    for check, real in zip(projected.checks, seen.checks, strict=True):
        assert check.low <= real.affected <= check.high
        assert check.affected == pytest.approx(real.affected, abs=0.06)
