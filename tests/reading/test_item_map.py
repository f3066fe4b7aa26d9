"""The item map: as a file, a DataFrame or the page's edits, and as people save it."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, examine, read, read_files

NAMES = [f"Q{n + 1}" for n in range(20)]
WORTH = np.where(np.arange(20) % 5 == 0, 2.5, 1)
PRETEST = np.arange(20) % 7 == 3


@pytest.fixture
def plan(key):
    return pd.DataFrame(
        {
            "item": NAMES,
            "section": ["Verbal"] * 12 + ["Maths"] * 8,
            "position": [*range(12, 0, -1), *range(13, 21)],
            "key": key,
            "points": WORTH,
            "options": 5,
            "passage": ["a"] * 4 + [""] * 12 + ["b"] * 4,
            "pretest": PRETEST,
        }
    )


def yes(flags, word, other=""):
    return np.where(flags, word, other)


SAVED = {
    "plain": lambda p: p,
    "other headings": lambda p: p.assign(pretest=yes(PRETEST, "N", "Y"), options="A-E").set_axis(
        [
            "Item ID",
            "Subtest",
            "Seq",
            "Correct Answer",
            "Max Points",
            "Choices",
            "Testlet",
            "Scored?",
        ],
        axis=1,
    ),
    "a status, and more columns": lambda p: p.drop(columns="pretest").assign(
        Status=yes(PRETEST, "Field test", "Operational"), Topic="Algebra", **{"Item text": "Why?"}
    ),
    "titles and a total": lambda p: "Blueprint\n\n" + p.to_csv(index=False) + "Total,,,,26,,,\n",
    "semicolons": lambda p: p.assign(pretest=yes(PRETEST, "x")).to_csv(
        index=False, sep=";", decimal=","
    ),
    "sections written once": lambda p: p.assign(
        section=p["section"].mask(p["section"].duplicated())
    ),
    "positions in each section": lambda p: p.assign(position=[*range(12, 0, -1), *range(1, 9)]),
    "numbers for names": lambda p: p.assign(item=range(1, 21)),
    "other spellings": lambda p: p.assign(
        item=[f" q{n:02}" for n in range(1, 21)], key=p["key"].str.lower()
    ),
    "across": lambda p: p.T.to_csv(header=False),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_map_as_people_save_it(letters, scores, truth, plan, saved, how):
    path = saved(SAVED[how](plan), "blueprint.csv")
    for data in (read(letters, item_map=path), read([path, saved(scores)])):
        assert_array_equal(data.scored, truth * WORTH)
        assert_array_equal(data.total, (truth * WORTH)[:, ~PRETEST].sum(axis=1))
        assert data.orders.tolist() == [[*range(11, -1, -1), *range(12, 20)]]
        assert {name: len(one.items) for name, one in data.sections.items()} == {
            "Verbal": 12,
            "Maths": 8,
        }
        assert data.items["passage"].tolist() == [0] * 4 + [-1] * 12 + [1] * 4
        assert set(data.items["options"]) == {5} and data.order == "known"


@pytest.mark.parametrize("how", ["rows", "columns", "sheets"])
def test_forms_in_their_own_orders(scores, tmp_path, how):
    scores["Booklet"] = [1, 2] * 100
    scores.loc[1, ["Q1", "Q2"]] = scores.loc[1::2, "Q20"] = np.nan
    places = pd.DataFrame(
        {"item": NAMES, "Form 1": range(1, 21), "Form 2": [*range(19, 0, -1), None]}
    )
    plan = (
        places
        if how == "columns"
        else places.melt("item", var_name="form", value_name="position").dropna()
    )
    if how == "sheets":
        with pd.ExcelWriter(tmp_path / "map.xlsx") as book:
            for form, own in plan.groupby("form"):
                own.drop(columns="form").to_excel(book, sheet_name=form, index=False)
    data = read(scores, item_map=tmp_path / "map.xlsx" if how == "sheets" else plan)
    assert data.item[1].tolist() == [*range(18, -1, -1), -1]
    assert data.not_reached[1].sum() == 2 and data.length[0] == 20


def test_scored_columns_that_are_positions(scores, truth):
    scores["form"] = ["A", "B"] * 100
    rows = [(f, n + 1, f"bank{n if f == 'A' else n + 10}") for f in "AB" for n in range(20)]
    data = read(scores, item_map=pd.DataFrame(rows, columns=["form", "position", "item"]))
    assert_array_equal(data.scored.iloc[1::2, 10:], truth[1::2])
    assert data.scored.iloc[1::2, :10].isna().all(axis=None)


def test_points_are_the_top_of_a_partial_scale(scores, truth):
    scores["Q1"], scores["Q2"] = truth[:, :2].sum(axis=1), truth[:, 2:4].sum(axis=1)
    data = read(scores, item_map=pd.DataFrame({"item": NAMES, "points": [2, 3, *[1] * 18]}))
    assert_array_equal(data.scored, scores[NAMES])
    assert data.items["steps"][:3].tolist() == [2, 3, 1]


def test_edits_overrule_the_map(letters, truth, plan, saved, key):
    edits = {
        "Q4": {"pretest": "no", "points": "4", "key": "A"},
        "Q20": {"position": "13"},
        "Q99": {"key": "A"},
    }
    found = examine([saved(letters), saved(plan, "map.csv")], Choices(item_edits=edits))
    data = found.responses
    assert_array_equal(data.scored["Q4"], 4 * (letters["Q4"] == "A"))
    assert data.counted[3] and data.orders[0, 12] == 19
    assert found.schema.key.answers[""][3] == "A" and "'Q99'" in found.schema.lapsed[0]
    alone = read_files(
        [letters],
        Choices(key="".join(key), item_edits={"Q11": {"section": "Two"}, "Q1": {"section": "One"}}),
    )
    assert [len(one.items) for one in alone.sections.values()] == [10, 10]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda p: p.assign(points="lots"), "row 2 of 'map.csv', 'lots' cannot be the points"),
        (lambda p: p.assign(options=1), "'1' cannot be the options"),
        (
            lambda p: p.assign(item=p["item"].str.replace("Q", "IT0")).drop(columns="position"),
            "not those of",
        ),
        (lambda p: p.assign(position=[1, *range(1, 20)]), "'Q1' and 'Q2' have the same position"),
        (lambda p: p.assign(form="B")[1:], "'Q1', which its order leaves out"),
        (lambda p: p.drop(columns="item"), "needs a column 'item'"),
        (lambda p: pd.concat([p, p[:1].assign(key="D")]), "'Q1' is keyed twice"),
    ],
)
def test_bad_maps(letters, scores, plan, saved, spoil, message):
    with pytest.raises(InputError, match=message):
        read(letters if "keyed" in message else scores, item_map=saved(spoil(plan), "map.csv"))
