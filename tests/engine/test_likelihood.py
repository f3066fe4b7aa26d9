"""The kernels against a naive twin, and the gradients against finite differences."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import binom

from speeddash.engine.kernels import blocks
from speeddash.engine.posterior import ability_posteriors, joint_posteriors, summaries
from speeddash.engine.prediction import predicted
from speeddash.engine.scores import each_score
from speeddash.responses import OMITTED
from tests.engine.designs import CONSTRAINED, CREDITS, HYBRID, PUBLISHED, SPECS, central, somewhere


def naive_chances(items, item, theta):
    """(ranks, abilities) while working."""
    ranks = np.arange(len(CREDITS[item]))[:, None]
    intercepts = items.intercept[items.categories.item == item, None]
    known = softmax(ranks * items.slope[item] * theta + intercepts, axis=0)
    return (1 - items.floor[item]) * known + items.floor[item] * (ranks == ranks[-1])


def naive_joint(state, j, credit=None):
    """P(answers, switch point, node), straight from the definitions."""
    design, items, people = state.model.design, state.curves.items, state.population
    cell, reached, nodes = design.cell[j], design.reached[j], state.model.grid.nodes
    length = design.cell_length[cell]
    order = design.orders[design.form[j], :length]
    answers = zip(
        order, design.credit[j] if credit is None else credit, design.status[j], strict=False
    )
    rank = {i: CREDITS[i].index(c) for i, c, s in answers if s <= OMITTED and design.scored[i]}

    def passage_chance(passage, run):
        mixture = zip(items.effects, items.effect_weights, strict=True)
        return sum(
            weight * np.prod([naive_chances(items, i, nodes + u)[rank[i]] for i in run], axis=0)
            for u, weight in (mixture if passage >= 0 else [(0, 1)])
        )

    def working(begun):
        total = np.ones(len(nodes))
        for passage, run in groupby(begun, key=lambda item: design.passage[item]):
            total = total * passage_chance(passage, [item for item in run if item in rank])
        return total

    guessed = {i: binom.pmf(rank[i], len(CREDITS[i]) - 1, items.chance[i]) for i in rank}
    joint = np.zeros((design.longest + 1, len(nodes)))
    if people.stop is None or reached == length:
        joint[reached] = working(order) * people.finish[cell]
    for k in range(min(length, people.switch.shape[1])):
        rest = [item for item in order[k:] if item in rank]
        guesses, (guess, blank) = np.prod([guessed[item] for item in rest]), people.switch[cell, k]
        if people.stop is None:
            tail = guess * guesses
        elif k >= reached:
            tail = blank * (k == reached)
        else:
            stop = people.stop[cell]
            tail = guess * guesses * (1 - stop) ** (reached - k - 1) * stop ** (reached < length)
            all_wrong = not any(rank[item] for item in rest) and order[k] in rank
            tail = tail + blank * (all_wrong and design.blanks_as_wrong[cell])
        joint[min(k, reached)] += working(order[:k]) * tail
    return joint


def complete(model):
    """With no answer left out where blanks may be zeros, as in any file."""
    design = model.design
    left_out = (design.status > OMITTED) & (np.arange(12) < design.reached[:, None])
    status = np.where(left_out & design.blanks_as_wrong[design.cell, None], OMITTED, design.status)
    return replace(model, design=replace(design, status=status.astype(np.uint8)))


@pytest.mark.parametrize(("spec", "passages"), [*((s, False) for s in SPECS[:4]), (HYBRID, True)])
def test_likelihood_and_posteriors_equal_the_naive_ones(spec, passages):
    model, x = somewhere(spec, passages)
    state = complete(model).at(x)
    design, nodes = state.model.design, model.grid.nodes
    naive = np.array([naive_joint(state, j) for j in design.examinees])
    evidence = naive.sum(axis=(1, 2))
    naive /= evidence[:, None, None]
    assert state.likelihood.expected.loglik == pytest.approx(design.weight @ np.log(evidence))
    np.testing.assert_allclose(joint_posteriors(state, design.examinees), naive, atol=1e-10)
    np.testing.assert_allclose(ability_posteriors(state), naive.sum(axis=1), atol=1e-6)

    joint, (theta, _, switched, median) = summaries(state)
    by_point, own = naive.sum(axis=2), design.cell == 0
    np.testing.assert_allclose(joint[0], np.average(naive[own], 0, design.weight[own]), atol=1e-8)
    np.testing.assert_allclose(theta, naive.sum(axis=1) @ nodes, atol=1e-10)
    stayed = by_point[design.examinees, design.cell_length[design.cell]]
    np.testing.assert_allclose(switched, 1 - stayed, atol=1e-10)
    np.testing.assert_array_equal(median, (by_point.cumsum(axis=1) > 0.5).argmax(axis=1))


@pytest.mark.parametrize("passages", [False, True])
@pytest.mark.parametrize("spec", SPECS)
def test_gradient_equals_finite_differences(spec, passages):
    model, x = somewhere(spec, passages, seed=1)
    model = complete(model)
    numeric = central(lambda x: model.objective(x).value, x)
    np.testing.assert_allclose(model.objective(x).gradient, numeric, atol=2e-5)


@pytest.mark.parametrize("spec", [HYBRID, PUBLISHED, CONSTRAINED])
def test_gradient_of_the_share_equals_finite_differences(spec):
    model, x = somewhere(spec, passages=False)
    numeric = central(lambda x: model.at(x).share(2, 10)[0], x)
    np.testing.assert_allclose(model.at(x).share(2, 10)[1], numeric, atol=1e-7)


@pytest.mark.parametrize("spec", [HYBRID, PUBLISHED])
def test_an_examinees_score_is_the_gradient_of_their_own_likelihood(spec):
    model, x = somewhere(spec, passages=True)
    model, shared = complete(model), model.shared.size
    for block, scores in each_score(model.at(x), np.arange(shared), lambda *both: both):
        alone = np.arange(len(model.design.cell)) == block.examinees[0]
        gradients = [
            replace(model, design=replace(model.design, weight=weight)).objective(x).gradient
            for weight in (model.design.weight, model.design.weight + alone)
        ]
        score = gradients[0] - gradients[1]
        np.testing.assert_allclose(scores[0, :shared], score[:shared], atol=1e-4)
        np.testing.assert_allclose(
            scores[0, shared:-1], model.own(score)[block.cell, :-1], atol=0.01
        )


@pytest.mark.parametrize("passages", [False, True])
def test_predictions_equal_the_ratios_of_likelihoods(passages):
    model, x = somewhere(HYBRID, passages)
    state = complete(model).at(x)
    design = state.model.design
    mean, variance = predicted(state, design.examinees)
    for j in range(8):
        for p in range(design.reached[j])[-3:]:
            item = design.orders[design.form[j], p]
            if design.status[j, p] > OMITTED or not design.scored[item]:
                continue
            credits = np.array(CREDITS[item])
            others = (np.where(np.arange(12) == p, c, design.credit[j]) for c in credits)
            chances = [naive_joint(state, j, credit).sum() for credit in others]
            moments = [np.average(credits**power, weights=chances) for power in (1, 2)]
            found = mean[j, p], variance[j, p] + mean[j, p] ** 2
            assert found == pytest.approx(moments, rel=0.03 if passages else 1e-4)


def test_simulated_credit_follows_the_curves():
    model, x = somewhere(HYBRID, passages=False)
    items, table = model.at(x).curves.items, np.tile(np.arange(12, dtype=np.int16), (20_000, 1))
    credit = items.simulate(table, np.full(table.shape, 0.5), np.random.default_rng(0))
    shares = (credit[:, :, None] == np.arange(4)).mean(axis=0)
    np.testing.assert_allclose(shares, items.credit_chances([0.5])[..., 0], atol=0.015)
    np.testing.assert_allclose(items.rescaled(1, 2).expected([-0.25]), items.expected([0.5]))


def test_cutting_the_work_into_threads_changes_nothing(monkeypatch):
    model, x = somewhere(HYBRID, passages=True)
    whole = model.objective(x)
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 7)
    monkeypatch.setattr(blocks, "_ANSWERS_A_TASK", 50)
    cut = replace(model, design=replace(model.design))
    assert len(blocks.tasks(cut.design)) > 2
    np.testing.assert_allclose(cut.objective(x).gradient, whole.gradient, atol=1e-9)
