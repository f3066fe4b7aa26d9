"""The timed model against the known truth of people who sit a test under a clock."""

from dataclasses import replace

import numpy as np
import pytest

import speeddash
from speeddash import InputError
from speeddash.conditions.minutes import proposed_limit
from speeddash.review.cost import points_lost
from speeddash.review.planner import plan
from speeddash.review.verdict import verdicts
from speeddash.simulation.clock import HABITS, MIXED, Group, simulate

STOPPING = {"cut off": 1, "guess": 1}


def reviewed(sitting, data=None, **settings):
    data = data or sitting.responses(times=True)
    return speeddash.analyze(data, **{"minutes": sitting.minutes} | settings)


def outcome(review):
    return verdicts(review)[0].outcome


@pytest.mark.parametrize("habit", HABITS)
def test_each_habit_is_measured_and_fails_a_tight_limit(habit):
    sitting = simulate(seed=21, examinees=600, habits=habit, short=0.7, hard_ending=0.5)
    review = reviewed(sitting)
    last = review.curve.iloc[-1]
    assert (review.summary["model"], outcome(review)) == ("timed", "fails")
    assert last["affected"] == pytest.approx(
        sitting.affected()[-1], abs=0.1 if habit == "hurry" else 0.06
    )
    assert last["affected"] == pytest.approx(last[["not_reached", "guessing", "hurrying"]].sum())
    assert points_lost(review)["points"][0] == pytest.approx(sitting.points_lost.mean(), rel=0.35)
    assert np.corrcoef(review.persons["items_lost"], sitting.items_lost)[0, 1] > 0.7
    assert np.corrcoef(review.persons["speed"], sitting.people.examinees["speed"])[0, 1] > 0.8


@pytest.mark.parametrize("times", [True, False])
@pytest.mark.parametrize(
    "look_alike",
    [{"give_up": 0.3}, {"hard_ending": 1.5, "review": 0.5}, {"learning": 0.5}, {"final_topic": 1}],
    ids=str,
)
def test_with_time_in_hand_nobody_lacked_it(look_alike, times):
    sitting = simulate(seed=22, examinees=400, **look_alike)
    review = reviewed(sitting, sitting.responses(times=times, time_used=True))
    assert outcome(review) == "meets"
    assert review.curve["affected"].max() < 0.03
    if times:
        assert review.curve["gave_up"].iloc[-1] == pytest.approx(sitting.gave_up.mean(), abs=0.02)


def test_giving_up_is_told_from_running_out_under_a_tight_limit():
    sitting = simulate(seed=23, habits=STOPPING, short=0.35, give_up=0.3)
    last = reviewed(sitting).curve.iloc[-1]
    assert last["affected"] == pytest.approx(sitting.affected()[-1], abs=0.03)
    assert last["gave_up"] == pytest.approx(sitting.gave_up.mean(), abs=0.03)


def test_going_over_the_first_items_is_not_hurrying():
    sitting = simulate(seed=24)
    data = sitting.responses(times=True)
    spare = (0.99 * 60 * sitting.minutes - sitting.time_used) * (np.arange(1000) % 2)
    data.time[:, :20] += spare[:, None] / 20
    assert reviewed(sitting, data).curve["affected"].max() < 0.02


def test_using_the_whole_limit_never_fails_it_by_itself():
    sitting = simulate(seed=25, review=0.8, hard_ending=1)
    review = reviewed(sitting, sitting.responses(time_used=True))
    assert outcome(review) != "fails"
    assert review.curve["affected_low"].max() == 0


def test_from_the_time_used_the_answers_judge_those_at_the_limit():
    sitting = simulate(seed=26, habits="guess", short=0.5)
    review = reviewed(sitting, sitting.responses(time_used=True))
    assert outcome(review) == "fails"
    assert review.curve["affected"].iloc[-1] == pytest.approx(sitting.affected()[-1], abs=0.08)


@pytest.mark.parametrize("factor", [0.85, 1.15, 1.5])
def test_other_limits_are_projected(factor):
    sitting = simulate(seed=27, habits=STOPPING, short=0.35, review=0.5)
    check = plan(reviewed(sitting), factor * sitting.minutes).chosen.checks[-1]
    truth = sitting.under(factor * sitting.minutes).affected()[-1]
    assert check.low <= truth <= check.high
    assert check.affected == pytest.approx(truth, abs=0.05)


def test_time_between_items_that_no_column_holds_is_found():
    sitting = simulate(seed=28, examinees=300, items=80, short=0.8)
    data = sitting.responses(times=True)
    quick = replace(data, time=data.time / 8 - 1.2)
    review = reviewed(sitting, quick, minutes=sitting.minutes / 8)
    assert review.curve["affected"].iloc[-1] == pytest.approx(sitting.affected()[-1], abs=0.03)


