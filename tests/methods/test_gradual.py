"""The gradual model against a naive twin, finite differences and the truth."""

from functools import cache

import numpy as np
import pytest

import speeddash
from speeddash.conditions.sample import Sample
from speeddash.engine.fit import calibrate, restore
from speeddash.engine.kernels.vector import LANES
from speeddash.engine.model import Spec
from speeddash.methods.chain.estimates import lay_out
from speeddash.methods.gradual.draws import covariance
from speeddash.methods.gradual.habits import CLASSES
from speeddash.methods.gradual.model import Answers, Gradual
from speeddash.methods.gradual.population import SHIFTS
from speeddash.review.cost.points import points_lost
from speeddash.settings import Settings
from speeddash.simulation.clock import MIXED, Group, simulate

GROUPS = Group("a"), Group("b", ability=0.4)


def answers(passages=None, **scenario):
    data = simulate(habits=MIXED, short=0.5, groups=GROUPS, **scenario).responses()
    design = lay_out(Sample(data, Settings(by=("group",))), passages)
    return Answers(restore(design, calibrate(design, Spec(floors=True))))


@pytest.fixture(scope="module", params=["shuffled", "passages and a block"])
def somewhere(request):
    """A small model with points and weights, away from its optimum."""
    shuffled = request.param == "shuffled"
    scenario = {"examinees": 40, "items": 12, "partial": 0.3, "weighted": True}
    own = answers(None if shuffled else (4, 1, 1, 6), shuffled=shuffled, **scenario)
    model = Gradual(own, block=None if shuffled else 0.75)
    x = np.r_[own.first.x, model.population.prior[0]]
    return model.at(x + np.random.default_rng(0).normal(0, 0.2, len(x)))


def naive_loglik(decline):
    model, items = decline.state.model, decline.state.curves.items
    design, own, total = model.design, decline.gradual.answers, 0
    category = np.append(design.categories.item, -1)
    for task in own.tasks:
        length = task.rows.shape[1]
        guessed, skipped = own.habits[length].chances
        for who, row, first in zip(task.examinees, task.rows, task.window, strict=True):
            near, likelihood = slice(first, first + LANES), 0
            seen = np.flatnonzero(category[row] >= 0)
            item, given = category[row[seen]], row[seen]
            for c, prior in zip(
                decline.gradual.classes, decline.prior[design.cell[who]], strict=True
            ):
                working = items.curves(model.grid.nodes[near])[0][:, given]
                if c >= CLASSES:
                    late = seen >= decline.gradual.block * length
                    shifted = items.curves(model.grid.nodes[near] + SHIFTS[c - CLASSES])[0]
                    chance = np.where(late[:, None], shifted[:, given], working)
                else:
                    lost = (guessed[c, seen] + skipped[c, seen] * own.hard[item])[:, near]
                    chance = (1 - lost) * working + lost * items.guessing[given, None]
                product = chance[len(chance) // 2, design.passage[item] < 0].prod(axis=0)
                for passage in set(design.passage[item]) - {-1}:
                    inside = design.passage[item] == passage
                    product = product * (items.effect_weights @ chance[:, inside].prod(axis=1))
                likelihood += product @ prior[near]
            total += design.weight[who] * np.log(likelihood)
    return total


def test_the_kernel_equals_a_naive_sum(somewhere):
    assert somewhere.expected[0].loglik == pytest.approx(naive_loglik(somewhere), abs=1e-8)


def test_the_gradient_equals_finite_differences(somewhere):
    def value(step):
        return somewhere.gradual.at(somewhere.x + step).objective.value

    differences = [(value(step) - value(-step)) / 2e-5 for step in np.eye(len(somewhere.x)) * 1e-5]
    np.testing.assert_allclose(somewhere.objective.gradient, differences, atol=1e-4)


def test_the_errors_are_close_to_those_of_the_whole_hessian():
    model = Gradual(answers(examinees=600, items=20))
    fit, _ = model.fit(tolerance=1e-6)
    steps = np.eye(len(fit.x)) * 1e-4
    hessian = [
        (model.at(fit.x + s).objective.gradient - fit.objective.gradient) / 1e-4 for s in steps
    ]
    exact = np.diag(np.linalg.inv(hessian))[model.shared :]
    np.testing.assert_allclose(np.sqrt(np.diag(covariance(fit)) / exact), 1, atol=0.15)


@cache
def reviewed(habits, short, **design):
    sitting = simulate(examinees=3000, habits=habits, short=short, **design)
    return sitting, speeddash.analyze(sitting.responses(), "gradual")


@pytest.mark.parametrize(
    ("habits", "short", "design"),
    [
        ("hurry", 0.6, {}),
        ("hurry", 0.6, {"shuffled": True, "partial": 0.2}),
        ("skip and fill", 0.4, {}),
        ("guess", 0.4, {"weighted": True}),
    ],
)
def test_it_measures_each_habit(habits, short, design):
    sitting, review = reviewed(habits, short, **design)
    last, lost = review.curve.iloc[-1], points_lost(review).iloc[0]
    assert last["affected"] == pytest.approx(sitting.affected()[-1], rel=0.35)
    assert last["affected_low"] < sitting.affected()[-1] < last["affected_high"]
    assert (last["hurrying"] > last["guessing"]) == (habits == "hurry")
    truth = np.average(sitting.points_lost, weights=review.data.weight)
    assert lost["points"] == pytest.approx(truth, rel=0.35)
    assert lost["low"] < truth < lost["high"]


def test_each_examinees_figures_add_up_to_the_whole():
    sitting, review = reviewed("hurry", 0.6)
    fit, posterior = review.scale.corrected, review.posterior(np.arange(3000))
    np.testing.assert_allclose(posterior.mean(axis=0), fit.joint[0], atol=1e-9)
    np.testing.assert_allclose(posterior.sum(axis=1) @ fit.nodes, fit.theta, atol=1e-9)
    assert fit.affected[0, -1] == pytest.approx(review.curve["affected"].iloc[-1], abs=0.01)
    assert np.corrcoef(review.fit.losses().points, sitting.points_lost)[0, 1] > 0.5
    late = sitting.people.items["b"][30:]
    corrected, ordinary = (np.mean(review.items[name][30:] - late) for name in ("b", "irt_b"))
    assert abs(corrected) < abs(ordinary) / 2
