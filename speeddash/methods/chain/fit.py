"""The chain's estimates and their uncertainty, as a `Fit`."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves
from speeddash.conditions.sample import Sample
from speeddash.engine.design import Design
from speeddash.engine.fit import restore
from speeddash.engine.model import State
from speeddash.engine.posterior import joint_posteriors
from speeddash.inference.errors import item_errors
from speeddash.methods.chain.abilities import likelihoods, modes
from speeddash.methods.chain.cautions import cautions, doubts
from speeddash.methods.chain.comparison import compare_models
from speeddash.methods.chain.estimates import Estimates, lay_out
from speeddash.methods.chain.item_fit import item_fit
from speeddash.methods.chain.uncertainty import Uncertainty, measure
from speeddash.methods.fit import Fit, Scale
from speeddash.responses import Note


def fit(sample: Sample, estimates: Estimates, uncertainty: Uncertainty | None) -> Fit:
    chain, fitted = Chain(sample, estimates, uncertainty), estimates.fit
    groups, blanks = sample.groups, sample.not_reached
    affected = np.clip(fitted.affected, blanks, 1) if chain.switches else blanks
    alarms = uncertainty.false_alarms if uncertainty else None
    return Fit(
        sample,
        Curves(groups, blanks, affected, uncertainty.draws if uncertainty else None),
        converged=fitted.converged and estimates.ordinary.converged,
        items=chain.items,
        persons=chain.persons,
        loglik=fitted.loglik,
        n_parameters=fitted.n_parameters,
        summary=lambda: {"evaluations": fitted.evaluations},
        notes=chain.notes,
        doubts=tuple(doubts(sample.data, chain.design, fitted)),
        guessing=uncertainty.guessing if uncertainty else None,
        likelihoods=lambda more: (fitted.nodes, likelihoods(sample, chain.state, fitted, more)),
        scale=Scale(
            fitted,
            estimates.ordinary,
            items=cache(chain.item_estimates),
            item_fit=cache(chain.item_fit),
            points=chain.points,
            posterior=chain.posterior,
            mean_errors=uncertainty.mean_errors if uncertainty else np.nan,
            ability_p_value=uncertainty.ability_p_value if uncertainty else np.nan,
        ),
        models=cache(lambda: compare_models(chain.design, estimates, sample.settings.seed)),
        false_alarms=None if alarms is None else Curves(groups, blanks, alarms.clip(blanks), None),
    )


@dataclass(frozen=True, eq=False)
class Chain:
    """Works out the parts of a fit that need the kernel, when they are asked for."""

    sample: Sample
    estimates: Estimates
    uncertainty: Uncertainty | None = None

    @cached_property
    def design(self) -> Design:
        return lay_out(self.sample, self.estimates.passages)

    @cached_property
    def state(self) -> State:
        return restore(self.design, self.estimates.fit)

    @property
    def switches(self) -> bool:
        return self.estimates.fit.spec.switching is not None

    def item_estimates(self) -> pd.DataFrame:
        design, fit, ordinary = self.design, self.estimates.fit, self.estimates.ordinary
        data = self.sample.data
        columns = {"item": data.item_names, "position": data.positions, "a": fit.a, "b": fit.b}
        if self.switches:
            columns |= {"irt_a": ordinary.a, "irt_b": ordinary.b}
        return pd.DataFrame(columns).assign(
            floor=fit.floor,
            passage=pd.Series(design.passage + 1, dtype="Int64").mask(design.passage < 0),
            p_correct=design.classical.p_correct,
            item_rest=design.classical.item_rest,
        )

    def items(self) -> pd.DataFrame:
        known, table = self.uncertainty, self.item_estimates()
        rng = np.random.default_rng(self.sample.settings.seed)
        a_se, b_se = known.item_errors if known else item_errors(*measure(self.state, rng))
        return table[["a", "b"]].assign(a_se=a_se, b_se=b_se).join(table.iloc[:, 4:])

    def item_fit(self) -> pd.DataFrame:
        ordinary = restore(self.design, self.estimates.ordinary)
        table = item_fit(self.state, ordinary, self.sample.settings.seed)
        return self.item_estimates()[["item", "position"]].join(table)

    def persons(self) -> pd.DataFrame:
        fit = self.estimates.fit
        columns = {"theta": fit.theta, "theta_se": fit.theta_se}
        if self.switches:
            columns["irt_theta"] = self.estimates.ordinary.theta
            columns |= {"p_switched": fit.p_switched, "switch_point": fit.switch_point}
        return pd.DataFrame(columns).join(modes(self.state, fit))

    def notes(self) -> tuple[Note, ...]:
        data, settings, groups = self.sample.data, self.sample.settings, self.sample.groups
        notes = list(cautions(data, settings, groups, self.design, self.estimates))
        if self.uncertainty and (failed := self.uncertainty.failed_points):
            total = self.uncertainty.profile_points
            notes.append(Note(f"{failed} of {total} band limits were not found, and were widened."))
        return tuple(notes)

    def posterior(self, rows: Ints) -> Floats:
        return joint_posteriors(self.state, np.asarray(rows))

    def points(self) -> tuple[Floats, Floats]:
        """Items that the fit set aside still count: one that everyone got right or wrong stays so,
        and one that nobody reached is taken to be like the others."""
        fit, design, data = self.estimates.fit, self.design, self.sample.data
        working, worth = (
            fit.items.expected(fit.nodes),
            data.items["points"].to_numpy() * data.counted,
        )
        seen = design.classical.p_correct
        usual = working[design.scored].mean(axis=0)
        aside = np.where(np.isnan(seen)[:, None], usual, seen[:, None])
        working = np.where(design.scored[:, None], working, aside)
        guessing = np.where(design.scored, fit.chance, np.nan_to_num(seen))
        return working * worth[:, None], guessing * worth
