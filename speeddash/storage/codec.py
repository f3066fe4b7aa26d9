"""Results to a file and back, as `.npz` with a JSON outline. Loading never runs stored code."""

import io
import json
import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from operator import attrgetter
from typing import IO, Any

import numpy as np
import pandas as pd

from speeddash.errors import InputError


def dump(result: object, file: IO[bytes]) -> None:
    """Write a result.

    It is made of arrays, DataFrames, JSON's scalars, tuples, lists, mappings, `InputError`s and the
    frozen dataclasses of any module.
    """
    arrays: dict[str, Any] = {}

    def outline(value: Any) -> Any:
        match value:
            case np.ndarray():
                arrays[name := str(len(arrays))] = value
                return ["array", name]
            case np.generic():
                return value.item()
            case pd.DataFrame():
                return ["frame", outline(_feather(value)), outline(value.columns.tolist())]
            case tuple() | list():
                return ["list" if isinstance(value, list) else "tuple", *map(outline, value)]
            case Mapping():
                return ["dict", *map(outline, value.items())]
            case InputError():
                return instance(value, vars(value) | {"args": value.args})
            case _ if is_dataclass(value):
                return instance(value, {f.name: getattr(value, f.name) for f in fields(value)})
        return value

    def instance(value: object, attributes: dict[str, Any]) -> Any:
        name = type(value).__module__, type(value).__qualname__
        _result_class(*name)  # What could not be loaded is refused now.
        return ["instance", *name, outline(attributes)]

    text = json.dumps(outline(result)).encode()
    np.savez(file, outline=np.frombuffer(text, np.uint8), allow_pickle=False, **arrays)


def load(file: IO[bytes]) -> Any:
    """Read a result. Raises if a byte has changed, since the zip format checksums every array."""
    arrays = np.load(file, allow_pickle=False)

    def build(outline: Any) -> Any:
        match outline:
            case ["array", name]:
                return arrays[name]
            case ["frame", cells, columns]:
                return pd.read_feather(io.BytesIO(build(cells))).set_axis(build(columns), axis=1)
            case ["instance", module, name, attributes]:
                kind = _result_class(module, name)
                value = kind.__new__(kind)
                for attribute, part in build(attributes).items():
                    object.__setattr__(value, attribute, part)
                return value
            case [kind, *parts]:
                return {"list": list, "tuple": tuple, "dict": dict}[kind](map(build, parts))
        return outline

    if arrays.zip.testzip():
        raise ValueError("a checksum does not match")
    return build(json.loads(arrays["outline"].tobytes()))


def _feather(frame: pd.DataFrame) -> np.ndarray:
    """The format wants columns with names of their own, so they are numbered."""
    file = io.BytesIO()
    frame.set_axis([str(number) for number in range(frame.shape[1])], axis=1).to_feather(file)
    return np.frombuffer(file.getvalue(), np.uint8)


def _result_class(module: str, name: str) -> Any:
    """Nothing is imported for it, and its `__init__` is never called."""
    found = attrgetter(name)(sys.modules[module])
    if issubclass(found, InputError) or (is_dataclass(found) and found.__dataclass_params__.frozen):  # type: ignore[union-attr]
        return found
    raise ValueError(f"{module}.{name} is not a result")
