"""Workers on any number of machines, through Celery and Redis. A message is a job's id."""

import logging
from typing import Any

from celery import Celery, signals
from dash import CeleryManager
from kombu.exceptions import OperationalError

from speeddash.errors import InputError
from speeddash.jobs import worker
from speeddash.jobs.config import Config
from speeddash.jobs.logs import start_logging
from speeddash.jobs.managers import GRACE, FitManager
from speeddash.storage.store import Store

log = logging.getLogger(__name__)


class RedisManager(FitManager, CeleryManager):
    def __init__(self, config: Config, store: Store) -> None:
        celery = Celery("speeddash", broker=config.redis_url, backend=config.redis_url)
        celery.conf.update(
            accept_content=["json"],
            task_default_queue="speeddash",
            task_ignore_result=True,
            result_expires=60,
            task_time_limit=config.time_limit + GRACE,
            # A page must hear at once that Redis is gone, but a worker waits for it for ever.
            task_publish_retry=False,
            broker_transport_options={
                "max_retries": 0,
                "socket_connect_timeout": 3,
                "socket_timeout": 10,
            },
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            # A small fit must not wait in the hands of a worker that is busy with a large one.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            worker_lost_wait=1,
            worker_proc_alive_timeout=900,
        )
        super().__init__(config, store, celery)
        self._task = self.make_job_fn(worker.fit, progress=True, key="fit")

    def send(self, job_id: str) -> None:
        try:
            CeleryManager.call_job_fn(self, f"speeddash-{job_id}", self._task, [job_id], {})
        except OperationalError as error:
            log.warning("Redis cannot be reached.")
            raise InputError(
                "The server cannot reach its queue (Redis), so it cannot start a fit just now. "
                "Saved results still open. Run it again in a moment."
            ) from error

    def work(self) -> None:
        """Run fits until interrupted."""

        def start_process(**_: Any) -> None:
            worker.start(self.config)

        signals.setup_logging.connect(lambda **_: start_logging(), weak=False)
        signals.worker_process_init.connect(start_process, weak=False)
        self.handle.Worker(
            concurrency=self.config.workers,
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
