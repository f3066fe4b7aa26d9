"""The models side by side, on the same answers."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
from scipy.special import xlogy

from speeddash.arrays import sums
from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate
from speeddash.engine.hazard import Hazard
from speeddash.engine.model import Spec
from speeddash.engine.published import Published
from speeddash.methods.chain.estimates import Estimates
from speeddash.methods.fit import criteria

WITH_FLOOR = "irt with a floor"
_MODELS = {
    "irt": Spec(floors=False),
    WITH_FLOOR: Spec(floors=True),
    "hybrid-1995": Spec(floors=False, switching=Published()),
    "hybrid": Spec(floors=True, switching=Hazard()),
}
_NESTED = {WITH_FLOOR: "irt", "hybrid-1995": "irt", "hybrid": WITH_FLOOR}


@dataclass(frozen=True)
class Comparison:
    model: str
    loglik: float
    parameters: int
    converged: bool


def compare_models(
    design: Design, estimates: Estimates, watch: Callable[[float], None]
) -> tuple[Comparison, ...]:
    """Only `hybrid` explains where examinees stop. So that all account for the same data, the
    others are credited with the observed shares stopping at each position, a parameter each."""
    kinds = {
        (fit.spec.floors, bool(fit.spec.switching)): fit
        for fit in (estimates.ordinary, estimates.fit)
    }
    fits = {
        name: fit
        for name, spec in _MODELS.items()
        if (fit := kinds.get((spec.floors, bool(spec.switching))))
    }
    who = design.examinees
    span = design.longest + 1
    stops = sums(
        design.cell[who] * span + design.reached[who],
        design.weight[who],
        len(design.cell_size) * span,
    )
    stopping = xlogy(stops, stops / design.cell_weight.repeat(span)).sum()
    rows = []
    for name, model in _MODELS.items():
        if name not in fits:
            start = fits.get(_NESTED.get(name, ""))
            fits[name] = calibrate(design, model, start, lambda d: watch((len(fits) + d) / 4))
        fit, credited = fits[name], not isinstance(model.switching, Hazard)
        parameters = fit.n_parameters + credited * (
            int(np.count_nonzero(stops)) - len(design.cell_size)
        )
        rows.append(
            Comparison(name, float(fit.loglik + credited * stopping), parameters, fit.converged)
        )
    return tuple(rows)


def comparison_table(rows: tuple[Comparison, ...], n_persons: int) -> pd.DataFrame:
    """With twice the gain in log-likelihood over the model that each one extends."""
    table = pd.DataFrame(map(asdict, rows))
    nested = table["model"].map(_NESTED)
    smaller = table.set_index("model").reindex(nested).reset_index()
    return table.assign(
        **criteria(table["loglik"], table["parameters"], n_persons),
        extends=nested,
        likelihood_ratio=2 * (table["loglik"] - smaller["loglik"]),
        df=table["parameters"] - smaller["parameters"],
    )
