"""Every model that is registered reaches every view and slide, and says what it cannot serve."""

from dataclasses import replace

import pytest
from plotly.io.json import to_json_plotly

from speeddash.conditions.curves import Curves
from speeddash.methods.fit import Fit
from speeddash.methods.method import Method, Setting
from speeddash.methods.registry import METHODS
from speeddash.web.views.answer import tabs
from tests.web.views.screens import Screen, text

CHOICES = {"cut": 8, "row": 3, "ability_high": 0, "subgroup": "site"}


def inflated(sample, _estimates, _uncertainty):
    affected = (sample.not_reached * sample.settings["factor"]).clip(0, 1)
    return Fit(sample, Curves(sample.groups, sample.not_reached, affected, None))


@pytest.fixture
def toy(monkeypatch):
    method = Method(
        name="toy",
        label="Toy",
        hint="Multiplies the blanks.",
        title="Toy model",
        description="The share of blanks, times a factor.",
        estimate=lambda *_: (),
        quantify=lambda *_: (),
        fit=inflated,
        own=(Setting("factor", "Factor", "By how much.", 1.0),),
    )
    monkeypatch.setitem(METHODS, "toy", method)


@pytest.mark.parametrize("bands", [False, True])
@pytest.mark.parametrize("model", [*METHODS, "toy"])
def test_every_view_and_slide_draws(toy, tight, model, bands):
    first = Screen(tight, CHOICES, bands, model=model, slide=1, arrange=1)
    places = [{"view": view} for view in tabs(first.page)]
    for place in places + [{"slide": number + 1} for number in range(first.slides)]:
        screen = Screen(tight, CHOICES | place, bands, model=model)
        assert screen.text and to_json_plotly([screen.view, screen.bar]), place
    assert first.slides <= 8


def test_a_new_model_brings_its_name_and_its_own_settings(toy, tight):
    screen = Screen(tight, model="toy")
    assert {"value": "toy", "label": "Toy"} in screen.control("Model").options
    assert "Multiplies the blanks." in text(screen.bar)
    raised = screen.set("Factor", 1.2)
    assert raised.value("Factor") == "1.2"
    assert raised.card("verdict") != screen.card("verdict")
    assert not Screen(tight, model="irt").has("Factor")


def test_a_setting_that_the_model_does_not_use_says_so(toy, tight):
    screen = Screen(tight, model="toy")
    assert not screen.has("Passages") and not screen.has("Answer options")
    assert "The Toy model does not use them." in text(screen.bar)


@pytest.mark.parametrize("model", [*METHODS, "toy"])
@pytest.mark.parametrize(
    ("view", "key", "choice"),
    [
        ("who", "ability-range", {"ability_high": 0}),
        ("who", "examinee", {"row": 3}),
        ("scores", "passes-lost", {"cut": 8}),
    ],
)
def test_a_control_is_answered_or_never_offered(toy, tight, model, view, key, choice):
    before, after = (Screen(tight, own, model=model, view=view) for own in ({}, choice))
    if not (refused := "cannot answer here" in after.text):
        refused = key not in [finding.key for finding in after.page.findings]
    said = before.card(key) if f"card-{key}" in to_json_plotly(before.view) else before.text
    assert refused == ("model cannot" in said), said


def test_a_model_that_cannot_answer_asks_for_what_it_lacks_or_offers_another(tight):
    unknown = replace(tight, columns=tight.columns[["site"]], limit_column=None)
    asked = Screen(unknown, model="time-limit")
    assert "What was the time limit?" in asked.text
    assert "Fails" in asked.set("Time limit", 15).card("verdict")

    refused = Screen(unknown, model="timed")
    assert "The Timed model cannot answer here" in refused.text
    assert "Fails" in refused.press("Use the HYBRID model").card("verdict")
