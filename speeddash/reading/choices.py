"""Everything that a user can set about reading. Whatever is left unset is worked out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

from pandas.api.types import is_list_like

from speeddash.errors import InputError
from speeddash.reading.files.table import as_text

ROLES = ("item", "id", "group", "form", "minutes", "ignore", "answer", "points", "key", "position")
"""With one row per answer, "item" is the column that names the item."""

MEANINGS = ("no answer", "omitted", "not reached", "not presented", "wrong", "right")
"""A "no answer" is omitted before an examinee's last answer, and not reached after it."""

PARTIAL = ("full", "any")
ENDINGS = ("not presented", "not reached")


@dataclass(frozen=True)
class Choices:
    """The page, the command line and `read` all set these, under the same names."""

    key: str = ""
    """The right answers as typed, or one line for each form: `A: BDCA...`."""
    key_row: int | None = None
    """The row of the file that holds the key."""
    items: tuple[str, ...] = ()
    """The first and the last item."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """Column name to one of `ROLES`."""
    codes: Mapping[str, str] = field(default_factory=dict)
    """What a cell holds to one of `MEANINGS`."""
    partial: str | None = None
    """Which partial credit is right: only "full" credit, or "any"."""
    endings: str | None = None
    """Where it is unclear why a group answered none of the last items: one of `ENDINGS`."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Form to its items' names in the order of testing."""
    same_items: bool = False
    """Each column holds the same item on every form, even if its difficulty suggests not."""
    sort_items: bool = False
    """Order the items by the numbers in their names, not as the file has them."""
    options: Mapping[str, int] = field(default_factory=dict)
    """Item name to its number of answer options; 0 is constructed response."""
    exclude_items: tuple[str, ...] = ()
    exclude_ids: tuple[str, ...] = ()
    exclude_groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Column name to the levels whose examinees are set aside."""
    sheets: tuple[str, ...] = ()
    """The sheets that hold responses."""
    header: int | None = None
    """The row that names the columns; 0 for none."""
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, given, known in (
            ("role", self.roles.values(), ROLES),
            ("meaning", self.codes.values(), MEANINGS),
            ("value of partial", {self.partial} - {None}, PARTIAL),
            ("value of endings", {self.endings} - {None}, ENDINGS),
        ):
            for value in set(given) - set(known):
                raise InputError(f"'{value}' is not a {name}. Choose from: {', '.join(known)}.")
        for item, count in self.options.items():
            if count not in (0, *range(2, 27)):
                raise InputError(
                    f"Item '{item}' cannot have {count} options. Give a number from 2 to 26, or 0 "
                    "for constructed response."
                )
        if len(self.items) not in (0, 2):
            raise InputError("Give the items as two column names: the first and the last.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        known = {option.name for option in fields(cls)}
        return cls(**{name: _frozen(value) for name, value in saved.items() if name in known})

    @classmethod
    def given(cls, options: Mapping[str, Any]) -> Self:
        """From a script, where a name may be a number and one name may stand for a list."""
        defaults = cls()
        if unknown := sorted(set(options) - set(vars(defaults))):
            raise InputError(
                f"There is no option '{unknown[0]}'. Choose from: {', '.join(vars(defaults))}."
            )

        def texts(value: Any) -> tuple[str, ...]:
            return tuple(map(as_text, value if is_list_like(value) else [value]))

        def plain(name: str, value: Any) -> Any:
            if name in ("orders", "exclude_groups"):
                return {as_text(label): texts(entry) for label, entry in value.items()}
            if isinstance(getattr(defaults, name), Mapping):
                return {as_text(label): entry for label, entry in value.items()}
            return texts(value) if isinstance(getattr(defaults, name), tuple) else value

        return cls(**{name: plain(name, v) for name, v in options.items() if v is not None})

    def updated(self, changes: Mapping[str, Any]) -> Self:
        """With `changes` applied. Those to a mapping are added to what it holds."""
        merged = {
            name: {**getattr(self, name), **value} if isinstance(value, Mapping) else value
            for name, value in changes.items()
        }
        return replace(self, **_frozen(merged))


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _frozen(entry) for name, entry in value.items()}
    return tuple(value) if isinstance(value, list) else value


class Question(InputError):
    """The file can be read in more than one way, and only the user knows which is right."""

    def __init__(
        self, question: str, remedy: str = "", answers: Mapping[str, dict] | None = None
    ) -> None:
        super().__init__(f"{question} {remedy}".strip())
        self.question = question
        """What the page asks. `remedy` names the option for Python and the command line."""
        self.answers = dict(answers or {})
        """Each answer in words, with its changes for `Choices.updated`."""


class KeyNeeded(Question):
    """The answers are raw, and there is no key that fits them."""
