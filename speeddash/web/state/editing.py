"""How a callback changes a study."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dash import set_props

from speeddash.errors import InputError
from speeddash.reading import Choices
from speeddash.storage.store import Store
from speeddash.web.parts.components import notice
from speeddash.web.state.address import Address
from speeddash.web.state.page import redraw


def save_moves(store: Store, moves: Sequence[Sequence[str]]) -> None:
    """Save the settings that controls have changed. Opening a link is no move, so it saves nothing.

    Each move is the address before and after the use of a control.
    """
    for move in moves:
        before, after = map(Address.parse, move)
        if before.get("study") == after.get("study") and before.settings != after.settings:
            store.save_settings(after.get("study"), after.settings.search)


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
    redraw()


def say(problem: str | None) -> None:
    set_props("message", {"children": problem and notice(problem, "error")})
