"""One model's account of one set of responses, as the tables that scripts and findings read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves
from speeddash.conditions.groups import Groups
from speeddash.conditions.minutes import with_units
from speeddash.conditions.sample import Sample
from speeddash.engine.parallel import serial_blas
from speeddash.errors import InputError
from speeddash.inference.blanks import BLANK_TEST_LEVEL, blank_p_value
from speeddash.inference.guessing import GuessingTest
from speeddash.inference.profile import Z
from speeddash.methods.fit import Fit, Scale, criteria
from speeddash.methods.method import Method
from speeddash.methods.registry import method_named
from speeddash.responses import Note, Responses
from speeddash.review.by_ability import curve_for_ability
from speeddash.review.rivals.claim import Claim, claim
from speeddash.settings import Settings


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """A `Fit` for each separately timed section; most tests have only one.

    `curve`, `items`, `persons`, `summary` and `notes` cover every section. The rest describe a test
    under one clock, such as each review in `sections`.
    """

    data: Responses
    """Examinees with extra time are set aside here."""
    settings: Settings
    fits: Mapping[str, Fit]
    accommodation: "Review | None" = None
    """The review of those with extra time, as the group `EXTRA_TIME` beside everyone else."""

    @property
    def method(self) -> Method:
        return method_named(self.settings.model)

    @cached_property
    def sections(self) -> dict[str, "Review"]:
        """The review of each section, by name; of a test under one clock, this review alone."""
        if len(self.fits) == 1:
            return dict.fromkeys(self.fits, self)
        extra = self.accommodation.sections if self.accommodation else {}
        return {
            name: Review(fit.sample.data, fit.sample.settings, {name: fit}, extra.get(name))
            for name, fit in self.fits.items()
        }

    @cached_property
    def curve(self) -> pd.DataFrame:
        """One row for each section, group and position: the shares out of time, with the band."""
        parts = [one.curves.table().assign(section=name) for name, one in self.sections.items()]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def items(self) -> pd.DataFrame:
        """One row for each item, in order."""

        def table(fit: Fit) -> pd.DataFrame:
            data = fit.sample.data
            names = {"item": data.item_names, "position": data.positions}
            return pd.DataFrame(names).join(fit.items())

        return self._stacked(table)

    @cached_property
    def persons(self) -> pd.DataFrame:
        """One row for each examinee, in file order; with sections, one for each in each."""

        def table(fit: Fit) -> pd.DataFrame:
            groups = fit.sample.groups
            group = pd.Categorical.from_codes(groups.member, pd.Index(groups.labels))
            return pd.DataFrame({"id": self.data.ids, "group": group}).join(fit.persons())

        return self._stacked(table)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The model, the size of the data, the fit statistics, and whether the fit converged."""
        n_persons, fits = int(self.data.included.sum()), self.fits.values()
        loglik, parameters = sum(fit.loglik for fit in fits), sum(fit.n_parameters for fit in fits)
        summary = {
            "model": self.settings.model,
            "n_persons": n_persons,
            "n_items": len(self.data.items),
            "n_parameters": parameters,
            "loglik": loglik,
            **criteria(loglik, parameters, n_persons),
            "converged": self.converged,
        }
        if len(fits) > 1:
            return summary | {"sections": {k: one.summary for k, one in self.sections.items()}}
        if test := self.switching_test:
            summary |= {"guessing_p_value": test.p_value, "speeded": self.speeded}
        return summary | dict(self.fit.summary())

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """What was assumed in reading, what was set aside, and warnings."""
        own = (
            replace(note, text=f"{name}: {note.text}") if len(self.fits) > 1 else note
            for name, fit in self.fits.items()
            for note in fit.notes()
        )
        return (*self.data.notes, *own)

    @cached_property
    def with_units(self) -> "Review":
        """The same review for people to read: its labels say "90 min" where the file says "90"."""
        if (data := with_units(self.data)) is self.data:
            return self

        def relabelled(fit: Fit) -> Fit:
            sample = Sample(with_units(fit.sample.data), fit.sample.settings)
            alarms = fit.false_alarms and replace(fit.false_alarms, groups=sample.groups)
            curves = replace(fit.curves, groups=sample.groups)
            return replace(fit, sample=sample, curves=curves, false_alarms=alarms)

        return replace(self, data=data, fits={k: relabelled(fit) for k, fit in self.fits.items()})

    @property
    def converged(self) -> bool:
        return all(fit.converged for fit in self.fits.values())

    @property
    def has_intervals(self) -> bool:
        return all(fit.curves.draws is not None for fit in self.fits.values())

    # Of a test under one clock.

    @property
    def section(self) -> str:
        if len(self.fits) > 1:
            raise InputError(
                "This test has separately timed sections. Take one from `review.sections`: "
                f"{', '.join(map(repr, self.fits))}."
            )
        return next(iter(self.fits))

    @property
    def fit(self) -> Fit:
        return self.fits[self.section]

    @property
    def sample(self) -> Sample:
        return self.fit.sample

    @property
    def groups(self) -> Groups:
        return self.sample.groups

    @property
    def claim(self) -> Claim:
        """What the fit may claim, once its rivals have been heard."""
        return claim(self.fit, self.method)

    @property
    def curves(self) -> Curves:
        return self.claim.curves

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.fit.doubts

    @property
    def models(self) -> pd.DataFrame | None:
        """The models side by side; None while the page waits for them, or if there are none."""
        return self.fit.models() if self.fit.models else None

    @property
    def switching_test(self) -> GuessingTest | None:
        """Of whether anyone switched to guessing; None until the intervals are in."""
        return self.fit.guessing

    @cached_property
    def speeded(self) -> bool:
        """Whether there is evidence that anyone ran out of time, by guesses or by blanks."""
        everyone = np.arange(len(self.groups.cell_size))
        sure = bool(self.curves.by_share(everyone, 1.0).limits[0][0] > 0)
        if self.fit.needs:
            return sure
        blanks = blank_p_value(self.data) <= BLANK_TEST_LEVEL
        return self.claim.beyond_blanks or (blanks and (sure or not self.has_intervals))

    @property
    def scale(self) -> Scale:
        """`fit.scale`, for callers that cannot do without it."""
        if self.fit.scale is None:
            raise InputError(
                f"The model '{self.settings.model}' has no scale of ability here, which this "
                "needs. Use a model that has one, such as 'hybrid'."
            )
        return self.fit.scale

    @cached_property
    def ability(self) -> pd.DataFrame:
        """Each group's ability while working, so free of what time did to it."""
        mean, sd = self.scale.corrected.mean, self.scale.corrected.sd
        reach = Z * self.scale.mean_errors
        limits = {"mean_low": mean - reach, "mean_high": mean + reach}
        return pd.DataFrame({"group": self.groups.labels, "mean": mean, **limits, "sd": sd})

    def posterior(self, rows: Ints) -> Floats:
        """Where examinees ran out of time, and how able they are.

        Args:
            rows: The examinees' rows in the file, from 0.

        Returns:
            (rows, switch points from 0, `scale.corrected.nodes`), summing to 1 for each row.
        """
        return self.scale.posterior(np.asarray(rows))

    def curve_for_ability(
        self, low: float, high: float, by: tuple[str, ...] | None = None
    ) -> pd.DataFrame:
        """The share affected among the examinees whose ability lies in a range.

        Args:
            low, high: The range, in SDs from the mean of all examinees.
            by: The columns to keep apart; by default all that were compared.

        Returns:
            One row for each group and position, with `n` and `affected`.
        """
        return curve_for_ability(self.groups, self.scale.corrected, low, high, by)

    def _stacked(self, table: Callable[[Fit], pd.DataFrame]) -> pd.DataFrame:
        with serial_blas():
            if len(self.fits) == 1:
                return table(self.fit)
            parts = [table(fit).assign(section=name) for name, fit in self.fits.items()]
        return pd.concat(parts, ignore_index=True)
