"""Studies on disk: one folder each, which appears and disappears whole."""

import math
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
from speeddash.storage.study import Damaged, Study, from_record, named_after, study_name, to_record

Files = Mapping[str, IO[bytes]]

RECORD = "study.json"
READINGS = "reading-*"
"""The files beside it that hold what a worker has read."""
MAX_FILE_NAME = 100
TOO_LARGE = (
    f"A study can hold {MAX_BYTES / 1e9:g} GB of files, and this is more. Remove the columns that "
    "you do not need, or split the examinees between two studies."
)
SAME_NAME = "Two of these files have the same name. Rename one and try again."
GONE = "This study is not here. It may have been deleted; open or upload another."
CHANGED = (
    "Someone else changed this study while you had it open, so your change was not saved. Look "
    "over their version, then make your change again."
)


class Studies:
    """Any number of threads and processes may share the folder."""

    def __init__(self, folder: Path) -> None:
        self._studies = private_folder(folder / "studies")
        self._staging = private_folder(folder / "staging")
        self._locks = private_folder(folder / "locks")

    def listing(self) -> list[Study | Damaged]:
        """Those that are damaged, and then the rest, the most recently changed first."""
        found: list[Study | Damaged] = []
        for folder in self._studies.iterdir():
            try:
                found.append(self.study(folder.name))
            except InputError as error:
                if self.exists(folder.name):
                    files = tuple(sorted(path.name for path in folder.glob("*/*")))
                    found.append(Damaged(folder.name, files, str(error)))
        return sorted(found, key=lambda study: -getattr(study, "changed", math.inf))

    def studies(self) -> list[Study]:
        """Those that can be opened, the most recently changed first."""
        return [study for study in self.listing() if isinstance(study, Study)]

    def study(self, id: str) -> Study:
        # Windows cannot replace a file that someone is reading.
        with locked(self._locks / "records"):
            return self._load(id)

    def exists(self, id: str) -> bool:
        return _is_id(id) and self.home(id).is_dir()

    def home(self, id: str) -> Path:
        """The study's folder."""
        if not _is_id(id):
            raise InputError(GONE)
        return self._studies / id

    def paths(self, study: Study) -> list[Path]:
        return [self.home(study.id) / path for path in study.stored]

    def create(self, files: Files, name: str | None = None, **more: Any) -> Study:
        """`more` are other fields of `Study`. The name defaults to that of the first file."""
        id, now = secrets.token_hex(16), time.time()
        with self._moving():
            stored = _copy(files, self._staging / id, MAX_BYTES)
            title = study_name(name) if name else named_after(stored[0])
            study = Study(id, title, stored, created=now, changed=now, named=bool(name), **more)
            write_text(self._staging / id / RECORD, to_record(study))
            (self._staging / id).rename(self.home(id))
        return study

    def rename(self, id: str, name: str) -> Study:
        return self._edit(id, lambda old: _changed(old, name=study_name(name), named=True))

    def save_settings(self, id: str, query: str) -> Study:
        return self._edit(id, lambda old: old if old.query == query else _changed(old, query=query))

    def revise(
        self, id: str, change: Callable[[Choices], Choices], revision: int, editor: str = ""
    ) -> Study:
        """Change how the files are read.

        `revision` is the one that `editor` was looking at. Their own edits since then are kept.
        """

        def revised(old: Study) -> Study:
            if (choices := change(old.choices)) == old.choices:
                return old
            own = editor and editor == old.editor and revision >= old.editor_since
            if revision != old.revision and not own:
                raise InputError(CHANGED)
            return _revised(old, editor, choices=choices)

        return self._edit(id, revised)

    def add_files(self, id: str, files: Files, editor: str = "") -> Study:
        """A file replaces one of the same name."""
        with self._moving():
            names = {_file_name(name).casefold() for name in files}
            kept = [p for p in self.study(id).stored if Path(p).name.casefold() not in names]
            room = MAX_BYTES - sum((self.home(id) / path).stat().st_size for path in kept)
            added = _copy(files, self._staging / "added", room)
            batch = PurePosixPath(added[0]).parent
            (self._staging / "added" / batch).rename(self.home(id) / batch)
            return self._keep(id, (*kept, *added), editor)

    def remove_file(self, id: str, name: str, editor: str = "") -> Study:
        with self._moving():
            stored = tuple(p for p in self.study(id).stored if PurePosixPath(p).name != name)
            if not stored:
                raise InputError("A study needs a file. Add the right one, then remove this one.")
            return self._keep(id, stored, editor)

    def delete(self, id: str) -> None:
        """The study goes in one step. What a crash leaves of its files, `tidy` removes."""
        with self._moving(), locked(self._locks / "records"), suppress(FileNotFoundError):
            self.home(id).rename(self._staging / id)

    def tidy(self) -> None:
        """Clear away what a crash left."""
        with self._moving():
            pass

    def note(self, study: Study, change: Callable[[Study], Study]) -> None:
        """Record what was learnt of this revision, unless the disk is full."""
        with suppress(InputError):
            self._edit(study.id, lambda old: change(old) if old.revision == study.revision else old)

    def _load(self, id: str) -> Study:
        try:
            # The folder names the study, so that a copy of the folder is a study of its own.
            return replace(from_record((self.home(id) / RECORD).read_bytes()), id=id)
        except OSError as error:
            if not self.exists(id):
                raise InputError(GONE) from None
            raise InputError(
                f"This study's record cannot be read ({error.strerror}). Restore it from a backup, "
                "or upload its files again."
            ) from None

    def _edit(self, id: str, change: Callable[[Study], Study]) -> Study:
        """Change the latest record, so that edits to different fields never undo each other."""
        with writing(), locked(self._locks / "records"):
            old = self._load(id)
            new = change(old)
            if new != old:
                write_text(self.home(id) / RECORD, to_record(new))
        return new

    def _keep(self, id: str, stored: tuple[str, ...], editor: str) -> Study:
        study = self._edit(id, lambda old: _revised(old, editor, stored=stored))
        unused = set(self.home(id).glob("*/*")) - set(self.paths(study))
        for path in (*unused, *self.home(id).glob(READINGS)):
            path.unlink(missing_ok=True)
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


def _is_id(id: object) -> bool:
    return isinstance(id, str) and bool(re.fullmatch("[0-9a-f]{32}", id))


def _changed(study: Study, **changes: Any) -> Study:
    return replace(study, **changes, changed=time.time())


def _revised(study: Study, editor: str, **changes: Any) -> Study:
    since = study.editor_since if editor == study.editor else study.revision
    changes |= {"revision": study.revision + 1, "editor": editor, "editor_since": since}
    return _changed(study, **changes, signature=None, examinees=None, items=None)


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
