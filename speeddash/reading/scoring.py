"""Score every cell, leaving open whether a blank was omitted or not reached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Ints
from speeddash.reading import cells
from speeddash.reading.choices import Choices, KeyNeeded
from speeddash.reading.codes import MARKS, OPTION, Codebook
from speeddash.reading.files.table import Column
from speeddash.reading.grid import NOT_PRESENTED, OMITTED, RIGHT, WRONG
from speeddash.reading.layout import Item
from speeddash.reading.names import listed
from speeddash.responses import CONSTRUCTED, UNKNOWN_OPTIONS

BLANK = NOT_PRESENTED + 1
ENOUGH_TO_SHOW_OPTIONS = 200
_STATE = {"right": RIGHT, "omitted": OMITTED, "not presented": NOT_PRESENTED}
_STATE |= {"no answer": BLANK, "not reached": BLANK}


@dataclass(frozen=True, eq=False)
class Scores:
    states: Ints
    """(items, examinees), uint8: the codes of `Responses`, or `BLANK`."""
    answers: Ints | None
    """(examinees, items)"""
    options: Ints


def score(items: Sequence[Item], book: Codebook, choices: Choices) -> Scores:
    states = np.empty((len(items), len(items[0].answers.codes)), dtype=np.uint8)
    answers = np.zeros_like(states) if book.options else None
    number = {word: index + 1 for index, word in enumerate(book.options[:255])}
    counts = np.zeros(len(items), dtype=np.int64)
    for index, (item, meanings) in enumerate(zip(items, book.answers, strict=True)):
        states[index] = _states(item.answers, meanings)
        chosen = [word for word in item.answers.tally if meanings[word] in (OPTION, MARKS)]
        if answers is None or not chosen:
            continue
        answers[index] = item.answers.translate({word: number.get(word, 0) for word in chosen})
        # Where items alternate between A-D and F-J, the last letter is no count.
        numbers = [number[word] for word in chosen if word in number]
        counts[index] = max(numbers, default=0) if len(number) <= 6 else len(numbers)
        if item.points is not None:
            right = _states(item.points, book.points[index]) == RIGHT
            states[index, right & (states[index] == WRONG)] = RIGHT
        elif item.key is not None and item.name not in choices.exclude_items:
            states[index] |= _matches(item, item.key, chosen, book.options)
    if answers is None:
        return Scores(states, None, np.full(len(items), UNKNOWN_OPTIONS))
    # Among few examinees, a weak distractor can go unchosen.
    takers = np.count_nonzero(answers, axis=1)
    options = np.where((takers >= ENOUGH_TO_SHOW_OPTIONS) & (counts > 1), counts, _usual(counts))
    options[(counts == 0) & (states <= RIGHT).any(axis=1)] = CONSTRUCTED
    return Scores(states, np.ascontiguousarray(answers.T), options)


def _usual(counts: Ints) -> int:
    """The most options that a tenth of the items show: a stray mark adds none."""
    shown = counts[counts > 1]
    return int(np.quantile(shown, 0.9, method="lower")) if len(shown) else UNKNOWN_OPTIONS


def _states(column: Column, meanings: Mapping[str, str]) -> Ints:
    return column.translate({word: _STATE.get(meanings[word], WRONG) for word in column.tally})


def _matches(item: Item, key: Column, chosen: Sequence[str], options: Sequence[str]) -> Ints:
    """(examinees,) 1 where the answer is the key."""
    right = np.zeros(len(key.codes), dtype=np.uint8)
    for word in key.tally:
        rows = key.translate({word: 1}) if len(key.tally) > 1 else np.uint8(1)
        marks = cells.marks(word)
        if word in options or (len(word) == 1 and _is_like(word, options)):
            accepted = [word]
        elif marks and marks <= set(options):
            # "A|C" accepts either option; "AC" asks for both.
            either = any(sign in word for sign in ("|", "/", " OR "))
            both = [answer for answer in chosen if cells.marks(answer) == marks]
            accepted = list(marks) if either else both
            if not accepted and not any(len(answer) > 1 for answer in chosen):
                accepted = list(marks)
        elif (item.answers.translate(dict.fromkeys(chosen, 1)) & rows).any():
            raise KeyNeeded(
                f"The key has {cells.shown(word)} for item '{item.name}', but the options are "
                f"{listed(options, 8)}. What is the right answer?",
                "Correct the key (option: key), or exclude the item (option: exclude_items).",
            )
        else:
            continue
        right |= item.answers.translate(dict.fromkeys(set(accepted) & set(chosen), 1)) & rows
    return right


def _is_like(word: str, options: Sequence[str]) -> bool:
    """Whether it continues the options, though nobody chose it."""
    return bool({chr(ord(word) - 1), chr(ord(word) + 1)} & set(options)) and word.isalnum()
