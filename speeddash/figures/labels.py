"""Labels that fit their space and never collide."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
from scipy.optimize import isotonic_regression

from speeddash.arrays import Floats
from speeddash.conditions.groups import EVERYONE
from speeddash.figures.theme import Theme, escape

CHARACTER, LINE = 0.6, 1.3
"""The width of a character and the height of a line, in font sizes, with a little to spare."""


def fitted(labels: Iterable[str], width: int, lines: int = 1) -> list[str]:
    """Groups' labels, shortened and escaped."""
    return [escape(text, width, lines) for text in shortened(labels, width * lines)]


def shortened(labels: Iterable[str], length: int) -> list[str]:
    """Where any label is too long, all lose the words that they share."""
    texts = ["All examinees" if label == EVERYONE else str(label) for label in labels]
    if len(set(texts)) < 2 or max(map(len, texts)) <= length:
        return texts
    shared = set.intersection(*(set(text.split()) for text in texts)) - {"·", "minus"}
    return [_without(text, shared) for text in texts]


def pixels(theme: Theme, text: str) -> tuple[float, float]:
    """The width and height of an escaped label."""
    lines = text.split("<br>")
    return CHARACTER * theme.font_size * max(map(len, lines)), LINE * theme.font_size * len(lines)


def spread(wanted: Floats, gap: float) -> Floats:
    """The heights from 0 to 1 nearest to `wanted` that keep their order and lie `gap` apart."""
    order = np.argsort(wanted, kind="stable")
    steps = gap * np.arange(len(wanted))
    lowest = isotonic_regression(wanted[order] - steps).x
    placed = np.empty(len(wanted))
    placed[order] = np.clip(lowest, 0, 1 - gap / 2 - steps[-1]) + steps
    return placed


def beside(points: Floats, chosen: Iterable[int], sizes: Floats, box: Floats) -> Floats:
    """(chosen, 2) centres for labels of the given sizes, near their points and clear of the rest.

    Everything is in pixels, inside a plot of size `box`.
    """
    angle = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    reach = np.repeat([12.0, 28, 50, 80, 120], len(angle))
    direction = np.tile(np.column_stack([np.cos(angle), np.sin(angle)]), (5, 1))
    centres = np.empty((0, 2))
    for index, size in zip(chosen, sizes, strict=True):
        spots = points[index] + direction * (reach[:, None] + size / 2)
        spots = np.clip(spots, size / 2, box - size / 2)[:, None]
        hidden = (abs(spots - points) < size / 2 + 7).all(axis=2).sum(axis=1)
        crossed = (abs(spots - centres) < (size + sizes[: len(centres)]) / 2).all(axis=2)
        cost = 1e6 * crossed.any(axis=1) + 200 * hidden + reach + 5 * abs(direction[:, 1])
        centres = np.vstack([centres, spots[cost.argmin()]])
    return centres


def _without(text: str, shared: set[str]) -> str:
    """A run of shared words is cut to the one beside what differs, which is often a unit."""
    runs = [(common, list(words)) for common, words in groupby(text.split(), shared.__contains__)]
    if runs[0][0] and len(runs) > 1:
        runs[0] = (False, ["…" * (len(runs[0][1]) > 1) + runs[0][1][-1]] if len(runs) == 2 else [])
    return " ".join(
        f"{words[0].rstrip(',;:')}…" if common and len(words) > 1 else " ".join(words)
        for common, words in runs
    ).strip()
