"""What each code in the items' columns means: an option, a score, or no answer."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from speeddash.errors import InputError
from speeddash.reading import cells
from speeddash.reading.choices import Choices, KeyNeeded, Question
from speeddash.reading.files.table import MAX_CODES, Column, Table, pooled
from speeddash.reading.keys import REMEDY
from speeddash.reading.layout import Item
from speeddash.reading.names import listed, natural, span

OPTION, MARKS, PARTIAL, UNKNOWN = "option", "several marks", "partial credit", "unknown"
"""The meanings that follow from the data alone, beside `choices.MEANINGS`."""

_UNSHOWN = re.compile(r"not (admin|present|appl|given|assign)|by design", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Codebook:
    options: Sequence[str]
    """The raw answers' options, in order."""
    answers: Sequence[Mapping[str, str]]
    """For each item, what each token of its answers means."""
    points: Sequence[Mapping[str, str]]
    """The same for its column of points, if any."""


def interpret(items: Sequence[Item], choices: Choices) -> Codebook:
    chosen = {cells.token(code): meaning for code, meaning in choices.codes.items()}
    for item in items:
        if len(item.answers.used) > MAX_CODES and len(item.answers.tally) > MAX_CODES:
            raise InputError(
                f"Column '{item.answers.name}' has {len(item.answers.used):,} different values, so "
                "it is not an item. Change its role (option: roles), or name the first and the "
                "last item (option: items)."
            )
    tally = pooled(item.answers for item in items)
    given = Counter({word: count for word, count in tally.items() if word not in chosen})
    for item in items:
        for word in item.answers.missing:
            given[word] -= item.answers.tally[word]
    family = cells.family(+given)
    if family == "text" and min(given["0"], given.total() - given["0"]) > 0.05 * given.total():
        family = "score"  # With a code that is not yet known.
    unscored = family in ("letter", "text") or (family == "number" and not given["0"])
    unscored |= family == "score" and given["2"] > 0 and not given["0"]

    def is_raw(item: Item) -> bool:
        own = item.answers
        if own.family in ("score", "number") and family in ("letter", "text") and own.tally["0"]:
            return False
        if item.key is not None and set(item.key.tally) - cells.BLANK_WORDS - {"CR"}:
            return True
        if item.key is not None and own.family == "score" and own.tally["0"]:
            return False
        return item.points is not None or item.key is not None or unscored

    raw = [item for item in items if is_raw(item)]
    options = _options(raw, family == "text", chosen)
    options -= _late_comers(raw, options)
    answers = [
        (_raw(item.answers, options) if item in raw else _scores(item.answers, choices.partial))
        | _declared(item.answers)
        | chosen
        for item in items
    ]
    points = [
        _scores(item.points, choices.partial) | _declared(item.points) if item.points else {}
        for item in items
    ]
    for meanings in points:
        meanings |= {word: chosen[word] for word in chosen if meanings.get(word) == UNKNOWN}
    return Codebook(sorted(options, key=natural), answers, points)


def _declared(column: Column) -> dict[str, str]:
    meanings = dict.fromkeys(column.missing, "no answer")
    return meanings | {
        w: "not presented" for w, text in column.labels.items() if _UNSHOWN.search(text)
    }


def _options(raw: Sequence[Item], worded: bool, chosen: Mapping[str, str]) -> set[str]:
    """The keys' own answers, and those that continue the run A, B, C or 1, 2, 3 from them."""
    seen = set(pooled(item.answers for item in raw)) - set(chosen)
    right = set(pooled(item.key for item in raw if item.key)) - {"", "-", ".", "*"}
    for item in raw:
        if item.points and item.answers.family == "letter":
            won = item.points.translate(dict.fromkeys(cells.RIGHT_WORDS, 1)).astype(bool)
            right |= {word for word in item.answers.take(won).tally if len(word) == 1}
    if worded:
        return (seen - cells.BLANK_WORDS) | (right & seen)
    options = {word for word in right & seen if len(word) == 1 or word.isalpha()} - {
        word for word in right if len(word) > 1 and cells.marks(word) <= seen
    }
    options |= seen & {"YES", "NO", "TRUE", "FALSE"}
    for pair in ("TF", "YN"):
        options |= set(pair) if seen.issuperset(pair) and "E" not in seen else set()
    letters = cells.family(Counter(seen)) == "letter" or any(map(str.isalpha, options))
    for run in ("ABCDEFGHJK", "ABCDEFGHI") if letters else ("1234567", "01"):
        keyed = [index for index, word in enumerate(run) if word in right]
        for index, word in enumerate(run):
            follows = (
                index <= max(keyed, default=0 if run != "01" else -1) or run[index - 1] in options
            )
            if word in seen and follows and (word != "0" or word in right):
                options.add(word)
    return options


