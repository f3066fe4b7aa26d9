from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import speeddash
from benchmarks.subgroups import study
from speeddash.inference.equal_ability import EqualAbility, Stratum
from speeddash.review.subgroups import fairness, subgroup_columns, subgroups
from speeddash.review.subgroups.gaps import ALL_CONDITIONS, FIGURES
from speeddash.simulation import clock
from speeddash.simulation.hybrid import draw_items, simulate


@pytest.fixture(scope="module")
def slower():
    """Half of the examinees are slower and are cut off, at two sites that make no difference."""
    groups = clock.Group("most"), clock.Group("other", speed=-0.2)
    sitting = clock.simulate(examinees=1500, short=0.35, groups=groups)
    site = pd.Categorical(np.random.default_rng(0).choice(["A", "B"], 1500))
    return with_columns(sitting.responses(), site=site), sitting


def with_columns(data, **columns):
    return replace(data, columns=data.columns.assign(**columns).astype("category"))


def other(review, column="group"):
    return subgroups(review, column).query("subgroup == 'other'").iloc[0]


@pytest.mark.parametrize("model", ["hybrid", "irt", "time-limit"])
def test_a_subgroup_that_is_only_weaker_is_not_called_slower(model):
    rng = np.random.default_rng(0)
    group = np.repeat(["other", "most"], 1500)
    ability = rng.normal(-0.8 * (group == "other"))
    scores = (ability[:, None] + rng.logistic(size=(3000, 30)) / 1.7 > rng.normal(size=30)) * 1.0
    scores[rng.logistic(size=3000) > 1 + ability, 25:] = np.nan
    data = speeddash.read(pd.DataFrame(scores).add_prefix("i").assign(group=group))
    row = other(speeddash.analyze(data, model, minutes=30))
    assert row.gap_low > 0
    assert abs(row.equal_gap) < 0.06
    assert not row.slower


def test_a_slower_subgroup_is_found_within_conditions(slower):
    data, sitting = slower
    review = speeddash.analyze(data, "irt", by="site")
    row = other(review)
    assert (row.group, row.n, row.slower) == (ALL_CONDITIONS, 750, True)
    assert row.gap == pytest.approx(
        sitting.affected("other")[-1] - sitting.affected("most")[-1], abs=0.01
    )
    assert not subgroups(review, "group").query("subgroup == 'most'")["slower"].any()


def test_a_harder_ending_is_told_from_slower_guessers():
    for seed in range(2):
        review, _ = study(seed, "Finds the ending harder", examinees=2000)
        assert not subgroups(review, "group")["slower"].any()
    assert other(study(0, "Slower, and guesses", examinees=2000)[0]).slower


def test_one_table_has_every_column_worst_first_with_what_it_cost(slower):
    data, sitting = slower
    table = fairness(speeddash.analyze(data))
    assert set(table["column"]) == {"group", "site"}
    assert table.query("slower")["subgroup"].tolist() == [table["subgroup"][0]] == ["other"]
    truth = sitting.points_lost[data.columns["group"] == "other"].mean()
    assert table["points"][0] == pytest.approx(truth, rel=0.12)


def test_many_columns_of_noise_name_nobody(slower):
    rng = np.random.default_rng(1)
    noise = {f"c{index}": rng.choice(list("abc"), 1500) for index in range(15)}
    table = fairness(speeddash.analyze(with_columns(slower[0], **noise), "irt"))
    assert len(table) == 49
    assert table.query("slower")["column"].tolist() == ["group"]


def test_weights_count_like_copies_and_clusters_of_copies_add_nothing():
    rng = np.random.default_rng(0)
    tables, ones, nodes = rng.random((2, 200, 2, 9)) ** 6, np.ones(200), np.linspace(-3, 3, 9)
    ids = np.arange(400).reshape(2, 200)

    def fitted(strata):
        return EqualAbility(strata, np.array([0, 0]), nodes).fit(4000, np.random.default_rng(0))

    weighted = fitted([Stratum(t, 3 * ones, i) for t, i in zip(tables, ids, strict=True)])
    copies = [
        Stratum(t.repeat(3, 0), ones.repeat(3), i.repeat(3))
        for t, i in zip(tables, ids, strict=True)
    ]
    clustered, plain = fitted(copies), fitted([replace(s, cluster=np.arange(600)) for s in copies])
    assert weighted == pytest.approx(clustered, abs=1e-3)
    assert clustered[:, 0].std() / plain[:, 0].std() == pytest.approx(3**0.5, rel=0.15)


