"""Files to upload."""

import numpy as np
import pandas as pd

from speeddash.simulation.clock import Group, simulate_sections
from speeddash.simulation.clock import simulate as simulate_clock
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


def three_limits():
    """A limit that is far too short, one that is short, and an ample one; and a site for each."""
    limits = (Group("a"), Group("b", time=1.1), Group("c", time=2))
    sitting = simulate_clock(examinees=2400, items=40, minutes=40, groups=limits)
    table = sitting.frame().drop(columns="group")
    return table.assign(site=np.resize(["North", "South"], len(table)))


def timed():
    """Item times under a limit of 30 minutes, which the file does not state."""
    table = simulate_clock(examinees=400, items=30, minutes=30).frame(times=True)
    return table.drop(columns="limit", errors="ignore")


def sectioned():
    """Item times in two sections: Maths has time to spare in 45 minutes, Reading lacks it in 19."""
    sections = {"Maths": {"minutes": 45}, "Reading": {"minutes": 19}}
    battery = simulate_sections(sections, examinees=400, items=20)
    return battery.frame(times=True).drop(columns="limit", errors="ignore")
