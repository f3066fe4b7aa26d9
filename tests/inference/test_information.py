"""The quick ways to the information, against the exact one."""

import numpy as np
import pytest

from benchmarks import scenarios as s
from speeddash.engine.optimise import minimise
from speeddash.inference import hessians, information, profile
from speeddash.inference.errors import item_errors
from tests.engine.designs import HYBRID, central, somewhere
from tests.reviews import state_of


def measured(state):
    return information.information(state, np.random.default_rng(0))


def limits(curvature):
    band = profile.bands(curvature, None, np.random.default_rng(0), float)
    return np.array([band.low, band.high])[:, :, [29, 33, 35]]


@pytest.fixture(scope="module")
def large():
    review = s.review(0, s.BLANKS.of(4000), s.ZEROS.of(4000), intervals=False)
    return profile.roughened(state_of(review), float)


@pytest.fixture(scope="module")
def exact(large):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(information, "MOST_PASSES", np.inf)
        return measured(large)


def test_information_by_cell_equals_that_of_the_whole():
    model, x = somewhere(HYBRID, passages=False)
    x = minimise(model.objective, x, tolerance=1e-9).point.x
    whole = np.linalg.inv(central(lambda x: model.objective(x).gradient, x))
    found = measured(model.at(x))
    free = np.flatnonzero(found.steps.ties >= 0)
    np.testing.assert_allclose(found.covariance, whole[np.ix_(free, free)], atol=5e-3)


def test_cross_products_of_a_sample_give_the_exact_errors_and_limits(large, exact, monkeypatch):
    monkeypatch.setattr(information, "MOST_PASSES", 0)
    quick = measured(large)
    ratio = item_errors(quick, None) / item_errors(exact, None)
    assert ratio.mean() == pytest.approx(1, abs=0.03)
    assert 0 < ratio.std() < 0.05
    found = limits(quick)
    monkeypatch.setattr(profile, "_NARROW", 0)
    np.testing.assert_allclose(found, limits(exact), atol=0.002)


def test_items_in_bundles_keep_most_of_their_errors(large, exact, monkeypatch):
    monkeypatch.setattr(hessians, "MOST_ITEMS", 10)
    bundled = measured(large)
    assert bundled.steps.shared < exact.steps.shared
    ratio = item_errors(bundled, None) / item_errors(exact, None)
    assert np.median(ratio) == pytest.approx(1, abs=0.25)
    np.testing.assert_allclose(limits(bundled), limits(exact), atol=0.005)
