"""How examinees are spread over speed and fluidity, and what scoring by fluidity would change."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from speeddash.arrays import Floats, Ints
from speeddash.memo import remembered
from speeddash.review.review import Review

BINS = 32


def members(review: Review, cells: Ints) -> pd.DataFrame:
    """The main numbers of `review.persons`, for those in `cells` who have a fluidity."""
    columns = ["finished", "minutes", "speed", "precision", "fluidity", "lower_bound"]
    rows = np.isin(review.groups.cell, cells) & np.isfinite(review.persons["precision"])
    return review.persons[columns].take(np.flatnonzero(rows))


def means(review: Review, shown: dict[str, Ints]) -> pd.DataFrame:
    """One row for each label and its cells: means, and the 95% interval of mean fluidity."""
    parts = [members(review, cells) for cells in shown.values()]
    table = pd.DataFrame([part.mean() for part in parts])
    n, error = np.array([(len(part), part["fluidity"].sem()) for part in parts]).T
    reach, mean = stdtrit(n - 1, 0.975) * error, table["fluidity"]
    return table.assign(group=list(shown), n=n.astype(int), low=mean - reach, high=mean + reach)


@remembered
def fluidity_density(review: Review) -> tuple[Floats, Floats]:
    """Fluidities on an even grid, and (cells, longest form + 1, grid) the examinees at each.

    The counts are smoothed by a step of the grid, since each score allows only one fluidity, and
    along the test, more so in small cells. Finishers stay apart from the rest.
    """
    groups, fluidity = review.groups, review.persons["fluidity"].to_numpy()
    known = np.isfinite(fluidity)
    low, high = (
        np.quantile(fluidity[known], [0.002, 0.998]) + review.summary["alpha"] * np.r_[-0.5, 0.5]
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
def ranks(review: Review) -> pd.DataFrame:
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
