"""How the files were read, and every choice in force, each with a way to take it back."""

from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from speeddash.reading import Choices
from speeddash.responses import Responses
from speeddash.web.parts.components import panel
from speeddash.web.parts.wording import CONTROLS, for_the_page
from speeddash.web.views.data.form import Form
from speeddash.web.views.data.listing import listing

LONGEST = 90


def account(data: Responses | None, form: Form) -> Component | None:
    notes = [note.text for note in (data.notes if data else ()) if not note.warning]
    made = {name: v for name, v in vars(form.choices).items() if v != getattr(Choices(), name)}
    if not (notes or made):
        return None
    said = html.Ul([html.Li(for_the_page(text)) for text in notes], className="assumed")
    rows = [
        (CONTROLS[name], _short(_in_words(value)), form.action("Undo", "quiet small", undo=[name]))
        for name, value in made.items()
    ]
    question = "Undo every choice in this list, and read the files as they came?"
    undo = form.confirmed("Undo all my choices", question, "Undo them all", undo=list(CONTROLS))
    own = [listing(("Your choice", "Set to", ""), rows), undo] if made else []
    return panel("How it was read", said, *own)


def _in_words(value: Any) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{name or '(blank)'}: {_in_words(own)}" for name, own in value.items())
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return ", ".join(value) if isinstance(value, tuple) else str(value)


def _short(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[: LONGEST - 1]}…"
