"""The top of the page: the study, its views, and what can be taken away."""

from dash import html
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.findings.views import VIEWS
from speeddash.web.parts.components import marked, menu, named
from speeddash.web.parts.controls import goes
from speeddash.web.state.page import Page
from speeddash.web.views import answer

TITLES = {"data": "Data"} | {key: view.title for key, view in VIEWS.items()}
DOWNLOADS = {
    "report.html": ("Report", "Findings and charts in one file, without ids. Prints to PDF."),
    "tables.xlsx": ("Excel workbook", "Every table, with each examinee's results."),
    "tables.zip": ("CSV files", "The same tables, zipped."),
}


def header(page: Page, presentable: bool) -> list[Component | None]:
    name = html.H1(page.study.name, title=page.study.name)
    tabs = html.Nav([_tab(page, view) for view in ("data", *answer.tabs(page))], **named("Views"))
    present = html.Button(
        marked("play", "Present"),
        id="present",
        className="button primary",
        disabled=not presentable,
        **goes(slide=1),
    )
    simulated = html.Span("Simulated", className="badge") if page.study.example else None
    return [name, simulated, tabs, menu(marked("download", "Download"), *_downloads(page)), present]


def _tab(page: Page, view: str) -> Component:
    state = goes(view=view)
    state["aria-current"] = "page" if view == page.view else "false"
    return html.A(TITLES[view], href=page.address.changed(view=view).search, **state)


def _downloads(page: Page) -> list[Component]:
    study = _link(
        f"export/{page.study.id}", "The study", "Responses and reading choices, for a colleague."
    )
    if not _complete(page):
        hint = "The report and the tables follow once the Verdict view has its answer."
        return [html.P(hint, className="hint"), study]
    return [*(_link(page.download(name), *words) for name, words in DOWNLOADS.items()), study]


def _complete(page: Page) -> bool:
    try:
        return page.review.has_intervals
    except InputError:
        return False


def _link(href: str, title: str, hint: str) -> Component:
    return html.A([html.Strong(title), html.Span(hint, className="hint")], href=href, download="")
