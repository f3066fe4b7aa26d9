"""The files that the page offers. Each takes the page's address, so it holds what is on show."""

from dataclasses import replace
from io import BytesIO

from dash import Dash
from flask import Response, request, send_file

from speeddash.errors import InputError
from speeddash.findings.views import VIEWS
from speeddash.reading.template import template_csv
from speeddash.report.html import report_html
from speeddash.report.tables import csv_archive, csv_bytes
from speeddash.report.workbook import workbook
from speeddash.storage.store import Store
from speeddash.web.state.page import Page, open_page


def register(app: Dash, store: Store) -> None:
    @app.server.get("/download/template.csv")
    def template() -> Response:
        return _attachment(template_csv().encode(), "speeddash template.csv")

    @app.server.get("/download/<name>")
    def download(name: str) -> Response:
        try:
            page = open_page(store, request.query_string.decode(errors="replace"))
            return _attachment(_contents(page, name), f"{page.study.name} - {name}")
        except InputError as error:
            return Response(str(error), 404, mimetype="text/plain")


def _contents(page: Page, name: str) -> bytes:
    review, display = page.review, replace(page.display, examinee=None)
    match name:
        case "report.html":
            return report_html(review, display, page.study.name).encode()
        case "tables.xlsx":
            return workbook(review, display)
        case "tables.zip":
            return csv_archive(review, display)
    for finding in page.findings if page.view in VIEWS else ():
        if name == f"{finding.key}.csv":
            return csv_bytes(finding.table)
    raise InputError("There is no such download. Go back to the page and choose it again.")


def _attachment(contents: bytes, name: str) -> Response:
    return send_file(BytesIO(contents), as_attachment=True, download_name=name)
