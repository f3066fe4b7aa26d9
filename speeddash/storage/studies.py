"""Studies on disk: one folder each, which appears and disappears whole."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from pathvalidate import sanitize_filename

from speeddash.errors import InputError
from speeddash.reading import Choices
from speeddash.reading.files.limits import MAX_BYTES
from speeddash.storage.disk import locked, private_folder, write_text, writing
from speeddash.storage.study import Study, study_name

Files = Mapping[str, IO[bytes]]

RECORD = "study.json"
MAX_FILE_NAME = 100
TOO_LARGE = (
    "A study can hold 500 MB of files, and this is more. Remove the columns that you do not "
    "need, or split the examinees between two studies."
)
SAME_NAME = "Two of these files have the same name. Rename one and try again."
GONE = "This study is not here. It may have been deleted; open or upload another."


class Studies:
    """Any number of threads and processes may share the folder."""

    def __init__(self, folder: Path, on_delete: Callable[[str], None]) -> None:
        self._studies = private_folder(folder / "studies")
        self._staging = private_folder(folder / "staging")
        self._locks = private_folder(folder / "locks")
        self._on_delete = on_delete
        with self._moving():
            pass  # Clears away what a crash left.

    def studies(self) -> list[Study]:
        """The most recently changed first. One that is damaged does not hide the others."""
        found = []
        for folder in self._studies.iterdir():
            with suppress(InputError):
                found.append(self.study(folder.name))
        return sorted(found, key=lambda study: study.changed, reverse=True)

    def study(self, id: str) -> Study:
        # Windows cannot replace a file that someone is reading.
        with locked(self._locks / "records"):
            return self._load(id)

    def exists(self, id: str) -> bool:
        return self._folder(id).exists()

    def paths(self, id: str) -> list[Path]:
        return self._paths(self.study(id))

    def create(self, files: Files, name: str | None = None, **more: Any) -> Study:
        """`more` are other fields of `Study`. The name defaults to that of the first file."""
        id, now = secrets.token_hex(16), time.time()
        with self._moving():
            stored = _copy(files, self._staging / id, MAX_BYTES)
            name = study_name(name or PurePosixPath(stored[0]).stem)
            study = Study(id, name, stored, created=now, changed=now, **more)
            write_text(self._staging / id / RECORD, study.to_json())
            (self._staging / id).rename(self._folder(id))
        return study

    def rename(self, id: str, name: str) -> Study:
        return self._edit(id, lambda old: replace(old, name=study_name(name), changed=time.time()))

    def remember(self, id: str, query: str) -> None:
        self._note(self.study(id), query=query)

    def choose(self, id: str, choices: Choices, revision: int) -> Study:
        """Set how the files are read. `revision` is the one that the user was looking at."""

        def change(old: Study) -> Study:
            if old.choices == choices:
                return old
            if old.revision != revision:
                raise InputError(
                    "Someone else changed this study while you had it open, so your change was "
                    "not saved. Look over their version, then make your change again."
                )
            return _revised(old, choices=choices)

        return self._edit(id, change)

    def add_files(self, id: str, files: Files) -> Study:
        """A file replaces one of the same name."""
        with self._moving():
            names = {_file_name(name).casefold() for name in files}
            old = self.study(id)
            kept = [path for path in self._paths(old) if path.name.casefold() not in names]
            room = MAX_BYTES - sum(path.stat().st_size for path in kept)
            added = _copy(files, self._staging / "added", room)
            batch = PurePosixPath(added[0]).parent
            (self._staging / "added" / batch).rename(self._folder(id) / batch)
            stored = [path.relative_to(self._folder(id)).as_posix() for path in kept]
            return self._keep(id, (*stored, *added))

    def remove_file(self, id: str, name: str) -> Study:
        with self._moving():
            stored = tuple(p for p in self.study(id).stored if PurePosixPath(p).name != name)
            if not stored:
                raise InputError("A study needs a file. To remove the last one, delete the study.")
            return self._keep(id, stored)

    def delete(self, id: str) -> None:
        """With its files and its fits."""
        with self._moving(), locked(self._locks / "records"), suppress(FileNotFoundError):
            self._folder(id).rename(self._staging / id)

    def _folder(self, id: str) -> Path:
        if not (isinstance(id, str) and re.fullmatch("[0-9a-f]{32}", id)):
            raise InputError(GONE)
        return self._studies / id

    def _paths(self, study: Study) -> list[Path]:
        return [self._folder(study.id) / path for path in study.stored]

    def _load(self, id: str) -> Study:
        try:
            return Study.from_json((self._folder(id) / RECORD).read_bytes())
        except FileNotFoundError:
            raise InputError(GONE) from None

    def _edit(self, id: str, change: Callable[[Study], Study]) -> Study:
        """Change the latest record, so that edits to different fields never undo each other."""
        with writing(), locked(self._locks / "records"):
            old = self._load(id)
            new = change(old)
            if new != old:
                write_text(self._folder(id) / RECORD, new.to_json())
        return new

    def _note(self, study: Study, **facts: Any) -> None:
        """Record a convenience. A full disk must not keep anyone from looking at a study."""
        with suppress(InputError):
            self._edit(
                study.id,
                lambda old: replace(old, **facts) if old.revision == study.revision else old,
            )

    def _keep(self, id: str, stored: tuple[str, ...]) -> Study:
        study = self._edit(id, lambda old: _revised(old, stored=stored))
        for path in set(self._folder(id).glob("*/*")) - set(self._paths(study)):
            path.unlink()
        return study

    @contextmanager
    def _moving(self) -> Iterator[None]:
        """Files enter and leave through the staging folder, and nothing stays there."""
        with writing(), locked(self._locks / "staging"):
            try:
                yield
            finally:
                for left in self._staging.iterdir():
                    shutil.rmtree(left, ignore_errors=True)
                    self._on_delete(left.name)


def _revised(study: Study, **changes: Any) -> Study:
    return replace(study, **changes, revision=study.revision + 1, changed=time.time())


def _file_name(uploaded: str) -> str:
    """The name as nearly as every system allows, since it may label a group."""
    path = PurePosixPath(uploaded.replace("\\", "/"))
    stem = sanitize_filename(path.stem, "_", max_len=MAX_FILE_NAME).strip(".") or "file"
    return stem + sanitize_filename(path.suffix, "_", max_len=20)


def _copy(files: Files, folder: Path, room: int) -> tuple[str, ...]:
    """Write the files into a new subfolder, and return their paths within `folder`."""
    names = [_file_name(name) for name in files]
    if not names:
        raise InputError("No file arrived. Choose a file and try again.")
    if len({name.casefold() for name in names}) < len(names):
        raise InputError(SAME_NAME)
    batch = folder / secrets.token_hex(4)
    batch.mkdir(parents=True)
    for name, source in zip(names, files.values(), strict=True):
        with (batch / name).open("xb") as target:
            while chunk := source.read(2**20):
                room -= len(chunk)
                if room < 0:
                    raise InputError(TOO_LARGE)
                target.write(chunk)
            target.flush()
            os.fsync(target.fileno())
    return tuple(f"{batch.name}/{name}" for name in names)
