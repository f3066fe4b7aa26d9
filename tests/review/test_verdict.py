from dataclasses import replace

import numpy as np
import pytest

import speeddash
from benchmarks import scenarios
from speeddash.conditions.curves import DRAWS
from speeddash.conditions.rivals import Rival
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, Check, Tolerance, verdicts
from speeddash.simulation import clock
from speeddash.simulation.hybrid import draw_items, gradual, simulate
from tests.reviews import altered

USUAL = Tolerance()
GOOD, BAD, OPEN = 0.10, 0.35, 0.19


@pytest.fixture(scope="module")
def crossed():
    """Three limits by two sites, in which guessing is found and nobody leaves a blank."""
    rng = np.random.default_rng(0)
    frame = simulate(rng, 900, draw_items(rng, 40), gradual(40, 0.4)).frame()
    frame["limit"] = np.repeat(["9 min", "10 min", "60 min"], 300)
    frame["site"] = np.tile(["North", "South"], 450)
    return speeddash.analyze(speeddash.read(frame), by=["limit", "site"], options=5)


def with_curves(review, last, reach=0.04, early=0.0):
    """Each cell's curve is `early`, and `last` at the last item with limits at `reach` from it."""
    affected = np.zeros_like(review.fit.curves.affected)
    affected[:, 25:] = early
    affected[:, -1] = last
    draws = np.tile(affected, (DRAWS, 1, 1))
    draws[:, :, -1] += np.linspace(-1, 1, DRAWS)[:, None] * reach / 0.95
    curves = replace(review.fit.curves, affected=affected, draws=draws)
    return altered(review, curves=curves, rivals=())


def outcomes(review, tolerance=USUAL, by=None):
    return [verdict.outcome for verdict in verdicts(review, tolerance, by)]


def test_the_interval_decides_and_never_the_estimate(crossed):
    review = with_curves(crossed, [0.15, 0.17, 0.20, 0.23, 0.25, 0.05])
    assert outcomes(review) == [MEETS, UNSURE, UNSURE, UNSURE, FAILS, MEETS]
    assert set(outcomes(with_curves(crossed, 0.0, reach=0.3))) == {UNSURE}


def test_either_checkpoint_can_fail_and_the_tolerance_is_editable(crossed):
    review = with_curves(crossed, GOOD, early=0.06)
    assert set(outcomes(review)) == {FAILS}
    assert set(outcomes(review, Tolerance(early=0.07))) == {MEETS}
    assert set(outcomes(review, Tolerance(early=0.07, last=0.05))) == {FAILS}


@pytest.mark.parametrize("wrong", [{"early": -0.1}, {"last": 20}, {"last": np.nan}, {"at": 0}])
def test_an_impossible_tolerance_is_refused(wrong):
    with pytest.raises(speeddash.InputError):
        Tolerance(**wrong)


def test_no_verdict_without_intervals_or_convergence(crossed):
    early = altered(crossed, curves=replace(crossed.fit.curves, draws=None))
    for review, why in ((early, "intervals"), (altered(crossed, converged=False), "converge")):
        assert set(outcomes(review)) == {NONE}
        assert why in verdicts(review)[0].reason


def test_cannot_tell_says_how_many_more_or_that_more_would_not_help(crossed):
    far, near, on = verdicts(with_curves(crossed, [0.17, 0.18, 0.199] * 2))[:3]
    assert 0 < far.more < near.more
    assert near.n + near.more >= near.n * (0.04 / 0.02) ** 2
    assert f"{near.more:,} more examinees" in near.next_step
    assert on.more is None
    assert "so close that more examinees would not" in on.next_step
    blind = verdicts(with_curves(crossed, 0.01, reach=0.9))[0]
    assert "reveal so little that more examinees would not" in blind.next_step
    assert "times" in blind.next_step


def test_a_group_of_two_is_told_that_more_examinees_would_help():
    frame = clock.simulate(examinees=200).frame().assign(site=["tiny"] * 2 + ["large"] * 198)
    review = speeddash.analyze(speeddash.read(frame), by="site")
    (tiny,) = (verdict for verdict in verdicts(review) if verdict.label == "tiny")
    assert (tiny.outcome, tiny.leaning) == (UNSURE, None)
    assert tiny.more >= 100
    assert "would not" not in tiny.reason + tiny.next_step


