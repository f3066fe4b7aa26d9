"""What an address means."""

import numpy as np
import pytest

import speeddash
from speeddash.review.verdict import Tolerance
from speeddash.simulation.clock import simulate
from speeddash.web.state.address import Address
from speeddash.web.state.parameters import display_from, settings_from, usual_settings
from speeddash.web.state.typed import (
    cuts_text,
    parse_cuts,
    parse_options,
    parse_passages,
    parse_scale,
    passage_ranges,
    scale_text,
)


def table():
    frame = simulate(examinees=90, items=12).frame().filter(regex="^Q")
    limits, forms = np.repeat(["50 min", "55 min", "60 min"], 30), np.resize(["A", "B"], 90)
    return frame.assign(limit=limits, form=forms)


@pytest.fixture(scope="module")
def data():
    return speeddash.read(table())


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
    assert (published["constraints"], published["window"]) == (("beta",), 9)
    timed = settings(data, "?model=time-limit&alpha=2&estimator=ml&passages=oops")
    assert (timed["alpha"], timed["estimator"], timed.passages) == (2, "ml", None)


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


@pytest.mark.parametrize(
    ("text", "cuts"),
    [("30", (30,)), ("40,30", (30, 40)), ("42,5; 0,65", (0.65, 42.5)), ("60% .7", (0.6, 0.7))],
)
def test_cut_scores(text, cuts):
    assert parse_cuts(text) == parse_cuts(cuts_text(cuts)) == cuts


@pytest.mark.parametrize(
    "text",
    [
        "Raw\tScaled 0\t200 10\t350,5 20\t500",
        "raw,scale 0,200 10,350.5 20,500",
        "20=500; 10 = 350.5; 0=200",
    ],
)
def test_a_scale_is_read_as_it_is_pasted(text):
    scale = ((0, 200), (10, 350.5), (20, 500))
    assert parse_scale(text) == parse_scale(scale_text(scale)) == scale


@pytest.mark.parametrize(
    "text", ["0 200", "0 200 5", "0 200 0 300", "0 9 1 5 2 7", "A B", "1 A 2 B"]
)
def test_what_is_no_scale_is_refused(text):
    with pytest.raises(speeddash.InputError, match="not a raw-to-scale table"):
        parse_scale(text)


def test_limits_named_within_longer_labels_are_compared():
    frame = table().rename(columns={"limit": "arm"})
    data = speeddash.read(frame.assign(arm="Spring sitting, " + frame["arm"]))
    assert settings(data, "").by == ("arm",)
