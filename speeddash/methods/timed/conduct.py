"""What each examinee did about time, as draws from what their record leaves plausible."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from speeddash.arrays import Floats, Ints

ALL_DRAWS, FEWEST_DRAWS, MOST_DRAWS = 32000, 4, 64


@dataclass(frozen=True, eq=False)
class Conduct:
    """Arrays are (examinees, draws), and count items unless they are said to be otherwise."""

    lost: Ints
    """Left blank, guessed, or given under half the time needed, for lack of time."""
    least: Ints
    most: Ints
    """With `least`, the same when the least or the most that is plausible is blamed on time."""
    blank: Ints
    """Those of `lost` that were left blank."""
    hurried: Ints
    """Those of `lost` that were hurried."""
    gave_up: Ints
    """Left blank or guessed with time in hand."""
    need: Floats
    """Seconds to work every item in full, if none of the time used went on reviewing."""
    speed: Floats
    """(examinees,) minus the log of the time needed over a typical examinee's."""
    cost: Floats
    """(examinees, 2) the mean and the variance of the points lost."""

    @classmethod
    def of(
        cls, leanings: Ints, blank: Ints, hurried: Ints, gave_up: Ints, **rest: Floats
    ) -> "Conduct":
        """From the (leanings, examinees, draws) items lost, in types that are small to store."""
        counts = {"lost": leanings[0], "least": leanings.min(axis=0), "most": leanings.max(axis=0)}
        counts |= {"blank": blank, "hurried": hurried, "gave_up": gave_up}
        small: dict[str, Any] = {name: values.astype(np.int16) for name, values in counts.items()}
        small |= {name: values.astype(np.float32) for name, values in rest.items()}
        return cls(**small)

    def take(self, rows: Ints) -> "Conduct":
        return Conduct(*(getattr(self, field.name)[rows] for field in fields(self)))


def uniforms(rng: np.random.Generator, examinees: int) -> Floats:
    """(examinees, draws) spread evenly over 0 to 1 in each row, in random order."""
    draws = int(np.clip(ALL_DRAWS // examinees, FEWEST_DRAWS, MOST_DRAWS))
    steps = rng.permuted(np.tile(np.arange(draws, dtype=np.float32), (examinees, 1)), axis=1)
    return (steps + rng.random((examinees, 1), np.float32)) / draws


def chosen(chances: Floats, uniform: Floats) -> Ints:
    """(examinees, draws) from (examinees, outcomes) chances. The first outcome takes the rest."""
    pick = np.zeros(uniform.shape, np.int16)
    row, draw = np.nonzero(uniform < chances[:, 1:].sum(axis=1, keepdims=True))
    from_last = chances[row, :0:-1].cumsum(axis=1)
    pick[row, draw] = (uniform[row, draw, None] < from_last).sum(axis=1)
    return pick
