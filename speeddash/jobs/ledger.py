"""Who waits for which fit, and how far it has got.

Every web process and every worker shares one ledger in the data folder, so the queue behaves
alike on a laptop and on Celery. A worker holds a file lock while it runs a job. The system frees
that lock if the worker is killed, which is how its death is noticed.
"""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.storage.disk import is_locked, locked, private_folder, write_text, writing

QUEUED, RUNNING, DONE, FAILED = "queued", "running", "done", "failed"

RESEND = 5
"""Seconds after which a job that no worker has taken is sent again, in case it was lost."""
PATIENCE = 30
"""Seconds that a job may wait while no worker is doing anything."""
FORGET = {QUEUED: 90, DONE: 3600, FAILED: 3600}
"""Seconds after which a job that no page asks about is dropped."""

DIED = (
    "The fit stopped unexpectedly, perhaps because the server ran out of memory or was "
    "restarted. The study is safe. Run it again."
)
NO_WORKER = (
    "No worker has taken the fit. Ask whoever runs this server to check that one is started, "
    "then run it again."
)


@dataclass
class Job:
    key: str
    """The fit's key in the cache."""
    settings: str
    large: bool
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    tickets: dict[str, str] = field(default_factory=dict)
    """Each waiting page's ticket, and its study."""
    state: str = QUEUED
    stage: int = 0
    """How many stages are in the cache."""
    share: float = 0
    text: str = ""
    again: bool = False
    """Whether the cache once had this fit."""
    since: float = field(default_factory=time.time)
    """When it started to run or, while it is queued, when a worker was last seen at work."""
    asked: float = field(default_factory=time.time)
    sent: float = 0


class Ledger:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._folder = private_folder(config.data_dir / "jobs")
        self.warming = self._folder / "warming"
        """Locked while a worker loads the engine."""
        self.compiling = self._folder / "compiling"
        """Locked while it compiles, too."""

    def join(self, ticket: str, study: str, wanted: Job) -> None:
        """Wait for the fit, with whoever already does."""
        with self._jobs() as jobs:
            active = [job for job in jobs if job.state in (QUEUED, RUNNING)]
            job = next((job for job in active if job.key == wanted.key), wanted)
            if job is wanted:
                alike = [job for job in active if job.state == QUEUED and job.large == wanted.large]
                if len(alike) >= self._config.queue:
                    raise InputError("The server's queue is full. Run it again in a minute.")
                jobs.append(job)
            job.tickets[ticket] = study

    def leave(self, ticket: str) -> None:
        """The job ends when the last who waited for it leaves."""
        with self._jobs() as jobs:
            for job in jobs:
                job.tickets.pop(ticket, None)
            jobs[:] = [job for job in jobs if job.tickets]

    def ask(self, ticket: str, send: bool) -> tuple[Job, bool]:
        """The ticket's job, and whether a caller who can `send` is to send it to a worker."""
        with self._jobs() as jobs:
            job = next((job for job in jobs if ticket in job.tickets), None)
            if job is None:
                raise InputError(DIED)
            now = time.time()
            if now - job.asked > RESEND:
                job.asked = now
            if job.state != QUEUED:
                return job, False
            ahead = [other for other in jobs[: jobs.index(job)] if other.state == QUEUED]
            running = [other for other in jobs if other.state == RUNNING]
            held = job.large and sum(j.large for j in ahead + running) >= self._config.large_fits
            if held or running or is_locked(self.warming):
                job.since = now
            elif now - job.since > PATIENCE:
                job.state, job.text = FAILED, NO_WORKER
                return job, False
            place = 1 + sum(job.large or not other.large for other in ahead)
            job.text = f"Waiting for a worker: number {place} in the queue."
            due = send and not held and now - job.sent > RESEND
            if due:
                job.sent = now
            return job, due

    @contextmanager
    def claim(self, id: str) -> Iterator[Job | None]:
        """Hold a job while running it. None if it was cancelled, or another worker has it."""
        with ExitStack() as alive:
            with self._jobs() as jobs:
                job = next((job for job in jobs if job.id == id and job.state == QUEUED), None)
                if job is not None:
                    alive.callback(self._unlink_lock, job)
                    alive.enter_context(locked(self._lock(job)))
                    job.state, job.since, job.text = RUNNING, time.time(), "Reading the responses"
            yield job

    def report(self, id: str, **progress: object) -> list[str]:
        """Update a running job. Returns the studies that wait for it; none means stop."""
        with self._jobs() as jobs:
            for job in jobs:
                if job.id == id and job.state == RUNNING:
                    vars(job).update(progress)
                    return list(job.tickets.values())
        return []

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
            job.state = FAILED
            job.text = (
                f"The fit was stopped at this server's limit of {self._config.time_limit:,} s. "
                "Compare fewer groups, or ask whoever runs the server to raise the limit."
            )
        elif not is_locked(self._lock(job)):
            job.state, job.text = FAILED, DIED
            self._unlink_lock(job)
        return True
