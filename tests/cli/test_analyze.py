import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from speeddash.cli import main
from speeddash.reading import Choices
from speeddash.report.downloads import DOWNLOADS
from speeddash.storage.archive import export_study
from speeddash.storage.store import Store
from tests.reviews import SHORT, frame, speeded


@pytest.fixture
def analyze(tmp_path):
    frame().to_csv(tmp_path / "spring.csv", index=False)

    def run(words="", file="spring.csv", out="out"):
        try:
            return main(
                ["analyze", str(tmp_path / file), "--out", str(tmp_path / out), *words.split()]
            )
        except SystemExit as refusal:
            return refusal.code

    return run


def test_the_command_gives_the_same_numbers_as_python(analyze, tmp_path, capsys):
    assert analyze("--by limit --options 5 --tolerance 40,90 --cut-score 15 --subgroup site") == 0
    review, out, printed = speeded(), tmp_path / "out", capsys.readouterr().out
    for name in ("curve", "items", "persons"):
        numbers = getattr(review, name).select_dtypes(float)
        np.testing.assert_allclose(pd.read_csv(out / f"{name}.csv")[numbers.columns], numbers, 1e-6)
    assert json.loads((out / "summary.json").read_text()) == pytest.approx(review.summary)
    assert f"{SHORT}: meets" in printed and "cut of 15" in printed
    assert "<h1>spring</h1>" in (out / "report.html").read_text(encoding="utf-8")
    assert all((out / name).stat().st_size for name in DOWNLOADS)
    assert printed.startswith("Warnings\n  - A test of 30 items is short")


def table(folder, name):
    with zipfile.ZipFile(folder / "out" / "tables.zip") as tables:
        return pd.read_csv(tables.open(f"{name}.csv"), dtype=str)


def test_an_exported_study_is_analysed_with_its_own_reading_settings_and_deck(
    analyze, tmp_path, capsys
):
    store = Store(tmp_path / "store")
    with (tmp_path / "spring.csv").open("rb") as file:
        query = "?model=irt&by=limit&early=1&last=2&recommendation=Allow+more"
        choices = Choices(exclude_ids=("secret10",))
        study = store.create({"spring.csv": file}, "Spring term", choices=choices, query=query)
    with (tmp_path / "spring.speeddash").open("wb") as file:
        export_study(store, study, file)
    assert analyze(file="spring.speeddash") == 0
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert (summary["model"], summary["n_persons"]) == ("irt", 599)
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("<h1>Spring term", "at most 1%", "Allow more"))
    assert table(tmp_path, "verdict")["Verdict"].tolist()[0] == "fails"

    assert analyze("--tolerance 90,90 --no-intervals", file="spring.speeddash") == 0
    assert "at most 90%" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert analyze("--omit 9", file="spring.speeddash") == 2
    assert "without reading options" in capsys.readouterr().err


def test_a_study_with_an_open_question_is_sent_to_the_page(analyze, tmp_path, capsys):
    (tmp_path / "raw.csv").write_text("id,Q1,Q2,Q3,Q4,Q5\n1,A,B,C,D,A\n2,B,C,D,A,B\n3,C,B,A,D,A\n")
    store = Store(tmp_path / "store")
    with (tmp_path / "raw.csv").open("rb") as file:
        study = store.create({"raw.csv": file}, "Without a key")
    with (tmp_path / "raw.speeddash").open("wb") as file:
        export_study(store, study, file)
    assert analyze(file="raw.speeddash") == 2
    said = capsys.readouterr().err
    assert "answer key?" in said and "in the page" in said and "(option" not in said


def test_an_item_map_gives_sections_that_each_have_their_minutes(analyze, tmp_path):
    items = frame().select_dtypes(float).columns
    sections = pd.DataFrame({"item": items, "section": ["Verbal"] * 15 + ["Maths"] * 15})
    sections.to_csv(tmp_path / "map.csv", index=False)
    words = f"--item-map {tmp_path / 'map.csv'} --minutes 12 --minutes Maths=9 --seed 7"
    assert analyze(f"{words} --no-intervals") == 0
    assert set(pd.read_csv(tmp_path / "out" / "curve.csv")["section"]) == {"Verbal", "Maths"}
    assert {"12", "9"} <= set(re.findall(r"\d+", " ".join(table(tmp_path, "settings")["Value"])))
    assert "7" in table(tmp_path, "settings")["Value"].tolist()


