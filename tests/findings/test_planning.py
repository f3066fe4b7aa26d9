"""Planning from times."""

import numpy as np
import pytest

import speeddash
from speeddash.findings.display import Display
from speeddash.findings.views import VIEWS, everything
from speeddash.review.planner import plan
from speeddash.review.verdict import MEETS, verdicts
from speeddash.simulation.clock import Group, simulate, simulate_sections


@pytest.fixture(scope="module")
def timed():
    sitting = simulate(short=0.35, groups=(Group("North"), Group("South", speed=-0.2)))
    return speeddash.analyze(sitting.responses(times=True), minutes=sitting.minutes), sitting


def planned(review, **display):
    return {one.key: one for one in VIEWS["plan"](review, Display(**display))}


def test_any_limit_is_projected_and_the_tested_one_keeps_its_verdict(timed):
    review, sitting = timed
    assert plan(review).chosen.checks == verdicts(review)[0].checks
    for factor in (0.5, 0.85, 1.15, 3):
        limit = factor * sitting.minutes
        last = plan(review, limit).chosen.checks[-1]
        assert last.affected == pytest.approx(sitting.under(limit).affected()[-1], abs=0.04)
    enough = sitting.under(plan(review).shortest).affected()
    assert enough[29] <= 0.05 and 0.05 < enough[-1] <= 0.2


def test_the_minutes_needed_by_each_subgroup_stand_beside_those_used(timed):
    review, sitting = timed
    table = planned(review)["time-needed"].table.set_index("Who")
    need = sitting.people.need.sum(axis=1) / 60
    for group in ("North", "South"):
        row, own = table.loc[f"group: {group}"], need[review.data.columns["group"] == group]
        for share in (0.8, 0.9, 0.95):
            assert row[f"Minutes that {share:.0%} need"] == pytest.approx(
                np.quantile(own, share), rel=0.06
            )
        assert row["Minutes within which 95% stopped"] == round(sitting.minutes)
    assert "half stopped within" in planned(review)["plan"].detail


def test_dropping_named_items_saves_their_minutes(timed):
    review, sitting = timed
    found, need = planned(review, dropped=("Q2", "Q3", "Q9")), sitting.people.need
    minutes = need[:, [1, 2, 8]].mean(axis=0) / 60
    assert found["minutes-saved"].table["Minutes"].tolist() == pytest.approx(minutes, rel=0.1)
    assert "for 37 items" in found["plan"].sentence
    short = np.delete(need, [1, 2, 8], axis=1).sum(axis=1) > 60 * sitting.minutes
    chosen = plan(review, dropped=["Q2", "Q3", "Q9"]).chosen
    assert chosen.checks[-1].affected == pytest.approx(short.mean(), abs=0.04)
    with pytest.raises(speeddash.InputError, match="no item 'Q99'"):
        plan(review, dropped=["Q99"])


def test_minutes_can_move_from_a_section_that_has_some_to_spare():
    battery = simulate_sections({"Reading": {"short": 0.4}, "Maths": {}}, examinees=500, items=20)
    review = speeddash.analyze(battery.responses(times=True), minutes=battery.minutes)
    assert "“Maths” can spare" in VIEWS["verdict"](review, Display())[0].detail
    table = planned(review)["plan-sections"].table
    least = tuple(zip(table["Section"], table["Shortest that is enough"], strict=True))
    moved = planned(review, section_minutes=least)["plan-sections"]
    assert set(moved.table["Outcome"]) == {MEETS}
    assert moved.table["Minutes planned"].sum() < sum(battery.minutes.values())


def test_times_alone_give_an_upper_limit_and_claim_no_guessing():
    sitting = simulate(examinees=400, short=0.26)
    data = speeddash.read(sitting.frame(time_used=True).filter(regex="^[^Q]"))
    found = everything(speeddash.analyze(data, minutes=sitting.minutes), Display())
    assert list(found) == ["verdict", "time", "plan", "technical"]
    (verdict,) = found["verdict"]
    assert verdict.sentence.startswith("Times alone cannot tell")
    assert "at most" in found["plan"][0].sentence
