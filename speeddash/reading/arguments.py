"""The reading choices as command-line options."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from speeddash.reading.choices import ENDINGS, MEANINGS, PARTIAL, ROLES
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
    repeated("--omit", "CODE", "a code for no answer")
    repeated("--codes", "CODE=MEANING", f"what a code means: {', '.join(MEANINGS)}")
    add("--items", metavar="FIRST:LAST", help="the first and the last item")
    repeated("--roles", "COLUMN=ROLE", f"what a column is: {', '.join(ROLES)}")
    add("--partial", choices=PARTIAL, help="which partial credit counts as right")
    add("--endings", choices=ENDINGS, help="last items that nobody in a group answered")
    repeated("--orders", "FORM=ITEM,ITEM,...", "a form's items in the order of testing")
    add("--same-items", action="store_true", help="a column is the same item on every form")
    add("--sort-items", action="store_true", help="order the items by the numbers in their names")
    repeated("--item-options", "ITEM=N", "an item's answer options, 0 for constructed response")
    repeated("--exclude-items", "ITEM", "an item to leave unscored")
    repeated("--exclude-ids", "ID", "an examinee to set aside")
    repeated("--exclude-groups", "COLUMN=VALUE", "examinees to set aside")
    repeated("--sheets", "NAME", "a sheet that holds responses")
    add("--header", metavar="ROW", type=int, help="the row of column names, 0 for none")
    add("--encoding", help="of a text file, such as cp1250")


def read_arguments(given: Namespace) -> Responses:
    groups: dict[str, list[str]] = {}
    for column, value in given.exclude_groups:
        groups.setdefault(column, []).append(value)
    same = "key key_row omit items partial endings same_items sort_items exclude_items exclude_ids"
    return read(
        given.files,
        codes=dict(given.codes),
        roles=dict(given.roles),
        orders={form: names.split(",") for form, names in given.orders},
        options={item: int(n) if n.isdecimal() else n for item, n in given.item_options},
        exclude_groups=groups,
        **{name: getattr(given, name) for name in (*same.split(), "sheets", "header", "encoding")},
    )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"'{text}' needs an equals sign, as in NAME=VALUE")
    return name, value
