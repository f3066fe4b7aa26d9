"""Points, orders of one's own, banks, pretest items, weights and clusters."""

from dataclasses import replace

import numpy as np
import pytest

import speeddash
from benchmarks import scenarios as s
from benchmarks.validate import DESIGNS, on_the_clock
from speeddash.conditions.groups import form_groups
from speeddash.conditions.sample import Sample
from speeddash.engine.fit import calibrate
from speeddash.engine.model import Spec
from speeddash.inference.binomial import not_reached_draws
from speeddash.methods.chain.estimates import lay_out
from speeddash.methods.chain.worked import Worked
from speeddash.methods.hybrid import SPEC
from speeddash.settings import Settings


def weighed(data, **columns):
    return replace(data, examinees=data.examinees.assign(**columns))


def repeated(data, rows):
    examinees = data.examinees.iloc[rows].reset_index(drop=True)
    arrays = {name: getattr(data, name)[rows] for name in ("form", "status", "credit")}
    return replace(data, **arrays, examinees=examinees, columns=data.columns.iloc[rows])


@pytest.mark.parametrize("name", DESIGNS)
def test_the_share_is_recovered(name):
    errors = []
    for seed in range(3):
        sitting = on_the_clock(seed, **DESIGNS[name])
        review = speeddash.analyze(sitting.responses(), "hybrid", intervals=False)
        errors.append(
            (review.curve.affected - sitting.affected()).iloc[len(review.curve) * 9 // 10]
        )
    assert np.sqrt(np.mean(np.square(errors))) <= 0.04


@pytest.mark.parametrize("spec", [Spec(floors=False), SPEC])
def test_a_weight_counts_as_so_many_examinees(spec):
    data, times = s.study(0, s.BLANKS.of(600)), np.resize([1, 1, 4], 600)
    both = weighed(data, weight=times * 1.0), repeated(data, np.arange(600).repeat(times))
    weighted, copies = (lay_out(Sample(each, Settings()), None) for each in both)
    assert weighted.weight.mean() == pytest.approx(1)
    one, two = (
        calibrate(replace(weighted, weight=2 * weighted.weight), spec),
        calibrate(copies, spec),
    )
    np.testing.assert_allclose(one.b, two.b, atol=1e-3)
    np.testing.assert_allclose(one.affected, two.affected, atol=1e-3)


def test_clusters_of_copies_tell_no_more_than_the_originals():
    data, rows = s.study(0, s.BLANKS.of(500)), np.arange(500).repeat(4)
    copies = weighed(repeated(data, rows), cluster=rows)
    one, two = (speeddash.analyze(each, "hybrid").fit for each in (data, copies))
    widths = [np.ptp(fit.curves.by_share(np.array([0]), 0.8).limits) for fit in (one, two)]
    assert widths[1] == pytest.approx(widths[0], rel=0.2)
    assert np.median(two.items().b_se / one.items().b_se) == pytest.approx(1, abs=0.25)


def test_guessers_who_leave_open_questions_at_the_end_are_found():
    sitting = on_the_clock(0, habits="guess", partial=0.0, open_ending=2, examinees=2000)
    fit = speeddash.analyze(sitting.responses(), "hybrid", intervals=False).fit
    assert fit.curves.affected[0, 35] == pytest.approx(sitting.affected()[35], abs=0.04)


def test_a_group_that_is_one_cluster_is_no_surer_than_its_examinees():
    data = s.study(0, *[s.BLANKS.of(200)] * 3)
    both = data, weighed(data, cluster=np.arange(3).repeat(200))
    one, two = (not_reached_draws(each, form_groups(each, ("group",))) for each in both)
    assert (two[:, :, -1].std(axis=0) >= one[:, :, -1].std(axis=0) * 0.9).all()


def test_a_pretest_item_is_calibrated_and_earns_nothing():
    data = s.study(0, s.GRADUAL.of(300))
    marked = replace(data, items=data.items.assign(pretest=np.arange(40) == 38))
    plain, pretest = (speeddash.analyze(d, "hybrid", intervals=False).scale for d in (data, marked))
    np.testing.assert_array_equal(plain.corrected.b, pretest.corrected.b)
    assert pretest.points()[0].any(axis=1).tolist() == [item != 38 for item in range(40)]


def test_leaving_out_the_guesses_recovers_the_items():
    sitting = on_the_clock(0, habits="guess", short=0.6, examinees=3000, partial=0.3)
    sample, truth = Sample(sitting.responses(), Settings()), sitting.people.items
    late = (truth.steps == 1) & (truth.index >= 32)
    every, worked = Worked.of(sample), Worked.of(sample, left_out=sitting.lost)
    ordinary = every.calibrate()
    errors = [abs(fit.b - truth.b)[late].mean() for fit in (worked.calibrate(ordinary), ordinary)]
    assert errors[0] < min(0.25, errors[1] / 2)
    wrong = Worked.of(sample, wrong=sitting.lost).calibrate(ordinary)
    assert (wrong.p_right([0]) < ordinary.p_right([0]))[late].all()


@pytest.mark.parametrize("seed", range(3))
def test_a_hard_ending_in_a_large_study_draws_no_curve(seed):
    sitting = on_the_clock(seed, short=0, examinees=20_000, hard_ending=1.0, ordered=True)
    fit = speeddash.analyze(sitting.responses(), "hybrid", intervals=False).fit
    assert fit.curves.affected.max() < 0.05
