"""The Data view's controls, and how a change to one becomes a change to the study's choices."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, State, ctx, dcc, set_props
from dash.development.base_component import Component

from speeddash.errors import InputError
from speeddash.reading import Choices
from speeddash.storage.store import Store
from speeddash.storage.study import Study
from speeddash.web.parts.components import button, notice
from speeddash.web.parts.controls import Entry, Select, Toggles
from speeddash.web.state.page import redraw

AUTOMATIC = "automatic"


class Form:
    """Makes controls, and remembers what each stands for. Ids hold no text of the user's."""

    def __init__(self, study: Study) -> None:
        self.choices = study.choices
        self._drawn: dict[str, Any] = {"study": study.id, "revision": study.revision}
        self._drawn |= {"controls": {}, "actions": []}

    def select(
        self, label: str, choice: str, options: Mapping[str, str], value: str, entry: Any = None
    ) -> Component:
        """Sets the field `choice` of `Choices`, or its one `entry`."""
        identity = self._control(choice, entry, value)
        return Select(id=identity, label=label, options=list(options.items()), value=value)

    def entry(
        self, label: str, choice: str, value: str, placeholder: str = "", entry: Any = None
    ) -> Component:
        identity = self._control(choice, entry, value)
        return Entry(id=identity, label=label, value=value, placeholder=placeholder)

    def toggles(
        self, label: str, choice: str, options: list[str], value: list[str], **more: Any
    ) -> Component:
        identity = self._control(choice, more.pop("entry", None), value)
        pairs = [(option, option) for option in options]
        return Toggles(id=identity, label=label, options=pairs, value=value, **more)

    def action(self, text: str, kind: str = "", **what: Any) -> Component:
        """A button for one of: `changes` to the choices, other `choices`, a file to `remove`."""
        self._drawn["actions"].append(what)
        return button(text, {"data-action": len(self._drawn["actions"]) - 1}, kind)

    def memory(self) -> Component:
        """Call this last, and put it in the page."""
        return dcc.Store(id={"data-drawn": 0}, data=self._drawn)

    def _control(self, choice: str, entry: Any, value: Any) -> dict[str, str]:
        controls = self._drawn["controls"]
        name = f"{choice}-{sum(control[0] == choice for control in controls.values())}"
        controls[name] = [choice, entry, value]
        return {"data-choice": name}


def register(app: Dash, store: Store) -> None:
    drawn = State({"data-drawn": ALL}, "data")

    def save(shown: dict[str, Any], change: Callable[[Choices], Choices]) -> None:
        choices = store.study(shown["study"]).choices
        store.choose(shown["study"], change(choices), shown["revision"])

    @app.callback(Input({"data-choice": ALL}, "value"), drawn, prevent_initial_call=True)
    def choose(_: list[Any], memory: list[dict[str, Any]]) -> None:
        # Drawing the controls calls this too, so only a value other than the one drawn counts.
        if len(ctx.triggered) != 1 or not ctx.triggered_id or not memory:
            return
        choice, entry, before = memory[0]["controls"][ctx.triggered_id["data-choice"]]
        if (value := ctx.triggered[0]["value"]) != before:
            _try(lambda: save(memory[0], lambda old: changed(old, choice, entry, value)))

    @app.callback(
        Input({"data-action": ALL}, "n_clicks"),
        State({"data-key": ALL}, "value"),
        drawn,
        prevent_initial_call=True,
    )
    def act(_: list[Any], typed: list[str], memory: list[dict[str, Any]]) -> None:
        if len(ctx.triggered) != 1 or not ctx.triggered[0]["value"] or not memory:
            return
        shown = memory[0]
        match shown["actions"][ctx.triggered_id["data-action"]]:
            case {"remove": name}:
                _try(lambda: store.remove_file(shown["study"], name))
            case {"choices": saved}:
                _try(lambda: save(shown, lambda _: Choices.from_json(saved)))
            case {"changes": changes}:
                _try(lambda: save(shown, lambda old: old.updated(changes)))
            case {"typed": True}:
                _try(lambda: save(shown, lambda old: replace(old, key=typed[0] or "")))


def _try(change: Callable[[], Any]) -> None:
    try:
        change()
        set_props("message", {"children": None})
    except InputError as error:
        set_props("message", {"children": notice(str(error), "error")})
    redraw()


def changed(choices: Choices, choice: str, entry: Any, value: Any) -> Choices:
    """The choices after one control has been set to `value`."""
    if choice == "items":
        return replace(choices, items=tuple(value if end is None else end for end in entry))
    unset = value in (AUTOMATIC, "", [])
    if not unset:
        value = _parsed(choice, value)
    if entry is not None:
        others = {name: held for name, held in getattr(choices, choice).items() if name != entry}
        value = others if unset else others | {entry: value}
    elif unset:
        value = getattr(Choices(), choice)
    return replace(choices, **{choice: value})


def _parsed(choice: str, value: Any) -> Any:
    if isinstance(value, list):
        return tuple(value)
    if choice in ("exclude_items", "exclude_ids", "orders"):
        return tuple(filter(None, map(str.strip, re.split(r"[,;\t]", value))))
    if choice in ("header", "key_row", "options"):
        if not value.isdecimal():
            raise InputError(f"'{value}' is not a row number. Type a whole number, such as 3.")
        return int(value)
    return value == "number" if choice == "sort_items" else value
