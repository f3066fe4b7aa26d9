"""What the page and the workers ask for: a study's responses, and its review."""

import hashlib
import io
import json
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from speeddash.errors import InputError
from speeddash.examples import EXAMPLES
from speeddash.memo import remembered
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

STAGES = 3
"""Of a fit: estimates, intervals and item fit."""

MEMORY = 64_000_000
"""About how many responses a process keeps read, and how many it keeps reviewed."""

_hash = remembered(data_hash)


class Fitted(NamedTuple):
    """A review, as far as it has been computed."""

    stages: int = 0
    review: Review | None = None


class Store(Studies):
    """The studies and their fits, with the last few in memory so that a view answers at once."""

    def __init__(self, folder: Path, cache_mb: int = 2000) -> None:
        # A folder that holds other things keeps its mode; ours within it are private.
        if not (folder.exists() and any(folder.iterdir())):
            private_folder(folder)
        super().__init__(folder)
        self.folder = folder
        self.fits = FitCache(folder, cache_mb * 1_000_000, self.exists)
        self._readings: LRUCache[tuple, Reading] = LRUCache(MEMORY, lambda r: _size(r.responses))
        self._fitted: LRUCache[tuple, Fitted] = LRUCache(MEMORY, lambda f: _size(f.review.data))
        self._memory = threading.Lock()
        self.tidy()
        self.fits.sweep()

    def reading(self, study: Study) -> Reading:
        """What the Data view shows. It holds the error if the files cannot be read."""
        if isinstance(study, str):
            study = self.study(study)
        key = study.id, study.revision
        with self._memory:
            if known := self._readings.get(key):
                return known
        reading = examine(self.paths(study), study.choices)
        data = reading.responses
        examinees, items = (None, None) if data is None else (len(data.ids), len(data.items))
        facts = {"signature": reading.signature, "examinees": examinees, "items": items}
        self.note(study, lambda old: replace(old, **facts))
        with self._memory:
            return self._readings.setdefault(key, reading)

    def responses(self, study: Study) -> Responses:
        """As that revision of the study reads them."""
        reading = self.reading(study)
        if reading.error is not None:
            raise reading.error.with_traceback(None)
        assert reading.responses is not None
        return reading.responses

    def choose(self, id: str, choices: Choices, revision: int) -> Study:
        return self.revise(id, lambda _: choices, revision)

    def earlier_choices(self, id: str) -> Study | None:
        """The latest other study with the same columns whose choices are worth offering."""
        study, signature = self.study(id), self.reading(id).signature
        alike = (other for other in self.studies() if signature and other.signature == signature)
        return next((s for s in alike if s.choices not in (study.choices, Choices())), None)

    def open_example(self, key: str) -> Study:
        """The example as shipped. One whose reading has been changed is left to its editor."""
        if key not in EXAMPLES:
            raise InputError(f"There is no example '{key}'. Choose one on the start page.")
        example, table = EXAMPLES[key], example_file(key)
        with locked(self._locks / "examples"):
            for study in self.studies():
                unchanged = study.example == key and study.revision == 0
                with suppress(OSError):
                    if unchanged and self.paths(study)[0].read_bytes() == table:
                        return study
            files = {f"{key}.csv": io.BytesIO(table)}
            return self.create(files, example.title, example=key, choices=example.choices)

    def fitted(self, study: Study, settings: Settings) -> Fitted:
        key = study.id, study.revision, settings
        with self._memory:
            known = self._fitted.get(key, Fitted())
        if known.stages < STAGES:
            results = self.fits.get(self.fit_key(study, settings)) or ()
            if len(results) > known.stages:
                known = Fitted(len(results), assemble(self.responses(study), settings, *results))
                with self._memory:
                    self._fitted[key] = known
        return known

    def fit_key(self, study: Study, settings: Settings) -> str:
        settings = method_named(settings.model).fitted(settings)
        parts = [_hash(self.responses(study)), asdict(settings), ENGINE_VERSION]
        return f"{study.id}-{hashlib.sha256(json.dumps(parts).encode()).hexdigest()}"

    def keep_fit(self, study: Study, key: str, results: tuple) -> None:
        """`results` are those of every stage so far."""
        self.fits.set(key, results)
        with suppress(OSError):
            (self.home(study.id) / f"{key}.fitted").touch()

    def was_fitted(self, study: Study, key: str) -> bool:
        """Known apart from the cache, so that the page can say when that has lost a fit."""
        return (self.home(study.id) / f"{key}.fitted").exists()

    def delete(self, id: str) -> None:
        """With its files and its fits."""
        super().delete(id)
        self.fits.sweep()
        with self._memory:
            for memory in (self._readings, self._fitted):
                for key in [key for key in memory if key[0] == id]:
                    del memory[key]


@cache
def example_file(key: str) -> bytes:
    return EXAMPLES[key].csv()


def _size(data: Responses | None) -> int:
    """Such that from 2 large to 32 small results are kept."""
    return min(max(0 if data is None else data.status.size, MEMORY // 32), MEMORY // 2)
