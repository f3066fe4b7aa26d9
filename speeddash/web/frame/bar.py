"""The bar beside every view: the section, the groups, the model, and the further settings."""

from dash import html
from dash.development.base_component import Component

from speeddash.conditions.groups import Groups
from speeddash.conditions.minutes import with_units
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.methods.registry import METHODS
from speeddash.web.frame.further import further_settings
from speeddash.web.parts.components import fold, swatch
from speeddash.web.parts.controls import chips, field, go, multiple, select
from speeddash.web.state.limits import groups_of
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import advice

MOST_CHIPS = 12
"""More columns than this are picked from a list."""

_with_units = remembered(with_units)


def bar(page: Page) -> list[Component | None]:
    """Drawn even when a setting is wrong, since this is where it is put right."""
    try:
        groups = groups_of(_with_units(page.data), page.usual.by)
    except InputError:
        groups = None
    return [
        _section(page),
        _compare(page),
        _pooling(page),
        _shown(page, groups) if groups else None,
        html.Hr(),
        _model(page),
        fold("More settings", *further_settings(page)) if groups else None,
    ]


def _section(page: Page) -> Component | None:
    if not page.data.timed_sections:
        return None
    try:
        chosen = page.part.section
    except InputError:
        chosen = page.display.section or ""
    sections = {name: name for name in page.data.sections}
    return select("Section", "section", sections, chosen, resets=["plan_items"])


def _compare(page: Page) -> Component:
    label, columns = "Compare by", {name: name for name in page.data.columns}
    if not columns:
        hint = "No column names a group. If the file has one, give it that role in the Data view."
        return field(label, [], hint)
    control = chips if len(columns) <= MOST_CHIPS else multiple
    hint = "" if page.usual.by else "Pick a column to compare its groups."
    return control(label, "by", columns, page.usual.by, hint=hint, resets=["apart"])


def _pooling(page: Page) -> Component | None:
    if len(page.usual.by) < 2:
        return None
    columns, hint = {name: name for name in page.usual.by}, "Turn a column off to pool over it."
    return chips("Keep apart", "apart", columns, _apart(page), hint=hint)


def _shown(page: Page, groups: Groups) -> Component | None:
    styles = page.display.theme.styles(groups, _apart(page))
    if len(styles) < 2:
        return None
    options = {
        name: [swatch(style.color), html.Span(name, title=name)] for name, style in styles.items()
    }
    shown = [name for name in styles if name not in page.display.hidden] or list(styles)
    # Dash never redraws a label made of components, so other labels make another control.
    identity = " ".join(name + style.color for name, style in styles.items())
    return chips("Groups shown", "hide", options, shown, inverted=styles, at=identity)


def _apart(page: Page) -> tuple[str, ...]:
    apart = page.display.by
    return tuple(name for name in page.usual.by if apart is None or name in apart)


def _model(page: Page) -> Component:
    chosen, suited = METHODS[page.usual.model], advice(page.address, page.data, page.usual)
    labels = {method.name: method.label for method in METHODS.values()}
    parts = [select("Model", "model", labels, chosen.name, hint=chosen.hint)]
    if chosen.name != suited.model:
        parts.append(html.P(suited.sentence, className="hint"))
        parts.append(go(f"Use {labels[suited.model]}", "small", model=suited.model))
    return html.Div(parts, className="advice")
