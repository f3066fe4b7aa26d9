"""The programme's tolerance, and a curve held against it."""

from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Ints
from speeddash.conditions.curves import Curves
from speeddash.errors import InputError

MEETS, FAILS, UNSURE, NONE = "meets", "fails", "cannot tell", "no verdict"
UNDER_ONE = "under 1%"


@dataclass(frozen=True)
class Tolerance:
    """The largest acceptable shares affected. The default is the ETS rule, guessers included."""

    early: float = 0.05
    last: float = 0.20
    at: float = 0.75
    """The share of the test at which `early` applies."""

    def __post_init__(self) -> None:
        if not (0 <= self.early <= 1 and 0 <= self.last <= 1):
            raise InputError("A tolerance is a share of examinees. Enter one from 0% to 100%.")
        if not 0 < self.at <= 1:
            raise InputError("The earlier checkpoint must lie above 0% and up to 100% of the test.")

    @property
    def checkpoints(self) -> tuple[tuple[float, float], ...]:
        """Each as (share of the test, largest share affected)."""
        return (self.at, self.early), (1.0, self.last)

    def __str__(self) -> str:
        early, last = (f"{100 * most:g}% {place(share)}" for share, most in self.checkpoints)
        return f"at most {early} and {last}"


@dataclass(frozen=True)
class Check:
    """The share affected at one checkpoint, with its 95% interval."""

    share: float
    tolerance: float
    not_reached: float
    affected: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate} {place(self.share)} ({self.interval})"

    @property
    def estimate(self) -> str:
        return UNDER_ONE if 0 < self.affected < self._least else self._percent(self.affected)

    @property
    def outcome(self) -> str:
        if self.low > self.tolerance:
            return FAILS
        return MEETS if self.high <= self.tolerance else UNSURE

    @property
    def interval(self) -> str:
        if self.high < self._least:
            return UNDER_ONE
        return f"{self._percent(self.low)} to {self._percent(self.high)}"

    @property
    def _least(self) -> float:
        """What rounds to nothing, unless the tolerance is as small."""
        return 0.005 * (self.tolerance >= 0.01)

    def _percent(self, value: float) -> str:
        """With a decimal where rounding would pass it off as the tolerance, or as everyone."""
        near = abs(value - self.tolerance) < 0.005 or value >= 0.995
        return f"{value:.1%}" if near and 0 < value < 0.9995 else f"{value:.0%}"


def checks_of(curves: Curves, cells: Ints, tolerance: Tolerance) -> tuple[Check, ...]:
    """The pool of `cells` at each of the tolerance's checkpoints."""
    shares, most = np.array(tolerance.checkpoints).T
    curve = curves.by_share(cells, shares)
    rows = np.column_stack([shares, most, curve.not_reached, curve.affected, *curve.limits])
    return tuple(Check(*row) for row in rows.tolist())


def place(share: float) -> str:
    """A checkpoint in words."""
    names = {1.0: "the last item", 0.75: "three quarters of the test"}
    return f"at {names.get(share, f'{100 * share:g}% of the test')}"
