"""A review as a folder of files."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from speeddash.errors import InputError
from speeddash.report.contents import Report
from speeddash.report.downloads import DOWNLOADS
from speeddash.report.tables import csv_files

ESTIMATES = ("curve.csv", "items.csv", "persons.csv")
SUMMARY = "summary.json"


def prepare(folder: Path, keep: Iterable[Path | str]) -> None:
    """Make the folder before the fit, and refuse it if a result would replace a file in `keep`."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    results = {(folder / name).resolve() for name in (*ESTIMATES, SUMMARY, *DOWNLOADS)}
    for path in keep:
        if Path(path).resolve() in results:
            raise InputError(f"The results would replace {path}. Choose another folder.")


def write_folder(folder: Path, report: Report) -> list[str]:
    """Returns the names written. Nothing is written until everything is ready."""
    summary = json.dumps(_known(report.review.summary), indent=2, default=lambda x: x.item())
    files = {name: csv_files(report)[name] for name in ESTIMATES} | {SUMMARY: summary.encode()}
    files |= {name: make(report) for name, make in DOWNLOADS.items()}
    for name, content in files.items():
        with _writing(folder / name):
            (folder / name).write_bytes(content)
    return list(files)


def _known(summary: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN."""
    return {
        key: _known(value) if isinstance(value, dict) else None if pd.isna(value) else value
        for key, value in summary.items()
    }


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path} could not be written ({error.strerror}). Close it if it is open in another "
            "program, or choose another folder."
        ) from error
