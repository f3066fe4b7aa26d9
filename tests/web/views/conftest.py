from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from speeddash.simulation.clock import Group, simulate, simulate_sections


@pytest.fixture(scope="session")
def tight():
    """Two limits under which most stop early, so that every model can answer."""
    groups = (Group("a"), Group("b", time=1.1))
    data = simulate(examinees=240, items=16, short=0.7, groups=groups).responses()
    site = pd.Categorical(np.resize(["North", "North", "South", "South"], len(data.ids)))
    return replace(data, columns=data.columns.assign(site=site))


@pytest.fixture(scope="session")
def timed():
    """With item times, and a limit that the file does not state."""
    data = simulate(examinees=300, items=16, minutes=15).responses(times=True, time_used=True)
    site = pd.Categorical(np.resize(["North", "North", "South", "South"], len(data.ids)))
    return replace(data, columns=pd.DataFrame({"site": site}), limit_column=None)


@pytest.fixture(scope="session")
def sectioned():
    sections = {"Maths": {"minutes": 40}, "Reading": {"minutes": 13}}
    data = simulate_sections(sections, examinees=300, items=16).responses(True, True, True)
    return replace(data, columns=data.columns.iloc[:, :0], limit_column=None)
