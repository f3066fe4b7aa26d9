"""Who waits for which job, and how far it has got.

Every web process and every worker shares one ledger in the data folder, so the queue behaves
alike on a laptop and on Celery. A job is queued, then running, then done or failed. Workers take
jobs from the ledger themselves, and hold a file lock while they run one. The system frees that
lock if the worker is killed, which is how its death is noticed.
"""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from speeddash.jobs.config import Config
from speeddash.storage.disk import is_locked, locked, private_folder, write_text, writing

QUEUED, RUNNING, DONE, FAILED = "queued", "running", "done", "failed"

CALL_AGAIN = 5
"""Seconds after which workers are called again to a waiting job, in case the call was lost."""
PATIENCE = 30
"""Seconds that a job may wait while no worker is doing anything."""
FORGET = {QUEUED: 90, DONE: 600, FAILED: 600}
"""Seconds after which a job that no page asks about is dropped."""

DIED = (
    "The work stopped unexpectedly, perhaps because the server ran out of memory or was "
    "restarted. The study is safe. Run it again."
)
NO_WORKER = (
    "No worker has taken the job. Ask whoever runs this server to check that one is started, "
    "then run it again."
)
FULL = "The server's queue is full. Run it again in a minute."


@dataclass
class Job:
    function: str = ""
    request: dict[str, Any] = field(default_factory=dict)
    """What the function is given. Requests with one `key` share a job; `large` ones take turns."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    tickets: list[str] = field(default_factory=list)
    """One for each page that waits."""
    state: str = QUEUED
    stage: int = 0
    """How many of the function's results are ready."""
    share: float = 0
    text: str = ""
    since: float = field(default_factory=time.time)
    """When it started to run or, while it is queued, when a worker was last seen at work."""
    asked: float = field(default_factory=time.time)
    called: float = 0

    @property
    def key(self) -> str | None:
        return self.request.get("key")

    @property
    def large(self) -> bool:
        return bool(self.request.get("large"))

    @property
    def ended(self) -> bool:
        return self.state in (DONE, FAILED)

    def fail(self, reason: str) -> None:
        self.state, self.text = FAILED, reason


class Ledger:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._folder = private_folder(config.data_dir / "jobs")

    def join(self, ticket: str, wanted: Job) -> None:
        """Wait for the job, with whoever already does."""
        with self._jobs() as jobs:
            job = next((job for job in jobs if job.key == wanted.key and not job.ended), wanted)
            if job is wanted:
                alike = [one for one in jobs if one.state == QUEUED and one.large == job.large]
                if len(alike) >= self._config.queue:
                    job.fail(FULL)
                jobs.append(job)
            job.tickets.append(ticket)

    def leave(self, ticket: str) -> None:
        """The job ends when the last who waited for it leaves."""
        with self._jobs() as jobs:
            for job in jobs:
                job.tickets = [other for other in job.tickets if other != ticket]
            jobs[:] = [job for job in jobs if job.tickets]

    def ask(self, ticket: str) -> tuple[Job, bool]:
        """The ticket's job, and whether the caller is to call a worker to it."""
        with self._jobs() as jobs:
            job = next((job for job in jobs if ticket in job.tickets), None)
            if job is None:
                # If a full disk is why it was never recorded, recording this says so.
                jobs.append(job := Job(tickets=[ticket], state=FAILED, text=DIED))
            now = time.time()
            if now - job.asked > CALL_AGAIN:
                job.asked = now
            if job.state != QUEUED:
                return job, False
            ahead = [other for other in jobs[: jobs.index(job)] if other.state == QUEUED]
            place = 1 + sum(job.large or not other.large for other in ahead)
            job.text = f"Waiting for a worker: number {place} in the queue."
            if any(other.state == RUNNING for other in jobs):
                job.since = now
            elif now - job.since > PATIENCE:
                job.fail(NO_WORKER)
            if due := now - job.called > CALL_AGAIN:
                job.called = now
            return job, due

    @contextmanager
    def claim(self) -> Iterator[Job | None]:
        """Hold the first job that may start, while running it. None if there is none."""
        with ExitStack() as alive:
            with self._jobs() as jobs:
                large = sum(job.large for job in jobs if job.state == RUNNING)
                room = large < self._config.large_fits
                job = next((j for j in jobs if j.state == QUEUED and (room or not j.large)), None)
                if job is not None:
                    alive.callback(self._unlink_lock, job)
                    alive.enter_context(locked(self._lock(job)))
                    job.state, job.since, job.text = RUNNING, time.time(), "Starting"
            yield job

    def report(self, id: str, **progress: object) -> bool:
        """Update a job that has not ended. False means that it has, or that nobody waits for it."""
        with self._jobs() as jobs:
            for job in jobs:
                if job.id == id and not job.ended:
                    vars(job).update(progress)
                    return True
        return False

    def _lock(self, job: Job) -> Path:
        return self._folder / f"{job.id}.lock"

    def _unlink_lock(self, job: Job) -> None:
        with suppress(OSError):
            self._lock(job).unlink()

    @contextmanager
    def _jobs(self) -> Iterator[list[Job]]:
        """The jobs in order of arrival, to look at and change while everyone else waits."""
        path = self._folder / "ledger.json"
        with writing(), locked(self._folder / "ledger.lock"):
            try:
                before = path.read_text(encoding="utf-8")
                jobs = [Job(**job) for job in json.loads(before)]
            except (FileNotFoundError, ValueError, TypeError):
                before, jobs = "", []
            jobs = [job for job in jobs if self._check(job)]
            yield jobs
            after = json.dumps([asdict(job) for job in jobs])
            if after != before:
                write_text(path, after, durable=False)

    def _check(self, job: Job) -> bool:
        """Fail a job that has died or overrun. Returns whether it is still worth keeping."""
        if job.state != RUNNING:
            return time.time() - job.asked < FORGET[job.state]
        if time.time() - job.since > self._config.time_limit:
            job.fail(
                f"The fit was stopped at this server's limit of {self._config.time_limit:,} s. "
                "Compare fewer groups, or ask whoever runs the server to raise the limit."
            )
        elif not is_locked(self._lock(job)):
            job.fail(DIED)
            self._unlink_lock(job)
        return True
