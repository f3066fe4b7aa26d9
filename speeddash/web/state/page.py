"""What an address means: the study, the settings that fit it, and the choices that show it."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from dash import set_props

from speeddash.conditions.groups import Groups, form_groups
from speeddash.errors import InputError
from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.views import VIEWS
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.review.review import Review
from speeddash.settings import Settings
from speeddash.storage.store import Fitted, Store
from speeddash.storage.study import Study
from speeddash.web.state.address import Address
from speeddash.web.state.parameters import deck_from, display_from, settings_from, usual_settings

_groups = remembered(form_groups)


@dataclass(frozen=True, eq=False)
class Page:
    """One study as one address shows it. Each part is worked out when first asked for."""

    store: Store
    address: Address
    study: Study
    dark: bool = False
    webgl: bool = True
    narrow: bool = False
    editor: str = ""
    """Tells this tab's edits from everyone else's."""

    @property
    def seen(self) -> dict[str, Any]:
        """What an edit made on this page must say of it."""
        return {"study": self.study.id, "revision": self.study.revision, "editor": self.editor}

    @property
    def view(self) -> str:
        view = self.address.get("view")
        known = view in VIEWS or (view == "data" and "slide" not in self.address)
        return view if known else "verdict"

    @cached_property
    def data(self) -> Responses:
        return self.store.responses(self.study)

    @cached_property
    def usual(self) -> Settings:
        """The settings with nothing but the groups chosen, which never fail to parse."""
        return usual_settings(self.address, self.data, self.study.example)

    @property
    def groups(self) -> Groups:
        return _groups(self.data, self.usual.by)

    @cached_property
    def settings(self) -> Settings:
        return settings_from(self.address, self.data, self.usual)

    @cached_property
    def fitted(self) -> Fitted:
        return self.store.fitted(self.study, self.settings)

    @property
    def review(self) -> Review:
        """The shell draws a view only once this is in the cache."""
        if review := self.fitted.review:
            return review
        raise InputError("This analysis is no longer stored. Reload the page to run it again.")

    @property
    def part(self) -> Review:
        """The review of the section on display."""
        return self.display.part(self.review)

    @cached_property
    def findings(self) -> list[Finding]:
        return VIEWS[self.view](self.review, self.display)

    @cached_property
    def display(self) -> Display:
        chosen = display_from(self.address, self.data)
        contours = chosen.contours or not self.webgl
        return replace(chosen, dark=self.dark, narrow=self.narrow, contours=contours)

    @property
    def deck(self) -> Deck:
        return deck_from(self.address, self.study.name, simulated=bool(self.study.example))

    @property
    def exactly(self) -> str:
        """The query of a link that must give what is on show, or nothing."""
        return self.address.changed(revision=self.study.revision).search

    def download(self, name: str) -> str:
        return f"download/{name}{self.exactly}"


def open_page(store: Store, search: str | None, **browser: Any) -> Page:
    """`browser` holds any of the fields of `Page` that describe the tab."""
    address = Address.parse(search)
    study = store.study(address.get("study"))
    return Page(store, address.completed(Address.parse(study.query)), study, **browser)


def redraw() -> None:
    """From a callback that has changed what is stored: draw the page again."""
    set_props("redraw", {"data": {"at": time.time()}})


def navigate(address: Address) -> None:
    """From a callback: go to another address, as a control does."""
    set_props("redraw", {"data": {"at": time.time(), "search": address.search}})
