"""Text files: encodings, ways of writing, and rows that would shift."""

import csv
import io
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError, read
from speeddash.reading.files import separated, text
from speeddash.reading.files.sources import load

WESTERN = ["Peña Île", "Köln", "Zoë", "O’Brien", "Ærø", "São Tomé", "€5 – £4"]  # noqa: RUF001


@pytest.mark.parametrize(
    ("encoding", "sites", "every"),
    [
        *product(("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"), [WESTERN], (2, 200)),
        *product(["utf-8"], [["豢粒 🔬", "Москва", "Dvořák", "é", "ß"]], (2, 200)),
        ("cp1251", ["Москва", "Санкт-Петербург"], 2),
        ("utf-8", ["Łódź", "Hà Nội"], 200),
    ],
)
def test_encodings_are_recognised(scores, saved, encoding, sites, every):
    for site in sites:
        frame = scores.assign(site="North")
        frame.iloc[every - 1 :: every, -1] = site
        (table,) = load(saved(frame.to_csv(index=False).encode(encoding)))
        assert (table.row(0)[0], table.row(200)[-1]) == ("id", site)
        assert site in site.encode(encoding).decode(table.encoding)


def test_an_encoding_can_be_named(scores, saved):
    path = saved(scores.assign(site="Łódź").to_csv(index=False).encode("cp1250"))
    assert read(path, encoding="cp1250").columns["site"][0] == "Łódź"
    with pytest.raises(InputError, match="no encoding 'nonsense'"):
        read(path, encoding="nonsense")
    with pytest.raises(InputError, match="does not fit the encoding utf-8"):
        read(path, encoding="utf8")


def test_another_encoding_beyond_the_sample_is_refused(scores, saved, monkeypatch):
    monkeypatch.setattr(text, "SAMPLE_BYTES", 1000)
    monkeypatch.setattr(text, "START_LETTERS", 1000)
    path = saved(scores.assign(site=["a"] * 199 + ["Köln"]).to_csv().encode("cp1252"))
    with pytest.raises(InputError, match="does not fit the encoding"):
        load(path)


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


@pytest.mark.parametrize("seed", range(5))
def test_splitting_agrees_with_the_csv_module(saved, monkeypatch, seed):
    monkeypatch.setattr(separated, "BLOCK_BYTES", 300)
    rng = np.random.default_rng(seed)
    words = np.array(["", "1", "007", "Köln", 'a "b"', "x, y", "two\nlines", "NA"])
    widths = rng.choice([0, 2, 6, 8], 300, p=[0.05, 0.05, 0.85, 0.05])
    rows = [rng.choice(words, width).tolist() for width in widths]
    csv.writer(written := io.StringIO(), lineterminator="\r\n").writerows(rows)
    (table,) = load(saved(written.getvalue()))
    assert table.rows.tolist() == (np.flatnonzero(widths) + 1).tolist()
    assert table.widths.tolist() == widths[widths > 0].tolist()
    assert list(map(table.row, range(len(table)))) == [r + [""] * (8 - len(r)) for r in rows if r]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "empty"),
        (bytes(range(256)) * 40, "not a table"),
        (b"%PDF-1.7\n1 0 obj\n", "not a table"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\x1f\x8b\x08 cut short", "damaged"),
        (b"PAR1\x15 cut short", "damaged"),
    ],
)
def test_what_is_no_table_is_refused(saved, contents, message):
    with pytest.raises(InputError, match=message) as refusal:
        load(saved(contents))
    # The errors behind it would keep all that had been read in memory.
    assert refusal.value.__context__ is None
