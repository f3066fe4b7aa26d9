import io
import json
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from speeddash.errors import InputError
from speeddash.reading import Choices
from speeddash.storage import studies
from speeddash.storage.store import Store
from tests.servers import responses_csv

LEAVE_OUT = Choices(exclude_ids=("1",))


def test_a_study_is_named_listed_and_there_after_a_restart(store, study):
    assert study.name == "Field test"
    other = store.create({"b.csv": io.BytesIO(b"x")})
    store.choose(study.id, LEAVE_OUT, 0)
    store.rename(study.id, "  Spring   <2027> ")
    store.remember(study.id, "?view=items")

    again = Store(store.folder)
    first, second = again.studies()
    assert (first.name, first.choices, first.query) == ("Spring <2027>", LEAVE_OUT, "?view=items")
    assert second == other
    assert again.paths(study.id)[0].read_bytes() == responses_csv()


def test_a_blank_name_is_refused(store, study):
    with pytest.raises(InputError, match="needs a name"):
        store.rename(study.id, " ")


@pytest.mark.parametrize("id", ["", "..", "../locks", "0" * 32, "0" * 32 + "\n", None, 7])
def test_an_id_is_never_a_path(store, id):
    with pytest.raises(InputError, match="not here"):
        store.study(id)


@pytest.mark.parametrize(
    ("uploaded", "kept"),
    [
        ("50 min.csv", "50 min.csv"),
        ("Prüfung 時間.xlsx", "Prüfung 時間.xlsx"),
        ("../../outside.csv", "outside.csv"),
        ("C:\\Users\\me\\a<b.csv", "a_b.csv"),
        ("CON.csv", "CON_.csv"),
        ("study.json", "study.json"),
        ("..", "file"),
        ("", "file"),
        ("x" * 400 + ".csv", "x" * 100 + ".csv"),
    ],
)
def test_files_keep_their_names_as_far_as_is_safe(store, uploaded, kept):
    study = store.create({uploaded: io.BytesIO(b"x")})
    (path,) = store.paths(study.id)
    assert study.files == (kept,)
    assert path.resolve().parents[1] == (store.folder / "studies" / study.id).resolve()
    assert path.read_bytes() == b"x"


def test_files_are_added_replaced_and_removed(store, study):
    store.add_files(study.id, {"key.txt": io.BytesIO(b"old")})
    old = store.paths(study.id)[1]
    changed = store.add_files(study.id, {"key.txt": io.BytesIO(b"new")})
    new = store.paths(study.id)[1]
    assert (changed.files, changed.revision) == (("Field test.csv", "key.txt"), 2)
    assert new.read_bytes() == b"new"
    assert not old.exists()

    assert store.remove_file(study.id, "key.txt").files == ("Field test.csv",)
    assert not new.exists()
    with pytest.raises(InputError, match="needs a file"):
        store.remove_file(study.id, "Field test.csv")


def test_the_size_limit_counts_all_files_and_leaves_nothing_behind(store, monkeypatch):
    monkeypatch.setattr(studies, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="500 MB"):
        store.create({"a": io.BytesIO(b"123456"), "b": io.BytesIO(b"123456")})
    assert store.studies() == []
    study = store.create({"a": io.BytesIO(b"123456")})
    with pytest.raises(InputError, match="500 MB"):
        store.add_files(study.id, {"b": io.BytesIO(b"123456")})
    assert store.studies() == [study]
    assert not any((store.folder / "staging").iterdir())


def test_the_second_of_two_editors_is_told_and_undoes_nothing(store, study):
    store.choose(study.id, LEAVE_OUT, study.revision)
    with pytest.raises(InputError, match="Someone else changed"):
        store.choose(study.id, Choices(sort_items=True), study.revision)
    assert store.study(study.id).choices == LEAVE_OUT


def test_edits_to_different_things_all_survive(store, study):
    with ThreadPoolExecutor() as pool:
        edits = [
            pool.submit(store.rename, study.id, "New"),
            pool.submit(store.choose, study.id, LEAVE_OUT, 0),
            pool.submit(store.responses, study.id),
        ]
    for edit in edits:
        edit.result()
    saved = store.study(study.id)
    assert (saved.name, saved.choices) == ("New", LEAVE_OUT)


@pytest.mark.parametrize(
    ("record", "message"),
    [("", "damaged"), ("[]", "damaged"), (json.dumps({"format": 2}), "newer speeddash")],
)
def test_an_unreadable_record_says_why_and_hides_no_other(store, study, record, message):
    bad = store.create({"b.csv": io.BytesIO(b"x")})
    (store.folder / "studies" / bad.id / "study.json").write_text(record)
    assert store.studies() == [study]
    with pytest.raises(InputError, match=message):
        store.study(bad.id)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_folders_are_private(store, study, tmp_path):
    assert store.folder.stat().st_mode & 0o777 == 0o700

    shared = tmp_path / "shared"
    (shared / "studies").mkdir(parents=True)
    shared.chmod(0o755)
    Store(shared)
    assert shared.stat().st_mode & 0o777 == 0o755
    assert {folder.stat().st_mode & 0o777 for folder in shared.iterdir()} == {0o700}
