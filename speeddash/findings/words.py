"""Numbers and lists as a sentence has them."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import ndtr

from speeddash.conditions.groups import EVERYONE

HEADLINE_WORDS = 20
"""The most that a headline may have. A user's label counts as one word."""
NEGLIGIBLE = 0.005
"""A share under this rounds to none."""
LONGEST_NAMES = 45
"""In characters. A longer list of groups is counted, not named."""


def fitting(*wordings: str) -> str:
    """The first wording that is short enough for a headline, or else the last."""
    return next((one for one in wordings if len(one.split()) <= HEADLINE_WORDS), wordings[-1])


def percent(share: float) -> str:
    """Whole percents, which never round to none or to all."""
    text = f"{share:z.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(text, text) if 0 < share < 1 else text


def in_ten(share: float) -> str:
    """A share as people say it, such as "about 4 in 10"; a percent where tenths are too coarse."""
    tenths = round(10 * share)
    near = 2 <= tenths <= 9 and abs(share - tenths / 10) <= 0.025
    words = "about half" if tenths == 5 else f"about {tenths} in 10"
    return words if near else percent(share)


def span(low: float, high: float) -> str:
    """A range of shares. Its ends are rounded plainly, since "under 1% to 4%" misreads."""
    if low > 1 - NEGLIGIBLE:
        return percent(low)
    return percent(high) if high < NEGLIGIBLE else f"{low:z.0%} to {high:z.0%}"


def at_most(share: float) -> str:
    """An upper limit of a share."""
    return "under 1%" if share < NEGLIGIBLE else f"at most {share:.0%}"


def between(low: float, high: float, brief: bool = False) -> str:
    """The 95% interval of a share, to follow its estimate; nothing if it has none to speak of."""
    kind = "" if brief else "95% interval "
    return "" if not high >= NEGLIGIBLE else f" ({kind}{span(low, high)})"


def amount(value: float) -> str:
    """Points or minutes: to a tenth, or to a hundredth where that would hide them."""
    return f"{value:z.2f}" if 0.005 <= abs(value) < 0.095 else f"{value:z,.1f}".removesuffix(".0")


def points(value: float) -> str:
    """Points of the test's score."""
    return f"{amount(value)} point{'' if amount(value) == '1' else 's'}"


def percentage_points(gap: float) -> str:
    """The size of a difference between two shares."""
    whole = round(100 * abs(gap))
    return count(whole, "percentage point") if whole else "under 1 percentage point"


def minutes(*limits: float) -> str:
    """Such as "60 minutes", or "50 and 55 minutes"."""
    return f"{listed(f'{limit:g}' for limit in limits)} minute{'' if limits == (1,) else 's'}"


def percentile(ability: float) -> str:
    """An ability in standard deviations from the average, such as "the 31st percentile"."""
    rank = int(np.clip(round(100 * ndtr(ability)), 1, 99))
    ending = "th" if rank // 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"the {rank}{ending} percentile"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(things: Iterable[object], most: int = 4) -> str:
    """Such as "a, b and c", or "a, b, c and 6 more"."""
    words = [str(thing) for thing in things]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def name(label: str) -> str:
    """A group in a sentence. The quotes keep a label such as 2 from reading as a number."""
    return "all examinees" if label == EVERYONE else f"“{label}”"


def names(labels: Sequence[str], noun: str = "group") -> str:
    """Groups by name where that is short enough for a headline, and otherwise by number."""
    named = listed(map(name, labels), len(labels))
    return named if len(named) <= LONGEST_NAMES or len(labels) == 1 else count(len(labels), noun)


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def capital(text: str) -> str:
    """With a capital first letter. Unlike `str.capitalize`, this leaves labels as they are."""
    return text[:1].upper() + text[1:]


def paragraph(*sentences: str | None) -> str:
    """The sentences that are not empty, as one text."""
    return " ".join(filter(None, sentences))


def condition(label: str) -> str:
    """A group in a table."""
    return "All examinees" if label == EVERYONE else label