@pytest.mark.parametrize("time_used", [True, False])
def test_times_for_some_examinees_still_help(time_used):
    sitting = simulate(seed=29, habits=MIXED, short=0.5)
    data = sitting.responses(times=True, time_used=time_used)
    whole = reviewed(sitting, data).curve.iloc[-1]
    some = replace(data, time=np.where(np.arange(1000)[:, None] % 3, np.nan, data.time))
    review = reviewed(sitting, some)
    last = review.curve.iloc[-1]
    assert last["affected"] == pytest.approx(whole["affected"], abs=0.07)
    assert np.ptp(last[["affected_low", "affected_high"]]) > np.ptp(
        whole[["affected_low", "affected_high"]]
    )
    assert any("without usable times: 666" in note.text for note in review.notes)


@pytest.mark.parametrize(("untimed", "model"), [("cells", "timed"), ("items", "hybrid")])
def test_answers_without_a_time_are_not_taken_for_time_in_hand(untimed, model):
    sitting = simulate(seed=35, examinees=500, short=0.5)
    data = sitting.responses(times=True)
    chance = np.random.default_rng(0).random(data.time.shape if untimed == "cells" else 40)
    review = reviewed(sitting, replace(data, time=np.where(chance < 0.3, np.nan, data.time)))
    assert (review.summary["model"], outcome(review)) == (model, "fails")
    assert review.curve["affected"].iloc[-1] == pytest.approx(sitting.affected()[-1], abs=0.06)


def test_a_group_with_ample_time_is_not_blamed_for_one_that_hurries():
    groups = Group("tight", time=0.7), Group("ample", time=1.8)
    sitting = simulate(seed=30, habits="hurry", minutes=42, groups=groups, review=0.6)
    review = speeddash.analyze(sitting.responses(times=True), by="group")
    assert [verdict.outcome for verdict in verdicts(review)] == ["fails", "meets"]


@pytest.mark.parametrize(("factor", "why"), [(0.7, "not in force"), (1.5, "pile up"), (60, "unit")])
def test_a_limit_that_was_not_the_real_one_clears_nothing(factor, why):
    sitting = simulate(seed=31, examinees=400, habits="guess", minutes=40)
    review = reviewed(sitting, minutes=40 * factor)
    assert why in " ".join(review.doubts)
    assert outcome(review) != "meets"


def test_times_far_over_the_limit_are_refused():
    with pytest.raises(InputError, match="times the limit"):
        reviewed(simulate(seed=31, examinees=100), minutes=2)


def test_the_limit_is_proposed_only_where_times_pile_up():
    assert proposed_limit(simulate(seed=32, minutes=45, habits=MIXED).responses(times=True)) == 45
    assert proposed_limit(simulate(seed=32).responses(times=True)) is None


def test_it_is_the_default_only_with_times_and_a_limit():
    sitting = simulate(seed=33, examinees=100, items=12)
    timed, plain = sitting.responses(times=True), sitting.responses()
    for data, minutes, lacking in ((timed, None, "time limit"), (plain, 30, "item times")):
        assert (
            speeddash.analyze(data, minutes=minutes, intervals=False).summary["model"] == "hybrid"
        )
        with pytest.raises(InputError, match=lacking):
            speeddash.analyze(data, "timed", minutes=minutes)
    with_times, without = (speeddash.analyze(d, "hybrid", minutes=30).curve for d in (timed, plain))
    assert with_times.equals(without)


def test_odd_small_studies_are_reviewed_or_refused_but_never_crash():
    rng, done = np.random.default_rng(34), 0
    for seed in range(40):
        sizes = {"examinees": int(rng.integers(15, 60)), "items": int(rng.integers(5, 14))}
        odd = {
            name: rng.choice([0, 0.5, 0.95]) for name in ("short", "review", "give_up", "partial")
        }
        sitting = simulate(
            seed=seed, habits=MIXED, omit=0.1, shuffled=seed % 3 == 0, **sizes, **odd
        )
        data = sitting.responses(times=seed % 2 == 0, time_used=seed % 4 > 0)
        try:
            curve = reviewed(sitting, data, model="timed").curve
        except InputError:
            continue
        done += 1
        shares = curve[["affected_low", "affected", "affected_high"]].to_numpy()
        assert ((np.diff(shares) >= 0) & (shares[:, :2] >= 0) & (shares[:, 1:] <= 1 + 1e-6)).all()
    assert done > 20
