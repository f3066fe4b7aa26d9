"""Dash's background callback manager, for fits: the ledger in front of warm workers."""

import multiprocessing
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from dash.background_callback.managers import BaseBackgroundCallbackManager
from pebble import ProcessPool

from speeddash.errors import InputError
from speeddash.jobs import worker
from speeddash.jobs.config import Config
from speeddash.jobs.ledger import DONE, FAILED, QUEUED, RUNNING, Job, Ledger
from speeddash.storage.disk import is_locked
from speeddash.storage.store import Store
from speeddash.storage.studies import GONE

LARGE = 2_000_000
"""Responses from which a fit counts as large."""
GRACE = 10
"""Seconds past the time limit at which a worker that has not stopped by itself is killed."""
AGAIN = "The cache no longer had this result, so it is being computed again."
COMPILING = (
    "This is the first start, so the engine is being compiled in the background. That takes "
    "up to a minute, once. You can upload a file meanwhile."
)


class FitManager(BaseBackgroundCallbackManager):
    """Dash's key for a call serves as its ticket in the ledger. Subclasses add the workers."""

    def __init__(self, config: Config, store: Store, backend: Any = None) -> None:
        self.config, self.store, self.ledger = config, store, Ledger(config)
        super().__init__(backend)

    def send(self, job_id: str) -> None:
        """Have some worker call `worker.fit`. Sending a job twice does no harm."""
        raise NotImplementedError

    def start(self) -> None:
        pass

    def stop(self) -> None:
        pass

    def build_cache_key(self, fn: Any, args: Any, *more: Any, **named: Any) -> str:
        """Begins with the page's name for this attempt, so that each answer can carry it."""
        return f"{int(args[0]['attempt'])}-{super().build_cache_key(fn, args, *more, **named)}"

    def call_job_fn(self, key: str, job_fn: Any, args: Any, context: Any) -> str:
        (request,) = args
        try:
            study = self.store.study(request["study"])
            fit_key = self.store.fit_key(study, worker.parse_settings(request["settings"]))
            large = self.store.responses_of(study).status.size >= LARGE
            self.ledger.join(key, study.id, Job(fit_key, request["settings"], large))
            self._look(key)
        except InputError as error:
            # The next look may go to another process, so the handle itself holds the refusal.
            self.terminate_job(key)
            return f"{key}-{str(error).encode().hex()}"
        return key

    def get_progress(self, key: str) -> list[dict[str, Any]] | None:
        # A fault here is met again, and reported, by `get_result`, which Dash calls next.
        with suppress(InputError):
            job, _ = self.ledger.ask(key, send=False)
            if job.state not in (DONE, FAILED):
                return [self._status(key, job)]
        return None

    def get_result(self, key: str, job: str | None) -> Any:
        try:
            if job and job != key:
                raise InputError(bytes.fromhex(job.removeprefix(f"{key}-")).decode())
            found = self._look(key)
        except InputError as error:
            found = Job("", "", large=False, state=FAILED, text=str(error))
        return self._status(key, found) if found.state in (DONE, FAILED) else self.UNDEFINED

    def job_running(self, job: str) -> bool:
        """Always: were it False, Dash would end the call without a word to the page."""
        return True

    def terminate_job(self, job: str) -> None:
        """Dash calls this on cancel, when another fit replaces this one, and after the result."""
        with suppress(InputError):
            self.ledger.leave(job)

    def get_updated_props(self, key: str) -> dict[str, Any]:
        return {}

    def _look(self, ticket: str) -> Job:
        job, due = self.ledger.ask(ticket, send=True)
        if not self.store.exists(job.tickets[ticket]):
            raise InputError(GONE)
        if due:
            self.send(job.id)
        return job

    def _status(self, ticket: str, job: Job) -> dict[str, Any]:
        text = job.text
        if job.state == QUEUED and is_locked(self.ledger.compiling):
            text = COMPILING
        elif job.state == RUNNING and job.again:
            text = f"{AGAIN} {text}"
        return {
            "attempt": int(ticket.partition("-")[0]),
            "state": job.state,
            "stage": job.stage,
            "share": job.share,
            "text": text,
        }


class PoolManager(FitManager):
    """Workers on this computer. Dash's own manager would start a cold process for each job."""

    def __init__(self, config: Config, store: Store) -> None:
        super().__init__(config, store)
        self._pool: ProcessPool | None = None
        self._lock = threading.Lock()

    def make_job_fn(self, fn: Callable[..., Any], progress: bool, key: Any = None) -> Any:
        return fn

    def send(self, job_id: str) -> None:
        timeout = self.config.time_limit + GRACE
        self._working_pool().schedule(worker.fit, (None, job_id), timeout=timeout)

    def start(self) -> None:
        self._working_pool()

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.stop()
            self._pool.join()

    def _working_pool(self) -> ProcessPool:
        """pebble replaces a worker that dies in a job, but gives up if an idle one does."""
        with self._lock:
            while self._pool is None or not self._pool.active:
                self.stop()
                spawn: Any = multiprocessing.get_context("spawn")
                self._pool = ProcessPool(
                    self.config.workers,
                    initializer=worker.start,
                    initargs=[self.config],
                    context=spawn,
                )
            return self._pool
