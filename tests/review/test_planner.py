import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

import speeddash
from benchmarks.planner import DESIGNS, study
from speeddash import InputError
from speeddash.conditions.curves import DRAWS
from speeddash.review.planner import plan
from speeddash.review.planning.projection import Condition, Projection
from speeddash.review.planning.tested import minutes_in_reach
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, Tolerance, verdicts
from speeddash.simulation.clock import Group, simulate
from tests.reviews import altered
from tests.timed import responses, stopping


def truth(minutes, items, position, gain=1.0, pace=0.85):
    """The share out of time when the items worked through are lognormal."""
    typical = pace * 55 * (minutes / 55) ** gain * (items / 40) ** (1 - gain)
    return ndtr(np.log(position / typical) / 0.25)


def condition(minutes, items=40, n=100_000, **how):
    curve = np.r_[0, truth(minutes, items, np.arange(1, items + 1), **how)]
    return Condition(minutes, items, n, np.tile(curve, (DRAWS + 1, 1)))


def projected(conditions):
    return Projection.of(conditions, seed=0)


def review_of(*limits, n=2000, model="time-limit", **settings):
    rng = np.random.default_rng(0)
    minutes = np.repeat(limits, n)
    reached = (0.8 * minutes * np.exp(rng.normal(0, 0.2, len(minutes)))).astype(int)
    data = responses(stopping(rng, reached, 40), limit=[f"{each} min" for each in minutes])
    return speeddash.analyze(data, model, **{"by": "limit"} | settings)


@pytest.mark.parametrize(("minutes", "items"), [(55, 40), (66, 40), (48, 40), (55, 34), (55, 44)])
def test_one_limit_is_projected_at_constant_pace(minutes, items):
    projection = projected((condition(55),))
    (share,), (low,), (high,) = projection.affected(np.array([minutes]), items, 1.0)
    assert not projection.adapts
    assert share == pytest.approx(truth(minutes, items, items), abs=0.015)
    assert low - 1e-9 <= truth(minutes, items, items, gain=0.5) <= high + 1e-9


def test_the_band_widens_with_distance_even_without_sampling_error():
    _, low, high = projected((condition(55),)).affected(np.array([55, 57, 62, 45]), 40, 1.0)
    at_home, near, far, tighter = high - low
    assert at_home < 1e-6 < 0.02 < near < far < tighter


@pytest.mark.parametrize("gain", [0.1, 0.5, 1.0])
def test_two_limits_show_how_examinees_adapt(gain):
    projection = projected((condition(50, gain=gain), condition(60, gain=gain)))
    assert projection.adapts
    assert projection.time_gain[0] == pytest.approx(gain, abs=0.02)
    share = projection.affected(np.array([55, 70]), 40, 1.0)[0]
    assert share == pytest.approx(truth(np.array([55, 70]), 40, 40, gain), abs=0.01)


def test_length_has_its_own_gain_when_lengths_differ():
    projection = projected((condition(55, 40, gain=0.4), condition(55, 48, gain=0.4)))
    assert not projection.adapts
    assert projection.length_gain[0] == pytest.approx(0.4, abs=0.02)


