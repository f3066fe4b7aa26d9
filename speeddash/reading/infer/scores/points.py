"""The points that an item's scores stand for, as equal steps of credit."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from speeddash.reading import cells
from speeddash.reading.choices import Choices
from speeddash.reading.files import limits
from speeddash.reading.files.table import Column
from speeddash.reading.infer.scores.codes import chosen_codes
from speeddash.reading.infer.thresholds import (
    LARGEST_FIRST_STEP,
    MOST_LETTERS,
    MOST_STEPS,
    POINTS_AGREE,
    ROUNDED_STEPS,
    STEP_SLACK,
    STRAY,
)
from speeddash.reading.layout import Item
from speeddash.reading.schema import PARTIAL, UNKNOWN, ItemUse

ROUND_POINTS = {10, 20, 25, 50, 100}


def scales_of(
    items: Sequence[Item], choices: Choices
) -> dict[Item, tuple[dict[str, int], int, float]]:
    """For each item that has scores: each token's steps of credit, its steps, and its points."""
    chosen = chosen_codes(choices)
    tallies = {item: _tally(item.points or item.answers, chosen) for item in items}
    plain = [_point_values(tally, None, trusting=False) for tally in tallies.values()]
    # Once several items have partial credit, a rare high score is no stray.
    trusting = sum(len(own) > 1 for own in plain) > 1 or choices.scored or bool(choices.partial)
    in_points = any(value > 1 for own in plain for value in own.values())
    scales = {}
    for item, tally in tallies.items():
        # The map's points are the top of the scale, or else the weight of a right answer.
        most = item.out_of or (item.worth if in_points else None)
        values = _point_values(tally, most or (np.inf if choices.scored else None), trusting)
        credits, steps, points = _credits(values, most, choices.partial)
        right = {word: steps for word, meaning in chosen.items() if meaning == "right"}
        scales[item] = credits | right, steps, points
    return scales


def _tally(column: Column, chosen: Collection[str]) -> dict[str, int]:
    """Without the codes whose meaning the file or the user has given."""
    return {w: n for w, n in column.tally.items() if w not in column.missing and w not in chosen}


def _point_values(tally: Mapping[str, int], most: float | None, trusting: bool) -> dict[str, float]:
    """The points that each token stands for. A token that is left out may be a code.

    most: the item's highest score, where that is stated.
    trusting: whether even a value in a few stray cells is points.
    """
    numeric = {word: value for word in tally if (value := cells.number(word) or 0) > 0}
    values = {word: 1.0 for word in tally if word in cells.RIGHT_WORDS}
    values |= {word: 0.5 for word in tally if word == "PARTIAL CREDIT"}
    # An essay's long scale may start high and have gaps.
    scale = sorted(value for word, value in numeric.items() if word not in cells.BLANKS)
    if most is None and len(scale) >= MOST_LETTERS and scale[-1] - scale[0] <= 2 * len(scale):
        values |= {word: value for word, value in numeric.items() if value <= scale[-1]}
    for word, value in sorted(numeric.items(), key=lambda entry: entry[1]):
        # Points come in steps. A gap, or a value in a few stray cells, marks a code.
        top, step = max(values.values(), default=0), max(min(values.values(), default=1), 1)
        follows = (
            value <= top + step if values else value <= LARGEST_FIRST_STEP or value in ROUND_POINTS
        )
        common = trusting or tally[word] >= max(limits.MIN_ITEMS, STRAY / 2 * sum(tally.values()))
        if value <= (most or 1) or (follows and common and (most is None or value <= most)):
            values[word] = value
    return values


def _credits(
    values: Mapping[str, float], most: float | None, partial: str | None
) -> tuple[dict[str, int], int, float]:
    top = most or max([*values.values(), 0]) or 1
    if most is None and 0 < top < 1 and len(values) > 1:
        top = 1
    if partial in ("full", "any"):
        return {word: int(partial == "any" or value == top) for word, value in values.items()}, 1, 1
    shares = np.array(list(values.values())) / top

    def fits(steps: int) -> bool:
        return bool((np.abs(shares - np.round(shares * steps) / steps) * top <= STEP_SLACK).all())

    steps = next(filter(fits, range(1, MOST_STEPS + 1)), ROUNDED_STEPS)
    return {word: round(value / top * steps) for word, value in values.items()}, steps, top


def score_meanings(column: Column, credits: Mapping[str, int], steps: int) -> dict[str, str]:
    def meaning(word: str) -> str:
        if word in credits:
            return "right" if credits[word] == steps else PARTIAL if credits[word] else "wrong"
        if word in cells.BLANKS:
            return "no answer"
        return "wrong" if word in cells.WRONG_WORDS else UNKNOWN

    return {word: meaning(word) for word in column.tally}


def look_like_options(items: Sequence[Item], uses: Sequence[ItemUse], examinees: int) -> bool:
    """Digits beside zeros can be options too. Unlike points, they do not rise with ability."""
    total, squares, count = np.zeros((3, examinees))
    varied = 0
    for item, use in zip(items, uses, strict=True):
        digits = {
            w: int(w) for w in item.answers.tally.keys() & use.credits if w in tuple("1234567")
        }
        if len(digits) > 1 and item.out_of is None and item.worth is None:
            varied, values = varied + 1, item.answers.translate(digits)
            rows, values = item.examinees(values > 0), values[values > 0]
            scaled = (values - values.mean()) / values.std()
            total[rows] += scaled
            squares[rows] += scaled**2
            count[rows] += 1
    if varied <= len(items) / 2:
        return False
    return (total**2 - squares).sum() < POINTS_AGREE * max((count * (count - 1)).sum(), 1)
