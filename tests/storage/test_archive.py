import io
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from speeddash.errors import InputError
from speeddash.examples import EXAMPLES
from speeddash.reading import Choices
from speeddash.storage import archive
from speeddash.storage.archive import export_study, import_study
from speeddash.storage.store import Store

KEPT = Path(__file__).parent / "fixtures" / "format-1.speeddash"
"""Written by the first release. Never regenerate it: add another for a new format."""


def exported(store, study):
    file = io.BytesIO()
    export_study(store, store.study(study.id), file)
    return file.getvalue()


def test_a_colleague_gets_the_same_study_under_a_new_id(store, study, tmp_path):
    store.add_files(study.id, {"Schlüssel.txt": io.BytesIO(b"ABCD")})
    store.revise(study.id, lambda _: Choices(roles={"group": "ignore"}), 1)
    store.save_settings(study.id, "?model=irt")
    mine, theirs = store.study(study.id), Store(tmp_path / "theirs")

    got = import_study(theirs, io.BytesIO(exported(store, study)))
    assert got.id != mine.id
    for field in ("name", "files", "choices", "query"):
        assert getattr(got, field) == getattr(mine, field)
    for one, other in zip(store.paths(mine), theirs.paths(got), strict=True):
        assert one.read_bytes() == other.read_bytes()


@pytest.mark.parametrize("way", ["imported", "in the data folder"])
def test_a_study_in_the_first_format_opens(store, way):
    if way == "imported":
        with KEPT.open("rb") as file:
            import_study(store, file)
    else:
        with zipfile.ZipFile(KEPT) as kept:
            kept.extractall(store.folder / "studies" / ("1" * 32))
    (study,) = store.studies()
    data = store.responses(study)
    assert (study.name, study.files) == ("Spring trial", ("answers.csv",))
    assert study.choices == Choices(key="ABCDA", exclude_ids=("002",))
    assert study.query == "?model=irt&by=limit"
    assert store.study(store.rename(study.id, "Again").id).choices == study.choices
    assert list(data.ids[:2]) == ["001", "002"]
    np.testing.assert_equal(data.scored.to_numpy()[0], [1, 0, 0, 1, np.nan])
    assert list(data.ids[~data.included]) == ["002"]


def test_a_garbled_export_is_refused_or_read_whole(store, study):
    whole, rng = exported(store, study), np.random.default_rng(0)
    for attempt in range(300):
        garbled = bytearray(whole[: rng.integers(len(whole))] if attempt < 20 else whole)
        garbled[rng.integers(len(garbled))] = rng.integers(256)
        with suppress(InputError):
            got = import_study(store, io.BytesIO(garbled))
            assert store.paths(got)[0].read_bytes() == store.paths(study)[0].read_bytes()
    assert len(store.studies()) < 100


def test_an_imported_example_stays_simulated_and_is_not_the_servers_own(store):
    key = next(iter(EXAMPLES))
    own = store.open_example(key)
    got = import_study(store, io.BytesIO(exported(store, own)))
    assert (got.example, got.choices) == (key, own.choices)
    assert store.open_example(key).id == own.id


def test_the_limit_applies_to_the_unpacked_size(store, study, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", store.paths(study)[0].stat().st_size - 1)
    with pytest.raises(InputError, match="GB of files"):
        import_study(store, io.BytesIO(exported(store, study)))
