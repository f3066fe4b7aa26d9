"""Twenty people browse and five fit, on a server of its own on loopback.

    python -m benchmarks.load [--seconds 300] [--large 100000]

A browser opens a view of a fitted example every 2 to 8 s. A fitter uploads a new file, waits for
its intervals, and starts again after the same pause. One of the five has a large file.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import numpy as np
import psutil
import requests

from speeddash.examples import EXAMPLES
from speeddash.findings.views import VIEWS
from speeddash.storage.store import Store
from tests.servers import Server, Visitor, responses_csv

BROWSERS, FITTERS = 20, 5
PAUSE = 2, 8
TARGET = 0.5


def fitted_example(visitor, store, key):
    study = store.open_example(key).id
    fit = visitor.fit(study, **asdict(EXAMPLES[key].settings))
    assert fit.end()["state"] == "done", fit.status
    assert visitor.sees_results(study=study), "the page wants another fit"
    return study


def browse(visitor, rng, studies, times):
    view, start = rng.choice(list(VIEWS)), time.monotonic()
    assert visitor.sees_results(study=rng.choice(studies), view=view), f"no {view} view"
    times["cached view"].append(time.monotonic() - start)


def fit(visitor, rng, size, file, times):
    # Without a few of its rows, the file is one that the cache has not seen.
    header, *rows = file
    for _ in range(3):
        rows.pop(rng.randrange(len(rows)))
    study = visitor.upload({"responses.csv": b"".join([header, *rows])})["study"]
    start, first = time.monotonic(), None
    job = visitor.fit(study, by=["group"])
    while job.poll()["state"] not in ("done", "failed"):
        first = first or (job.status["stage"] and time.monotonic())
        time.sleep(0.08)
    assert job.status["state"] == "done", job.status["text"]
    times[f"{size} fit, estimates"].append((first or time.monotonic()) - start)
    times[f"{size} fit, intervals"].append(time.monotonic() - start)


def person(url, seed, end, failures, act, *args):
    visitor, rng = Visitor(url), random.Random(seed)
    time.sleep(rng.uniform(0, PAUSE[1]))
    while time.monotonic() < end:
        try:
            act(visitor, rng, *args)
        except (AssertionError, KeyError, requests.RequestException) as error:
            failures.append(repr(error))
        time.sleep(rng.uniform(*PAUSE))


def megabytes(server):
    web = psutil.Process(server.process.pid).memory_info().rss
    return web / 1e6, sum(worker.memory_info().rss for worker in server.workers()) / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seconds", type=int, default=300, choices=range(10, 901), metavar="S")
    parser.add_argument("--large", type=int, default=100_000, help="examinees in the large file")
    args = parser.parse_args()
    files = [("large", responses_csv(args.large, 60))]
    files += [("small", responses_csv(1000, 40, seed)) for seed in range(FITTERS - 1)]
    times, failures, memory = defaultdict(list), [], []

    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        store, visitor = Store(Path(folder)), Visitor(server.address)
        studies = [fitted_example(visitor, store, key) for key in EXAMPLES]
        acts = [(browse, studies, times)] * BROWSERS
        acts += [(fit, size, file.splitlines(keepends=True), times) for size, file in files]
        end = time.monotonic() + args.seconds
        with ThreadPoolExecutor(len(acts)) as pool:
            people = [
                pool.submit(person, server.address, seed, end, failures, *act)
                for seed, act in enumerate(acts)
            ]
            while time.monotonic() < end:
                memory.append(megabytes(server))
                time.sleep(1)
        for each in people:
            each.result()

    print(f"{'seconds':<24}{'count':>7}{'median':>9}{'95%':>9}{'most':>9}")
    for name, taken in sorted(times.items()):
        figures = "".join(f"{value:9.2f}" for value in np.percentile(taken, [50, 95, 100]))
        print(f"{name:<24}{len(taken):7}{figures}")
    fifths = np.array([part.mean(axis=0) for part in np.array_split(np.array(memory), 5)])
    for name, column in zip(("web process", "workers"), fifths.T, strict=True):
        print(f"MB in each fifth of the run, {name}:", *(f"{value:.0f}" for value in column))
    print(f"failures: {len(failures)}", *sorted(set(failures)), sep="\n  ")
    sys.exit(bool(failures or np.percentile(times["cached view"], 95) > TARGET))


if __name__ == "__main__":
    main()
