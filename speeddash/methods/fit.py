"""What any method returns. Only the curves are required; a finding asks for what else it needs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.inference.guessing import GuessingTest
from speeddash.methods.losses import Losses
from speeddash.methods.needs import Needs
from speeddash.responses import Note

Table = Callable[[], pd.DataFrame]
"""A table that takes time, and so is made only when someone asks."""


@dataclass(frozen=True, eq=False)
class Scale:
    """Items and examinees on one scale of ability, with and without allowing for lack of time."""

    corrected: Calibration
    ordinary: Calibration
    """Every answer taken as a considered one. Where a method corrects nothing, it is the same."""
    items: Table
    """The estimates of `Review.items`, without the standard errors, which take longer."""
    item_fit: Table | None
    """Each item's `chi_square`, `df` and `p_value`, the same with `irt_`, and `misfit`. None while
    the page waits for a worker to make it."""
    points: Callable[[], tuple[Floats, Floats]]
    """The points to expect while working, (items, nodes), and while guessing, (items,)."""
    posterior: Callable[[Ints], Floats]
    """(rows, switch points from 0, nodes) for examinees by their row in the file."""
    mean_errors: Floats | float = np.nan
    """(groups,) standard errors of mean ability."""
    ability_p_value: float = np.nan
    """Of the test that the groups' mean abilities are equal."""


@dataclass(frozen=True)
class SplitTest:
    """Andersen's test that the items are equally difficult in each part of a split sample."""

    split: str
    parts: int
    statistic: float
    df: int
    expected: float
    """The statistic's mean under the model, which exceeds `df` when parts are small."""

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.df, self.statistic * self.df / self.expected))


@dataclass(frozen=True)
class Speeds:
    """Says that the fit has each examinee's speed, precision and fluidity."""

    alpha: float
    """The scale parameter of fluidity and difficulty."""
    tests: tuple[SplitTest, ...]


@dataclass(frozen=True, eq=False)
class Fit:
    """One method's account of one sample."""

    sample: Sample
    curves: Curves
    converged: bool = True
    items: Table = pd.DataFrame
    """The columns of `Review.items` after `item` and `position`."""
    persons: Table = pd.DataFrame
    """The columns of `Review.persons` after `id` and `group`."""
    loglik: float = np.nan
    n_parameters: int = 0
    summary: Callable[[], Mapping[str, Any]] = dict
    """What else belongs in `Review.summary`."""
    notes: Callable[[], tuple[Note, ...]] = tuple
    """What was set aside or assumed, and warnings."""
    doubts: tuple[str, ...] = ()
    """Reasons for which what the curves count beyond blanks cannot carry a verdict."""
    guessing: GuessingTest | None = None
    """Of whether anyone lost more than their blanks; None until the intervals are in."""
    rivals: tuple[Rival, ...] = ()
    """Other models' accounts of the same answers. The review adds those that need no model."""
    likelihoods: Callable[[bool], tuple[Floats, Floats]] | None = None
    """Abilities, and the (examinees, in time or out of time, abilities) likelihood of each one's
    answers. The argument says whether more than blanks may count as out of time."""
    scale: Scale | None = None
    losses: Callable[[], Losses] | None = None
    needs: Needs | None = None
    """The time that each examinee needs, from a method that reads the clock."""
    speeds: Speeds | None = None
    models: Table | None = None
    """Other models beside this one, on the same answers. None too while the page waits for it."""
    false_alarms: Curves | None = None
    """What the method reports on the same items when nobody guesses."""


def criteria(loglik: Any, parameters: Any, n_persons: int) -> dict[str, Any]:
    """AIC and BIC, of one fit or of columns of them."""
    penalties = {"aic": 2, "bic": float(np.log(n_persons))}
    return {name: each * parameters - 2 * loglik for name, each in penalties.items()}
