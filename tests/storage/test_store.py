import io
import pickle
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from speeddash.errors import InputError
from speeddash.examples import EXAMPLES
from speeddash.methods.registry import METHODS
from speeddash.reading import Choices
from speeddash.review.analysis import assemble, estimate, quantify
from speeddash.settings import Settings
from speeddash.storage import codec
from speeddash.storage import store as store_module
from speeddash.storage.store import Store
from tests.servers import responses_csv

IRT = Settings("irt")


def fit(store, study, settings=IRT):
    results = (estimate(store.responses(study.id), settings),)
    store.fits.set(store.fit_key(study, settings), results, study.id)
    return results


@pytest.mark.parametrize("model", METHODS)
def test_a_review_from_the_cache_equals_a_fresh_one(store, model):
    frame = pd.read_csv(io.BytesIO(responses_csv()), dtype=str)
    for row in range(0, len(frame), 2):
        frame.iloc[row, -1 - row % 5 :] = None
    study = store.create({"a.csv": io.BytesIO(frame.to_csv(index=False).encode())})
    data = store.responses(study.id)
    settings = Settings(model, minutes=30.0 if model == "time-limit" else None, window=4)
    assert store.review(study.id, settings) is None

    (estimates,) = fit(store, study, settings)
    assert not store.review(study.id, settings).has_intervals
    results = estimates, quantify(data, settings, estimates)
    store.fits.set(store.fit_key(study, settings), results, study.id)
    assert store.review(study.id, settings).has_intervals
    assert store.review(study.id, settings) is store.review(study.id, settings)

    fresh, cached = (
        assemble(data, settings, *results),
        Store(store.folder).review(study.id, settings),
    )
    for table in ("curve", "items", "persons"):
        pd.testing.assert_frame_equal(getattr(cached, table), getattr(fresh, table))
    np.testing.assert_equal(cached.summary, fresh.summary)


def test_the_key_follows_data_settings_and_engine(store, study, monkeypatch):
    twin = store.create({"other name.csv": io.BytesIO(responses_csv().replace(b",", b";"))})
    assert store.fit_key(twin, IRT) == store.fit_key(study, IRT)
    assert store.fit_key(study, replace(IRT, minutes=30)) == store.fit_key(study, IRT)

    regrouped = responses_csv().replace(b"early", b"late", 1)
    item = store.responses(study.id).item_names[0]
    others = [
        store.create({"a.csv": io.BytesIO(responses_csv(seed=1))}),
        store.create({"a.csv": io.BytesIO(regrouped)}),
        store.choose(twin.id, Choices(exclude_items=(item,)), 0),
    ]
    keys = [store.fit_key(each, IRT) for each in (study, *others)]
    keys.append(store.fit_key(study, replace(IRT, by=("group",))))
    monkeypatch.setattr(store_module, "ENGINE_VERSION", "next")
    keys.append(store.fit_key(study, IRT))
    assert len(set(keys)) == 6


def test_deleting_takes_the_data_and_the_fits_off_the_disk(store, study):
    other = store.create({"a.csv": io.BytesIO(responses_csv(seed=1))})
    fit(store, other)
    key = store.fit_key(study, IRT)
    store.fits.set(key, ("a marker in the fit",), study.id)

    def on_disk(text):
        return any(text in file.read_bytes() for file in store.folder.rglob("*") if file.is_file())

    assert on_disk(b"a marker") and on_disk(responses_csv())
    store.delete(study.id)
    assert not on_disk(b"a marker") and not on_disk(responses_csv())
    assert store.review(other.id, IRT) is not None
    with pytest.raises(InputError, match="deleted"):
        store.review(study.id, IRT)


def test_eviction_drops_old_fits_but_never_the_newest_nor_an_upload(store, study):
    small = Store(store.folder, cache_mb=1)
    for key in "abc":
        small.fits.set(key, (np.ones(200_000),), study.id)
        assert small.fits.get(key, 1) is not None
    assert small.fits.get("a", 1) is None
    assert small.paths(study.id)[0].read_bytes() == responses_csv()


def flip_a_byte(cache):
    stored = bytearray((cache / "cache.db").read_bytes())
    stored[stored.rindex(b"NUMPY") + 130] ^= 1
    (cache / "cache.db").write_bytes(stored)


@pytest.mark.parametrize(
    "damage",
    [
        shutil.rmtree,
        flip_a_byte,
        lambda cache: (cache / "cache.db").write_bytes(b"rubbish" * 999),
        lambda cache: (cache / "cache.db").write_bytes((cache / "cache.db").read_bytes()[:9000]),
    ],
)
def test_a_damaged_cache_is_a_miss_and_heals(store, study, damage):
    fit(store, study)
    damage(store.folder / "cache")
    assert store.review(study.id, IRT) is None
    fit(store, study)
    assert store.review(study.id, IRT) is not None


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_pickle_in_the_cache_is_never_loaded(store, study, tmp_path):
    fit(store, study)
    with closing(sqlite3.connect(store.folder / "cache" / "cache.db")) as database, database:
        database.execute(
            "UPDATE Cache SET mode = 4, value = ?", [pickle.dumps(Touch(tmp_path / "x"))]
        )
    assert store.review(study.id, IRT) is None
    assert not (tmp_path / "x").exists()


def test_the_codec_takes_no_foreign_objects():
    with pytest.raises(ValueError, match="pickle"):
        codec.dumps(np.array([object()]))
    with pytest.raises(ValueError, match="not a result"):
        codec.loads(codec.dumps(pytest.Mark("a", (), {}, _ispytest=True)))


def test_choices_are_offered_for_a_file_with_the_same_columns(store, study):
    same = store.create({"next year.csv": io.BytesIO(responses_csv(seed=1))})
    different = store.create({"longer.csv": io.BytesIO(responses_csv(items=13))})
    assert store.earlier_choices(same.id) is None

    store.choose(study.id, Choices(roles={"group": "ignore"}), 0)
    store.reading(study.id)
    assert Store(store.folder).earlier_choices(same.id).id == study.id
    assert store.earlier_choices(different.id) is None


def test_an_unreadable_upload_is_kept_and_says_why(store):
    study = store.create({"empty.csv": io.BytesIO(b"")})
    with pytest.raises(InputError, match="empty"):
        store.responses(study.id)
    assert store.paths(study.id)[0].exists()


def test_an_example_opens_once_and_always_as_shipped(store):
    key = next(iter(EXAMPLES))
    study = store.open_example(key)
    assert store.open_example(key).id == study.id
    assert len(store.responses(study.id).ids) == store.study(study.id).examinees
    store.choose(study.id, Choices(sort_items=True), 0)
    assert store.open_example(key).choices == Choices()
