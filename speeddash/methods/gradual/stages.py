"""The three steps of the `gradual` method. What it shares with the chain comes from there."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import DRAWS, Curves
from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.engine.fit import restore
from speeddash.engine.model import State
from speeddash.inference.binomial import not_reached_draws
from speeddash.inference.errors import mean_errors
from speeddash.inference.guessing import NULL, GuessingTest, hints_at_passages
from speeddash.methods.chain import estimates as chain_estimates
from speeddash.methods.chain.abilities import likelihoods
from speeddash.methods.chain.cautions import doubts
from speeddash.methods.chain.fit import Chain
from speeddash.methods.chain.item_fit import item_fit
from speeddash.methods.chain.uncertainty import measure
from speeddash.methods.fit import Fit, Scale
from speeddash.methods.gradual.draws import Consequences, covariance, drawn
from speeddash.methods.gradual.habits import HABIT, HURRY
from speeddash.methods.gradual.model import Answers, Gradual
from speeddash.methods.gradual.persons import Persons
from speeddash.methods.gradual.rivals import Rivals
from speeddash.progress import Progress, silent, stage
from speeddash.settings import Settings
from speeddash.simulation.clock import simulate


@dataclass(frozen=True, eq=False)
class Estimates:
    chain: chain_estimates.Estimates
    parameters: Floats
    """The whole vector of the gradual model."""


@dataclass(frozen=True, eq=False)
class Uncertainty:
    draws: Floats
    mean_errors: Floats
    ability_p_value: float
    decline: GuessingTest
    rivals: tuple[Rival, ...]


def estimate(sample: Sample, progress: Progress = silent) -> Estimates:
    plain = chain_estimates.estimate(NULL, sample, progress)
    watch = stage(progress, 0.3, 1, "Finding who ran out of time")
    decline, found = Gradual(Answers(_ordinary(sample, plain))).fit(None, watch)
    fitted = Persons(Consequences.of(decline, sample.data)).calibration(found)
    return Estimates(replace(plain, fit=fitted), decline.x)


def quantify(sample: Sample, estimates: Estimates, progress: Progress = silent) -> Uncertainty:
    own, rng = _Tables.of(sample, estimates), np.random.default_rng(sample.settings.seed)
    means = mean_errors(*measure(own.state, rng, stage(progress, 0, 0.3, "Measuring uncertainty")))
    blanks = not_reached_draws(sample.data, sample.groups, sample.settings.seed)
    shares = drawn(own.lost.decline, covariance(own.lost.decline), DRAWS, rng)
    draws = own.lost.affected(shares, blanks).astype(np.float32)

    watch = stage(progress, 0.6, 1, "Trying other explanations")
    rivals = Rivals(sample, _ordinary(sample, estimates.chain), watch)
    wary = hints_at_passages(own.design, estimates.chain.fit)
    decline = GuessingTest(*rivals.decline_test, replicates=0, failed=0, wary=wary)
    found = tuple(rivals.final_block()) if decline.found else ()
    return Uncertainty(draws, *means, decline, found)


def fit(sample: Sample, estimates: Estimates, uncertainty: Uncertainty | None) -> Fit:
    own, fitted = _Tables.of(sample, estimates), estimates.chain.fit
    lost, blanks, persons = own.lost, sample.not_reached, Persons(own.lost)
    affected = lost.affected(lost.decline.shares, blanks)
    hurrying = lost.affected(lost.decline.shares, blanks, HABIT == HURRY) - blanks

    def by_time(more: bool) -> tuple[Floats, Floats]:
        each = persons.likelihoods() if more else likelihoods(sample, own.state, fitted, False)
        return fitted.nodes, each

    return Fit(
        sample,
        Curves(
            sample.groups, blanks, affected, uncertainty.draws if uncertainty else None, hurrying
        ),
        converged=fitted.converged and estimates.chain.ordinary.converged,
        items=own.items,
        persons=own.persons,
        loglik=fitted.loglik,
        n_parameters=fitted.n_parameters,
        summary=lambda: {"evaluations": fitted.evaluations},
        notes=own.notes,
        doubts=tuple(doubts(sample.data, own.design, fitted)),
        guessing=uncertainty.decline if uncertainty else None,
        rivals=uncertainty.rivals if uncertainty else (),
        likelihoods=by_time,
        scale=Scale(
            fitted,
            estimates.chain.ordinary,
            items=cache(own.item_estimates),
            item_fit=cache(own.item_fit),
            points=own.points,
            posterior=own.posterior,
            mean_errors=uncertainty.mean_errors if uncertainty else np.nan,
            ability_p_value=uncertainty.ability_p_value if uncertainty else np.nan,
        ),
        losses=persons.losses,
    )


def warm_up() -> None:
    estimate(Sample(simulate(examinees=60, items=8).responses(), Settings()))


def _ordinary(sample: Sample, estimates: chain_estimates.Estimates) -> State:
    return restore(chain_estimates.lay_out(sample, estimates.passages), estimates.ordinary)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Tables(Chain):
    """The chain's tables. Errors and item fit rest on the answers before each switch point."""

    lost: Consequences

    @classmethod
    def of(cls, sample: Sample, estimates: Estimates) -> "_Tables":
        decline = Gradual(Answers(_ordinary(sample, estimates.chain))).at(estimates.parameters)
        return cls(sample, estimates.chain, lost=Consequences.of(decline, sample.data))

    @cached_property
    def state(self) -> State:
        fit = self.estimates.fit
        after = np.arange(self.design.status.shape[1]) >= fit.switch_point[:, None]
        return restore(self.design.leaving_out(after), fit)

    @property
    def switches(self) -> bool:
        return True

    def item_fit(self) -> pd.DataFrame:
        ordinary, seed = _ordinary(self.sample, self.estimates), self.sample.settings.seed
        plain = item_fit(ordinary, ordinary, seed).filter(like="irt_")
        return super().item_fit().assign(**plain)

    def posterior(self, rows: Ints) -> Floats:
        return Persons(self.lost).posterior(np.asarray(rows))
