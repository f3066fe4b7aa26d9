"""The review of `hybrid`, `hybrid-1995` or `irt`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves, not_reached
from speeddash.conditions.groups import form_groups
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.engine.fit import examinee_posteriors, restore
from speeddash.engine.model import State
from speeddash.engine.parallel import serial_blas
from speeddash.inference.guessing import GuessingTest
from speeddash.inference.profile import Z
from speeddash.responses import Note, Responses
from speeddash.review.abilities import modes
from speeddash.review.cautions import cautions, doubts
from speeddash.review.comparison import comparison_table
from speeddash.review.estimates import Estimates, lay_out, spec
from speeddash.review.review import Review, criteria
from speeddash.review.uncertainty import Uncertainty, item_errors, measure
from speeddash.settings import Settings

BLANK_TEST_LEVEL = 0.005


@dataclass(frozen=True, eq=False, repr=False)
class HybridReview(Review):
    estimates: Estimates
    uncertainty: Uncertainty | None

    @property
    def fit(self) -> Calibration:
        return self.estimates.fit

    @property
    def ordinary(self) -> Calibration:
        return self.estimates.ordinary

    @property
    def passages(self) -> tuple[int, ...] | None:
        return self.estimates.passages

    @cached_property
    def item_estimates(self) -> pd.DataFrame:
        """`items` without the standard errors, which take longer than the fit."""
        design, fit = self._design, self.fit
        columns = {
            "item": self.data.item_names,
            "position": self.data.positions,
            "a": fit.a,
            "b": fit.b,
        }
        if fit.model != "irt":
            columns |= {"irt_a": self.ordinary.a, "irt_b": self.ordinary.b}
        return pd.DataFrame(columns).assign(
            floor=fit.floor,
            passage=pd.Series(design.passage + 1, dtype="Int64").mask(design.passage < 0),
            p_correct=design.classical.p_correct,
            item_rest=design.classical.item_rest,
        )

    @cached_property
    def items(self) -> pd.DataFrame:
        with serial_blas():
            known = self.uncertainty
            a_se, b_se = known.item_errors if known else item_errors(measure(self.state))
        table = self.item_estimates
        return table.loc[:, :"b"].assign(a_se=a_se, b_se=b_se).join(table.iloc[:, 4:])

    @cached_property
    def persons(self) -> pd.DataFrame:
        fit = self.fit
        columns = self._examinees() | {"theta": fit.theta, "theta_se": fit.theta_se}
        if fit.model != "irt":
            columns["irt_theta"] = self.ordinary.theta
            columns |= {"p_switched": fit.p_switched, "switch_point": fit.switch_point}
        with serial_blas():
            return pd.DataFrame(columns).join(modes(self.state, fit))

    @cached_property
    def summary(self) -> dict[str, Any]:
        fit, n_persons = self.fit, int(self.groups.size.sum())
        summary = {
            "model": fit.model,
            "n_persons": n_persons,
            "n_items": len(self.data.items),
            "n_parameters": fit.n_parameters,
            "loglik": fit.loglik,
            **criteria(fit.loglik, fit.n_parameters, n_persons),
            "converged": fit.converged and self.ordinary.converged,
            "evaluations": fit.evaluations,
        }
        if test := self.switching_test:
            summary |= {"guessing_p_value": test.p_value, "speeded": self.speeded}
        return summary

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        own = list(cautions(self.data, self.settings, self.groups, self._design, self.estimates))
        if self.uncertainty and (failed := self.uncertainty.failed_points):
            total = self.uncertainty.profile_points
            own.append(Note(f"{failed} of {total} band limits were not found, and were widened."))
        return (*self.data.notes, *own)

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        return tuple(doubts(self.data, self._design, self.fit))

    @property
    def switching_test(self) -> GuessingTest | None:
        """Of whether anyone switched to guessing; None until the intervals are in."""
        return self.uncertainty.guessing if self.uncertainty else None

    @cached_property
    def blank_p_value(self) -> float:
        """Of whether more examinees left the last item blank than skip a much-skipped item."""
        design = self._design
        omitted = self.data.item_sums(self.data.omitted, self.data.included)
        rate = (omitted / np.maximum(design.classical.answered, 1)).max()
        return float(bdtrc(design.unfinished.sum() - 1, len(design.examinees), rate))

    @property
    def speeded(self) -> bool:
        """Whether there is evidence that anyone ran out of time, by guesses or by blanks."""
        guessed = self.switching_test is not None and self.switching_test.found and not self.doubts
        return guessed or self.blank_p_value <= BLANK_TEST_LEVEL

    @cached_property
    def ability(self) -> pd.DataFrame:
        """Each group's ability while working, so free of what time did to it."""
        mean, error = self.fit.mean, self.uncertainty.mean_errors if self.uncertainty else np.nan
        limits = {"mean_low": mean - Z * error, "mean_high": mean + Z * error}
        return pd.DataFrame(
            {"group": self.groups.labels, "mean": mean, **limits, "sd": self.fit.sd}
        )

    @property
    def ability_p_value(self) -> float:
        return self.uncertainty.ability_p_value if self.uncertainty else float("nan")

    @cached_property
    def models(self) -> pd.DataFrame | None:
        """The models side by side; None until the intervals are in."""
        if not self.uncertainty:
            return None
        return comparison_table(self.uncertainty.comparison, self.summary["n_persons"])

    @cached_property
    def false_alarm_curve(self) -> Curves | None:
        """What `hybrid-1995` reports on the same items when nobody guesses."""
        if not self.uncertainty or (reported := self.uncertainty.false_alarms) is None:
            return None
        blanks = self.curves.not_reached
        return Curves(self.groups, blanks, np.maximum(reported, blanks), None)

    def posterior(self, rows: Ints) -> Floats:
        """(rows, switch points from 0, `fit.nodes`) for examinees by their row in the file."""
        return examinee_posteriors(self.state, np.asarray(rows), joint=True)[2]

    def marginal_posteriors(self, rows: Ints) -> tuple[Floats, Floats]:
        """(rows, switch points from 0) and (rows, `fit.nodes`); much lighter than `posterior`."""
        by_point, by_node, _ = examinee_posteriors(self.state, np.asarray(rows), joint=False)
        return by_point, by_node

    def surface(self, cells: Ints) -> tuple[Floats, Floats]:
        """Even abilities, and (switch points from 0, abilities) share per unit of ability."""
        size, nodes = self.groups.cell_size[cells], self.fit.nodes
        density = np.average(self.fit.joint[cells], axis=0, weights=size) / np.gradient(nodes)
        abilities = np.linspace(-3, 3, 31)
        return abilities, np.array([np.interp(abilities, nodes, row) for row in density])

    def curve_for_ability(
        self, low: float, high: float, by: tuple[str, ...] | None = None
    ) -> pd.DataFrame:
        """The share affected among the examinees whose ability lies in a range."""
        nodes, width = self.fit.nodes, np.gradient(self.fit.nodes)
        inside = np.minimum(high, nodes + width / 2) - np.maximum(low, nodes - width / 2)
        switching = (
            self.fit.joint @ (np.maximum(inside, 0) / width) * self.groups.cell_size[:, None]
        )
        parts = []
        for label, cells in self.groups.pooled(by).items():
            position = np.arange(1, self.groups.cell_length[cells].max() + 1)
            has = position <= self.groups.cell_length[cells, None]
            size = switching[cells].sum(axis=1) @ has
            gone = (switching[cells].cumsum(axis=1)[:, position - 1] * has).sum(axis=0)
            columns = {"group": label, "position": position, "n": size, "affected": gone / size}
            parts.append(pd.DataFrame(columns))
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def _design(self) -> Design:
        return lay_out(self.data, self.settings, self.groups, self.passages)

    @cached_property
    def state(self) -> State:
        """The fitted model, for what needs the kernel."""
        return restore(self._design, spec(self.settings), self.fit)


def assemble(
    data: Responses,
    settings: Settings,
    estimates: Estimates,
    uncertainty: Uncertainty | None = None,
) -> HybridReview:
    groups = form_groups(data, settings.by)
    blanks = not_reached(data, groups)
    affected = blanks if settings.model == "irt" else np.clip(estimates.fit.affected, blanks, 1)
    curves = Curves(groups, blanks, affected, uncertainty.draws if uncertainty else None)
    return HybridReview(data, settings, groups, curves, estimates, uncertainty)
