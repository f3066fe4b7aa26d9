"""Likelihoods of ability in time and out of time, for methods that see only blanks."""

import numpy as np

from speeddash.arrays import Floats
from speeddash.responses import Responses

NODES = np.linspace(-4, 4, 33)
LEAST_ERROR = 0.15
"""In SDs. A narrower likelihood would fall between the nodes."""


def by_blanks(data: Responses, working: Floats) -> Floats:
    """From (examinees, abilities) to (examinees, finished or not, abilities)."""
    finished = (data.reached == data.length)[:, None]
    return np.stack([working * finished, working * ~finished], axis=1)


def about(data: Responses, estimate: Floats, error: Floats) -> tuple[Floats, Floats]:
    """A normal likelihood about each examinee's estimate, in SDs of the estimates."""
    spread = np.nanstd(estimate, ddof=1)
    centre = ((estimate - np.nanmean(estimate)) / spread).clip(NODES[0], NODES[-1])
    distance = (NODES - centre[:, None]) / (error / spread).clip(LEAST_ERROR)[:, None]
    return NODES, by_blanks(data, np.exp(-(np.nan_to_num(distance) ** 2) / 2).astype(np.float32))


def from_scores(data: Responses) -> tuple[Floats, Floats]:
    """With the log odds of a right answer, on the items reached, standing for ability."""
    right = (data.right & data.seen).sum(axis=1) + 0.5
    wrong = data.seen.sum(axis=1) - right + 1
    log_odds = np.where(data.included, np.log(right / wrong), np.nan)
    return about(data, log_odds, np.sqrt(1 / right + 1 / wrong))
