"""Time speeddash beside its peers, on fresh data: python -m benchmarks.peers

Each tool runs in a process of its own, from a score matrix in memory to its point estimates. The
peers are no dependency: install PyPI's mirt and girth, and R's mirt, TAM and psychotools, and name
their interpreters with --python and --rscript. Memory is that of the whole process, on Unix.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.tables import print_table
from speeddash.simulation.hybrid import draw_items, gradual, simulate
from speeddash.simulation.time_limit import two_limits_frame

HERE = Path(__file__).parent
SIZES = ["1323x47", "20000x60", "100000x60"]
MEASURED = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
"""A child's peak memory starts at its parent's, so a small process stands between."""


def run(commands):
    """Seconds, log-likelihood and megabytes, from the first of the commands that works."""
    for command in commands:
        done = subprocess.run([sys.executable, "-c", MEASURED, *command], capture_output=True)
        if done.returncode == 0:
            seconds, loglik, peak = map(float, done.stdout.split()[-3:])
            return seconds, loglik, peak / (2**20 if sys.platform == "darwin" else 2**10)
    return np.nan, np.nan, np.nan


def race(scores, tools, args, folder):
    np.save(folder / "scores.npy", scores)
    pd.DataFrame(scores).to_csv(folder / "scores.csv", index=False, float_format="%d")
    results = {}
    for name in tools:
        source, tool = name.split()
        pythons = [sys.executable] if source == "speeddash" else args.python
        python = [[each, HERE / "peer.py", tool, folder / "scores.npy"] for each in pythons]
        r = [[each, HERE / "peers.R", tool, folder / "scores.csv"] for each in args.rscript]
        results[name] = run(r if source == "R" else python)
    return results


def rows(size, results):
    fastest = np.nanmin([r[0] for name, r in results.items() if "speeddash" not in name] + [np.inf])
    for name, (seconds, loglik, memory) in results.items():
        ratio = f"{fastest / seconds:.1f}" if "speeddash" in name else ""
        yield size, name, seconds, ratio, f"{loglik:.1f}", f"{memory:.0f}"


def table(args, folder):
    yield "Data", "Tool", "Seconds", "Times the fastest peer", "Log-likelihood", "Peak MB"
    rng = np.random.default_rng(args.seed)
    peers = ["PyPI mirt", "PyPI girth", "R mirt", "R TAM"]
    ours = [f"speeddash {tool}" for tool in ("irt", "irt+errors", "hybrid", "hybrid+errors")]
    for size in args.sizes:
        examinees, items = map(int, size.split("x"))
        study = simulate(rng, examinees, draw_items(rng, items), gradual(items, 0.3), floor=0.1)
        yield from rows(size, race(study.scores, peers + ours, args, folder))
    timed = two_limits_frame(20_000, 60, rng.integers(2**31)).iloc[:, -60:].to_numpy(float)
    tools = ["R psychotools", "speeddash time-limit"]
    yield from rows("20000x60, few finish", race(timed, tools, args, folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", nargs="+", default=[sys.executable])
    parser.add_argument("--rscript", nargs="+", default=["Rscript"])
    parser.add_argument("--sizes", nargs="*", default=SIZES)
    parser.add_argument("--seed", type=int)
    with tempfile.TemporaryDirectory() as folder:
        print_table(table(parser.parse_args(), Path(folder)))
