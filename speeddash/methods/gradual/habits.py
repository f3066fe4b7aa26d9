"""The classes of examinees: how short of time they are, and what they do about it.

Someone who needs `u` times the limit, with `u` above 1, has one of three habits:

    guess:  works the first 1/u of the items, and guesses the rest
    hurry:  works in full until half time, and gives each later item the share of its time that is
            left, which is also the chance that it is worked and not guessed
    skip:   passes over what looks hard, comes back while time remains, and guesses the rest

The first class lacks no time. Then come each habit's levels of `u`.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy.special import ndtr

from speeddash.arrays import Floats

HABITS = GUESS, HURRY, SKIP = range(3)
EDGES = np.array([0.0, 0.08, 0.18, 0.31, 0.48, 0.72])
"""The log of `u` at which each level begins."""
CLASSES = 1 + len(HABITS) * len(EDGES)
HABIT = np.r_[-1, np.repeat(HABITS, len(EDGES))]
"""(classes,)"""

UNEVEN_HASTE = 0.3
"""The SD of the log of an item's part in an examinee's haste."""
SAVED_BY_SKIPPING = 0.85
_LAST_EDGE, _STEPS = 1.1, 12
_ENDS = np.r_[EDGES[1:], _LAST_EDGE]
_NEED = np.exp(EDGES[:, None] + (_ENDS - EDGES)[:, None] * (np.arange(_STEPS) + 0.5) / _STEPS)
"""(levels, steps) the values of `u` that each level averages."""


def looks_hard(known: Floats) -> Floats:
    """The chance of passing over an item, from the share of it that the examinee knows."""
    return (1 - known) ** 3


@dataclass(frozen=True, eq=False)
class Habits:
    """The classes on a form of one length. An answer is a guess with the chance

    guessed + skipped x looks_hard
    """

    length: int
    hard: Floats
    """(nodes,) the share of the items that look hard at each ability."""

    @cached_property
    def chances(self) -> Floats:
        """(guessed and skipped, classes, positions, nodes)."""
        need = _NEED[:, 1::3, None, None]
        saved = need * self.hard * SAVED_BY_SKIPPING
        unfinished = self._after(1 / (need - saved))
        unvisited = self._after((1 - need + saved) / (saved + 1e-9)) * (1 - unfinished)
        by_habit = {
            (0, GUESS): self._after(1 / need),
            (0, HURRY): self._after(0.5 / need) * (1 - _effort(need)),
            (0, SKIP): unfinished,
            (1, SKIP): unvisited,
        }
        chances = np.zeros((2, CLASSES, self.length, len(self.hard)))
        for (part, habit), chance in by_habit.items():
            chances[part, habit == HABIT] = chance.mean(axis=1)
        return chances

    def _after(self, place: Floats) -> Floats:
        """(..., positions, 1 or nodes) the part of each item that is past a share of the test."""
        return np.clip(np.arange(1, self.length + 1)[:, None] - place * self.length, 0, 1)


@cache
def items_kept(length: int, haste: float = 1.0) -> Floats:
    """(classes, length + 1) the chance of losing all but 0, 1, ... items.

    A hurried item is lost when it gets under half the time that it needs. With the share s of that
    time it is taken to be worked with the chance s ** `haste`.
    """
    stopped = np.ceil(length * (1 - 1 / _NEED))
    starved = ndtr(np.log(np.log(_effort(_NEED)) / np.log(0.5) / haste) / UNEVEN_HASTE)
    hurried = np.round(length * (1 - 0.5 / _NEED) * starved)
    lost = np.concatenate([np.zeros((1, _STEPS)), stopped, hurried, stopped])
    return (length - lost[:, :, None] == np.arange(length + 1)).mean(axis=1)


def _effort(need: Floats) -> Floats:
    """The time that is left at half time, as a share of what the rest needs."""
    return 0.5 / (need - 0.5)
