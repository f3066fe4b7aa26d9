"""Time speeddash beside its peers, on fresh data: python -m benchmarks.peers

Each tool runs in a process of its own, from a score matrix in memory. A peer gives the point
estimates of a plain 2PL. Every peer runs on the first draw of a size, and on the others only those
within reach of the fastest. Figures are medians over the draws. The peers are no dependency:
install PyPI's mirt and girth, and R's mirt, TAM and psychotools, and name their interpreters with
--python and --rscript. Memory is that of the whole process, on Unix.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.tables import print_table
from speeddash.simulation import clock
from speeddash.simulation.time_limit import two_limits_frame

HERE = Path(__file__).parent
SIZES = ["1323x47", "20000x60", "100000x60", "20000x170"]
PEERS = ["PyPI mirt", "PyPI girth", "R mirt", "R TAM"]
OURS = [f"speeddash {tool}" for tool in ("irt", "hybrid", "hybrid+verdict", "timed+verdict")]
REACH = 3
"""A peer that took this many times as long as the fastest is not run again."""
MEASURED = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
"""A child's peak memory starts at its parent's, so a small process stands between."""


def run(name, args, folder):
    """Seconds, log-likelihood and megabytes."""
    source, tool = name.split()
    python = sys.executable if source == "speeddash" else args.python
    command = [python, HERE / "peer.py", tool, folder / "study.npz"]
    if source == "R":
        command = [args.rscript, HERE / "peers.R", tool, folder / "scores.csv"]
    done = subprocess.run(
        [sys.executable, "-c", MEASURED, *command], stdout=subprocess.PIPE, check=True
    )
    seconds, loglik, peak = map(float, done.stdout.split()[-3:])
    return seconds, loglik, peak / (2**20 if sys.platform == "darwin" else 2**10)


def guessers(size, seed):
    """30% need more time than they have. A blank is wrong, since not every peer takes one."""
    examinees, items = map(int, size.split("x"))
    sitting = clock.simulate(seed=seed, examinees=examinees, items=items, habits="guess", short=0.3)
    return {
        "scores": np.nan_to_num(sitting.scores),
        "seconds": sitting.seconds,
        "minutes": sitting.minutes,
    }


def few_finish(seed):
    return {
        "scores": two_limits_frame(20_000, 60, seed).iloc[:, -60:].to_numpy(float),
        "minutes": 30,
    }


def race(label, studies, peers, ours, args, folder):
    results = []
    for study in studies:
        np.savez(folder / "study.npz", **study)
        pd.DataFrame(study["scores"]).to_csv(folder / "scores.csv", index=False, float_format="%d")
        times = {name: run(name, args, folder) for name in peers + ours}
        fastest = min(times[name][0] for name in peers)
        best = np.nanmax([times[name][1] for name in times if name in (*peers, "speeddash irt")])
        for name, (seconds, loglik, memory) in times.items():
            results.append((name, seconds, fastest / seconds, best - loglik, memory))
        peers = [name for name in peers if times[name][0] < REACH * fastest]
    for name, own in pd.DataFrame(results).groupby(0, sort=False):
        seconds, ratio, short, memory = own.iloc[:, 1:].median()
        ratios = f"{ratio:.1f} ({own[2].min():.1f} to {own[2].max():.1f})" if name in ours else ""
        comparable = not ("hybrid" in name or "timed" in name or np.isnan(short))
        yield (
            label,
            name,
            len(own),
            seconds,
            ratios,
            f"{abs(short):.1f}" * comparable,
            round(memory),
        )


def table(args, folder):
    figures = "Seconds", "Times the fastest peer", "Log-likelihood short of the best", "Peak MB"
    yield "Data", "Tool", "Draws", *figures
    seeds = np.random.default_rng(args.seed).integers(2**31, size=args.draws).tolist()
    for size in args.sizes:
        yield from race(
            size, (guessers(size, seed) for seed in seeds), args.peers, OURS, args, folder
        )
    tools = ["R psychotools"], ["speeddash time-limit"]
    yield from race("20000x60, few finish", map(few_finish, seeds), *tools, args, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--rscript", default="Rscript")
    parser.add_argument("--sizes", nargs="*", default=SIZES)
    parser.add_argument("--peers", nargs="+", default=PEERS, choices=PEERS)
    parser.add_argument("--draws", type=int, default=5)
    parser.add_argument("--seed", type=int)
    with tempfile.TemporaryDirectory() as folder:
        print_table(table(parser.parse_args(), Path(folder)))
