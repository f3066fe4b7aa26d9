"""A shorter form, or an ending that nobody reached?"""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, examine, read, read_files
from tests.reading.codes import NOT_PRESENTED, NOT_REACHED, OMITTED, codes_of

HALF = np.arange(200) < 100


def blank(scores, rows, numbers):
    scores.loc[rows, [f"Q{n}" for n in numbers]] = np.nan


def taper(scores, last):
    """The first hundred stop anywhere up to `last`, which few reach."""
    stops = np.minimum(np.random.default_rng(0).binomial(last, 0.7, 100), last)
    stops[0] = last
    for row, stop in enumerate(stops):
        blank(scores, row, range(stop + 1, 21))


@pytest.mark.parametrize("gone", [(17, 18, 19, 20), (2, 9, 13, 20), (1, 2, 3, 4)])
@pytest.mark.parametrize(
    ("name", "labels"),
    [("form", ("A", "B")), ("length", (16, 20)), ("cell", ("16 items", "20 items"))],
)
def test_a_form_column_makes_blanks_not_presented(scores, gone, name, labels):
    scores[name] = np.where(HALF, *labels)
    blank(scores, HALF, gone)
    blank(scores, 0, range(15, 21))
    data = read(scores)
    assert_array_equal(data.length, np.where(HALF, 16, 20))
    assert (codes_of(data)[:100, np.array(gone) - 1] == NOT_PRESENTED).all()
    assert codes_of(data)[0, 14] == NOT_REACHED


def test_scattered_gaps_show_a_form_whatever_the_column_is_called(scores):
    scores["arm"] = np.where(HALF, "x", "y")
    blank(scores, HALF, (2, 9, 20))
    assert_array_equal(read(scores).length, np.where(HALF, 17, 20))


def test_a_taper_is_lack_of_time(scores):
    scores["limit"] = np.where(HALF, "20 min", "30 min")
    taper(scores, 16)
    data = read(scores)
    assert len(data.orders) == 1
    assert (codes_of(data)[:100, 16:] == NOT_REACHED).all()


def test_a_label_gives_the_length_of_a_form_that_nobody_finished(scores):
    scores["form"] = np.where(HALF, "18 items", "20 items")
    taper(scores, 16)
    assert codes_of(read(scores))[0, 16:].tolist() == [NOT_REACHED] * 2 + [NOT_PRESENTED] * 2


@pytest.mark.parametrize("name", ["limit", "form"])
def test_what_could_be_either_is_asked(scores, name):
    scores[name] = np.where(HALF, "x", "y")
    blank(scores, HALF, range(17, 21)) if name == "limit" else taper(scores, 16)
    with pytest.raises(Question, match=r"'Q17' to 'Q20'.*option endings") as asked:
        read(scores)
    for answer, state in zip(
        asked.value.answers.values(), (NOT_PRESENTED, NOT_REACHED), strict=True
    ):
        assert (codes_of(read_files([scores], Choices().updated(answer)))[:100, 16:] == state).all()


def test_without_a_column_a_shared_ending_is_not_reached_with_a_warning(scores):
    blank(scores, HALF, range(17, 21))
    data = read(scores)
    assert (codes_of(data)[:100, 16:] == NOT_REACHED).all()
    assert any("exactly the last 4" in note.text and note.warning for note in data.notes)


def test_without_a_column_shared_gaps_are_asked_about(scores):
    blank(scores, HALF, (2, 9, 13))
    blank(scores, np.arange(200) < 50, (4, 6, 16))
    with pytest.raises(Question, match="very same items") as asked:
        read(scores)
    for answer, state in zip(asked.value.answers.values(), (OMITTED, NOT_PRESENTED), strict=True):
        assert (codes_of(read_files([scores], Choices().updated(answer)))[:100, 8] == state).all()


def test_a_code_for_not_presented(scores):
    scores.loc[HALF, ["Q3", "Q20"]] = 7
    blank(scores, 0, [19])
    data = read(scores, codes={7: "not presented"})
    assert codes_of(data)[0, [2, 18, 19]].tolist() == [NOT_PRESENTED, NOT_REACHED, NOT_PRESENTED]


