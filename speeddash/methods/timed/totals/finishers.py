"""Of those who finished at the limit: who was short of time, and guessed or hurried.

The clock says about how many needed more time, which bounds the share from above. Only their
answers can bound it from below, so using the whole limit never fails it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from speeddash.arrays import Floats
from speeddash.methods.timed.totals.answers import judged
from speeddash.methods.timed.totals.shortage import beyond, shortage

SHARES = np.linspace(0, 1, 21)
"""The grid of the share short of time, and of the share of these who guessed."""
OPEN_MIND = 0.1
"""The part of each prior that ignores the clock, for slow examinees who are a kind of their own."""
REJECTED = 2.7
"""The fall in log-likelihood at which the answers rule a share out."""
MOST_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Finishers:
    """Those of one cell."""

    length: int
    in_hand: Floats
    """The share of the limit used by each who finished with time in hand."""
    cut_off: float
    """How many left blanks for lack of time."""
    guess: Floats
    """(finishers, 1, 2, ... items) as `answers.evidence` gives it."""
    hurry: Floats

    def judge(self, trust: float) -> tuple[Floats, Floats]:
        """The chances of guessing the last (leanings, finishers, 1, 2, ... items), and of hurrying.

        `trust` tempers the answers' evidence, for the error in the items.
        """
        count = len(self.hurry)
        clocked = shortage(self.in_hand, round(count + self.cut_off))
        everyone = count + self.cut_off + len(self.in_hand)
        short = ((beyond(1.0) * everyone - self.cut_off) / count).clip(0, 1).ravel()
        shape = self._items_lost(clocked)
        guess = self.guess @ shape

        guessers, hurriers = SHARES[:, None] * SHARES, SHARES[:, None] * (1 - SHARES)
        some = slice(None, None, -(-count // MOST_ROWS))
        mixed = guessers[..., None] * (guess[some] - 1) + hurriers[..., None] * (
            self.hurry[some] - 1
        )
        loglik = trust * np.log(1 + mixed + 1e-30).sum(axis=2)
        posterior = softmax(np.log(_prior(short, clocked.ravel())) + loglik)
        guessing, hurrying = (posterior * guessers).sum(), (posterior * hurriers).sum()
        least = min(guessers[loglik > loglik.max() - REJECTED].min(), guessing)
        most = max(_upper(short, clocked.ravel()), _upper(SHARES, posterior.sum(axis=1)))

        whole = 1 + guessing * (guess - 1) + hurrying * (self.hurry - 1)
        each = self.guess * shape / whole[:, None]
        leanings = guessing * each, least * each, most * shape * np.ones_like(each)
        return np.array(leanings), hurrying * self.hurry / whole

    def _items_lost(self, clocked: Floats) -> Floats:
        """The chance that someone short of time would lose 1, 2, ... items by stopping."""
        factor = self.length / (self.length - np.arange(judged(self.length)))
        tail = (beyond(factor) * clocked).sum(axis=(1, 2)) + 1e-300
        return (1 - OPEN_MIND) * -np.diff(tail, append=0) / tail[0] + OPEN_MIND / len(tail)


def _prior(short: Floats, chance: Floats) -> Floats:
    """(share short, share of these who guessed). As likely as not, they all guessed."""
    by_clock = np.bincount(np.round(short * (len(SHARES) - 1)).astype(int), chance, len(SHARES))
    prior = (1 - OPEN_MIND) * gaussian_filter1d(by_clock, 0.7) + OPEN_MIND * softmax(-3 * SHARES)
    return prior[:, None] * (1 / len(SHARES) + (SHARES == 1))


def _upper(values: Floats, chance: Floats) -> float:
    return float(np.quantile(values, 0.975, weights=chance, method="inverted_cdf"))
