"""Exports with rows for answers, options, variables or events, and control files."""

from collections import Counter

import numpy as np
import pytest

from speeddash import InputError, read
from tests.reading.exports.sitting import KEY, OPTIONS, TOPICS, check, long, sitting


def a_row_for_each_answer(a):
    about = {"Question ID": f"Question ID {a.position}", "Question": a.question}
    scores = {"Possible Points": a.worth, "Auto Score": a.points, "Manual Score": ""}
    return [about | {"Answer": a.text or "<Unanswered>"} | scores]


def a_row_for_each_option(a):
    about = {"Attempt #": 1, "Q #": a.position, "Q Text": a.question}
    return [
        about
        | {"Answer": text, "Answer Match": "Checked" if text == a.text else "UnChecked"}
        | {"Score": a.points, "Out Of": a.worth}
        for text in OPTIONS
    ]


def points_for_each_option(a):
    return [
        {"item": a.position, "question text": a.question, "option": text}
        | {"selected": int(text == a.text), "points": a.worth * (option == a.key)}
        for option, text in enumerate(OPTIONS)
    ]


def a_row_for_each_variable(a):
    values = {"numAttempts": 1, "RESPONSE": a.text, "SCORE": a.points, "MAXSCORE": a.worth}
    about = {"item": f"Item {a.position}", "item label": a.question}
    return [about | {"identifier": name, "value": value} for name, value in values.items()]


@pytest.mark.parametrize(
    "rows",
    [a_row_for_each_answer, a_row_for_each_option, points_for_each_option, a_row_for_each_variable],
)
@pytest.mark.parametrize("shuffled", [False, True])
def test_long_structures(saved, rows, shuffled):
    people = sitting(shuffled)
    data = read(saved(long(people, rows)))
    check(data, people)
    assert len(data.items) == len(KEY)
    assert (len(data.orders) > 1) == shuffled


def test_options_marked_right_are_the_key(saved):
    def rows(a):
        return [
            {"question": a.position, "choice": letter, "chosen": "x" * (letter == a.letter)}
            | {"is_correct": letter == KEY[a.item]}
            for letter in "ABCD"
        ]

    people = sitting()
    check(read(saved(long(people, rows))), people, worth=False)


def events(on_arrival, stamp):
    """A log in which each answer is first given wrongly, and a blank is given and cleared."""
    clock = Counter()

    def rows(a):
        def event(kind, after, answer="", item=f"bank-{TOPICS[a.item]}"):
            clock[a.id] += after
            return {
                "Item": item,
                "Time Stamp": stamp(clock[a.id]),
                "Event": kind,
                "Response": answer,
            }

        if not a.reached:
            return []
        last = (
            ("Answer cleared", 5) if a.option is None else ("Answered", 5, f"Choice(s): {a.letter}")
        )
        start = [event("Exam started", 0, item="")] if a.position == 1 else []
        if on_arrival:
            steps = [event("Item viewed", 0), event("Answered", 9, "Choice(s): A"), event(*last)]
            return [*start, *steps, event("Left", a.seconds - 14, "next")]
        return [*start, event("Answered", a.seconds - 5, "Choice(s): A"), event(*last)]

    return rows


def before_midnight(seconds):
    hours, rest = divmod((86_300 + seconds) % 86_400, 3600)
    return f"{hours % 12 or 12}:{rest // 60:02}:{rest % 60:02} {'PM' if hours > 11 else 'AM'}"


@pytest.mark.parametrize("on_arrival", [False, True])
@pytest.mark.parametrize("stamp", [before_midnight, lambda s: 1_700_000_000_000 + 1000 * s])
def test_an_event_log(saved, on_arrival, stamp):
    people = sitting()
    key = {f"bank-{topic}": letter for topic, letter in zip(TOPICS, KEY, strict=True)}
    data = read(saved(long(people, events(on_arrival, stamp))), key)
    check(data, people, timed=True, worth=False)


def test_an_event_log_shows_each_examinees_order(saved):
    people = sitting(shuffled=True)
    key = {f"bank-{topic}": letter for topic, letter in zip(TOPICS, KEY, strict=True)}
    data = read(saved(long(people, events(True, before_midnight))), key)
    check(data, people, timed=True, worth=False)


def control_file(people, *more):
    settings = ["&INST", "ni = 8 ; items", "ITEM1=8", "NAME1=1", "XWIDE=2", 'CODES="A B C D "']
    settings += [f"KEY1={' '.join(KEY)}", "@ROOM = $S6W1", *more, "&END", *TOPICS, "END LABELS"]
    lines = [
        f"{own[0].id} {'NS'[n % 2]} " + " ".join(a.letter or "." for a in own)
        for n, own in enumerate(people)
    ]
    return "\n".join(settings + lines)


def test_a_control_file(saved):
    people = sitting()
    data = read(saved(control_file(people, "NAMELEN=4"), "quiz.txt"))
    check(data, people, worth=False)
    assert list(data.item_names) == TOPICS
    assert np.unique(data.columns["Room"]).tolist() == ["N", "S"]
    with pytest.raises(InputError, match="FORMAT="):
        read(saved(control_file(people, "FORMAT=(4A,T8,16A)"), "quiz.txt"))


def test_a_control_file_whose_answers_are_in_another(saved):
    people = sitting()
    lines = [f"{own[0].id} " + "".join(a.letter or "." for a in own) for own in people]
    files = [
        saved(control_file([], "DATA=quiz.dat"), "quiz.txt"),
        saved("\n".join(lines), "quiz.dat"),
    ]
    check(read(files), people, worth=False)
