"""Made-up files in the layouts of real programs."""

import pytest

from speeddash import read

KEY = "BDBCDADBADADACAD"


@pytest.mark.parametrize(
    ("name", "key", "timed"),
    [
        ("blackboard_long.csv", None, False),
        ("brightspace_attempts.csv", None, False),
        ("microsoft_forms.xlsx", None, False),
        ("qualtrics_timing.csv", KEY, True),
        ("examsoft_snapshot.csv", KEY, True),
        ("winsteps_control.txt", None, False),
        ("answers.jsonlines", None, False),
    ],
)
def test_one_study_in_every_layout(shared_data, name, key, timed):
    data = read(shared_data / "misread" / name, key)
    assert data.status.shape == (80, 16)
    assert (data.right.sum(), data.omitted.sum(), data.not_reached.sum()) == (669, 27, 105)
    assert data.not_reached.any(axis=1).sum() == 24
    assert (data.seconds is not None) == timed


def test_points_beside_the_text_of_each_answer(shared_data):
    data = read(shared_data / "misread/canvas_answers.csv")
    assert (data.status.shape, data.right.sum()) == ((180, 50), 6714)


def test_a_space_in_the_last_row(shared_data):
    assert len(read(shared_data / "misread/space_in_last_row.xlsx").ids) == 200
