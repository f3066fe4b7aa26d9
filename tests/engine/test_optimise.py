import numpy as np
from scipy.optimize import rosen, rosen_der

from speeddash.engine.optimise import Point, minimise


def banana(x):
    return Point(x, rosen(x), rosen_der(x), lambda: lambda v: v / 500)


def test_finds_the_minimum_of_a_curved_valley():
    found = minimise(banana, np.array([-1.2, 1.0, 0.5]), tolerance=1e-12)
    assert found.converged
    np.testing.assert_allclose(found.point.x, 1, atol=1e-4)


def test_running_out_of_steps_is_reported():
    assert not minimise(banana, np.array([-1.2, 1.0, 0.5]), limit=3).converged
