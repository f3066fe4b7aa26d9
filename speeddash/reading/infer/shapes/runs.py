"""Items without numbers in their names: the longest run of columns with the same few codes."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from speeddash.reading import cells
from speeddash.reading.choices import Choices, Question
from speeddash.reading.files.table import MAX_CODES, Column
from speeddash.reading.infer.tables.framing import is_unnamed
from speeddash.reading.infer.thresholds import CROWD, FEW_CODES, LONG_SERIES, MOST
from speeddash.reading.names import DESCRIBING, about, span

Series = list[Column]


def ask_whether_items(series: Series, settled: set[str]) -> None:
    names = [column.name for column in series if column.name not in settled]
    few_traits = len(names) < LONG_SERIES and all(about(name, "trait") for name in names)
    if names and not few_traits:
        raise Question(
            f"Are the columns {span(names)} items of this test too?"
            if names[1:]
            else f"Is the column {span(names)} an item of this test too?",
            "Give the role 'item' or 'ignore' (option: roles), or name the first and the last item "
            "(option: items).",
            {
                "Yes, they are items": {"roles": dict.fromkeys(names, "item")},
                "No, leave them out": {"roles": dict.fromkeys(names, "ignore")},
            },
        )


def unnumbered_items(
    columns: Sequence[Column], choices: Choices, settled: set[str]
) -> dict[str, str]:
    alphabet = shared_codes([column for column in columns if column.family != "text"])
    # A code that several items share is asked about later. It must not cost them their place.
    mixed = [
        c
        for c in columns
        if len(c.used) <= FEW_CODES and len(alphabet & (c.tally.keys() - cells.BLANKS)) > 1
    ]
    strays = Counter(word for column in mixed for word in column.tally.keys() - alphabet)
    alphabet |= {word for word, count in strays.items() if count > 2}
    alphabet |= set(map(cells.token, choices.codes))
    runs = [
        _core(list(run), alphabet)
        for is_text, run in groupby(columns, lambda c: c.family == "text" and not fits(c, alphabet))
        if not is_text
    ]
    longest = max(runs, key=len, default=[])
    for run in runs:
        if run is not longest and len(run) >= 3:
            ask_whether_items(run, settled)
    # An empty column with no name amid the items is a spacer.
    last = max((index for index, c in enumerate(longest) if c.family != "blank"), default=0)
    return {
        column.name: "item"
        for index, column in enumerate(longest)
        if index > last or column.family != "blank" or not is_unnamed(column.name)
    }


def _core(run: Series, alphabet: set[str]) -> Series:
    """Without the columns at either end that describe examinees."""

    def is_item(column: Column) -> bool:
        return fits(column, alphabet) and not about(column.name, *DESCRIBING)

    fitting = [i for i, column in enumerate(run) if column.family != "blank" and is_item(column)]
    if not fitting:
        return []
    first, end = fitting[0], fitting[-1] + 1
    if end - first > LONG_SERIES and is_pass_flag(run[end - 1], run[first : end - 1]):
        return run[first : end - 1]
    # Empty columns after it are items that nobody reached if named, or if few got that far.
    tapers = run[end - 1].empty().mean() > MOST
    while end < len(run) and is_item(run[end]) and (tapers or not is_unnamed(run[end].name)):
        end += 1
    return run[first:end]


def is_pass_flag(flag: Column, items: Series) -> bool:
    right = dict.fromkeys(cells.RIGHT_WORDS, 1)
    passed = flag.translate(right).astype(bool)
    if flag.family != "score" or min(passed.sum(), (~passed).sum()) < CROWD:
        return False
    total = np.sum([column.translate(right) for column in items], axis=0)
    return bool(total[passed].min() > total[~passed].max() > 0)


def shared_codes(columns: Sequence[Column]) -> set[str]:
    """The codes that many of these columns share."""
    spread = Counter(word for c in columns if len(c.used) <= MAX_CODES for word in c.tally)
    needed = sum(column.family != "blank" for column in columns) / 3
    shared = {word for word, count in spread.items() if count > needed}
    return shared | set("ABCD") if shared & set("ABCD") else shared


def fits(column: Column, alphabet: set[str]) -> bool:
    if len(column.used) > MAX_CODES:
        return False
    given = {
        word: n for word, n in column.tally.items() if word not in cells.BLANKS | column.missing
    }
    return sum(n for word, n in given.items() if word in alphabet) >= MOST * sum(given.values())
