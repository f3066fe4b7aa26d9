"""Tables whose columns have names and types: DataFrames and Parquet."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from speeddash.reading.files import limits
from speeddash.reading.files.records import from_records
from speeddash.reading.files.table import Table, as_text, encode, from_batches

BATCH_CELLS = 4_000_000


def from_frame(name: str, frame: pd.DataFrame) -> Table:
    limits.check_shape(name, *frame.shape)
    columns = list(map(encode, map(as_text, frame.columns), _arrays(frame)))
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name is not None:
        for level, label in enumerate(frame.index.names):
            if label is None or label not in frame.columns:
                columns.append(
                    encode(as_text(label) or "index", frame.index.get_level_values(level))
                )
    return Table(name, columns, np.arange(1, len(frame) + 1), named=True)


def _arrays(frame: pd.DataFrame) -> Iterator[pd.Series | np.ndarray]:
    """Each column. Making a Series of each costs more than scoring it, so numbers go in blocks."""
    start = 0
    for dtype, run in groupby(frame.dtypes):
        end = start + len(list(run))
        if isinstance(dtype, np.dtype) and dtype.kind in "fiub" and len(frame) < 100_000:
            yield from frame.iloc[:, start:end].to_numpy().T
        else:
            yield from (frame.iloc[:, index] for index in range(start, end))
        start = end


def read_parquet(path: Path) -> Table:
    with parquet.ParquetFile(path) as file:
        about, fields = file.metadata, file.schema_arrow
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_bytes(path.name, sum(group.total_byte_size for group in groups), " unpacked")
        limits.check_shape(path.name, about.num_rows, about.num_columns)
        batches = file.iter_batches(BATCH_CELLS // about.num_columns)
        if any(pa.types.is_nested(field.type) for field in fields):
            records = (batch.to_pylist(maps_as_pydicts="strict") for batch in batches)
            return from_records(path.name, records)
        names = [name.replace("__index_level_0__", "index") for name in fields.names]
        columns = from_batches(names, (map(_texts, batch.columns) for batch in batches))
    return Table(path.name, columns, np.arange(1, about.num_rows + 1, dtype=np.int32), named=True)


def _texts(array: pa.Array) -> pa.DictionaryArray:
    """Only the distinct values are turned into text."""
    plain = array.dictionary_decode() if pa.types.is_dictionary(array.type) else array
    coded = plain.dictionary_encode(null_encoding="encode")
    values = coded.dictionary
    if not pa.types.is_floating(values.type) and not pa.types.is_duration(values.type):
        return pa.DictionaryArray.from_arrays(coded.indices, values.cast(pa.string()).fill_null(""))
    own = encode("", values.to_pandas())
    return pa.DictionaryArray.from_arrays(coded.indices, pa.array(own.values).take(own.codes))