def test_the_evidence_leans_only_when_the_estimate_is_well_to_one_side(crossed):
    review = with_curves(crossed, [0.12, 0.19, 0.21, 0.26, 0.05, 0.4], reach=0.1)
    assert [one.leaning for one in verdicts(review)] == [MEETS, None, None, FAILS, None, None]


def test_guessing_that_the_test_does_not_find_is_not_claimed(crossed):
    unconfirmed = altered(crossed, guessing=replace(crossed.fit.guessing, p_value=0.5))
    review = with_curves(unconfirmed, BAD)
    assert set(outcomes(review)) == {UNSURE}
    assert not review.curve[["affected", "affected_low"]].to_numpy().any()
    assert review.curve["affected_high"].iloc[-1] > BAD


@pytest.mark.parametrize("side", ["low", "high"])
def test_a_rival_on_the_other_side_of_the_tolerance_is_named(crossed, side):
    review = with_curves(crossed, BAD if side == "low" else GOOD)
    limit = np.zeros_like(review.curves.affected)
    limit[:, -1] = GOOD if side == "low" else BAD
    rival = Rival("Moonlight", "The moon was full.", "Draw the curtains.", **{side: limit})
    for by in (None, ()):
        verdict = verdicts(altered(review, rivals=(rival,)), USUAL, by)[0]
        assert (verdict.outcome, verdict.rival, verdict.reason) == (
            UNSURE,
            rival.name,
            rival.result,
        )
        assert verdict.next_step.startswith(rival.remedy)


@pytest.mark.parametrize("model", ["irt", "hybrid-1995", "time-limit"])
def test_other_models_can_fail_a_limit_on_blanks_but_never_clear_one(model):
    guessers, leavers = scenarios.GRADUAL.of(300), scenarios.GRADUAL.but(blank=1).of(300)
    leavers = replace(leavers, affected=gradual(40, 0.9))
    review = scenarios.review(
        0, guessers, scenarios.ORDERED.of(300), leavers, model=model, minutes=9
    )
    assert outcomes(review) == [UNSURE, UNSURE, FAILS]
    assert "HYBRID" in verdicts(review)[0].reason


def test_a_test_too_short_to_show_guessing_is_not_cleared():
    rng = np.random.default_rng(0)
    review = speeddash.analyze(speeddash.read(simulate(rng, 1000, draw_items(rng, 12)).frame()))
    assert outcomes(review) == [UNSURE]


@pytest.mark.parametrize(("stopping", "expected"), [(0.0, UNSURE), (0.5, FAILS)])
def test_skipping_is_not_taken_for_lack_of_time(stopping, expected):
    rng = np.random.default_rng(1)
    frame = simulate(rng, 800, draw_items(rng, 40), gradual(40, stopping), blank=1).frame()
    frame = frame.mask(rng.random(frame.shape) < 0.3)
    review = speeddash.analyze(speeddash.read(frame), "irt")
    assert review.curve["not_reached"].iloc[-1] > 1.25 * USUAL.last
    assert outcomes(review, Tolerance(early=1)) == [expected]


@pytest.mark.parametrize(
    ("name", "fails"), [("psvtr", False), ("mathexam14w", False), ("mars_4min", True)]
)
def test_real_data(shared_data, name, fails):
    review = speeddash.analyze(speeddash.read(shared_data / name / "responses.csv"))
    assert (outcomes(review) == [FAILS]) == fails


def test_a_figure_near_the_tolerance_shows_which_side_it_is_on():
    assert Check(1.0, 0.2, 0.0, 0.25, 0.203, 0.3).interval == "20.3% to 30%"
    assert str(Check(1.0, 0.2, 0, 0.001, 0, 0.004)) == "under 1% at the last item (under 1%)"


def test_pooling_does_not_hide_a_group_that_fails(crossed):
    review = with_curves(crossed, [0.28, 0.02, GOOD, GOOD, GOOD, GOOD])
    pooled = verdicts(review, USUAL, ("limit",))[0]
    assert (pooled.label, pooled.n, pooled.outcome) == ("9 min", 300, MEETS)
    assert pooled.failing == ("9 min · North",)


@pytest.mark.parametrize("model", ["hybrid", "irt"])
def test_a_last_item_that_most_pass_over_does_not_fail_the_limit(model):
    rng = np.random.default_rng(0)
    table = simulate(rng, 400, draw_items(rng, 40), floor=0.2).frame()
    table.iloc[100:, -1] = np.nan
    (verdict,) = verdicts(speeddash.analyze(speeddash.read(table), model))
    assert verdict.outcome == UNSURE
    assert "last item alone" in verdict.reason
