"""Answer keys: typed, in a file or sheet, in a row of the responses, or in a column of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from speeddash.reading import cells
from speeddash.reading.choices import KeyNeeded
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column, Table
from speeddash.reading.infer.shapes.strings import split_string
from speeddash.reading.infer.thresholds import MAJORITY
from speeddash.reading.names import about, listed, matched, natural, numbers, span

MAX_KEY_ROWS = limits.MAX_ITEMS * 50
_ONE_ANSWER = re.compile(
    r"(?:(?P<name>[^:]+):\s*|(?P<number>(?:\w\w+ )?\w+)[\s.),;=]+)?(?P<answer>[\w|/]*)"
)
TYPED = "the typed key"
REMEDY = "Give the right answers in item order (option: key)."


@dataclass(frozen=True)
class Key:
    source: str
    answers: Sequence[str]
    """Tokens."""
    names: Sequence[str] = ()
    """The items that the answers are for, where the key says."""
    labels: Sequence[str] = ()
    """Texts of which one may name the key's form."""
    file: str = ""
    """The file or sheet that it came from, if it has one to itself."""


def typed_keys(text: str, options: set[str]) -> list[Key]:
    """From `ABDC`, `A, B, D, C`, `1. A` on each line, or `Form 1: ABDC` for each form."""
    lines = [line for line in text.splitlines() if line.strip()]
    pairs = [pair for line in lines if (pair := _ONE_ANSWER.fullmatch(line.strip()))]
    answers = [cells.token(pair["answer"]) for pair in pairs]
    single = sum(len(answer) < 2 or answer in options for answer in answers)
    if len(pairs) == len(lines) > 2 and single > len(lines) / 2:
        return [Key(TYPED, answers, [pair["name"] or pair["number"] or "" for pair in pairs])]
    if keys := _numbered_keys(TYPED, text):
        return keys
    labelled = [line.partition(":") for line in lines]
    if all(colon for _, colon, _ in labelled):
        return [Key(TYPED, _split(rest, options), labels=[name]) for name, _, rest in labelled]
    if len(lines) > 1 and "\t" in text:
        return _grid_keys(TYPED, [line.split("\t") for line in lines], options)
    return [Key(TYPED, [answer for line in lines for answer in _split(line, options)])]


def _numbered_keys(source: str, text: str) -> list[Key]:
    """Letters that each follow their item's number, however they are laid out."""
    pairs = re.findall(r"(\d{1,3})[ \t.):=-]*([A-Z](?:[|/][A-Z])*)(?![\w|/])", text.upper())
    answers = {int(number): answer for number, answer in pairs}
    count = len(re.findall(r"\d+", text))
    if count < limits.MIN_ITEMS or sorted(answers) != list(range(1, count + 1)):
        return []
    return [Key(source, [answers[n] for n in sorted(answers)], list(map(str, sorted(answers))))]


def _split(text: str, options: set[str]) -> list[str]:
    numbered = re.findall(r"(\d+)[.)]\s*([^\s,;]+)", text)
    if len(numbered) > 2 and all(int(n) == at for at, (n, _) in enumerate(numbered, 1)):
        return [cells.token(answer) for _, answer in numbered]
    if mark := next((mark for mark in "\t;," if mark in text), None):
        return [cells.token(piece) for piece in text.split(mark)]
    pieces = [cells.token(piece) if len(piece) < 3 else piece.upper() for piece in text.split()]
    # A key is often typed in blocks of five.
    blocks = len(pieces) < 2 or len(pieces[0]) > 2
    if blocks and not options.issuperset(pieces) and all(map(str.isalnum, pieces)):
        return list("".join(text.upper().split()))
    return pieces


def table_keys(table: Table, options: set[str]) -> list[Key]:
    """The keys in a file or sheet, across or down; none if it holds no key."""
    if len(table) > MAX_KEY_ROWS:
        return []
    rows = [table.row(index) for index in range(len(table))]
    if table.named:
        rows.insert(0, [column.name for column in table.columns])
    source = f"the key in '{table.name}'"
    keys = _grid_keys(source, rows, options)
    keys = keys or _numbered_keys(source, "\n".join(map(" ".join, rows)))
    return [
        replace(key, labels=[*key.labels, Path(table.name).stem], file=table.name) for key in keys
    ]


def row_keys(table: Table, items: Sequence[str]) -> list[Key]:
    return [
        Key(
            "the key row",
            [cells.token(row[name]) for name in items if name in row],
            [name for name in items if name in row],
            [text for name, text in row.items() if name not in items],
        )
        for row in table.key_rows
    ]


def column_keys(column: Column, options: set[str]) -> list[Key]:
    """A whole key beside each examinee's answers, or one key that runs down the first rows."""
    source = f"the key in column '{column.name}'"
    texts = [text for code in column.used if (text := column.values[code]).strip()]
    if all(len(text) > limits.MIN_ITEMS for text in texts):
        return [Key(source, list(map(cells.token, split_string(t))), labels=[t]) for t in texts]
    last = np.flatnonzero(~column.empty())[-1]
    answers = [cells.token(column.text(row)) for row in range(min(last + 1, MAX_KEY_ROWS))]
    return [Key(source, answers)] if _are_answers(answers, options) else []


def _is_answer(word: str, options: set[str]) -> bool:
    return word in options or set() < cells.marks(word) <= options


def _are_answers(line: Sequence[str], options: set[str]) -> bool:
    filled = [word for word in line if word]
    count = sum(_is_answer(word, options) for word in filled)
    return count >= max(MAJORITY * len(filled), limits.MIN_ITEMS)


