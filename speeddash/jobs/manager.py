"""Dash's manager of background callbacks: the ledger, in front of warm workers.

Dash's own managers start a cold process for each call, or need Redis, and neither has a queue that
is bounded or tells the page that a worker has died.
"""

import secrets
import time
from contextlib import suppress
from typing import Any, Protocol

from dash.background_callback.managers import BaseBackgroundCallbackManager

from speeddash.errors import InputError
from speeddash.jobs.ledger import FAILED, Job, Ledger
from speeddash.jobs.worker import Function, Functions

POLL = 0.05
"""Seconds between two looks at a job."""


class Workers(Protocol):
    def call(self, functions: Functions) -> object:
        """Have some worker run what waits in the ledger. A call too many does no harm."""

    def start(self) -> object: ...

    def stop(self) -> None: ...


class Manager(BaseBackgroundCallbackManager):
    """Dash's key for a call is its ticket in the ledger. Progress and result are the job's news."""

    def __init__(self, ledger: Ledger, workers: Workers) -> None:
        self.ledger, self.workers = ledger, workers
        self.given: set[str] = set()
        super().__init__(cache_by=None)

    def make_job_fn(self, fn: Function, progress: bool = True, key: Any = None) -> str:
        self.given.add(name := f"{fn.__module__}:{fn.__name__}")
        return name

    def call_job_fn(self, key: str, job_fn: str, args: Any, context: Any = None) -> str:
        with suppress(InputError):  # The disk is full, which the first look at the job will say.
            self.ledger.join(key, Job(job_fn, *args))
            self._look(key)
        return key

    def get_progress(self, key: str) -> list[dict[str, Any]] | None:
        job = self._look(key)
        return None if job.ended else [_news(job)]

    def get_result(self, key: str, job: str | None) -> Any:
        found = self._look(key)
        return _news(found) if found.ended else self.UNDEFINED

    def job_running(self, job: str) -> bool:
        """Always: were it False, Dash would end the call without a word to the page."""
        return True

    def terminate_job(self, job: str) -> None:
        """Dash calls this on cancel, when another call replaces this one, and after the result."""
        with suppress(InputError):
            self.ledger.leave(job)

    def get_updated_props(self, key: str) -> dict[str, Any]:
        return {}

    def run(self, function: Function, request: dict[str, Any]) -> None:
        """Have a worker run the function and wait for it, as a route must."""
        ticket = self.call_job_fn(secrets.token_hex(), self.make_job_fn(function), [request])
        while not (job := self._look(ticket)).ended:
            time.sleep(POLL)
        self.terminate_job(ticket)
        if job.state == FAILED:
            raise InputError(job.text)

    def _look(self, ticket: str) -> Job:
        try:
            job, due = self.ledger.ask(ticket)
            if due:
                self._call_worker(job)
        except InputError as error:
            return Job(state=FAILED, text=str(error))
        return job

    def _call_worker(self, job: Job) -> None:
        try:
            self.workers.call(tuple(self.given))
        except InputError as error:
            self.ledger.report(job.id, state=FAILED, text=str(error))


def _news(job: Job) -> dict[str, Any]:
    return {name: getattr(job, name) for name in ("key", "state", "stage", "share", "text")}
