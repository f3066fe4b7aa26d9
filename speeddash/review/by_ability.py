"""Where examinees of each ability ran out of time."""

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints
from speeddash.conditions.groups import Groups
from speeddash.engine.calibration import Calibration


def surface(groups: Groups, fit: Calibration, cells: Ints) -> tuple[Floats, Floats]:
    """Even abilities, and (switch points from 0, abilities) share per unit of ability."""
    joint = np.average(fit.joint[cells], axis=0, weights=groups.cell_weight[cells])
    density, abilities = joint / np.gradient(fit.nodes), np.linspace(-3, 3, 31)
    return abilities, np.array([np.interp(abilities, fit.nodes, row) for row in density])


def curve_for_ability(
    groups: Groups, fit: Calibration, low: float, high: float, by: tuple[str, ...] | None
) -> pd.DataFrame:
    """The share affected among the examinees whose ability lies in a range."""
    nodes, width = fit.nodes, np.gradient(fit.nodes)
    inside = np.minimum(high, nodes + width / 2) - np.maximum(low, nodes - width / 2)
    switching = fit.joint @ (np.maximum(inside, 0) / width) * groups.cell_weight[:, None]
    parts = []
    for label, cells in groups.pooled(by).items():
        position = np.arange(1, groups.cell_length[cells].max() + 1)
        has = position <= groups.cell_length[cells, None]
        size = switching[cells].sum(axis=1) @ has
        gone = (switching[cells].cumsum(axis=1)[:, position - 1] * has).sum(axis=0)
        columns = {"group": label, "position": position, "n": size, "affected": gone / size}
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)
