from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

import speeddash
from speeddash.findings.display import Display
from speeddash.findings.time import PARTS
from speeddash.simulation.clock import MIXED, Group, simulate

KEYS = ["time-used", "score-by-time", "pace", "accuracy", "rapid", "item-time"]
GROUPS = (Group("A"), Group("B", speed=-0.2))


@cache
def sitting(**changes):
    return simulate(examinees=400, items=20, minutes=22, habits=MIXED, groups=GROUPS, **changes)


def reviewed(data, model="irt", minutes=22):
    site = pd.Categorical(np.resize(["North", "North", "South"], len(data.ids)))
    data = replace(data, columns=data.columns.assign(site=site))
    return speeddash.analyze(data, model, "group", minutes=minutes, intervals=False)


@cache
def timed(model="irt", **changes):
    return reviewed(sitting(**changes).responses(times=True), model)


def found(review, **choices):
    return {one.key: one for part in PARTS for one in part(review, Display(**choices))}


def column(finding, heading, group="A"):
    return finding.table.loc[finding.table["Group"] == group, heading].to_numpy(float)


@pytest.mark.parametrize("changes", [{}, {"weighted": True, "partial": 0.3}, {"shuffled": True}])
def test_the_figures_by_position_are_the_plain_ones(changes):
    data, findings = timed(**changes).data, found(timed(**changes), rapid_seconds=4)
    own = (data.columns["group"] == "A").to_numpy() & data.included
    answered, seconds = data.answered[own], np.nan_to_num(data.time[own], nan=1)
    weight = data.weight[own, None] * np.ones(20)
    credit = data.credit[own] / data.items["steps"].to_numpy()[data.item[own]]
    everyone = data.answered & data.included[:, None]
    mean = pd.Series(data.time[everyone]).groupby(data.item[everyone]).mean().to_numpy()
    tenth = seconds < mean[data.item[own]] / 10
    for key, heading, values, weights in [
        ("accuracy", "Correct", credit, weight * answered),
        ("rapid", "Under 4 seconds", answered & (seconds < 4), weight),
        ("rapid", "Under a tenth of the mean", answered & tenth, weight),
    ]:
        expected = np.average(values, axis=0, weights=weights)
        np.testing.assert_allclose(column(findings[key], heading), expected, atol=1e-5)
    typical = np.exp(np.average(np.log(seconds), axis=0, weights=weight * answered))
    np.testing.assert_allclose(column(findings["pace"], "Typical seconds"), typical, rtol=1e-4)


def test_time_used_is_set_against_the_limit():
    minutes = sitting().time_used[::2] / 60
    finding = found(timed())["time-used"]
    assert column(finding, "In the last 5%") == pytest.approx(np.mean(minutes >= 20.9))
    median = np.quantile(minutes, 0.5, method="inverted_cdf")
    assert column(finding, "Median minutes") == pytest.approx(median, rel=1e-5)
    assert f"{np.mean(sitting().time_used >= 60 * 20.9):.0%} worked into" in finding.sentence


@pytest.mark.parametrize("choices", [{}, {"subgroup": "site"}, {"by": (), "narrow": True}])
def test_every_finding_has_a_short_sentence_and_a_valid_chart(choices):
    findings = found(timed(), examinee=3, **choices)
    assert list(findings) == [*KEYS, "examinee-pace"]
    for key, finding in findings.items():
        assert len(finding.sentence.split()) <= 20 and "nan" not in finding.text
        assert Figure(finding.figure().to_dict()).data
        if "subgroup" in choices and key in KEYS[:-1]:
            assert set(finding.table["Subgroup"]) == {"North", "South"}


def test_hiding_a_group_is_the_same_as_leaving_it_out():
    data = sitting().responses(times=True)
    alone = found(
        reviewed(data.including((data.columns["group"] == "A").to_numpy())), rapid_seconds=4
    )
    for key, finding in found(timed(), hidden=("B",), rapid_seconds=4).items():
        assert finding.text == alone[key].text


def test_the_models_curve_stands_beside_the_rules_only_where_the_fit_has_one():
    heading, hybrid = "Model: guessed for lack of time", timed("hybrid")
    assert heading not in found(timed())["rapid"].table
    np.testing.assert_allclose(found(hybrid)["rapid"].table[heading], hybrid.curve["guessing"])


def test_total_times_alone_give_what_they_can_and_odd_ones_are_counted():
    data = sitting().responses(time_used=True)
    used = data.examinees["time_used"].to_numpy().copy()
    used[:4] = np.nan, 0, -5, 16 * 86_400
    review = reviewed(replace(data, examinees=data.examinees.assign(time_used=used)))
    findings = found(review, examinee=0)
    assert list(findings) == [*KEYS[:2], "examinee-pace"]
    assert "usable time: 3 examinees" in findings["time-used"].text
    assert "Over the limit, and counted in its last 5%: 1 examinee" in findings["time-used"].text
    assert findings["time-used"].figure().layout.xaxis.range[1] < 2 * 22
    assert "no usable time" in findings["examinee-pace"].sentence


def test_without_a_limit_nobody_is_said_to_be_near_it():
    finding = found(reviewed(sitting().responses(time_used=True), minutes=None))["time-used"]
    assert "5%" not in finding.text and "In the last 5%" not in finding.table


def test_a_group_without_times_leaves_the_others_whole():
    data = sitting().responses(times=True)
    data.time[1::2] = np.nan
    review = reviewed(data)
    assert all(one.figure().data for one in found(review).values())
    assert found(review, hidden=("A",)) == {}


def test_nothing_is_said_by_position_where_the_order_is_lost():
    findings = found(reviewed(replace(sitting().responses(times=True), order="lost")))
    assert not {"pace", "accuracy"} & set(findings)
    assert "quarter" not in findings["rapid"].sentence and findings["rapid"].figure is None


def test_a_slow_item_that_measures_nothing_is_named_first():
    data = sitting().responses(times=True)
    data.time[:, 4] *= 3
    data.credit[:, 4] = np.random.default_rng(0).integers(0, 2, 400) * data.answered[:, 4]
    finding = found(reviewed(data))["item-time"]
    assert finding.sentence.startswith("Items Q5,") and finding.table["Item"][0] == "Q5"


def test_time_between_items_is_counted_as_the_verdict_counts_it():
    whole = simulate(examinees=400, items=20, short=0.6)
    data = whole.responses(times=True)
    data = replace(data, time=np.maximum(data.time - 4, 0.1))
    review = speeddash.analyze(data, "irt", minutes=whole.minutes, intervals=False)
    finding = found(review)["time-used"]
    near = np.mean(whole.time_used >= 0.95 * 60 * whole.minutes)
    assert "between items" in finding.text
    assert finding.table["In the last 5%"][0] == pytest.approx(near, abs=0.1)


def test_a_file_of_nothing_but_times_says_nothing_of_items():
    data = speeddash.read(sitting().frame(time_used=True)[["id", "Duration (in seconds)"]])
    findings = found(speeddash.analyze(data, minutes=22, intervals=False), examinee=0)
    assert list(findings) == ["time-used", "examinee-pace"]
    assert not any("item" in one.text or "blank" in one.text for one in findings.values())


def test_a_file_without_times_has_no_time_view():
    assert found(reviewed(sitting().responses()), examinee=0) == {}
