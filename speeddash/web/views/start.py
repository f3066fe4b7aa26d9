"""Where do I begin? With a file, an example, or a saved study."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html
from dash.development.base_component import Component

from speeddash.examples import EXAMPLES, Example
from speeddash.storage.store import Store
from speeddash.storage.study import MAX_NAME, Damaged, Study
from speeddash.web.parts.components import button, drop_zone, marked, menu, uploads_to
from speeddash.web.state.address import Address
from speeddash.web.state.editing import editing
from speeddash.web.state.page import navigate

QUIET = "quiet small"


def render(store: Store) -> list[Component]:
    template = html.A("Download a template", href="download/template.csv", download="")
    words = [
        html.H1("Is the time limit fair?"),
        html.P(
            "Add the responses from a test, and see who ran out of time, where, and what it did "
            "to items and scores. Examinees who guessed count too, not only those who left blanks.",
            className="intro",
        ),
        html.P(["Your files stay on this server. No file yet? ", template], className="muted"),
    ]
    zone = drop_zone(
        "Drop response files here, or choose them",
        "CSV, Excel, SPSS and more, as exported. Add any answer key, item map or file of times.",
    )
    examples = html.Div([_example(example) for example in EXAMPLES.values()], className="examples")
    return [
        html.Section([html.Div(words, className="stack"), zone], className="hero"),
        html.Section([html.H2("Or open an example"), examples], className="stack"),
        _saved(store.listing()),
    ]


def register(app: Dash, store: Store) -> None:
    @app.callback(Input({"example": ALL}, "n_clicks"), prevent_initial_call=True)
    def open_example(_: list[int | None]) -> None:
        if key := _used("example"):
            navigate(Address({"study": [store.open_example(key).id]}))

    boxes = Input({"rename": ALL}, "n_submit"), State({"rename": ALL}, "value")

    @app.callback(*boxes, prevent_initial_call=True)
    def rename(_: list[int | None], names: list[str | None]) -> None:
        if id := _used("rename"):
            ids = [box["id"]["rename"] for box in ctx.states_list[0]]
            with editing():
                store.rename(id, names[ids.index(id)] or "")

    @app.callback(Input({"delete": ALL}, "n_clicks"), prevent_initial_call=True)
    def delete(_: list[int | None]) -> None:
        if id := _used("delete"):
            with editing():
                store.delete(id)

    app.clientside_callback(
        ClientsideFunction("start", "search"),
        Output({"saved": ALL}, "hidden"),
        Output("no-match", "hidden"),
        Input("study-search", "value"),
        State({"saved": ALL}, "data-words"),
    )


def _used(kind: str) -> str | None:
    """What the control that was used stands for. Drawing the controls calls their callback too."""
    used = len(ctx.triggered) == 1 and ctx.triggered[0]["value"]
    return ctx.triggered_id[kind] if used else None


def _example(example: Example) -> Component:
    parts = [
        html.Strong(example.title),
        html.Span(example.description, className="hint"),
        html.Span("Simulated data", className="badge"),
    ]
    return html.Button(parts, id={"example": example.key}, className="example panel")


def _saved(studies: list[Study | Damaged]) -> Component:
    importing = html.Button(
        marked("upload", "Import a study"), className="button", **uploads_to("")
    )
    if not studies:
        nothing = "None yet. Every study that you add is saved here."
        return _section([importing], html.P(nothing, className="panel muted"))
    search = dcc.Input(id="study-search", type="search", placeholder="Search by name or file")
    rows = [_study(one) if isinstance(one, Study) else _damaged(one) for one in studies]
    no_match = html.Li("No study matches.", id="no-match", className="muted", hidden=True)
    tools = [html.Label([html.Span("Search the studies", className="unseen"), search]), importing]
    return _section(tools, html.Ul([*rows, no_match], className="studies panel"))


def _section(tools: list[Component], body: Component) -> Component:
    head = [html.H2("Saved studies"), html.Div(tools, className="row")]
    return html.Section([html.Div(head, className="row spread"), body], className="stack")


def _study(study: Study) -> Component:
    facts = [
        "Simulated example" if study.example else None,
        f"{study.examinees:,} examinees" if study.examinees else None,
        f"{study.items:,} items" if study.items else None,
        f"added {datetime.fromtimestamp(study.created):%d %b %Y, %H:%M}",
    ]
    about = [html.Strong(study.name), html.Span(" · ".join(filter(None, facts)), className="hint")]
    box = dcc.Input(study.name, id={"rename": study.id}, maxLength=MAX_NAME)
    saved: dict[str, Any] = {"data-study": study.id, "data-name": study.name}
    renaming = html.Label(
        [html.Span("New name", className="label"), box], className="field", **saved
    )
    hint = html.Span("Enter saves, Esc cancels.", className="hint")
    parts = [
        html.A(about, href=f"?study={study.id}"),
        html.Span("Cannot be read yet", className="badge") if study.unreadable else None,
        menu("Rename", renaming, hint, kind=QUIET),
        html.A("Export", href=f"export/{study.id}", download="", className=f"button {QUIET}"),
    ]
    return _row(study, study.name, parts)


def _damaged(study: Damaged) -> Component:
    name = ", ".join(study.files) or "A study with no files"
    about = html.Div([html.Strong(name), html.Span(study.problem, className="hint")])
    return _row(study, name, [about, html.Span("Cannot be opened", className="badge")])


def _row(study: Study | Damaged, name: str, parts: Sequence[Component | None]) -> Component:
    warning = html.P(f"Delete “{name}” with its files and fits? This cannot be undone.")
    confirm = button("Delete for good", {"delete": study.id}, "danger")
    words: dict[str, Any] = {"data-words": " ".join((name, *study.files))}
    delete = menu("Delete", warning, confirm, kind=QUIET)
    return html.Li([*parts, delete], id={"saved": study.id}, **words)
