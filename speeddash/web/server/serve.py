"""Running the server, or a worker, until Ctrl-C."""

import ctypes
import errno
import gc
import platform
import signal
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow
import waitress

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.jobs.fitting import compute
from speeddash.jobs.ledger import Ledger
from speeddash.jobs.logs import start_logging
from speeddash.jobs.manager import Manager, Workers
from speeddash.jobs.pool import Pool
from speeddash.web.app import create_app
from speeddash.web.server.downloads import write_download
from speeddash.web.server.upload import MAX_REQUEST

FIRST_PAGE = 1.0
"""Seconds for which the first page has the processor, before the workers begin to load."""
_EVERY_ADDRESS = ("0.0.0.0", "::")
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8


def serve(config: Config, browser: bool) -> None:
    start_logging()
    _return_freed_memory()
    listener = _listen(config)
    workers: Workers = _redis_queue(config) if config.redis_url else Pool(config)
    with _using_data_folder(config):
        flask = create_app(config, workers).server
    server = waitress.create_server(
        flask,
        sockets=[listener],
        threads=16,  # Some may be waiting for a worker to write a download.
        connection_limit=400,
        ident="speeddash",
        max_request_body_size=MAX_REQUEST,
        url_prefix=config.prefix,
        url_scheme="https" if config.tls else "http",
        # `access` must see these, to refuse a proxy that it was not told of.
        clear_untrusted_proxy_headers=False,
    )
    host = "localhost" if config.host in _EVERY_ADDRESS else config.host
    local = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
    printed, opened = local, config.url or local
    if tokens := flask.extensions.get("tokens"):
        printed = f"{local}?token={tokens.lasting}"
        opened = f"{local}?token={tokens.for_one_use()}"
    # Or every full collection would walk all that was imported, while a page waits.
    gc.freeze()
    try:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        # The trigger calls it in the main thread, where signals can be set.
        later = threading.Timer(FIRST_PAGE, server.trigger.pull_trigger, [partial(_start, workers)])
        later.daemon = True
        later.start()
        print(f"speeddash is running (Ctrl-C stops it) at {printed}", flush=True)
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[opened], daemon=True).start()
        server.run()
    finally:
        workers.stop()


def work(config: Config) -> None:
    if not config.redis_url:
        raise InputError(
            "A separate worker needs SPEEDDASH_REDIS_URL, the same as the server's. Without it, "
            "`speeddash serve` starts its own workers."
        )
    start_logging()
    queue = _redis_queue(config)
    with _using_data_folder(config):
        manager = Manager(Ledger(config), queue)
    for function in (compute, write_download):
        manager.make_job_fn(function)
    print(f"speeddash is running {config.workers} workers (Ctrl-C stops them).", flush=True)
    queue.answer_calls(manager.given)


def _return_freed_memory() -> None:
    """Left alone, the allocators keep for every thread the most that it has ever needed."""
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**20)


def _start(workers: Workers) -> None:
    # Workers inherit this, so that Ctrl-C while they load prints no tracebacks.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    workers.start()
    signal.signal(signal.SIGINT, signal.default_int_handler)


def _redis_queue(config: Config) -> Any:
    try:
        from speeddash.jobs.redis_queue import RedisQueue
    except ImportError as error:
        raise InputError(
            'SPEEDDASH_REDIS_URL needs the "celery" extra. In the folder of speeddash, run: '
            'pip install ".[celery]"'
        ) from error
    return RedisQueue(config)


@contextmanager
def _using_data_folder(config: Config) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The data folder {config.data_dir} cannot be used ({error.strerror}). Run speeddash "
            "as an account that may write to it (in Docker, with --user), or choose another with "
            "--data-dir."
        ) from error


def _listen(config: Config) -> socket.socket:
    """Bound here, since waitress would let two servers share a port on Windows."""
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        return socket.create_server((config.host, config.port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {config.port} is in use, perhaps by a speeddash that is already running. "
                f"Stop that program, or choose another port with --port {config.port + 1}."
            ) from error
        raise InputError(
            f"Cannot listen on {config.host}, port {config.port} ({error.strerror}). Check --host "
            "and --port."
        ) from error
