import io
import pickle
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from speeddash.examples import EXAMPLES
from speeddash.methods.registry import METHODS
from speeddash.review.analysis import assemble, diagnose, estimate, quantify
from speeddash.settings import Settings
from speeddash.simulation.clock import simulate
from speeddash.storage import store as store_module
from speeddash.storage.store import STAGES, Store
from tests.servers import responses_csv

IRT = Settings("irt")


def fit(store, study, settings=IRT):
    results = (estimate(store.responses(study), settings),)
    store.keep_fit(study, store.fit_key(study, settings), results)
    return results


def on_disk(store, text):
    return any(text in file.read_bytes() for file in store.folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("model", METHODS)
def test_a_review_from_the_cache_equals_a_fresh_one(store, model):
    sitting = simulate(examinees=150, items=12, short=0.7)
    file = io.BytesIO(sitting.frame(times=True).to_csv(index=False).encode())
    study, settings = store.create({"a.csv": file}), Settings(model, minutes=float(sitting.minutes))
    data = store.responses(study)
    assert store.fitted(study, settings) == (0, None)

    (estimates,) = fit(store, study, settings)
    assert not store.fitted(study, settings).review.has_intervals
    results = estimates, quantify(data, settings, estimates), diagnose(data, settings, estimates)
    store.keep_fit(study, store.fit_key(study, settings), results)
    stages, cached = store.fitted(study, settings)
    assert stages == STAGES and store.fitted(study, settings).review is cached

    fresh = assemble(data, settings, *results)
    for table in ("curve", "items", "persons"):
        pd.testing.assert_frame_equal(getattr(cached, table), getattr(fresh, table))
    np.testing.assert_equal(cached.summary, fresh.summary)


def test_the_key_follows_responses_settings_and_code(store, study, monkeypatch):
    def key_with(file):
        return store.fit_key(store.add_files(study.id, {study.files[0]: io.BytesIO(file)}), IRT)

    keys = [store.fit_key(study, IRT), store.fit_key(study, replace(IRT, by=("group",)))]
    assert store.fit_key(study, replace(IRT, minutes=30)) == keys[0]
    keys.append(key_with(responses_csv(seed=1)))
    keys.append(key_with(responses_csv().replace(b"early", b"late", 1)))
    assert key_with(responses_csv().replace(b",", b";")) == keys[0]
    monkeypatch.setattr(store_module, "VERSION", "next")
    keys.append(key_with(responses_csv()))
    assert len(set(keys)) == 5


@pytest.mark.parametrize("crash", [None, "rmtree", "sweep"])
def test_deleting_takes_the_data_and_the_fits_off_the_disk(store, study, crash, monkeypatch):
    other = store.create({"a.csv": io.BytesIO(responses_csv(seed=1))})
    fit(store, other)
    key = store.fit_key(study, IRT)
    store.fits.set(key, ("a marker in the fit",))
    assert on_disk(store, b"a marker") and on_disk(store, responses_csv())

    with monkeypatch.context() as crashing, suppress(SystemExit):
        if crash:
            crashing.setattr(
                shutil if crash == "rmtree" else store.fits, crash, lambda *_, **__: sys.exit()
            )
        store.delete(study.id)
    if crash:
        store = Store(store.folder)
    store.fits.set(key, ("a marker from a fit that ended late",))
    assert not on_disk(store, b"a marker") and not on_disk(store, responses_csv())
    assert store.fitted(other, IRT).review


def test_eviction_drops_old_fits_but_never_the_newest_nor_an_upload(store, study):
    small = Store(store.folder, cache_mb=1)
    for key in "abc":
        small.fits.set(f"{study.id}-{key}", np.ones(200_000))
        assert small.fits.get(f"{study.id}-{key}") is not None
    assert small.fits.get(f"{study.id}-a") is None
    assert small.paths(study)[0].read_bytes() == responses_csv()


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
    assert store.fitted(study, IRT).review is None
    fit(store, study)
    assert store.fitted(study, IRT).review is not None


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
    assert store.fitted(study, IRT).review is None
    assert not (tmp_path / "x").exists()


def test_an_example_opens_once_with_its_saved_settings_unless_it_was_changed(store):
    key = next(iter(EXAMPLES))
    study = store.save_settings(store.open_example(key).id, "?early=25")
    assert store.open_example(key) == study
    assert len(store.responses(study).ids) == store.study(study.id).examinees
    store.revise(study.id, lambda old: replace(old, sort_items=True), 0)
    fresh = store.open_example(key)
    assert fresh.choices == EXAMPLES[key].choices

    store.paths(fresh)[0].write_text("as an earlier version simulated it")
    assert store.open_example(key).id not in (study.id, fresh.id)
