"""The reading choices as command-line options."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from pathlib import Path

from speeddash.reading.choices import (
    ENDINGS,
    FILE_ROLES,
    MEANINGS,
    ORDERS,
    PARTIAL_CREDIT,
    ROLES,
    UNITS,
    Choices,
)
from speeddash.reading.reading import read
from speeddash.responses import Responses


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", type=Path, nargs="+", help="the responses, or one file a condition"
    )
    add = parser.add_argument_group("reading (all worked out unless given)").add_argument

    def repeated(flag: str, metavar: str, text: str) -> None:
        kind = _pair if "=" in metavar else str
        add(
            flag,
            metavar=metavar,
            type=kind,
            action="append",
            default=[],
            help=f"{text}; repeatable",
        )

    add("--key", metavar="FILE", help="a key file, or the right answers in item order")
    add("--key-row", metavar="ROW", type=int, help="the row of the responses that holds the key")
    add("--no-own-key", dest="own_key", action="store_false", help="ignore a key in the responses")
    add("--trust-key", action="store_true", help="even if the scores are no better than guessing")
    repeated("--omit", "CODE", "a code for no answer")
    repeated("--codes", "CODE=MEANING", f"what a code means: {', '.join(MEANINGS)}")
    add("--items", metavar="FIRST:LAST", help="the first and the last item")
    repeated("--roles", "COLUMN=ROLE", f"what a column is: {', '.join(ROLES)}")
    add("--item-map", metavar="FILE", type=Path, help="the items' forms, sections, points and more")
    add("--partial", choices=PARTIAL_CREDIT, help="keep partial credit, or which counts as right")
    add("--scored", action="store_true", help="digits are points, not the options chosen")
    add("--endings", choices=ENDINGS, help="last items that nobody in a group answered")
    repeated("--orders", "FORM=ITEM,ITEM,...", "a form's items in the order of testing")
    add("--same-items", action="store_true", help="a column is the same item on every form")
    add("--different-items", metavar="COLUMN", help="its levels took different items")
    add("--sort-items", action=BooleanOptionalAction, help="order the items by their numbers")
    add("--order", choices=ORDERS, help="whether the order read is the order of testing")
    repeated("--sections", "ITEM=SECTION", "the first item of a separately timed section")
    add("--one-clock", action="store_true", help="there are no separately timed sections")
    add("--item-time-unit", choices=list(UNITS), help="of the item times")
    add("--time-used-unit", choices=list(UNITS), help="of the time used")
    add("--running-clock", action=BooleanOptionalAction, help="the item times are cumulative")
    repeated("--item-options", "ITEM=N", "an item's answer options, 0 for constructed response")
    repeated("--exclude-items", "ITEM", "an item to leave unscored")
    repeated("--exclude-ids", "ID", "an examinee to set aside")
    repeated("--exclude-groups", "COLUMN=VALUE", "examinees to set aside")
    repeated("--file-roles", "FILE=ROLE", f"what a file or sheet is: {', '.join(FILE_ROLES)}")
    repeated("--sheets", "NAME", "a sheet that holds responses")
    add("--header", metavar="ROW", type=int, help="the row of column names, 0 for none")
    add("--encoding", help="of a text file, such as cp1250")


def read_arguments(given: Namespace) -> Responses:
    groups: dict[str, list[str]] = {}
    for column, value in given.exclude_groups:
        groups.setdefault(column, []).append(value)
    options = {one.name: getattr(given, one.name, None) for one in fields(Choices)}
    options |= {
        name: dict(getattr(given, name)) for name in ("codes", "roles", "sections", "file_roles")
    }
    options |= {
        "orders": {form: names.split(",") for form, names in given.orders},
        "options": {item: int(n) if n.isdecimal() else n for item, n in given.item_options},
        "exclude_groups": groups,
    }
    return read(given.files, omit=given.omit, item_map=given.item_map, **options)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' needs an equals sign, as in NAME=VALUE")
    return name, value
