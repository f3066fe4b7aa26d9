"""One examinee's times against each account of them. Arrays are (examinees, positions).

Log times while working follow Student's t with 7 degrees of freedom, whose tails are heavy enough
for an ordinary quick answer, and whose density needs no exponential.
"""

import numpy as np
from numba import njit

from speeddash.arrays import Floats

STARTS, RESUMES = 0.005, 0.1
"""The chances of going from working to clicking, and back, between one item and the next."""

STEP, NODES = 0.15, 24
"""The lattice of log paces, about each examinee's own mean."""
ONSETS = np.array([0.2, 0.27, 0.34, 0.41, 0.48, 0.56, 0.66, 0.78, 0.9])
"""The shares of the answers after which hurrying may begin."""
HASTES = np.array([1, 2, 3, 4, 5, 6, 8, 11])
"""The falls in log time that it may bring, in steps of the lattice."""
SKIPPED = np.array([0.02, 0.06, 0.15, 0.35])
"""The shares of the items that may have been glanced at and then guessed."""
GLANCE, GLANCE_SPREAD = -1.6, 1.15
"""A glance takes about a fifth of the time needed, and varies somewhat more."""
HURRIED = slice(1, 1 + len(ONSETS) * len(HASTES))
ACCOUNTS = HURRIED.stop + len(SKIPPED)
"""A steady pace; each onset with each haste; and each share skipped."""

_T_OVER_NORMAL = 0.965 / 1.8
"""Puts `_t` on the scale of exp(-z ** 2 / 2), by the ratio of the two densities at 0."""


@njit(cache=True, fastmath=True, inline="always")
def _t(deviation: float) -> float:
    """The density, scaled so that a long product of typical values stays near 1."""
    base = 1 / (1 + deviation * deviation / 7)
    return 1.8 * (base * base) * (base * base)


@njit(cache=True, nogil=True)
def clicks(residual: Floats, scale: Floats, slower: Floats, luck: Floats) -> Floats:
    """The chance that each answer was a rapid guess, by a chain in which guesses come in runs.

    Args:
        residual: Log time less the item's usual one; NaN where there is no timed answer.
        scale: Of `residual` while working, over all examinees.
        slower: Log time less that of a usual guess, in SDs of guesses.
        luck: The chance of the score when guessing, over that when working and over that SD.
    """
    chance = np.zeros(residual.shape, np.float32)
    odds, ahead = np.empty(residual.shape[1]), np.empty(residual.shape[1])
    for row in range(len(residual)):
        guessing = STARTS
        for p in range(len(odds)):
            odds[p] = 1
            if not np.isnan(residual[row, p]):
                slow, spread = max(slower[row, p], 0), scale[row, p]
                working = _T_OVER_NORMAL * _t(residual[row, p] / spread) / spread
                odds[p] = luck[row, p] * np.exp(-slow * slow / 2) / working if slow < 6 else 0
            ahead[p] = guessing * odds[p] / (guessing * odds[p] + 1 - guessing)
            guessing = ahead[p] * (1 - RESUMES) + (1 - ahead[p]) * STARTS
        behind = 1.0
        for p in range(len(odds) - 1, -1, -1):
            if not np.isnan(residual[row, p]):
                chance[row, p] = ahead[p] * behind / (ahead[p] * behind + 1 - ahead[p])
            behind *= odds[p]
            behind = ((1 - RESUMES) * behind + RESUMES) / (STARTS * behind + 1 - STARTS)
    return chance


@njit(cache=True, nogil=True)
def accounts(residual: Floats, scale: Floats, luck: Floats) -> tuple[Floats, Floats]:
    """The likelihood of each account of the pace, with speed integrated out under a flat prior.

    Args:
        residual: Log time less the item's usual one and the examinee's mean; NaN but for work.
        scale: Of `residual`.
        luck: The chance of the score when guessing, over that when working.

    Returns:
        (examinees, ACCOUNTS) likelihoods that sum to 1, and the odds that each answer was a glance,
        by its time alone and if a glance were as likely as not.
    """
    likelihood = np.empty((len(residual), ACCOUNTS), np.float32)
    glanced = np.zeros(residual.shape, np.float32)
    stretch, skipping = np.empty((len(ONSETS) + 1, NODES)), np.empty((len(SKIPPED), NODES))
    for row in range(len(residual)):
        worked = np.flatnonzero(~np.isnan(residual[row]))
        stretch[:], skipping[:] = 1, 1
        for rank, p in enumerate(worked):
            own = stretch[np.searchsorted(ONSETS, (rank + 0.5) / len(worked))]
            _multiply(own, skipping, residual[row, p], scale[row, p], luck[row, p])
        both = _combine(stretch, skipping, len(worked))
        likelihood[row] = both / both.sum()
        usual = _pace(int(np.argmax(skipping.sum(axis=0))))
        for p in worked:
            deviation = (residual[row, p] - usual) / scale[row, p]
            glanced[row, p] = _glance(deviation, scale[row, p], 1.0) / _t(deviation)
    return likelihood, glanced


@njit(cache=True, fastmath=True, inline="always")
def _pace(node: int) -> float:
    """From slow to fast."""
    return (NODES // 2 - node) * STEP


@njit(cache=True, fastmath=True, inline="always")
def _glance(deviation: float, scale: float, luck: float) -> float:
    return luck / GLANCE_SPREAD * _t((deviation - GLANCE / scale) / GLANCE_SPREAD)


@njit(cache=True, fastmath=True, error_model="numpy")
def _multiply(
    stretch: Floats, skipping: Floats, residual: float, scale: float, luck: float
) -> None:
    for node in range(NODES):
        deviation = (residual - _pace(node)) / scale
        working, glance = _t(deviation), _glance(deviation, scale, luck)
        stretch[node] *= working
        for index in range(len(SKIPPED)):
            skipping[index, node] *= working + SKIPPED[index] * (glance - working)


@njit(cache=True, fastmath=True)
def _combine(stretch: Floats, skipping: Floats, answers: int) -> Floats:
    likelihood, late = np.zeros(ACCOUNTS), stretch.copy()
    for onset in range(len(ONSETS) - 1, -1, -1):
        late[onset] *= late[onset + 1]
    likelihood[0], early = late[0].sum() + 1e-300, np.ones(NODES)
    for onset in range(len(ONSETS)):
        early *= stretch[onset]
        for index, haste in enumerate(HASTES):
            for node in range(NODES - haste):
                likelihood[1 + onset * len(HASTES) + index] += (
                    early[node] * late[onset + 1, node + haste]
                )
    for index, share in enumerate(SKIPPED):
        # Given that at least one item was skipped.
        none = (1 - share) ** max(answers, 1)
        some = skipping[index].sum() - none * likelihood[0]
        likelihood[ACCOUNTS - len(SKIPPED) + index] = max(some, 0) / (1 - none)
    return likelihood
