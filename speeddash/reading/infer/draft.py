"""The decisions made so far, which outlast a question or an error."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from speeddash.errors import InputError
from speeddash.reading.choices import Choices
from speeddash.reading.files.table import Table
from speeddash.reading.names import folded, listed
from speeddash.reading.schema import Schema
from speeddash.responses import Note


@dataclass(eq=False)
class Draft:
    choices: Choices
    strict: bool = False
    """Whether a choice that names something unknown is a mistake, as it is in a script. In a stored
    study it lapses, since the files may have changed."""
    schema: Schema = field(default_factory=Schema)
    table: Table | None = None
    """The responses, once they are one table."""
    notes: list[Note] = field(default_factory=list)

    def decide(self, **decisions: Any) -> None:
        self.schema = replace(self.schema, **decisions)

    def use_column(self, name: str, role: str, reason: str) -> None:
        self.decide(columns=_revised(self.schema.columns, name, role, reason))

    def use_file(self, name: str, role: str, reason: str) -> None:
        self.decide(files=_revised(self.schema.files, name, role, reason))

    def note(self, text: str) -> None:
        self.notes.append(Note(text))

    def warn(self, text: str) -> None:
        self.notes.append(Note(text, warning=True))

    def known(
        self,
        given: Iterable[str],
        names: Sequence[str],
        what: str,
        option: str,
        unused: Collection[str] = (),
    ) -> dict[str, int]:
        """The place among `names` of each that a choice has `given`. For the others it lapses.

        unused: names that the files have, though not now as a `what`. These are never a mistake.
        """
        if not (given := list(given)):
            return {}
        index = {folded(name): place for place, name in enumerate(names)}
        if gone := [name for name in given if folded(name) not in index]:
            missing = f"There is no {what} {listed(gone)}"
            if self.strict and not set(map(folded, gone)) <= set(map(folded, unused)):
                hint = "" if what == "id" else f" Choose from {listed(names, 8)}."
                raise InputError(f"{missing} (option: {option}).{hint}")
            lapse = f"{missing} now, so a choice about it has no effect (option: {option})."
            self.decide(lapsed=(*self.schema.lapsed, lapse))
        return {name: index[folded(name)] for name in given if name not in gone}


def _revised(uses: Sequence[Any], name: str, role: str, reason: str) -> tuple[Any, ...]:
    return tuple(replace(u, role=role, reason=reason) if u.name == name else u for u in uses)
