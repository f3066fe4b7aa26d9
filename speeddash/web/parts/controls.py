"""Dash's own controls, each with its label.

A control's `target` is either a parameter of the address, which assets/parameters.js then keeps
in step with it, or a dict: the id under which a callback of the view's own reads its `value`.
"""

import json
import math
from collections.abc import Collection, Mapping
from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from speeddash.web.state.address import Change

Target = str | dict[str, Any]
Options = Mapping[str, Any]
"""Each value with the text, or the components, that stand for it."""

SEARCHABLE_FROM = 12
"""A list of this many options has a search box."""


def register(app: Dash) -> None:
    control, around = _ids(MATCH, MATCH)
    app.clientside_callback(
        ClientsideFunction("parameters", "write"),
        # With an output beside its input, Dash does not take a redrawn control for a changed one.
        Output(around, "data-written"),
        Input(control, "value"),
        State(around, "data-rule"),
        prevent_initial_call=True,
    )


def select(label: str, target: Target, options: Options, value: str, **more: Any) -> Component:
    """One of a list. `more` is as for `labelled`, here and in the other controls."""
    searchable = len(options) >= SEARCHABLE_FROM
    box = dcc.Dropdown(_listed(options), value, clearable=False, searchable=searchable)
    return labelled(label, target, box, **more)


def multiple(
    label: str, target: Target, options: Options, chosen: Collection[str], **more: Any
) -> Component:
    """Any number from a long list."""
    box = dcc.Dropdown(_listed(options), list(chosen), multi=True, placeholder="None")
    return labelled(label, target, box, **more)


def segments(label: str, target: Target, options: Options, value: str, **more: Any) -> Component:
    """One of a few, all in sight."""
    row = dcc.RadioItems(_listed(options), value, className="segments")
    return labelled(label, target, row, **more)


def chips(
    label: str, target: Target, options: Options, chosen: Collection[str], **more: Any
) -> Component:
    """Any number of a few, all in sight."""
    row = dcc.Checklist(_listed(options), list(chosen), className="chips")
    return labelled(label, target, row, **more)


def entry(label: str, target: Target, value: str, placeholder: str = "", **more: Any) -> Component:
    """A line of text, taken on Enter or on leaving the box."""
    box = dcc.Input(value, debounce=True, placeholder=placeholder)
    return labelled(label, target, box, **more)


def number(
    label: str,
    target: Target,
    value: float | None,
    low: float | None = None,
    high: float | None = None,
    whole: bool = False,
    **more: Any,
) -> Component:
    """A number. One that is out of range is refused, and the box shows `value` again."""
    text = "" if value is None or math.isnan(value) else f"{value:.10g}"
    # As text, since Dash's box for numbers reports a wrong entry just as it does an empty one.
    box = dcc.Input(text, debounce=True, inputMode="numeric" if whole else None, className="number")
    return labelled(label, target, box, accepts={"low": low, "high": high, "whole": whole}, **more)


def slider(
    label: str,
    target: Target,
    value: float,
    low: float,
    high: float,
    step: float = 1,
    unit: str = "",
    **more: Any,
) -> Component:
    """A number from a range, taken when the handle is let go."""
    marks: Any = {end: f"{end:g}" for end in (low, high)}
    bar = dcc.Slider(low, high, step, marks, value, allow_direct_input=False)
    return labelled(label, target, bar, unit=f"{value:g} {unit}", **more)


def labelled(
    label: str,
    target: Target,
    control: Any,
    *,
    hint: str = "",
    unit: str = "",
    bare: bool = False,
    resets: Collection[str] = (),
    sets: Mapping[str, Change] | None = None,
    inverted: Collection[str] = (),
    accepts: Mapping[str, Any] | None = None,
    at: str = "",
) -> Component:
    """A control under its label, joined to its target.

    Args:
        label: What the control is called, for the eye and for a screen reader.
        target: A parameter of the address, or the control's id.
        control: Any of Dash's components that has a `value`.
        hint: A line beneath the control.
        unit: Words after the control.
        bare: Whether to leave the label to screen readers, as in a table or a sentence.
        resets: The parameters that a change removes from the address.
        sets: The other parameters that a change gives a value.
        inverted: All of a checklist's values, if the parameter lists those that are off.
        accepts: For a number, its `low` and `high` ends and whether it is `whole`.
        at: Tells two controls of one parameter apart.
    """
    also = dict.fromkeys(resets) | dict(sets or {})
    rule = {"label": label, "value": control.value, "also": also}
    rule |= {"inverted": list(inverted), "accepts": accepts}
    attributes: dict[str, Any] = {"aria-label": label, "data-rule": json.dumps(rule)}
    if isinstance(target, str):
        target, attributes["id"] = _ids(target, at)
    control.id = target
    parts = [
        None if bare else html.Span(label, className="label"),
        html.Div([control, html.Span(unit, className="unit") if unit else None], className="row"),
        html.Span(hint, className="hint") if hint else None,
    ]
    return html.Div(parts, className="field", role="group", **attributes)


def field(label: str, content: Component | list[Any], hint: str = "") -> Component:
    """Anything else under a label, such as several bare controls."""
    parts = [html.Span(label, className="label"), html.Div(content, className="row")]
    return html.Div([*parts, hint and html.Span(hint, className="hint")], className="field")


def toolbar(*controls: Component | None) -> Component:
    return html.Div(list(controls), className="toolbar")


def goes(**changes: Change) -> dict[str, Any]:
    """The attribute that makes a click on any element change the address."""
    return {"data-go": json.dumps(changes)}


def go(text: str, kind: str = "", **changes: Change) -> Component:
    return html.Button(text, className=f"button {kind}", **goes(**changes))


def _ids(parameter: Any, at: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of a parameter's control and of the field around it."""
    both = {"parameter": parameter, "at": at}
    return both | {"part": "control"}, both | {"part": "field"}


def _listed(options: Options) -> Any:
    """As a list, since a browser would sort the keys of a mapping that look like numbers."""
    return [{"value": value, "label": label} for value, label in options.items()]
