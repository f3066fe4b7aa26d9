"""What a worker process does: load the engine once, then run one fit after another."""

import json
import logging
import multiprocessing
import os
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict
from typing import Any

from numba.core import event

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.jobs.ledger import DONE, FAILED, Job, Ledger
from speeddash.jobs.logs import start_logging
from speeddash.review.analysis import estimate, quantify, warm_up
from speeddash.settings import Settings
from speeddash.storage.disk import locked
from speeddash.storage.store import ESTIMATES, INTERVALS, Store

log = logging.getLogger(__name__)

FAULT = (
    "The fit failed because of a fault in speeddash. The study is safe. Try another model or "
    "other groups; the server's log says where it failed."
)

_store: Store
_ledger: Ledger


class _Unwanted(Exception):
    """The fit was cancelled, its study deleted, or its time is up."""


def settings_text(settings: Settings) -> str:
    """Settings travel as text, since a browser would turn 1.0 into 1."""
    return json.dumps(asdict(settings))


def parse_settings(text: str) -> Settings:
    return Settings.of(**json.loads(text))


def start(config: Config) -> None:
    """Called once in each new worker."""
    global _store, _ledger
    start_logging()
    if parent := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    with suppress(AttributeError):
        os.nice(5)  # Pages come before fits. Windows has no such call.
    _store, _ledger = Store(config.data_dir, config.cache_mb), Ledger(config)
    # One at a time: the first to compile leaves the kernels on disk for the others.
    with locked(_ledger.warming):
        _warm_up()


def fit(_set_progress: object, job_id: str) -> None:
    """The background callback. It reports to the ledger, where all who wait for it can look."""
    with _ledger.claim(job_id) as job:
        if job is None:
            return
        try:
            _compute(job)
            outcome = {"state": DONE, "stage": INTERVALS, "share": 1, "text": ""}
        except _Unwanted:
            outcome = {"state": FAILED, "text": "The fit was stopped."}
        except InputError as error:
            outcome = {"state": FAILED, "text": str(error)}
        except MemoryError:
            outcome = {"state": FAILED, "text": "The server has too little memory for this fit."}
        except Exception:
            log.exception("Job %s failed.", job.id)
            outcome = {"state": FAILED, "text": FAULT}
        with suppress(InputError):  # On a full disk, the page's own next look says so.
            _ledger.report(job.id, **outcome)


def _compute(job: Job) -> None:
    reported = 0.0

    def report(**progress: object) -> str:
        """Returns a study that still wants the fit."""
        for id in _ledger.report(job.id, **progress):
            if _store.exists(id):
                return id
        raise _Unwanted

    def progress(share: float, text: str) -> None:
        nonlocal reported
        if time.monotonic() - reported > 0.1:
            report(share=float(share), text=text)
            reported = time.monotonic()

    def keep(*results: object) -> None:
        _store.keep_fit(report(), job.key, results)

    study, settings = _store.study(report()), parse_settings(job.settings)
    if _store.fit_key(study, settings) != job.key:
        raise InputError("The study or the server changed while the fit waited. Run it again.")
    if _store.fits.get(job.key, INTERVALS):
        return
    log.info("Job %s started.", job.id)
    data = _store.responses_of(study)
    (estimates,) = _store.fits.get(job.key, ESTIMATES) or (None,)
    if estimates is None:
        report(again=_store.was_fitted(study.id, job.key))
        estimates = estimate(data, settings, progress=progress)
        keep(estimates)
    report(stage=ESTIMATES, share=0, text="Working out how sure the figures are")
    keep(estimates, quantify(data, settings, estimates, progress=progress))
    log.info("Job %s finished in %.1f s.", job.id, time.time() - job.since)


def _warm_up() -> None:
    class Announce(event.Listener):
        said = False

        def on_start(self, event: object) -> None:
            if not self.said:
                self.said = True
                compiling.enter_context(locked(_ledger.compiling))
                log.info("Compiling the engine in the background. This happens only once.")

        def on_end(self, event: object) -> None:
            pass

    with ExitStack() as compiling, event.install_listener("numba:compile", Announce()):
        warm_up()


def _end_with(parent: Any) -> None:
    """Even a server that is killed outright leaves no worker behind."""
    parent.join()
    os._exit(1)
