"""What the page and the workers ask for: a study's responses, and its review."""

import gc
import hashlib
import io
import json
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from speeddash.errors import InputError
from speeddash.examples import EXAMPLES
from speeddash.methods.registry import method_named
from speeddash.reading import Choices
from speeddash.responses import Responses
from speeddash.review.analysis import assemble
from speeddash.review.review import Review
from speeddash.settings import Settings
from speeddash.storage import readings
from speeddash.storage.cache import FitCache
from speeddash.storage.disk import locked, private_folder
from speeddash.storage.readings import VERSION, Read
from speeddash.storage.studies import Studies
from speeddash.storage.study import Study, named_after

STAGES = 3
"""Of a fit: estimates, intervals and item fit."""

MEMORY = 12_000_000
"""About how many responses a process keeps read, and reviewed. Each takes some 15 bytes."""


class Fitted(NamedTuple):
    """A review, as far as it has been computed."""

    stages: int = 0
    review: Review | None = None

    @property
    def data(self) -> Responses | None:
        return self.review.data if self.review else None


class Store(Studies):
    """The studies and their fits, with the last few in memory so that a view answers at once."""

    def __init__(self, folder: Path, cache_mb: int = 2000) -> None:
        # A folder that holds other things keeps its mode; ours within it are private.
        if not (folder.exists() and any(folder.iterdir())):
            private_folder(folder)
        super().__init__(folder)
        self.folder = folder
        self.fits = FitCache(folder, cache_mb * 1_000_000, self.exists)
        self._readings: LRUCache[tuple, Read] = LRUCache(MEMORY, lambda r: _size(r.responses))
        self._fitted: LRUCache[tuple, Fitted] = LRUCache(MEMORY, lambda f: _size(f.data))
        self._memory = threading.Lock()
        self.tidy()
        self.fits.sweep()

    def reading(self, study: Study) -> Read:
        """What the Data view shows, read here if need be. It holds any error or question."""
        return self._known(study) or self._read(study)

    def is_at_hand(self, study: Study) -> bool:
        """Whether `reading` has little or nothing left to do."""
        return bool(self._known(study)) or readings.is_light(self.paths(study))

    def share_reading(self, study: Study) -> None:
        """Read the files for every process."""
        read = self.reading(study)
        if self.study(study.id).revision == study.revision:
            readings.keep(self.home(study.id), study.revision, read)

    def responses(self, study: Study) -> Responses:
        """As that revision of the study reads them."""
        read = self.reading(study)
        if read.responses is None:
            raise InputError(str(read.error))
        return read.responses

    def earlier_choices(self, study: Study) -> tuple[str, Choices] | None:
        """The name of the latest other study with the same columns, and what it has to offer."""
        signature = self.reading(study).signature
        for other in self.studies() if signature else ():
            offer = other.choices.for_other_files()
            new = offer not in (study.choices.for_other_files(), Choices())
            if new and other.signature == signature:
                return other.name, offer
        return None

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
                data = self.responses(study)
                known = Fitted(len(results), assemble(data, settings, *results))
                with self._memory:
                    self._fitted[key] = known
                _free_what_made_way(data)
        return known

    def fit_key(self, study: Study, settings: Settings) -> str:
        settings = method_named(settings.model).fitted(settings)
        parts = [self.reading(study).checksum, asdict(settings), VERSION]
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
        self._forget(lambda key: key[0] == id)

    def _known(self, study: Study) -> Read | None:
        with self._memory:
            read = self._readings.get((study.id, study.revision))
        if read is None and (read := readings.kept(self.home(study.id), study.revision)):
            return self._remember(study, read)
        return read

    def _read(self, study: Study) -> Read:
        read = readings.read(self.paths(study), study.choices)
        self.note(study, lambda old: _described(old, read))
        return self._remember(study, read)

    def _remember(self, study: Study, read: Read) -> Read:
        """Earlier revisions make way for it."""
        self._forget(lambda key: key[0] == study.id and key[1] < study.revision)
        with self._memory:
            read = self._readings.setdefault((study.id, study.revision), read)
        _free_what_made_way(read.responses)
        return read

    def _forget(self, unwanted: Callable[[tuple], bool]) -> None:
        with self._memory:
            for memory in (self._readings, self._fitted):
                for key in list(filter(unwanted, memory)):
                    del memory[key]


def _described(study: Study, read: Read) -> Study:
    """With what the list of studies says of it."""
    study = replace(study, signature=read.signature, examinees=None, items=None)
    if (data := read.responses) is not None:
        study = replace(study, examinees=len(data.ids), items=len(data.items))
    files = [use.upload for use in read.schema.files if use.role == "responses"]
    return replace(study, name=named_after(files[0])) if files and not study.named else study


@cache
def example_file(key: str) -> bytes:
    return EXAMPLES[key].csv()


def _free_what_made_way(data: Responses | None) -> None:
    """Reviews and responses refer to themselves, and the collector is blind to their size."""
    if _size(data) > MEMORY // 16:
        gc.collect()


def _size(data: Responses | None) -> int:
    """Such that from one very large to 32 small results are kept, and always a few small ones."""
    return min(max(0 if data is None else data.status.size, MEMORY // 32), MEMORY * 2 // 3)
