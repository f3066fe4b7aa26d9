"""The bar beside every view: the model, the groups, and the further settings."""

from dash import html
from dash.development.base_component import Component

from speeddash.conditions.groups import Groups
from speeddash.errors import InputError
from speeddash.memo import remembered
from speeddash.methods.registry import METHODS
from speeddash.review.suitability import suitability
from speeddash.web.frame.further import further_settings
from speeddash.web.parts.components import fold, swatch
from speeddash.web.parts.controls import chips, field, go, select
from speeddash.web.state.page import Page

suited = remembered(suitability)


def bar(page: Page) -> list[Component | None]:
    """Drawn even when a setting is wrong, since this is where it is put right."""
    try:
        groups = page.groups
    except InputError:
        groups = None
    return [
        _model(page),
        fold("More settings", *further_settings(page)) if groups else None,
        html.Hr(),
        _compare(page),
        _pooling(page),
        _shown(page, groups) if groups else None,
    ]


def _model(page: Page) -> Component:
    model = page.usual.model
    try:
        advice = suited(page.data, page.settings)
    except InputError:
        advice = suited(page.data, page.usual)
    parts = [select("Model", "model", {m.name: m.label for m in METHODS.values()}, model)]
    if model != advice.model:
        parts.append(html.P(METHODS[model].hint, className="hint"))
    parts.append(html.P(advice.sentence, className="hint"))
    if model != advice.model:
        parts.append(go(f"Use {METHODS[advice.model].label}", "small", model=advice.model))
    return html.Div(parts, className="advice")


def _compare(page: Page) -> Component:
    label, columns = "Compare by", {name: name for name in page.data.columns}
    if not columns:
        hint = "No column names a group. If the file has one, give it that role in the Data view."
        return field(label, [], hint)
    hint = "" if page.usual.by else "Pick a column to compare its groups."
    return chips(label, "by", columns, page.usual.by, hint=hint, resets=["apart"])


def _pooling(page: Page) -> Component | None:
    if len(page.usual.by) < 2:
        return None
    columns, hint = {name: name for name in page.usual.by}, "Turn a column off to pool over it."
    return chips("Keep apart", "apart", columns, _apart(page), hint=hint)


def _shown(page: Page, groups: Groups) -> Component | None:
    styles = page.display.theme.styles(groups, _apart(page))
    if len(styles) < 2:
        return None
    options = {name: [swatch(style.color), html.Span(name)] for name, style in styles.items()}
    shown = [name for name in styles if name not in page.display.hidden] or list(styles)
    # Dash never redraws a label made of components, so other labels make another control.
    identity = " ".join(name + style.color for name, style in styles.items())
    return chips("Groups shown", "hide", options, shown, inverted=styles, at=identity)


def _apart(page: Page) -> tuple[str, ...]:
    apart = page.display.by
    return tuple(name for name in page.usual.by if apart is None or name in apart)
