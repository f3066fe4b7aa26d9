"""Containers, several files, damage and limits."""

import json
import zipfile
from argparse import ArgumentParser
from contextlib import suppress

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, examine, read, reading
from speeddash.reading.arguments import add_arguments, read_arguments
from speeddash.reading.files import limits, text
from speeddash.reading.grid import NOT_PRESENTED, OMITTED, codes_of
from speeddash.reading.template import template_csv
from tests.reading import studies


@pytest.mark.parametrize(
    ("encoding", "site"),
    [
        *((name, "Peña Île") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        ("utf-8", "豢粒 🔬"),
        ("cp1251", "Москва"),
    ],
)
def test_encodings(scores, saved, encoding, site):
    scores["site"] = ["North", site] * 100
    data = read(saved(scores.to_csv(index=False).encode(encoding)))
    assert data.columns["site"][1] == site


def test_an_encoding_can_be_named(scores, saved):
    path = saved(scores.assign(site="Łódź").to_csv(index=False).encode("cp1250"))
    assert read(path, encoding="cp1250").columns["site"][0] == "Łódź"
    with pytest.raises(InputError, match="encoding"):
        read(path, encoding="nonsense")


@pytest.mark.parametrize(
    "write",
    [
        lambda f: f.to_csv(index=False, sep=" "),
        lambda f: f.to_csv(index=False, sep=" ", na_rep="NA", float_format="%g"),
        lambda f: f.to_csv(index=False, sep=";", decimal=","),
        lambda f: f.to_csv(index=False, sep=";", decimal=",", header=False),
        lambda f: f.to_csv(index=False).replace(",", ", "),
        lambda f: f.to_csv(),
        lambda f: f.to_csv()[1:],
        lambda f: f.to_csv(index=False, lineterminator=",\n"),
        lambda f: f.to_csv(index=False, lineterminator="\r\r\n"),
        lambda f: "\n".join(line.rstrip(",") for line in f.to_csv(index=False).splitlines()),
        lambda f: "sep=,\n" + f[:80].to_csv(index=False) + f[80:].to_csv(index=False),
        lambda f: f.to_string(index=False, na_rep="", float_format="%g"),
        lambda f: f.to_string(index=False, float_format="%g"),
        lambda f: "".join(
            f"{n:04}" + "".join(" " if x != x else f"{x:g}" for x in row[1:]) + "\n"
            for n, row in enumerate(f.to_numpy())
        ),
    ],
)
def test_ways_of_writing_text(scores, truth, saved, write):
    scores.iloc[3:40:3, -3:] = truth[3:40:3, -3:] = np.nan
    scores.iloc[7, 1], truth[7, 0] = np.nan, 0
    data = read(saved(write(scores)))
    assert_array_equal(data.scored, truth)
    assert data.ids[7] in ("s007", "0007")


def test_chunks_change_nothing(scores, truth, saved, monkeypatch):
    monkeypatch.setattr(text, "CHUNK_CELLS", 1000)
    monkeypatch.setattr(text, "SAMPLE_LINES", 20)
    scores["site"] = ["Köln"] * 150 + ["Köln am Rhein"] + [None] * 49
    scores["id"] = [f"{n:04}" for n in range(200)]
    data = read(saved(scores))
    assert_array_equal(data.scored, truth)
    assert list(data.ids) == list(scores["id"])
    assert data.columns["site"][149:151].tolist() == ["Köln", "Köln am Rhein"]


def test_spss_missing_codes_and_labels(scores, tmp_path):
    scores["limit"] = [1, 2] * 100
    scores.loc[0, "Q2"] = 5
    scores.loc[1::2, "Q20"] = 7
    pyreadstat.write_sav(
        scores,
        tmp_path / "study.sav",
        missing_ranges={"Q2": [{"lo": 4, "hi": 6}], "Q20": [7]},
        variable_value_labels={"limit": {1: "50 min", 2: "60 min"}, "Q20": {7: "Not administered"}},
    )
    data = read(tmp_path / "study.sav")
    assert (codes_of(data)[0, 1], codes_of(data)[1, 19]) == (OMITTED, NOT_PRESENTED)
    assert list(data.columns[data.limit_column][:2]) == ["50 min", "60 min"]


@pytest.mark.parametrize(("ending", "writer"), [("dta", "write_dta"), ("xpt", "write_xport")])
def test_stata_and_sas(scores, truth, tmp_path, ending, writer):
    scores.iloc[0, -2:] = truth[0, -2:] = np.nan
    getattr(pyreadstat, writer)(scores, tmp_path / f"study.{ending}")
    assert_array_equal(read(tmp_path / f"study.{ending}").scored, truth)


def test_stata_extended_missing_values(scores, tmp_path):
    scores["Q2"] = scores["Q2"].astype(object)
    scores.loc[0, "Q2"] = "a"
    pyreadstat.write_dta(scores, tmp_path / "study.dta", missing_user_values={"Q2": ["a"]})
    assert codes_of(read(tmp_path / "study.dta"))[0, 1] == OMITTED


def test_a_file_for_each_condition(scores, truth, saved):
    data = read([saved(scores[:90], "50 min.csv"), saved(scores[90:], "62.5 min.xls")])
    assert_array_equal(data.scored, truth)
    assert data.columns[data.limit_column].value_counts().to_dict() == {
        "50 min": 90,
        "62.5 min": 110,
    }
    with pytest.raises(InputError, match="name their items alike"):
        read([scores, scores.rename(columns=lambda name: name.replace("Q", "item"))])
    notes = read([saved(scores), saved(scores[:0], "second.csv")]).notes
    assert any("'second.csv' was not used" in note.text and note.warning for note in notes)
    with pytest.raises(InputError, match="cut short"):
        read([saved(scores), saved(saved(scores).read_text()[:-15], "second.csv")])


def test_a_group_merged_down_its_rows(scores, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as writer:
        scores.assign(limit=None).to_excel(writer, sheet_name="data", index=False, startcol=1)
        writer.sheets["data"].merge_range(1, 22, 90, 22, "50 min")
        writer.sheets["data"].merge_range(91, 22, 200, 22, "60 min")
    assert read(tmp_path / "book.xlsx").columns["limit"].value_counts().tolist() == [110, 90]


def test_sheets_are_conditions_unless_they_share_examinees(scores, truth, tmp_path):
    def book(**sheets):
        with pd.ExcelWriter(tmp_path / "book.xlsx") as writer:
            for name, frame in sheets.items():
                frame.to_excel(writer, sheet_name=name, index=False)
        return tmp_path / "book.xlsx"

    assert_array_equal(read(book(short=scores[:90], long=scores[90:])).scored, truth)
    path = book(draft=scores[:90], final=scores)
    with pytest.raises(Question, match="option: sheets"):
        read(path)
    assert_array_equal(read(path, sheets="final").scored, truth)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "empty"),
        (b" \n,,,\n,,,\n", "empty"),
        (bytes(range(256)) * 40, "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("id,Q1,Q2,Q3,Q4\n", "only one row"),
        ("id,Q1,Q2\n1,0,1\n2,1,1\n3,0,0\n", "at least 3"),
        ("id,Q1,Q2,Q3\n1,0,1,1\n", "at least 2"),
        ("Dear colleague,\nthe file follows.\nBest wishes\n", "items"),
    ],
)
def test_unusable_files(saved, contents, message):
    with pytest.raises(InputError, match=message):
        read(saved(contents))