def _late_comers(raw: Sequence[Item], options: set[str]) -> set[str]:
    """An option that is never right and takes over towards the end may be a code for no answer."""
    keys = pooled(item.key for item in raw if item.key)
    if not keys or len(raw) < 10 or not (never := options - set(keys)):
        return set()

    def shares(items: Sequence[Item], word: str) -> list[float]:
        tallies = [item.answers.tally for item in items]
        return [tally[word] / max(sum(tally[o] for o in options), 1) for tally in tallies]

    early, last = raw[: len(raw) // 2], raw[-3:]
    return {w for w in never if min(shares(last, w)) > 3 * median(shares(early, w)) + 0.05}


def _raw(column: Column, options: set[str]) -> dict[str, str]:
    # A letter that is no option stands for "missing" or "omitted", and so does a zero.
    blanks = cells.BLANKS | {"0"} | ({"M", "O"} if any(map(str.isalpha, options)) else set())

    def meaning(word: str) -> str:
        if word in options:
            return OPTION
        if word in blanks:
            return "no answer"
        marks = cells.marks(word)
        several = word in cells.MARK_WORDS or (len(marks) > 1 and marks <= options)
        return MARKS if several else UNKNOWN

    return {word: meaning(word) for word in column.tally}


def _scores(column: Column, partial: str | None) -> dict[str, str]:
    tally = column.tally
    credit = {"1": 1.0} if "1" in tally else {}
    if others := [word for word in tally if cells.kind(word) not in ("score", "blank")]:
        values = {word: value for word in others if (value := cells.number(word) or 0) > 0}
        values |= {word: float(word) for word in ("8", "9") if word in tally}
        for word, value in sorted(values.items(), key=lambda entry: entry[1]):
            # Points come in steps. A gap, or a value in a few stray cells, marks a code.
            steps = value <= max(credit.values(), default=4) + 1
            common = tally[word] >= max(3, 0.01 * len(column.codes))
            if word not in column.missing and (value < 1 or (steps and (common or partial))):
                credit[word] = value
    top = max(credit.values(), default=1)
    below = {None: PARTIAL, "full": "wrong", "any": "right"}[partial]

    def meaning(word: str) -> str:
        if word in credit:
            return "right" if credit[word] == top else below
        if word in cells.BLANKS:
            return "no answer"
        return (
            "right"
            if word in cells.RIGHT_WORDS
            else "wrong"
            if word in cells.WRONG_WORDS
            else UNKNOWN
        )

    return {word: meaning(word) for word in tally}


def check(book: Codebook, items: Sequence[Item], table: Table) -> None:
    """Ask about whatever the codebook leaves open."""
    for item, meanings in zip(items, book.answers, strict=True):
        if (
            item.key is None
            and item.points is None
            and OPTION in map(meanings.get, item.answers.tally)
        ):
            raise KeyNeeded(
                f"The items {span([item.name for item in items])} hold the options chosen "
                f"({', '.join(book.options[:8])}), not scores. What is the answer key?",
                REMEDY,
                {"The first row is the key": {"key_row": int(table.rows[0])}}
                if not (table.parts or table.gathered)
                else {},
            )
    columns = [
        (column, meanings)
        for item, *both in zip(items, book.answers, book.points, strict=True)
        for column, meanings in zip((item.answers, item.points), both, strict=True)
        if column is not None
    ]
    for wanted, ask in ((UNKNOWN, _unknown), (PARTIAL, _partial)):
        for column, meanings in columns:
            if found := {word: 1 for word in column.tally if meanings[word] == wanted}:
                row = int(column.translate(found).argmax())
                count = sum(other.tally[cells.token(column.text(row))] for other, _ in columns)
                raise ask(column, row, table.place(row), count)


def _unknown(column: Column, row: int, place: str, count: int) -> Question:
    text = cells.tidy(column.text(row))
    word = cells.token(text)
    answers = {
        "No answer": "no answer",
        "A wrong answer": "wrong",
        "A right answer": "right",
        "The item was not presented": "not presented",
    }
    return Question(
        f"Column '{column.name}' has {cells.shown(text)} in {place}, which is not a known answer "
        f"or score ({count:,} in all). What does it mean?",
        "Correct the cell, list it among the codes for no answer (option: omit), or give its "
        "meaning (option: codes).",
        {label: {"codes": {word: meaning}} for label, meaning in answers.items()},
    )


def _partial(column: Column, row: int, place: str, count: int) -> Question:
    values = sorted((word for word in column.tally if word not in cells.BLANKS), key=natural)
    return Question(
        f"Column '{column.name}' holds {listed(values)}, which looks like partial credit (first in "
        f"{place}). The models need right or wrong. What counts as right? If these are the options "
        "chosen, give the answer key instead.",
        "Set the option partial to 'full' or 'any', or give a key (option: key).",
        {"Only full credit": {"partial": "full"}, "Any credit": {"partial": "any"}},
    )
