"""Time and memory of reading, and the speed of refusals, as the table of docs/speed.md.

python -m benchmarks.reading [--rows 100000] [--seed N]
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from speeddash import InputError, read
from speeddash.reading.files import limits

TIME_CAP, BLOCK, LETTERS = 120, 5_000, "ABCD"


def study(rng: np.random.Generator, rows: int, items: int) -> pd.DataFrame:
    scores = (rng.random((rows, items), dtype=np.float32) < 0.6).astype(np.float32)
    reached = np.where(rng.random(rows) < 0.3, rng.integers(items // 2, items, rows), items)
    scores[np.arange(items) >= reached[:, None]] = np.nan
    frame = pd.DataFrame(scores, columns=[f"Q{n + 1}" for n in range(items)])
    frame.insert(0, "limit", rng.choice(["50 min", "55 min", "60 min"], rows))
    frame.insert(0, "id", [f"S{n:07}" for n in range(rows)])
    return frame


def write_wide(path: Path, block: pd.DataFrame, rows: int) -> Path:
    """Repeats a block of answers under new ids, since writing takes longer than reading."""
    header, *lines = block.drop(columns="id").to_csv(index=False, float_format="%g").splitlines()
    with path.open("w") as file:
        file.write(f"id,{header}\n")
        file.writelines(f"S{n:07},{lines[n % len(lines)]}\n" for n in range(rows))
    return path


def write_long(
    path: Path, rng: np.random.Generator, rows: int, bank: int, items: int = 170
) -> Path:
    """Each candidate has their own items from the bank, and no row for those not reached."""
    key, tails = rng.integers(4, size=bank), []
    for _ in range(min(rows, BLOCK)):
        own = rng.permutation(bank)[
            : rng.integers(items // 2, items) if rng.random() < 0.3 else items
        ]
        chosen = np.where(rng.random(len(own)) < 0.6, key[own], rng.integers(4, size=len(own)))
        cells = zip(
            own, chosen.tolist(), key[own].tolist(), rng.lognormal(3.8, 0.5, len(own)), strict=True
        )
        tails.append(
            [
                f",180,IT{item:04},{at},"
                f"{LETTERS[one]},{LETTERS[right]},{one == right:d},{took:.1f}\n"
                for at, (item, one, right, took) in enumerate(cells, 1)
            ]
        )
    with path.open("w") as file:
        file.write("CandidateID,TimeLimit,ItemID,Sequence,Response,Key,Score,ItemTime\n")
        file.writelines(f"C{n:07}".join(["", *tails[n % len(tails)]]) for n in range(rows))
    return path


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def _measure(path: Path, key: str | None) -> tuple[float, float, str]:
    start, outcome = time.perf_counter(), "Read"
    try:
        read(path, key)
    except InputError as error:
        outcome = "Refused" if isinstance(error, limits.TooLarge) else str(error)
    return time.perf_counter() - start, peak_megabytes(), outcome


def report(what: str, path: Path, key: str | None = None) -> None:
    """One reading in a new process (Linux and macOS), as a row of the table."""
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        seconds, peak, outcome = pool.apply_async(_measure, (path, key)).get(TIME_CAP)
    size = path.stat().st_size / 1e6
    print(f"| {what} | {size:,.0f} | {outcome} | {seconds:.1f} | {peak:,.0f} |", flush=True)
    path.unlink()


def sizes(folder: Path, rng: np.random.Generator, rows: int) -> None:
    path, block = folder / "responses.csv", study(rng, min(rows, BLOCK), 60)
    report(f"{rows:,} x 60, CSV", write_wide(path, block, rows))
    times = pd.DataFrame(
        rng.lognormal(3.8, 0.5, (len(block), 60)).round(1), columns=block.columns[2:]
    )
    report(
        f"{rows:,} x 60 with item times",
        write_wide(path, block.join(times.add_suffix("_seconds")), rows),
    )
    report(f"{10 * rows:,} x 100, CSV", write_wide(path, study(rng, len(block), 100), 10 * rows))
    for bank, how in (
        (170, "shuffled"),
        (limits.MAX_ITEMS, f"from a bank of {limits.MAX_ITEMS:,}"),
    ):
        report(
            f"{rows:,} x 170 {how}, a row an answer, with times", write_long(path, rng, rows, bank)
        )


def kinds(folder: Path, rng: np.random.Generator, rows: int) -> None:
    frame = study(rng, rows, 60)
    letters = np.array(["B", "A", " "])[frame.iloc[:, 2:].fillna(2).to_numpy(dtype=int)]
    frame.to_excel(folder / "wide.xlsx", index=False)
    frame.to_parquet(folder / "wide.parquet")
    pyreadstat.write_sav(frame, folder / "wide.sav")
    lines = (f"{n:<8}{''.join(row)}\n" for n, row in enumerate(letters))
    (folder / "strings.dat").write_text("".join(lines))
    report(f"{rows:,} x 60, strings of answers", folder / "strings.dat", "A" * 60)
    for ending, name in (("parquet", "Parquet"), ("sav", "SPSS"), ("xlsx", "Excel")):
        report(f"{rows:,} x 60, {name}", folder / f"wide.{ending}")


def refusals(folder: Path, rng: np.random.Generator) -> None:
    path = folder / "large.csv"
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 10**7)
    report("Too many bytes", path)
    report(
        "Too many examinees", write_wide(path, study(rng, BLOCK, 40), limits.MAX_EXAMINEES + 100)
    )
    report("Too many items", write_wide(path, study(rng, 100, limits.MAX_ITEMS + 1), 20_000))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--no-refusals", action="store_true", help="they are always full size")
    given = parser.parse_args()
    random = np.random.default_rng(given.seed)
    print("| File | MB | Outcome | Seconds | Peak MB |\n|---|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        sizes(Path(scratch), random, given.rows)
        kinds(Path(scratch), random, given.rows // 5)
        if not given.no_refusals:
            refusals(Path(scratch), random)
