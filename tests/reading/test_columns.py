"""Which columns are items, and what the others say about examinees."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, read, read_files
from tests.reading.codes import codes_of

WORDS = "quad ratio time slope area angle prime root limit cube mean power".split()  # noqa: SIM905


def warnings(data):
    return " ".join(note.text for note in data.notes if note.warning)


@pytest.mark.parametrize(
    "dtype", [float, np.float32, int, np.uint8, bool, "Int8", object, "category"]
)
def test_a_bare_matrix_of_any_type(truth, dtype):
    data = read(pd.DataFrame(truth).astype(dtype))
    assert_array_equal(data.scored, truth)
    assert data.item_names[:2] == ("0", "1")
    assert list(data.ids[:2]) == ["1", "2"]
    assert codes_of(data).dtype == np.uint8
    assert codes_of(data).flags.c_contiguous


@pytest.mark.parametrize("names", [None, [f"w{chr(97 + n)}" for n in range(20)], range(20)])
@pytest.mark.parametrize("in_file", [False, True])
def test_constant_and_unreached_items_keep_their_places(truth, names, in_file, saved):
    truth[:, 0], truth[:, 7], truth[:, 16], truth[:, 17:] = 1, 0, 0, np.nan
    frame = pd.DataFrame(truth, columns=names or [f"i{n:02}" for n in range(20)])
    assert_array_equal(read(saved(frame) if in_file else frame).scored, truth)


def test_totals_flags_demographics_and_times_are_not_items(scores, truth):
    rng = np.random.default_rng(0)
    for name in ("cheated", "L2", "race1", "race2", "race3"):
        scores.insert(1, name, rng.integers(0, 2, 200))
    scores.insert(16, "Part 1 total", truth[:, :10].sum(axis=1))
    scores["ok"] = (truth.sum(axis=1) > 10).astype(int)
    for n in range(20):
        scores[f"Q{n + 1}_time"] = rng.integers(1, 8, 200)
        scores[f"T{n + 1}"] = rng.lognormal(3, 1, 200)
    data = read(scores)
    assert_array_equal(data.scored, truth)
    assert "Part 1 total" not in data.columns
    assert "cheated" in data.columns


def test_items_named_by_words(truth):
    frame = pd.DataFrame(truth[:, :12], columns=WORDS)
    frame.insert(0, "female", np.arange(200) % 2)
    frame.insert(0, "wave", np.arange(200) % 2 + 1)
    frame["made_it"] = (truth[:, :12].sum(axis=1) > 6).astype(int)
    assert read(frame).item_names == tuple(WORDS)


def test_names_that_only_count_columns(scores, truth):
    scores.insert(1, "g", np.arange(200) % 2 + 1)
    assert_array_equal(
        read(scores.set_axis([f"V{n + 1}" for n in range(22)], axis=1)).scored, truth
    )


@pytest.mark.parametrize(
    "names",
    [
        [f"{part}{n + 1}" for part in ("Verbal", "Math") for n in range(10)],
        [f"P{passage}_{n + 1}" for passage in range(5) for n in range(4)],
        [f"{passage}{n + 1}" for passage in "ABCDE" for n in range(4)],
        [*(f"Q{n + 1}" for n in range(18)), "Q19a", "Q19b"],
        [*(f"Q{n + 1}" for n in range(9)), "Q10a", "Q10b", *(f"Q{n}" for n in range(11, 20))],
        [f"{n * 7919 % 4096:03x}{'xyz'[n % 3]}" for n in range(20)],
        [f"{n + 1}. Which {WORDS[n % 12]} {'is' if n % 2 else 'has'} it?" for n in range(20)],
        [f"Q{n + 1}_{WORDS[n % 12]}" for n in range(20)],
        [f"score{n + 1}" for n in range(20)],
    ],
    ids=lambda names: names[-1],
)
def test_item_names_of_many_kinds(scores, names, saved):
    assert read(saved(scores.set_axis(["id", *names], axis=1))).item_names == tuple(names)


def test_a_second_series_is_asked_about(scores):
    for n in range(3):
        scores[f"survey{n + 1}"] = np.arange(200) % 5 + 1
    with pytest.raises(Question, match="'survey1' to 'survey3'") as asked:
        read(scores)
    choices = Choices().updated(asked.value.answers["No, leave them out"])
    assert len(read_files([scores], choices).item_names) == 20
    assert len(read(scores, items=("Q1", "Q20")).item_names) == 20


def test_two_columns_of_scores_an_item_are_asked_about(scores, truth):
    for n in range(20):
        scores.insert(2 * n + 2, f"Q{n + 1}_changed", np.arange(200) % 2)
    with pytest.raises(Question, match="several columns") as asked:
        read(scores)
    choices = Choices().updated(asked.value.answers["'Q1' to 'Q20'"])
    assert_array_equal(read_files([scores], choices).scored, truth)


def test_roles_can_be_changed(scores):
    scores["bonus"] = scores["Q1"]
    scores["seat"] = np.arange(200) + 1000
    with pytest.raises(Question, match="Is the column 'bonus' an item"):
        read(scores)
    data = read(scores, roles={"bonus": "item", "Q1": "group", "seat": "id"})
    assert (data.item_names[0], data.item_names[-1], data.ids[0]) == ("Q2", "bonus", "1000")
    assert list(data.columns) == ["Q1"]
    with pytest.raises(InputError, match="no column 'nope'"):
        read(scores, roles={"nope": "group", "bonus": "item"})


def test_ids_keep_their_zeros_and_repeats_are_reported(scores, saved):
    scores["id"] = [f"{n:04}" for n in [*range(199), 7]]
    data = read(saved(scores))
    assert data.ids[7] == data.ids[199] == "0007"
    assert "1 repeated id, first in row 201" in warnings(data)
    assert not any("0007" in note.text for note in data.notes)


def test_spellings_are_one_group_and_groups_are_ordered_by_number(scores, saved):
    scores["limit"] = [
        "50 min",
        "50 Min ",
        "50min",
        "50 min",
        "9 min",
        "100 minutes",
        "",
        "n/a",
    ] * 25
    data = read(saved(scores))
    assert list(data.columns["limit"].cat.categories) == ["9 min", "50 min", "100 minutes"]
    assert data.columns["limit"].value_counts()["50 min"] == 100
    assert data.limit_column == "limit"


def test_columns_sorted_as_text(scores, truth):
    shuffled = scores[sorted(scores)]
    with pytest.raises(Question, match="sorted as text") as asked:
        read(shuffled)
    as_filed = read_files(
        [shuffled], Choices().updated(asked.value.answers["As the file has them"])
    )
    assert as_filed.item_names[1] == "Q10"
    assert "not in number order" in warnings(read(scores.iloc[:, ::-1]))
    data = read(shuffled, sort_items=True)
    assert_array_equal(data.scored, truth)
    assert not warnings(data)


def test_a_section_and_exclusions(scores, truth):
    truth[0, 7:10] = scores.iloc[0, 8:11] = np.nan
    scores["site"] = ["a", "b"] * 100
    data = read(
        scores,
        items=("q3", "Q10"),
        exclude_items="Q4",
        exclude_ids=["s002"],
        exclude_groups={"site": ["B"]},
    )
    assert_array_equal(data.scored, truth[:, 2:10])
    assert data.included_items.tolist() == [True, False, *[True] * 6]
    assert data.included.sum() == 99


def test_the_absent_keep_their_rows(scores, saved):
    scores.iloc[[0, 5, 199], 1:] = np.nan
    scores.iloc[9, 1:] = 0
    for source in (
        scores,
        saved(scores),
        saved(scores.iloc[:, 1:], "bare.csv"),
        scores.iloc[:, 1:],
    ):
        data = read(source)
        assert np.flatnonzero(~data.included).tolist() == [0, 5, 199]
        assert data.scored.iloc[5].isna().all()
        assert any("absent" in note.text and "3 examinees" in note.text for note in data.notes)
    scores["status"] = np.where(scores.index == 9, "Absent", "Sat")
    assert not read(scores).included[9]


def test_names_that_look_like_labels_are_examinees(scores, saved):
    scores.insert(0, "surname", [f"Name{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in range(200)])
    scores.loc[[50, 60], "surname"] = "Key", "Mean"
    scores.insert(2, "band", ["Average", "Low", "High", "Average"] * 50)
    assert len(read(saved(scores)).ids) == 200


def test_a_transposed_table_is_refused(scores):
    with pytest.raises(InputError, match="Transpose"):
        read(scores.set_index("id").T.rename_axis("name").reset_index())


def test_a_header_of_single_letters(saved):
    data = read(saved("id,a,b,c,d\nx,A,B,,\ny,B,,C,D\nz,A,B,C,A\n"), "1. A 2. B 3. C 4. D")
    assert_array_equal(data.scored, [[1, 1, np.nan, np.nan], [0, 0, 1, 1], [1, 1, 1, 0]])
