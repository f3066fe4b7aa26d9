"""Sections, extra time and weights, under each model that takes them."""

from dataclasses import replace

import numpy as np
import pytest

import speeddash
from speeddash import InputError
from speeddash.review.planner import plan
from speeddash.review.verdict import verdicts
from speeddash.simulation.clock import Group, simulate, simulate_sections

MODELS = ["irt", "hybrid", "gradual", "timed"]


@pytest.fixture(scope="module")
def sections():
    parts = {"Reading": {"short": 0.5}, "Maths": {"items": 24}}
    return simulate_sections(parts, seed=2, examinees=400, items=20)


@pytest.mark.parametrize("model", MODELS)
def test_a_section_is_reviewed_as_it_would_be_alone(sections, model):
    data = sections.responses(times=True)
    review = speeddash.analyze(data, model, minutes=sections.minutes, options=[4] * 44)
    alone = speeddash.analyze(data.sections["Reading"], model, minutes=sections.minutes["Reading"])
    said = {verdict.section: verdict for verdict in verdicts(review)}
    assert said["Reading"].checks == verdicts(alone)[0].checks
    assert said["Reading"].outcome == "fails" != said["Maths"].outcome
    assert review.curve.groupby("section", sort=False).size().to_dict() == {
        "Reading": 20,
        "Maths": 24,
    }
    assert list(review.items["item"]) == list(data.item_names)


def test_minutes_for_a_section_that_is_not_there_are_refused(sections):
    with pytest.raises(InputError, match=r"'Essay'.*'Reading', 'Maths'"):
        speeddash.analyze(sections.responses(), minutes={"Essay": 20})


@pytest.mark.parametrize("model", MODELS)
def test_the_verdict_is_on_standard_time_and_extra_time_is_apart(model):
    sitting = simulate(seed=3, examinees=600, items=24, short=0.4, extra_time=0.25)
    review = speeddash.analyze(sitting.responses(times=True), model, minutes=sitting.minutes)
    extra = sitting.people.examinees["extra_time"].to_numpy() > 1
    (verdict,) = verdicts(review)
    assert verdict.n == (~extra).sum()
    assert verdict.checks[-1].not_reached == pytest.approx(sitting.affected()[-1], abs=0.01)
    apart = {one.label: one for one in verdicts(review.accommodation)}["extra time"]
    assert apart.n == extra.sum()
    assert apart.checks[-1].not_reached == pytest.approx(
        (sitting.items_lost[extra] > 0).mean(), abs=0.02
    )


@pytest.mark.parametrize("model", MODELS)
def test_shares_are_weighted(model):
    sitting = simulate(seed=4, examinees=400, items=24, short=0.4)
    data, short = sitting.responses(times=True), sitting.items_lost > 0
    weighted = replace(data, examinees=data.examinees.assign(weight=np.where(short, 1.0, 3.0)))
    review = speeddash.analyze(weighted, model, minutes=sitting.minutes, intervals=False)
    truth = np.average(short, weights=weighted.weight)
    assert review.curve["not_reached"].iloc[-1] == pytest.approx(truth, abs=0.01)


@pytest.mark.parametrize(
    ("model", "design", "why"),
    [
        ("time-limit", {"partial": 0.5}, "partial credit"),
        ("hybrid-1995", {"partial": 0.5}, "partial credit"),
        ("hybrid", {"bank": 60, "adaptive": True}, "adaptive"),
    ],
)
def test_a_model_says_plainly_what_it_cannot_take(model, design, why):
    data = simulate(examinees=100, items=20, short=0.6, **design).responses()
    with pytest.raises(InputError, match=why):
        speeddash.analyze(data, model, minutes=20)


def test_a_finisher_s_own_time_gives_their_speed():
    sitting = simulate(seed=5, examinees=300, items=24, short=0.6)
    told, untold = (
        speeddash.analyze(
            sitting.responses(time_used=known), "time-limit", minutes=sitting.minutes
        ).persons
        for known in (True, False)
    )
    finished = untold["lower_bound"].to_numpy()
    assert finished.sum() > 100 > 5 > told["lower_bound"].sum()
    assert told["minutes"][finished].to_numpy() == pytest.approx(
        sitting.time_used[finished] / 60, abs=0.02
    )
    assert (told["speed"] >= untold["speed"]).all()
    assert told["speed"][~finished].equals(untold["speed"][~finished])


def test_columns_may_be_given_as_a_list():
    data = simulate(examinees=200, items=10, groups=(Group("a"), Group("b"))).responses()
    review = speeddash.analyze(data, "irt", by=["group"], minutes=20)
    assert review.curves.table(["group"]).equals(review.curves.table())
    assert verdicts(review, by=["group"]) == verdicts(review)
    assert plan(review, by=["group"]).chosen == plan(review).chosen


def test_a_seed_changes_the_draws_and_not_the_estimates():
    data = simulate(seed=6, examinees=200, items=20, short=0.3).responses()
    one, same, other = (speeddash.analyze(data, "irt", seed=seed).curve for seed in (1, 1, 2))
    assert one.equals(same)
    assert one["affected"].equals(other["affected"])
    assert not one["affected_high"].equals(other["affected_high"])
