"""What every model's review has."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from speeddash.conditions.curves import Curves
from speeddash.conditions.groups import Groups
from speeddash.responses import Note, Responses
from speeddash.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Review(ABC):
    """One model fitted to one set of responses, as tables."""

    data: Responses
    settings: Settings
    groups: Groups
    curves: Curves

    @cached_property
    def curve(self) -> pd.DataFrame:
        """One row per group and position: the share not reached, guessing, and affected."""
        return self.curves.table()

    @property
    @abstractmethod
    def items(self) -> pd.DataFrame:
        """One row per item, in order."""

    @property
    @abstractmethod
    def persons(self) -> pd.DataFrame:
        """One row per examinee, in file order."""

    @property
    @abstractmethod
    def summary(self) -> dict[str, Any]:
        """The model, the size of the data, the fit statistics, and whether the fit converged."""

    @property
    @abstractmethod
    def notes(self) -> tuple[Note, ...]:
        """What was assumed in reading, what was set aside, and warnings."""

    @property
    def doubts(self) -> tuple[str, ...]:
        """Reasons for which the guessing part of the curves cannot carry a verdict."""
        return ()

    @property
    def converged(self) -> bool:
        return bool(self.summary["converged"])

    @property
    def has_intervals(self) -> bool:
        return self.curves.draws is not None

    def _examinees(self) -> dict[str, Any]:
        """The columns that `persons` begins with."""
        group = pd.Categorical.from_codes(self.groups.member, pd.Index(self.groups.labels))
        return {"id": self.data.ids, "group": group}


def criteria(loglik: Any, parameters: Any, n_persons: int) -> dict[str, Any]:
    """AIC and BIC, of one fit or of columns of them."""
    penalties = {"aic": 2, "bic": float(np.log(n_persons))}
    return {name: each * parameters - 2 * loglik for name, each in penalties.items()}
