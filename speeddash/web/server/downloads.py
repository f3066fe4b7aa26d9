"""The files that the page offers. Each takes the page's address, so it holds what is on show."""

import secrets
import tempfile
from dataclasses import replace
from io import BytesIO
from typing import IO, Any
from urllib.parse import quote

import numpy as np
from flask import Blueprint, Response, current_app, request, send_file
from pathvalidate import sanitize_filename

from speeddash.errors import InputError
from speeddash.jobs import worker
from speeddash.reading.template import template_csv
from speeddash.report.contents import Report
from speeddash.report.tables import csv_bytes
from speeddash.storage.archive import SUFFIX, export_study
from speeddash.storage.disk import writing
from speeddash.storage.store import STAGES, Store
from speeddash.web.frame.header import FILES
from speeddash.web.state.address import Address
from speeddash.web.state.page import Page, open_page

OUTDATED = (
    "Someone has changed how this study is read, so the file would not have matched your page. "
    "Look over the page as it now is, then download again."
)
UNFINISHED = "The analysis is not finished, or is no longer stored. Download again once it has run."

routes = Blueprint("downloads", __name__)


@routes.get("/download/template.csv")
def template() -> Response:
    return _attachment(BytesIO(template_csv().encode()), "speeddash template.csv")


@routes.get("/export/<id>")
def export(id: str) -> Response:
    """With the settings of the address, or else those saved."""
    page = _page(current_app.extensions["store"], _asked().changed(study=id))
    with writing():
        file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
        export_study(page.store, replace(page.study, query=page.address.settings.search), file)
    file.seek(0)
    return _attachment(file, page.study.name + SUFFIX)


@routes.get("/download/<name>")
def download(name: str) -> Response:
    page = _page(current_app.extensions["store"], _asked())
    contents = _document(page, name) if name in FILES else _table(page, name)
    return _attachment(BytesIO(contents), f"{page.study.name} - {name}")


def write_download(_: worker.SetProgress, job: dict[str, Any]) -> None:
    """In a worker, which leaves the file in the cache."""
    # Imported here, so that the web process never loads the writers' libraries.
    from speeddash.report.downloads import DOWNLOADS

    page = _page(worker.store, Address.parse(job["search"]))
    if page.fitted.stages < STAGES:
        raise InputError(UNFINISHED)
    contents = DOWNLOADS[job["name"]](Report(page.review, page.display, page.deck))
    worker.store.fits.set(job["key"], np.frombuffer(contents, np.uint8))


def _asked() -> Address:
    return Address.parse(request.query_string.decode(errors="replace")).changed(token=None)


def _page(store: Store, address: Address) -> Page:
    page = open_page(store, address.search)
    if address.number("revision", page.study.revision) != page.study.revision:
        raise InputError(OUTDATED)
    return page


def _table(page: Page, name: str) -> bytes:
    for finding in page.findings if page.view != "data" else ():
        if name == f"{finding.key}.csv":
            return csv_bytes(finding.table)
    raise InputError("There is no such download. Go back to the page and choose it again.")


def _document(page: Page, name: str) -> bytes:
    job = {"key": f"{page.study.id}-{secrets.token_hex()}", "search": page.exactly, "name": name}
    current_app.extensions["manager"].run(write_download, job)
    if (contents := page.store.fits.pop(job["key"])) is None:
        raise InputError(UNFINISHED)
    return contents.tobytes()


def _attachment(file: IO[bytes], name: str) -> Response:
    name = sanitize_filename(name, "_")
    response = send_file(file, as_attachment=True, download_name=name)
    response.headers["X-File-Name"] = quote(name)  # For assets/download.js.
    return response
