"""speeddash with one more model, "gated", whose stages wait for as long as a test holds a gate.

Run it as `python -m tests.gated`. Spawned workers import it too, and so have the model. The
variable START sets the way in which processes start by default.
"""

import os
import time
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

from speeddash.cli import main
from speeddash.jobs import worker
from speeddash.methods.irt import METHOD as IRT
from speeddash.methods.registry import METHODS

PROGRAM = ("-m", "tests.gated")


@contextmanager
def held(folder, gate):
    """The gate is "estimates", "intervals", or "deaf", at which a fit reports no progress."""
    (folder / gate).touch()
    try:
        yield
    finally:
        (folder / gate).unlink()


def wait_at(gate, progress):
    while (worker.store.folder / gate).exists():
        progress(0.5, f"At the gate of the {gate}")
        time.sleep(0.02)


def estimate(sample, progress):
    wait_at("deaf", lambda *_: None)
    wait_at("estimates", progress)
    return IRT.estimate(sample, progress)


def quantify(sample, estimates, progress):
    wait_at("intervals", progress)
    return IRT.quantify(sample, estimates, progress)


if __name__ in ("__main__", "__mp_main__"):
    # The other models are left cold, so that workers are ready sooner.
    METHODS.update({name: replace(one, warm_up=int) for name, one in METHODS.items()})
    METHODS["gated"] = replace(
        IRT, name="gated", label="Gated", estimate=estimate, quantify=quantify
    )
if __name__ == "__main__":
    if method := os.environ.get("START"):
        for library in ("multiprocessing", "billiard"):
            import_module(library).set_start_method(method)
    raise SystemExit(main())
