"""How answers become points: the key in use, and the meaning of each code."""

from dash import html
from dash.development.base_component import Component

from speeddash.reading.choices import MEANINGS
from speeddash.reading.preview import spelt
from speeddash.reading.schema import MARKS, OPTION, PARTIAL, UNKNOWN, Code, Schema
from speeddash.web.parts.components import drop_zone, fold, panel
from speeddash.web.parts.wording import CONTROLS
from speeddash.web.views.data.edits import AUTOMATIC
from speeddash.web.views.data.form import Form
from speeddash.web.views.data.listing import MOST_ROWS, listing

CODES = {meaning: meaning.capitalize() for meaning in MEANINGS}
CODES |= {"no answer": "Omitted or not reached", "omitted": "Omitted, even at the end"}
FOUND = {OPTION: "An option", MARKS: "Several marks", PARTIAL: "Partial credit", UNKNOWN: "Unknown"}
CREDIT = {
    AUTOMATIC: "Keep the points",
    "full": "Only full credit is right",
    "any": "Any credit is right",
}
CODES_IN_SIGHT = 8
KEYS_IN_SIGHT = 6


def key(schema: Schema, form: Form) -> Component | None:
    """The key in use with its source, and the ways to give another."""
    if not schema.columns:
        return None
    row = "" if form.choices.key_row is None else str(form.choices.key_row)
    ways = [new_key(form), form.entry("key_row", row, "As found")]
    if schema.key is None:
        return html.Div(fold(f"{CONTROLS['key']}: none is in use", *ways), className="panel")
    lines = [
        html.P([name and html.Strong(f"{name}: "), " ".join(a or "?" for a in answers)])
        for name, answers in list(schema.key.answers.items())[:KEYS_IN_SIGHT]
    ]
    return panel(
        CONTROLS["key"],
        html.Div(lines, className="key-in-use"),
        fold("Change the key", *ways),
        hint=f"In use: {schema.key.source}.",
    )


def new_key(form: Form) -> Component:
    example = "BDCAA CBDAC ...\nWith several forms, a line for each: A: BDCAA ..."
    typed = form.key("Type or paste the right answers, in item order", example)
    zone = drop_zone("Or add the key as a file", "Across or down, CSV or Excel", form.study)
    return html.Div([typed, zone], className="key")


def codes(schema: Schema, form: Form) -> Component | None:
    if not schema.codes:
        return None
    rows = [(spelt(c.token), f"{c.count:,}", _meaning(c, form)) for c in schema.codes[:MOST_ROWS]]
    headings, rest = ("Code", "Cells", "Meaning"), len(schema.codes) - CODES_IN_SIGHT
    unlisted = len(schema.codes) - len(rows)
    more = fold(
        f"{rest:,} more",
        listing(headings, rows[CODES_IN_SIGHT:]),
        html.P(f"And {unlisted:,} other answers.", className="hint") if unlisted else None,
    )
    credit = form.choices.partial if form.choices.partial in CREDIT else AUTOMATIC
    graded = credit != AUTOMATIC or any(item.steps > 1 for item in schema.items)
    return panel(
        CONTROLS["codes"],
        listing(headings, rows[:CODES_IN_SIGHT]),
        more if rest > 0 else None,
        form.select("partial", CREDIT, credit) if graded else None,
        hint="An omitted item scores as wrong. One not reached or not presented does not.",
    )


def _meaning(code: Code, form: Form) -> Component:
    chosen = form.choices.codes.get(code.token)
    found = chosen is None and code.meaning not in CODES
    options = {AUTOMATIC: FOUND.get(code.meaning, code.meaning) if found else "Work it out"} | CODES
    value = AUTOMATIC if found else chosen or code.meaning
    label = f"Meaning of {spelt(code.token)}"
    return form.select("codes", options, value, label, [code.token], bare=True)
