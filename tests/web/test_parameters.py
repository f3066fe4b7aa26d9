"""What an address means."""

import numpy as np
import pytest

import speeddash
from speeddash.examples import EXAMPLES
from speeddash.findings.verdict.headline import headline
from speeddash.review.verdict import Tolerance
from speeddash.web.state.address import Address
from speeddash.web.state.parameters import (
    display_from,
    parse_options,
    parse_passages,
    passage_ranges,
    settings_from,
    usual_settings,
)


@pytest.fixture(scope="module")
def data():
    return speeddash.read(EXAMPLES["three-limits"].frame())


def settings(data, search):
    address = Address.parse(search)
    return settings_from(address, data, usual_settings(address, data, None))


def test_an_address_keeps_any_text():
    labels = ("a&b=c", "50 min · 48 items", "100%+", "#1?")
    assert Address.parse(Address({}).changed(hide=labels).search).all("hide") == labels


def test_the_time_limits_are_compared_unless_the_address_says_otherwise(data):
    assert settings(data, "").by == ("limit",)
    assert settings(data, Address({}).changed(by=[]).search).by == ()
    assert settings(data, "?by=form&by=gone&by=form&by=limit").by == ("form", "limit")


def test_another_models_settings_change_nothing(data):
    assert settings(data, "?alpha=2&estimator=ml&constraint=beta&window=9") == settings(data, "")
    published = settings(data, "?model=hybrid-1995&constraint=beta&window=9")
    assert (published.constraints, published.window) == (("beta",), 9)
    timed = settings(data, "?model=time-limit&alpha=2&estimator=ml&passages=oops")
    assert (timed.alpha, timed.estimator, timed.passages) == (2, "ml", None)


def test_a_groups_own_minutes_join_those_known(data):
    assert settings(data, "?minutes:55+min=57").minutes == (50, 57, 60)
    assert settings(data, "?minutes=45&minutes:55+min=57").minutes == (45, 57, 45)


def test_nonsense_in_the_address_falls_back_on_the_defaults(data):
    address = Address.parse("?early=nan&last=x&row=99999&axis=z&cut=inf&plan_items=")
    assert display_from(address, data) == display_from(Address({}), data)
    assert display_from(Address.parse("?early=-3&last=250"), data).tolerance == Tolerance(0, 1)


def test_passages_survive_the_trip_through_text():
    rng = np.random.default_rng(0)
    for _ in range(50):
        lengths = (*rng.integers(1, 5, size=6).tolist(), 2, 1)
        assert parse_passages(passage_ranges(lengths), sum(lengths)) == lengths
    assert parse_passages(" 6 to 7; 2\u20134, ", 8) == (1, 3, 1, 2, 1)
    assert parse_passages("", 8) is None


@pytest.mark.parametrize("text", ["1-4, 4-6", "0-3", "5-9", "4-2", "8, 8, 10", "first"])
def test_ranges_that_are_no_passages_are_refused(text):
    with pytest.raises(speeddash.InputError, match="does not mark a passage"):
        parse_passages(text, 8)


def test_options():
    assert [parse_options(text) for text in ("", "4", "4, 4 0")] == [None, 4, (4, 4, 0)]
    with pytest.raises(speeddash.InputError, match="whole number"):
        parse_options("4.5")


def test_limits_named_within_longer_labels_are_compared_and_never_averaged_in_silence():
    table = EXAMPLES["not-speeded"].frame().iloc[::5].rename(columns={"limit": "arm"})
    data = speeddash.read(table.assign(arm="Spring sitting, " + table["arm"]))
    assert settings(data, "").by == ("arm",)
    pooled = headline(speeddash.analyze(data, "irt"), Tolerance())
    assert "average of the limits" in pooled
    assert pooled.endswith("Compare by “arm” to judge each limit.")
    assert "Compare by" not in headline(speeddash.analyze(data, "irt", by="arm"), Tolerance())
