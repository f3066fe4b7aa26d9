import errno
import io
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from speeddash.errors import InputError
from speeddash.reading import Choices
from speeddash.storage import studies
from speeddash.storage.store import Store
from tests.servers import responses_csv

LEAVE_OUT = Choices(exclude_ids=("1",))


def leave_out(choices):
    return replace(choices, exclude_ids=("1",))


def sort(choices):
    return replace(choices, sort_items=True)


def test_a_study_is_named_listed_and_there_after_a_restart(store, study):
    assert study.name == "Field test"
    other = store.create({"b.csv": io.BytesIO(b"x")})
    store.revise(study.id, leave_out, 0)
    store.rename(study.id, "  Spring   <2027> ")
    store.save_settings(study.id, "?early=25")

    again = Store(store.folder)
    first, second = again.studies()
    assert (first.name, first.choices, first.query) == ("Spring <2027>", LEAVE_OUT, "?early=25")
    assert second == other
    assert again.paths(study)[0].read_bytes() == responses_csv()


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
    (path,) = store.paths(study)
    assert study.files == (kept,)
    assert path.resolve().parents[1] == (store.folder / "studies" / study.id).resolve()
    assert path.read_bytes() == b"x"


def test_files_are_added_replaced_and_removed(store, study):
    store.add_files(study.id, {"key.txt": io.BytesIO(b"old")})
    old = store.paths(store.study(study.id))[1]
    changed = store.add_files(study.id, {"key.txt": io.BytesIO(b"new")})
    new = store.paths(changed)[1]
    assert (changed.files, changed.revision) == (("Field test.csv", "key.txt"), 2)
    assert new.read_bytes() == b"new"
    assert not old.exists()

    assert store.remove_file(study.id, "key.txt").files == ("Field test.csv",)
    assert not new.exists()
    with pytest.raises(InputError, match="needs a file"):
        store.remove_file(study.id, "Field test.csv")


def test_the_size_limit_counts_all_files_and_leaves_nothing_behind(store, monkeypatch):
    monkeypatch.setattr(studies, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="GB of files"):
        store.create({"a": io.BytesIO(b"123456"), "b": io.BytesIO(b"123456")})
    assert store.studies() == []
    study = store.create({"a": io.BytesIO(b"123456")})
    with pytest.raises(InputError, match="GB of files"):
        store.add_files(study.id, {"b": io.BytesIO(b"123456")})
    assert store.studies() == [study]
    assert not any((store.folder / "staging").iterdir())


def test_the_second_of_two_editors_is_told_and_undoes_nothing(store, study):
    store.revise(study.id, leave_out, 0, "first")
    with pytest.raises(InputError, match="Someone else changed"):
        store.revise(study.id, sort, 0, "second")
    assert store.study(study.id).choices == LEAVE_OUT


def test_one_editors_quick_edits_all_stand_unless_another_came_between(store, study):
    store.revise(study.id, leave_out, 0, "one")
    store.add_files(study.id, {"key.txt": io.BytesIO(b"AB")}, "one")
    assert store.revise(study.id, sort, 0, "one").choices == sort(LEAVE_OUT)

    store.revise(study.id, lambda _: Choices(), 3, "another")
    store.revise(study.id, leave_out, 4, "one")
    with pytest.raises(InputError, match="Someone else changed"):
        store.revise(study.id, sort, 3, "one")


def test_a_choice_that_could_not_be_read_back_is_never_saved(store, study):
    with pytest.raises(InputError, match="cannot be saved"):
        store.revise(study.id, lambda old: replace(old, header="third"), 0)
    assert store.study(study.id) == study


def test_edits_to_different_things_all_survive(store, study):
    with ThreadPoolExecutor() as pool:
        edits = [
            pool.submit(store.rename, study.id, "New"),
            pool.submit(store.revise, study.id, leave_out, 0),
            pool.submit(store.responses, study),
        ]
    for edit in edits:
        edit.result()
    saved = store.study(study.id)
    assert (saved.name, saved.choices) == ("New", LEAVE_OUT)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("", "damaged"),
        ("[]", "damaged"),
        (None, "cannot be read"),
        ({"format": 3, "choices": "of another kind"}, "newer speeddash"),
        ({"format": "one"}, "“format”"),
        ({"changed": None}, "“changed”"),
        ({"created": 1e99}, "“created”"),
        ({"name": 7}, "“name”"),
        ({"stored": []}, "“stored”"),
        ({"stored": ["../../secrets/key"]}, "“stored”"),
        ({"format": 1, "choices": None}, "“choices”"),
        ({"choices": {"roles": {"Ada": "none such"}}}, "“choices”"),
    ],
)
def test_a_damaged_study_is_listed_with_its_problem_and_deleted(store, study, damage, message):
    bad = store.create({"b.csv": io.BytesIO(b"x")})
    record = store.home(bad.id) / "study.json"
    if damage is None:
        record.unlink()
    else:
        whole = json.loads(record.read_text())
        record.write_text(damage if isinstance(damage, str) else json.dumps(whole | damage))
    first, second = store.listing()
    assert (first.id, first.files, second) == (bad.id, ("b.csv",), study)
    assert message in first.problem and "Ada" not in first.problem
    store.delete(bad.id)
    assert store.listing() == [study]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_folders_are_private(store, study, tmp_path):
    assert store.folder.stat().st_mode & 0o777 == 0o700

    shared = tmp_path / "shared"
    (shared / "studies").mkdir(parents=True)
    shared.chmod(0o755)
    Store(shared)
    assert shared.stat().st_mode & 0o777 == 0o755
    assert {folder.stat().st_mode & 0o777 for folder in shared.iterdir()} == {0o700}


def test_a_mounted_folder_that_another_account_owns_is_used_as_it_is(tmp_path, monkeypatch):
    def chmod(folder, mode):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    monkeypatch.setattr(Path, "chmod", chmod)
    store = Store(tmp_path)
    assert store.studies() == [] and store.create({"a.csv": io.BytesIO(b"x")}) in store.studies()
