"""The kernels against sums over every path and every node, written out."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import norm, t

from speeddash.methods.timed.item_times import kernels

RNG = np.random.default_rng(0)


def test_the_chance_of_a_guess_is_a_sum_over_all_paths():
    residual, slower = RNG.normal(-1, 2, (2, 1, 7))
    scale, luck = RNG.uniform(0.4, 1.5, (2, 1, 7))
    residual[0, 2] = np.nan
    emission = np.array([t.pdf(residual / scale, 7) / scale, luck * norm.pdf(slower.clip(0))])[:, 0]
    emission[:, 2] = 1
    step = np.array([[1 - kernels.STARTS, kernels.STARTS], [kernels.RESUMES, 1 - kernels.RESUMES]])
    paths = np.array(list(product([0, 1], repeat=7)))
    before = np.pad(paths[:, :-1], ((0, 0), (1, 0)))
    weight = (step[before, paths] * emission[paths, np.arange(7)]).prod(axis=1)
    expected = weight @ paths / weight.sum() * np.isfinite(residual[0])
    assert kernels.clicks(residual, scale, slower, luck)[0] == pytest.approx(expected, abs=2e-3)


def test_each_account_of_the_pace_is_a_sum_over_speeds():
    residual, (scale, luck) = RNG.normal(0, 0.7, (1, 21)), RNG.uniform(0.4, 0.9, (2, 1, 21))
    residual[0, 5] = np.nan
    log, spread, odds = (values[0, np.isfinite(residual[0])] for values in (residual, scale, luck))
    paces = (kernels.NODES // 2 - np.arange(kernels.NODES))[:, None] * kernels.STEP
    working, share = t.pdf((log - paces) / spread, 7), (np.arange(20) + 0.5) / 20
    wide = spread * kernels.GLANCE_SPREAD
    glance = odds * t.pdf((log - paces - kernels.GLANCE) / wide, 7) / kernels.GLANCE_SPREAD
    expected = [working.prod(axis=1).sum()]
    for onset, haste in product(kernels.ONSETS, kernels.HASTES):
        both = np.where(share > onset, working[haste:], working[:-haste])
        expected.append(both.prod(axis=1).sum())
    for rate in kernels.SKIPPED:
        anyhow, none = ((1 - rate) * working + rate * glance).prod(axis=1).sum(), (1 - rate) ** 20
        expected.append((anyhow - none * expected[0]) / (1 - none))
    found = kernels.accounts(residual, scale, luck)[0][0]
    assert found == pytest.approx(np.array(expected) / sum(expected), rel=1e-4, abs=1e-12)
