"""Real files, against readings made with pandas alone."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash.reading import read
from speeddash.reading.choices import KeyNeeded
from tests.reading.codes import codes_of


def naive(right, blank):
    scored = np.where(blank, 0.0, right)
    for row, missing in zip(scored, np.asarray(blank), strict=True):
        row[np.flatnonzero(~missing).max(initial=-1) + 1 :] = np.nan
    return scored


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("mars_4min", []),
        ("psvtr", []),
        ("pirls2011", ["country"]),
        ("mathexam14w", ["group", "gender"]),
    ],
)
def test_scored_sets(shared_data, name, columns):
    path = shared_data / name / "responses.csv"
    cells = pd.read_csv(path).drop(columns=["id", *columns])
    for data in (read(path), read(pd.read_csv(path))):
        assert_array_equal(data.scored, naive(cells == 1, cells.isna() | (cells == 9)))
        assert list(data.columns) == columns


def test_credential(shared_data):
    folder = shared_data / "credential"
    cells, key = pd.read_csv(folder / "responses.csv").iloc[:, 3:], pd.read_csv(folder / "key.csv")
    data = read(folder / "responses.csv", folder / "key.csv")
    assert_array_equal(data.scored, naive(cells == key["key"].to_numpy(), cells.isna()))
    assert "flagged" in data.columns


def test_conquest(shared_data):
    path, key = shared_data / "layouts/conquest_ex1.dat", "acddbcebbacc"
    cells = np.array([list(line[11:23]) for line in path.read_text().splitlines()])
    expected = naive(cells == np.array(list(key)), np.isin(cells, [" ", "M"]))
    assert_array_equal(read(path, key).scored, expected)


@pytest.mark.parametrize("name", ["itan_star_omit.csv", "itan.xlsx"])
def test_itan(shared_data, name):
    folder = shared_data / "layouts"
    cells, key = (
        pd.read_csv(folder / "itan_star_omit.csv", index_col=0),
        folder / "itan_star_omit_key.csv",
    )
    expected = naive(cells == pd.read_csv(key).iloc[0], cells == "*")
    assert_array_equal(read([folder / name, key]).scored, expected)


def test_itan_without_a_key(shared_data):
    path = shared_data / "layouts/itan_semicolon.csv"
    with pytest.raises(KeyNeeded):
        read(path)
    cells = pd.read_csv(path, sep=";", index_col=0)
    assert_array_equal(read(path, "A" * 60).scored, naive(cells == "A", cells == "O"))


def test_moodle(shared_data):
    path = shared_data / "layouts/moodle_grades.csv"
    cells = pd.read_csv(path).iloc[:-1, 10:]
    for data in (read(path), read(pd.read_csv(path))):
        assert_array_equal(data.scored, naive(cells == "1.00", cells == "-"))
        assert not data.included[data.columns["State"] == "In progress"].any()


def test_mars_with_one_row_per_answer(shared_data):
    wide = read(shared_data / "mars_4min/responses.csv")
    assert_array_equal(codes_of(read(shared_data / "layouts/mars_long.csv")), codes_of(wide))
