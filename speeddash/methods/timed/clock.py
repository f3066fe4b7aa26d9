"""How much of the limit each examinee had left, and so whether they stopped for lack of time."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import ndtr

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.sample import Sample

AT_LIMIT, NEAR, IN_HAND, UNTIMED = range(4)
"""The tiers of time left."""
TIER_EDGES = 0.05, 0.15
"""The shares of the limit left at which `NEAR` and `IN_HAND` begin."""
LAST_MOMENT = 0.01
"""The share of the limit left to someone whom the clock itself stopped."""
LEANINGS = np.array([0.0, -1.0, 1.0])[:, None]
"""What is in doubt is worked out three times: as is likely, and with the least and the most
blamed on time. Arrays have these along their first axis."""

UNCLEAR = 0.05, 0.10, 0.15, 0.20
"""Between these shares left, a stop may or may not be for lack of time."""
CLEARLY_IN_HAND = 0.20, 0.40
REST_ERROR = 0.4
"""The SD of the log of the time that the rest would have taken; people allow for one more."""
LONGEST_GAP = 5.0, 0.25
"""Unrecorded time between items: at most so many seconds, and this part of a typical item."""
FEWEST_STOPS = 10


@dataclass(frozen=True, eq=False)
class Clock:
    """Arrays are (examinees,) seconds."""

    limit: Floats
    """Where a group's is unknown, the longest time that its members used."""
    used: Floats
    """NaN if unknown, and for those set aside."""
    gap: float
    """The time that passes between items without being recorded."""

    @cached_property
    def left(self) -> Floats:
        """As a share of the limit; negative for those who ran over."""
        return 1 - self.used / self.limit

    @cached_property
    def tier(self) -> Ints:
        return np.where(np.isnan(self.used), UNTIMED, np.digitize(self.left, TIER_EDGES))


def read_clock(sample: Sample) -> Clock:
    data = sample.data
    assert data.time_used is not None
    used = np.where(data.included, data.time_used, np.nan)
    longest = pd.Series(used).groupby(sample.groups.member).transform("quantile", 0.99)
    limit = np.where(np.isnan(sample.minutes), longest.fillna(1), 60 * sample.minutes)
    if data.time is None:
        return Clock(limit, used, 0.0)
    summed, visits = data.time_on_items, np.maximum(data.reached, 1)
    own_total = np.isfinite(data.examinees["time_used"].to_numpy())
    if (both := own_total & (summed > 0) & data.included).any():
        # The lower quartile, since reviewing is often in the total and not in the items' times.
        gap = max(float(np.quantile(((used - summed) / visits)[both], 0.25)), 0)
    else:
        gap = _hidden_gap(limit - used, visits, used / visits, data.reached < data.length)
    return Clock(limit, used + gap * visits * ~own_total, gap)


def out_of_time(clock: Clock, rows: Ints, stopped: Bools, rest: Floats) -> Floats:
    """(leanings, rows) the chance that someone who stopped working did so for lack of time.

    At the limit they did. With a little left, they did as far as more stop there than stop further
    from the limit, and as far as the `rest` would have taken more seconds than were left.
    """
    left = np.where(stopped, clock.left[rows], np.nan)
    seconds = np.maximum(clock.limit - clock.used, 1)[rows]
    too_long = ndtr(np.log(np.maximum(rest, 1) / seconds) / REST_ERROR + 1)
    chance = np.tile(left < UNCLEAR[0], (len(LEANINGS), 1)).astype(float)
    start, end = CLEARLY_IN_HAND
    density = ((left >= start) & (left < end)).sum() / (end - start)
    for start, end in pairwise(UNCLEAR):
        inside = (left >= start) & (left < end)
        giving_up = density * (end - start)
        giving_up = giving_up - LEANINGS * (2 * np.sqrt(giving_up) + giving_up / 4)
        excess = (inside.sum() - giving_up) / max(too_long[inside].sum(), 1e-9)
        chance[:, inside] = too_long[inside] * np.clip(excess, 0, 1)
    return chance


def _hidden_gap(left: Floats, visits: Ints, pace: Floats, unfinished: Bools) -> float:
    """The gap that brings most of those who did not finish up to the limit, if a short one does."""
    stopped = unfinished & np.isfinite(left)
    if stopped.sum() < FEWEST_STOPS:
        return 0.0
    left, visits, pace = left[stopped], visits[stopped], pace[stopped]
    longest = min(LONGEST_GAP[0], LONGEST_GAP[1] * float(np.median(pace)))
    gap = float(np.clip(np.median((left - pace / 2) / visits), 0, longest))
    return gap if np.mean(abs(left - gap * visits) < 2 * pace) > 2 / 3 else 0.0
