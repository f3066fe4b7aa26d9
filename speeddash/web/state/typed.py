"""Lists as people type or paste them into a box, and as the box shows them again."""

import re
from itertools import pairwise

import numpy as np

from speeddash.errors import InputError

Scale = tuple[tuple[float, float], ...]
NUMBER = r"-?(?:\d{1,9}(?:\.\d*)?|\.\d+)"


def parse_options(text: str) -> int | tuple[int, ...] | None:
    words = _words(text)
    if not all(word.isdecimal() for word in words):
        raise InputError(
            f"The answer options read “{text}”. Under More settings, type one whole number for all "
            "items, such as 4, or one for each item, with 0 for a written answer."
        )
    counts = tuple(map(int, words))
    return counts[0] if len(counts) == 1 else counts or None


def options_text(options: int | tuple[int, ...] | None) -> str:
    """The reverse of `parse_options`."""
    return "" if options is None else " ".join(map(str, np.atleast_1d(options)))


def parse_passages(text: str, n_items: int) -> tuple[int, ...] | None:
    """Ranges of item numbers, such as "1-8, 12-20", as lengths. Other items stand alone."""
    lengths: list[int] = []
    ranges = []
    for part in filter(str.strip, re.split(r"[,;]", text)):
        found = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-\u2013:]|to)\s*(\d{1,9})\s*", part)
        ranges.append((int(found[1]), int(found[2]), part) if found else (0, 0, part))
    for first, last, part in sorted(ranges):
        if not sum(lengths) < first <= last <= n_items:
            raise InputError(
                f"“{part.strip()}” does not mark a passage. Under More settings, give each one's "
                f"first and last item, such as 1-8, 9-16, from 1 to {n_items} and without overlap."
            )
        lengths += [1] * (first - 1 - sum(lengths)) + [last - first + 1]
    return (*lengths, *[1] * (n_items - sum(lengths))) if lengths else None


def passage_ranges(lengths: tuple[int, ...] | None) -> str:
    """The reverse of `parse_passages`."""
    spans = zip(lengths or (), np.cumsum(lengths or ()), strict=True)
    return ", ".join(f"{last - length + 1}-{last}" for length, last in spans if length > 1)


def parse_cuts(text: str) -> tuple[float, ...]:
    """Points, such as "30, 42.5", or shares of the form's points, such as "60%" or "0.6"."""
    cuts = set()
    # A comma is a decimal mark in "0,6" and "42,5", and parts two scores in "30,40".
    for word in _words(re.sub(r"(?<=\d),(?=\d\b)|(?<=\b0),(?=\d)", ".", text).replace(" %", "%")):
        found = re.fullmatch(f"({NUMBER})(%?)", word)
        if not found or not 0 < float(found[1]) < (100 if found[2] else np.inf):
            raise InputError(f"“{word}” is not a cut score. Type points, such as 30, or 60%.")
        cuts.add(float(found[1]) / (100 if found[2] else 1))
    return tuple(sorted(cuts))


def cuts_text(cuts: tuple[float, ...]) -> str:
    """The reverse of `parse_cuts`."""
    return ", ".join(f"{100 * cut:g}%" if cut < 1 else f"{cut:g}" for cut in cuts)


def parse_scale(text: str) -> Scale:
    """Points and their reported scores in turn, as two pasted columns give them."""
    # A spreadsheet parts its columns by tabs, and then a comma is a decimal mark.
    words = _words((text.replace(",", ".") if "\t" in text else text).replace("=", " "))
    while words and not re.fullmatch(NUMBER, words[0]):
        words.pop(0)
    pairs = bool(words) and len(words) % 2 == 0 and all(re.fullmatch(NUMBER, w) for w in words)
    numbers = [float(word) for word in words] if pairs else []
    table = sorted(zip(numbers[::2], numbers[1::2], strict=True))
    steps = np.array([np.subtract(upper, lower) for lower, upper in pairwise(table)]).reshape(-1, 2)
    one_way = (steps[:, 1] >= 0).all() or (steps[:, 1] <= 0).all()
    if text.strip() and not (len(steps) and steps[:, 0].all() and one_way):
        raise InputError(
            "That is not a raw-to-scale table. Paste two columns, points and then the reported "
            "score, with each number of points once; or type pairs, such as 0=200, 30=500, 50=800."
        )
    return tuple(table)


def scale_text(scale: Scale) -> str:
    """The reverse of `parse_scale`."""
    return ", ".join(f"{points:g}={reported:g}" for points, reported in scale)


def _words(text: str) -> list[str]:
    return re.sub("[,;]", " ", text).split()
