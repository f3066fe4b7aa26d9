"""Verdicts on people with a clock, and on what only looks like a lack of time."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import speeddash
from benchmarks.verdicts import CLEAR, HABITS, LOOK_ALIKES
from speeddash.review.cost.points import points_lost
from speeddash.review.verdict import FAILS, MEETS, UNSURE, Tolerance, verdicts
from speeddash.simulation.clock import simulate, simulate_sections


@cache
def reviewed(name, seed=0, model="hybrid"):
    scenario = (HABITS | LOOK_ALIKES | CLEAR)[name]
    sitting = simulate(seed=seed, **scenario)
    by = ["group"] * ("groups" in scenario)
    return sitting, speeddash.analyze(sitting.responses(raw=True), model, by)


def found(review):
    return {rival.name for rival in review.claim.rivals if rival.found}


@pytest.mark.parametrize("name", HABITS)
def test_no_habit_is_cleared_and_the_band_reaches_the_truth(name):
    sitting, review = reviewed(name)
    assert verdicts(review)[0].outcome != MEETS
    assert review.curve["affected_high"].iloc[-1] > sitting.affected()[-1]
    assert points_lost(review)["high"][0] > sitting.points_lost.mean()


@pytest.mark.parametrize(
    ("name", "rival"),
    [
        ("Hurry", "A gradual decline"),
        ("Skip, and fill in", "A gradual decline"),
        ("Skip, and leave blanks", "Blanks that rise with position"),
        ("Guess all C, the last keys C", "Runs of one option"),
        ("A final topic", "A final block on its own topic"),
        ("A harder ending for one group", "Late items that differ between groups"),
        ("Skipped open questions", "Skipped open questions"),
    ],
)
def test_each_rival_is_found_where_it_is_true_and_not_on_an_ordinary_test(name, rival):
    assert rival in found(reviewed(name)[1]) - found(reviewed("An ample limit")[1])


@pytest.mark.parametrize("model", ["hybrid", "gradual"])
@pytest.mark.parametrize("name", ["A final topic", "A harder ending for one group"])
def test_guessing_that_a_rival_explains_is_not_claimed(name, model):
    _, review = reviewed(name, model=model)
    assert review.fit.curves.affected[-1, -1] > 0.1
    assert not review.curves.affected.any()
    assert FAILS not in {verdict.outcome for verdict in verdicts(review, Tolerance(0.01, 0.02))}
    gaps = review.curves.differences()
    assert ((gaps["low"] <= 0) & (gaps["high"] >= 0)).all()


@pytest.mark.parametrize("model", ["hybrid", "gradual"])
@pytest.mark.parametrize(
    ("name", "expected"), [("An ample limit", MEETS), ("45% cut off", FAILS), ("45% guess", FAILS)]
)
def test_clear_cases_are_decided(name, expected, model):
    assert verdicts(reviewed(name, model=model)[1])[0].outcome == expected


def test_a_final_topic_is_found_although_hurrying_fits_it_well_too():
    data = simulate(seed=201, examinees=200, items=30, final_topic=1.2).responses()
    assert verdicts(speeddash.analyze(data))[0].rival == "A final block on its own topic"


def test_a_final_topic_does_not_explain_blanks():
    review = speeddash.analyze(simulate(short=0.4, final_topic=0.8).responses())
    assert "A final block on its own topic" in found(review)
    assert verdicts(review)[0].outcome == FAILS


@pytest.mark.parametrize("marked", [True, False])
def test_skipped_open_questions_fail_nothing(marked):
    sitting = simulate(examinees=3000, open_ending=5)
    data = sitting.responses() if marked else speeddash.read(sitting.frame())
    review = speeddash.analyze(data, "irt")
    (verdict,) = verdicts(review)
    assert review.curve["not_reached"].iloc[-1] > 0.3
    assert (verdict.outcome, verdict.rival) == (UNSURE, "Skipped open questions")


def test_those_who_walk_out_are_shown_apart():
    sitting, review = reviewed("8% walk out")
    last = review.curve.iloc[-1]
    assert last["gave_up"] == pytest.approx(sitting.gave_up.mean(), abs=0.01)
    assert last["affected"] < 0.01
    assert not (review.claim.gave_up & ~sitting.gave_up).any()
    assert verdicts(review)[0].outcome == MEETS


@pytest.mark.parametrize("short", [0.3, 0.6, 0.95])
def test_nobody_gave_up_under_a_tight_limit_however_much_paces_differ(short):
    data = simulate(examinees=3000, short=short, speed_sd=0.45).responses()
    assert not speeddash.analyze(data, "irt", intervals=False).curve["gave_up"].any()


def test_where_many_give_up_early_later_stops_fail_nothing():
    (verdict,) = verdicts(speeddash.analyze(simulate(give_up=0.3).responses()))
    assert (verdict.outcome, verdict.rival) == (UNSURE, "Giving up")


def test_a_hidden_section_stops_a_meets():
    battery = simulate_sections({"A": {"short": 0.4}, "B": {}, "C": {}}, items=15, examinees=600)
    data = speeddash.read(battery.frame(), one_clock=True)
    (verdict,) = verdicts(speeddash.analyze(data))
    assert (verdict.outcome, verdict.rival) == (UNSURE, "Separately timed sections")
    assert "after item 15" in verdict.reason


@pytest.mark.parametrize("scenario", [{"omit": 0.05}, {"habits": "skip", "short": 0.3}])
def test_ordinary_skipping_is_no_sign_of_a_hidden_design(scenario):
    review = speeddash.analyze(speeddash.read(simulate(**scenario).frame()), "irt")
    assert not any(rival.forbids for rival in review.claim.rivals)


def test_the_parts_of_a_skipped_question_are_no_section():
    frame = simulate().frame()
    frame.loc[:200, "Q11":"Q14"] = np.nan
    review = speeddash.analyze(speeddash.read(frame, one_clock=True), "irt")
    assert "Separately timed sections" not in found(review)


def test_a_lost_order_stops_a_meets_and_once_known_is_judged_by_the_count_of_blanks():
    sitting = simulate(short=0.45, shuffled=True)
    data = speeddash.read(sitting.frame())
    (verdict,) = verdicts(speeddash.analyze(data))
    assert (verdict.outcome, verdict.rival) == (UNSURE, "An order that was not recorded")
    review = speeddash.analyze(replace(data, order="lost"))
    np.testing.assert_allclose(review.curve["affected"], sitting.affected())
    assert verdicts(review)[0].outcome == FAILS


@pytest.mark.parametrize("omit", [0.0, 0.02, 0.1])
def test_without_the_order_an_ample_limit_is_neither_cleared_nor_failed(omit):
    data = speeddash.read(simulate(shuffled=True, omit=omit).frame(), order="lost")
    assert verdicts(speeddash.analyze(data, "irt"))[0].outcome == UNSURE


@pytest.mark.parametrize(
    ("name", "choices", "rival"),
    [
        ("order_lost.csv", {}, "An order that was not recorded"),
        ("three_sections.csv", {"one_clock": True}, "Separately timed sections"),
    ],
)
def test_files_with_a_hidden_design(shared_data, name, choices, rival):
    data = speeddash.read(shared_data / "misread" / name, **choices)
    review = speeddash.analyze(data, "hybrid")
    (verdict,) = verdicts(review)
    assert (verdict.outcome, verdict.rival) == (UNSURE, rival)
    assert review.claim.doubt == verdict.reason
