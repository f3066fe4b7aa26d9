"""Time everything that has no peer, on fresh data: python -m benchmarks.scale [PART]...

`growth` goes from a CSV file to the verdict in a new process (Linux and macOS). `kernel` sets one
core's sweep beside its matrix product. `features` times each stage in Python on 60 items.
"""

import argparse
import multiprocessing
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import speeddash
from benchmarks.reading import peak_megabytes
from benchmarks.tables import print_table
from speeddash.engine.fit import restore
from speeddash.engine.kernels.blocks import tasks
from speeddash.engine.kernels.sweep import sweep
from speeddash.engine.parallel import serial_blas
from speeddash.methods.chain.estimates import lay_out
from speeddash.report.contents import Report
from speeddash.report.folder import write_folder
from speeddash.review.analysis import assemble, diagnose, estimate, quantify, warm_up
from speeddash.review.verdict import verdicts
from speeddash.settings import Settings
from speeddash.simulation import clock
from speeddash.simulation.hybrid import draw_items, gradual, item_names, simulate

THREE_GROUPS = tuple(clock.Group(name) for name in "ABC")
FEATURES = {
    "`hybrid`": ("hybrid", {}),
    "`hybrid`, 3 groups": ("hybrid", {"groups": THREE_GROUPS}),
    "`hybrid`, passages": ("hybrid", {"passages": 6}),
    "`hybrid`, shuffled": ("hybrid", {"shuffled": True}),
    "`hybrid`, a bank of 1,000": ("hybrid", {"bank": 1000}),
    "`hybrid`, points": ("hybrid", {"partial": 0.4}),
    "`hybrid`, weights and schools": ("hybrid", {"weighted": True, "schools": 40}),
    "`gradual`": ("gradual", {}),
    "`timed`": ("timed", {}),
    "`hybrid-1995`": ("hybrid-1995", {}),
    "`irt`": ("irt", {}),
}
rng = np.random.default_rng()


def write_study(path, examinees, items, groups=1):
    parameters, affected = draw_items(rng, items), gradual(items, 0.3)
    with path.open("w") as file:
        print("id", "group", *item_names(items), sep=",", file=file)
        for rows in np.array_split(np.arange(examinees), -(-examinees // 20_000)):
            study = simulate(rng, len(rows), parameters, affected, floor=0.2, blank=0.2)
            cells = np.array(["0", "1", ""])[np.nan_to_num(study.scores, nan=2).astype(int)]
            for row, own in zip(rows, cells.tolist(), strict=True):
                file.write(f"S{row},{50 + row % groups} min,{','.join(own)}\n")
    return path


def timed(work, *given):
    start = time.perf_counter()
    return work(*given), time.perf_counter() - start


def _file_to_verdict(path):
    warm_up()
    data, reading = timed(speeddash.read, path)
    _, judging = timed(lambda: verdicts(speeddash.analyze(data, options=5)))
    return reading, judging, round(peak_megabytes())


def growth(folder, scale):
    yield "Examinees", "Items", "Reading, s", "To the verdict, s", "Peak MB"
    for examinees, items in ((100_000, 50), (100_000, 100), (100_000, 200), (1_000_000, 100)):
        path = write_study(folder / "study.csv", round(examinees * scale), items)
        with multiprocessing.get_context("forkserver").Pool(1) as pool:
            yield f"{examinees * scale:,.0f}", items, *pool.apply(_file_to_verdict, [path])


def kernel(folder, scale):
    def best(work):
        return min(timed(work)[1] for _ in range(20))

    yield "One core", "Billion cells a second"
    matrix = rng.random((600, 600))
    with serial_blas():
        yield (
            "Multiply-adds of a matrix product",
            len(matrix) ** 3 / best(lambda: matrix @ matrix) / 1e9,
        )
    data = speeddash.read(write_study(folder / "study.csv", round(20_000 * scale), 60))
    for model in ("irt", "hybrid"):
        review = speeddash.analyze(data, model, options=5, intervals=False)
        design = lay_out(review.sample, None)
        tables = restore(design, review.scale.corrected).likelihood.tables[0]
        patterns = tasks(design)[0][0].patterns
        sums = map(np.zeros_like, (tables.answer, tables.switch, tables.finish))
        cells = len(patterns.member) * design.longest * len(tables.finish)
        yield f"Sweep of `{model}`", cells / best(partial(sweep, patterns, tables, *sums)) / 1e9


def features(folder, scale):
    yield (
        "Study",
        "Examinees",
        "Estimates",
        "Bands and tests",
        "Item fit and other models",
        "Every file",
    )
    warm_up()
    for name, (model, design) in FEATURES.items():
        for examinees in (1000, max(round(10_000 * scale), 1000)):
            how = {"examinees": examinees, "items": 60, "habits": clock.MIXED, "short": 0.3}
            sitting = clock.simulate(seed=rng.integers(2**31), **how | design)
            data, by = sitting.responses(times=model == "timed"), ("group",) * ("groups" in design)
            settings = Settings(model, by, minutes=sitting.minutes)
            estimates, first = timed(estimate, data, settings)
            uncertainty, second = timed(quantify, data, settings, estimates)
            diagnostics, third = timed(diagnose, data, settings, estimates)
            report = Report(assemble(data, settings, estimates, uncertainty, diagnostics))
            seconds = first, second, third, timed(write_folder, folder, report)[1]
            yield name, f"{examinees:,}", *(f"{each:.2f}" for each in seconds)


PARTS = {part.__name__: part for part in (growth, kernel, features)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--scale", type=float, default=1, help="on the larger numbers of examinees")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.parts:
            print_table(PARTS[name](Path(scratch), args.scale))
