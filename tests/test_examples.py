from functools import cache

import pytest

from speeddash.examples import EXAMPLES
from speeddash.findings.display import Display
from speeddash.findings.views import VIEWS
from speeddash.review.analysis import analyze, reviewed
from speeddash.review.verdict import verdicts
from speeddash.storage.store import Store


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """As the start page opens them: from their files, without a question."""
    store = Store(tmp_path_factory.mktemp("examples"))
    return cache(lambda key: store.responses(store.open_example(key)))


def outcomes(review):
    return [one.outcome for one in verdicts(review)]


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_example_says_that_it_is_simulated_and_reads_without_a_warning(opened, key):
    assert "simulat" in EXAMPLES[key].description.lower()
    assert not [note.text for note in opened(key).notes if note.warning]


def test_the_limits_of_the_first_example_differ_in_verdict(opened):
    key, example = next(iter(EXAMPLES.items()))
    assert outcomes(reviewed(opened(key), example.settings)) == ["fails", "fails", "meets"]


def test_the_clock_clears_a_limit_that_the_answers_could_not(opened):
    data = opened("with-times")
    assert outcomes(reviewed(data, EXAMPLES["with-times"].settings)) == ["meets"]
    assert outcomes(analyze(data, "hybrid", options=4)) != ["meets"]


def test_one_of_the_sections_fails(opened):
    review = reviewed(opened("sections"), EXAMPLES["sections"].settings)
    assert outcomes(review) == ["fails", "meets", "meets"]


def test_the_shuffled_example_sets_items_early_against_late(opened):
    review = reviewed(opened("shuffled"), EXAMPLES["shuffled"].settings, intervals=False)
    assert "lower in the last quarter" in VIEWS["items"](review, Display())[0].sentence
