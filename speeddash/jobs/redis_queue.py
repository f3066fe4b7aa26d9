"""Workers on any number of machines, through Celery and Redis. A message only calls a worker."""

import logging
from concurrent.futures import wait

from celery import Celery, signals
from kombu.exceptions import OperationalError

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.jobs.logs import start_logging
from speeddash.jobs.pool import Pool
from speeddash.jobs.worker import Functions

log = logging.getLogger(__name__)

TASK = "speeddash.work"


class RedisQueue:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._celery = Celery("speeddash", broker=config.redis_url)
        self._celery.conf.update(
            accept_content=["json"],
            task_default_queue="speeddash",
            # A page must hear at once that Redis is gone, but a worker waits for it for ever.
            task_publish_retry=False,
            broker_transport_options={
                "max_retries": 0,
                "socket_connect_timeout": 3,
                "socket_timeout": 10,
            },
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            # A call must not wait in the hands of a busy machine while another is idle.
            worker_disable_prefetch=True,
            worker_enable_remote_control=False,
        )

    def call(self, functions: Functions) -> None:
        try:
            self._celery.send_task(TASK)
        except OperationalError as error:
            log.warning("Redis cannot be reached.")
            raise InputError(
                "The server cannot reach its queue (Redis), so it cannot start a fit just now. "
                "Saved results still open. Run it again in a moment."
            ) from error

    def start(self) -> None:
        """The workers are other programs'."""

    def stop(self) -> None:
        self._celery.close()

    def answer_calls(self, functions: Functions) -> None:
        """Until interrupted. Celery's own processes find no task where they are spawned, as on
        macOS, so its threads pass each call to a pool of ours."""
        pool = Pool(self._config)

        @self._celery.task(name=TASK, shared=False)
        def work() -> None:
            wait([pool.call(functions)])

        signals.setup_logging.connect(lambda **_: start_logging(), weak=False)
        pool.start()
        try:
            self._celery.Worker(
                pool_cls="threads",
                concurrency=self._config.workers,
                quiet=True,
                redirect_stdouts=False,
                without_gossip=True,
                without_mingle=True,
                without_heartbeat=True,
            ).start()
        finally:
            pool.stop()
