"""Controls. One that has a `name` writes it to the address itself, and needs no callback."""

import json
from collections.abc import Collection, Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from speeddash.web.state.address import Change


class Native(Component):
    """A native control, drawn by the function of the same name in assets/controls.js.

    With an `id` instead of a `name`, its `value` is an ordinary callback input.
    """

    _namespace = "speeddash"

    def __init__(self, **props: Any) -> None:
        self._type = type(self).__name__
        self._prop_names = list(props)
        self._valid_wildcard_attributes = []
        super().__init__(**props)


class Select(Native):
    """`options` are [value, text] pairs, and `label` is the accessible name."""


class Entry(Native):
    """A box for text or a number (`type`), taken on Enter or on leaving it."""


class Slider(Native):
    """A range from `min` to `max` that shows its value and `unit`."""


class Toggles(Native):
    """A button for each of `options`. Where `value` is a list, several can be on."""


def field(label: str, control: Component | list[Any], hint: str = "") -> Component:
    """A control under its label. The control still needs an accessible name of its own."""
    parts = [html.Span(label, className="label"), html.Div(control, className="row")]
    return html.Div([*parts, hint and html.Span(hint, className="hint")], className="field")


def toolbar(*controls: Component | None) -> Component:
    return html.Div(list(controls), className="toolbar")


def select(
    label: str, name: str, options: Mapping[str, str], value: str, hint: str = ""
) -> Component:
    control = Select(label=label, name=name, options=list(options.items()), value=value)
    return field(label, control, hint)


def segments(
    label: str, name: str, options: Mapping[str, str], value: str, hint: str = ""
) -> Component:
    control = Toggles(label=label, name=name, options=list(options.items()), value=value)
    return field(label, control, hint)


def chips(
    label: str, name: str, options: Mapping[str, str], chosen: Collection[str], hint: str = ""
) -> Component:
    control = Toggles(label=label, name=name, options=list(options.items()), value=list(chosen))
    return field(label, control, hint)


def number(
    label: str,
    name: str,
    value: float | None,
    unit: str = "",
    low: float | None = None,
    high: float | None = None,
    step: float | str = "any",
    hint: str = "",
) -> Component:
    limits = {"min": low, "max": high, "step": step}
    box = Entry(label=label, name=name, value=value, type="number", **limits)
    return field(label, [box, unit], hint)


def slider(
    label: str, name: str, value: float, low: float, high: float, step: float = 1, unit: str = ""
) -> Component:
    control = Slider(label=label, name=name, value=value, min=low, max=high, step=step, unit=unit)
    return field(label, control)


def goes(**changes: Change) -> dict[str, Any]:
    """The attribute that makes a click on any element change the address."""
    return {"data-go": json.dumps(changes)}


def go(text: str, kind: str = "", **changes: Change) -> Component:
    return html.Button(text, className=f"button {kind}", **goes(**changes))
