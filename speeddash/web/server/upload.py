"""Files in and out: uploads, which `assets/upload.js` sends, and exported studies."""

import tempfile

from flask import Blueprint, Response, current_app, request, send_file
from pathvalidate import sanitize_filename

from speeddash.errors import InputError
from speeddash.reading.files.limits import MAX_BYTES
from speeddash.storage.archive import SUFFIX, export_study, import_study
from speeddash.storage.disk import writing
from speeddash.storage.store import Store
from speeddash.storage.studies import SAME_NAME, TOO_LARGE

MAX_REQUEST = MAX_BYTES + 2**20
"""With room for the headers between the files."""

routes = Blueprint("files", __name__)


@routes.get("/upload")
def check() -> dict[str, str]:
    return {"error": TOO_LARGE} if request.args.get("bytes", 0, type=int) > MAX_BYTES else {}


@routes.post("/upload")
def upload() -> dict[str, str]:
    """All the files are saved, or none. Whether they can be read is for the Data view to say."""
    with writing():
        sent = request.files.getlist("files")
    files = {file.filename or "": file.stream for file in sent}
    if len(files) < len(sent):
        raise InputError(SAME_NAME)
    if any(name.lower().endswith(SUFFIX) for name in files):
        if len(files) > 1:
            raise InputError("Import one exported study at a time, with no other files.")
        study = import_study(_store(), sent[0].stream)
    elif id := request.args.get("study"):
        study = _store().add_files(id, files)
    else:
        study = _store().create(files)
    return {"study": study.id}


@routes.get("/export/<id>")
def export(id: str) -> Response:
    name = sanitize_filename(_store().study(id).name, "_") + SUFFIX
    with writing():
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        export_study(_store(), id, file)
    file.seek(0)
    return send_file(file, "application/zip", as_attachment=True, download_name=name)


@routes.errorhandler(InputError)
def refuse(error: InputError) -> tuple[dict[str, str], int]:
    return {"error": str(error)}, 400


def _store() -> Store:
    return current_app.extensions["store"]
