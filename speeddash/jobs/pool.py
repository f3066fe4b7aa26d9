"""Warm workers on this computer."""

import multiprocessing
import threading
from concurrent.futures import Future
from typing import Any

from pebble import ProcessPool

from speeddash.jobs import worker
from speeddash.jobs.config import Config


class Pool:
    """They are spawned on every system, so that they behave the same on each."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._pool: ProcessPool | None = None
        self._lock = threading.Lock()

    def call(self, functions: worker.Functions) -> Future[None]:
        return self.start().schedule(worker.work, [functions])

    def start(self) -> ProcessPool:
        """pebble replaces a worker that dies in a job, but gives up if an idle one does."""
        with self._lock:
            while self._pool is None or not self._pool.active:
                self.stop()
                spawn: Any = multiprocessing.get_context("spawn")
                self._pool = ProcessPool(
                    self._config.workers,
                    initializer=worker.start,
                    initargs=[self._config],
                    context=spawn,
                )
            return self._pool

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.stop()
            self._pool.join()
