"""One small sitting, to be written out in each structure and read back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

TOPICS = ["rivers", "metals", "verbs", "planets", "fractions", "cells", "maps", "tides"]
OPTIONS = ["None", "9", "a birch, or an elm", "the cedar"]
"""Two of them look like codes for no answer."""


@dataclass(frozen=True)
class Answer:
    id: str
    item: int
    position: int
    option: int | None
    key: int
    worth: int
    seconds: int
    reached: bool

    @property
    def question(self):
        return f"What is the total score of {TOPICS[self.item]}?"

    @property
    def text(self):
        return "" if self.option is None else OPTIONS[self.option]

    @property
    def letter(self):
        return "" if self.option is None else "ABCD"[self.option]

    @property
    def points(self):
        return self.worth * (self.option == self.key)


KEY = "BDACCABD"


def sitting(shuffled=False, examinees=60):
    """For each examinee, their answers in the order of testing."""
    rng, people = np.random.default_rng(3), []
    for person in range(examinees):
        order = rng.permutation(len(TOPICS)).tolist() if shuffled else range(len(TOPICS))
        last, able = int(rng.choice([5, 6, 7, 8, 8, 8])), rng.uniform(0.3, 0.9)
        people.append([])
        for position, item in enumerate(order, 1):
            key = "ABCD".index(KEY[item])
            option = key if rng.random() < able else int(rng.integers(4))
            blank = position > last or (1 < position < last and rng.random() < 0.08)
            facts = (key, 1 + item % 2, int(rng.integers(20, 90)), position <= last)
            people[-1].append(
                Answer(f"u{person:03}", item, position, None if blank else option, *facts)
            )
    return people


def wide(people, cells, header=None):
    """CSV text with a row for each examinee. `cells` gives an answer's headings and cells."""
    rows = [[("Username", own[0].id), *(c for a in own for c in cells(a))] for own in people]
    frame = pd.DataFrame([[cell for _, cell in row] for row in rows], dtype=object)
    return frame.to_csv(index=False, header=header or [name for name, _ in rows[0]])


def long(people, rows):
    """CSV text with the `rows` of each answer."""
    every = [{"Username": a.id} | row for own in people for a in own for row in rows(a)]
    return pd.DataFrame(every, dtype=object).to_csv(index=False)


def check(data, people, timed=False, worth=True):
    """Position by position, the same points, blanks and seconds."""

    def truth(fact):
        return np.array([list(map(fact, own)) for own in people], dtype=float)

    assert list(data.ids) == [own[0].id for own in people]
    assert_allclose(data.answered, truth(lambda a: a.option is not None))
    assert_allclose(data.not_reached, truth(lambda a: not a.reached))
    earned = truth(lambda a: a.points if worth else bool(a.points))
    assert_allclose(data.credit * data.placed(data.step), earned)
    if timed:
        assert_allclose(data.time[data.answered], truth(lambda a: a.seconds)[data.answered], 1e-4)
