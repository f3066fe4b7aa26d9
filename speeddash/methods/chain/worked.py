"""A plain calibration of the answers that another method has found to be worked on."""

from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Bools, Floats
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate, restore
from speeddash.engine.model import Spec, State
from speeddash.engine.posterior import ability_likelihoods, ability_posteriors
from speeddash.inference.errors import item_errors, mean_errors
from speeddash.inference.information import information
from speeddash.inference.sampling import sampling
from speeddash.methods.chain.estimates import lay_out
from speeddash.responses import NOT_PRESENTED, OMITTED


@dataclass(frozen=True, eq=False)
class Worked:
    """The answers of a sample, less some. Blanks at the end count as not presented."""

    sample: Sample
    design: Design

    @classmethod
    def of(
        cls, sample: Sample, left_out: Bools | None = None, wrong: Bools | None = None
    ) -> "Worked":
        """The masks are (examinees, positions): answers to leave out, and to count as wrong."""
        design = lay_out(sample, sample.settings.passages)
        if wrong is not None:
            wrong = wrong & (design.status != NOT_PRESENTED)
            status = np.where(wrong, np.uint8(OMITTED), design.status)
            design = replace(design, status=status, credit=design.credit * ~wrong)
        return cls(sample, design if left_out is None else design.leaving_out(left_out))

    def calibrate(self, start: Calibration | None = None, floors: bool = True) -> Calibration:
        """With nobody switching. `start` is a fit to the same sample, under any masks."""
        return calibrate(self.design, Spec(floors), start)

    def state(self, fit: Calibration) -> State:
        return restore(self.design, fit)

    def posteriors(self, fit: Calibration) -> Floats:
        """(examinees, `fit.nodes`) of ability; NaN for those set aside."""
        return ability_posteriors(self.state(fit))

    def likelihoods(self, fit: Calibration) -> Floats:
        """The same under a flat prior."""
        return ability_likelihoods(self.state(fit))

    def errors(self, fit: Calibration) -> tuple[Floats, Floats, float]:
        """Of (a and b, items), of each group's mean ability, and the p-value of equal means."""
        rng = np.random.default_rng(self.sample.settings.seed)
        curvature = information(self.state(fit), rng)
        sampled = sampling(curvature, rng)
        return item_errors(curvature, sampled), *mean_errors(curvature, sampled)