def test_limits_that_nobody_felt_show_no_adapting_and_clear_no_much_shorter_limit():
    rng = np.random.default_rng(1)
    nobody = np.zeros((DRAWS + 1, 41))
    nobody[1::2, 1:] = rng.beta(1, 300, (DRAWS // 2, 1))
    projection = projected(tuple(Condition(limit, 40, 300, nobody) for limit in (60, 75)))
    assert not projection.adapts
    _, _, high = projection.affected(np.array([45, 60]), 40, 1.0)
    assert high[1] < 0.02 < 0.2 < high[0]


def test_a_held_out_limit_is_covered():
    covered = []
    for seed, design in enumerate(DESIGNS):
        review, truth = study(seed, design, "cut off", 300)
        checks = plan(review, *DESIGNS[design][1:]).chosen.checks
        covered += [c.low <= share <= c.high for c, share in zip(checks, truth, strict=True)]
    assert np.mean(covered) >= 0.85


@pytest.fixture(scope="module")
def two_limits():
    groups = Group("44 min", time=0.88), Group("50 min")
    return simulate(examinees=3000, minutes=50, groups=groups)


def test_the_shortest_limit_is_decided_by_the_band(two_limits):
    review = speeddash.analyze(two_limits.responses(), by="group")
    found = plan(review)
    outcomes = {option.minutes: option.outcome for option in found.line}
    assert 50 < found.likely < found.shortest
    assert two_limits.under(found.likely).affected("50 min")[-1] == pytest.approx(0.18, abs=0.05)
    assert (outcomes[found.shortest - 1], outcomes[found.shortest]) == (UNSURE, MEETS)
    assert plan(review, items=36).shortest < found.shortest
    assert plan(review, tolerance=Tolerance(0, 0)).shortest is None


@pytest.mark.parametrize("seed", range(3))
def test_a_plan_never_contradicts_a_verdict(seed):
    groups = tuple(Group(f"{limit} min", time=limit / 50) for limit in (46, 50, 60))
    data = simulate(seed=seed, examinees=600, minutes=50, groups=groups).responses()
    review = speeddash.analyze(data, by="group")
    for tolerance in (Tolerance(), Tolerance(0.1, 0.3), Tolerance(0.5, 0.9)):
        line = plan(review, tolerance=tolerance).line
        for limit, verdict in zip((46, 50, 60), verdicts(review, tolerance), strict=True):
            chosen = plan(review, limit, tolerance=tolerance).chosen
            assert (chosen.checks, chosen.outcome) == (verdict.checks, verdict.outcome)
            if verdict.outcome == MEETS:
                assert FAILS not in {one.outcome for one in line if one.minutes > limit}
                break
            assert MEETS not in {one.outcome for one in line if one.minutes < limit}


def test_answers_alone_clear_no_limit_shorter_than_any_tested():
    review = speeddash.analyze(simulate(examinees=2000).responses(), minutes=100)
    generous = Tolerance(0.5, 0.9)
    assert plan(review, tolerance=generous).shortest == 100
    assert (
        plan(review, 99, 36, generous).outcome == plan(review, 100, 41, generous).outcome == UNSURE
    )


def test_a_limit_is_cleared_only_for_the_group_that_fares_worst():
    groups = (*(Group(f"quick {n}", speed=0.6) for n in range(4)), Group("slow"))
    sitting = simulate(examinees=1500, short=0.08, groups=groups)
    review = speeddash.analyze(sitting.responses(times=True), by="group", minutes=sitting.minutes)
    found = plan(review)
    assert {check.outcome for check in found.chosen.checks} == {MEETS}
    assert found.outcome == plan(review, by=()).outcome == FAILS
    assert sitting.under(found.shortest).affected("slow")[-1] < 0.2


def test_a_model_that_sees_no_guessing_clears_no_limit():
    blanks = review_of(50, 60)
    assert [plan(blanks, limit).outcome for limit in (50, 75)] == [FAILS, UNSURE]
    assert {check.outcome for check in plan(blanks, 75).chosen.checks} == {MEETS}


def test_no_conclusion_without_intervals_or_convergence():
    for unsure in (review_of(50, 60, intervals=False), altered(review_of(50, 60), converged=False)):
        found = plan(unsure, 70)
        assert (found.outcome, found.shortest) == (NONE, None)
        assert 0 < found.chosen.checks[1].affected < 0.1


@pytest.mark.parametrize(("minutes", "items"), [(37, 40), (76, 40), (55, 29), (55, 51), (40, 50)])
def test_nothing_is_projected_far_outside_what_was_sat(minutes, items):
    review = review_of(50, 60, n=100)
    assert minutes_in_reach(review, 40)[[0, -1]].tolist() == [38, 75]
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
