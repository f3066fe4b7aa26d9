"""What a callback does to change a study, or to send the page elsewhere."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dash import set_props

from speeddash.errors import InputError
from speeddash.reading import Choices
from speeddash.storage.store import Store
from speeddash.web.parts.components import notice


def revise(store: Store, seen: dict[str, Any], change: Callable[[Choices], Choices]) -> None:
    """Apply a change to the study's latest choices. `seen` is that of the page it was made on."""
    with editing():
        store.revise(seen["study"], change, seen["revision"], seen["editor"])


def remove_file(store: Store, seen: dict[str, Any], name: str) -> None:
    with editing():
        store.remove_file(seen["study"], name, seen["editor"])


@contextmanager
def editing() -> Iterator[None]:
    """Draws the page again afterwards, with the reason if the edit was refused."""
    say(None)
    try:
        yield
    except InputError as error:
        say(str(error))
    set_props("redraw", {"data": {"at": time.time()}})


def say(problem: str | None) -> None:
    set_props("message", {"children": problem and notice(problem, "error")})
