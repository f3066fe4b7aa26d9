"""A study's saved settings. Using a control changes them, and opening a link never does."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from speeddash.errors import InputError
from speeddash.storage.archive import import_study
from speeddash.storage.store import Store
from speeddash.web.state.address import Address
from speeddash.web.state.page import Page, open_page


def save_moves(store: Store, moves: Sequence[Sequence[str]]) -> None:
    """Each move is the address before and after the use of a control."""
    for move in moves:
        before, after = map(Address.parse, move)
        if before.get("study") == after.get("study") and before.settings != after.settings:
            store.save_settings(after.get("study"), after.settings.search)


@contextmanager
def open_study_file(path: Path) -> Iterator[Page]:
    """An exported study as its sender saw it: take `data`, `settings`, `display` and `deck`."""
    with TemporaryDirectory() as folder:
        store = Store(Path(folder))
        try:
            with path.open("rb") as file:
                study = import_study(store, file)
        except OSError as error:
            raise InputError(f"'{path}' cannot be opened ({error.strerror}).") from error
        yield open_page(store, f"?study={study.id}")
