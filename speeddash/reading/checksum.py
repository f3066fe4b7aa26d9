"""The data's checksum, which keys the cache and stands in the report."""

import hashlib
import json
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from speeddash.responses import Responses, Sections


def data_hash(data: Responses) -> str:
    """A digest of all that a fit can depend on, however the files were laid out and read."""
    digest = hashlib.sha256()

    def add(value: Any) -> None:
        if isinstance(value, np.ndarray):
            digest.update(f"{value.dtype}{value.shape}".encode())
            digest.update(np.ascontiguousarray(value).data)
        elif isinstance(value, pd.DataFrame):
            add(tuple((name, _plain(column)) for name, column in value.items() if name != "id"))
        elif isinstance(value, Sections):
            add(tuple(vars(value).values()))
        elif isinstance(value, tuple):
            for part in (len(value), *value):
                add(part)
        else:
            digest.update(json.dumps(value).encode())

    for field in fields(data):
        if field.name != "notes":
            add(getattr(data, field.name))
    return digest.hexdigest()


def _plain(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return tuple(map(str, column.cat.categories)), column.cat.codes.to_numpy()
    return column.to_numpy() if column.dtype.kind in "biuf" else tuple(column)
