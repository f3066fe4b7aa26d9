"""The page without a browser: what an address draws for some responses, fitted on the spot."""

import json
from functools import cache
from types import SimpleNamespace
from urllib.parse import urlencode

from dash.development.base_component import Component

from speeddash.methods.registry import METHODS
from speeddash.reading import Choices
from speeddash.review.analysis import assemble, estimate, quantify
from speeddash.storage.store import STAGES, Fitted
from speeddash.web import slides
from speeddash.web.frame.bar import bar
from speeddash.web.state.address import Address
from speeddash.web.state.page import Page
from speeddash.web.views import answer


@cache
def _results(data, settings):
    estimates = estimate(data, settings)
    return estimates, quantify(data, settings, estimates)


@cache
def _review(data, settings, bands):
    estimates, uncertainty = _results(data, METHODS[settings.model].fitted(settings))
    return assemble(data, settings, estimates, uncertainty if bands else None)


class Screen:
    """The bar, and the view or slide. Parameters that are no Python names go in `more`."""

    def __init__(self, data, more=(), bands=True, example=None, **parameters):
        self.data, self.parameters = data, dict(more) | parameters
        store = SimpleNamespace(
            responses=lambda *_: data,
            fitted=lambda _, settings: Fitted(STAGES, _review(data, settings, bands)),
        )
        study = SimpleNamespace(
            id="s", name="Spring", example=example, revision=0, choices=Choices()
        )
        self.page = page = Page(store, Address.parse(urlencode(self.parameters, True)), study)
        self.bar, self.slides = bar(page), 0
        if refusal := answer.refusal(page):
            self.view = refusal
        elif "slide" in page.address:
            self.view, self.slides = slides.render(page)
        else:
            self.view = answer.render(page)

    @property
    def text(self):
        return text(self.view)

    def card(self, key):
        return text(self._only(lambda part: getattr(part, "id", "") == f"card-{key}"))

    def field(self, label):
        return self._only(lambda part: getattr(part, "aria-label", "") == label)

    def has(self, label):
        return any(getattr(part, "aria-label", "") == label for part in self._parts())

    def control(self, label):
        return next(part for part in parts(self.field(label)) if hasattr(part, "value"))

    def value(self, label):
        return self.control(label).value

    def set(self, label, value):
        """The screen after a change of a control, as assets/parameters.js writes it."""
        also = json.loads(getattr(self.field(label), "data-rule"))["also"]
        return self._changed(also | {self.control(label).id["parameter"]: value})

    def press(self, label):
        def is_button(part):
            return hasattr(part, "data-go") and getattr(part, "aria-label", text(part)) == label

        return self._changed(json.loads(getattr(self._only(is_button), "data-go")))

    def _changed(self, changes):
        both = self.parameters | changes
        return Screen(self.data, {name: one for name, one in both.items() if one is not None})

    def _parts(self):
        return [part for part in parts([self.view, self.bar]) if isinstance(part, Component)]

    def _only(self, matches):
        found = [part for part in self._parts() if matches(part)]
        assert found, self.text
        return found[0]


def parts(tree):
    if isinstance(tree, list | tuple):
        for branch in tree:
            yield from parts(branch)
    elif tree is not None:
        yield tree
        yield from parts(getattr(tree, "children", None))


def text(tree):
    return " ".join(part for part in parts(tree) if isinstance(part, str) and part)
