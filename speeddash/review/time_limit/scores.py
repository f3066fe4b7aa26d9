"""How examinees are spread over speed and fluidity, and what scoring by fluidity would change."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from speeddash.arrays import Floats
from speeddash.memo import remembered
from speeddash.review.time_limit.review import TimeLimitReview

BINS = 32


@remembered
def fluidity_density(review: TimeLimitReview) -> tuple[Floats, Floats]:
    """Fluidities on an even grid, and (cells, longest form + 1, grid) the examinees at each.

    The counts are smoothed by a step of the grid, since each score allows only one fluidity, and
    along the test, more so in small cells. Finishers stay apart from the rest.
    """
    groups, fluidity = review.groups, review.persons["fluidity"].to_numpy()
    known = np.isfinite(fluidity)
    low, high = (
        np.quantile(fluidity[known], [0.002, 0.998]) + review.settings.alpha * np.r_[-0.5, 0.5]
    )
    grid, step = np.linspace(low, high, BINS, retstep=True)
    column = np.clip(np.round((fluidity[known] - low) / step), 0, BINS - 1).astype(np.int64)
    shape = (len(groups.cell_size), groups.cell_length.max() + 1, BINS)
    place = np.ravel_multi_index((groups.cell[known], review.data.reached[known], column), shape)
    counts = np.bincount(place, minlength=np.prod(shape)).reshape(shape) @ _blur(BINS, 1.0)
    for cell, length, size in zip(counts, groups.cell_length, groups.cell_size, strict=True):
        cell[:length] = _blur(length, 0.1 * length * size**-0.2).T @ cell[:length]
    return grid, counts


@remembered
def ranks(review: TimeLimitReview) -> pd.DataFrame:
    """Percentile ranks by number right and by fluidity, among all who have both."""
    persons = review.persons.dropna(subset="fluidity")
    scores = persons[["number_right", "fluidity"]]
    table = 100 * (scores.rank() - 0.5) / len(scores)
    return table.assign(move=table["fluidity"] - table["number_right"])


def _blur(size: int, sd: float) -> Floats:
    """(from, to) a normal spread whose rows sum to 1, so that nobody is lost at the edges."""
    gap = np.arange(size) - np.arange(size)[:, None]
    weight = ndtr((gap + 0.5) / sd) - ndtr((gap - 0.5) / sd)
    return weight / weight.sum(axis=1, keepdims=True)