def test_a_subgroup_that_mostly_sat_the_shorter_limit_is_not_called_slower():
    rng = np.random.default_rng(0)
    short = np.arange(2000) < 1000
    frame = pd.DataFrame((rng.normal(size=(2000, 1)) > rng.normal(size=(2000, 20))) * 1.0)
    frame.iloc[rng.random(2000) < np.where(short, 0.5, 0.1), 15:] = np.nan
    frame = frame.add_prefix("i").assign(
        limit=np.where(short, "20 min", "40 min"),
        language=np.where(rng.random(2000) < np.where(short, 0.8, 0.2), "other", "native"),
    )
    review = speeddash.analyze(speeddash.read(frame), "irt", by=["limit"])
    assert not subgroups(review, "language")["slower"].any()
    assert subgroups(review, "language", ())["slower"].any()
    shares = subgroups(review, "language").set_index(["group", "subgroup"])["share"][2:]
    observed = frame["i19"].isna().groupby([frame["limit"], frame["language"]]).mean()
    assert shares.to_dict() == pytest.approx(observed.to_dict())


def test_a_subgroup_that_only_skips_more_is_not_called_slower():
    rng = np.random.default_rng(0)
    frame = simulate(rng, 3000, draw_items(rng, 20)).frame()
    language = np.repeat(["other", "native"], 1500)
    skips = rng.random(frame.shape) < np.where(language == "other", 0.15, 0.03)[:, None]
    row = other(
        speeddash.analyze(speeddash.read(frame.mask(skips).assign(language=language)), "irt"),
        "language",
    )
    assert row.equal_gap_low > 0
    assert not row.slower


def test_small_cells_are_hidden_and_blanks_are_a_subgroup(slower):
    values = np.array(["common"] * 1400 + [None] * 81 + ["ten"] * 10 + ["nine"] * 9, dtype=object)
    table = subgroups(
        speeddash.analyze(with_columns(slower[0], extra=values), "irt"), "extra"
    ).set_index("subgroup")
    assert table["n"].dropna().to_dict() == {"common": 1400, "ten": 10, "(blank)": 81}
    assert table.loc["nine", ["n", *FIGURES]].isna().all()
    assert table.drop("nine")[FIGURES].notna().all(axis=None)


def test_a_column_with_nothing_to_compare(slower):
    review = speeddash.analyze(with_columns(slower[0], extra=np.arange(1500).astype(str)), "irt")
    assert subgroup_columns(review) == ["group", "site"]
    assert subgroups(review, "extra")[FIGURES].isna().all(axis=None)
    with pytest.raises(speeddash.InputError, match="no column 'age'"):
        subgroups(review, "age")


def test_a_column_that_is_compared_can_be_the_subgroup(slower):
    assert subgroups(speeddash.analyze(slower[0], "irt", by="site"), "site")[
        "subgroup"
    ].tolist() == ["A", "B"]


def test_the_evidence_is_the_posterior_over_the_prior():
    review, rows = study(0, "Slower, and guesses", examinees=400)[0], np.arange(400)
    joint, prior = review.posterior(rows), review.scale.corrected.prior[review.groups.cell]
    parts = (
        np.stack([prior[:, -1], prior[:, :-1].sum(axis=1)], axis=1)
        * review.fit.likelihoods(True)[1]
    )
    assert parts[:, 0] == pytest.approx(joint[:, -1], abs=1e-5)
    assert parts[:, 1] == pytest.approx(joint[:, :-1].sum(axis=1), abs=1e-5)


def test_derivatives_match_finite_differences():
    rng = np.random.default_rng(0)
    tables = [Stratum(rng.random((15, 2, 9)) ** 4, rng.random(15), np.arange(15)) for _ in range(3)]
    model = EqualAbility(tables, np.array([0, 0, 1]), np.linspace(-3, 3, 9))
    x = rng.normal(0, 0.3, 13)
    point, hessian, _ = model.objective(x)
    for index, step in enumerate(1e-5 * np.eye(len(x))):
        up, down = model.objective(x + step)[0], model.objective(x - step)[0]
        assert (up.value - down.value) / 2e-5 == pytest.approx(point.gradient[index], abs=1e-5)
        assert (up.gradient - down.gradient) / 2e-5 == pytest.approx(hessian[index], abs=1e-4)
