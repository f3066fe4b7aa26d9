"""What lack of time cost each examinee, which is all that a method says about costs."""

from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Floats


@dataclass(frozen=True, eq=False)
class Losses:
    """Arrays are (examinees,), given each one's own answers. All are 0 for those set aside.

    A loss is the points that the examinee would have earned with no limit, less those earned. What
    was given up with time in hand is no loss.
    """

    chance: Floats
    """That time cost the examinee anything."""
    items: Floats
    """The expected number of items lost."""
    points: Floats
    """The expected loss."""
    variance: Floats
    """The variance of the loss."""

    def __add__(self, other: "Losses") -> "Losses":
        """The losses of two separately timed sections together."""
        return Losses(
            1 - (1 - self.chance) * (1 - other.chance),
            self.items + other.items,
            self.points + other.points,
            self.variance + other.variance,
        )

    @property
    def if_any(self) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of the loss, given that there was one."""
        chance = np.maximum(self.chance, 1e-30)
        mean = self.points / chance
        return mean, np.sqrt(np.maximum((self.variance + self.points**2) / chance - mean**2, 0))
