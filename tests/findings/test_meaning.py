"""The findings on the verdict, its cost and who bears it."""

from dataclasses import replace

import numpy as np
import pytest
from plotly.graph_objects import Figure

import speeddash
from benchmarks import scenarios
from benchmarks.subgroups import SCENARIOS, study
from speeddash.findings.display import Display
from speeddash.findings.scores.cost import anchors, cost
from speeddash.findings.verdict.conditions import verdict
from speeddash.findings.who.subgroups import subgroups

ASKED = Display(cut_score=24, subgroup="language")


@pytest.fixture(scope="module")
def speeded():
    return study(0, replace(SCENARIOS["slower"], blank=0.3, conditions=3))[0]


def findings(review, display=ASKED):
    parts = (verdict, cost, anchors, subgroups)
    return {finding.key: finding for part in parts for finding in part(review, display)}


@pytest.mark.parametrize("display", [ASKED, replace(ASKED, by=(), large=True, dark=True)])
def test_every_chart_is_valid_and_every_sentence_fits_a_slide(speeded, display):
    found = findings(speeded, display)
    assert {"verdict", "points-lost", "passes-lost", "anchors", "subgroups"} <= set(found)
    for finding in found.values():
        assert len(finding.sentence) <= 220
        assert "nan" not in finding.sentence
        assert len(finding.formatted())
        assert finding.figure is None or Figure(finding.figure().to_dict()).data


def test_a_speeded_test(speeded):
    found = findings(speeded)
    assert "not scores to report" in found["points-lost"].sentence
    assert "programme's choice" in found["verdict"].method
    assert "unfit as anchors" in found["anchors"].sentence
    assert found["subgroups"].sentence.startswith("“other” ran out of time more often")


def test_no_loss_is_claimed_where_nobody_is_shown_to_be_hurried():
    found = findings(scenarios.review(0, scenarios.ORDERED))
    assert "No loss is shown" in found["points-lost"].sentence
    assert "No loss is shown" in found["passes-lost"].sentence
    assert found["anchors"].sentence.startswith("No item")


@pytest.mark.parametrize(("model", "words"), [("irt", "not counted"), ("hybrid-1995", "mistake")])
def test_a_cost_says_what_its_model_cannot_see(speeded, model, words):
    review = speeddash.analyze(speeded.data, model, intervals=False)
    assert words in findings(review)["points-lost"].sentence


def test_hiding_a_group_changes_the_tables_but_not_the_verdict(speeded):
    all_shown, hidden = findings(speeded), findings(speeded, replace(ASKED, hidden=("A",)))
    assert hidden["verdict"].sentence == all_shown["verdict"].sentence
    for key in ("verdict", "points-lost", "passes-lost", "subgroups"):
        assert "A" in all_shown[key].table["Condition"].tolist()
        assert "A" not in hidden[key].table["Condition"].tolist()


def test_a_bad_cut_score_leaves_the_other_findings(speeded):
    found = findings(speeded, replace(ASKED, cut_score=99))
    assert "from 1 to 40" in found["passes-lost"].sentence
    assert len(found["points-lost"].table) == 3


def test_a_fit_that_did_not_converge_concludes_nothing(speeded):
    stuck = replace(speeded.estimates, fit=replace(speeded.scale.corrected, converged=False))
    found = findings(replace(speeded, estimates=stuck))
    assert set(found) == {"verdict", "subgroups"}
    assert all("did not converge" in finding.sentence for finding in found.values())


def test_a_hidden_cell_shows_no_figure(speeded):
    columns = speeded.data.columns.copy()
    columns["language"] = columns["language"].cat.add_categories("rare")
    columns.loc[np.arange(7), "language"] = "rare"
    review = replace(speeded, data=replace(speeded.data, columns=columns))
    finding = findings(review, replace(ASKED, by=()))["subgroups"]
    row = finding.formatted().set_index("Subgroup").loc["rare"]
    assert set(row) == {"all", "under 10", ""}
    assert "1 cell under 10 hidden" in finding.sentence
