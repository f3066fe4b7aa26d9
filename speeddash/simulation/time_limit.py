"""Responses from the time-limit model (Verhelst et al., 1992, Appendix C), with alpha = 1."""

import numpy as np
import pandas as pd

from speeddash.arrays import Floats, Ints


def item_times(finished: Ints, minutes: Floats, items: int, rng: np.random.Generator) -> Floats:
    """(examinees, items) minutes spent on each item, NaN past the last one finished.

    Given how many items were finished, their times are the gaps between as many uniform points.
    """
    points = rng.random((len(finished), max(items, finished.max())))
    points[np.arange(points.shape[1]) >= finished[:, None]] = np.nan
    points.sort(axis=1)
    return np.diff(points[:, :items], axis=1, prepend=0) * minutes[:, None]


def simulate(
    fluidity: Floats,
    finished: Ints,
    difficulty: Floats,
    minutes: Floats | float,
    rng: np.random.Generator,
) -> Floats:
    """(examinees, items) 1, 0, or NaN where not reached.

    `finished` may exceed the number of items: that examinee ends the test with time to spare.
    """
    times = item_times(finished, np.broadcast_to(minutes, len(finished)), len(difficulty), rng)
    wrong = np.exp(-times * np.exp(fluidity[:, None] - difficulty))
    return np.where(np.isnan(times), np.nan, rng.random(times.shape) > wrong)


def two_limits_frame(examinees: int = 1200, items: int = 60, seed: int = 1992) -> pd.DataFrame:
    """A simulated study in which 25 or 40 minutes were assigned at random, and few finish."""
    rng = np.random.default_rng(seed)
    minutes = rng.choice([25, 40], examinees)
    fluidity = rng.normal(0.6, 0.8, examinees)
    speed = np.exp(rng.normal(0.1 * (fluidity - 0.6) + 0.05, 0.2))
    difficulty = rng.normal(0, 0.6, items) + np.linspace(-0.4, 0.4, items)
    scores = simulate(fluidity, rng.poisson(speed * minutes), difficulty, minutes, rng)
    frame = pd.DataFrame(scores, columns=[f"Q{item + 1}" for item in range(items)])
    frame.insert(0, "id", [f"S{row + 1:04}" for row in range(examinees)])
    frame.insert(1, "limit", [f"{limit} min" for limit in minutes])
    return frame
