"""The kernel against a naive twin, and the gradients against finite differences."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from scipy.special import expit

from speeddash.engine import design as design_module
from speeddash.engine.codes import NOT_PRESENTED, NOT_REACHED, RIGHT
from speeddash.engine.design import Design
from speeddash.engine.fit import examinee_posteriors
from speeddash.engine.grid import grid
from speeddash.engine.model import Model, Spec
from speeddash.engine.optimise import minimise
from speeddash.inference.information import information

SPECS = [
    Spec("irt"),
    Spec("hybrid"),
    Spec("hybrid", switches=False),
    Spec("hybrid-1995", window=6),
    Spec("hybrid-1995", constraints=("beta",)),
    Spec("hybrid-1995", constraints=("beta", "linear-mean")),
]


def awkward_design(rng, passages, size=90):
    """Two groups, two lengths, a shuffled form, an unscored item, mixed options, and blanks in the
    first group only."""
    forms = (np.arange(12), np.array([0, 1, 2, 3, 5, 6, 8, 9, 11]), np.arange(12)[::-1].copy())
    group, form = np.arange(size) % 2, rng.integers(0, 2, size)
    form[(group == 0) & (form == 0) & (rng.random(size) < 0.5)] = 2
    codes, reached = np.full((size, 12), NOT_PRESENTED, np.uint8), np.empty(size, int)
    for j, order in enumerate(forms[f] for f in form):
        stops = group[j] == 0 and rng.random() < 0.4
        reached[j] = rng.integers(1, len(order)) if stops else len(order)
        codes[j, order] = rng.choice(3, len(order), p=[0.45, 0.45, 0.1])
        codes[j, order[reached[j] :]] = NOT_REACHED
    return Design(
        codes=codes,
        forms=forms,
        form=form,
        reached=reached,
        cell=2 * group + (form == 1),
        cell_group=np.array([0, 0, 1, 1]),
        cell_length=np.array([12, 9, 12, 9]),
        blanks_as_wrong=np.array([False, False, True, True]),
        n_groups=2,
        longest=12,
        scored=np.arange(12) != 3,
        chance=rng.choice([0, 0.2, 0.25], 12),
        passage=np.array([-1, -1, 0, 0, 0, 0, -1, -1, 1, 1, 1, -1] if passages else [-1] * 12),
    )


def somewhere(spec, passages, seed=0):
    rng = np.random.default_rng(seed)
    model = Model(awkward_design(rng, passages), spec, grid(24), reference=0)
    x = model.start()
    x += rng.normal(0, 0.3, len(x))
    if spec == Spec("hybrid"):
        model.own(x)[:, :12] += 2.5
    return model, x


def naive_joint(state, j):
    """P(answers, switch point, node), straight from the definitions."""
    design, curves, people = state.model.design, state.curves, state.population
    order, cell, reached = design.forms[design.form[j]], design.cell[j], design.reached[j]
    length, nodes = len(order), state.model.grid.nodes
    scored = [item for item in order[:reached] if design.scored[item]]

    def chance_of(item, right):
        return right if design.codes[j, item] == RIGHT else 1 - right

    def working(items):
        total = np.ones(len(nodes))
        for passage, run in groupby(items, key=lambda item: design.passage[item]):
            run = [item for item in run if item in scored]
            mixture = zip(curves.effects, curves.effect_weights, strict=True)
            part = 0
            for effect, weight in mixture if passage >= 0 else [(0, 1)]:
                rise = expit(curves.slope[:, None] * (nodes + effect) + curves.intercept[:, None])
                right = curves.floor[:, None] + (1 - curves.floor[:, None]) * rise
                part = part + weight * np.prod([chance_of(i, right[i]) for i in run], axis=0)
            total = total * part
        return total

    joint = np.zeros((design.longest + 1, len(nodes)))
    if people.stop is None or reached == length:
        joint[reached] = working(order) * people.finish[cell]
    for k in range(min(length, people.switch.shape[1])):
        rest = [item for item in order[k:] if item in scored]
        guesses = np.prod([chance_of(item, curves.chance[item]) for item in rest])
        guess, blank = people.switch[cell, k]
        if people.stop is None:
            tail = guess * guesses
        elif k >= reached:
            tail = blank * (k == reached)
        else:
            stop = people.stop[cell]
            tail = guess * guesses * (1 - stop) ** (reached - k - 1) * stop ** (reached < length)
            all_wrong = not (design.codes[j, rest] == RIGHT).any() and order[k] in scored
            tail = tail + blank * (all_wrong and design.blanks_as_wrong[cell])
        joint[min(k, reached)] += working(order[:k]) * tail
    return joint


@pytest.mark.parametrize("passages", [False, True])
@pytest.mark.parametrize("spec", SPECS)
def test_likelihood_and_posteriors_equal_the_naive_ones(spec, passages):
    model, x = somewhere(spec, passages)
    state, everyone = model.at(x), model.design.examinees
    naive = np.array([naive_joint(state, j) for j in everyone])
    evidence = naive.sum(axis=(1, 2))
    by_point, by_node, both = examinee_posteriors(state, everyone, joint=True)
    assert state.likelihood.expected.loglik == pytest.approx(np.log(evidence).sum(), abs=1e-8)
    np.testing.assert_allclose(both, naive / evidence[:, None, None], atol=1e-10)
    np.testing.assert_allclose(by_point, both.sum(axis=2), atol=1e-10)
    np.testing.assert_allclose(by_node, both.sum(axis=1), atol=1e-10)


def central(function, x, step=1e-5):
    moves = step * np.eye(len(x))
    return np.array([(function(x + h) - function(x - h)) / (2 * step) for h in moves])


@pytest.mark.parametrize("passages", [False, True])
@pytest.mark.parametrize("spec", SPECS)
def test_gradient_equals_finite_differences(spec, passages):
    model, x = somewhere(spec, passages, seed=1)
    numeric = central(lambda x: model.objective(x).value, x)
    np.testing.assert_allclose(model.objective(x).gradient, numeric, atol=2e-5)


@pytest.mark.parametrize("spec", [SPECS[1], SPECS[3], SPECS[5]])
def test_gradient_of_the_share_equals_finite_differences(spec):
    model, x = somewhere(spec, passages=False)
    numeric = central(lambda x: model.at(x).share(2, 10)[0], x)
    np.testing.assert_allclose(model.at(x).share(2, 10)[1], numeric, atol=1e-7)


def test_information_by_cell_equals_that_of_the_whole():
    model, x = somewhere(Spec("hybrid"), passages=False)
    x = minimise(model.objective, x, tolerance=1e-9).point.x
    whole = np.linalg.inv(central(lambda x: model.objective(x).gradient, x))
    shared = model.n_shared
    np.testing.assert_allclose(
        information(model.at(x)).covariance, whole[:shared, :shared], atol=2e-3
    )


def test_cutting_the_work_into_threads_changes_nothing(monkeypatch):
    model, x = somewhere(Spec("hybrid"), passages=True)
    whole = model.objective(x)
    monkeypatch.setattr(design_module, "BLOCK_SIZE", 7)
    monkeypatch.setattr(design_module, "_ANSWERS_A_TASK", 50)
    cut = replace(model, design=replace(model.design))
    assert len(cut.design.tasks) > 2
    np.testing.assert_allclose(cut.objective(x).gradient, whole.gradient, atol=1e-9)
