"""What a worker process does: load the engine once, then run one job after another."""

import logging
import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pkgutil import resolve_name
from typing import Any

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.jobs.ledger import DONE, FAILED, Job, Ledger
from speeddash.jobs.logs import start_logging
from speeddash.review.analysis import warm_up
from speeddash.storage.disk import locked
from speeddash.storage.store import Store

log = logging.getLogger(__name__)

SetProgress = Callable[[dict[str, Any]], None]
"""Takes any of a job's `stage`, `share` and `text`. It raises once the job is not wanted."""
Function = Callable[[SetProgress, dict[str, Any]], None]
"""A background callback. It is given a request, and leaves its results in the store."""
Functions = Collection[str]
"""Their full names. Each is imported when a job first needs it."""

GRACE = 5
"""Seconds that a job has to stop once it is not wanted, before its worker is ended."""
FAULT = (
    "The work failed because of a fault in speeddash. The study is safe. Try another model or "
    "other groups; the server's log says where it failed."
)

store: Store
engine_loaded = threading.Event()
_ledger: Ledger


class _Unwanted(Exception):
    """The job was cancelled, or its time is up."""


def start(config: Config) -> None:
    """Called once in each new worker. Files can be read while the engine loads."""
    global store, _ledger
    start_logging()
    with suppress(AttributeError):
        os.nice(5)  # Pages come before fits. Windows has no such call.
    store, _ledger = Store(config.data_dir, config.cache_mb), Ledger(config)
    for task in (_end_with_parent, _load_engine):
        threading.Thread(target=task, daemon=True).start()


def work(functions: Functions) -> None:
    """Run every job that may start, so that none waits for a page to ask about it."""
    with suppress(InputError):  # The disk is full, which each page's own next look says.
        while True:
            with _ledger.claim() as job:
                if job is None:
                    return
                with _watched(job):
                    state, text = _run(job) if job.function in functions else (FAILED, FAULT)
                _ledger.report(job.id, state=state, text=text)


def _run(job: Job) -> tuple[str, str]:
    def set_progress(progress: dict[str, Any]) -> None:
        if not _ledger.report(job.id, **progress):
            raise _Unwanted

    log.info("Job %s started.", job.id)
    try:
        resolve_name(job.function)(set_progress, job.request)
    except (_Unwanted, InputError) as error:
        return FAILED, str(error)
    except MemoryError:
        return FAILED, "The server has too little memory for this study."
    except Exception:
        log.exception("Job %s failed.", job.id)
        return FAILED, FAULT
    log.info("Job %s finished in %.1f s.", job.id, time.time() - job.since)
    return DONE, ""


@contextmanager
def _watched(job: Job) -> Iterator[None]:
    """A job that reports no progress cannot be told to stop, so the pool gets a new worker."""
    ended = threading.Event()

    def watch() -> None:
        while not ended.wait(1):
            with suppress(InputError):
                if not _ledger.report(job.id) and not ended.wait(GRACE):
                    os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _load_engine() -> None:
    try:
        # One at a time: the first to compile leaves the kernels on disk for the others.
        with locked(store.folder / "locks" / "engine"):
            warm_up()
    finally:
        engine_loaded.set()


def _end_with_parent() -> None:
    """Even a server that is killed outright leaves no worker behind."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
