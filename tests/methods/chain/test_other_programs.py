"""Against R's mirt and survey, and on real data."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import speeddash

# From R's mirt 1.46, slopes and their errors divided by 1.7:
#   m <- mirt(read.csv("psvtr/responses.csv")[-1], 1, "2PL", TOL = 1e-6, SE = TRUE)
#   logLik(m); coef(m, IRTpars = TRUE, printSE = TRUE)
MIRT_LOGLIK = -8336.232
MIRT = np.array(
    [
        row.split()
        for row in (
            ".603 .537 .926 .399 .879 .747 .877 .319 .759 .619 .645 1.041 .682 .861 .597 "
            ".932 .690 .435 .879 .718 .855 .609 .611 .463 .590 .589 .527 .638 .451 .599",
            ".106 .107 .145 .087 .120 .105 .115 .068 .098 .090 .092 .123 .092 .106 .080 "
            ".112 .091 .071 .107 .093 .102 .082 .083 .072 .079 .078 .077 .082 .071 .086",
            ".295 .410 .193 .502 .140 .156 .124 .329 .115 .163 .161 .085 .132 .098 .109 "
            ".091 .121 .159 .096 .113 .088 .113 .119 .148 .107 .106 .138 .104 .167 .183",
        )
    ],
    dtype=float,
)


def points(seed=0, examinees=1500):
    rng = np.random.default_rng(seed)
    theta, columns = rng.standard_normal((examinees, 1)), {}
    for item, steps in enumerate([1, 2, 3, 4] * 5):
        logits = np.c_[
            np.zeros(examinees), rng.uniform(0.6, 1.8) * (theta - rng.normal(0, 0.8, steps))
        ]
        below = softmax(logits.cumsum(axis=1), axis=1).cumsum(axis=1)
        columns[f"Q{item + 1}"] = (rng.random((examinees, 1)) > below).sum(axis=1)
    return pd.DataFrame(columns)


def schools(seed=0, examinees=1200):
    rng = np.random.default_rng(seed)
    school = rng.integers(0, 40, examinees)
    pace = rng.normal(0, 0.5, 40)[school] + rng.standard_normal(examinees)
    reached = np.clip(22 + 4 * pace, 5, 20)[:, None]
    scores = np.where(
        np.arange(20) < reached,
        rng.logistic(size=(examinees, 20)) < rng.standard_normal((examinees, 1)),
        np.nan,
    )
    table = pd.DataFrame(scores, columns=[f"Q{item + 1}" for item in range(20)])
    return table.assign(school=school, weight=rng.lognormal(0.2 * pace, 0.5))


def test_irt_agrees_with_mirt(shared_data):
    review = speeddash.analyze(speeddash.read(shared_data / "psvtr/responses.csv"), "irt")
    assert review.summary["loglik"] == pytest.approx(MIRT_LOGLIK, abs=0.01)
    np.testing.assert_allclose(review.items[["a", "a_se", "b_se"]].T, MIRT, atol=0.003)


def test_irt_agrees_with_mirt_on_a_long_test(shared_data):
    folder = shared_data / "credential"
    data = speeddash.read(folder / "responses.csv", key=folder / "key.csv")
    # logLik(mirt(scored, 1, "2PL", TOL = 1e-5))
    assert speeddash.analyze(data, "irt", intervals=False).scale.corrected.loglik == pytest.approx(
        -140927.579, abs=0.05
    )


def test_partial_credit_agrees_with_mirt():
    # m <- mirt(points, 1, "gpcm", TOL = 1e-6, SE = TRUE); logLik(m); coef(m, IRTpars = TRUE, ...)
    review = speeddash.analyze(speeddash.read(points()), "irt", intervals=False)
    assert review.summary["loglik"] == pytest.approx(-26267.359, abs=0.01)
    slopes = [[0.7960, 0.7182, 1.5612, 0.5787], [0.0675, 0.0495, 0.0977, 0.0341]]
    np.testing.assert_allclose(1.7 * review.items[["a", "a_se"]][:4].T, slopes, atol=0.002)
    assert review.items.b[1] == pytest.approx(np.mean([-0.7478, -0.5472]), abs=0.002)


def test_partial_credit_agrees_with_mirt_on_real_points(shared_data):
    table = pd.read_csv(shared_data / "czech_matura/responses.csv").filter(regex=r"^b\d")
    review = speeddash.analyze(speeddash.read(table), "irt", intervals=False)
    # logLik(mirt(table, 1, "gpcm", TOL = 1e-6))
    assert review.summary["loglik"] == pytest.approx(-37254.664, abs=0.05)


@pytest.mark.parametrize(
    ("role", "errors"),
    [("cluster", [0.007246, 0.014688, 0.023708]), ("ignore", [0.004181, 0.008269, 0.011819])],
)
def test_weighted_shares_agree_with_survey(role, errors):
    # survey 4.5, with ids = ~school and ~1:
    #   svymean(~ I(1 * is.na(Q15)) + ..., svydesign(ids, weights = ~weight, data = schools))
    #   logLik(mirt(schools[1:20], 1, "2PL", TOL = 1e-6, survey.weights = weight / mean(weight)))
    data = speeddash.read(schools(), roles={"weight": "weight", "school": role})
    review, at = speeddash.analyze(data, "irt"), [14, 17, 19]
    shares = [0.02449556, 0.09963379, 0.20109255]
    assert review.curve.not_reached[at].tolist() == pytest.approx(shares, abs=1e-8)
    assert review.fit.curves.draws[:, 0, at].std(axis=0) == pytest.approx(errors, rel=0.1)
    assert review.summary["loglik"] == pytest.approx(-14857.173, abs=0.01)


def test_a_hard_ending_is_not_called_speeded(shared_data):
    review = speeddash.analyze(speeddash.read(shared_data / "psvtr/responses.csv"))
    assert not review.speeded
    assert review.curve.affected_low.max() == 0


def test_the_chance_of_having_switched_ranks_fast_answers(shared_data):
    folder = shared_data / "mars_4min"
    review = speeddash.analyze(speeddash.read(folder / "responses.csv"), options=4, intervals=False)
    seconds = pd.read_csv(folder / "times.csv").to_numpy()[:, 14:]
    switched = review.posterior(np.arange(102)).sum(axis=2).cumsum(axis=1)[:, 13:-1]
    fast, slow = switched[seconds < 2], switched[seconds >= 2]
    assert (fast[:, None] > slow).mean() >= 0.85
