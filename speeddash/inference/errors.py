"""Standard errors of the items and of the groups' mean abilities, by the delta method."""

from collections.abc import Callable

import numpy as np
from scipy.special import chdtrc

from speeddash.arrays import Floats
from speeddash.engine.fit import common_scale
from speeddash.inference.hessians import bundled, differences
from speeddash.inference.information import Information
from speeddash.inference.sampling import Sampling

_STEP = 1e-6


def item_errors(information: Information, sampling: Sampling | None) -> Floats:
    """(a and b, items) on the common scale; NaN for the items set aside."""
    state = information.state
    model, family = state.model, state.model.family

    def estimates(x: Floats) -> Floats:
        items = family.items(model.shared.split(x)["items"]).rescaled(*common_scale(model, x))
        return np.concatenate([items.a, items.b])

    variance = _variance(information, sampling, _slopes(information, estimates)).reshape(2, -1)
    if bundled(model):
        # Items that moved together have their own errors too, which are all but independent.
        x, size = state.x[: model.shared.size], family.layout.size
        moves = (np.isin(np.arange(len(x)), own[own < size]) for own in family.columns.T)
        slopes = np.array([estimates(x + _STEP * move) - estimates(x) for move in moves]) / _STEP
        slopes = slopes.reshape(len(slopes), 2, -1)
        own = state.curves.own_covariance(
            state.curves.information(state.likelihood.expected.worked)
        )
        unequal = np.mean(model.design.weight[model.design.examinees] ** 2)
        variance += unequal * np.einsum("vpi,ivw,wpi->pi", slopes, own, slopes)
    return np.where(model.design.scored, np.sqrt(variance), np.nan)


def mean_errors(information: Information, sampling: Sampling | None) -> tuple[Floats, float]:
    """(groups,) errors, and the p-value of Wald's test that the means are equal; NaN for one."""
    model = information.state.model
    if model.design.n_groups == 1:
        return np.zeros(1), np.nan

    def means(x: Floats) -> Floats:
        centre, spread = common_scale(model, x)
        return (model.ability(x)[0] - centre) / spread

    slopes = _slopes(information, means)
    gaps, by_step = np.diff(means(information.state.x)), np.diff(slopes)
    statistic = gaps @ np.linalg.solve(by_step.T @ information.covariance @ by_step, gaps)
    effect = sampling.effect(by_step).mean() if sampling else 1
    errors = np.sqrt(_variance(information, sampling, slopes))
    return errors, float(chdtrc(len(gaps), statistic / effect))


def _slopes(information: Information, function: Callable[[Floats], Floats]) -> Floats:
    """(shared steps, outputs) of a function of the shared parameters."""
    steps = information.steps
    x, every = information.state.x[: len(steps.ties)], np.ones(steps.shared, bool)
    return differences(lambda step: function(x + steps.spread(step)), every)


def _variance(information: Information, sampling: Sampling | None, slopes: Floats) -> Floats:
    variance = (slopes * (information.covariance @ slopes)).sum(axis=0)
    return variance * sampling.effect(slopes) if sampling else variance
