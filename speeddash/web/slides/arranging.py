"""The panel in which the presenter adds, drops and reorders slides, and writes the last."""

from dash import html
from dash.development.base_component import Component

from speeddash.findings import deck
from speeddash.findings.display import Display
from speeddash.memo import remembered
from speeddash.web.parts.components import fold, icon, marked, named
from speeddash.web.parts.controls import entry, field, go, goes
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import RECOMMENDATION

_choices = remembered(deck.choices)


def arranging(page: Page, display: Display, keys: list[str], number: int) -> Component:
    """`keys` are the deck's slides in order, of which `number`, from 1, is on show."""
    titles = _choices(page.review, display)
    listed = [_slide(keys, at, titles.get(key, key), number) for at, key in enumerate(keys)]
    added = [
        html.Button(
            marked("plus", title),
            className="button quiet small",
            **goes(slides=[*keys[:number], key, *keys[number:]], slide=number + 1),
        )
        for key, title in titles.items()
        if key not in keys
    ]
    usual = go("Back to the usual slides", "small", slides=None) if page.deck.slides else None
    parts = [
        html.Header([html.H2("Slides"), go("Done", "primary", arrange=None)]),
        html.Ol(listed),
        fold("Add a slide after this one", html.Div(added, className="offers")),
        _recommendation(page, keys),
        usual,
    ]
    return html.Aside(parts, className="arranging stack", **named("Edit slides"))


def _slide(keys: list[str], at: int, title: str, number: int) -> Component:
    key, others = keys[at], keys[:at] + keys[at + 1 :]

    def button(symbol: str, verb: str, slides: list[str], shown: int) -> Component:
        idle = slides in (keys, [])
        state = {"aria-disabled": "true"} if idle else goes(slides=slides, slide=shown + 1)
        attributes = named(f"{verb}: {title}") | state
        return html.Button(icon(symbol), className="button quiet small", title=verb, **attributes)

    up, down = max(at - 1, 0), at + 1
    current = goes(slide=at + 1)
    current |= {"aria-current": str(at + 1 == number).lower()}
    parts = [
        html.Button(title, className="title", **current),
        button("up", "Move up", [*others[:up], key, *others[up:]], up),
        button("down", "Move down", [*others[:down], key, *others[down:]], down),
        button("cross", "Drop", others, at),
    ]
    return html.Li(parts, id=f"slide-{key}")


def _recommendation(page: Page, keys: list[str]) -> Component:
    """A box for each line written, and one more. Writing brings its slide on show."""
    at = keys.index(deck.RECOMMENDATION) if deck.RECOMMENDATION in keys else len(keys)
    sets = {"slide": at + 1} | ({"slides": [*keys, deck.RECOMMENDATION]} if at == len(keys) else {})
    lines = [page.address.get(name) for name in RECOMMENDATION]
    written = max((index + 1 for index, line in enumerate(lines) if line), default=0)
    boxes = []
    for index, name in enumerate(RECOMMENDATION[: written + 1]):
        label = f"Reason {index}" if index else "Headline"
        boxes.append(entry(label, name, lines[index], label, bare=True, sets=sets))
    hint = "Left empty, the review's own words are used."
    return field("Your recommendation", html.Div(boxes, className="notes"), hint)
