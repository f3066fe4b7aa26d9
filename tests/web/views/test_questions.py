"""The page asks what the file cannot say, and shows only the controls that the file calls for."""

from dataclasses import replace

import pytest

from speeddash.simulation.clock import simulate
from speeddash.web.views.answer import tabs
from tests.web.views.screens import Screen

ORDER = "Did everyone see the items in this order"


@pytest.fixture(scope="module")
def ample():
    return replace(simulate(examinees=400, items=20).responses(), order="assumed")


@pytest.mark.parametrize("place", [{}, {"view": "plan"}, {"slide": 3}])
def test_no_meets_is_shown_on_an_order_that_was_only_assumed(ample, place):
    asked = Screen(ample, place, early=60, last=90)
    assert ORDER in asked.text
    assert "meets" not in asked.text.lower()


def test_the_order_is_not_asked_for_once_known_nor_for_a_limit_that_fails(ample, tight):
    assert "Meets" in Screen(replace(ample, order="known"), early=60, last=90).card("verdict")
    assert "Fails" in Screen(replace(tight, order="assumed"), model="irt").card("verdict")


def test_the_limit_at_which_times_pile_up_is_proposed_and_not_assumed(timed):
    asked = Screen(timed)
    assert "Was that the limit?" in asked.text
    assert asked.page.settings.minutes is None
    confirmed = asked.press("Yes, 15 minutes")
    assert confirmed.page.settings.minutes == 15
    for answered in (confirmed, asked.press("I do not know"), asked.set("Minutes allowed", 16)):
        assert "Was that the limit?" not in answered.text


def test_a_plain_file_has_no_controls_for_times_or_sections(tight, timed):
    plain = Screen(tight, model="irt")
    assert "time" not in tabs(plain.page) and "time" in tabs(Screen(timed).page)
    assert not plain.has("Section") and "time limit?" not in plain.text


def test_each_section_has_its_own_minutes_row_and_plan(sectioned):
    screen = Screen(sectioned).press("Yes, 13 minutes").set("Minutes for Maths", 40)
    assert screen.page.settings.section_minutes == (("Maths", 40), ("Reading", 13))
    assert "Maths" in screen.card("verdict") and "Reading" in screen.card("verdict")
    assert screen.value("Section") == "Reading", "the section that fails is looked at first"

    plan = Screen(sectioned, screen.parameters, view="plan")
    moved = plan.set("Minutes for Maths", 35).set("Minutes for Reading", 15)
    assert moved.page.display.section_minutes == (("Maths", 35), ("Reading", 15))
    assert "With 50 minutes in all" in moved.card("plan-sections")
    assert moved.press("Reset").card("plan-sections") == plan.card("plan-sections")


def test_with_times_a_plan_leaves_out_items_by_name(timed):
    plan = Screen(timed, minutes=15, view="plan")
    assert plan.page.settings.model == "timed"
    shorter = plan.set("Leave out", ["Q3", "Q9"])
    assert shorter.page.display.dropped == ("Q3", "Q9")
    assert "for 14 items" in shorter.card("plan")
    assert shorter.card("plan") != plan.card("plan")
