"""The study's files: what each is for, how its text is read, and where its table starts."""

from dash import html
from dash.development.base_component import Component

from speeddash.reading.choices import FILE_ROLES
from speeddash.reading.schema import FileUse, Schema
from speeddash.web.parts.components import drop_zone, fold, panel
from speeddash.web.parts.controls import toolbar
from speeddash.web.state.page import Page
from speeddash.web.views.data.edits import AUTOMATIC
from speeddash.web.views.data.form import Form

ROLES = {role: role.capitalize() for role in FILE_ROLES}
ROLES |= {"key": "Answer key", "times": "Item times", "ignore": "Not used"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
}


def files(page: Page, schema: Schema, form: Form) -> Component:
    header = "" if form.choices.header is None else str(form.choices.header)
    return panel(
        "Files",
        html.Ul(
            [_upload(name, page, schema, form) for name in page.study.files], className="files"
        ),
        drop_zone(
            "Add a file", "A key, an item map, times, more examinees or a mended copy", form.study
        ),
        fold("If the column names are wrong", form.entry("header", header, "As found; 0 for none")),
    )


def _upload(name: str, page: Page, schema: Schema, form: Form) -> Component:
    """An uploaded file, with each of its sheets or each file in it."""
    uses = [use for use in schema.files if use.upload == name]
    question = f"Remove “{name}” from this study?"
    remove = form.confirmed("Remove", question, "Remove the file", remove=name)
    head = html.Div([html.Strong(name), remove if len(page.study.files) > 1 else None])
    roles = [_role(use, form) for use in uses if len(schema.files) > 1]
    return html.Li([head, toolbar(*roles, _encoding(name, uses, form))])


def _role(use: FileUse, form: Form) -> Component:
    label = "Role" if use.name == use.upload else f"Role of {use.name}"
    options = {AUTOMATIC: "Work it out"} | ROLES
    return form.select("file_roles", options, use.role, label, [use.name], hint=use.reason)


def _encoding(name: str, uses: list[FileUse], form: Form) -> Component | None:
    """For a file of text, and for one that could not be read, perhaps for its encoding."""
    found = next((use.encoding for use in uses if use.encoding), None)
    chosen = form.choices.encodings.get(name, form.choices.encoding)
    if not (found or chosen) and any(use.role != "ignore" for use in uses):
        return None
    value = chosen or AUTOMATIC
    detected = f"Detected: {ENCODINGS.get(found, found)}" if found and not chosen else "Detect it"
    options = {AUTOMATIC: detected} | ENCODINGS
    return form.select("encodings", {value: value} | options, value, entries=[name])
