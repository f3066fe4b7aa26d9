"""Real files, against readings made with pandas alone."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from speeddash.reading import Choices, examine, read, read_files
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


@pytest.mark.parametrize(
    "name",
    [
        *("blackboard_long.csv", "brightspace_attempts.csv", "long_sorted_as_text.csv"),
        *("microsoft_forms.xlsx", "winsteps_control.txt", "answers.jsonlines"),
        *("qualtrics_timing.csv", "examsoft_snapshot.csv"),
    ],
)
def test_one_study_in_eight_exports(shared_data, name):
    key = "BDBCDADBADADACAD" if name.startswith(("qualtrics", "examsoft")) else None
    data = read(shared_data / "misread" / name, key)
    counts = np.bincount(codes_of(data).ravel())
    assert (data.status.shape, counts[1:].tolist()) == ((80, 16), [669, 27, 105])


def test_a_certification_exam(shared_data):
    data = read(shared_data / "misread/certification_long.csv")
    assert (data.orders.shape, data.total.sum()) == ((40, 170), 4443)
    assert set(data.placed(data.items["pretest"].to_numpy()).sum(axis=1)) == {20}
    assert sorted(data.examinees["extra_time"])[-2:] == [1, 1.5]


def test_three_sections(shared_data):
    path = shared_data / "misread/three_sections.csv"
    (yes, _) = examine([path], Choices()).error.answers.values()
    sections = read_files([path], Choices().updated(yes)).sections.values()
    shares = [(one.not_reached.any(axis=1), one.weight) for one in sections]
    assert [round(out.mean(), 2) for out, _ in shares] == [0.42, 0.05, 0.06]
    assert round(np.average(shares[0][0], weights=shares[0][1]), 2) == 0.37


def test_credential_with_times(shared_data):
    path = shared_data / "credential_times/responses.csv"
    table, data = pd.read_csv(path), read(path)
    assert_array_equal(data.total, table.filter(like="iraw").iloc[:, :170].sum(axis=1))
    assert_array_equal(data.seconds, table.filter(like="idur").replace(0, np.nan))
    assert_array_equal(data.time_used, table["Tot_time"])
    assert set(data.length) == {180}


def test_the_czech_papers_points(shared_data):
    path = shared_data / "czech_matura/responses.csv"
    table, data = pd.read_csv(path), read(path)
    assert_array_equal(data.total, table["Total"])
    assert_array_equal(data.answered[:, 0], table["o1"].notna())
    assert (len(data.items), data.items["points"].sum()) == (30, 50)


def test_timss_booklets_with_their_map(shared_data):
    folder = shared_data / "etimss2019"
    table, items = pd.read_csv(folder / "booklet1_math.csv"), pd.read_csv(folder / "items.csv")
    data = read(folder / "booklet1_math.csv", item_map=items)
    assert_allclose(data.time_used.fillna(0), table.filter(regex="_S$").sum(axis=1), rtol=1e-5)
    data = read([folder / "all_booklets.csv.gz", folder / "items.csv"])
    assert (list(data.sections), len(data.orders)) == (["math", "science"], 14)
    assert_array_equal(data.items["points"], items["max_points"])


def test_mars_with_times_and_own_orders(shared_data):
    folder = shared_data / "mars_4min"
    data = read([folder / "responses.csv", folder / "times.csv"])
    assert_allclose(data.seconds, pd.read_csv(folder / "times.csv", index_col=0), rtol=1e-6)
    data = read(shared_data / "mars_8min_shuffled/long.csv")
    assert (data.orders.shape, data.not_reached.any(axis=1).sum()) == ((100, 80), 86)
    assert read(shared_data / "rotation_blocks/long.csv").orders.shape == (5, 50)
