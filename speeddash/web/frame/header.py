"""The top of the page: the study, its views, and what can be taken away."""

from dash import html
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.findings.views import VIEWS
from speeddash.storage.store import STAGES
from speeddash.web.parts.components import marked, menu, named
from speeddash.web.parts.controls import goes
from speeddash.web.state.page import Page
from speeddash.web.views.answer import tabs

FILES = {
    "slides.pptx": ("Slides", "The deck for PowerPoint, with text that you can edit."),
    "summary.docx": ("Summary", "A few pages in Word, for a technical manual."),
    "report.html": ("Report", "Findings and charts in one file, without ids. Prints to PDF."),
    "tables.xlsx": ("Excel workbook", "Every table, with each examinee's results."),
    "tables.zip": ("CSV files", "The same tables, zipped."),
}
"""What the menu says of each of `report.downloads.DOWNLOADS`."""


def header(page: Page, readable: bool, presentable: bool) -> list[Component | None]:
    """A study that is not `readable` has only its Data view."""
    name = html.H1(page.study.name, title=page.study.name)
    views = ["data", *(tabs(page) if readable else ())]
    present = html.Button(
        marked("play", "Present"),
        id="present",
        className="button primary",
        disabled=not (readable and presentable),
        **goes(slide=1),
    )
    return [
        name,
        html.Span("Simulated", className="badge") if page.study.example else None,
        html.Nav([_tab(page, view) for view in views], **named("Views")),
        menu(marked("download", "Download"), *_downloads(page, readable)),
        present,
    ]


def view_title(view: str) -> str:
    return VIEWS[view].title if view in VIEWS else "Data"


def _tab(page: Page, view: str) -> Component:
    state = goes(view=view)
    state["aria-current"] = "page" if view == page.view else "false"
    return html.A(view_title(view), href=page.address.changed(view=view).search, **state)


def _downloads(page: Page, readable: bool) -> list[Component]:
    hint = "Responses, reading and settings, for a colleague."
    study = _link(f"export/{page.study.id}{page.exactly}", "The study", hint)
    if not (readable and _complete(page)):
        hint = "The report and the tables follow once the Verdict view has its answer."
        return [html.P(hint, className="hint"), study]
    files = [_link(page.download(name), *words) for name, words in FILES.items()]
    return [*files, study]


def _complete(page: Page) -> bool:
    try:
        return page.fitted.stages == STAGES
    except InputError:
        return False


def _link(href: str, title: str, hint: str) -> Component:
    return html.A([html.Strong(title), html.Span(hint, className="hint")], href=href, download="")
