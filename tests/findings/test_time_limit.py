"""The findings of the time-limit model, the traditional indices and the planner."""

import re

import numpy as np
import pytest
from plotly.graph_objects import Figure

import speeddash
from speeddash import InputError
from speeddash.findings.display import Display
from speeddash.findings.plan.choice import choice
from speeddash.findings.views import everything
from speeddash.review import speeds
from speeddash.simulation.hybrid import draw_items, gradual, simulate
from speeddash.simulation.time_limit import two_limits_frame
from tests.timed import responses, stopping


def findings(review, **display):
    return {
        one.key: one for view in everything(review, Display(**display)).values() for one in view
    }


@pytest.fixture(scope="module")
def review():
    return speeddash.analyze(speeddash.read(two_limits_frame(400)), "time-limit", by="limit")


@pytest.mark.parametrize("display", [{}, {"contours": True, "ridge": True, "large": True}])
def test_every_chart_is_valid_plotly(review, display):
    drawn = {key: one.figure() for key, one in findings(review, **display).items() if one.figure}
    assert set(drawn) >= {"surface", "speed-precision", "ranks", "mean-fluidity", "plan"}
    assert all(Figure(figure.to_dict()).data for figure in drawn.values())


def test_the_surface_states_the_finishers_whom_it_leaves_out(review):
    finishing = speeds.means(review, review.groups.pooled(()))["lower_bound"][0]
    assert findings(review)["surface"].detail.startswith(
        f"The {finishing:.0%} who finished are left"
    )


def test_ranks_show_whom_number_right_shortchanges(review):
    assert "“25 min” gain most" in findings(review)["ranks"].detail
    assert findings(review, hidden=("25 min",))["ranks"].table["Group"].tolist() == ["40 min"]


def test_the_plan_follows_the_sliders_within_reach(review):
    assert (
        "With 33 minutes for 50 items"
        in findings(review, plan_minutes=33, plan_items=50)["plan"].sentence
    )
    assert (
        "With 50 minutes for 75 items"
        in findings(review, plan_minutes=900, plan_items=900)["plan"].sentence
    )
    assert "from 25 and 40 minutes" in findings(review)["plan-basis"].detail


def test_one_slider_never_moves_the_other(review):
    display = Display(plan_minutes=20, plan_items=75)
    assert (choice(review, display).minutes, choice(review, display).items) == (20, 75)
    assert "too far" in findings(review, plan_minutes=20, plan_items=75)["plan"].detail


def test_guessers_explain_why_the_rule_passes_and_the_model_does_not():
    rng = np.random.default_rng(0)
    data = speeddash.read(simulate(rng, 800, draw_items(rng, 40), gradual(40, 0.5)).frame())
    found = findings(speeddash.analyze(data, options=5, minutes=45))
    assert re.match("The test passes.*review fails it.*blanks only", found["indices"].text)
    assert "assumes that examinees keep their pace" in found["plan-basis"].sentence
    assert "plan" not in findings(speeddash.analyze(data, "irt", intervals=False))


def test_tiny_studies_give_sentences_without_gaps():
    rng, written = np.random.default_rng(1), 0
    for trial in range(8):
        examinees = rng.integers(3, 25)
        scores = stopping(rng, rng.integers(1, 9, examinees), 8)
        data = responses(scores, limit=rng.choice(["5 min", "8 min", "9 min"], examinees))
        settings = {"by": "limit", "estimator": ["warm", "ml"][trial % 2], "intervals": trial % 3}
        try:
            review = speeddash.analyze(data, "time-limit", **settings)
        except InputError:
            continue
        for found in findings(review).values():
            written += 1
            assert not re.search(r"\b(nan|inf|None)\b(?! of)", found.sentence), found.sentence
            assert found.figure is None or found.figure().to_json(validate=False)
    assert written > 50


def test_a_near_miss_of_the_ets_rule_is_not_rounded_into_a_pass():
    scores = stopping(np.random.default_rng(2), np.repeat([10, 20], [16, 284]), 20)
    found = findings(speeddash.analyze(responses(scores), "irt", intervals=False))
    assert "fails the ETS rule: 94.7% reach" in found["indices"].sentence
