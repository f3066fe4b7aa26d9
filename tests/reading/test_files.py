"""Several files, damage and limits."""

import json
from argparse import ArgumentParser
from contextlib import suppress

import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError
from speeddash.reading import Choices, Question, examine, read, reading
from speeddash.reading.arguments import add_arguments, read_arguments
from speeddash.reading.files import limits
from speeddash.reading.infer.tables import loading
from speeddash.reading.template import template_csv
from tests.reading import studies
from tests.reading.codes import codes_of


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


@pytest.mark.parametrize(("limit", "size"), [("MAX_ITEMS", 19), ("MAX_EXAMINEES", 100)])
def test_too_many_items_or_examinees(scores, saved, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    with pytest.raises(InputError, match=f"the limit is {size}"):
        read(scores)
    # A large file is refused from its first rows, before the damage further down is met.
    monkeypatch.setattr(loading, "TRIAL_BYTES", 100)
    monkeypatch.setattr(loading, "TRIAL_ROWS", 50)
    with pytest.raises(InputError, match=f"the limit is {size}"):
        read(saved(saved(scores).read_text()[:-15]))


def test_what_was_learnt_survives_an_error(letters, saved):
    found = examine([saved(letters)], Choices())
    assert found.responses is None
    assert isinstance(found.error, Question)
    assert [(use.name, use.role) for use in found.schema.columns[:2]] == [
        ("id", "id"),
        ("Q1", "item"),
    ]
    assert found.signature == examine([saved(letters[:50], "next.csv")], Choices()).signature


def test_the_command_line_sets_every_choice(monkeypatch):
    parser, passed = ArgumentParser(), []
    add_arguments(parser)
    monkeypatch.setattr(reading, "_read", lambda draft, _: [passed.append(draft.choices)])
    flags = """f.csv --key ABCD --key-row 2 --omit X --codes 7=wrong --items a:b --roles g=group
        --partial any --orders B=b,a --sort-items --item-options a=3 --exclude-items a
        --exclude-ids 7 --exclude-groups g=x --sheets s --header 1 --encoding cp1250
        --scored --no-own-key --different-items g --order lost --sections a=One --one-clock
        --item-time-unit minutes --time-used-unit hours --running-clock --file-roles f.csv=key
        --same-items --trust-key --endings"""
    read_arguments(parser.parse_args([*flags.split(), "not reached"]))
    (choices,) = passed
    unset = {name for name, value in vars(choices).items() if value == getattr(Choices(), name)}
    assert unset == {"item_edits", "encodings"}  # The page's forms of --item-map and --encoding.
    assert choices.codes == {"X": "no answer", "7": "wrong"}
    assert Choices.from_json(json.loads(json.dumps(choices.to_json()))) == choices


def test_the_template_reads_with_no_settings(saved):
    data = read(saved(template_csv()))
    assert codes_of(data).shape == (12, 40)
    assert data.limit_column == "limit"
    assert not any(note.warning for note in data.notes)
