"""Plain files that resemble a structure, and are not one."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from speeddash import read
from tests.reading.exports.sitting import KEY, TOPICS, check, long, sitting


@pytest.mark.parametrize("name", ["Maths/{}", "{}/20", "Question {} (out of 20)"])
def test_a_number_in_the_heading_that_nobody_earns(scores, truth, saved, name):
    scores.columns = ["id", *(name.format(n + 1) for n in range(20))]
    assert_array_equal(read(saved(scores)).scored, truth)


@pytest.mark.parametrize("names", [("{} score", "{} time"), ("{} /5",)])
def test_summaries_of_parts_beside_the_items(letters, key, truth, saved, names):
    for index, topic in enumerate(TOPICS[:4]):
        values = truth[:, 5 * index : 5 * index + 5].sum(axis=1), np.arange(200) + 200
        letters = letters.assign(
            **{n.format(topic): v for n, v in zip(names, values, strict=False)}
        )
    assert_array_equal(read(saved(letters), key).scored, truth)


def test_an_empty_column_after_each_item(truth, saved):
    cells = np.full((200, 16), np.nan)
    cells[:, ::2] = truth[:, :8]
    frame = pd.DataFrame(cells, columns=[name for topic in TOPICS for name in (topic, "")])
    assert_allclose(read(saved(frame)).scored, truth[:, :8])


def test_durations_beside_an_activity_are_no_log(saved):
    def rows(a):
        return [{"activity": "Quiz 1", "item": a.position, "response": a.letter, "time": a.seconds}]

    people = sitting()
    check(read(saved(long(people, rows)), KEY), people, timed=True, worth=False)