def _grid_keys(source: str, rows: Sequence[Sequence[str]], options: set[str]) -> list[Key]:
    """Turn the grid so that each line runs along the items: a line of names, lines of answers."""
    rows = [[cells.tidy(text) for text in row] for row in rows if any(map(cells.tidy, row))]
    width = max((sum(map(bool, row)) for row in rows), default=0)
    strings = [(row[0], _split(row[-1], options)) for row in rows if width <= 2]
    strings = [(label, line) for label, line in strings if len(line) > 4]
    if strings := [(label, line) for label, line in strings if _are_answers(line, options)]:
        return [Key(source, line, labels=[label]) for label, line in strings]
    while width > 1 and sum(map(bool, rows[0])) == 1:
        rows = rows[1:]
    down = len(rows) > width
    lines = [list(line) for line in zip_longest(*rows, fillvalue="")]
    lines = [line for line in lines if any(line)]
    if not down:
        lines = [list(line) for line in zip(*lines, strict=True)]

    def first(*topics: str) -> list[str] | None:
        return next((line for line in lines if about(line[0], *topics) and line not in found), None)

    def is_distinct(line: Sequence[str]) -> bool:
        return len(set(line)) == len(line)

    found = [line for line in lines if _are_answers(list(map(cells.token, line)), options)]
    found = [line for line in found if about(line[0], "key", "answer")] or [
        line
        for line in found
        if len(set(line[1:])) > 1 and not about(line[0], "item", "position", "points")
    ]
    if len(found) > 1:
        found = [line for line in found if not is_distinct(line)]
    if not found:
        return []
    position, form = first("position"), first("form")
    names = first("item") or next((x for x in lines if x not in found and is_distinct(x)), None)
    # The first cell is a heading if it is no answer, or if the names begin with one.
    headed = any(not _is_answer(cells.token(line[0]), options) for line in found)
    if len(lines) == 1 and len(found[0][0]) == 1:
        headed = False
    if names and len(found) > 1:
        headed = headed or (not re.search(r"\d", names[0]) and bool(re.search(r"\d", names[1])))
        headed = headed or about(names[0], "form")
    places = list(range(headed, len(found[0])))
    if position and names and names is not position:
        places.sort(key=lambda place: cells.number(position[place]) or 0 if position else 0)

    def key(line: Sequence[str], label: str, places: Sequence[int]) -> Key:
        answers = [cells.token(line[place]) for place in places]
        return Key(source, answers, [names[p] for p in places] if names else (), [label])

    if down and form and form is not names:
        forms = dict.fromkeys(form[place] for place in places)
        return [key(found[0], name, [p for p in places if form[p] == name]) for name in forms]
    return [key(line, line[0] if headed else "", places) for line in found]


def spellings(options: set[str]) -> dict[str, str]:
    """How else a key may write each option: `T` for `TRUE`, `B` for `B) Rome` or for `2`."""
    found: dict[str, str] = {}
    for same in (("T", "TRUE", "1"), ("F", "FALSE", "0"), ("Y", "YES"), ("N", "NO")):
        found |= {word: option for option in options & set(same[:2]) for word in same}
    if options >= {"1", "2"} and "0" not in options:
        found |= dict(zip("ABCDEFG", "1234567", strict=True))
    lettered = [m for o in options if (m := re.fullmatch(r"(?:OPTION )?([A-J])(?:[.)].*)?", o))]
    if len({match[1] for match in lettered}) == len(lettered):
        found |= {match[1]: match[0] for match in lettered}
    return found


def respelt(key: Key, options: set[str]) -> Key:
    """In the examinees' spelling, if all of it is in another."""
    spelling = spellings(options)
    used = {word for answer in key.answers for word in re.findall(r"\w+", answer)}
    if used & options or not used <= spelling.keys():
        return key
    answers = [re.sub(r"\w+", lambda word: spelling[word[0]], answer) for answer in key.answers]
    return replace(key, answers=answers)


def aligned(key: Key, items: Sequence[str], candidates: Sequence[Sequence[str]]) -> dict[str, str]:
    """Item name to its right answer: by name, or else along the first candidate as long as it."""
    by_name: dict[str, str] = {}
    for name, answer in zip(key.names, key.answers, strict=False):
        if name and by_name.setdefault(name, answer) != answer:
            raise KeyNeeded(
                f"Item '{name}' is keyed twice in {key.source}, as '{by_name[name]}' and as "
                f"'{answer}'. Which is right?",
                "Correct the key (option: key). To accept either, write them as A|B.",
            )
    # A bare number may be a position, which is settled below.
    worded = [name for name in by_name if not name.isdigit() or name in items]
    named = {items[at]: by_name[name] for name, at in matched(worded, items).items()}
    if len(named) > min(len(items), len(key.answers)) / 2:
        return named
    answers = list(key.answers)
    by_number = dict(zip(map(numbers, key.names), answers, strict=False))
    if len(by_number) == len(answers):
        # "Item 3" is Q3. A bare 3 is the third, unless the columns are only sorted as text.
        bare = all(name.isdigit() for name in key.names)
        same = sorted(map(numbers, items)) == sorted(by_number)
        if same and (not bare or list(items) == sorted(items) != sorted(items, key=natural)):
            return {name: by_number[numbers(name)] for name in items}
        if bare:
            answers = [by_number[number] for number in sorted(by_number)]
    while answers and not answers[-1] and len(answers) not in map(len, candidates):
        answers.pop()
    for names in candidates:
        if len(names) == len(answers):
            return dict(zip(names, answers, strict=True))
    form = f" for form {listed(key.labels[:1])}" if any(key.labels[:1]) and not key.names else ""
    raise KeyNeeded(
        f"There are {len(answers)} answers in {key.source}{form}, but {len(items)} items "
        f"({span(items)}). What is the key, with one answer for each item?",
        "Correct the key (option: key), or name the first and the last item (option: items).",
    )
