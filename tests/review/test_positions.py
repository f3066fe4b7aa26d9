from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import speeddash
from speeddash.review import positions
from speeddash.review.positions import early_against_late, shuffled
from speeddash.simulation.clock import simulate


def last_quarter(data):
    change, error = positions._effects(data, np.flatnonzero(data.included), data.presented)
    return change[-1], error[-1]


@pytest.mark.parametrize("design", [{"shuffled": True}, {"bank": 60, "weighted": True}])
def test_the_effects_are_those_of_least_squares_with_a_term_for_each_item(design):
    data = simulate(examinees=80, items=12, short=0.4, partial=0.3, **design).responses()
    quarter, item = np.tile(np.arange(12) // 3, 80), data.item.ravel()
    x = np.hstack([np.eye(4)[quarter][:, 1:], pd.get_dummies(item).to_numpy(float)])
    y = data.credit.ravel() / data.items["steps"].to_numpy()[item]
    weighted = x * data.weight.repeat(12)[:, None]
    bread = np.linalg.inv(weighted.T @ x)
    beta = bread @ weighted.T @ y
    scores = (weighted * (y - x @ beta)[:, None]).reshape(80, 12, -1).sum(axis=1)
    small_sample = 80 / 79 * len(y) / (len(y) - len(set(item)))
    variance = (bread @ scores.T @ scores @ bread)[2, 2] * small_sample
    assert last_quarter(data) == pytest.approx((beta[2], np.sqrt(variance)), abs=1e-5)


def test_the_interval_covers_no_effect_when_time_is_ample():
    runs = [simulate(seed=n, examinees=150, items=20, shuffled=True) for n in range(150)]
    change, error = np.transpose([last_quarter(one.responses()) for one in runs])
    assert 0.89 <= np.mean(abs(change) < 1.96 * error) <= 0.995


def test_the_fall_is_the_share_of_credit_that_time_took():
    sitting = simulate(examinees=3000, items=20, short=0.5, habits="guess", shuffled=True)
    taken = np.nan_to_num(sitting.under(999).scores) - np.nan_to_num(sitting.scores)
    review = speeddash.analyze(sitting.responses(), "irt", intervals=False)
    last = early_against_late(review, (), ("all",)).iloc[-1]
    assert last["change"] == pytest.approx(-taken[:, 15:].mean(), abs=0.015)
    assert last["high"] < 0


def test_one_order_and_an_adaptive_test_give_no_comparison():
    assert not shuffled(simulate(examinees=50).responses())
    data = simulate(examinees=200, items=12, shuffled=True).responses(times=True)
    review = speeddash.analyze(replace(data, order="adaptive"), minutes=30, intervals=False)
    assert early_against_late(review, (), ("all",)).empty
