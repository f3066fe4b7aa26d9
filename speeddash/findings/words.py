"""Numbers and lists as a sentence has them."""

from collections.abc import Iterable

import numpy as np

from speeddash.conditions.groups import EVERYONE


def percent(share: float) -> str:
    """Whole percents, with a decimal where rounding would claim none or all."""
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if 0 < share < 0.0095 or 0.995 <= share < 1 else f"{share:.0%}"


def between(low: float, high: float, brief: bool = False) -> str:
    """The 95% interval of a share, to follow its estimate; nothing while there is none."""
    kind = "" if brief else "95% interval "
    return "" if np.isnan(low) else f" ({kind}{percent(low)} to {percent(high)})"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[object], most: int = 4) -> str:
    """Such as "a, b and c", or "a, b, c and 6 more"."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def name(label: str) -> str:
    """A group in a sentence. The quotes keep a label such as 2 from reading as a number."""
    return "all examinees" if label == EVERYONE else f"“{label}”"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
