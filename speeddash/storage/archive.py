"""A study as one file, for a colleague: a zip of its record and its uploads."""

import zipfile
import zlib
from contextlib import ExitStack
from typing import IO

from speeddash.errors import InputError
from speeddash.reading.files.limits import MAX_BYTES
from speeddash.storage.studies import RECORD, TOO_LARGE, Studies
from speeddash.storage.study import Study, from_record, to_record

SUFFIX = ".speeddash"
MAX_RECORD = 50_000_000


def export_study(studies: Studies, study: Study, target: IO[bytes]) -> None:
    """Fits are left out: the importer computes them with their own version of the engine."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(RECORD, to_record(study))
        for path in studies.paths(study):
            archive.write(path, f"{path.parent.name}/{path.name}")


def import_study(studies: Studies, source: IO[bytes]) -> Study:
    """As a new study, so that it never overwrites one."""
    try:
        with zipfile.ZipFile(source) as archive, ExitStack() as opened:
            with archive.open(RECORD) as record:
                study = from_record(record.read(MAX_RECORD))
            if sum(archive.getinfo(path).file_size for path in study.stored) > MAX_BYTES:
                raise InputError(TOO_LARGE)
            files = {path: opened.enter_context(archive.open(path)) for path in study.stored}
            kept = {name: getattr(study, name) for name in ("choices", "query", "example")}
            # Not revision 0, which would pass for this server's own copy of an example.
            return studies.create(files, study.name, revision=1, **kept)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        OSError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(
            "This file is not a whole exported study. Export the study again, and send the file "
            "unchanged."
        ) from error
