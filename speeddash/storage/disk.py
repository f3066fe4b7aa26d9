"""Private folders, and writes that a crash cannot leave half done."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from speeddash.errors import InputError


def private_folder(folder: Path) -> Path:
    """Make sure that the folder exists, and that only its owner can enter it.

    One that belongs to another account, as a mounted folder may, keeps the mode that they gave it.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(PermissionError):
        folder.chmod(0o700)
    return folder


def write_text(path: Path, text: str, durable: bool = True) -> None:
    """Replace the file whole, or not at all. The caller holds the lock that guards it."""
    draft = path.with_suffix(".draft")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    draft.replace(path)


def kept_text(path: Path, make: Callable[[], str]) -> str:
    """The file's text, which the first process to ask for it makes."""
    with locked(path.with_suffix(".lock")):
        if not path.exists():
            write_text(path, make())
        return path.read_text(encoding="utf-8")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Exclude other threads and processes. The system frees the lock of one that is killed."""
    with FileLock(path).acquire(poll_interval=0.002):
        yield


def is_locked(path: Path) -> bool:
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True


@contextmanager
def writing() -> Iterator[None]:
    """Put a failure of the disk into words for the user."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The server could not write to its disk ({error.strerror or error}). Saved studies "
            "are safe. Free some space, for example by deleting a study, and try again."
        ) from error
