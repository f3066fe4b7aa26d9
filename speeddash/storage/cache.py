"""The fits. All can be computed again, so whatever goes wrong with one counts as a miss."""

import errno
import io
import logging
import shutil
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

import diskcache

from speeddash.storage import codec
from speeddash.storage.disk import locked, private_folder, writing

log = logging.getLogger(__name__)


class _BytesOnly(diskcache.Disk):
    """diskcache unpickles whatever it finds (CVE-2025-69872). This holds bytes and no more.

    They go inside the database, so a crash or a full disk leaves no part of a value behind.
    """

    def store(self, value: bytes, read: bool, key: object = None) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: bytes, read: bool) -> bytes:
        return value

    def get(self, key: str, raw: bool) -> str:
        return key


class FitCache:
    """A key begins with its study's id and a hyphen. A fit lasts only while that study `exists`."""

    def __init__(self, folder: Path, size_limit: int, exists: Callable[[str], bool]) -> None:
        self._folder = folder / "cache"
        self._lock = folder / "locks" / "cache"
        self._size_limit = size_limit
        self._exists = exists
        self._cache: diskcache.Cache | None = None

    def get(self, key: str) -> Any:
        """What was set, or None."""
        return self._load(lambda cache: cache.get(key))

    def pop(self, key: str) -> Any:
        """Like `get`, for what is wanted only once."""
        return self._load(lambda cache: cache.pop(key))

    def set(self, key: str, result: object) -> None:
        def store(cache: diskcache.Cache) -> None:
            # Making room first means that the value just written is never the one to go.
            cache.cull()
            if self._owned(key):
                cache.set(key, stored.getvalue())

        codec.dump(result, stored := io.BytesIO())
        with writing():
            self._use(store)

    def sweep(self) -> None:
        """Remove the fits of every study that has gone, however it went."""

        def remove(cache: diskcache.Cache) -> None:
            for key in [key for key in cache if not self._owned(key)]:
                cache.delete(key)

        try:
            self._use(remove)
        except OSError:
            # Deleting from a database takes room, which a full disk does not have.
            shutil.rmtree(self._folder, ignore_errors=True)

    def _load(self, fetch: Callable[[diskcache.Cache], bytes | None]) -> Any:
        try:
            stored = self._use(fetch)
            return None if stored is None else codec.load(io.BytesIO(stored))
        except Exception as error:
            log.warning("A cached fit could not be read (%s).", type(error).__name__)
            return None

    def _owned(self, key: str) -> bool:
        return self._exists(key.partition("-")[0])

    def _use(self, action: Callable[[diskcache.Cache], Any]) -> Any:
        """Only a failure of the disk itself gets out, as an OSError."""
        with locked(self._lock):
            try:
                try:
                    return self._connected(action)
                except Exception as error:
                    if _disk_failed(error):
                        raise
                log.warning("The cache of fits was damaged or deleted, and starts afresh.")
                self._cache = None
                shutil.rmtree(self._folder, ignore_errors=True)
                return self._connected(action)
            except sqlite3.Error as error:
                raise OSError(errno.EIO, str(error)) from error

    def _connected(self, action: Callable[[diskcache.Cache], Any]) -> Any:
        # Made once, since making it writes, and reading must work on a full disk.
        if self._cache is None:
            self._cache = diskcache.Cache(
                private_folder(self._folder),
                disk=_BytesOnly,
                size_limit=self._size_limit,
                cull_limit=0,
                # A write-ahead log needs shared memory, which a network share does not give.
                sqlite_journal_mode="truncate",
                sqlite_mmap_size=0,
                sqlite_synchronous=0,
                sqlite_secure_delete=1,
            )
        # Closed after each use, since another process may replace the database.
        with self._cache as cache:
            return action(cache)


def _disk_failed(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if isinstance(error, OSError) or code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return True
    # SQLite rolls back by itself after these, so diskcache's own rollback fails and hides them.
    cause = error.__context__
    return isinstance(cause, sqlite3.Error) and _disk_failed(cause)