def test_a_file_of_nothing_but_times_gets_every_file(analyze, tmp_path, capsys):
    times = pd.DataFrame({"id": range(100), "Time taken (seconds)": np.linspace(600, 2400, 100)})
    times.to_csv(tmp_path / "times.csv", index=False)
    assert analyze("--minutes 60", file="times.csv") == 0
    assert all((tmp_path / "out" / name).exists() for name in (*DOWNLOADS, "items.csv"))
    assert "Half finished within 24.8 minutes" in capsys.readouterr().out


@pytest.mark.parametrize(("cut_at", "piled"), [(1800, True), (np.inf, False)])
def test_without_a_limit_a_pile_of_times_is_named(analyze, tmp_path, capsys, cut_at, piled):
    seconds = np.random.default_rng(0).lognormal(np.log(1500), 0.25, 200).clip(max=cut_at)
    times = pd.DataFrame({"id": range(200), "Time taken (seconds)": seconds.round()})
    times.to_csv(tmp_path / "times.csv", index=False)
    assert analyze(file="times.csv") == 0
    assert ("pile up at 30 minutes" in capsys.readouterr().out) == piled


def test_several_cuts_and_a_scale_reach_the_findings(analyze, tmp_path, capsys):
    (tmp_path / "scale.csv").write_text("Raw;Scaled\n0;100,5\n30;400,5\n")
    assert (
        analyze(f"--cut-score 12 --cut-score 70% --scale {tmp_path / 'scale.csv'} --no-intervals")
        == 0
    )
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("At 12, ", "At 70%, ", "reported scale"))


@pytest.mark.parametrize(
    ("words", "settings"),
    [
        ("--model time-limit --by limit --minutes 20,30 --alpha 2 --estimator ml", ["20.0, 30.0"]),
        ("--model hybrid-1995 --constraint beta --window 12", ["beta", "12"]),
        ("--by limit --by site --pool site --passages 10,20", ["10, 20", "site"]),
    ],
)
def test_options_reach_the_fit(analyze, tmp_path, words, settings):
    assert analyze(f"{words} --no-intervals") == 0
    assert set(settings) <= set(table(tmp_path, "settings")["Value"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--by school", "no column 'school'"),
        ("--subgroup school", "'school' cannot be a subgroup"),
        ("--minutes Maths=9", "which is no section"),
        ("--section Maths", "no section 'Maths'"),
        ("--cut-score B=9 --no-intervals", "given for 'B'"),
        ("--cut-score high", "not a cut score"),
        ("--scale nowhere.csv", "nowhere.csv"),
        ("--rapid-seconds 0", "above zero"),
        ("--pool site", "needs --by site"),
        ("--passages 8,x", "whole numbers"),
        ("--passages 8,8", "add up to 16"),
        ("--options 1", "cannot have 1 answer options"),
        ("--tolerance 5,200", "from 0% to 100%"),
        ("--tolerance 0.05,0.2", "give percents"),
        ("--cut-score 9 --model time-limit --minutes 20", "--cut-score needs"),
        ("--cut-score 31 --no-intervals", "cut score of 31"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(analyze, tmp_path, capsys, words, message):
    assert analyze(words) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("out/*"))


def test_results_never_replace_the_input(analyze, tmp_path, capsys):
    source = (tmp_path / "spring.csv").rename(tmp_path / "persons.csv")
    before = source.read_bytes()
    assert analyze(file="persons.csv", out=".") == 2
    assert "would replace" in capsys.readouterr().err and source.read_bytes() == before


def test_a_folder_that_cannot_be_written_is_named(analyze, capsys):
    assert analyze(out="spring.csv") == 2
    assert "spring.csv could not be written" in capsys.readouterr().err
