from dataclasses import replace

import numpy as np
import pytest

import speeddash
from benchmarks import scenarios
from speeddash.conditions.curves import DRAWS
from speeddash.findings.verdict.headline import headline
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, Check, Tolerance, verdicts
from speeddash.simulation.hybrid import draw_items, gradual, simulate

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
    affected = np.full_like(review.curves.affected, early)
    affected[:, -1] = last
    draws = np.tile(affected, (DRAWS, 1, 1))
    draws[:, :, -1] += np.linspace(-1, 1, DRAWS)[:, None] * reach / 0.95
    return replace(review, curves=replace(review.curves, affected=affected, draws=draws))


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
    early = replace(crossed, curves=replace(crossed.curves, draws=None), uncertainty=None)
    stuck = replace(crossed.estimates, fit=replace(crossed.scale.corrected, converged=False))
    for review, why in ((early, "intervals"), (replace(crossed, estimates=stuck), "converge")):
        assert set(outcomes(review)) == {NONE}
        assert headline(review, USUAL).startswith("No verdict")
        assert why in headline(review, USUAL)


def test_cannot_tell_says_how_many_more_or_that_more_would_not_help(crossed):
    far, near, on = verdicts(with_curves(crossed, [0.17, 0.18, 0.199] * 2))[:3]
    assert 0 < far.more < near.more
    assert near.n + near.more >= near.n * (0.04 / 0.02) ** 2
    assert f"{near.more:,} more examinees" in near.reason
    assert on.more is None
    assert "so close that more examinees would not" in on.reason
    blind = verdicts(with_curves(crossed, 0.01, reach=0.9))[0]
    assert "reveal so little that more examinees would not" in blind.reason


def test_guessing_that_the_test_does_not_find_fails_nothing(crossed):
    test = replace(crossed.uncertainty.guessing, p_value=0.5)
    review = replace(crossed, uncertainty=replace(crossed.uncertainty, guessing=test))
    assert set(outcomes(with_curves(review, BAD))) == {UNSURE}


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
    assert review.curve["affected_low"].iloc[-1] > USUAL.last
    assert outcomes(review, Tolerance(early=1)) == [expected]


@pytest.mark.parametrize(
    ("scenario", "expected"), [(scenarios.FLOOR, MEETS), (scenarios.GRADUAL, FAILS)]
)
def test_simulated_truth(scenario, expected):
    assert outcomes(scenarios.review(0, scenario)) == [expected]


@pytest.mark.parametrize(
    ("name", "fails"), [("psvtr", False), ("mathexam14w", False), ("mars_4min", True)]
)
def test_real_data(shared_data, name, fails):
    review = speeddash.analyze(speeddash.read(shared_data / name / "responses.csv"))
    assert (outcomes(review) == [FAILS]) == fails


def test_a_figure_near_the_tolerance_shows_which_side_it_is_on():
    assert Check(1.0, 0.2, 0.0, 0.25, 0.203, 0.3).interval == "20.3% to 30%"


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (
            [BAD, BAD, GOOD, GOOD, GOOD, GOOD],
            "The data supports 10 minutes, the shortest limit tested that meets the tolerance in "
            "every condition; 9 minutes fails.",
        ),
        (
            [BAD, GOOD, OPEN, GOOD, GOOD, GOOD],
            "The data supports 60 minutes, the shortest limit tested that meets the tolerance in "
            "every condition; 9 minutes fails in some conditions; for 10 minutes the data cannot "
            "tell.",
        ),
        (
            [GOOD, GOOD, BAD, BAD, GOOD, GOOD],
            "The data supports 60 minutes, which meets the tolerance in every condition; "
            "10 minutes fails.",
        ),
        (
            [GOOD, GOOD, GOOD, GOOD, BAD, BAD],
            "The data supports no one limit: 9 minutes meets the tolerance but 60 minutes fails "
            "it, so the groups may differ in more than their time.",
        ),
        (
            [BAD, BAD, BAD, BAD, BAD, GOOD],
            "No limit is shown to meet the tolerance in every condition: it is met only by "
            "“60 min · South”; 9 and 10 minutes fail; 60 minutes fails in some conditions.",
        ),
        ([BAD] * 6, "The data supports none of the limits tested: even 60 minutes fails."),
        ([OPEN] * 6, "The data cannot tell whether any of the limits tested meets the tolerance."),
    ],
)
def test_which_limit_the_data_supports(crossed, last, expected):
    assert headline(with_curves(crossed, last), USUAL) == expected


def test_pooling_does_not_hide_a_group_that_fails(crossed):
    review = with_curves(crossed, [0.28, 0.02, GOOD, GOOD, GOOD, GOOD])
    pooled = verdicts(review, USUAL, ("limit",))[0]
    assert (pooled.label, pooled.n, pooled.outcome) == ("9 min", 300, MEETS)
    assert pooled.failing == ("9 min · North",)
    assert headline(review, USUAL, ("limit",)).startswith("The data supports 10 minutes")
    assert "“9 min · North” would fail" in headline(review, USUAL, ())


def test_groups_that_are_not_limits_are_not_offered_as_a_choice():
    review = scenarios.review(0, scenarios.FLOOR, scenarios.GRADUAL, minutes=45)
    assert headline(with_curves(review, [GOOD, BAD]), USUAL) == (
        "The limit of 45 minutes fails the tolerance for “g1” and meets it for “g0”."
    )


def test_many_groups_are_counted_and_not_named(crossed):
    review = with_curves(crossed, [BAD, BAD, BAD, GOOD, OPEN, OPEN])
    review = replace(review, settings=replace(review.settings, minutes=30))
    assert headline(review, USUAL) == (
        "The limit of 30 minutes fails the tolerance for 3 groups and meets it for "
        "“10 min · South”; for “60 min · North” and “60 min · South” the data cannot tell."
    )


@pytest.mark.parametrize("model", ["hybrid", "irt"])
def test_a_last_item_that_most_pass_over_does_not_fail_the_limit(model):
    rng = np.random.default_rng(0)
    table = simulate(rng, 400, draw_items(rng, 40), floor=0.2).frame()
    table.iloc[100:, -1] = np.nan
    (verdict,) = verdicts(speeddash.analyze(speeddash.read(table), model))
    assert verdict.outcome == UNSURE
    assert "last item alone" in verdict.reason
