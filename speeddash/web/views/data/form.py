"""The Data view's controls. Each carries what it stands for, and saves its own change."""

import hashlib
import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from dash import MATCH, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from speeddash.storage.store import Store
from speeddash.web.parts import controls, tables
from speeddash.web.parts.components import button, menu
from speeddash.web.parts.wording import CONTROLS
from speeddash.web.state.editing import remove_file, revise
from speeddash.web.state.page import Page
from speeddash.web.views.data.edits import acted, changed, map_edited


class Form:
    """Makes controls for the fields of `Choices`, each named as `choice`.

    With `entries`, a control sets those entries of a mapping. Other keywords go to
    `controls.labelled`.
    """

    def __init__(self, page: Page) -> None:
        self.choices, self.study, self._seen = page.study.choices, page.study.id, page.seen

    def select(
        self,
        choice: str,
        options: Mapping[str, str],
        value: str,
        label: str = "",
        entries: Sequence[str | None] = (),
        **more: Any,
    ) -> Component:
        """One of a list. An option's value is text, or else JSON, as `edits.changed` says."""
        target, around = self._joined("control", choice=choice, entries=entries)
        box = controls.select(label or CONTROLS[choice], target, options, value, **more)
        return html.Div(box, **around)

    def multiple(self, choice: str, options: Collection[str]) -> Component:
        target, around = self._joined("control", choice=choice, entries=())
        chosen = [name for name in getattr(self.choices, choice) if name in options]
        listed = {name: name for name in options}
        return html.Div(controls.multiple(CONTROLS[choice], target, listed, chosen), **around)

    def entry(
        self,
        choice: str,
        value: str,
        placeholder: str,
        label: str = "",
        entries: Sequence[str] = (),
    ) -> Component:
        target, around = self._joined("control", choice=choice, entries=entries)
        box = controls.entry(label or CONTROLS[choice], target, value, placeholder)
        return html.Div(box, **around)

    def groups(self, column: str, levels: Sequence[str]) -> Component:
        """A switch for each level, which sets its examinees aside."""
        target, around = self._joined(
            "control", choice="exclude_groups", entries=[column], levels=levels
        )
        off = self.choices.exclude_groups.get(column, ())
        on = [level for level in levels if level not in off]
        return html.Div(controls.chips(column, target, {v: v for v in levels}, on), **around)

    def key(self, label: str, placeholder: str) -> Component:
        """The box for a typed key, with its button. Only one may be in the page."""
        target, around = self._joined("key")
        box = dcc.Textarea(
            value=self.choices.key,
            placeholder=placeholder,
            # What is typed outlasts a redraw, and a reload after the server was down.
            persistence=self.study,
            persistence_type="session",
        )
        typed = controls.labelled(label, target | {"data": "typed"}, box)
        return html.Div([typed, button("Use this key", target, "primary")], **around)

    def item_map(
        self, rows: list[dict[str, Any]], columns: list[dict[str, Any]], marks_sections: bool
    ) -> Component:
        """marks_sections: whether a section typed for one item holds for those after it."""
        target, around = self._joined("grid", marks_sections=marks_sections)
        grid = tables.grid(rows, columns, False, id=target, getRowId="params.data.item")
        grid.dashGridOptions |= {"singleClickEdit": True, "stopEditingWhenCellsLoseFocus": True}  # type: ignore[attr-defined]
        return html.Div(grid, className="grid", **around)

    def action(self, text: str, kind: str = "", **what: Any) -> Component:
        """A button that will `remove` a file, or do one of the things that `edits.acted` does."""
        target, around = self._joined("action", text=text, **what)
        return html.Div(button(text, target, kind), **around)

    def confirmed(self, text: str, question: str, yes: str, **what: Any) -> Component:
        """An action that asks first."""
        asking = menu(
            text, html.P(question), self.action(yes, "danger", **what), kind="quiet small"
        )
        # With an id of its own, it is not left open for whatever takes its place.
        return html.Div(asking, id=self._joined("asking", **what)[0], className="confirm")

    def _joined(self, kind: str, **meaning: Any) -> tuple[dict[str, str], dict[str, Any]]:
        """The id of a control, and the attributes of the element around it.

        The id follows from the meaning, so that it stays across redraws and holds no user's text.
        """
        name = hashlib.sha256(json.dumps([kind, meaning]).encode()).hexdigest()[:16]
        around = {"id": _id("around", name), "data-meaning": json.dumps([self._seen, meaning])}
        return _id(kind, name), around


def _id(kind: str, name: Any) -> dict[str, Any]:
    return {"data": kind, "name": name}


def register(app: Dash, store: Store) -> None:
    def on(kind: str, event: str, *more: State) -> Any:
        """A callback for each control, so that no edit takes the place of another."""
        return app.callback(
            # With an output beside its input, a redrawn control does not pass for a changed one.
            Output(_id("around", MATCH), f"data-{kind}"),
            Input(_id(kind, MATCH), event),
            State(_id("around", MATCH), "data-meaning"),
            *more,
            prevent_initial_call=True,
        )

    @on("control", "value")
    def choose(value: Any, written: str) -> None:
        seen, meaning = json.loads(written)
        revise(store, seen, lambda choices: changed(choices, value, **meaning))

    @on("key", "n_clicks", State(_id("typed", MATCH), "value"))
    def use_key(_: int, written: str, typed: str | None) -> None:
        revise(store, json.loads(written)[0], lambda choices: replace(choices, key=typed or ""))

    @on("grid", "cellValueChanged")
    def edit_map(cells: list[dict[str, Any]], written: str) -> None:
        seen, meaning = json.loads(written)
        revise(store, seen, lambda choices: map_edited(choices, cells, **meaning))

    @on("action", "n_clicks")
    def act(_: int, written: str) -> None:
        seen, meaning = json.loads(written)
        if "remove" in meaning:
            remove_file(store, seen, meaning["remove"])
        else:
            revise(store, seen, lambda choices: acted(choices, meaning))
