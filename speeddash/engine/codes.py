"""The answers as the kernels take them: one byte for each examinee and item."""

from speeddash.arrays import Ints
from speeddash.responses import Responses

WRONG, RIGHT, OMITTED, NOT_REACHED, NOT_PRESENTED = range(5)


def codes_of(data: Responses) -> Ints:
    """(examinees, items)."""
    return data.by_item(data.credit + data.status + ~data.answered, NOT_PRESENTED)