def test_small_groups_make_no_forms(scores):
    scores["class"] = np.arange(200) // 4
    scores.iloc[:, 1:21] = scores.iloc[:, 1:21].mask(
        np.random.default_rng(0).random((200, 20)) < 0.4
    )
    assert len(read(scores).orders) == 1


@pytest.mark.parametrize("by_key", [False, True])
def test_forms_in_different_orders(letters, key, saved, by_key):
    names = list(letters.columns[1:])
    letters["form"] = np.where(HALF, "A", "B")
    blank(letters, [0, 199], (1, 2))
    if by_key:
        rows = [
            f"A,{name},{n + 1},{key[n]}\nB,{name},{20 - n},{key[n]}" for n, name in enumerate(names)
        ]
        data = read(letters, saved("\n".join(["form,item,position,key", *rows]), "key.csv"))
    else:
        data = read(letters, key, orders={"B": names[::-1]})
    assert codes_of(data)[[0, 199], 0].tolist() == [OMITTED, NOT_REACHED]
    with pytest.raises(InputError, match="leaves out"):
        read(letters, key, orders={"B": names[:5]})


def as_long(scores):
    rows = scores.melt("id", var_name="item", value_name="correct").dropna()
    return rows.sort_values("id", kind="stable")


def test_one_row_per_answer_without_positions(scores, truth):
    blank(scores, 0, (2, 19, 20))
    truth[0, [1, 18, 19]] = 0, np.nan, np.nan
    words = {f"Q{n + 1}": "zyxwvutsrqponmlkjihg"[n] * 3 for n in range(20)}
    shuffled = as_long(scores).sample(frac=1, random_state=0)
    for rows in (as_long(scores), as_long(scores).replace(words), shuffled):
        data = read(rows)
        assert_array_equal(data.scored.sort_index(), truth)
        assert any("position" in note.text and note.warning for note in data.notes)


def test_one_row_per_answer_under_any_names(scores, truth):
    rows = as_long(scores).set_axis(["wer", "was", "gelöst"], axis=1)
    assert_array_equal(read(rows).scored, truth)


def test_an_answer_given_twice_is_refused(scores):
    rows = as_long(scores)
    with pytest.raises(InputError, match="'Q1' a second time in row 4001"):
        read(rows.iloc[[*range(4000), 0]].reset_index(drop=True))


def test_answering_for_a_time_limit_leaves_the_forms_alone(scores):
    scores["form"], scores["limit"] = np.where(HALF, "A", "B"), ["x", "y"] * 100
    blank(scores, HALF, range(17, 21))
    blank(scores, ~HALF & (scores["limit"] == "x"), (19, 20))
    data = read(scores, endings="not reached")
    assert_array_equal(data.length, np.where(HALF, 16, 20))
    assert codes_of(data)[100, -1] == NOT_REACHED
    assert len(read(scores, endings="not reached", roles={"form": "group"}).orders) == 1


def test_an_item_skipped_by_the_one_who_got_that_far_stays_on_the_form(scores):
    scores["form"] = np.where(HALF, "A", "B")
    taper(scores, 20)
    blank(scores, HALF, [19])
    assert codes_of(read(scores))[0, 18] == OMITTED


def test_each_code_is_listed_with_its_count_and_meaning(scores):
    scores["form"] = np.where(HALF, "A", "B")
    scores.loc[HALF, "Q3"], scores.loc[:4, "Q20"], scores.loc[:6, "Q5"] = np.nan, 8, 9
    listed = examine([scores], Choices()).schema.codes
    assert [(code.token, code.count, code.meaning) for code in listed[:3]] == [
        ("", 100, "not presented"),
        ("8", 5, "not reached"),
        ("9", 7, "no answer"),
    ]


def test_empty_last_columns_after_a_cliff_are_not_lack_of_time():
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (60, 12))).add_prefix("Q")
    table[["Q10", "Q11"]] = np.nan
    data = read(table)
    assert len(data.item_names) == 12
    assert set(data.length) == set(data.reached) == {10}
    assert any(note.warning and "not presented" in note.text for note in data.notes)
    assert set(read(table, endings="not reached").length) == {12}
    tapering = table.mask(np.arange(12) > np.arange(60)[:, None] % 8 + 2)
    assert set(read(tapering).length) == {12}
