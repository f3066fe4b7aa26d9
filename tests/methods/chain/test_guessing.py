"""The test for guessing, and the passages and other misfit that can pass for it."""

import numpy as np
import pandas as pd
import pytest

import speeddash
from benchmarks import scenarios as s
from speeddash.conditions.passages import propose_passages
from speeddash.inference import guessing
from speeddash.simulation.hybrid import draw_items, simulate
from tests.reviews import state_of


def test_the_test_finds_ten_percent_and_spares_hard_endings():
    assert sum(s.review(seed, s.TEN_PERCENT).speeded for seed in range(6)) >= 5
    unspeeded = [s.review(seed, s.ORDERED) for seed in range(8)]
    assert sum(review.speeded for review in unspeeded) <= 1
    assert all(r.speeded or r.curve.affected_low.max() == 0 for r in unspeeded)


def test_blanks_count_as_speededness_only_beyond_skipping():
    rng = np.random.default_rng(0)
    table = simulate(rng, 800, draw_items(rng, 30), floor=0.2).frame()
    skipping = table.mask(rng.random(table.shape) < 0.03)
    assert not speeddash.analyze(speeddash.read(skipping), intervals=False).speeded
    skipping.iloc[:80, -4:] = np.nan
    assert speeddash.analyze(speeddash.read(skipping), intervals=False).speeded


@pytest.mark.parametrize("passages", [s.PASSAGES, None])
def test_passages_raise_no_false_alarm_declared_or_not(passages):
    reviews = [s.review(n, s.WITH_PASSAGES, passages=passages, intervals=False) for n in range(6)]
    assert np.mean([review.curve.affected.iloc[-1] for review in reviews]) <= 0.02
    assert np.mean(
        [review.scale.corrected.items.passage_sd for review in reviews]
    ) == pytest.approx(0.5, abs=0.06)
    assert all(any("hang together" in n.text for n in r.notes) == (not passages) for r in reviews)


def test_passages_too_faint_to_infer_make_the_test_wary():
    def wary(truth):
        reviews = (s.review(seed, truth.of(150), intervals=False) for seed in range(30))
        faint = [review for review in reviews if not review.scale.corrected.items.passage_sd]
        fits = ((state_of(review).model.design, review.scale.corrected) for review in faint)
        return np.mean([guessing.hints_at_passages(*pair) for pair in fits])

    assert wary(s.WITH_PASSAGES) > 0.6 > 0.4 > wary(s.FLOOR)
    assert guessing.GuessingTest(8, 0.01, 99, 0, wary=False).found
    assert not guessing.GuessingTest(8, 0.01, 99, 0, wary=True).found
    assert guessing.GuessingTest(60, 1e-11, 0, 0, wary=True).found


@pytest.mark.parametrize("truth", [s.ORDERED, s.GRADUAL, s.ZEROS, s.CORRELATED])
def test_no_passages_are_found_where_there_are_none(truth):
    assert all(
        s.review(seed, truth, intervals=False).scale.items().passage.isna().all()
        for seed in range(5)
    )


def test_an_item_entered_twice_holds_the_finding_at_cannot_tell():
    rng = np.random.default_rng(0)
    table = simulate(rng, 1500, draw_items(rng, 40), floor=0.0).frame()
    table["i31"] = table["i32"] = table["i33"] = table["i30"]
    review = speeddash.analyze(speeddash.read(table), options=5)
    assert "i31" in review.doubts[0]
    assert not review.speeded
    assert review.curve.affected_low.max() == 0


def test_items_that_differ_by_group_hold_the_finding_at_cannot_tell():
    rng = np.random.default_rng(3)
    items = draw_items(rng, 40)
    shifted = np.stack([items[0], rng.normal(items[1], 0.3)])
    parts = [simulate(rng, 1000, own, floor=0.2).frame() for own in (items, shifted)]
    table = pd.concat(parts, keys=["home", "abroad"], names=["country"]).reset_index(level=0)
    review = speeddash.analyze(speeddash.read(table.reset_index(drop=True)), by="country")
    assert "easier for one group" in review.doubts[0]
    assert review.curve.affected_low.max() == 0


def test_a_slower_or_weaker_group_raises_no_doubt():
    groups = s.GRADUAL.of(2000).but(mean=-0.6), s.FLOOR.of(2000)
    assert not any(s.review(seed, *groups, intervals=False).doubts for seed in range(3))


@pytest.mark.parametrize(
    ("names", "lengths"),
    [
        ("P1_1 P1_2 P1_3 P2_1 P2_2", (3, 2)),
        ("R31G01M R31G02C R31P01M R31P02C", (2, 2)),
        ("Q1a Q1b Q2 Q3a Q3b Q3c", (2, 1, 3)),
        ("i01 i02 i03 i04", None),
        ("quad deriv annuity", None),
        ("A1 B1 A2 B2", None),
    ],
)
def test_passages_are_proposed_from_names(names, lengths):
    assert propose_passages(names.split()) == lengths
