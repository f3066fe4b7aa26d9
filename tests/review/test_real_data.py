import numpy as np
import pandas as pd
import pytest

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


def test_a_hard_ending_is_not_called_speeded(shared_data):
    review = speeddash.analyze(speeddash.read(shared_data / "psvtr/responses.csv"))
    assert not review.speeded
    assert review.curve.affected_low.max() == 0


def test_the_chance_of_having_switched_ranks_fast_answers(shared_data):
    folder = shared_data / "mars_4min"
    review = speeddash.analyze(speeddash.read(folder / "responses.csv"), options=4, intervals=False)
    seconds = pd.read_csv(folder / "times.csv").to_numpy()[:, 14:]
    switched = review.marginal_posteriors(np.arange(102))[0].cumsum(axis=1)[:, 13:-1]
    fast, slow = switched[seconds < 2], switched[seconds >= 2]
    assert (fast[:, None] > slow).mean() >= 0.85
