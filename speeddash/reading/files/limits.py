"""The sizes that can be read."""

from speeddash.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_WHOLE_BYTES = 500_000_000
"""A workbook, or JSON that is not in lines, is read whole, at several times its size."""
MAX_ROWS = 100_000_000
MAX_EXAMINEES = 2_000_000
MAX_ITEMS = 5_000
MAX_COLUMNS = 20_000
MIN_EXAMINEES = 2
MIN_ITEMS = 3


class TooLarge(InputError):
    """The data is past a limit, whatever the choices."""


class NotATable(InputError):
    """The file is empty, or of a kind that never holds a table."""


def check_bytes(name: str, size: int, how: str = "") -> None:
    if size > MAX_BYTES:
        raise TooLarge(
            f"'{name}' is {size / 1e6:,.0f} MB{how}, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Remove columns that the review does not need, or take a random sample of examinees."
        )


def check_whole(name: str, size: int) -> None:
    if size > MAX_WHOLE_BYTES:
        raise TooLarge(
            f"'{name}' is {size / 1e6:,.0f} MB unpacked, and the limit for its kind is "
            f"{MAX_WHOLE_BYTES / 1e6:,.0f} MB. Save it as CSV, which can be larger."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    """No file within `MAX_BYTES` fills more cells than it has bytes."""
    if columns > MAX_COLUMNS:
        raise TooLarge(
            f"'{name}' has {columns:,} columns, and the limit is {MAX_COLUMNS:,}, of which "
            f"{MAX_ITEMS:,} can be items. Give each examinee a row."
        )
    if rows > MAX_ROWS or rows * columns > MAX_BYTES:
        raise TooLarge(
            f"'{name}' spans {rows:,} rows and {columns:,} columns, and the limit is "
            f"{MAX_ROWS:,} rows or {MAX_BYTES:,} cells. Take a random sample of examinees."
        )


def check_examinees(count: int) -> None:
    if count > MAX_EXAMINEES:
        raise TooLarge(
            f"There are at least {count:,} examinees, and the limit is {MAX_EXAMINEES:,}. "
            "A random sample of them gives the same findings."
        )


def check_items(count: int) -> None:
    if count > MAX_ITEMS:
        raise TooLarge(
            f"There are {count:,} items, and the limit is {MAX_ITEMS:,}. Keep a part of them, "
            "by naming its first and last item (option: items)."
        )
