from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import speeddash
from benchmarks.subgroups import SCENARIOS, study
from speeddash.inference.equal_ability import EqualAbility
from speeddash.review.subgroups import ALL_CONDITIONS, FIGURES, subgroup_columns, subgroups
from speeddash.simulation.hybrid import draw_items, simulate


@pytest.fixture(scope="module")
def slower():
    return study(0, replace(SCENARIOS["slower and weaker"], blank=0.3, conditions=2))


def with_column(review, values):
    columns = review.data.columns.assign(extra=pd.Categorical(values))
    return replace(review, data=replace(review.data, columns=columns))


def other(review):
    return subgroups(review, "language").query("subgroup == 'other'").iloc[0]


@pytest.mark.parametrize(
    "name", ["weaker; 10,000 examinees", "weaker; blanks, irt", "weaker; blanks, time-limit"]
)
def test_a_subgroup_that_is_only_weaker_is_not_called_slower(name):
    row = other(study(0, SCENARIOS[name])[0])
    assert row.gap_low > 0
    assert abs(row.equal_gap) < 0.06
    assert not row.slower


def test_a_slower_subgroup_is_found_within_conditions(slower):
    review, _, gap = slower
    row = other(review)
    assert (row.group, row.n, row.slower) == (ALL_CONDITIONS, 500, True)
    assert row.equal_gap_low < gap < row.equal_gap_high
    assert not subgroups(review, "language").query("subgroup == 'native'")["slower"].any()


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
        speeddash.analyze(speeddash.read(frame.mask(skips).assign(language=language)), "irt")
    )
    assert row.equal_gap_low > 0
    assert not row.slower


def test_small_cells_are_hidden_and_blanks_are_a_subgroup(slower):
    values = np.array(["common"] * 1400 + [None] * 81 + ["ten"] * 10 + ["nine"] * 9, dtype=object)
    table = subgroups(with_column(slower[0], values), "extra", ()).set_index("subgroup")
    assert table["n"].dropna().to_dict() == {"common": 1400, "ten": 10, "(blank)": 81}
    assert table.loc["nine", ["n", *FIGURES]].isna().all()
    assert table.drop("nine")[FIGURES].notna().all(axis=None)


def test_a_column_with_nothing_to_compare(slower):
    review = with_column(slower[0], np.arange(1500).astype(str))
    assert subgroup_columns(review) == ["language", "site"]
    assert subgroups(review, "extra")[FIGURES].isna().all(axis=None)
    with pytest.raises(speeddash.InputError, match="no column 'age'"):
        subgroups(review, "age")


def test_a_column_that_is_compared_can_be_the_subgroup(slower):
    assert subgroups(slower[0], "site")["subgroup"].tolist() == ["A", "B"]


def test_the_evidence_is_the_posterior_over_the_prior(slower):
    review, rows = slower[0], np.arange(1500)
    joint, prior = review.posterior(rows), review.scale.corrected.prior[review.groups.cell]
    parts = (
        np.stack([prior[:, -1], prior[:, :-1].sum(axis=1)], axis=1)
        * review.fit.likelihoods(True)[1]
    )
    assert parts[:, 0] == pytest.approx(joint[:, -1], abs=1e-5)
    assert parts[:, 1] == pytest.approx(joint[:, :-1].sum(axis=1), abs=1e-5)


def test_derivatives_match_finite_differences():
    rng = np.random.default_rng(0)
    tables = [rng.random((15, 2, 9)) ** 4 for _ in range(3)]
    model = EqualAbility(tables, np.array([0, 0, 1]), np.linspace(-3, 3, 9))
    x = rng.normal(0, 0.3, 13)
    point, hessian = model.objective(x)
    for index, step in enumerate(1e-5 * np.eye(len(x))):
        up, down = model.objective(x + step)[0], model.objective(x - step)[0]
        assert (up.value - down.value) / 2e-5 == pytest.approx(point.gradient[index], abs=1e-5)
        assert (up.gradient - down.gradient) / 2e-5 == pytest.approx(hessian[index], abs=1e-4)
