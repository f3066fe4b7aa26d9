"""Quick, seeded twins of `benchmarks.validate`, and the bands' mechanics."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logit

from benchmarks import scenarios as s
from benchmarks.validate import unrivalled
from speeddash.engine.optimise import minimise
from speeddash.inference import guessing, profile
from tests.reviews import state_of

CHECKED = [29, 33, 35, 39]


def band(seed, truth):
    """The model's own curve and band, before any rival widens it."""
    return unrivalled(s.study(seed, truth), options=s.OPTIONS).curves.table()


@pytest.mark.parametrize("truth", [s.GRADUAL, s.SPIKE.of(150), s.BLANKS.of(150)])
def test_bands_cover_the_truth(truth):
    curves = [band(seed, truth).iloc[CHECKED] for seed in range(16)]
    true = truth.affected[CHECKED]
    assert np.mean([(c.affected_low <= true) & (true <= c.affected_high) for c in curves]) >= 0.85
    if truth is s.GRADUAL:
        assert np.mean([(c.affected_high - c.affected_low)[35] for c in curves]) <= 0.16


def test_a_limit_is_where_the_best_fit_has_fallen_by_the_critical_value():
    review = s.review(0, s.GRADUAL.of(400))
    state = profile.roughened(state_of(review), lambda done: None)
    model, best = state.model, state.objective()
    limits = review.fit.curves.table().loc[35, ["affected_low", "affected_high"]]
    for limit, critical in zip(limits, (1.96, 2.33), strict=True):

        def gap(x, limit=limit):
            return logit(model.at(x).share(0, 36)[0]) - logit(limit)

        def slope(x):
            share, gradient = model.at(x).share(0, 36)
            return gradient / (share * (1 - share))

        found = minimize(
            lambda x: (lambda point: (point.value, point.gradient))(model.objective(x)),
            best.x,
            jac=True,
            method="SLSQP",
            constraints={"type": "eq", "fun": gap, "jac": slope},
            options={"maxiter": 300},
        )
        assert np.sqrt(2 * (found.fun - best.value)) == pytest.approx(critical, abs=0.08)


def test_the_band_reaches_zero_before_a_sudden_switch():
    curve = band(0, s.SPIKE)
    assert curve.affected_low[:24].max() == 0 < curve.affected_low[30]


def test_weak_data_gives_a_wide_band_and_no_all_clear():
    curve = s.review(0, s.ORDERED.of(40)).curve
    assert curve.affected_low.max() == 0
    assert curve.affected_high.iloc[-1] > 0.2


def test_differences_and_pooled_curves_cover_the_truth():
    review = s.review(0, s.GRADUAL, s.FLOOR, s.FLOOR)
    table = review.curves.differences(shares=(0.9,))
    true = s.GRADUAL.affected[35] * np.array([1, 1, 0])
    assert ((table.low <= true) & (true <= table.high)).all()
    assert (table.low[:2] > 0).all()
    pooled = review.curves.table(by=()).iloc[35]
    assert pooled.affected_low <= true[0] / 3 <= pooled.affected_high


def test_failed_replicates_and_profile_points_are_counted_and_widen(monkeypatch):
    sound = s.review(1, s.TEN_PERCENT.of(200))

    def stall(function, start, **_):
        return minimise(function, start, limit=0)

    monkeypatch.setattr(guessing, "minimise", stall)
    for level in ("LEVEL", "_BEYOND_DOUBT"):  # so that no bound makes the simulation needless
        monkeypatch.setattr(guessing, level, 0)
    monkeypatch.setattr(profile, "minimise", stall)
    review = s.review(1, s.TEN_PERCENT.of(200))
    monkeypatch.undo()
    assert review.switching_test.failed == review.switching_test.replicates > 0
    assert not review.switching_test.found
    assert any("were widened" in note.text for note in review.notes)
    assert (review.fit.curves.table().affected_high >= sound.fit.curves.table().affected_high).all()


def test_the_seed_decides_the_draws_and_not_the_estimates():
    one, again, other = (s.review(0, s.BLANKS.of(200), seed=seed).fit.curves for seed in (1, 1, 2))
    np.testing.assert_array_equal(one.draws, again.draws)
    np.testing.assert_array_equal(one.affected, other.affected)
    assert not np.array_equal(one.draws, other.draws)


def test_models_side_by_side_prefer_the_one_that_made_the_data():
    models = s.review(0, s.BLANKS, intervals=False).models.set_index("model")
    assert models.converged.all()
    assert models.aic.idxmin() == models.bic.idxmin() == "hybrid"
    assert (models.likelihood_ratio.drop("irt") > 0).all()


def test_the_published_model_comes_with_its_false_alarms():
    review = s.review(0, s.ORDERED, model="hybrid-1995")
    assert review.fit.false_alarms.affected[0, -1] > 0.2
    assert s.review(0, s.ORDERED.of(150)).fit.false_alarms is None
