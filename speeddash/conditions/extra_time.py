"""Examinees with extra time are reviewed apart, and never as a rival limit."""

from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.arrays import Bools
from speeddash.conditions.sample import Sample
from speeddash.responses import Responses

STANDARD_TIME, EXTRA_TIME = "standard time", "extra time"
MOST_BESIDE = 5000
"""So many examinees on standard time calibrate the items for those with extra time."""
_TIME, _LIMIT = "time", "minutes"


def has_extra_time(data: Responses) -> Bools:
    return data.included & (data.examinees["extra_time"].to_numpy() != 1)


def on_standard_time(data: Responses) -> Responses:
    """Where everyone has extra time, that is the standard."""
    extra = has_extra_time(data)
    return data.including(~extra) if 0 < extra.sum() < data.included.sum() else data


def accommodated(whole: Responses, standard: Sample) -> Sample:
    """Those with extra time as one group, each at their own limit, beside the standard group."""
    extra, beside = has_extra_time(whole), standard.data.included
    chance = np.random.default_rng(standard.settings.seed).random(len(extra))
    kept = extra | beside & (chance < MOST_BESIDE / beside.sum())
    limit = pd.Series(np.where(extra, _extended(whole, standard), standard.minutes))
    columns = {
        _TIME: pd.Categorical.from_codes(extra.astype(int), [STANDARD_TIME, EXTRA_TIME]),
        _LIMIT: limit.astype("category"),
    }
    data = replace(whole.including(kept), columns=pd.DataFrame(columns), limit_column=_LIMIT)
    return Sample(data, replace(standard.settings, by=(_TIME,), minutes=None))


def _extended(whole: Responses, standard: Sample) -> np.ndarray:
    """The factor times the limit of the examinee's group; NaN where either is unknown."""
    by = list(standard.settings.by)
    keys = [whole.columns[name].cat.codes.to_numpy() for name in by] or np.zeros(len(whole.ids))
    usual = pd.Series(standard.minutes).groupby(keys).transform("median").to_numpy()
    return usual * whole.examinees["extra_time"].to_numpy()
