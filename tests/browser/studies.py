"""Files to upload."""

import numpy as np
import pandas as pd

from speeddash.simulation.hybrid import draw_items, gradual, simulate


def write_study(path, shares, size=300, items=40, names=None, **more):
    """A group for each label of `shares`, in which that share runs out of time."""
    rng = np.random.default_rng(7)
    parameters, parts = draw_items(rng, items), []
    for label, share in shares.items():
        scores = simulate(rng, size, parameters, gradual(items, share), **more).scores
        part = pd.DataFrame(scores, columns=names or [f"Q{item + 1}" for item in range(items)])
        part.insert(0, "condition", label)
        parts.append(part)
    table = pd.concat(parts, ignore_index=True)
    table.insert(0, "id", [f"cand-{row:05}" for row in range(len(table))])
    table.to_csv(path, index=False, float_format="%.0f")
    return path
