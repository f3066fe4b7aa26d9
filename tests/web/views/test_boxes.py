"""A box shows the value in force."""

from dataclasses import replace

import pytest

from speeddash.review.cost import Cut
from tests.web.views.screens import Screen, text


def test_minutes_typed_for_groups_survive_another_column(tight):
    typed = Screen(tight, model="irt", by="site").set("Minutes for North", 30)
    assert typed.page.settings.minutes == (30, None)
    typed = typed.set("Minutes for South", 45)
    for by in (["site", "group"], ["group", "site"]):
        crossed = typed.set("Compare by", by)
        groups = crossed.page.review.groups
        expected = groups.levels["site"].map({"North": 30, "South": 45})
        assert crossed.page.settings.minutes == tuple(expected)
        assert crossed.value("Minutes for South") == "45"


def test_minutes_typed_for_groups_that_are_no_longer_compared_say_so(tight):
    typed = Screen(tight, model="irt", by="site").set("Minutes for North", 30)
    other = typed.set("Compare by", ["group"])
    assert other.page.settings.minutes is None
    assert "typed for “site” apply only when" in text(other.bar)
    assert other.set("Compare by", ["site"]).value("Minutes for North") == "30"


def test_one_limit_for_everyone_replaces_those_of_groups(tight):
    typed = Screen(tight, model="irt", by="site").set("Minutes for North", 30)
    common = typed.set("Time limit", 20)
    assert common.page.settings.minutes == 20
    assert common.value("Minutes for North") == "20"
    assert common.set("Minutes for South", 25).value("Time limit") == ""


@pytest.mark.parametrize(
    ("address", "label", "shown"),
    [
        ({"last": 250}, "Percent allowed at the last item", "100"),
        ({"early": "few"}, "Percent allowed at three quarters of the test", "5"),
        ({"view": "who", "ability_low": 1, "ability_high": -1}, "Lowest ability", "-1"),
        ({"view": "who", "ability_low": 1}, "Highest ability", "4"),
        ({"view": "scores", "cut": "9;60 %  7,5"}, "Cut scores", "60%, 7.5, 9"),
        ({"view": "scores", "cut": "many"}, "Cut scores", ""),
        ({"model": "hybrid-1995", "window": 0}, "Late switch points", "20"),
        ({"model": "time-limit", "alpha": -2}, "Scale parameter alpha", "1"),
    ],
)
def test_a_box_shows_what_the_address_came_to(tight, address, label, shown):
    assert Screen(tight, {"model": "hybrid"} | address).value(label) == shown


def test_cut_scores_can_be_several_and_differ_by_form(tight):
    screen = Screen(tight, model="hybrid", view="scores").set("Cut scores", "6, 10")
    assert screen.page.display.cuts == (Cut(6), Cut(10))
    screen = screen.set("Cut scores differ by", "site").set("Cut scores for South", "7")
    assert screen.page.display.cuts == (Cut(6), Cut(10), Cut(7, "South"))
    assert screen.set("Cut scores differ by", "").page.display.cuts == (Cut(6), Cut(10))


def test_what_cannot_be_read_is_refused_beneath_its_box(tight):
    screen = Screen(tight, model="hybrid", view="scores", cut="pass", scale="0 200 5")
    assert "“pass” is not a cut score" in screen.text
    assert "not a raw-to-scale table" in screen.text
    assert screen.page.display.cuts == screen.page.display.scale == ()


def test_an_id_that_occurs_twice_offers_both(tight):
    ids = list(tight.ids)
    ids[200] = ids[2]
    twice = replace(tight, examinees=tight.examinees.assign(id=ids))
    first, label = Screen(twice, model="hybrid", view="who", row=3), "This id occurs 2 times"
    assert [option["value"] for option in first.control(label).options] == ["3", "201"]
    second = first.set(label, "201")
    assert second.page.display.examinee == 200
    assert second.value("Examinee id") == ids[2]
    assert not Screen(twice, model="hybrid", view="who", row=4).has(label)
