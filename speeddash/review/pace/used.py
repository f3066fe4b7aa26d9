"""The time that each examinee used, against their limit and their score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats, Ints
from speeddash.inference.profile import Z
from speeddash.memo import remembered
from speeddash.methods.timed.clock import TIER_EDGES, read_clock
from speeddash.review.members import most_points
from speeddash.review.pace.cohorts import ratio
from speeddash.review.review import Review

NEAR, OVER = 1 - TIER_EDGES[0], 1 + TIER_EDGES[0]
"""Shares of the limit: from the first, someone worked into its last 5%, and past the second they
clearly ran over. The timed model draws the same lines."""
PERCENTILES = (0.1, 0.25, 0.5, 0.75, 0.9, 0.95)
MOST_BANDS, FEWEST_IN_BAND = 10, 25


@dataclass(frozen=True, eq=False)
class Usage:
    """(examinees,) each. Methods take the rows of the examinees to describe, and are weighted."""

    minutes: Floats
    """NaN where the time is not known."""
    gap: float
    """The seconds between items that the file does not record. `minutes` includes them."""
    over: Bools
    limit: Floats
    score: Floats
    """The share of the form's points."""
    unfinished: Bools
    weight: Floats

    @property
    def near(self) -> Bools:
        return self.minutes >= NEAR * self.limit

    def timed(self, rows: Ints) -> Ints:
        """Those of `rows` whose time is known."""
        return rows[~np.isnan(self.minutes[rows])]

    def limited(self, rows: Ints) -> Ints:
        """Those of `rows` whose time and limit are both known."""
        return rows[~np.isnan(self.minutes[rows] + self.limit[rows])]

    def mean(self, values: Floats | Bools, rows: Ints) -> float:
        return float(np.average(values[rows], weights=self.weight[rows])) if len(rows) else np.nan

    def percentiles(self, rows: Ints, shares: Floats | tuple[float, ...] = PERCENTILES) -> Floats:
        if not len(rows := self.timed(rows)):
            return np.full(len(shares), np.nan)
        minutes, weight = self.minutes[rows], self.weight[rows]
        return np.quantile(minutes, shares, weights=weight, method="inverted_cdf")

    def histogram(self, rows: Ints, edges: Floats) -> Floats:
        """The share in each bin. The last bin holds all later times too."""
        rows = self.timed(rows)
        minutes, weight = np.minimum(self.minutes[rows], edges[-1]), self.weight[rows]
        return ratio(np.histogram(minutes, edges, weights=weight)[0], weight.sum())

    def score_by_time(self, rows: Ints) -> pd.DataFrame:
        """Bands of about equally many examinees, quickest first, with their median minutes.

        Those near the limit are one band, since their times hardly differ.
        """
        rows = self.timed(rows)
        count = int(np.clip(len(rows) // FEWEST_IN_BAND, 1, MOST_BANDS))
        edges = self.percentiles(rows, np.arange(1, count) / count)
        band = np.searchsorted(edges, self.minutes[rows])
        if (near := self.near[rows]).sum() >= FEWEST_IN_BAND and not np.ptp(self.limit[rows]):
            band[near] = count
        return pd.DataFrame(self._band(rows[band == number]) for number in np.unique(band))

    def _band(self, rows: Ints) -> dict[str, float]:
        score, weight = self.mean(self.score, rows), self.weight[rows]
        margin = Z * np.linalg.norm(weight * (self.score[rows] - score)) / weight.sum()
        figures = {"score": score, "low": score - margin, "high": score + margin}
        return {"n": len(rows), "minutes": self.percentiles(rows, (0.5,))[0]} | figures


@remembered
def usage(review: Review) -> Usage | None:
    """None where the file has no times."""
    data = review.data
    if data.time_used is None:
        return None
    clock, recorded = read_clock(review.sample), data.time_used.to_numpy() / 60
    return Usage(
        minutes=np.where(recorded > 0, clock.used / 60, np.nan),
        gap=clock.gap,
        over=recorded > OVER * review.sample.minutes,
        limit=review.sample.minutes,
        score=data.total / np.maximum(most_points(data), 1e-9),
        unfinished=data.reached < data.length,
        weight=data.weight,
    )
