"""What the page and the workers ask for: a study's responses, and its review."""

import hashlib
import io
import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from speeddash.errors import InputError
from speeddash.examples import EXAMPLES
from speeddash.methods.registry import method_named
from speeddash.reading import Choices, Reading, examine
from speeddash.reading.checksum import data_hash
from speeddash.responses import Responses
from speeddash.review.analysis import ENGINE_VERSION, assemble
from speeddash.review.review import Review
from speeddash.settings import Settings
from speeddash.storage.cache import FitCache
from speeddash.storage.disk import locked, private_folder
from speeddash.storage.studies import Studies
from speeddash.storage.study import Study

ESTIMATES, INTERVALS = 1, 2
"""The stages of a fit."""

MEMORY = 64_000_000
"""About how many responses a process keeps read, and how many it keeps reviewed."""


@dataclass(frozen=True)
class _Read:
    reading: Reading

    @property
    def data(self) -> Responses:
        if self.reading.error is not None:
            raise self.reading.error.with_traceback(None)
        assert self.reading.responses is not None
        return self.reading.responses

    @property
    def cells(self) -> int:
        table = self.reading.table
        return 0 if table is None else len(table) * len(table.columns)

    @cached_property
    def hash(self) -> str:
        return data_hash(self.data)


class Store(Studies):
    """The studies and their fits, with the last few in memory so that a view answers at once."""

    def __init__(self, folder: Path, cache_mb: int = 2000) -> None:
        # A folder that holds other things keeps its mode; ours within it are private.
        if not (folder.exists() and any(folder.iterdir())):
            private_folder(folder)
        self.folder = folder
        self.fits = FitCache(folder, cache_mb * 1_000_000)
        self._read = _remembered(self._read_afresh, lambda read: read.cells)
        self._review = _remembered(self._assemble, lambda review: review.data.status.size)
        super().__init__(folder, on_delete=self._forget)

    def reading(self, id: str) -> Reading:
        """What the Data view shows. It holds the error if the files cannot be read."""
        return self._read(self.study(id)).reading

    def responses(self, id: str) -> Responses:
        return self.responses_of(self.study(id))

    def responses_of(self, study: Study) -> Responses:
        """As that revision of the study reads them."""
        return self._read(study).data

    def earlier_choices(self, id: str) -> Study | None:
        """The latest other study with the same columns whose choices are worth offering."""
        study, signature = self.study(id), self.reading(id).signature
        alike = (other for other in self.studies() if signature and other.signature == signature)
        return next((s for s in alike if s.choices not in (study.choices, Choices())), None)

    def open_example(self, key: str) -> Study:
        """The example as shipped. One whose reading has been changed is left to its editor."""
        if key not in EXAMPLES:
            raise InputError(f"There is no example '{key}'. Choose one on the start page.")
        with locked(self._locks / "examples"):
            for study in self.studies():
                if study.example == key and study.revision == 0:
                    return study
            table = io.BytesIO(EXAMPLES[key].csv())
            return self.create({f"{key}.csv": table}, EXAMPLES[key].title, example=key)

    def review(self, id: str, settings: Settings) -> Review | None:
        """As far as it has been computed."""
        study = self.study(id)
        for stage in (INTERVALS, ESTIMATES):
            with suppress(_Missing):
                return self._review(study, settings, stage)
        return None

    def fit_key(self, study: Study, settings: Settings) -> str:
        settings = method_named(settings.model).fitted(settings)
        parts = [self._read(study).hash, asdict(settings), ENGINE_VERSION]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()

    def keep_fit(self, id: str, key: str, results: tuple[Any, ...]) -> None:
        self.fits.set(key, results, id)
        with suppress(OSError):
            (self._folder(id) / f"{key}.fitted").touch()
        if not self.exists(id):
            self.fits.evict(id)

    def was_fitted(self, id: str, key: str) -> bool:
        """Known apart from the cache, so that the page can say when that has lost a fit."""
        return (self._folder(id) / f"{key}.fitted").exists()

    def _read_afresh(self, study: Study) -> _Read:
        reading = examine(self._paths(study), study.choices)
        data = reading.responses
        examinees, items = (None, None) if data is None else (len(data.ids), len(data.items))
        self._note(study, signature=reading.signature, examinees=examinees, items=items)
        return _Read(reading)

    def _assemble(self, study: Study, settings: Settings, stage: int) -> Review:
        results = self.fits.get(self.fit_key(study, settings), stage)
        if results is None:
            raise _Missing
        return assemble(self.responses_of(study), settings, *results)

    def _forget(self, id: str) -> None:
        self.fits.evict(id)
        for memo in (self._read, self._review):
            with memo.cache_lock:
                for key in [key for key in memo.cache if key[0] == id]:
                    del memo.cache[key]


class _Missing(Exception):
    """Raised, since a returned None would be remembered."""


def _remembered(compute: Callable[..., Any], cells: Callable[[Any], int]) -> Any:
    """Keep from 2 large to 32 small results. Threads that want the same one compute it once."""

    def size(result: Any) -> int:
        return min(max(cells(result), MEMORY // 32), MEMORY // 2)

    return cached(
        LRUCache(MEMORY, getsizeof=size),
        key=lambda study, *more: (study.id, study.revision, *more),
        condition=threading.Condition(),
    )(compute)
