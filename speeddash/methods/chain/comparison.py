"""The models side by side, on the same answers."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import xlogy

from speeddash.engine.design import Design
from speeddash.engine.fit import calibrate
from speeddash.engine.model import Spec
from speeddash.methods.chain.estimates import Estimates, spec
from speeddash.methods.fit import criteria
from speeddash.settings import Settings

WITH_FLOOR = "irt with a floor"
_NESTED = {WITH_FLOOR: "irt", "hybrid-1995": "irt", "hybrid": WITH_FLOOR}


@dataclass(frozen=True)
class Comparison:
    model: str
    loglik: float
    parameters: int
    converged: bool


def compare_models(
    design: Design, settings: Settings, estimates: Estimates, watch: Callable[[float], None]
) -> tuple[Comparison, ...]:
    """Only `hybrid` explains where examinees stop. So that all account for the same data, the
    others are credited with the observed shares stopping at each position, a parameter each."""
    ordinary = WITH_FLOOR if settings.model == "hybrid" else "irt"
    fits = {ordinary: estimates.ordinary, settings.model: estimates.fit}
    specs = {
        "irt": Spec("irt"),
        WITH_FLOOR: Spec("hybrid", switches=False),
        "hybrid-1995": spec(replace(settings, model="hybrid-1995")),
        "hybrid": Spec("hybrid"),
    }
    who = design.examinees
    keys, counts = np.unique(design.cell[who] * 1000 + design.reached[who], return_counts=True)
    stopping = xlogy(counts, counts / design.cell_size[keys // 1000]).sum()
    rows = []
    for name, model in specs.items():
        if name not in fits:
            start = fits.get(_NESTED.get(name, ""))
            fits[name] = calibrate(design, model, start, lambda d: watch((len(fits) + d) / 4))
        fit, credited = fits[name], name != "hybrid"
        parameters = fit.n_parameters + credited * (len(keys) - len(design.cell_size))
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
