"""The job behind every view: read a study's files, and fit a model in stages."""

import json
import time
from dataclasses import asdict
from typing import Any

from speeddash.errors import InputError
from speeddash.jobs import worker
from speeddash.review.analysis import diagnose, estimate, quantify
from speeddash.settings import Settings
from speeddash.storage.store import Store
from speeddash.storage.studies import GONE
from speeddash.storage.study import Study

LARGE = 2_000_000
"""Responses from which a fit counts as large."""
LARGE_FILES = 20_000_000
"""Bytes from which reading does."""
REPORT_EVERY = 0.1
"""Seconds."""
AGAIN = "The cache no longer had this result, so it is being computed again. "
LOADING = (
    "Loading the engine. On the first start it is compiled, which takes a minute or two, once."
)


def read_request(store: Store, study: Study) -> dict[str, Any]:
    size = sum(file.stat().st_size for file in store.paths(study))
    return {"key": f"{study.id}-{study.revision}", "large": size >= LARGE_FILES, "study": study.id}


def fit_request(store: Store, study: Study, settings: Settings) -> dict[str, Any]:
    return {
        "key": store.fit_key(study, settings),
        "large": store.responses(study).status.size >= LARGE,
        "study": study.id,
        # As text, since a browser would turn 1.0 into 1.
        "settings": json.dumps(asdict(settings)),
    }


def compute(set_progress: worker.SetProgress, request: dict[str, Any]) -> None:
    """Leave in the store what a request asks for."""
    set_progress({"text": "Reading the files"})
    study = worker.store.study(request["study"])
    if "settings" in request:
        _fit(set_progress, study, Settings.of(**json.loads(request["settings"])), request["key"])
    else:
        worker.store.share_reading(study)
        set_progress({"stage": 1})


def _fit(set_progress: worker.SetProgress, study: Study, settings: Settings, key: str) -> None:
    """Stages that the cache has are not run again."""
    store = worker.store
    if store.fit_key(study, settings) != key:
        raise InputError("The study or the server changed while the fit waited. Run it again.")
    data = store.responses(study)
    results: tuple = store.fits.get(key) or ()
    preface = AGAIN if not results and store.was_fitted(study, key) else ""
    reported = 0.0

    def report(share: float, text: str) -> None:
        nonlocal reported
        if not store.exists(study.id):
            raise InputError(GONE)
        set_progress({"stage": len(results), "share": float(share), "text": preface + text})
        reported = time.monotonic()

    def progress(share: float, text: str) -> None:
        if time.monotonic() - reported > REPORT_EVERY:
            report(share, text)

    while not worker.engine_loaded.wait(REPORT_EVERY):
        report(0, LOADING)
    stages = {
        "Fitting the model": lambda: estimate(data, settings, progress),
        "Working out how sure the figures are": lambda: quantify(
            data, settings, results[0], progress
        ),
        "Checking how well each item fits": lambda: diagnose(data, settings, results[0]),
    }
    for text, stage in list(stages.items())[len(results) :]:
        report(0, text)
        results = (*results, stage())
        store.keep_fit(study, key, results)
    report(1, "")
