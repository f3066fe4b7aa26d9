"""Everything that a user can set about reading. Whatever is left unset is worked out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

from pandas.api.types import is_list_like

from speeddash.errors import InputError
from speeddash.reading.files.table import as_text

ROLES = (
    *("item", "answer", "points", "out of", "key", "position", "seconds", "section", "pretest"),
    *("id", "group", "form", "minutes", "extra time", "weight", "cluster"),
    *("time used", "start", "end", "ignore"),
)
"""With one row per answer, "item" is the column that names the item."""

FILE_ROLES = ("responses", "key", "item map", "times", "roster", "ignore")
"""A roster has a row for each examinee, whose columns are added to the responses by id."""

MAP_FIELDS = ("section", "position", "key", "points", "options", "passage", "pretest")
"""What an item map can say about an item, beside the forms that have it."""

MEANINGS = ("no answer", "omitted", "not reached", "not presented", "wrong", "right")
"""A "no answer" is omitted before an examinee's last answer, and not reached after it."""

OPTION_COUNTS = (0, *range(2, 27))
PARTIAL_CREDIT = ("points", "full", "any")
ORDERS = ("known", "lost", "adaptive")
UNITS = {"milliseconds": 0.001, "seconds": 1.0, "minutes": 60.0, "hours": 3600.0, "days": 86_400.0}
"""The seconds in each. A spreadsheet holds a duration as a fraction of a day."""
ENDINGS = ("not presented", "not reached")


@dataclass(frozen=True)
class Choices:
    """The page, the command line and `read` all set these, under the same names."""

    key: str = ""
    """The right answers as typed, or one line for each form: `A: BDCA...`."""
    key_row: int | None = None
    """The row of the file that holds the key."""
    own_key: bool = True
    """Whether a key in a row or in columns of the responses counts."""
    trust_key: bool = False
    """The key is right, although the scores are no better than guessing."""
    items: tuple[str, ...] = ()
    """The first and the last item."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """Column name to one of `ROLES`."""
    codes: Mapping[str, str] = field(default_factory=dict)
    """What a cell holds to one of `MEANINGS`."""
    partial: str | None = None
    """Partial credit stays as "points", the default. Or only "full" credit is right, or "any"."""
    scored: bool = False
    """Digits are the points earned, even if they look like the options chosen."""
    endings: str | None = None
    """Where it is unclear why a group answered none of the last items: one of `ENDINGS`."""
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Form to its items' names in the order of testing."""
    same_items: bool = False
    """Each column holds the same item on every form, even if its difficulty suggests not."""
    different_items: str | None = None
    """A column whose levels took different items under the same headings."""
    sort_items: bool | None = None
    """Order the items by the numbers in their names (True), or as the file has them (False)."""
    order: str | None = None
    """One of `ORDERS`. With "known", everyone saw the items in the order read, and under one clock
    unless there are `sections`. With "lost", the order of testing was not recorded."""
    sections: Mapping[str, str] = field(default_factory=dict)
    """Item name to its separately timed section. Any other item goes with the one before it."""
    one_clock: bool = False
    """The test has no separately timed sections, whatever its names or columns suggest."""
    item_edits: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Item name to any of `MAP_FIELDS` with its value as typed. These overrule an item map."""
    item_time_unit: str | None = None
    """One of `UNITS`."""
    time_used_unit: str | None = None
    running_clock: bool | None = None
    """Whether the item times are readings of a running clock."""
    options: Mapping[str, int] = field(default_factory=dict)
    """Item name to its number of answer options; 0 is constructed response."""
    exclude_items: tuple[str, ...] = ()
    exclude_ids: tuple[str, ...] = ()
    exclude_groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Column name to the levels whose examinees are set aside."""
    file_roles: Mapping[str, str] = field(default_factory=dict)
    """The name of a file or sheet to one of `FILE_ROLES`."""
    sheets: tuple[str, ...] = ()
    """The sheets that hold responses."""
    header: int | None = None
    """The row that names the columns; 0 for none."""
    encoding: str | None = None
    encodings: Mapping[str, str] = field(default_factory=dict)
    """File name to its own encoding, in place of `encoding`."""

    def __post_init__(self) -> None:
        for name, given, known in (
            ("role", self.roles.values(), ROLES),
            ("meaning", self.codes.values(), MEANINGS),
            ("value of partial", {self.partial} - {None}, PARTIAL_CREDIT),
            ("value of endings", {self.endings} - {None}, ENDINGS),
            ("value of order", {self.order} - {None}, ORDERS),
            ("unit", {self.item_time_unit, self.time_used_unit} - {None}, tuple(UNITS)),
            ("role of a file", self.file_roles.values(), FILE_ROLES),
            ("column of an item map", set().union(*self.item_edits.values()), MAP_FIELDS),
        ):
            for value in set(given) - set(known):
                raise InputError(f"'{value}' is not a {name}. Choose from: {', '.join(known)}.")
        for item, count in self.options.items():
            if count not in OPTION_COUNTS:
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
            if name == "item_edits":
                return {as_text(item): plain("sections", edits) for item, edits in value.items()}
            if name == "sections":
                return {as_text(label): as_text(entry) for label, entry in value.items()}
            if isinstance(getattr(defaults, name), Mapping):
                return {as_text(label): entry for label, entry in value.items()}
            return texts(value) if isinstance(getattr(defaults, name), tuple) else value

        return cls(**{name: plain(name, v) for name, v in options.items() if v is not None})

    def for_other_files(self) -> Self:
        """Without the keys, the examinees and the files, which belong to one study alone."""
        edits = {
            item: {name: text for name, text in own.items() if name != "key"}
            for item, own in self.item_edits.items()
        }
        own = ("key", "key_row", "own_key", "exclude_ids", "file_roles", "encodings", "order")
        defaults = {name: getattr(Choices(), name) for name in own}
        return replace(self, item_edits={i: e for i, e in edits.items() if e}, **defaults)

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
