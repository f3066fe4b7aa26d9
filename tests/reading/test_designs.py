"""Own orders, banks, sections, weights, extra time, and other items under the same headings."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, examine, read, read_files
from speeddash.simulation.clock import simulate, simulate_sections

NAMES = [f"Q{n + 1}" for n in range(20)]


def answer(question, start):
    (changes,) = (own for text, own in question.answers.items() if text.startswith(start))
    return Choices().updated(changes)


def assert_alike(data, truth):
    """The same answers to the same items at the same positions."""
    assert_array_equal(data.status, truth.status)
    assert_array_equal(data.credit, truth.credit)
    names = (np.array(one.item_names)[one.item][truth.answered] for one in (data, truth))
    assert_array_equal(*names)


@pytest.mark.parametrize("rows", ["all", "answered"])
@pytest.mark.parametrize(
    ("design", "order"),
    [
        ({"shuffled": True, "partial": 0.3}, "known"),
        ({"bank": 1500}, "known"),
        ({"bank": 300, "adaptive": True}, "adaptive"),
    ],
    ids=str,
)
def test_an_order_for_each_examinee(design, order, rows):
    sitting = simulate(examinees=300, items=30, short=0.4, seed=1, **design)
    table = sitting.long(times=True)
    table = table if rows == "all" else table.dropna(subset="score")
    data, truth = (
        read(table.sample(frac=1, random_state=0).sort_values("id", kind="stable")),
        sitting.responses(times=True),
    )
    assert data.order == order
    assert_alike(data, truth)
    assert_allclose(data.time[truth.answered], truth.time[truth.answered], atol=0.06)
    assert all(len(set(own)) == 30 for own in data.orders.tolist())


@pytest.mark.parametrize("name", ["form", "arm"])
def test_shuffled_tests_of_two_lengths(name):
    table = simulate(examinees=200, items=20, short=0.3, shuffled=True, seed=2).long()
    short = pd.factorize(table["id"])[0] < 100
    table = table.assign(**{name: np.where(short, "x", "y")})[~short | (table["position"] <= 15)]
    table = table.dropna(subset="score").reset_index(drop=True)
    if name == "arm":
        with pytest.raises(Question, match="arm 'x' has an answer past position 15"):
            read(table)
        assert set(read(table, endings="not reached").length) == {20}
    assert read(table, endings="not presented").length.tolist() == [15] * 100 + [20] * 100


def test_a_small_form_that_nobody_finished_keeps_its_length():
    sitting = simulate(examinees=200, items=20, short=0.8, shuffled=True, seed=2)
    table = sitting.long().dropna(subset="score").reset_index(drop=True)
    assert_alike(read(table.assign(form=pd.factorize(table["id"])[0] // 4)), sitting.responses())


def test_rows_in_each_ones_own_order_are_asked_about():
    sitting = simulate(examinees=100, items=20, short=0.4, shuffled=True, seed=2)
    table = sitting.long().drop(columns="position")
    with pytest.raises(Question, match="In what order") as asked:
        read(table)
    assert_alike(read_files([table], answer(asked.value, "In the order of")), sitting.responses())
    assert read_files([table], answer(asked.value, "In an order that")).order == "lost"


def test_a_position_beside_each_answer():
    sitting = simulate(examinees=100, items=20, short=0.4, shuffled=True, seed=3)
    places = sitting.long().pivot(index="id", columns="item", values="position")
    assert_alike(
        read(sitting.frame().join(places.add_suffix("_position"), on="id")), sitting.responses()
    )


def test_a_bank_with_a_column_for_each_item_has_lost_its_order():
    sitting = simulate(examinees=300, items=20, short=0.3, bank=60, seed=4)
    data = read(sitting.long().pivot(index="id", columns="item", values="score"))
    assert data.order == "lost" and set(data.length) == {20}
    assert_array_equal(data.answered.sum(axis=1), sitting.responses().answered.sum(axis=1))


def test_two_items_at_one_position_are_refused(scores):
    rows = scores.melt("id", var_name="item", value_name="score")
    rows["position"] = rows["item"].str[1:].mask(rows.index == 205, "1")
    with pytest.raises(InputError, match="row 6, two items have the same position"):
        read(rows)


@pytest.mark.parametrize("order", ["known", "lost"])
def test_the_user_confirms_or_denies_the_order(scores, order):
    assert (read(scores).order, read(scores, order=order).order) == ("assumed", order)


def test_raw_answers_are_kept(letters, key):
    assert_array_equal(read(letters, key).answer, letters[NAMES].map("_ABCD".index))


@pytest.fixture(scope="module")
def paper():
    parts = {"Reading": {"short": 0.5, "items": 15, "habits": "cut off"}, "Maths": {"items": 12}}
    return simulate_sections(parts, examinees=400, seed=5)


def renamed(paper, names):
    table = paper.frame()
    return table.set_axis([*table.columns[:-27], *names], axis=1)


def test_sections_that_names_and_blanks_agree_on_are_asked_about(paper):
    table = renamed(paper, [*(f"R{n + 1}" for n in range(15)), *(f"M{n + 1}" for n in range(12))])
    with pytest.raises(Question, match="'R' and 'M'") as asked:
        read(table)
    data = read_files([table], answer(asked.value, "Yes"))
    assert list(data.sections) == ["R", "M"]
    assert_array_equal(data.status, paper.responses().status)
    for choices in (answer(asked.value, "No"), Choices(order="known")):
        assert read_files([table], choices).timed_sections is None


def test_sections_are_proposed_from_blanks_alone(paper):
    table = renamed(paper, [f"Q{n + 1}" for n in range(27)])
    found = examine([table], Choices())
    assert found.schema.proposed_sections == {"Q1": "Section 1", "Q16": "Section 2"}
    assert any(note.warning and "'Q16'" in note.text for note in found.responses.notes)
    data = read(table, sections=found.schema.proposed_sections)
    assert_array_equal(data.status, paper.responses().status)


@pytest.mark.parametrize("habits", ["cut off", "skip"])
def test_one_clock_proposes_no_sections(habits):
    table = simulate(examinees=1000, items=30, short=0.5, habits=habits, seed=6).frame()
    assert not examine([table], Choices()).schema.proposed_sections


@pytest.mark.parametrize("shuffled", [False, True])
def test_sections_in_a_column_with_positions_that_start_again(shuffled):
    parts = [
        simulate(examinees=80, items=10, short=0.5, shuffled=shuffled, seed=seed) for seed in (7, 8)
    ]
    table = pd.concat(
        one.long().assign(section=name, item=lambda t, name=name: name + t["item"])
        for name, one in zip("VM", parts, strict=True)
    ).dropna(subset="score")
    with pytest.raises(Question, match="'section', the items fall into 'V' and 'M'") as asked:
        read(table.reset_index(drop=True))
    table = table.reset_index(drop=True)
    for data in (
        read_files([table], answer(asked.value, "Yes")),
        read(table, roles={"section": "section"}),
    ):
        for name, one in zip("VM", parts, strict=True):
            assert_array_equal(data.sections[name].status, one.responses().status)


def test_a_file_for_each_section(paper, saved):
    table, truth = paper.frame(), paper.responses()
    used = np.random.default_rng(0).integers(600, 900, (2, len(table)))
    files = [
        saved(table.filter(regex=f"^id|{name}").assign(Duration=own)[::step], f"{name}.csv")
        for name, own, step in zip(truth.sections, used, (1, -1), strict=True)
    ]
    with pytest.raises(Question, match="'Reading' and 'Maths'") as asked:
        read(files)
    data = read_files(files, answer(asked.value, "Yes"))
    assert_array_equal(data.status, truth.status)
    assert_array_equal(data.sections["Maths"].time_used, used[1])


def test_a_counter_is_the_position_and_not_the_item():
    sitting = simulate(examinees=100, items=20, short=0.4, shuffled=True, seed=3)
    for item, position in (("picture", "trial_index"), ("QuestionID", "QuestionNumber")):
        table = sitting.long().rename(columns={"item": item, "position": position})
        assert_alike(read(table[["id", position, item, "score"]]), sitting.responses())


def test_weights_and_schools(scores):
    weight = np.random.default_rng(0).uniform(5, 80, 200)
    scores["School"], scores["HOUWGT"], scores["TOTWGT"] = np.arange(200) // 10, 1.5, weight
    data = read(scores)
    assert_allclose(data.weight, weight / weight.mean(), rtol=1e-6)
    assert_array_equal(data.examinees["cluster"], np.arange(200) // 10)
    plain = read(scores, roles={"TOTWGT": "ignore", "HOUWGT": "ignore"})
    assert set(plain.weight) == {1} and set(plain.examinees["cluster"]) == {-1}
    scores.loc[3, "TOTWGT"] = np.nan
    with pytest.raises(InputError, match="row 4, the weight 'TOTWGT'"):
        read(scores)


@pytest.mark.parametrize(
    ("name", "levels", "factors"),
    [
        ("ExtendedTime", ("None", "1.5x", "2x"), (1, 1.5, 2)),
        ("Extra time", ("N", "Y", "Y"), (1, np.nan, np.nan)),
        ("Extra time", ("Not requested", "Approved", "Granted"), (1, np.nan, np.nan)),
        ("extra_time", (0, 1, 1), (1, np.nan, np.nan)),
        ("Extra time", ("", "25%", "100%"), (1, 1.25, 2)),
        ("Extra time", ("100%", "125%", "200%"), (1, 1.25, 2)),
        ("Time multiplier", (1, 1.5, 2), (1, 1.5, 2)),
        ("Extra minutes", (0, 15, 30), (1, 1.25, 1.5)),
        ("Accommodation", ("Large print", "Time and a half", "Extended time"), (1, 1.5, np.nan)),
    ],
    ids=str,
)
def test_extra_time(scores, name, levels, factors):
    which = np.maximum(np.arange(200) % 10 - 7, 0)
    data = read(scores.assign(limit=60, **{name: np.array(levels)[which]}))
    assert_array_equal(data.examinees["extra_time"], np.array(factors)[which])
    assert data.columns[name].isna().sum() == (160 if levels[0] == "" else 0)


@pytest.mark.parametrize("flagged", [False, True])
def test_a_limit_of_ones_own_is_no_rival_limit(scores, flagged):
    longer = np.arange(200) % 10 == 0
    scores["limit"] = np.where(longer, 90, 60)
    data = read(scores.assign(extended=longer) if flagged else scores)
    assert_array_equal(data.examinees["extra_time"], np.where(longer, 1.5, 1))
    assert list(data.columns["limit"].cat.categories) == ["60"]
    assert read(scores, roles={"limit": "minutes"}).columns["limit"].nunique() == 2
    assert_array_equal(
        read(scores, roles={"limit": "extra time"}).examinees["extra_time"],
        np.where(longer, 1.5, 1),
    )


def test_a_small_condition_is_not_extra_time(scores, saved):
    files = [saved(scores[20:], "50 min.csv"), saved(scores[:20], "75 min.csv")]
    for source in (files, scores.assign(limit=[40] * 10 + [50] * 180 + [75] * 10)):
        assert set(read(source).examinees["extra_time"]) == {1}


def test_different_items_under_the_same_headings(saved):
    years = [simulate(examinees=300, items=30, seed=seed).frame() for seed in (9, 10)]
    files = [saved(table, f"{year}.csv") for year, table in zip((2024, 2025), years, strict=True)]
    with pytest.raises(Question, match="same item") as asked:
        read(files)
    data = read_files(files, answer(asked.value, "No"))
    assert len(data.items) == 60 and not set(data.orders[0]) & set(data.orders[1])
    assert_array_equal(data.scored.iloc[300:, 30:], read(years[1]).scored)
    assert len(read_files(files, answer(asked.value, "Yes")).items) == 30


def test_a_harsh_limit_is_not_taken_for_different_items():
    sitting = simulate(examinees=2000, items=30, short=0.1, habits="hurry", seed=11)
    tight = sitting.under(0.6 * sitting.limit[0])
    table = pd.concat(
        [sitting.frame().assign(limit=50), tight.frame().assign(limit=30)], ignore_index=True
    )
    assert len(read(table).items) == 30
