import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

import speeddash
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.views import VIEWS, everything
from speeddash.findings.who.ability import group_ability
from speeddash.findings.words import percent
from speeddash.methods.registry import METHODS
from speeddash.simulation.hybrid import draw_items, gradual, simulate
from tests.reviews import LONG, SHORT, speeded, unhurried

ASKED = Display(ability_range=(0, 4), examinee=10, cut_score=15, subgroup="site")
SLIDES = Display(by=(), axis="share", contours=True, ridge=True, dark=True, large=True)


def findings(review, display=ASKED):
    found = [finding for view in VIEWS.values() for finding in view(review, display)]
    assert len({finding.key for finding in found}) == len(found)
    return {finding.key: finding for finding in found}


def check(review, display):
    for finding in findings(review, display).values():
        assert re.fullmatch(r"[a-z-]{1,31}", finding.key)
        assert not re.search(r"\b(nan|None(?! of)|inf)\b", finding.sentence), finding.sentence
        assert finding.sentence.endswith(".") and finding.method
        assert set(finding.shares) <= set(finding.table) or finding.table.empty
        assert "secret" not in finding.formatted().to_csv()
        if finding.figure:
            drawn = json.dumps(json.loads(Figure(finding.figure().to_dict()).to_json()))
            assert "a<b" not in drawn and "</script>" not in drawn and "secret" not in drawn


@pytest.mark.parametrize("intervals", [True, False])
@pytest.mark.parametrize("model", METHODS)
def test_every_model_gives_sound_findings_with_and_without_intervals(model, intervals):
    check(speeded(model, intervals=intervals), ASKED if intervals else SLIDES)


@pytest.mark.parametrize("model", ["hybrid", "irt"])
def test_a_tiny_study_with_items_and_examinees_set_aside(model):
    rng = np.random.default_rng(0)
    table = simulate(rng, 60, draw_items(rng, 12), gradual(12, 0.5), blank=0.5).frame()
    table.iloc[:, 0], table.iloc[10] = 1.0, np.nan
    data = speeddash.read(table.assign(site=["alone", *["rest"] * 59]))
    review = speeddash.analyze(data, model, "site")
    check(review, ASKED)
    check(review, Display(hidden=("rest",), ability_range=(9, 10), examinee=999))


def test_text_on_slides_is_20_px_or_more():
    for finding in findings(speeded(), replace(ASKED, large=True)).values():
        if finding.slide and finding.figure:
            sizes = re.findall(r'font":\{[^{}]*"size":([\d.]+)', finding.figure().to_json())
            assert min(map(float, sizes)) >= 20


def test_the_findings_recover_what_was_simulated():
    found = findings(speeded())
    assert found["differences"].sentence.startswith(f"More ran out of time in “{SHORT}” than in")
    assert found["switching-test"].sentence.startswith("Yes")
    assert "items look harder" in found["difficulty"].sentence
    assert 20 <= int(re.search(r"after item (\d+)", found["surface"].sentence)[1]) <= 26
    for row in speeded().curve.query("position == 30").itertuples():
        assert f"{percent(row.affected_low)} to {percent(row.affected_high)}) in “{row.group}”" in (
            found["curves"].sentence
        )


@pytest.mark.parametrize("model", ["hybrid", "hybrid-1995"])
def test_nothing_is_claimed_of_a_test_that_was_not_speeded(model):
    found = findings(unhurried(model))
    for key in ("curves", "surface", "switching-test", "ability"):
        assert found[key].sentence.startswith("There is no clear sign")
    assert "look harder" not in found["difficulty"].sentence


def test_groups_are_said_to_differ_in_ability_only_when_a_trusted_test_says_so():
    def sentence(review, p):
        tested = replace(review, uncertainty=replace(review.uncertainty, ability_p_value=p))
        return group_ability(tested, Display())[0].sentence

    assert "differed in ability from the start" in sentence(unhurried(), 0.01)
    assert "no clear difference" in sentence(unhurried(), 0.2)
    assert "differ" not in sentence(unhurried("hybrid-1995"), 0.01)


