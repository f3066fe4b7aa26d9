"""The chain's second and third steps, with the rivals that its verdicts have to survive."""

from dataclasses import dataclass, replace

from speeddash.conditions.rivals import Rival
from speeddash.conditions.sample import Sample
from speeddash.engine.fit import restore
from speeddash.methods import gradual
from speeddash.methods.chain import fit as chain_fit
from speeddash.methods.chain import uncertainty as chain_uncertainty
from speeddash.methods.chain import warm_up as chain_warm_up
from speeddash.methods.chain.estimates import Estimates, lay_out
from speeddash.methods.fit import Fit
from speeddash.methods.gradual.rivals import FEW, MANY, Rivals
from speeddash.progress import Progress, silent, stage

_CHAIN = 0.7
"""The part of the work that comes before the rivals."""


@dataclass(frozen=True, eq=False)
class Uncertainty:
    chain: chain_uncertainty.Uncertainty
    rivals: tuple[Rival, ...]


def quantify(sample: Sample, estimates: Estimates, progress: Progress = silent) -> Uncertainty:
    chain = chain_uncertainty.quantify(
        sample, estimates, lambda done, text: progress(_CHAIN * done, text)
    )
    ordinary = restore(lay_out(sample, estimates.passages), estimates.ordinary)
    watch = stage(progress, _CHAIN, 1, "Trying other explanations")
    rivals = Rivals(sample, ordinary, watch, FEW if chain.guessing.beyond_doubt else MANY)
    decline = rivals.decline()
    block = rivals.final_block() if chain.guessing.found or decline.found else ()
    return Uncertainty(chain, (*block, decline))


def fit(sample: Sample, estimates: Estimates, uncertainty: Uncertainty | None) -> Fit:
    plain = chain_fit.fit(sample, estimates, uncertainty.chain if uncertainty else None)
    return replace(plain, rivals=uncertainty.rivals if uncertainty else ())


def warm_up() -> None:
    chain_warm_up.warm_up()
    gradual.warm_up()
