"""Twenty people browse and five fit, on a server of its own on loopback.

    python -m benchmarks.load [--minutes 20] [--large 100000] [--seed N]

A browser opens a view of a fitted example every 2 to 8 s. A fitter uploads a new file, waits for
its fit, looks at the verdict, and starts again after the same pause. One of the five has a large
file. Each fitter deletes their studies but for the last few, so that the disk does not fill.
"""

import argparse
import random
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import requests

from benchmarks.tables import print_table
from speeddash.examples import EXAMPLES
from speeddash.findings.views import VIEWS
from speeddash.storage.store import Store
from tests.servers import Server, Visitor, responses_csv

BROWSERS, FITTERS = 20, 5
PAUSE = 2, 8
PERIODS = 10
KEPT = 10
"""Studies of each fitter."""


def finished(job, marks=None):
    """Waits for the job. `marks` gets the moment at which each stage was first ready."""
    while job.poll()["state"] not in ("done", "failed"):
        time.sleep(0.05)
        if marks is not None:
            marks.setdefault(job.status["stage"], time.monotonic())
    assert job.status["state"] == "done", job.status["text"]


def fitted_example(visitor, store, key):
    study = store.open_example(key).id
    finished(visitor.fit(study))
    return study


def browse(visitor, rng, times, studies):
    view, start = rng.choice(list(VIEWS)), time.monotonic()
    assert visitor.sees_results(study=rng.choice(studies), view=view), f"no {view} view"
    times["A view of an example"].append(time.monotonic() - start)


def fit(visitor, rng, times, size, file, store, own):
    # Without a few of its rows, the file is one that the server has not seen.
    header, *rows = file
    for _ in range(3):
        rows.pop(rng.randrange(len(rows)))
    start, marks = time.monotonic(), {}
    own.append(study := visitor.upload({"responses.csv": b"".join([header, *rows])})["study"])
    if visitor.look(study=study, view="data")["wants"]:
        finished(visitor.fit(study, view="data"))
    finished(visitor.fit(study, by="group"), marks)
    end = time.monotonic()
    times[f"{size} file, upload to estimates"].append(marks.get(1, marks.get(2, end)) - start)
    times[f"{size} file, upload to intervals"].append(marks.get(2, end) - start)
    assert visitor.sees_results(study=study, by="group"), "no verdict"
    times[f"{size} file, its first view"].append(time.monotonic() - end)
    if len(own) > KEPT:
        # From outside, so that the server's memory gets no help.
        shutil.rmtree(store.home(own.pop(0)))


def person(address, seed, end, failures, times, act, *args):
    visitor, rng = Visitor(address), random.Random(seed)
    time.sleep(rng.uniform(0, PAUSE[1]))
    while time.monotonic() < end:
        try:
            act(visitor, rng, times, *args)
        except (AssertionError, KeyError, requests.RequestException) as error:
            failures.append(repr(error))
        time.sleep(rng.uniform(*PAUSE))


def megabytes(server):
    web = psutil.Process(server.process.pid).memory_info().rss
    return web / 1e6, sum(worker.memory_info().rss for worker in server.workers()) / 1e6


def wait_rows(times):
    yield "Seconds", "Count", "Median", "95th percentile", "Longest"
    for name, taken in sorted(times.items()):
        yield name, len(taken), *(f"{one:.2f}" for one in np.percentile(taken, [50, 95, 100]))


def memory_rows(memory, minutes):
    ends = np.linspace(0, minutes, PERIODS + 1)[1:]
    yield "Most MB, in the period up to minute", *(f"{end:g}" for end in ends.round(1))
    most = np.array([part.max(axis=0) for part in np.array_split(np.array(memory), PERIODS)])
    for name, column in zip(("Web process", "Workers together"), most.T, strict=True):
        yield name, *(f"{value:.0f}" for value in column)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--large", type=int, default=100_000, help="examinees in the large file")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    args = parser.parse_args()
    files = [("Large", responses_csv(args.large, 60, args.seed))]
    files += [("Small", responses_csv(1000, 40, args.seed + one)) for one in range(1, FITTERS)]
    times, failures, memory = defaultdict(list), [], []

    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        store, visitor = Store(Path(folder)), Visitor(server.address)
        studies = [fitted_example(visitor, store, key) for key in EXAMPLES]
        acts = [(browse, studies)] * BROWSERS
        acts += [(fit, size, file.splitlines(keepends=True), store, []) for size, file in files]
        end = time.monotonic() + 60 * args.minutes
        with ThreadPoolExecutor(len(acts)) as pool:
            people = [
                pool.submit(person, server.address, args.seed + one, end, failures, times, *act)
                for one, act in enumerate(acts)
            ]
            while time.monotonic() < end:
                memory.append(megabytes(server))
                time.sleep(0.5)
        for each in people:
            each.result()

    print_table(wait_rows(times))
    print_table(memory_rows(memory, args.minutes))
    print(f"Seed {args.seed}. Failures: {len(failures)}", *sorted(set(failures)), sep="\n  ")
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
