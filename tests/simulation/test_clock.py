"""The simulator with a clock keeps its own rules."""

import numpy as np
import pytest

import speeddash
from speeddash.simulation.clock import HABITS, MIXED, Group, simulate, simulate_sections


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


def test_each_section_has_its_own_clock_and_the_same_people():
    sections = {"Reading": {"short": 0.4, "items": 20}, "Maths": {}}
    battery = simulate_sections(sections, examinees=300)
    reading, maths = battery.responses(time_used=True).sections.values()
    assert reading.not_reached[:, -1].mean() == pytest.approx(0.4, abs=0.02)
    assert not maths.not_reached.any()
    assert np.corrcoef(reading.total, maths.total)[0, 1] > 0.6
    assert maths.time_used.max() < 60 * battery.minutes["Maths"]
    assert list(battery.frame()) == ["id", *reading.item_names, *maths.item_names]


def test_the_truth_is_weighted_and_on_standard_time():
    sitting = simulate(short=0.4, weighted=True, schools=20, extra_time=0.1)
    data = sitting.responses()
    standard, blank = data.examinees["extra_time"] == 1, data.not_reached[:, -1]
    truth = np.average(blank[standard], weights=data.weight[standard])
    assert sitting.affected()[-1] == pytest.approx(truth)
    assert truth < blank[standard].mean() - 0.03
    assert blank[~standard].mean() < blank[standard].mean()
    assert list(sitting.frame())[:4] == ["id", "school", "weight", "extra time"]


@pytest.mark.parametrize("adaptive", [False, True])
def test_forms_from_a_bank_repeat_no_item_and_follow_ability_if_adaptive(adaptive):
    people = simulate(examinees=300, items=20, bank=200, adaptive=adaptive).people
    assert (np.diff(np.sort(people.item)) > 0).all()
    link = np.corrcoef(people.placed("b").mean(axis=1), people.examinees["theta"])[0, 1]
    assert link == pytest.approx(0.85 * adaptive, abs=0.15)
