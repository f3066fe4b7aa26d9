"""Does anyone switch to guessing? A likelihood-ratio test, calibrated by simulation.

Under the null, the items have a floor and nobody guesses. The alternative mixes in a share who
switch somewhere in the last tenth, quarter, half or whole of the test. No share is a boundary, so
no chi-square table applies: the statistic is compared with that of studies simulated from the null.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Floats
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate, restore
from speeddash.engine.model import Model, Spec
from speeddash.engine.optimise import minimise
from speeddash.engine.posterior import switch_likelihoods
from speeddash.engine.replicate import replicate
from speeddash.inference.misfit import dependence

NULL = Spec(floors=True)
LEVEL = 0.02
"""Under the usual 5%, since real items never fit the null exactly."""
REPLICATES = 49
MOST_EXAMINEES = 6000

_ENOUGH = 4
"""After this many replicates beat the data, more cannot change the answer (Besag and Clifford)."""
_BEYOND_DOUBT = 0.001
_STRETCHES = np.array([0.1, 0.25, 0.5, 1.0])
_SHARES = np.geomspace(0.001, 0.8, 14, dtype=np.float32)


@dataclass(frozen=True)
class GuessingTest:
    statistic: float
    p_value: float
    replicates: int
    """0 when the statistic is beyond any that simulation could reach; `p_value` is then a bound."""
    failed: int
    """Replicates whose fit failed. They count against finding any guessing."""
    wary: bool
    """The answers hint at passages that the null lacks, so only a result beyond doubt counts."""

    @property
    def found(self) -> bool:
        return self.beyond_doubt if self.wary else self.p_value <= LEVEL

    @property
    def beyond_doubt(self) -> bool:
        return self.p_value <= _BEYOND_DOUBT


def guessing_test(
    design: Design,
    start: Calibration,
    fit: Calibration,
    rng: np.random.Generator,
    watch: Callable[[float], None],
) -> GuessingTest:
    """`start` is a fit with nobody switching, and `fit` says who worked through the early items."""
    wary = hints_at_passages(design, fit)
    design = design.sample(MOST_EXAMINEES, rng)
    # Whether anyone guessed does not depend on how many people each examinee stands for.
    design = replace(design, weight=np.ones_like(design.weight))
    null = calibrate(design, NULL, start)
    model = restore(design, null).model
    observed = _statistic(model, null.parameters)
    # A likelihood ratio exceeds r with chance at most 1 / r, for each of the alternatives tried.
    bound = 2 * len(_STRETCHES) * len(_SHARES) * np.exp(-observed / 2)
    if bound <= (_BEYOND_DOUBT if wary else LEVEL):
        return GuessingTest(observed, float(bound), 0, 0, wary)
    beaten = failed = 0
    for done in range(1, REPLICATES + 1):
        watch(done / REPLICATES)
        again = replace(model, design=replicate(design, null, rng))
        best = minimise(again.objective, null.parameters, tolerance=0.02, limit=100)
        failed += not best.converged
        beaten += not (best.converged and _statistic(again, best.point.x) < observed)
        if beaten == _ENOUGH:
            return GuessingTest(observed, beaten / done, done, failed, wary)
    return GuessingTest(observed, (beaten + 1) / (REPLICATES + 1), REPLICATES, failed, wary)


def hints_at_passages(design: Design, fit: Calibration) -> bool:
    """Whether neighbouring items seem to hang together, although the model has no passages."""
    return bool((design.passage < 0).all() and dependence(design, fit).hinted)


def _statistic(model: Model, x: Floats) -> float:
    """Twice the best gain in log-likelihood: for one share in all cells, or for one cell alone."""
    design, likelihoods = model.design, switch_likelihoods(model.at(x))
    cells = len(design.cell_group)
    gain = np.zeros((cells, len(_STRETCHES), len(_SHARES)))
    for cell, length in enumerate(design.cell_length):
        by_point = likelihoods[design.cell == cell, : length + 1]
        within = np.arange(length)[:, None] >= np.floor(length * (1 - _STRETCHES))
        ratio = by_point[:, :-1] @ (within / within.sum(axis=0)) / (by_point[:, -1:] + 1e-30)
        excess = (ratio - 1).astype(np.float32)
        gain[cell] = np.log(1 + excess[:, :, None] * _SHARES).sum(axis=0, dtype=float)
    return 2 * float(max(gain.sum(axis=0).max(), gain.max() - np.log(cells), 0))
