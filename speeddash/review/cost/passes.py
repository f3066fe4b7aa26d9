"""What the points lost mean for passing, and on the scale that a programme reports.

An examinee's loss, if they had one, is taken to be normal. Each figure is a multiple of the points
lost, and takes its interval from theirs.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import ndtr

from speeddash.arrays import Bools, Floats, Ints
from speeddash.errors import InputError
from speeddash.inference.profile import Z
from speeddash.memo import remembered
from speeddash.responses import Responses
from speeddash.review.cost.losses import TRACE, claimed
from speeddash.review.cost.points import Estimate, mean_error, mean_loss
from speeddash.review.members import members, most_points
from speeddash.review.review import Review

ScaleTable = tuple[tuple[float, float], ...]
"""Pairs of points and the score reported for them."""
_ROUNDING = 1e-4
"""In points. Totals are sums of single-precision numbers."""
_NODES = 9


@dataclass(frozen=True)
class Cut:
    """A score that passes, or that reaches a grade."""

    score: float
    """In points or, below 1, as a share of the form's points."""
    group: str | None = None
    """The level, such as a form's name, whose examinees it applies to. None: everyone who has no
    cut of their own."""

    def __str__(self) -> str:
        return f"{100 * self.score:g}%" if self.score < 1 else f"{self.score:g}"


def passes_lost(
    review: Review, cuts: float | tuple[Cut, ...], by: tuple[str, ...] | None = None
) -> pd.DataFrame:
    """The share who reached each cut, and the further share who would have with time.

    Args:
        review: Of a model that says what examinees would have scored with time.
        cuts: One score for everyone, or several cuts. They apply to the total of all sections.
        by: The columns to keep apart; by default all that were compared.

    Returns:
        A row for each grade and condition, as `at_cuts` gives them.
    """
    return at_cuts(review, cuts if isinstance(cuts, tuple) else (Cut(cuts),), members(review, by))


def at_cuts(review: Review, cuts: tuple[Cut, ...], groups: dict[str, Ints]) -> pd.DataFrame:
    """For each examinee's lowest cut (`grade` 0), their next and so on, a row for each group.

    `cut` names the scores in force, and `n` counts those who have one. `lost`, between `low` and
    `high`, is net of those whom lucky guesses carried over the cut.
    """
    data, table = review.data, []
    for grade, which in enumerate(_grades(data, cuts)):
        reached, gain = _gain(review, np.array([*(cut.score for cut in cuts), np.nan])[which])
        for label, own in groups.items():
            if len(rows := own[which[own] >= 0]):
                passed = np.average(reached[rows], weights=data.weight[rows])
                named = " or ".join(dict.fromkeys(str(cuts[i]) for i in np.unique(which[rows])))
                lost = np.minimum(_as_multiple(review, rows, gain), 1 - passed)
                table.append((grade, named, label, len(rows), passed, *lost))
    columns = ["grade", "cut", "group", "n", "passed", "lost", "low", "high"]
    return pd.DataFrame(table, columns=columns)


def scale_loss(review: Review, scale: ScaleTable, rows: Ints) -> Estimate:
    """The mean loss of `rows` on the reported scale, which runs straight between its entries."""
    return _as_multiple(review, rows, _scale_gain(review, scale))


@remembered
def _scale_gain(review: Review, scale: ScaleTable) -> Floats:
    (raw, reported), total = np.transpose(sorted(scale)), review.data.total
    if len(set(raw)) < max(len(raw), 2):
        raise InputError("A raw-to-scale table needs two rows or more, and each raw score once.")
    (mean, sd), (nodes, weights) = claimed(review).if_any, hermegauss(_NODES)
    with_time = np.interp(total + mean + sd * nodes[:, None], raw, reported)
    gain = np.average(with_time, axis=0, weights=weights) - np.interp(total, raw, reported)
    return claimed(review).chance * gain


def _gain(review: Review, cut: Floats) -> tuple[Bools, Floats]:
    """(examinees,) who reached their cut, and how much likelier that would be with time."""
    data, losses = review.data, claimed(review)
    short = np.where(cut < 1, cut * most_points(data), cut) - data.total - _ROUNDING
    step, (mean, sd) = data.step[data.counted].min(), losses.if_any
    # Scores come in steps, so the normal curve is cut halfway to the step that passes.
    needed = (np.ceil(short / step) - 0.5) * step
    return short <= 0, losses.chance * (ndtr((mean - needed) / (sd + TRACE)) - (short <= 0))


def _as_multiple(review: Review, rows: Ints, gain: Floats) -> Estimate:
    weight, points = review.data.weight[rows], mean_loss(review, rows)
    value = float(np.average(gain[rows], weights=weight))
    own = float(np.average(claimed(review).points[rows], weights=weight))
    rate = max(value / own, 0) if own > 0 else 0
    error = Z * mean_error(review.data, rows, (gain - rate * claimed(review).points)[rows])
    below, above = np.hypot(rate * np.diff([points.low, points.value, points.high]), error)
    return Estimate.of(value, value - below, value + above)


def _grades(data: Responses, cuts: tuple[Cut, ...]) -> Ints:
    """(grades, examinees) the index of each one's cuts from the lowest up, and -1 after them."""
    applies, most = np.array([_holders(data, cut) for cut in cuts]), most_points(data)
    general = np.array([cut.group is None for cut in cuts])
    applies[general] &= ~applies[~general].any(axis=0)
    points = np.array([cut.score * most ** (cut.score < 1) for cut in cuts])
    order = np.where(applies, points, np.inf).argsort(axis=0)
    return np.where(np.take_along_axis(applies, order, 0), order, -1)[: applies.sum(axis=0).max()]


def _holders(data: Responses, cut: Cut) -> Bools:
    rows = data.included & (cut.group is None or (data.columns == cut.group).any(axis=1).to_numpy())
    if not rows.any():
        raise InputError(f"A cut score is given for '{cut.group}', which no examinee belongs to.")
    most = most_points(data)[rows].max()
    if not 0 < cut.score <= most:
        raise InputError(
            f"A cut score of {cut.score:g} is outside this test's scores. Enter the points that "
            f"pass, from 1 to {most:g}."
        )
    return rows