@pytest.mark.parametrize("source", ["nowhere.csv", ".", 3, [], pd.DataFrame()])
def test_unusable_sources(source):
    with pytest.raises(InputError):
        read(source)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-15], "Row 201 .* cut short"),
        (lambda text: text.replace("s050", "Doe, Jo"), "Row 52 .* separator"),
        (
            lambda text: text.replace("s050", '"s050').replace("s060", 's060"'),
            "Row 52 .* quotation",
        ),
    ],
)
def test_rows_that_would_shift_are_refused(scores, saved, spoil, message):
    with pytest.raises(InputError, match=message):
        read(saved(spoil(saved(scores).read_text())))


def garbled(contents, rng):
    spoilt = bytearray(contents[: rng.integers(len(contents))] if rng.random() < 0.3 else contents)
    for _ in range(rng.integers(12)):
        at = rng.integers(min(len(spoilt), rng.choice([300, 10**9])) + 1)
        junk = rng.bytes(2) if rng.random() < 0.5 else rng.choice([b",", b"\n", b'"', b"key", b" "])
        spoilt[at : at + rng.choice([0, 1, 40])] = junk
    return bytes(spoilt)


@pytest.mark.parametrize("layout", ["scored", "key_row", "key_file", "lined_up", "scanned", "long"])
def test_garbled_files_raise_only_input_errors(layout, tmp_path, seeds=range(2)):
    for seed in seeds:
        study = studies.random_study(seed, forms=seed % 2)
        source, options = getattr(studies, layout)(study, tmp_path)
        for path in list(tmp_path.iterdir()):
            whole = path.read_bytes()
            for _ in range(8):
                path.write_bytes(garbled(whole, study.rng))
                with suppress(InputError):
                    data = read(source, **options)
                    assert codes_of(data).shape == (len(data.ids), len(data.item_names))
            path.write_bytes(whole)
        for path in list(tmp_path.iterdir()):
            path.unlink()


