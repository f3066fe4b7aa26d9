"""Time and memory of reading, beside a bare `pandas.read_csv`, and the speed of refusals.

python -m benchmarks.reading [--rows 100000]
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from speeddash import InputError, read
from speeddash.reading.files import limits

MEMORY_CAP, TIME_CAP = 3_000_000_000, 60


def study(rows: int, items: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    scores = (rng.random((rows, items), dtype=np.float32) < 0.6).astype(np.float32)
    reached = np.where(rng.random(rows) < 0.3, rng.integers(items // 2, items, rows), items)
    scores[np.arange(items) >= reached[:, None]] = np.nan
    frame = pd.DataFrame(scores, columns=[f"Q{n + 1}" for n in range(items)])
    frame.insert(0, "limit", rng.choice(["50 min", "55 min", "60 min"], rows))
    frame.insert(0, "id", [f"S{n:07}" for n in range(rows)])
    return frame


def write_csv(path: Path, rows: int, items: int, signs: tuple[str, str] = ("0", "1")) -> Path:
    """Repeats a block of answers under new ids, since writing takes longer than reading."""
    block = study(min(rows, 10_000), items)
    cells = np.array([*signs, ""])[block.iloc[:, 2:].fillna(2).to_numpy(dtype=int)]
    lines = [",".join([limit, *row]) for limit, row in zip(block["limit"], cells, strict=True)]
    with path.open("w") as file:
        file.write(",".join(block.columns) + "\n")
        file.writelines(f"S{n:07},{lines[n % len(lines)]}\n" for n in range(rows))
    return path


def best(work, repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _measure(path: Path, capped: bool) -> tuple[float, float, str]:
    if capped:
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    start, outcome = time.perf_counter(), "read"
    try:
        read(path)
    except InputError as error:
        outcome = str(error).split(". ")[0]
    return time.perf_counter() - start, peak_megabytes(), outcome


def alone(path: Path, capped: bool = False) -> tuple[float, float, str]:
    """Seconds, peak MB and the outcome of one reading in a new process (Linux and macOS)."""
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        return pool.apply_async(_measure, (path, capped)).get(TIME_CAP)


def sizes(folder: Path, rows: int) -> None:
    path = write_csv(folder / "wide.csv", rows, 60)
    bare, ours = best(lambda: pd.read_csv(path)), best(lambda: read(path))
    print(f"{rows:,} x 60 CSV: {ours:.2f} s; pandas {bare:.2f} s; target {2 * bare + 0.5:.2f} s")
    for items, signs in ((60, ("0", "1")), (100, ("0", "1")), (100, ("0.0", "1.0"))):
        seconds, peak, _ = alone(write_csv(path, 10 * rows, items, signs))
        print(
            f"{10 * rows:,} x {items} CSV of {signs[1]}s ({path.stat().st_size / 1e6:.0f} MB): "
            f"{seconds:.1f} s, {seconds / ours:.1f} times the first; peak {peak:,.0f} MB"
        )


def kinds(folder: Path, rows: int) -> None:
    frame = study(rows, 60)
    scores = frame.iloc[:, 2:]
    letters = np.array(["B", "A", " "])[scores.fillna(2).to_numpy(dtype=int)]
    frame.to_excel(folder / "wide.xlsx", index=False)
    pyreadstat.write_sav(frame, folder / "wide.sav")
    long = frame.melt(["id", "limit"], var_name="item", value_name="score").dropna()
    long.assign(position=long["item"].str[1:]).to_csv(folder / "long.csv", index=False)
    pd.DataFrame(letters, columns=scores.columns).to_csv(folder / "raw.csv", index=False)
    lines = (f"{n:<8}{''.join(row)}\n" for n, row in enumerate(letters))
    (folder / "strings.dat").write_text("".join(lines))
    sources = {"DataFrame of scores": scores, "DataFrame with ids and groups": frame}
    for name in ("raw.csv", "strings.dat", "long.csv", "wide.sav", "wide.xlsx"):
        sources[name] = folder / name
    for name, source in sources.items():
        key = "A" * 60 if name in ("raw.csv", "strings.dat") else None
        seconds = best(lambda source=source, key=key: read(source, key))
        print(f"{rows:,} x 60, {name}: {1000 * seconds:,.0f} ms")


def refusals(folder: Path) -> None:
    with (folder / "bytes.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 10**7)
    with (
        zipfile.ZipFile(folder / "packed.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/worksheets/sheet1.xml", "w") as sheet,
    ):
        for _ in range(limits.MAX_BYTES // 10**7 + 1):
            sheet.write(bytes(10**7))
    write_csv(folder / "examinees.csv", limits.MAX_EXAMINEES + 100, 40)
    write_csv(folder / "items.csv", 200_000, limits.MAX_ITEMS + 1)
    for name in ("bytes.csv", "packed.xlsx", "examinees.csv", "items.csv"):
        seconds, peak, outcome = alone(folder / name, capped=True)
        print(f"{seconds:.1f} s, peak {peak:,.0f} MB: {outcome}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch:
        sizes(Path(scratch), rows)
        kinds(Path(scratch), rows // 5)
        refusals(Path(scratch))
