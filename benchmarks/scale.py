"""Time everything that has no peer, on fresh data: python -m benchmarks.scale [PART]...

`growth` goes from a CSV file to `hybrid` curves in a new process (Linux and macOS). `kernel` sets
one core's sweep beside its matrix product. `features` times each stage in Python, and the command.
"""

import argparse
import multiprocessing
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import speeddash
from benchmarks.reading import best, peak_megabytes
from benchmarks.tables import print_table
from speeddash.engine.kernel import sweep
from speeddash.engine.parallel import serial_blas
from speeddash.findings.display import Display
from speeddash.findings.views import everything
from speeddash.report.html import report_html
from speeddash.report.tables import csv_archive
from speeddash.report.workbook import workbook
from speeddash.review.analysis import assemble, estimate, quantify, warm_up
from speeddash.settings import Settings
from speeddash.simulation.hybrid import draw_items, gradual, item_names, simulate

rng = np.random.default_rng()


def write_study(path, examinees, items, groups=1, **how):
    parameters, affected = draw_items(rng, items), gradual(items, 0.3)
    with path.open("w") as file:
        print("id", "group", *item_names(items), sep=",", file=file)
        for rows in np.array_split(np.arange(examinees), -(-examinees // 20_000)):
            study = simulate(rng, len(rows), parameters, affected, floor=0.2, blank=0.2, **how)
            cells = np.array(["0", "1", ""])[np.nan_to_num(study.scores, nan=2).astype(int)]
            for row, own in zip(rows, cells.tolist(), strict=True):
                file.write(f"S{row},{50 + row % groups} min,{','.join(own)}\n")
    return path


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def _file_to_curves(path):
    warm_up()
    data, reading = timed(lambda: speeddash.read(path))
    _, fitting = timed(lambda: speeddash.analyze(data, options=5, intervals=False).curve)
    return reading, fitting, round(peak_megabytes())


def growth(folder):
    yield "Examinees", "Items", "Reading, s", "Fitting, s", "Peak MB"
    for size in ((100_000, 50), (100_000, 100), (100_000, 200), (1_000_000, 100)):
        with multiprocessing.get_context("forkserver").Pool(1) as pool:
            figures = pool.apply(_file_to_curves, [write_study(folder / "study.csv", *size)])
        yield f"{size[0]:,}", size[1], *figures


def kernel(folder):
    yield "One core", "Billion cells a second", "Billion vector-lane operations a second"
    matrix = rng.random((1000, 1000))
    with serial_blas():
        yield "Matrix product, float64", "", len(matrix) ** 3 / best(lambda: matrix @ matrix) / 1e9
    data = speeddash.read(write_study(folder / "study.csv", 20_000, 60))
    # A multiplication or a multiply-add, for each examinee, segment and node.
    for model, operations in (("irt", 3), ("hybrid", 5)):
        state = speeddash.analyze(data, model, options=5, intervals=False).state
        patterns, tables = state.model.design.blocks[0].patterns, state.tables[0]
        sums = map(np.zeros_like, (tables.answer, tables.switch, tables.finish))
        rate = len(tables.finish) / best(partial(sweep, patterns, tables, *sums), 20) / 1e9
        cells, steps = len(patterns.member) * 60, patterns.member.size
        yield f"Sweep of `{model}`", rate * cells, rate * steps * operations


def _stages(path, settings):
    data, reading = timed(lambda: speeddash.read(path))
    estimates, fitting = timed(lambda: estimate(data, settings))
    uncertainty, bands = timed(lambda: quantify(data, settings, estimates))
    review = assemble(data, settings, estimates, uncertainty)
    outputs = everything, partial(report_html, title=""), csv_archive, workbook
    return reading, fitting, bands, *(timed(partial(f, review, Display()))[1] for f in outputs)


def features(folder):
    stages = "Read", "Estimates", "Bands and tests", "Findings", "Report", "CSV files", "Workbook"
    yield "Seconds", *stages, "`speeddash analyze`"
    studies = [
        ("hybrid", 1_000, 40, 1, None),
        ("hybrid", 1_000, 40, 1, (8,) * 5),
        ("hybrid", 1_350, 60, 9, None),
        ("hybrid", 1_600, 170, 1, None),
        ("hybrid", 20_000, 60, 3, (10,) * 6),
        ("hybrid", 100_000, 60, 3, None),
        ("hybrid-1995", 1_000, 40, 1, None),
        ("hybrid-1995", 100_000, 60, 3, None),
        ("irt", 100_000, 60, 3, None),
    ]
    warm_up()
    for model, examinees, items, groups, passages in studies:
        path = write_study(folder / "study.csv", examinees, items, groups, passages=passages)
        seconds = _stages(path, Settings(model, ("group",), options=5, passages=passages))
        words = f"-m speeddash analyze --model {model} --by group --options 5".split()
        words += ["--passages", ",".join(map(str, passages))] if passages else []
        command = [sys.executable, *words, path, "--out", folder / "out"]
        _, whole = timed(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL))
        name = f"`{model}`, {examinees:,} x {items}"
        name += f", {groups} groups" * (groups > 1) + ", passages" * bool(passages)
        yield name, *(f"{each:.2f}" for each in (*seconds, whole))


PARTS = {part.__name__: part for part in (growth, kernel, features)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    with tempfile.TemporaryDirectory() as scratch:
        for name in parser.parse_args().parts:
            print_table(PARTS[name](Path(scratch)))