def test_too_many_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    (tmp_path / "big.csv").write_bytes(bytes(2_000_000))
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", bytes(3_000_000))
    for name, size in (("big.csv", "2 MB"), ("big.xlsx", "3 MB unpacked")):
        with pytest.raises(InputError, match=f"{size}, and the limit is 1 MB"):
            read(tmp_path / name)


def test_a_stray_cell_in_the_far_corner(scores, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="xlsxwriter") as writer:
        scores.to_excel(writer, sheet_name="data", index=False)
        writer.sheets["data"].write(1_048_575, 16_383, "x")
    with pytest.raises(InputError, match="limit"):
        read(tmp_path / "book.xlsx")


@pytest.mark.parametrize(("limit", "size"), [("MAX_ITEMS", 19), ("MAX_EXAMINEES", 100)])
def test_too_many_items_or_examinees(scores, saved, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(InputError, match=f"the limit is {size}"):
        read(scores)
    # A large file is refused from its first rows, before the damage further down is met.
    monkeypatch.setattr(reading, "TRIAL_BYTES", 100)
    monkeypatch.setattr(reading, "TRIAL_ROWS", 50)
    with pytest.raises(InputError, match=f"the limit is {size}"):
        read(saved(saved(scores).read_text()[:-15]))


def test_what_was_learnt_survives_an_error(letters, saved):
    found = examine([saved(letters)], Choices())
    assert found.responses is None
    assert isinstance(found.error, Question)
    assert (found.roles["id"], found.roles["Q1"]) == ("id", "item")
    assert found.signature == examine([saved(letters[:50], "next.csv")], Choices()).signature


def test_the_command_line_sets_every_choice(monkeypatch):
    parser, passed = ArgumentParser(), []
    add_arguments(parser)
    monkeypatch.setattr(reading, "_read", lambda *given: passed.append(given[2]))
    flags = """f.csv --key ABCD --key-row 2 --omit X --codes 7=wrong --items a:b --roles g=group
        --partial any --orders B=b,a --sort-items --item-options a=3 --exclude-items a
        --exclude-ids 7 --exclude-groups g=x --sheets s --header 1 --encoding cp1250
        --same-items --endings"""
    read_arguments(parser.parse_args([*flags.split(), "not reached"]))
    (choices,) = passed
    assert choices.orders == {"B": ("b", "a")}
    assert choices.codes == {"X": "no answer", "7": "wrong"}
    assert Choices.from_json(json.loads(json.dumps(choices.to_json()))) == choices


def test_the_template_reads_with_no_settings(saved):
    data = read(saved(template_csv()))
    assert codes_of(data).shape == (12, 40)
    assert data.limit_column == "limit"
    assert not any(note.warning for note in data.notes)
