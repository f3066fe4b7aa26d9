"""How the times are read: their unit, and the totals that follow from it."""

import json

from dash import html
from dash.development.base_component import Component

from speeddash.reading.choices import UNITS
from speeddash.reading.schema import Clock, Schema
from speeddash.web.parts.components import panel
from speeddash.web.parts.controls import toolbar
from speeddash.web.views.data.edits import AUTOMATIC
from speeddash.web.views.data.form import Form

UNIT_NAMES = {AUTOMATIC: "Work it out"} | {unit: unit.capitalize() for unit in UNITS}
KINDS = {"false": "The time on each item", "true": "Readings of a running clock"}


def times(schema: Schema, form: Form) -> Component | None:
    parts = []
    if clock := schema.item_times:
        kind = form.select("running_clock", KINDS, json.dumps(clock.running))
        parts.append(_clock("Item times", clock, _unit("item_time_unit", clock, form), kind))
    if clock := schema.time_used:
        parts.append(_clock("Time used", clock, _unit("time_used_unit", clock, form)))
    hint = "If the totals are not those of this test, change the unit."
    return panel("Times", html.Div(parts, className="data-pair"), hint=hint) if parts else None


def _unit(choice: str, clock: Clock, form: Form) -> Component:
    return form.select(choice, UNIT_NAMES, clock.unit or AUTOMATIC, hint=clock.reason)


def _clock(title: str, clock: Clock, *controls: Component) -> Component:
    sentences = []
    if clock.minutes:
        least, median, most = (f"{m:,.{0 if m >= 10 else 1}f}" for m in clock.minutes)
        sentences.append(f"Totals run from {least} to {most} minutes, with a median of {median}.")
    if aside := [f"{count:,} {why}" for why, count in clock.set_aside.items() if count]:
        sentences.append(f"Taken as unknown: {'; '.join(aside)}.")
    source = html.P([html.Strong(title), f" from {clock.source}"])
    return html.Div([source, html.P(" ".join(sentences)), toolbar(*controls)], className="clock")
