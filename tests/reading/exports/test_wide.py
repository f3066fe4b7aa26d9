"""Exports with a row for each examinee."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from speeddash import InputError, read
from tests.reading.exports.sitting import KEY, OPTIONS, check, sitting, wide


def points_under_their_maximum(a):
    return [(f"88{a.item}: {a.question}", a.text), (f"{a.worth:.1f}", f"{a.points:.1f}")]


def labels_before_the_question(a):
    return [
        (a.question, a.text),
        (f"Points - {a.question}", a.points),
        (f"Feedback - {a.question}", ""),
    ]


def labels_in_another_language(a):
    return [
        (a.question, a.text),
        (f"Punkte - {a.question}", a.points),
        (f"Hinweis - {a.question}", ""),
    ]


def fractions_after_the_question(a):
    return [(a.question, a.text), (f"{a.question} [Score]", f"{a.points:.2f} / {a.worth}")]


def the_same_headings_again(a):
    about = [("ItemID", 700 + a.item), ("ItemType", "choice"), (a.question, a.text)]
    return [*about, ("EarnedPoints", a.points), ("Status", "Graded")]


def the_maximum_between_answer_and_points(a):
    about = [("Question", a.question), ("Answer", a.text), ("Max score", a.worth)]
    return [*about, ("Score", a.points), ("Duration (ms)", 1000 * a.seconds)]


def points_before_the_answer(a):
    return [("Score", a.points), ("Response", a.text)]


def numbered_places(a):
    by_hand = a.points if a.id < "u010" else ""
    parts = {
        "Question ID": f"Question ID {a.position}",
        "Question": a.question,
        "Answer": a.text or "<Unanswered>",
        "Possible Points": a.worth,
        "Auto Score": a.points if by_hand == "" else 0,
        "Manual Score": by_hand,
    }
    return [(f"{part} {a.position}", cell) for part, cell in parts.items()]


def variables_after_the_item(a):
    parts = {
        "numAttempts": int(a.reached),
        "duration": f"PT{a.seconds // 60}M{a.seconds % 60}.000S" * a.reached,
        "completionStatus": "completed" if a.reached else "not_attempted",
        "SCORE": a.points,
        "MAXSCORE": a.worth,
        "RESPONSE": "[]" if a.option is None else f"choice_{a.option + 1}",
    }
    return [(f"Item {a.item + 1}-{part}", cell) for part, cell in parts.items()]


def a_status_and_no_answer(a):
    status = "skipped" if a.option is None else "correct" if a.points else "incorrect"
    parts = {"statusCorrect": status, "score": a.points, "maxScore": a.worth, "duration": a.seconds}
    return [(f"items.item-{a.item + 1}.{part}", cell) for part, cell in parts.items()]


def the_maximum_in_the_heading(a):
    return [(f"Q. {a.position} /{a.worth:.2f}", "-" if a.option is None else f"{a.points:.2f}")]


def the_maximum_in_the_cell(a):
    return [(a.question, "" if a.option is None else f"{a.points}/{a.worth}")]


@pytest.mark.parametrize(
    "cells",
    [
        *(points_under_their_maximum, labels_before_the_question, labels_in_another_language),
        *(fractions_after_the_question, the_same_headings_again, numbered_places),
        *(points_before_the_answer, variables_after_the_item, a_status_and_no_answer),
        *(
            the_maximum_between_answer_and_points,
            the_maximum_in_the_heading,
            the_maximum_in_the_cell,
        ),
    ],
)
@pytest.mark.parametrize("saved_as", ["text", "titled", "frame"])
def test_groups_of_columns(saved, cells, saved_as):
    people = sitting()
    text = wide(people, cells)
    source = {
        "text": lambda: saved(text),
        "titled": lambda: saved(f"Spring quiz\n\n{text}\nExported on 3 May by the registry\n"),
        "frame": lambda: pd.read_csv(io.StringIO(text), keep_default_na=False),
    }[saved_as]()
    check(read(source), people, timed="duration" in text.lower())


def test_places_at_which_examinees_met_different_items(saved):
    people = sitting(shuffled=True)
    data = read(saved(wide(people, numbered_places)))
    check(data, people)
    assert [data.item_names[item] for item in data.item[5]] == [a.question for a in people[5]]


def test_an_answer_beside_the_right_one(saved):
    def cells(a):
        parts = {"Question": a.question, "Response": a.text or "-", "Right answer": OPTIONS[a.key]}
        return [(f"{part} {a.position}", cell) for part, cell in parts.items()]

    people = sitting()
    check(read(saved(wide(people, cells))), people, worth=False)


def test_yes_or_no_beside_each_answer(saved):
    people = sitting()
    text = wide(people, lambda a: [(a.question, a.text), ("Correct?", "Yes" if a.points else "No")])
    check(read(saved(text)), people, worth=False)


def test_a_question_without_points_is_no_item(saved):
    def cells(a):
        room = [
            ("Room", f"Room {int(a.id[1:]) % 2}"),
            ("Points - Room", ""),
            ("Feedback - Room", ""),
        ]
        return room * (a.position == 1) + labels_before_the_question(a)

    people = sitting()
    data = read(saved(wide(people, cells)))
    check(data, people)
    assert "Room" in data.columns


def test_items_drawn_for_each_examinee_are_not_presented(saved):
    def cells(a):
        drawn = a.item != int(a.id[1:]) % 4
        return [(name, cell * drawn) for name, cell in points_under_their_maximum(a)]

    data = read(saved(wide(sitting(), cells)))
    assert set(data.length) == {7}


@pytest.mark.parametrize("timer_first", [False, True])
@pytest.mark.parametrize("on_a_page", [1, 2])
def test_page_timers_under_three_rows_of_headings(saved, timer_first, on_a_page):
    def cells(a):
        question = [(f"Q{a.position}", "" if a.option is None else a.option + 1)]
        clicks = {"First Click": 3.5, "Last Click": 9.5, "Page Submit": a.seconds, "Click Count": 1}
        timer = [(f"T{a.position}_{name}", cell) for name, cell in clicks.items()]
        if timer_first:
            return timer * (a.item % on_a_page == 0) + question
        return question + timer * (a.position % on_a_page == 0)

    people = sitting()
    names, rows = wide(people, cells).split("\n", 1)
    texts = ",".join(f"About {name}" for name in names.split(","))
    ids = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(names.count(",") + 1))
    data = read(saved("\n".join([names, texts, ids, rows])), KEY)
    check(data, people, worth=False)
    timed = [a.seconds for a in people[0][(0 if timer_first else on_a_page - 1) :: on_a_page]]
    assert_allclose(data.time[0], np.repeat(timed, on_a_page) / on_a_page)


def test_an_item_heading_merged_above_its_parts(saved):
    people = sitting()
    text = wide(people, lambda a: [("Answer", a.text), ("Score", a.points), ("Time", a.seconds)])
    above = "".join(f",Q{n + 1},," for n in range(len(KEY)))
    data = read(saved(f"{above}\n{text}"))
    check(data, people, timed=True)
    assert data.item_names[:2] == ("Q1", "Q2")


@pytest.mark.parametrize(
    "units", [("", "", "ms"), ("-", "(0/1)", "(ms)"), ("text", "points", "ms")]
)
def test_a_row_of_units(scores, truth, saved, units):
    names, rows = saved(scores.assign(Duration=np.arange(200) + 3000)).read_text().split("\n", 1)
    data = read(saved("\n".join([names, ",".join([units[0], *[units[1]] * 20, units[2]]), rows])))
    assert_array_equal(data.scored, truth)
    assert data.time_used.iloc[0] == pytest.approx(3)


def test_a_remark_across_the_first_examinee_is_no_heading(scores, saved):
    scores = scores.astype(object)
    scores.iloc[0, 1:] = "absent"
    assert read(saved(scores)).ids[0] == "s000"


def test_an_export_that_is_cut_short_is_refused(saved):
    with pytest.raises(InputError, match="cut short"):
        read(saved(wide(sitting(), the_maximum_in_the_heading)[:-12]))


def test_totals_are_told_from_an_item_that_is_worth_as_much(scores, truth, saved):
    frame = scores.rename(columns=lambda name: name if name == "id" else f"{name} (1 pt)")
    frame.insert(11, "Teil A (10 pts)", truth[:, :10].sum(axis=1))
    frame["Essay (20 pts)"] = np.arange(200) % 2 * 20
    data = read(saved(frame))
    assert_array_equal(data.total, truth.sum(axis=1) + frame["Essay (20 pts)"])
