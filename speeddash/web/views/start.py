"""Where do I begin? With a file, an example, or a saved study."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from dash import ALL, Dash, Input, ctx, html, set_props
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.examples import EXAMPLES, Example
from speeddash.storage.store import Store
from speeddash.storage.study import MAX_NAME, Study
from speeddash.web.parts.components import button, drop_zone, marked, menu, notice, uploads_to
from speeddash.web.parts.controls import Entry, field
from speeddash.web.state.address import Address
from speeddash.web.state.page import navigate, redraw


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
        "CSV, Excel, SPSS, SAS or Stata. Add the answer key, or one file per time limit.",
    )
    examples = html.Div([_example(example) for example in EXAMPLES.values()], className="examples")
    return [
        html.Section([html.Div(words, className="stack"), zone], className="hero"),
        html.Section([html.H2("Or open an example"), examples], className="stack"),
        _saved(store.studies()),
    ]


def register(app: Dash, store: Store) -> None:
    @app.callback(Input({"example": ALL}, "n_clicks"), prevent_initial_call=True)
    def open_example(clicks: list[int | None]) -> None:
        if any(clicks) and ctx.triggered_id:
            with _reported():
                study = store.open_example(ctx.triggered_id["example"])
                navigate(Address({"study": [study.id]}))

    @app.callback(Input({"rename": ALL}, "value"), prevent_initial_call=True)
    def rename(_: list[str | None]) -> None:
        # Boxes are drawn with a `text` and no value, so only typing counts.
        for change in ctx.triggered:
            if change["value"] is not None:
                with _reported():
                    store.rename(
                        ctx.triggered_prop_ids[change["prop_id"]]["rename"], change["value"]
                    )
                redraw()

    @app.callback(Input({"delete": ALL}, "n_clicks"), prevent_initial_call=True)
    def delete(_: list[int | None]) -> None:
        if len(ctx.triggered) == 1 and ctx.triggered[0]["value"]:
            with _reported():
                store.delete(ctx.triggered_id["delete"])
            redraw()


@contextmanager
def _reported() -> Iterator[None]:
    set_props("message", {"children": None})
    try:
        yield
    except InputError as error:
        set_props("message", {"children": notice(str(error), "error")})
        redraw()


def _example(example: Example) -> Component:
    parts = [
        html.Strong(example.title),
        html.Span(example.description, className="hint"),
        html.Span("Simulated data", className="badge"),
    ]
    return html.Button(parts, id={"example": example.key}, className="example panel")


def _saved(studies: list[Study]) -> Component:
    importing = html.Button(
        marked("upload", "Import a study"), className="button", **uploads_to("")
    )
    head = html.Div([html.H2("Saved studies"), importing], className="row spread")
    nothing = html.P("None yet. Every study that you add is saved here.", className="panel muted")
    rows = html.Ul([_study(study) for study in studies], className="studies panel")
    return html.Section([head, rows if studies else nothing], className="stack")


def _study(study: Study) -> Component:
    facts = [
        "Simulated example" if study.example else None,
        f"{study.examinees:,} examinees · {study.items} items" if study.examinees else None,
        f"added {datetime.fromtimestamp(study.created):%d %b %Y, %H:%M}",
    ]
    link = Address.parse(study.query).changed(study=study.id).search
    about = [html.Strong(study.name), html.Span(" · ".join(filter(None, facts)), className="hint")]
    box = Entry(id={"rename": study.id}, label="New name", text=study.name, maxLength=MAX_NAME)
    warning = html.P(f"Delete “{study.name}” with its files and fits? This cannot be undone.")
    quiet = "quiet small"
    actions = [
        menu("Rename", field("New name", box, "Press Enter to save."), kind=quiet),
        html.A("Export", href=f"export/{study.id}", download="", className=f"button {quiet}"),
        menu(
            "Delete", warning, button("Delete for good", {"delete": study.id}, "danger"), kind=quiet
        ),
    ]
    return html.Li([html.A(about, href=link), *actions], id=f"study-{study.id}")