def test_the_published_model_is_drawn_with_its_false_alarms():
    curves = findings(unhurried("hybrid-1995"))["curves"]
    assert "False alarm" in [trace.name for trace in curves.figure().data]
    assert "where nobody guessed" in curves.sentence
    assert "False alarm" not in set(findings(unhurried())["curves"].table["Group"])


def test_estimates_without_intervals_or_convergence_say_so():
    early = findings(speeded(intervals=False))
    assert "without intervals" in early["curves"].sentence
    for doubtful in (early, findings(speeded("hybrid-1995"))):
        assert doubtful["differences"].sentence.startswith("The largest estimated gap")
    review = speeded()
    estimates = replace(review.estimates, fit=replace(review.scale.corrected, converged=False))
    stuck = findings(replace(review, estimates=estimates))
    for key in ("curves", "differences", "surface", "difficulty", "ability", "convergence"):
        assert "did not converge" in stuck[key].sentence


def test_the_ridge_is_left_out_and_its_size_is_stated():
    review = speeded()
    without = findings(review, Display(by=()))["surface"]
    whole = findings(review, Display(by=(), ridge=True))["surface"]
    out = review.persons["p_switched"].mean()
    assert np.sum(without.figure().data[0].z) == pytest.approx(out, abs=0.01)
    assert np.sum(whole.figure().data[0].z) == pytest.approx(1, abs=0.02)
    assert f"{percent(1 - out)} who worked to the end are left out" in without.sentence
    assert without.table["All abilities"].sum() == pytest.approx(1, abs=1e-4)


def test_a_range_of_all_abilities_gives_the_whole_curve():
    found = findings(speeded(), Display(ability_range=(-99, 99)))
    np.testing.assert_allclose(
        found["ability-range"].table["Out of time"], found["curves"].table["Out of time"], atol=1e-4
    )


def test_one_examinee_is_shown_on_request_and_never_in_a_report():
    chance = percent(speeded().persons["p_switched"][10])
    assert f"“secret10” has an estimated {chance}" in findings(speeded())["examinee"].sentence
    assert "examinee" not in [finding.key for finding in everything(speeded(), ASKED)["who"]]


def test_a_group_keeps_its_colour_when_others_are_hidden_or_pooled():
    review = speeded(by=("limit", "site"), intervals=False)

    def colors(**choices):
        lines = findings(review, Display(**choices))["curves"].figure().data
        return {trace.name: trace.line.color for trace in lines if trace.name}

    apart, pooled = colors(), colors(by=("limit",))
    assert all(color == pooled[name.split(" · ")[0]] for name, color in apart.items())
    assert colors(by=("limit",), hidden=(SHORT,)) == dict([*pooled.items()][1:])
    assert not set(colors(by=("site",)).values()) & set(pooled.values())
    assert list(Display(by=("limit",), hidden=(SHORT, LONG)).shown(review)) == [SHORT, LONG]


def test_forms_of_different_lengths_are_aligned_by_share():
    rng = np.random.default_rng(1)
    items = draw_items(rng, 30)
    forms = [simulate(rng, 100, items[:, :n]).frame().assign(form=f"F{n}") for n in (24, 30)]
    review = speeddash.analyze(speeddash.read(pd.concat(forms)), "irt", intervals=False)
    by_share, by_position = (
        findings(review, Display(axis=axis))["curves"].figure() for axis in (None, "position")
    )
    assert by_share.layout.xaxis.title.text == "Share of the test"
    assert "Tolerance" in by_share.to_json() and "Tolerance" not in by_position.to_json()


def test_cells_as_text():
    columns = {"n": [1200], "share": [0.123], "x": [-1e-5], "p": [1e-9], "ok": [True], "no": np.nan}
    finding = Finding("key", "", "", pd.DataFrame(columns), "", shares=("share",))
    assert list(finding.formatted().iloc[0]) == ["1,200", "12.3%", "0.000", "< 0.001", "yes", ""]


def test_rounding_never_claims_none_or_all():
    shares = [0, 0.0001, 0.004, 0.25, 0.996, 0.9999, 1]
    said = ["0%", "under 0.1%", "0.4%", "25%", "99.6%", "over 99.9%", "100%"]
    assert list(map(percent, shares)) == said
