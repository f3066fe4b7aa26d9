"""The recommendation in plain words, and the rows beneath it."""

from dataclasses import replace

import numpy as np
import pytest

import speeddash
from speeddash.conditions.curves import DRAWS
from speeddash.findings.display import Display
from speeddash.findings.verdict.conditions import verdict
from speeddash.findings.verdict.rows import rows
from speeddash.findings.views import VIEWS
from speeddash.findings.write_up import write_up
from speeddash.simulation.clock import simulate, simulate_sections
from tests.reviews import altered

GOOD, BAD, OPEN = 0.10, 0.40, 0.19


@pytest.fixture(scope="module")
def crossed():
    """Three limits by two sites, in which guessing is found."""
    data = simulate(examinees=900, habits="guess", short=0.5).responses()
    columns = data.columns.assign(
        limit=np.repeat(["10", "20", "60"], 300), site=np.tile(["North", "South"], 450)
    )
    data = replace(data, columns=columns.astype("category"), limit_column="limit")
    return speeddash.analyze(data, by=["limit", "site"])


def ending(review, last):
    """Each cell's curve is `last` at the last item, give or take 4 points, and nothing before."""
    affected = np.zeros_like(review.curves.affected)
    affected[:, -1] = last
    draws = np.tile(affected, (DRAWS, 1, 1))
    draws[:, :, -1] += np.linspace(-0.042, 0.042, DRAWS)[:, None]
    curves = replace(
        review.fit.curves,
        not_reached=0 * affected,
        affected=affected,
        draws=draws,
        gave_up=0 * affected,
    )
    return altered(review, curves=curves, rivals=())


def said(review, **display):
    return VIEWS["verdict"](review, Display(**display))[0]


@pytest.mark.parametrize(
    ("last", "start"),
    [
        ([BAD, BAD, *[GOOD] * 4], "Allow 20 minutes: that is enough, and 10 minutes is too short."),
        ([GOOD, GOOD, BAD, BAD, GOOD, GOOD], "Allow 60 minutes: that is enough, and 20 minutes"),
        ([OPEN, *[GOOD] * 5], "Allow 20 minutes: it is the shortest limit shown to be enough."),
        ([*[GOOD] * 4, BAD, BAD], "No one limit can be advised: 10 minutes is enough, yet 60"),
        ([*[BAD] * 5, GOOD], "Even 60 minutes is too short for “60 min · North”: about 4 in 10"),
        ([BAD] * 6, "Even 60 minutes is too short: about 4 in 10 ran out of time, each losing"),
        ([*[BAD] * 4, OPEN, OPEN], "20 minutes is too short, and the data cannot tell whether 60"),
        ([GOOD] * 6, "Even 10 minutes is enough for every group: up to 10% ran out of time."),
    ],
)
def test_which_limit_the_data_supports(crossed, last, start):
    assert said(ending(crossed, last)).sentence.startswith(start)


def test_neither_pooling_nor_hiding_conceals_a_group_that_fails(crossed):
    review = ending(crossed, [0.28, 0.02, *[GOOD] * 4])
    assert said(review, by=("limit",)).sentence.startswith("Allow 20 minutes")
    assert rows(review, Display(by=("limit",)))[0].note == "1 group would fail alone"
    pooled = said(review, by=())
    assert "average limit is too short for “10 min · North”" in pooled.sentence
    hidden = Display(hidden=("10 min · North",))
    assert rows(review, hidden) == rows(review, Display())


def test_limits_that_are_not_compared_are_not_judged_as_one(crossed):
    finding = said(speeddash.analyze(crossed.data, "irt"))
    assert "average limit" in finding.sentence
    assert "Compare by “limit” to judge each limit." in finding.detail


def test_cannot_tell_gives_the_most_that_time_cost_and_the_next_step(crossed):
    review = ending(crossed, [OPEN - 0.02] * 6)
    finding = said(review)
    assert "cannot tell" in finding.sentence
    assert "Lack of time cost at most" in finding.detail
    assert "more examinees" in finding.detail


def test_a_model_that_sees_no_guessing_puts_no_ceiling_on_the_cost(crossed):
    review = speeddash.analyze(crossed.data, "irt", by="limit")
    assert "at most" not in said(review).detail
    assert {row.lost for row in rows(review, Display())} == {""}


def test_the_points_in_the_headline_are_those_of_the_examinees_who_ran_out():
    sitting = simulate(short=0.4)
    review = speeddash.analyze(sitting.responses(), minutes=sitting.minutes)
    (finding,) = verdict(review, Display())
    lost = float(finding.sentence.split("losing ")[1].split()[0])
    assert lost == pytest.approx(sitting.points_lost[sitting.items_lost > 0].mean(), rel=0.12)
    assert finding.sentence.startswith(f"{sitting.minutes:g} minutes is too short")


def test_no_verdict_without_intervals_or_convergence(crossed):
    early = speeddash.analyze(crossed.data, intervals=False)
    assert said(early).sentence.startswith("No verdict yet")
    assert (
        said(altered(crossed, converged=False)).sentence == "No verdict: the fit did not converge."
    )


def test_sections_share_one_table_and_extra_time_has_its_own_sentence():
    parts = {"Reading": {}, "Maths": {"short": 0.8}}
    battery = simulate_sections(parts, examinees=500, items=24, extra_time=0.2)
    review = speeddash.analyze(battery.responses(), "irt", minutes=battery.minutes)
    finding = said(review)
    assert finding.sentence.startswith("“Maths” needs more time")
    assert finding.table["Section"].tolist() == ["Reading", "Maths"]
    assert "extra time was" in finding.detail
    moved = Display(section_minutes=(("Maths", round(1.2 * battery.minutes["Maths"])),))
    before, after = (VIEWS["plan"](review, one)[-1].table for one in (Display(), moved))
    assert before["Minutes planned"].tolist() == list(battery.minutes.values())
    share = "Out of time at the last item"
    assert after[share][0] == before[share][0]
    assert after[share][1] < before[share][1] - 0.1


def test_reliability_is_alpha_whatever_the_order_of_the_items():
    for shuffled in (False, True):
        data = simulate(
            examinees=300, items=20, short=0.3, partial=0.3, shuffled=shuffled
        ).responses()
        scores = data.scored.fillna(0)
        alpha = 20 / 19 * (1 - scores.var().sum() / scores.sum(axis=1).var())
        found = write_up(speeddash.analyze(data, "irt", intervals=False), Display())
        assert found["reliability"].table["Alpha"][0] == pytest.approx(alpha)
