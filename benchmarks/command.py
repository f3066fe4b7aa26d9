"""Time `speeddash analyze` from start to exit, with every file written.

python -m benchmarks.command [--scale 0.01] [--runs 3]
"""

import argparse
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.tables import print_table
from speeddash.report.tables import csv_bytes
from speeddash.simulation.clock import Group, simulate

GROUPS = (Group("A"), Group("B", speed=-0.1), Group("C", ability=0.3))
STUDIES = (
    (1000, 40, False, ""),
    (100_000, 60, False, ""),
    (100_000, 60, True, ""),
    (200_000, 170, False, "--no-intervals"),
)
"""Examinees, items, whether the file has item times, and further options."""


def seconds(folder: Path, examinees: int, items: int, times: bool, more: str) -> float:
    habits = {"cut off": 1.0, "guess": 2.0}
    design = {"examinees": examinees, "items": items, "groups": GROUPS}
    sitting = simulate(seed=secrets.randbits(32), short=0.3, habits=habits, **design)
    (folder / "study.csv").write_bytes(csv_bytes(sitting.frame(times=times)))
    words = f"-m speeddash analyze --by group --options 4 --minutes {sitting.minutes} {more}"
    command = [sys.executable, *words.split(), folder / "study.csv", "--out", folder / "out"]
    del sitting
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def rows(folder: Path, scale: float, runs: int):
    yield "Study, in 3 groups", "Options", "Seconds, with every file"
    for times in (False, True):
        seconds(folder, 200, 20, times, "")  # compiles the kernels
    for examinees, items, times, more in STUDIES:
        size = max(round(scale * examinees), 200)
        median = statistics.median(seconds(folder, size, items, times, more) for _ in range(runs))
        yield f"{size:,} x {items}{', with item times' * times}", more, f"{median:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="of the numbers of examinees")
    parser.add_argument("--runs", type=int, default=3, help="fresh studies for each median")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_table(rows(Path(folder), args.scale, args.runs))


if __name__ == "__main__":
    main()
