from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize_scalar
from scipy.special import expit, logsumexp

from speeddash.methods.time_limit.checks import mean_squares
from speeddash.methods.time_limit.design import Design
from speeddash.methods.time_limit.items import centred, likelihood, maximise
from speeddash.methods.time_limit.persons import precision
from speeddash.simulation.time_limit import item_times, simulate


def rasch(rng, examinees, sigma, orders=None, shortest=0):
    orders = np.arange(len(sigma))[None] if orders is None else np.array(orders)
    form = rng.integers(len(orders), size=examinees)
    finished = rng.integers(shortest, (orders >= 0).sum(axis=1)[form] + 1)
    right = np.zeros((examinees, len(sigma)), dtype=bool)
    for row, order, n in zip(right, orders[form], finished, strict=True):
        row[order[:n]] = rng.random(n) < expit(rng.normal() - sigma[order[:n]])
    return Design(right, orders, form, finished)


def answered(design):
    for row, order, n in zip(
        design.right, design.orders[design.form], design.finished, strict=True
    ):
        yield order[:n], row[order[:n]]


def enumerated(design, sigma):
    """The conditional log-likelihood, with every pattern of each score written out."""
    total = 0.0
    for items, right in answered(design):
        patterns = [-sigma[list(chosen)].sum() for chosen in combinations(items, right.sum())]
        total += -sigma[items[right]].sum() - logsumexp(patterns)
    return total


@pytest.fixture
def small():
    rng = np.random.default_rng(0)
    sigma = rng.normal(size=7)
    return rasch(rng, 60, sigma, [[0, 1, 2, 3, 4, 5, 6], [6, 2, 4, 0, 1, -1, -1]]), sigma


def test_the_likelihood_equals_an_enumeration_on_forms_of_different_order_and_length(small):
    assert likelihood(*small).loglik == pytest.approx(enumerated(*small), abs=1e-9)


def test_gradient_and_information_are_the_derivatives(small):
    design, sigma = small
    found = likelihood(design, sigma)
    slope = approx_fprime(sigma, lambda at: likelihood(design, at).loglik, 1e-6)
    bend = approx_fprime(sigma, lambda at: likelihood(design, at).gradient, 1e-6)
    assert found.gradient == pytest.approx(slope, abs=1e-4)
    assert found.information == pytest.approx(-bend, abs=1e-4)


def test_dropping_items_equals_never_having_given_them(small):
    design, _ = small
    kept = np.array([1, 0, 1, 1, 0, 1, 1], dtype=bool)
    for (items, right), (fewer, theirs) in zip(
        answered(design), answered(design.of_items(kept)), strict=True
    ):
        assert fewer.tolist() == items[kept[items]].tolist()
        assert theirs.tolist() == right[kept[items]].tolist()
    given = np.concatenate([items for items, _ in answered(design)])
    assert design.reached.tolist() == np.bincount(given).tolist()


def test_300_widely_spread_items_are_stable_and_recovered():
    rng = np.random.default_rng(1)
    sigma = rng.uniform(-4, 4, 300)
    design = rasch(rng, 1500, sigma, shortest=200)
    linked = design.linked_items()
    design = design.of_items(linked)
    fit = maximise(design)
    found, error = (values[linked] for values in centred(fit, linked))
    assert fit.converged
    assert linked.sum() >= 295
    assert fit.chance.sum(axis=1) == pytest.approx(design.cells.score, abs=1e-8)
    assert np.std((found - sigma[linked] + sigma[linked].mean()) / error) == pytest.approx(
        1, abs=0.15
    )


def test_items_without_a_finite_estimate_are_not_linked():
    design = rasch(np.random.default_rng(2), 300, np.zeros(70), shortest=60)
    right = design.right.copy()
    right[:, 3], right[:, 66] = True, False
    # Only an examinee with everything right has item 10 right.
    right[:, 10], right[0, : design.finished[0]], right[0, 66] = False, True, False
    right[0, 3] = True
    design = Design(right, design.orders, design.form, design.finished)
    assert np.flatnonzero(~design.linked_items()).tolist() == [3, 10, 66]


def test_item_fit_is_one_under_the_model_and_high_for_noise():
    rng = np.random.default_rng(3)
    design = rasch(rng, 3000, rng.normal(size=12), shortest=8)
    design.right[:, 5] = rng.random(3000) < 0.5
    infit, error, outfit = mean_squares(design, maximise(design))
    assert infit[5] > 1 + 8 * error[5]
    assert outfit[5] > 1.15
    assert np.delete(infit, 5) == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("estimator", ["warm", "ml"])
def test_precision_maximises_its_likelihood(small, estimator):
    design, sigma = small
    found = zip(answered(design), *precision(design, sigma, estimator), strict=True)
    for (items, right), theta, error in found:
        if len(items) == 0 or (estimator == "ml" and right.sum() in (0, len(items))):
            assert np.isnan(theta)
            continue

        def information(at, items=items):
            return (expit(at - sigma[items]) * expit(sigma[items] - at)).sum()

        def loss(at, items=items, right=right):
            weight = np.log(information(at)) / 2 * (estimator == "warm")
            return np.logaddexp(0, at - sigma[items]).sum() - at * right.sum() - weight

        assert theta == pytest.approx(minimize_scalar(loss, bounds=(-9, 9)).x, abs=1e-3)
        assert error == pytest.approx(information(theta) ** -0.5)


def test_item_times_are_uniform_on_the_simplex():
    times = item_times(np.full(20_000, 4), np.full(20_000, 30.0), 6, np.random.default_rng(4))
    assert np.isnan(times[:, 4:]).all()
    assert np.nansum(times, axis=1).max() <= 30
    assert times[:, :4].mean(axis=0) == pytest.approx(30 / 5, rel=0.03)
    assert np.mean(times[:, 2] <= 6) == pytest.approx(1 - (1 - 6 / 30) ** 4, abs=0.015)


def test_the_half_item_removes_the_bias_of_fluidity():
    sigma, finished = np.tile([-2.0, -1, 0, 1, 2], 3), np.full(30_000, 15)
    right = simulate(np.zeros(30_000), finished, sigma, 30, np.random.default_rng(5)) == 1
    theta, _ = precision(Design(right, np.arange(15)[None], 0 * finished, finished), sigma)
    low, middle, high = theta.mean() + np.log((15 + np.array([0, 0.5, 1])) / 30)
    assert low < -0.015 < middle < 0.015 < high
