"""What holds for every finding of every review."""

import json
import re
from dataclasses import replace
from functools import cache

import pytest
from plotly.graph_objects import Figure

import speeddash
from speeddash.findings.display import Display
from speeddash.findings.views import VIEWS
from speeddash.findings.words import HEADLINE_WORDS
from speeddash.findings.write_up import write_up
from speeddash.methods.registry import METHODS
from speeddash.review.cost import Cut
from speeddash.simulation.clock import MIXED, Group, simulate, simulate_sections
from tests.reviews import LONG, SHORT, altered, speeded, unhurried

ASKED = Display(
    ability_range=(0, 4),
    examinee=10,
    cuts=(Cut(0.5), Cut(0.7)),
    scale=((0, 100), (20, 150), (60, 200)),
    dropped=("Q3",),
)
GROUPS = Group("North"), Group("South", speed=-0.3), Group("West", ability=-0.5)


@cache
def clocked(times=False, short=0.4, examinees=450, **scenario):
    sitting = simulate(
        examinees=examinees, items=24, short=short, habits=MIXED, groups=GROUPS, **scenario
    )
    return speeddash.analyze(sitting.responses(times=times), by="group", minutes=sitting.minutes)


@cache
def sectioned():
    parts = {"Reading": {"short": 0.5}, "Maths": {}}
    battery = simulate_sections(parts, examinees=300, items=20, extra_time=0.15, groups=GROUPS[:2])
    return speeddash.analyze(battery.responses(), by="group", minutes=battery.minutes)


def times_alone(limit=True, **how):
    sitting = simulate(examinees=300, short=0.2, groups=GROUPS)
    data = speeddash.read(sitting.frame(time_used=True).filter(regex="^[^Q]"))
    return speeddash.analyze(data, minutes=sitting.minutes if limit else None, **how)


REVIEWS = {
    **{name: lambda name=name: speeded(name) for name in METHODS if name != "timed"},
    "first estimates": lambda: speeded(intervals=False),
    "not converged": lambda: altered(speeded(), converged=False),
    "nobody": unhurried,
    "times": lambda: clocked(times=True, give_up=0.1),
    "ample times": lambda: clocked(times=True, short=0),
    "points and schools": lambda: clocked(partial=0.3, schools=20, weighted=True, shuffled=True),
    "times alone": times_alone,
    "times alone, and no limit": lambda: times_alone(limit=False),
    "times alone, first estimates": lambda: times_alone(intervals=False),
    "tiny": lambda: clocked(examinees=27),
    "sections": sectioned,
}


def findings(review, display):
    found = {(key, one.key): one for key, view in VIEWS.items() for one in view(review, display)}
    return found | {("write-up", key): one for key, one in write_up(review, display).items()}


def unquoted(text):
    return re.sub("“[^”]*”", "label", text)


@pytest.mark.parametrize("name", REVIEWS)
def test_a_headline_is_one_short_sentence_with_its_intervals_beneath(name):
    for finding in findings(REVIEWS[name](), ASKED).values():
        sentence = unquoted(finding.sentence)
        assert len(sentence.split()) <= HEADLINE_WORDS, sentence
        assert re.fullmatch(r"[^.?!]+\.", re.sub(r"\d\.\d", "0", sentence)), sentence
        assert not re.search(r"95% interval|\(\S+ to \S+\)|p [<=]", sentence), sentence
        assert not re.search(r"\b(nan|None(?! of)|inf)\b", finding.text), finding.text
        assert len(re.findall(r"\d+(?:\.\d+)?", max(finding.warnings, key=len, default=""))) < 10
        assert re.fullmatch(r"[a-z-]{1,31}", finding.key) and finding.method
        assert set(finding.shares) <= set(finding.table) or finding.table.empty
        assert "secret" not in finding.formatted().to_csv()


@pytest.mark.parametrize("name", ["hybrid", "time-limit", "times", "tiny"])
def test_every_chart_is_valid_and_keeps_labels_as_text(name):
    for finding in findings(REVIEWS[name](), ASKED).values():
        if finding.figure:
            drawn = json.dumps(json.loads(Figure(finding.figure().to_dict()).to_json()))
            assert "a<b" not in drawn and "</script>" not in drawn and "secret" not in drawn


@pytest.mark.parametrize(
    ("name", "hidden"),
    [("hybrid", SHORT), ("time-limit", LONG), ("times", "South"), ("sections", "South")],
)
def test_every_finding_has_one_scope_and_says_which(name, hidden):
    """One of the whole study is unchanged by hiding. Any other has no trace of the hidden group."""
    review, display = REVIEWS[name](), replace(ASKED, examinee=None)
    before, after = findings(review, display), findings(review, replace(display, hidden=(hidden,)))
    assert not any(hidden in one.scope for one in before.values())
    for key, finding in after.items():
        assert hidden in finding.scope, key
        if finding.whole:
            assert (finding.sentence, finding.detail) == (
                before[key].sentence,
                before[key].detail,
            ), key
            assert finding.formatted().equals(before[key].formatted()), key
        else:
            assert hidden not in finding.sentence + finding.detail + finding.formatted().to_csv(), (
                key
            )
            assert key not in before or not finding.formatted().equals(before[key].formatted()), key


def test_a_sentence_quotes_the_figures_of_the_group_on_show():
    review = speeded()
    found = findings(review, replace(ASKED, hidden=(SHORT,)))
    lost, curve = found["scores", "points-lost"], found["verdict", "curves"]
    quoted = float(re.search(r"cost ([\d.]+) point", lost.sentence)[1])
    assert quoted == pytest.approx(lost.table["Points lost"][0], abs=0.05)
    share = f"{curve.table['Out of time'].iloc[-1]:.0%}"
    assert share in curve.sentence
    assert share in found["who", "surface"].sentence
    assert f"At all abilities it is {share}" in found["who", "ability-range"].detail


def test_a_finding_of_one_section_names_it():
    found = findings(sectioned(), ASKED)
    assert found["verdict", "curves"].scope == "Section: “Reading”."
    assert found["verdict", "verdict"].scope == found["scores", "passes-lost"].scope == ""
    other = findings(sectioned(), replace(ASKED, section="Maths"))
    assert other["verdict", "curves"].scope == "Section: “Maths”."
    assert other["verdict", "verdict"].text == found["verdict", "verdict"].text
