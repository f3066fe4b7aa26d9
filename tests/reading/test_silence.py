"""Nothing is dropped or misread in silence, and no choice leads to a dead end."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, examine, read, read_files
from speeddash.reading.preview import state_counts

NAMES = [f"Q{n + 1}" for n in range(20)]


def warnings(data):
    return " ".join(note.text for note in data.notes if note.warning)


def long(table, value="score"):
    rows = table.melt(
        [name for name in table if name not in NAMES], var_name="item", value_name=value
    )
    return rows.sort_values("id", kind="stable").reset_index(drop=True)


@pytest.mark.parametrize("name", ["key stage 2", "correct", "copyright", "solutions"])
@pytest.mark.parametrize("size", [2, 8, 90])
def test_responses_are_known_by_what_they_hold(letters, key, truth, saved, name, size):
    files = [
        saved(letters[:size], f"{name}.csv"),
        saved(letters[size:]),
        saved("".join(key), "b.txt"),
    ]
    found = examine(files, Choices())
    assert [use.role for use in found.schema.files] == ["responses", "responses", "key"]
    assert_array_equal(found.responses.scored, truth)
    assert len(read(files, file_roles={f"{name}.csv": "ignore"}).ids) == 200 - size


def test_many_forms(scores):
    scores["form"] = np.arange(200) % 60
    for form in range(60):
        scores.loc[scores["form"] == form, NAMES[form % 5 : 19 : 5]] = np.nan
    assert not read(scores).omitted.any()


def test_two_keys_that_differ_are_asked_about(letters, key, truth, saved):
    other = "".join(["D", *key[1:]])
    files = [saved(letters), saved(pd.DataFrame({"item": NAMES, "key": key}), "later.csv")]
    assert examine(files, Choices(key="".join(key))).schema.key.source == "the typed key"
    asked = examine(files, Choices(key=other)).error
    assert "differ on 'Q1'" in asked.question
    typed, filed = (
        examine(files, Choices(key=other).updated(one)) for one in asked.answers.values()
    )
    assert (typed.schema.key.source, filed.schema.key.source) == (
        "the typed key",
        "the key in 'later.csv'",
    )
    assert_array_equal(filed.responses.scored, truth)
    assert_array_equal(typed.responses.scored["Q1"], letters["Q1"] == "D")


@pytest.mark.parametrize("where", ["row", "column", "file"])
def test_a_second_key_anywhere_is_asked_about(letters, key, truth, saved, where):
    other = ["D", *key[1:]]
    row = pd.DataFrame([["KEY", *other]], columns=letters.columns)
    files = {
        "row": [saved(pd.concat([row, letters]), "a.csv")],
        "column": [saved(long(letters, "response").assign(key=other * 200), "b.csv")],
        "file": [saved(letters), saved(row, "old.csv")],
    }[where] + [saved(pd.DataFrame({"item": NAMES, "key": key}), "new.csv")]
    with pytest.raises(Question) as asked:
        read(files)
    (new,) = (own for text, own in asked.value.answers.items() if "new.csv" in text)
    assert_array_equal(read_files(files, Choices().updated(new)).scored, truth)


def test_doubtful_keys_are_flagged(letters, key):
    with pytest.raises(Question, match="'Q1' is keyed twice"):
        read(letters, pd.DataFrame({"item": [*NAMES, "Q1"], "key": [*key, "D"]}))
    found = warnings(read(letters, ["E", "A|B", *key[2:]]))
    assert "Nobody chose the keyed answer to 'Q1'" in found and "two answers for 'Q2'" in found


def test_choices_for_other_files_bring_no_key():
    choices = Choices(
        key="ABC", exclude_ids=("7",), item_edits={"Q1": {"key": "A", "points": "2"}}, partial="any"
    )
    assert choices.for_other_files() == Choices(item_edits={"Q1": {"points": "2"}}, partial="any")


def test_one_item_in_two_spellings(scores, truth, saved):
    padded = scores[90:].set_axis(["ID", *(f"Q{n:02}" for n in range(1, 21))], axis=1)
    assert_array_equal(read([saved(scores[:90]), saved(padded, "b.csv")]).scored, truth)
    rows = [long(scores[:90]), long(scores[90:]).replace({"Q1": "Q01"})]
    assert_array_equal(read(rows).scored, truth)


def test_a_second_copy_adds_no_examinees(scores, saved):
    files = [saved(scores, "40 min.csv"), saved(scores, "40 min (1).csv")]
    assert len(read(files).ids) == 200
    scores.loc[0, "Q1"] = 1 - scores.loc[0, "Q1"]
    saved(scores, "40 min (1).csv")
    with pytest.raises(Question, match="mostly the same examinees") as asked:
        read(files)
    mended = read_files(files, Choices().updated(asked.value.answers["40 min (1).csv"]))
    assert_array_equal(mended.scored, scores[NAMES])


@pytest.mark.parametrize("slip", ["50 MIN", " 50 min", "", "55 min"])
@pytest.mark.parametrize("row", [0, 7])
def test_one_odd_cell_costs_a_long_file_no_column(scores, slip, row):
    rows = long(scores.assign(limit=["50 min", "60 min"] * 100))
    rows.loc[row, "limit"] = slip
    data = read(rows)
    assert data.columns[data.limit_column].value_counts().tolist() == [100, 100]
    assert ("differs" in warnings(data)) == (slip == "55 min")


@pytest.mark.parametrize("blank", ["<Unanswered>", "(no answer)", "Keine Antwort"])
def test_a_word_for_no_answer_is_never_a_wrong_answer(letters, scores, truth, blank):
    letters = letters.replace({"A": "Paris", "B": "Rome", "C": "New York", "D": "Oslo"})
    for row in range(60):
        letters.iloc[row, 14 + row % 6 :], scores.iloc[row, 14 + row % 6 :] = blank, 0
        truth[row, 13 + row % 6 :] = np.nan
    rows = long(letters, "answer").assign(score=long(scores)["score"])
    if blank == "Keine Antwort":
        with pytest.raises(Question, match=blank):
            read(rows)
    assert_array_equal(read(rows, omit=["Keine Antwort"]).scored, truth)


def test_blanks_show_the_order_of_items_sorted_as_text(scores, truth):
    for row in range(60):
        scores.iloc[row, 14 + row % 6 :] = truth[row, 13 + row % 6 :] = np.nan
    for table in (
        scores[["id", *sorted(NAMES)]],
        long(scores).sort_values(["item", "id"]).dropna(),
    ):
        assert_array_equal(read(table.reset_index(drop=True)).scored, truth)


@pytest.mark.parametrize("name", ["Bonus", "Question twenty", "Final time"])
@pytest.mark.parametrize("raw", [False, True])
def test_an_item_that_breaks_the_pattern(scores, letters, key, truth, name, raw):
    table = (letters if raw else scores).rename(columns={"Q10" if "time" in name else "Q20": name})
    with pytest.raises(Question, match=f"'{name}' an item") as asked:
        read(table)
    choices = Choices(key="".join(key)).updated(asked.value.answers["Yes, they are items"])
    assert_array_equal(read_files([table], choices).scored, truth)


def test_every_column_has_a_use_or_a_reason(scores):
    extra = {
        "Total": scores[NAMES].sum(axis=1),
        "Surname": scores["id"] + "x",
        "rank2": np.arange(200) // 2,
        "empty": "",
    }
    found = examine([scores.assign(**extra)], Choices())
    assert all(use.role and use.reason for use in found.schema.columns)
    assert list(found.responses.unused) == list(extra)
    assert all(any(f"'{name}'" in note.text for note in found.responses.notes) for name in extra)


def test_scores_of_one_and_two(scores, truth):
    scores[NAMES] += 1
    with pytest.raises(Question) as asked:
        read(scores)
    assert "The first row is the key" not in asked.value.answers
    changes = asked.value.answers["They are scores: 2 is right and 1 is wrong"]
    assert_array_equal(read_files([scores], Choices().updated(changes)).scored, truth)


def test_points_on_every_item_are_not_options(scores):
    rng = np.random.default_rng(0)
    scores[NAMES] = rng.binomial(
        4, 1 / (1 + np.exp(rng.normal(size=20) - rng.normal(size=(200, 1))))
    )
    assert_array_equal(read(scores).scored, scores[NAMES])


def test_a_roster_is_no_test_but_adds_its_columns(scores, saved):
    roster = scores[["id"]].assign(
        Period=np.arange(200) % 3, Room=np.arange(200) % 4, House=np.arange(200) % 3
    )
    with pytest.raises(InputError, match="list of examinees"):
        read(roster)
    data = read([saved(roster[::-1], "roster.csv"), saved(scores)])
    assert data.columns["Room"].tolist() == list("0123") * 50


def test_an_unusable_file_does_not_block_the_right_one(scores, saved):
    for junk in (bytes(range(256)) * 40, "Dear colleague,\nthe file follows.\nBest wishes\n", ""):
        found = examine([saved(junk, "first.txt"), saved(scores)], Choices())
        assert [use.role for use in found.schema.files] == ["ignore", "responses"]
        assert any("'first.txt' was not used" in note.text for note in found.responses.notes)
    files = [saved(b"PK\x03\x04 cut short", "60 min.xlsx"), saved(scores)]
    (without,) = examine(files, Choices()).error.answers.values()
    assert len(read_files(files, Choices().updated(without)).ids) == 200


def test_a_choice_that_no_longer_applies_lapses(scores):
    scores["site"] = ["a", "b"] * 100
    moot = {"exclude_groups": {"site": ("a",)}, "roles": {"site": "ignore"}}
    moot |= {"exclude_items": ("Q20",), "options": {"Q19": 4}, "items": ("Q1", "Q15")}
    assert read(scores, **moot).included.all()
    gone = Choices(
        exclude_ids=("x",),
        items=("A", "B"),
        sheets=("s",),
        roles={"c": "id"},
        orders={"F": ("Q1",)},
        sections={"Z": "z"},
        different_items="year",
        file_roles={"f.csv": "key"},
    )
    found = examine([scores], gone)
    assert len(found.schema.lapsed) == 8 and len(found.responses.items) == 20
    with pytest.raises(InputError, match="no item 'Q99'"):
        read(scores, exclude_items="Q99")


def test_an_excluded_item_keeps_its_right_answers(letters, key, truth):
    data = read(letters, key, exclude_items="Q2")
    assert_array_equal(data.scored, truth)
    counts = state_counts(data)
    assert (counts["excluded"], counts["wrong"]) == (200, (np.delete(truth, 1, axis=1) == 0).sum())


def test_the_choices_of_the_first_format_still_open(scores):
    saved = json.loads(
        '{"key": "", "key_row": null, "items": [], "roles": {}, "codes": {}, "partial": "any", '
        '"endings": null, "orders": {}, "same_items": false, "sort_items": false, "options": {}, '
        '"exclude_items": ["Q2"], "exclude_ids": [], "exclude_groups": {}, "sheets": [], '
        '"header": null, "encoding": null}'
    )
    assert read_files([scores], Choices.from_json(saved)).included_items.sum() == 19


def test_a_few_rows_without_ids_are_asked_about(letters, key, saved):
    table = letters[NAMES].assign(site="North")
    with pytest.raises(Question, match="What does it hold") as asked:
        read([saved(table[:4], "few.csv"), saved(table[4:])], key)
    roles = asked.value.answers["Examinees' responses"]
    assert len(read([saved(table[:4], "few.csv"), saved(table[4:])], key, **roles).ids) == 200


def test_answers_to_a_large_bank_are_no_item_map(saved):
    rows = [(f"s{n // 20}", f"IT{n % 190}", n % 20 + 1, n % 3 // 2) for n in range(200)]
    path = saved(pd.DataFrame(rows, columns=["id", "item", "position", "score"]))
    plan = saved(pd.DataFrame({"item": [f"IT{n}" for n in range(190)], "points": 2}), "map.csv")
    assert [use.role for use in examine([path, plan], Choices()).schema.files] == [
        "responses",
        "item map",
    ]


@pytest.mark.parametrize("sign", ["seconds", "Status", "Answered", "code"])
def test_scores_that_stand_for_no_answer(scores, truth, sign):
    left = np.arange(20) >= np.where(np.arange(200) < 60, 13 + np.arange(200) % 7, 20)[:, None]
    truth[left] = np.nan
    scores[NAMES] = np.nan_to_num(truth, nan=2 if sign == "code" else 0)
    if sign == "code":
        with pytest.raises(Question, match="'Q20' has '2'"):
            read(scores)
        return
    times = np.random.default_rng(0).integers(10, 90, left.size)
    values = {"seconds": (0, times), "Status": ("Not reached", "Answered"), "Answered": (0, 1)}
    assert_array_equal(
        read(long(scores).assign(**{sign: np.where(left.ravel(), *values[sign])})).scored, truth
    )


def test_ratings_after_the_test_are_asked_about(scores):
    scores["Q21"], scores["Q22"] = np.arange(200) % 5 + 1, np.arange(200) % 4 + 1
    with pytest.raises(Question, match="'Q21' and 'Q22' items") as asked:
        read(scores)
    counts = [len(read(scores, **changes).items) for changes in asked.value.answers.values()]
    assert counts == [22, 20]
