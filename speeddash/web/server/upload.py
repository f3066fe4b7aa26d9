"""Files on their way in, which `assets/upload.js` sends."""

from flask import Blueprint, current_app, request

from speeddash.errors import InputError
from speeddash.reading.files.limits import MAX_BYTES
from speeddash.storage.archive import SUFFIX, import_study
from speeddash.storage.disk import writing
from speeddash.storage.store import Store
from speeddash.storage.studies import SAME_NAME, TOO_LARGE

MAX_REQUEST = MAX_BYTES + 2**20
"""With room for the headers between the files."""

routes = Blueprint("upload", __name__)


@routes.get("/upload")
def check() -> dict[str, str]:
    return {"error": TOO_LARGE} if request.args.get("bytes", 0, type=int) > MAX_BYTES else {}


@routes.post("/upload")
def upload() -> dict[str, str]:
    """All the files are saved, or none. Whether they can be read is for the Data view to say."""
    store: Store = current_app.extensions["store"]
    with writing():
        sent = request.files.getlist("files")
    files = {file.filename or "": file.stream for file in sent}
    if len(files) < len(sent):
        raise InputError(SAME_NAME)
    if any(name.lower().endswith(SUFFIX) for name in files):
        if len(files) > 1:
            raise InputError("Import one exported study at a time, with no other files.")
        study = import_study(store, sent[0].stream)
    elif id := request.args.get("study"):
        study = store.add_files(id, files, request.args.get("editor", ""))
    else:
        study = store.create(files)
    return {"study": study.id}
