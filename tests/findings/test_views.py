import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import speeddash
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.views import VIEWS, everything
from speeddash.findings.who.ability import group_ability
from speeddash.findings.words import percent, span
from speeddash.review.cost import Cut
from speeddash.simulation import clock
from speeddash.simulation.hybrid import draw_items, gradual, simulate
from tests.reviews import LONG, SHORT, altered, speeded, unhurried

ASKED = Display(ability_range=(0, 4), examinee=10, cuts=(Cut(15),), subgroup="site")


def findings(review, display=ASKED):
    found = [finding for view in VIEWS.values() for finding in view(review, display)]
    assert len({finding.key for finding in found}) == len(found)
    return {finding.key: finding for finding in found}


@pytest.mark.parametrize("model", ["hybrid", "irt"])
def test_a_tiny_study_with_items_and_examinees_set_aside(model):
    rng = np.random.default_rng(0)
    table = simulate(rng, 60, draw_items(rng, 12), gradual(12, 0.5), blank=0.5).frame()
    table.iloc[:, 0], table.iloc[10] = 1.0, np.nan
    data = speeddash.read(table.assign(site=["alone", *["rest"] * 59]))
    review = speeddash.analyze(data, model, "site")
    for display in (ASKED, Display(hidden=("rest",), ability_range=(9, 10), examinee=999)):
        for finding in findings(review, display).values():
            assert not re.search(r"\b(nan|inf)\b", finding.text), finding.text
            assert finding.figure is None or finding.figure().to_json()


def test_text_on_slides_is_20_px_or_more():
    for finding in findings(speeded(), replace(ASKED, large=True)).values():
        if finding.slide and finding.figure:
            sizes = re.findall(r'font":\{[^{}]*"size":([\d.]+)', finding.figure().to_json())
            assert min(map(float, sizes)) >= 20


def test_the_findings_recover_what_was_simulated():
    found = findings(speeded())
    assert found["differences"].sentence.startswith(f"More ran out of time in “{SHORT}” than in")
    assert found["switching-test"].sentence.startswith("There are clear signs of guessing")
    assert found["anchors"].sentence.startswith("Guesses make")
    assert 20 <= int(re.search(r"after item (\d+)", found["surface"].sentence)[1]) <= 26
    for row in speeded().curve.query("position == 30").itertuples():
        assert percent(row.affected) in found["curves"].sentence
        assert span(row.affected_low, row.affected_high) in found["curves"].detail


@pytest.mark.parametrize("model", ["hybrid", "hybrid-1995"])
def test_nothing_is_claimed_of_a_test_that_was_not_speeded(model):
    found = findings(unhurried(model))
    for key in ("curves", "surface", "switching-test", "ability"):
        assert found[key].sentence.startswith("There is no clear sign")
    assert found["surface"].figure is None


def test_no_loss_is_claimed_where_nobody_is_shown_to_be_short_of_time():
    found = findings(unhurried())
    assert "at most" in found["points-lost"].sentence
    assert "at most" in found["passes-lost"].sentence
    assert found["anchors"].sentence.startswith("No item")
    assert not found["curves"].table["Out of time"].any()


def test_those_who_gave_up_are_shown_apart_and_cost_nothing():
    found = findings(speeddash.analyze(clock.simulate(walk_out=0.08).responses()))
    assert found["curves"].table["Gave up"].iloc[-1] == pytest.approx(0.08, abs=0.03)
    assert "gave up, which does not count against the limit" in found["curves"].detail
    assert found["points-lost"].table["Points lost"][0] < 0.2


def test_technical_shows_the_result_of_every_rival():
    review = speeded()
    table = findings(review)["rivals"].table
    assert table["What was seen"].tolist() == [one.result for one in review.claim.rivals]
    assert len(table) >= 5


def test_a_subgroup_and_its_group_have_one_share_out_of_time(shared_data):
    data = speeddash.read(shared_data / "pirls2011" / "responses.csv")
    review = speeddash.analyze(data.including(np.arange(3480) % 3 == 0), by="country")
    found = {one.key: one for view in ("verdict", "who") for one in VIEWS[view](review, Display())}
    curve = found["curves"].table.groupby("Group")["Out of time"].last()
    shares = found["fairness"].table.set_index("Subgroup")[found["fairness"].shares[0]]
    assert shares.to_dict() == pytest.approx(curve.to_dict(), abs=0.02)


