"""What a fit of the time-limit model means, as tables."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.curves import Curves
from speeddash.conditions.minutes import group_minutes
from speeddash.conditions.sample import Sample
from speeddash.methods.fit import Fit, Speeds, SplitTest
from speeddash.methods.likelihoods import about
from speeddash.methods.time_limit.persons import fluidity, speed
from speeddash.responses import Note, Responses

MISFIT = 0.2
"""How far infit must be from 1 to matter, however many examinees make it significant."""
MANY_FINISHERS = 0.2
FEW_ITEMS = 15
"""With fewer items finished than this, the paper finds fluidity clearly biased."""


@dataclass(frozen=True, eq=False)
class TimeLimitEstimates:
    """On the Rasch scale, before alpha. Items and examinees without an estimate hold NaN."""

    sigma: Floats
    """(items,) difficulties, which sum to zero."""
    sigma_se: Floats
    ordinary: Floats
    """(items,) difficulties with not reached scored as wrong, equated on the most reached items."""
    infit: Floats
    infit_se: Floats
    outfit: Floats
    reached: Ints
    right: Ints
    minutes: Floats
    """(examinees,) the limit, or the time used by those who are `timed`."""
    timed: Bools
    """(examinees,) finishers whose own time is known."""
    precision: Floats
    precision_se: Floats
    extreme: Bools
    """(examinees,) all right or all wrong on the items that have a difficulty."""
    loglik: float
    """Conditional on the scores, so not comparable with that of any other model."""
    converged: bool


@dataclass(frozen=True, eq=False)
class TimeLimitUncertainty:
    draws: Floats
    tests: tuple[SplitTest, ...]


def fit(
    sample: Sample, estimates: TimeLimitEstimates, uncertainty: TimeLimitUncertainty | None
) -> Fit:
    """Its curves count blanks, and no guesses."""
    tables, blanks = Tables(sample, estimates), sample.not_reached
    draws, tests = (uncertainty.draws, uncertainty.tests) if uncertainty else (None, ())
    return Fit(
        sample,
        Curves(sample.groups, blanks, blanks, draws),
        converged=estimates.converged,
        items=lambda: tables.items,
        persons=lambda: tables.persons,
        loglik=estimates.loglik,
        n_parameters=int(np.isfinite(estimates.sigma).sum()) - 1,
        summary=tables.summary,
        notes=tables.notes,
        likelihoods=lambda _: about(sample.data, estimates.precision, estimates.precision_se),
        speeds=Speeds(tables.alpha, tests),
    )


def share_finishing(data: Responses) -> float:
    return float((data.reached == data.length)[data.included].mean())


@dataclass(frozen=True, eq=False)
class Tables:
    sample: Sample
    estimates: TimeLimitEstimates

    @property
    def data(self) -> Responses:
        return self.sample.data

    @property
    def alpha(self) -> float:
        return self.sample.settings["alpha"]

    @cached_property
    def items(self) -> pd.DataFrame:
        fit, alpha = self.estimates, self.alpha
        # One false flag in twenty tests, however many items they have.
        critical = -ndtri(0.025 / np.isfinite(fit.sigma).sum())
        columns = {
            "difficulty": alpha * fit.sigma,
            "difficulty_se": alpha * fit.sigma_se,
            "ordinary_difficulty": alpha * fit.ordinary,
            "reached": fit.reached,
            "p_correct": fit.right / np.where(fit.reached, fit.reached, np.nan),
            "infit": fit.infit,
            "infit_se": fit.infit_se,
            "outfit": fit.outfit,
            "misfit": abs(fit.infit - 1) > np.maximum(MISFIT, critical * fit.infit_se),
            "set_aside": self._reasons(),
        }
        return pd.DataFrame(columns)

    @cached_property
    def persons(self) -> pd.DataFrame:
        """A finisher's speed and fluidity are lower bounds, unless the file gives their time.

        Fluidity has only precision's error: whatever luck there is in the number of items
        finished changed the time that each item got, and so precision by as much the other way.
        """
        data, fit, alpha = self.data, self.estimates, self.alpha
        pace = speed(data.reached, fit.minutes)
        columns = {
            "finished": data.reached,
            "number_right": np.where(data.included, data.total, np.nan),
            "minutes": fit.minutes,
            "speed": pace,
            "speed_uncorrected": data.reached / fit.minutes,
            "precision": fit.precision,
            "precision_se": fit.precision_se,
            "fluidity": fluidity(fit.precision, pace, alpha),
            "fluidity_se": alpha * fit.precision_se,
            "lower_bound": data.included & (data.reached == data.length) & ~fit.timed,
            "extreme": fit.extreme,
        }
        return pd.DataFrame(columns)

    def summary(self) -> dict[str, Any]:
        return dict(self.sample.settings.own) | {"alpha_for_unit_variance": self._unit_alpha()}

    def notes(self) -> tuple[Note, ...]:
        return (self._limits(), *self._set_aside(), *self._cautions())

    def _reasons(self) -> list[str]:
        fit = self.estimates
        reasons = {
            "": np.isfinite(fit.sigma),
            "excluded": ~self.data.included_items,
            "nobody reached it": fit.reached == 0,
            "all who reached it were right": fit.right == fit.reached,
            "all who reached it were wrong": fit.right == 0,
        }
        other = "too few answers link it to the other items"
        return np.select(list(reasons.values()), list(reasons), other).tolist()

    def _unit_alpha(self) -> float | None:
        """The alpha that gives fluidity a variance of 1, net of measurement error."""
        variance = self.persons["fluidity"].var() - (self.persons["fluidity_se"] ** 2).mean()
        return float(self.alpha / np.sqrt(variance)) if variance > 0 else None

    def _limits(self) -> Note:
        each = group_minutes(self.data, self.sample.settings, self.sample.groups)
        low, high = np.nanquantile(self.sample.minutes, [0, 1])
        if low == high:
            words = f"{low:g} minutes"
        elif np.isnan(each).any():
            words = f"each examinee's own, from {low:g} to {high:g} minutes"
        else:
            pairs = zip(each, self.sample.groups.labels, strict=True)
            words = ", ".join(f"{limit:g} minutes for '{label}'" for limit, label in pairs)
        return Note(f"The time allowed was taken to be {words}. If that is wrong, set the minutes.")

    def _set_aside(self) -> list[Note]:
        aside = pd.Series(self.data.item_names).groupby(np.array(self._reasons()), sort=False)
        notes = [
            Note(
                f"No difficulty for {', '.join(names)} ({reason}). Such an item keeps "
                "its position and counts toward speed, but not toward precision."
            )
            for reason, names in aside
            if reason
        ]
        if extreme := int(self.estimates.extreme.sum()):
            missing = int(np.isnan(self.estimates.precision[self.data.included]).sum())
            notes.append(
                Note(
                    f"Examinees with all of their answers right, or all wrong: {extreme:,}. They "
                    "say nothing about the difficulties, and are marked as extreme in the table "
                    "of examinees"
                    + (f", where {missing:,} have no finite precision." if missing else ".")
                )
            )
        return notes

    def _cautions(self) -> list[Note]:
        notes = []
        if np.ptp(self.data.weight[self.data.included]) > 0:
            text = (
                "The time-limit model takes no weights: its difficulties, speeds and fluidities "
                "count every examinee once. The shares and the verdict are weighted."
            )
            notes.append(Note(text, warning=True))
        if finishing := float(self.persons["lower_bound"][self.data.included].mean()):
            many = finishing > MANY_FINISHERS
            text = (
                f"{finishing:.1%} of examinees reached the last item and may have had time left, "
                "so their speed and fluidity are lower bounds. The model assumes that nobody does"
            )
            remedy = ": with this many, check the HYBRID model too." if many else "."
            notes.append(Note(text + remedy, warning=many))
        few = float((self.data.reached[self.data.included] < FEW_ITEMS).mean())
        if few >= 0.05:
            text = (
                f"{few:.0%} of examinees finished fewer than {FEW_ITEMS} items. With so few, "
                "fluidity is imprecise, and comes out too low for the most able."
            )
            notes.append(Note(text, warning=few > MANY_FINISHERS))
        return notes
