"""Whether the Rasch model fits the finished items: item by item, and across parts of the sample."""

from collections.abc import Callable

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.engine.parallel import in_threads
from speeddash.methods.fit import SplitTest
from speeddash.methods.time_limit.design import Design
from speeddash.methods.time_limit.items import RIDGE, Likelihood, likelihood, maximise


def mean_squares(design: Design, fit: Likelihood) -> tuple[Floats, Floats, Floats]:
    """Infit, its standard error, and outfit of each item.

    Residuals are taken from the chances given the score, so no estimated ability biases them.
    """
    chance, right = fit.chance, design.cell_right
    variance = chance * (1 - chance)
    counted = variance > 1e-12
    size = design.cells.size[:, None] * counted
    squares = counted * right * (1 - 2 * chance) + size * chance**2
    total = (size * variance).sum(axis=0)
    with np.errstate(invalid="ignore"):
        infit = squares.sum(axis=0) / total
        error = np.sqrt((size * variance * (1 - 2 * chance) ** 2).sum(axis=0)) / total
        outfit = (squares / np.where(counted, variance, 1)).sum(axis=0) / size.sum(axis=0)
    return infit, error, outfit


def andersen(
    design: Design, sigma: Floats, part: Ints, split: str, report: Callable[[float], None]
) -> SplitTest:
    """The likelihood-ratio test of `sigma`, the estimates from everyone, against each part's own.

    A part counts as many parameters as it has information on: the slow never see the last items.
    """
    labels = np.flatnonzero(np.bincount(part))

    def refit(index: int) -> tuple[float, Floats]:
        report(index / len(labels))
        own = design.of_examinees(part == labels[index])
        start = likelihood(own, sigma)
        return maximise(own, start).loglik - start.loglik, start.information

    gains, informations = zip(*in_threads(refit, range(len(labels))), strict=True)
    apart = np.sum([_parameters(each) for each in informations], axis=0)
    df, excess = apart - _parameters(np.sum(informations, axis=0))
    return SplitTest(split, len(labels), 2 * float(sum(gains)), int(df), float(df + excess))


def _parameters(information: Floats) -> Floats:
    """How many there are, and by how much more than 1 each they raise twice the log-likelihood.

    That is Bartlett's term for a count, 1 / (6 information), which levels off for rare answers.
    """
    each = information.diagonal()
    rank = np.linalg.matrix_rank(information, tol=RIDGE, hermitian=True)
    return np.array([rank, np.minimum(1 / (6 * each[each > RIDGE]), 0.2).sum()])