def test_groups_are_said_to_differ_in_ability_only_when_a_trusted_test_says_so():
    def sentence(review, p):
        tested = altered(review, scale=replace(review.scale, ability_p_value=p))
        return group_ability(tested, Display())[0].sentence

    assert "differed in ability from the start" in sentence(unhurried(), 0.01)
    assert "no clear difference" in sentence(unhurried(), 0.2)
    assert "differ" not in sentence(unhurried("hybrid-1995"), 0.01)


def test_the_published_model_is_drawn_with_its_false_alarms():
    curves = findings(unhurried("hybrid-1995"))["curves"]
    assert "False alarm" in [trace.name for trace in curves.figure().data]
    assert "where nobody guessed" in curves.warnings[-1]
    assert "False alarm" not in set(findings(unhurried())["curves"].table["Group"])


def test_estimates_without_intervals_or_convergence_say_so():
    early = findings(speeded(intervals=False))
    assert "without intervals" in early["curves"].text
    for doubtful in (early, findings(speeded("hybrid-1995"))):
        assert doubtful["differences"].sentence.startswith("The largest estimated gap")
    stuck = findings(altered(speeded(), converged=False))
    for key in ("verdict", "curves", "differences", "surface", "ability", "subgroups"):
        assert "did not converge" in stuck[key].text
    assert not {"points-lost", "passes-lost", "anchors", "fairness"} & set(stuck)


def test_the_surface_holds_the_share_of_the_curve_and_states_it():
    found = findings(speeded(), Display(by=()))
    out, surface = found["curves"].table["Out of time"].iloc[-1], found["surface"]
    assert surface.table["All abilities"][:-1].sum() == pytest.approx(out, abs=1e-4)
    assert surface.table["All abilities"].sum() == pytest.approx(1, abs=1e-4)
    assert surface.sentence.startswith(f"The {percent(out)} who ran out")


def test_a_bad_cut_score_or_scale_leaves_the_other_findings():
    found = findings(speeded(), Display(cuts=(Cut(99),), scale=((1, 100),)))
    assert "from 1 to 30" in found["passes-lost"].detail
    assert "two rows or more" in found["scale-lost"].detail
    assert len(found["points-lost"].table) == 2


def test_a_small_subgroup_shows_no_figure():
    review = speeded()
    site = review.data.columns["site"].cat.add_categories("rare").mask(np.arange(600) < 7, "rare")
    data = replace(review.data, columns=review.data.columns.assign(site=site))
    found = findings(speeddash.analyze(data, "irt"))
    row = found["subgroups"].formatted().set_index("Subgroup").loc["rare"]
    assert set(row) == {"all", "under 10", ""}
    assert "rare" not in found["fairness"].table["Subgroup"].tolist()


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
        return Display(**choices).colors(review)

    apart, pooled = colors(), colors(by=("limit",))
    assert all(color == pooled[name.split(" · ")[0]] for name, color in apart.items())
    assert colors(by=("limit",), hidden=(SHORT,)) == pooled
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
    assert "Share of the test" in by_share.to_json()
    assert "Tolerance" in by_share.to_json() and "Tolerance" not in by_position.to_json()


def test_cells_as_text():
    columns = {"n": [1200], "share": [0.123], "x": [-1e-5], "p": [1e-9], "ok": [True], "no": np.nan}
    finding = Finding("key", "", "", pd.DataFrame(columns), "", shares=("share",))
    assert list(finding.formatted().iloc[0]) == ["1,200", "12.3%", "0.000", "< 0.001", "yes", ""]


def test_rounding_never_claims_none_or_all():
    shares = [0, 0.0001, 0.004, 0.25, 0.996, 0.9999, 1]
    said = ["0%", "under 1%", "under 1%", "25%", "over 99%", "over 99%", "100%"]
    assert list(map(percent, shares)) == said


def test_no_upper_limit_is_stated_while_the_order_is_in_doubt():
    frame = clock.simulate(short=0.3, shuffled=True).frame()
    found = findings(speeddash.analyze(speeddash.read(frame)), Display())
    assert "may hide more" in found["curves"].sentence
    for key in ("verdict", "curves", "surface", "points-lost"):
        assert not re.search("at most|no clear sign|next to nobody", found[key].text.lower())
        assert key == "verdict" or found[key].warnings
