"""The data's checksum, which keys the cache and stands in the report."""

import hashlib
import json
from dataclasses import fields
from typing import Any

import numpy as np

from speeddash.responses import Responses


def data_hash(data: Responses) -> str:
    """A digest of all that a fit can depend on, however the files were laid out and read."""
    digest = hashlib.sha256()

    def add(value: Any) -> None:
        if isinstance(value, np.ndarray):
            digest.update(f"{value.dtype}{value.shape}".encode())
            digest.update(np.ascontiguousarray(value).data)
        elif isinstance(value, tuple):
            for part in (len(value), *value):
                add(part)
        else:
            digest.update(json.dumps(value).encode())

    for field in fields(data):
        if field.name not in ("ids", "columns", "notes"):
            add(getattr(data, field.name))
    for name, column in data.columns.items():
        add((name, tuple(map(str, column.cat.categories)), column.cat.codes.to_numpy()))
    return digest.hexdigest()
