"""The settings that most studies leave alone. The model says which of them it uses."""

from dash import html
from dash.development.base_component import Component

from speeddash.conditions.passages import propose_passages
from speeddash.methods.method import Setting
from speeddash.methods.registry import METHODS
from speeddash.web.parts.controls import chips, entry, field, go, number, select
from speeddash.web.parts.minutes import minutes
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import own_value
from speeddash.web.state.typed import options_text, passage_ranges


def further_settings(page: Page) -> list[Component | None]:
    method = METHODS[page.usual.model]
    unused = f"The {method.label} model does not use them."
    return [
        *minutes(page, "bar"),
        *(_own(page, setting) for setting in method.own),
        _options(page) if "options" in method.uses else field("Answer options", [], unused),
        _passages(page) if "passages" in method.uses else field("Passages", [], unused),
    ]


def _own(page: Page, setting: Setting) -> Component:
    value = own_value(page.address, page.usual, setting)
    label, flag, hint = setting.label, setting.flag, setting.help
    if isinstance(value, tuple):
        return chips(label, flag, setting.choices, value, hint=hint)
    if isinstance(value, str):
        return select(label, flag, setting.choices, value, hint=hint)
    whole = isinstance(setting.default, int)
    return number(label, flag, value, setting.above + whole, whole=whole, hint=hint)


def _options(page: Page) -> Component:
    text = _typed(page, "options", options_text(page.usual.options))
    hint = "They set the chance of a lucky guess. One number, or one for each item; 0 is written."
    return entry("Answer options", "options", text, "As read from the file", hint=hint)


def _passages(page: Page) -> Component:
    text = _typed(page, "passages", passage_ranges(page.usual.passages))
    marked = (page.data.items["passage"] >= 0).any()
    empty = "As in the item map" if marked else "Such as 1-8, 9-16"
    parts = [entry("Passages", "passages", text, empty, hint="Items that share a text, by number.")]
    proposed = "" if marked else passage_ranges(propose_passages(page.data.item_names))
    if proposed not in ("", text):
        parts.append(go(f"Mark {proposed}, as the item names suggest", "small", passages=proposed))
    return html.Div(parts, className="advice")


def _typed(page: Page, name: str, usual: str) -> str:
    """Text that cannot be read stops the review, and stays in its box to be mended."""
    return page.address.get(name) if name in page.address else usual
