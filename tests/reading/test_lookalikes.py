"""Rows and columns that look like responses and are not, and answers beside their scores."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash.reading import Question, read

CITIES = {"A": "Paris", "B": "Rome", "C": "New York", "D": "Oslo"}
NAMES = [f"Q{n + 1}" for n in range(20)]


@pytest.fixture
def unfinished(letters, scores, truth):
    """Answers with blank endings, the scores that hide them as 0, and the truth."""
    letters.iloc[:60, -4:], scores.iloc[:60, -4:], truth[:60, -4:] = "", 0, np.nan
    return letters, scores, truth


def flags(count):
    return np.random.default_rng(3).integers(0, 2, (200, count))


def with_row(frame, row, first=True):
    parts = [pd.DataFrame([row], columns=frame.columns), frame]
    return pd.concat(parts if first else parts[::-1], ignore_index=True)


@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("label", ["Max", "Out of", "Höchstpunktzahl"])
def test_points_possible_are_no_examinee(scores, truth, saved, label, first):
    assert_array_equal(read(saved(with_row(scores, [label, *[1] * 20], first))).scored, truth)


def test_max_with_full_marks_is_an_examinee_among_names(scores, saved):
    scores["id"] = [f"{a}{b}" for a in "ABCDEFGHIJ" for b in "abcdefghijklmnopqrst"]
    data = read(saved(with_row(scores, ["Max", *[1] * 20])))
    assert data.ids[0] == "Max"
    assert not any("is a word" in note.text for note in data.notes)


def test_a_key_row_under_an_unknown_label_is_reported(letters, key, saved):
    data = read(saved(with_row(letters, ["Master", *key])), key)
    assert any(note.warning and "row 2 is a word" in note.text for note in data.notes)


def test_correct_as_a_score_does_not_label_a_key(scores, truth, saved):
    worded = scores[:25].replace({1.0: "Correct", 0.0: "Incorrect"})
    assert_array_equal(read(saved(worded)).scored, truth[:25])


@pytest.mark.parametrize(("name", "count"), [("race", 5), ("Accom", 6), ("Flag", 20)])
def test_a_series_of_flags_is_asked_about(scores, truth, name, count):
    names = [f"{name}{n + 1}" for n in range(count)]
    frame = pd.concat([pd.DataFrame(flags(count), columns=names), scores], axis=1)
    with pytest.raises(Question, match=f"'{name}1' to"):
        read(frame)
    assert_array_equal(read(frame, roles=dict.fromkeys(names, "ignore")).scored, truth)


def test_a_subtotal_amid_the_items(scores, truth):
    scores.insert(6, "Algebra", truth[:, :5].sum(axis=1))
    assert_array_equal(read(scores).scored, truth)


def test_row_numbers_and_minutes_spent(scores):
    frame = scores[:40].rename(columns={"id": "Reg No"}).assign(Minutes=[*range(25, 45)] * 2)
    frame.insert(0, "Nr", range(1, 41))
    data = read(frame)
    assert list(data.ids) == list(frame["Reg No"])
    assert data.limit_column is None


@pytest.mark.parametrize(
    ("parts", "coding"),
    [
        (("Answer", "Possible Points", "Score"), {}),
        (("Answer", "Score"), CITIES),
        (("Answer", "Manual Score", "Score"), {}),
        (("Response", "Right answer"), CITIES),
        (("Question", "Response", "Right answer", "Score"), CITIES),
    ],
    ids=str,
)
def test_several_columns_per_item(unfinished, key, saved, parts, coding):
    letters, scores, truth = unfinished
    columns = {"id": letters["id"]}
    for n, (name, right) in enumerate(zip(NAMES, key, strict=True), 1):
        values = {"Score": scores[name], "Possible Points": 1, "Question": f"Where is {name}?"}
        values |= {"Right answer": coding.get(right, right), "Manual Score": ""}
        columns |= {f"{p} {n}": values.get(p, letters[name].replace(coding)) for p in parts}
    assert_array_equal(read(saved(pd.DataFrame(columns))).scored, truth)


def test_answers_headed_by_the_question(unfinished, saved):
    letters, scores, truth = unfinished
    frame = pd.concat([letters["id"], *(f[n] for n in NAMES for f in (letters, scores))], axis=1)
    frame.columns = ["id", *(n for c in "abcdefghijklmnopqrst" for n in (f"What is {c}?", "1.0"))]
    assert_array_equal(read(saved(frame)).scored, truth)


@pytest.mark.parametrize(
    ("kept", "coding"),
    [
        ({"score": "IsCorrect", "answer": "response"}, {}),
        ({"score": "Grade", "answer": "response"}, {}),
        ({"score": "score", "answer": "Given"}, {}),
        ({"score": "score", "answer": "response"}, CITIES),
        ({"key": "key", "answer": "response"}, CITIES),
        ({"key": "key", "answer": "response", "flag": "changed"}, {}),
    ],
    ids=str,
)
def test_the_parts_of_one_row_per_answer(unfinished, key, kept, coding):
    letters, scores, truth = unfinished
    rows = letters.melt("id", var_name="item", value_name="answer")
    rows = rows.assign(
        score=scores.melt("id")["value"], key=np.repeat(key, 200), flag=flags(20).ravel()
    )
    assert_array_equal(
        read(rows[["id", "item", *kept]].rename(columns=kept).replace(coding)).scored, truth
    )


def test_a_string_of_answers_beside_its_scores_and_flags(unfinished, key):
    letters, scores, truth = unfinished
    frame = letters[["id"]].assign(raw=letters[NAMES].agg("".join, axis=1))
    marked = frame.assign(marked=scores[NAMES].astype(int).astype(str).agg("".join, axis=1))
    assert_array_equal(read(marked).scored, truth)
    assert_array_equal(read(marked, key).scored, truth)
    flagged = frame.join(pd.DataFrame(flags(6), columns=list("uvwxyz")))
    assert_array_equal(read(flagged, key).scored, truth)


@pytest.mark.parametrize("pattern", ["{}{}, ", "{}-{}\n", "{}. {}\t", "Question {}: {}\n"])
def test_a_numbered_key_in_any_order(letters, key, truth, saved, pattern):
    text = "".join(pattern.format(n + 1, key[n]) for n in [*range(10, 20), *range(10)])
    assert_array_equal(read(letters, text).scored, truth)
    assert_array_equal(read(letters, saved(text, "key.txt")).scored, truth)


def test_a_key_and_columns_that_differ_in_their_sorting(letters, key, truth):
    table = pd.DataFrame({"item": [f"Item {n + 1}" for n in range(20)], "key": key})
    assert_array_equal(read(letters, table.sort_values("item")).scored, truth)
    numbered = "\n".join(f"{n}. {answer}" for n, answer in enumerate(key, 1))
    for sort in (False, True):
        data = read(letters[["id", *sorted(NAMES)]], numbered, sort_items=sort)
        assert_array_equal(data.scored[NAMES], truth)


@pytest.mark.parametrize(
    ("theirs", "keyed"),
    [
        ("1234", "ABCD"),
        ([f"{letter}) {city}" for letter, city in CITIES.items()], "ABCD"),
        (["True", "False"] * 2, "TFTF"),
        (["True", "False"] * 2, "1010"),
        (["Yes", "No"] * 2, "YNYN"),
    ],
    ids=str,
)
def test_a_key_in_another_spelling(letters, key, theirs, keyed):
    coding = dict(zip("ABCD", theirs, strict=True))
    raw, right = letters.replace(coding), [keyed["ABCD".index(answer)] for answer in key]
    truth = raw[NAMES] == [coding[answer] for answer in key]
    assert_array_equal(read(raw, right).scored, truth)
    assert_array_equal(read(raw, pd.DataFrame({"item": NAMES, "key": right})).scored, truth)


@pytest.mark.parametrize("blank", ["Not answered", "Unanswered", "(blank)"])
def test_no_answer_in_words(unfinished, key, blank):
    letters, _, truth = unfinished
    assert_array_equal(read(letters.replace("", blank), key).scored, truth)
