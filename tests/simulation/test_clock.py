"""The simulator with a clock keeps its own rules."""

import numpy as np
import pytest

import speeddash
from speeddash.simulation.clock import HABITS, MIXED, Group, simulate


@pytest.mark.parametrize("habit", HABITS)
def test_only_those_who_need_more_time_lose_anything(habit):
    sitting = simulate(examinees=400, habits=habit, short=0.4, review=0.5)
    short = sitting.people.need.sum(axis=1) > 60 * sitting.minutes
    assert short.mean() == pytest.approx(0.4, abs=0.02)
    assert not sitting.items_lost[~short].any()
    assert not sitting.points_lost[~short].any()
    assert sitting.points_lost[short].mean() > 0.5
    assert sitting.time_used.max() <= 60 * sitting.minutes + 1e-6
    assert sitting.time_used[short].min() > 0.93 * 60 * sitting.minutes
    assert sitting.under(1.15 * sitting.minutes).affected()[-1] < sitting.affected()[-1]


def test_for_those_cut_off_the_share_affected_is_the_share_of_blanks():
    sitting = simulate(examinees=300, short=0.5)
    assert sitting.affected() == pytest.approx(np.isnan(sitting.scores).mean(axis=0))


def test_giving_up_is_not_lack_of_time():
    sitting = simulate(habits=MIXED, give_up=0.2, walk_out=0.1)
    assert sitting.gave_up.mean() == pytest.approx(0.3, abs=0.05)
    assert not sitting.affected().any()
    assert not sitting.points_lost.any()


def test_a_slower_group_loses_more():
    sitting = simulate(short=0.3, groups=(Group("slow", speed=-0.2), Group("quick")))
    assert sitting.affected("slow")[-1] > sitting.affected("quick")[-1] + 0.1


def test_letters_and_points_are_read_alike():
    sitting = simulate(examinees=100, habits=MIXED, short=0.5, omit=0.02)
    letters = speeddash.read(sitting.frame(raw=True), key=sitting.key)
    np.testing.assert_array_equal(letters.scored, speeddash.read(sitting.frame()).scored)


@pytest.mark.parametrize("shuffled", [False, True])
def test_responses_are_those_that_the_file_holds(shuffled):
    groups = Group("short"), Group("long", time=1.2)
    sitting = simulate(examinees=60, habits=MIXED, short=0.5, groups=groups, shuffled=shuffled)
    direct = sitting.responses(times=True)
    read = speeddash.read(sitting.long(), endings="not reached")
    np.testing.assert_array_equal(direct.status, read.status)
    np.testing.assert_array_equal(direct.scored, read.scored[direct.scored.columns])
    assert direct.columns["group"].tolist() == ["short", "long"] * 30
    assert direct.time_used.to_numpy() == pytest.approx(sitting.time_used, rel=1e-5)
