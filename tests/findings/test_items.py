from dataclasses import replace

import numpy as np
import pytest

import speeddash
from speeddash.findings.display import Display
from speeddash.findings.items import CHANGES, CHECKS
from speeddash.simulation.clock import Group, simulate
from tests.reviews import altered


def found(review, **choices):
    parts = (*CHANGES, *CHECKS)
    return {one.key: one for part in parts for one in part(review, Display(**choices))}


def named(finding):
    return [note.text.split(" (")[0] for note in finding.figure().layout.annotations]


def test_plot_sentence_and_table_name_the_same_items_however_far_out(shared_data):
    review = speeddash.analyze(
        speeddash.read(shared_data / "mars_4min/responses.csv"), intervals=False
    )
    items = review.scale.items().copy()
    items.loc[7, ["b", "irt_b"]] = -31, -12
    findings = found(altered(review, scale=replace(review.scale, items=items.copy)))
    assert findings["difficulty"].table["Item"][0] == "i08"
    for key in ("shift", "difficulty", "slope"):
        finding, leaders = findings[key], findings[key].table["Item"][:5].tolist()
        assert named(finding)[:5] == leaders and leaders[0] in finding.text
        assert len(finding.figure().data[0].x) == review.items["b"].count()


@pytest.mark.parametrize("partial", [0, 0.4])
def test_the_shift_is_the_share_of_points_that_guessing_took(partial):
    sitting = simulate(examinees=3000, items=30, short=0.5, habits="guess", partial=partial)
    review = speeddash.analyze(
        sitting.responses(times=True), minutes=sitting.minutes, intervals=False
    )
    table = found(review)["shift"].table.sort_values("Position")
    choice = (review.data.items["options"] > 0).to_numpy()
    taken = (sitting.scores - sitting.under(999).scores).mean(axis=0)
    assert taken[choice][-3:].mean() < -0.05
    # The same fifth by which the points lost may be off.
    assert table["Shift"][choice].sum() == pytest.approx(taken[choice].sum(), rel=0.2)
    assert np.corrcoef(table["Shift"][choice], taken[choice])[0, 1] > 0.95
    assert table["Correct, corrected"].between(0, 1).all()


def test_a_bank_has_no_positions_and_sets_its_items_early_against_late():
    groups = (Group("A", time=0.7), Group("B", time=3))
    data = simulate(examinees=1200, items=20, bank=300, short=0.3, groups=groups).responses()
    review = speeddash.analyze(replace(data, limit_column=None), by="group", intervals=False)
    findings = found(review)
    assert not {"shift", "residuals"} & set(findings)
    assert "Position" not in findings["item-table"].table
    assert "lower in the last quarter" in findings["early-against-late"].sentence
    assert "largest in “A”" in findings["early-against-late"].detail
    assert "no clear difference" in found(review, hidden=("A",))["early-against-late"].sentence
