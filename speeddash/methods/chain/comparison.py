"""The models side by side, on the same answers."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import xlogy

from speeddash.arrays import sums
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate
from speeddash.engine.model import Spec
from speeddash.engine.parallel import serial_blas
from speeddash.engine.switching.hazard import Hazard
from speeddash.engine.switching.published import Published
from speeddash.methods.chain.estimates import Estimates
from speeddash.methods.fit import criteria

MOST_EXAMINEES = 5000
"""A larger study is sampled: with more, any difference between the models is significant."""
WITH_FLOOR = "irt with a floor"
_MODELS = {
    "irt": Spec(floors=False),
    WITH_FLOOR: Spec(floors=True),
    "hybrid-1995": Spec(floors=False, switching=Published()),
    "hybrid": Spec(floors=True, switching=Hazard()),
}
_NESTED = {WITH_FLOOR: "irt", "hybrid-1995": "irt", "hybrid": WITH_FLOOR}


def compare_models(design: Design, estimates: Estimates, seed: int) -> pd.DataFrame:
    """One row a model, with twice its gain in log-likelihood over the model that it extends.

    Only a hazard explains where examinees stop. So that all account for the same data, the others
    are credited with the observed shares stopping at each position, a parameter each.
    """
    known = {_kind(fit.spec): fit for fit in (estimates.ordinary, estimates.fit)}
    with serial_blas():
        if len(design.examinees) > MOST_EXAMINEES or design.skipped_ending.any():
            few = design.sample(MOST_EXAMINEES, np.random.default_rng(seed))
            design = few.with_open_ending_omitted()
            known = {kind: calibrate(design, fit.spec, fit) for kind, fit in known.items()}
        for spec in _MODELS.values():
            if _kind(spec) not in known:
                start = known.get(_kind(replace(spec, switching=None)))
                known[_kind(spec)] = calibrate(design, spec, start)
    fits = [known[_kind(spec)] for spec in _MODELS.values()]
    credited = np.array([not isinstance(fit.spec.switching, Hazard) for fit in fits])
    stopping, shares = _stopping(design)
    table = pd.DataFrame(
        {
            "model": list(_MODELS),
            "examinees": len(design.examinees),
            "loglik": [fit.loglik for fit in fits] + credited * stopping,
            "parameters": [fit.n_parameters for fit in fits] + credited * shares,
            "converged": [fit.converged for fit in fits],
        }
    )
    nested = table["model"].map(_NESTED)
    smaller = table.set_index("model").reindex(nested).reset_index()
    return table.assign(
        **criteria(table["loglik"], table["parameters"], len(design.examinees)),
        extends=nested,
        likelihood_ratio=2 * (table["loglik"] - smaller["loglik"]),
        df=table["parameters"] - smaller["parameters"],
    )


def _kind(spec: Spec) -> tuple[bool, type]:
    return spec.floors, type(spec.switching)


def _stopping(design: Design) -> tuple[float, int]:
    """The log-likelihood of each cell's stopping points, and the number of free shares."""
    who, span, cells = design.examinees, design.longest + 1, len(design.cell_group)
    stops = sums(design.cell[who] * span + design.reached[who], design.weight[who], cells * span)
    loglik = xlogy(stops, stops / design.cell_weight.repeat(span)).sum()
    return float(loglik), int(np.count_nonzero(stops)) - cells
