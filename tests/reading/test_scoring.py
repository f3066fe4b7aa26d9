"""Keys, codes and partial credit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, read, read_files
from speeddash.reading.choices import KeyNeeded
from speeddash.responses import CONSTRUCTED
from speeddash.simulation.clock import simulate
from tests.reading.codes import NOT_REACHED, OMITTED, RIGHT, WRONG, codes_of

DIGITS = {"A": 1, "B": 2, "C": 3, "D": 4}


@pytest.mark.parametrize("coding", [{}, DIGITS, {"A": 1, "B": 2, "C": 1, "D": 2}])
def test_raw_answers_are_never_taken_for_scores(letters, coding):
    with pytest.raises(KeyNeeded, match="option: key"):
        read(letters.replace(coding))
    with pytest.raises(KeyNeeded):
        read(letters.replace(coding), partial="any")


def test_digits_with_zero_for_no_answer(letters, key, truth):
    digits = letters.replace(DIGITS)
    digits.loc[:20, "Q20"], truth[:21, 19] = 0, np.nan
    with pytest.raises(Question, match="key"):
        read(digits)
    assert_array_equal(read(digits, [DIGITS[answer] for answer in key]).scored, truth)


def test_options_counted_from_zero(letters, key, truth):
    coding = {letter: digit - 1 for letter, digit in DIGITS.items()}
    data = read(letters.replace(coding), np.array([coding[answer] for answer in key]))
    assert_array_equal(data.scored, truth)
    assert set(data.items["options"]) == {4}


@pytest.mark.parametrize(
    "words",
    [("Paris", "Rome", "None", "Oslo, Norway"), tuple("FGHJ"), tuple("TFTF"), (True, False) * 2],
    ids=str,
)
def test_other_alphabets(letters, key, words, saved):
    coding = dict(zip("ABCD", words, strict=True))
    raw, right = letters.replace(coding), [coding[answer] for answer in key]
    assert_array_equal(read(saved(raw), right).scored, raw.iloc[:, 1:] == right)


def test_a_key_by_name_in_any_order(letters, key, truth):
    by_name = dict(reversed(list(zip(letters.columns[1:], key, strict=True))))
    for given in (by_name, pd.Series(by_name), pd.DataFrame([by_name])):
        assert_array_equal(read(letters, given).scored, truth)


def test_a_whole_key_serves_a_section(letters, key, truth):
    for given in (key, key[4:12]):
        assert_array_equal(read(letters, given, items=("Q5", "Q12")).scored, truth[:, 4:12])


def test_a_key_in_a_column_or_an_unlabelled_row(letters, key, truth, saved):
    assert_array_equal(read(letters.assign(key="".join(key))).scored, truth)
    assert_array_equal(read(saved(letters.assign(Key=pd.Series(key)))).scored, truth)
    path = saved(pd.concat([pd.DataFrame([["0", *key]], columns=letters.columns), letters]))
    with pytest.raises(KeyNeeded) as asked:
        read(path)
    choices = Choices().updated(asked.value.answers["The first row is the key"])
    assert_array_equal(read_files([path], choices).scored, truth)


def test_a_key_on_another_sheet(letters, key, truth, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Nr": range(1, 21), "Lösung": key}).to_excel(
            book, sheet_name="a", index=False
        )
        letters.to_excel(book, sheet_name="b", index=False)
    assert_array_equal(read(tmp_path / "book.xlsx").scored, truth)


@pytest.mark.parametrize("how", ["mapping", "text", "across", "down", "long", "rows", "files"])
def test_a_key_for_each_form(letters, key, truth, saved, how):
    turn, names = dict(zip("ABCD", "BCDA", strict=True)), list(letters.columns[1:])
    other = [turn[answer] for answer in key]
    letters.iloc[1::2, 1:] = letters.iloc[1::2, 1:].replace(turn)
    letters.insert(1, "form", ["A", "B"] * 100)
    across = pd.DataFrame([["A", *key], ["B", *other]], columns=["form", *names])
    given = {
        "mapping": {"A": key, "B": "".join(other)},
        "text": f"Form A: {''.join(key)}\nForm B: {' '.join(other)}",
        "across": saved(across, "across.csv"),
        "down": saved(pd.DataFrame({"item": names, "Form B": other, "Form A": key}), "down.csv"),
        "long": saved(across.melt("form", var_name="item", value_name="key"), "long.csv"),
    }
    source = saved(letters)
    if how == "rows":
        source = saved(pd.concat([across.assign(id="KEY"), letters])[letters.columns])
    if how == "files":
        source = [source, saved("".join(key), "key A.txt"), saved("".join(other), "key B.txt")]
    data = read(source, given.get(how))
    assert_array_equal(data.scored, truth)
    assert not any(note.warning for note in data.notes)


def test_a_form_without_a_key_is_named(letters, key):
    letters["form"] = ["A", "B", "C", "A"] * 50
    with pytest.raises(KeyNeeded, match="row 3, 'form' is 'C'"):
        read(letters, {"A": key, "B": key[::-1]})


def test_forms_that_hold_other_items_in_the_same_columns(letters, key, saved):
    rng = np.random.default_rng(0)
    right = rng.random((200, 20)) < np.linspace(0.98, 0.1, 20)
    letters.iloc[:, 1:] = np.where(right, key, np.where(np.array(key) == "A", "B", "A"))
    letters.iloc[1::2, 1:] = letters.iloc[1::2, :0:-1].to_numpy()
    letters["form"] = ["A", "B"] * 100
    with pytest.raises(Question, match="same item") as asked:
        read(letters, {"A": key, "B": key[::-1]})
    assert asked.value.answers
    rows = [("A", n + 1, f"bank{n}", key[n]) for n in range(20)]
    rows += [("B", 20 - n, f"bank{n}", key[n]) for n in range(20)]
    data = read(letters, pd.DataFrame(rows, columns=["form", "position", "item", "key"]))
    assert_array_equal(data.scored, right)
    assert data.item[1].tolist() == list(range(19, -1, -1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda key: key[:-1], "19 answers in the typed key, but 20 items"),
        (lambda key: [*key, "A"], "21 answers"),
        (lambda key: ["Z", *key[1:]], "'Z' for item 'Q1'"),
        (lambda key: [key[0], None, *key[2:]], "a blank for item 'Q2'"),
        (lambda key: [DIGITS[answer] for answer in key], "'1' for item 'Q1'"),
        (lambda key: "missing.csv", "cannot be opened"),
    ],
)
def test_bad_keys(letters, key, change, message):
    with pytest.raises(InputError, match=message):
        read(letters, change(key))


def test_scores_are_not_scored_again(scores, key, truth):
    assert_array_equal(read(scores, key).scored, truth)


def test_double_marks(letters, key):
    letters.loc[:3, "Q1"] = "AB", "a,c", "(A,D)", "MULT"
    letters.loc[:2, "Q2"] = "B", "C", "CB"
    letters.loc[:2, "Q3"] = "B", "C", "CB"
    letters.loc[0, "Q20"] = "CD"
    codes = codes_of(read(letters, [key[0], "B|C", "BC", *key[3:]]))
    assert codes[:4, 0].tolist() == [WRONG] * 4
    assert codes[:3, 1:3].T.tolist() == [[RIGHT, RIGHT, WRONG], [WRONG, WRONG, RIGHT]]
    assert codes[0, -1] == WRONG


def test_options_and_constructed_responses(letters, key, truth):
    letters["Q1"] = letters["Q1"].replace({"C": "B", "D": "B"})
    letters["Q21"] = letters["Q22"] = truth[:, 0]
    for given in (key, [*key, "", ""], [*key, "1", "CR"]):
        data = read(letters, given, options={"Q2": 5})
        assert data.items["options"].tolist() == [2, 5, *[4] * 18, CONSTRUCTED, CONSTRUCTED]
        assert_array_equal(data.scored["Q22"], truth[:, 0])
    assert data.answer[0, 2] == DIGITS[letters.loc[0, "Q3"]]


def test_partial_credit_stays_unless_told_otherwise(scores, truth):
    scores["Q5"] = points = truth[:, 4] + truth[:, 5]
    scores["Q6"], scores["Q7"] = points / 2, 3 * truth[:, 6]
    data = read(scores)
    assert_array_equal(data.scored, scores.iloc[:, 1:])
    assert data.items[["points", "steps"]][4:7].to_numpy().tolist() == [[2, 2], [1, 2], [3, 1]]
    for partial, right in (("full", points == 2), ("any", points > 0)):
        scored = read(scores, partial=partial).scored
        assert_array_equal(scored[["Q5", "Q6", "Q7"]].T, [right, right, truth[:, 6]])


@pytest.mark.parametrize("code", ["X", "?", "7", "2", "maybe", "-1", "O"])
def test_an_unknown_code_is_named_with_its_place(scores, saved, code):
    scores["Q4"] = scores["Q4"].astype(object)
    scores.loc[10, "Q4"] = code
    with pytest.raises(Question, match="option: omit") as asked:
        read(saved(scores))
    assert f"'Q4' has '{code}' in row 12" in str(asked.value)
    assert codes_of(read(saved(scores), omit=[code]))[10, 3] == OMITTED
    assert codes_of(read(saved(scores), codes={code: "right"}))[10, 3] == RIGHT


def test_codes_can_change_their_meaning(scores):
    scores.loc[0, ["Q2", "Q19", "Q20"]] = 9, 9, 8
    assert codes_of(read(scores))[0, [1, 18, 19]].tolist() == [OMITTED, NOT_REACHED, NOT_REACHED]
    codes = codes_of(read(scores, codes={9: "omitted"}))
    assert codes[0, [1, 18, 19]].tolist() == [OMITTED, OMITTED, NOT_REACHED]


def test_one_and_two_can_be_declared_scores(scores, truth):
    scores.iloc[:, 1:] += 1
    assert_array_equal(read(scores, codes={1: "wrong", 2: "right"}).scored, truth)


def test_a_last_option_that_is_really_a_blank_is_asked_about(letters, key, truth):
    letters.iloc[:90, -4:], truth[:90, -4:] = "E", np.nan
    with pytest.raises(Question, match="'Q17' has 'E'"):
        read(letters, key)
    assert_array_equal(read(letters, key, omit="e").scored, truth)


def test_an_unknown_code_costs_unnumbered_items_no_place(truth):
    frame = pd.DataFrame(truth, columns=[f"w{chr(97 + n)}" for n in range(20)]).astype(object)
    frame.iloc[:120, -4:], truth[:120, -4:] = "X", np.nan
    with pytest.raises(Question, match="'wq' has 'X'"):
        read(frame)
    assert_array_equal(read(frame, omit="X").scored, truth)


def test_a_scanners_four_columns_an_item(letters, key, truth):
    parts = {"id": letters["id"]}
    for n, right in enumerate(truth.T):
        parts |= {f"Stu{n + 1}": letters[f"Q{n + 1}"], f"PriKey{n + 1}": key[n]}
        parts |= {f"Points{n + 1}": 2 * right, f"Mark{n + 1}": np.where(right, "C", "X")}
    assert_array_equal(read(pd.DataFrame(parts)).scored, 2 * truth)


@pytest.mark.parametrize("start", ["{} ", "{:<6}", "Doe, Jo     {:<6}", "{:>4},"])
def test_strings_under_a_key_line(letters, key, truth, saved, start):
    rows = [("KEY", key), *((n + 1, row) for n, row in enumerate(letters.to_numpy()[:, 1:]))]
    path = saved("\n".join(start.format(name) + "".join(row) for name, row in rows))
    assert_array_equal(read(path).scored, truth)


def test_a_key_file_with_long_item_names_is_not_taken_for_responses(letters, key, truth, saved):
    names = [f"Q. {n + 1} /1.00" for n in range(20)]
    solution = saved(pd.DataFrame({"item": names, "key": key}), "second.csv")
    assert_array_equal(read([solution, letters.set_axis(["id", *names], axis=1)]).scored, truth)


def test_an_essay_keeps_its_long_scale(scores):
    points = np.random.default_rng(0).binomial(20, 0.6, 200)
    assert_array_equal(read(scores.assign(Q21=points)).scored["Q21"], points)
    with pytest.raises(Question, match="'Essay' an item"):
        read(scores.assign(Essay=points // 3))


def test_a_key_that_scores_at_chance_is_a_question():
    sitting = simulate(examinees=200, items=30)
    table, shifted = sitting.frame(raw=True), [*sitting.key[1:], "A"]
    with pytest.raises(InputError, match="no better than guessing"):
        read(table, key=shifted)
    assert read(table, key=shifted, trust_key=True).scored.mean().mean() < 0.3
    assert read(table, key=sitting.key).scored.mean().mean() > 0.5
