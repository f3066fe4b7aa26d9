from dataclasses import replace

import numpy as np
import pytest

from speeddash import InputError
from speeddash.conditions.groups import form_groups
from speeddash.conditions.minutes import column_of_limits, group_minutes, parse_minutes
from speeddash.settings import Settings
from tests.timed import responses


@pytest.mark.parametrize(
    ("label", "minutes"),
    [
        ("50 min", 50),
        (" 50Min ", 50),
        ("50-minute group", 50),
        ("limit_50_mins", 50),
        ("52,5 Minuten", 52.5),
        ("Form 2, 48 items, 55 minutes", 55),
        ("1 h 30 min", 90),
        ("1h30min", 90),
        ("1.5 hours", 90),
        ("1 hour and 15 minutes", 75),
        ("90 sec", 1.5),
        ("a<b, 50 min", 50),
        ("< 50 min", None),
        *((label, None) for label in ("50", "untimed", "3 minors", "0 min", "-5 min", "1h30")),
        *((label, None) for label in ("50-60 min", "50 min + 25%", "50 min / 60 min", "1:30 h")),
    ],
)
def test_a_label_gives_its_one_duration(label, minutes):
    assert parse_minutes(label) == minutes


def limits(by=(), minutes=None, column=None, **columns):
    data = replace(responses(np.ones((4, 3)), **columns), limit_column=column)
    return group_minutes(data, Settings(by=by, minutes=minutes), form_groups(data, by)).tolist()


def test_minutes_come_from_a_number_a_column_or_labels():
    site, allowed = list("aabb"), ["25", "25.0", "40", "40 min"]
    assert limits(("site",), 30, site=site) == [30, 30]
    assert limits(("site",), (25, 40), site=site) == [25, 40]
    assert limits(("site",), "allowed", site=site, allowed=allowed) == [25, 40]
    assert limits(("site",), column="allowed", site=site, allowed=allowed) == [25, 40]
    assert limits(("site", "arm"), site=site, arm=["25 min"] * 2 + ["40 min"] * 2) == [25, 40]
    assert limits(("Time limit",), **{"Time limit": ["25", "25", "40", "40"]}) == [25, 40]


def test_what_is_not_one_known_limit_is_unknown():
    assert np.isnan(limits(("grade",), grade=["10", "10", "11", "11"])).all()
    assert np.isnan(limits(("limit",), limit=["1", "1", "2", "2"])).all()
    assert np.isnan(limits((), "allowed", allowed=["25", "25", "40", "40"])).all()
    known, unknown = limits(("arm",), arm=["25 min", "25 min", "untimed", "untimed"])
    assert known == 25
    assert np.isnan(unknown)


@pytest.mark.parametrize(
    ("minutes", "message"),
    [
        (0, "above zero"),
        (np.inf, "above zero"),
        ((25, 40), "2 time limits for 1"),
        ("time", "no column 'time'.*'allowed'"),
        ("allowed", "row 3.*'soon'"),
    ],
)
def test_bad_minutes_say_what_and_where(minutes, message):
    with pytest.raises(InputError, match=message):
        limits((), minutes, allowed=["25", "25", "soon", "40"])


@pytest.mark.parametrize(
    ("labels", "found"),
    [
        (["Standard, 50 minutes", "Extended, 75 minutes"], "arm"),
        (["50 min", "untimed"], "arm"),
        (["Form A, 50 min", "Form B, 50 min"], None),
        (["10", "11"], None),
    ],
)
def test_a_column_of_limits_is_known_by_its_labels(labels, found):
    data = responses(np.ones((4, 3)), site=list("aabb"), arm=labels * 2)
    assert column_of_limits(data) == found
