"""A registered model reaches Python, the command line and every file, with no other edit."""

import io
import json
import zipfile
from pathlib import Path

import pytest

import speeddash
from speeddash import InputError
from speeddash.cli import main
from speeddash.conditions.curves import Curves
from speeddash.findings.display import Display
from speeddash.findings.views import everything
from speeddash.inference.binomial import not_reached_draws
from speeddash.methods.fit import Fit
from speeddash.methods.method import Method, Setting
from speeddash.methods.registry import METHODS
from speeddash.report.downloads import DOWNLOADS
from speeddash.review.planner import plan
from speeddash.review.verdict import verdicts
from speeddash.simulation.clock import simulate


def toy_fit(sample, extra, draws):
    blanks = sample.not_reached
    more = None if draws is None else (draws + extra).clip(0, 1)
    return Fit(sample, Curves(sample.groups, blanks, (blanks + extra).clip(0, 1), more))


TOY = {
    "name": "toy",
    "label": "Toy",
    "hint": "Adds to the blanks.",
    "title": "Toy model",
    "description": "The share of blanks, and a little more.",
    "estimate": lambda sample, progress: sample.settings["extra"],
    "quantify": lambda sample, extra, progress: not_reached_draws(sample.data, sample.groups),
    "fit": toy_fit,
    "own": (Setting("extra", "Extra share", "Added at every position.", 0.001),),
    "sees_guessing": True,
}


@pytest.fixture
def register(monkeypatch):
    return lambda **declared: monkeypatch.setitem(METHODS, "toy", Method(**TOY, **declared))


def reviewed(short=0.0, extra=0.001):
    sitting = simulate(seed=1, examinees=300, items=24, short=short)
    return speeddash.analyze(sitting.responses(), "toy", minutes=30, own={"extra": extra})


def outcomes():
    """With nobody short of time; with many whom only the model counts; with many blanks."""
    return [verdicts(one)[0].outcome for one in (reviewed(), reviewed(extra=0.5), reviewed(0.6))]


def test_a_new_model_is_trusted_with_nothing_but_blanks(register):
    register()
    assert outcomes() == ["cannot tell", "cannot tell", "fails"]
    assert plan(reviewed(), 33).outcome != "meets"


def test_it_clears_and_fails_a_limit_once_it_declares_that_it_can(register):
    register(clears=True)
    assert outcomes() == ["meets", "fails", "fails"]


def test_it_reaches_the_findings_the_command_line_and_every_file(register, tmp_path, capsys):
    register()
    assert {"verdict", "items", "plan", "technical"} <= set(everything(reviewed(0.4), Display()))
    simulate(seed=1, examinees=300, items=24, short=0.4).frame().to_csv(
        tmp_path / "a.csv", index=False
    )
    words = ["--model", "toy", "--extra", "0.02", "--minutes", "30", "--out"]
    assert not main(["analyze", str(tmp_path / "a.csv"), *words, str(tmp_path / "out")])
    assert "Toy model" in capsys.readouterr().out
    written = {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()}
    assert set(DOWNLOADS) <= set(written)
    assert json.loads(written["summary.json"])["model"] == "toy"
    assert b"Extra share" in written["report.html"]
    assert b"a little more" in zipfile.ZipFile(io.BytesIO(written["summary.docx"])).read(
        "word/document.xml"
    )


def test_its_own_settings_are_checked(register):
    register()
    with pytest.raises(InputError, match="extra must be a number above 0"):
        reviewed(extra=-1)


def test_the_recipe_in_the_docs_works(monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text()
    exec(page.split("```python")[1].split("```")[0], recipe := {})
    monkeypatch.setitem(METHODS, "blanks", recipe["METHOD"])
    sitting = simulate(seed=1, examinees=300, items=24, short=0.6)
    review = speeddash.analyze(sitting.responses(), "blanks", minutes=20)
    assert review.curve["affected"].iloc[-1] == pytest.approx(sitting.affected()[-2], abs=0.01)
    assert everything(review, Display())["verdict"][0].sentence.startswith(
        "20 minutes is too short"
    )
