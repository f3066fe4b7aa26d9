"""Archives, Parquet and JSON."""

import gzip
import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from speeddash import InputError, read
from speeddash.reading.files import frames, limits, records
from speeddash.reading.files.sources import load


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return path


def test_a_zip_of_responses_and_key(letters, key, truth, tmp_path):
    files = {"spring/answers.csv": letters.to_csv(index=False), "spring/key.txt": "".join(key)}
    files |= {"__MACOSX/spring/._key.txt": "\0\5", "spring/": "", "read me.pdf": "%PDF-1.7"}
    data = read(zipped(tmp_path / "spring.zip", files))
    assert_array_equal(data.scored, truth)
    assert any("'read me.pdf'" in note.text for note in data.notes)


def test_folders_tell_files_of_one_name_apart(scores, tmp_path):
    halves = {"50 min/data.csv": scores[:90], "../60 min/data.csv": scores[90:]}
    path = zipped(tmp_path / "all.zip", {n: half.to_csv(index=False) for n, half in halves.items()})
    assert sorted(table.file for table in load(path)) == ["50 min data.csv", "60 min data.csv"]


def test_gzip(scores, truth, saved):
    path = saved(gzip.compress(saved(scores).read_bytes()), "responses.csv.gz")
    assert_array_equal(read(path).scored, truth)


def test_an_archive_in_an_archive_is_refused(tmp_path):
    with pytest.raises(InputError, match="Unpack it first"):
        load(zipped(tmp_path / "all.zip", {"inner.gz": gzip.compress(b"a,b")}))


def test_too_many_bytes(tmp_path, saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", 1_000_000)
    large = bytes(3_000_000)
    for path in (
        saved(large, "big.csv"),
        zipped(tmp_path / "big.xlsx", {"xl/workbook.xml": large}),
        zipped(tmp_path / "big.zip", {"a.csv": large}),
        saved(gzip.compress(large), "big.gz"),
        saved(gzip.compress(large) + gzip.compress(b"declares only the last part"), "two.gz"),
    ):
        with pytest.raises(limits.TooLarge, match=r"is 3 MB.*is 1 MB"):
            load(path)


def test_parquet_reads_as_its_frame(scores, tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "BATCH_CELLS", 1000)
    frame = scores.assign(
        Q2=scores["Q2"].astype("Int8").mask(scores.index < 3),
        Q20=scores["Q20"].astype("float32").mask(scores.index > 190),
        number=np.arange(200) + 2e11,
        site=pd.Categorical(["Köln", None] * 100),
        used=pd.to_timedelta(np.arange(200), "s"),
        nothing=None,
    )
    frame.to_parquet(tmp_path / "study.parquet", row_group_size=70)
    (table,), (expected,) = load(tmp_path / "study.parquet"), load(frame)
    assert [column.name for column in table.columns] == list(frame)
    assert list(map(table.row, range(200))) == list(map(expected.row, range(200)))


def as_fields(name, own):
    return {"id": name, **own}


def as_object(name, own):
    return {"id": name, "responses": own}


def as_list(name, own):
    return {"id": name, "responses": [own.get(f"Q{n + 1}") for n in range(20)]}


def as_objects(name, own):
    answers = [{"item": item, "position": int(item[1:]), "score": s} for item, s in own.items()]
    return {"student": {"id": name}, "answers": answers}


@pytest.mark.parametrize("shape", [as_fields, as_object, as_list, as_objects])
@pytest.mark.parametrize("kind", ["lines", "array", "wrapped"])
def test_json(scores, truth, saved, monkeypatch, shape, kind):
    monkeypatch.setattr(records, "BATCH_LINES", 64)
    scores.iloc[:70, 3], truth[:70, 2] = np.nan, 0
    scores.iloc[:70:9, -2:] = truth[:70:9, -2:] = np.nan
    rows = [shape(n, own.dropna().to_dict()) for n, own in scores.set_index("id").iterrows()]
    text = {
        "lines": "\r\n".join(map(json.dumps, rows)) + "\r\n\r\n",
        "array": json.dumps(rows),
        "wrapped": json.dumps({"test": "Spring", "results": rows}, indent=2),
    }[kind]
    data = read(saved(text, "answers.json"))
    assert_array_equal(data.scored, truth)
    assert list(data.ids) == list(scores["id"])


def test_broken_json_names_its_line(scores, saved):
    text = scores.to_json(orient="records", lines=True)
    with pytest.raises(InputError, match=r"Line 200 .* not valid JSON"):
        load(saved(text[:-20]))
