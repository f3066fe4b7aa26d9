import io
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from speeddash.reading import Question
from speeddash.storage import codec


@dataclass(frozen=True)
class Toy:
    """The result of a method that speeddash has never heard of."""

    shares: np.ndarray
    more: dict

    def __post_init__(self):
        made.append(self)


@dataclass
class Changeable:
    value: int


made = []


def there_and_back(value):
    codec.dump(value, file := io.BytesIO())
    return codec.load(io.BytesIO(file.getvalue()))


def test_any_frozen_dataclass_comes_back_and_none_of_its_code_runs():
    more = {1: [None, "array"], ("a", 2): (np.float32(0.5), float("inf")), "": ()}
    sent = Toy(np.eye(2, dtype=np.float32), more)
    (got,) = there_and_back((sent,))
    assert type(got) is Toy and got.more == more
    np.testing.assert_array_equal(got.shares, sent.shares, strict=True)
    assert len(made) == 1


@pytest.mark.parametrize("columns", [[], [0], [0, 1, 2, 0]])
def test_a_table_keeps_its_names_its_rows_and_its_types(columns):
    levels = pd.Categorical(["60", None, "9"], ["9", "60"])
    frame = pd.DataFrame({"id": ["007", "", "None"], "limit": levels, 3: [True, False, True]})
    frame = frame.iloc[:, columns]
    pd.testing.assert_frame_equal(there_and_back(frame), frame, check_column_type=False)


def test_a_question_keeps_its_answers():
    sent = Question("Which?", "Say so.", {"This": {"order": "known"}})
    got = there_and_back(sent)
    assert (type(got), str(got), vars(got)) == (Question, str(sent), vars(sent))


@pytest.mark.parametrize("foreign", [np.array([object()]), Changeable(1), {1}])
def test_anything_else_is_refused_when_it_is_stored(foreign):
    with pytest.raises((ValueError, TypeError)):
        codec.dump(foreign, io.BytesIO())
