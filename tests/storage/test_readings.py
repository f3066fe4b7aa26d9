import gc
import gzip
import io
from dataclasses import replace

import pandas as pd
import pytest

from speeddash.errors import InputError
from speeddash.reading import Choices
from speeddash.reading.checksum import data_hash
from speeddash.reading.files.table import Table
from speeddash.simulation.clock import simulate_sections
from speeddash.storage import readings
from speeddash.storage.store import Store
from tests.servers import responses_csv

KEY = b"item,key\n" + b"".join(b"Q%d,%c\n" % (item + 1, b"ABCD"[item % 4]) for item in range(8))


def raw_answers(seed=0):
    rows = [
        ["ABCD"[(row * item + seed * row // 3 + item) % 4] for item in range(8)]
        for row in range(40)
    ]
    table = pd.DataFrame(rows, columns=[f"Q{item + 1}" for item in range(8)])
    return io.BytesIO(table.assign(site=["North", "South"] * 20).to_csv(index=False).encode())


def test_only_small_plain_text_is_left_to_the_web_process(store, study, monkeypatch):
    packed = store.create({"a.csv": io.BytesIO(gzip.compress(responses_csv()))})
    assert store.is_at_hand(study) and not store.is_at_hand(packed)
    monkeypatch.setattr(readings, "LIGHT", len(responses_csv()) - 1)
    assert not store.is_at_hand(study)


def test_what_a_worker_has_read_reaches_another_process_whole(store, monkeypatch):
    sections = {"Maths": {"minutes": 40}, "Reading": {"minutes": 13}}
    table = simulate_sections(sections, examinees=60, items=8).frame(times=True)
    starts = {table.filter(like=name).columns[0]: name for name in sections}
    file = io.BytesIO(gzip.compress(table.to_csv(index=False).encode()))
    study = store.create({"a.csv.gz": file}, choices=Choices(sections=starts))
    store.share_reading(study)

    monkeypatch.delattr(readings, "examine")
    mine, theirs = store.reading(study), Store(store.folder).reading(study)
    assert theirs.schema == mine.schema and theirs.responses.notes == mine.responses.notes
    assert data_hash(theirs.responses) == mine.checksum
    assert list(theirs.responses.sections) == list(sections)
    pd.testing.assert_frame_equal(theirs.responses.seconds, mine.responses.seconds)
    pd.testing.assert_frame_equal(theirs.first_rows, mine.first_rows)

    (kept,) = store.home(study.id).glob("reading-*")
    kept.write_bytes(kept.read_bytes()[:-9])
    assert not Store(store.folder).is_at_hand(study)


def test_a_refused_file_is_kept_and_marked_but_not_held_in_memory(store):
    def tables():
        gc.collect()
        return sum(type(one) is Table for one in gc.get_objects())

    before, study = tables(), store.create({"answers.csv": raw_answers()})
    with pytest.raises(InputError, match="key"):
        store.responses(study)
    assert tables() == before
    assert store.study(study.id).unreadable and store.paths(study)[0].exists()
    assert not store.add_files(study.id, {"key.csv": io.BytesIO(KEY)}).unreadable


def test_a_study_is_called_after_its_responses_until_it_is_given_a_name(store):
    files = {"answers key.csv": io.BytesIO(KEY), "spring.csv": raw_answers()}
    store.reading(study := store.create(files))
    assert store.study(study.id).name == "spring"

    store.rename(study.id, "Mine")
    store.reading(store.revise(study.id, lambda old: replace(old, order="known"), 0))
    assert store.study(study.id).name == "Mine"


def test_choices_are_offered_for_the_same_columns_but_never_a_key(store):
    first, same = (store.create({f"{seed}.csv": raw_answers(seed)}) for seed in range(2))
    different = store.create({"other.csv": io.BytesIO(responses_csv())})
    own = Choices(key="ABCDABCD", exclude_ids=("1",))
    store.reading(store.revise(first.id, lambda _: own, 0))
    assert store.earlier_choices(same) is None

    store.reading(store.revise(first.id, lambda _: replace(own, roles={"site": "ignore"}), 1))
    assert Store(store.folder).earlier_choices(same) == ("0", Choices(roles={"site": "ignore"}))
    assert store.earlier_choices(different) is None
