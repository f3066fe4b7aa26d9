"""The items whose difficulty depends so much on their late place that they cannot link forms."""

import numpy as np
import pandas as pd

from speeddash.arrays import Floats
from speeddash.conditions.curves import interval
from speeddash.conditions.placing import placing
from speeddash.memo import remembered
from speeddash.review.review import Review
from speeddash.review.verdict import guessing_found

LARGEST_SHIFT = 0.3
"""In SDs of ability."""
LEAST_SLOPE = 0.2
"""A flatter item has no steady difficulty: a few answers would move it by whole SDs."""
_SHIFTS = np.linspace(-3, 3, 61)


@remembered
def anchors(review: Review) -> pd.DataFrame:
    """One row per item: how much harder it looks to an ordinary calibration.

    `shift` is the ordinary difficulty minus the corrected one, which guesses cause. An item is
    `unfit` when guessing was found, and the shift reaches `LARGEST_SHIFT` with an interval above
    zero. `drop` is what the guesses take off its proportion correct, and `blank_shift` what
    scoring not-reached items as wrong would add.
    """
    fit, curves, size = review.scale.corrected, review.curves, review.groups.cell_weight
    place = placing(review.sample) * size.repeat(curves.affected.shape[1])[:, None]
    place = place / np.maximum(place.sum(axis=0), 1e-9)
    blank, affected = curves.not_reached.ravel() @ place, curves.affected.ravel() @ place

    ability = size @ fit.joint.sum(axis=1) / size.sum()
    easiness = np.array([fit.p_right(fit.nodes - shift) @ ability for shift in _SHIFTS]).T
    unhurried = easiness[:, len(_SHIFTS) // 2]

    def guessed(affected: Floats) -> Floats:
        return np.clip((affected - blank) / np.maximum(1 - blank, 1e-9), 0, 1)

    def by_guesses(affected: Floats) -> Floats:
        return _shift_to(unhurried + guessed(affected) * (fit.chance - unhurried), easiness)

    steady = fit.a >= LEAST_SLOPE
    shift, draws = np.where(steady, review.scale.ordinary.b - fit.b, np.nan), None
    if curves.draws is not None and review.method.sees_guessing:
        moved = by_guesses(curves.draws.reshape(len(curves.draws), -1) @ place)
        # The two estimates share their error, except as far as guesses have replaced answers.
        error = review.items["b_se"].to_numpy() * np.sqrt(guessed(affected))
        noise = error * np.random.default_rng(review.settings.seed).standard_normal(moved.shape)
        draws = shift + moved - by_guesses(affected) + noise
    low, high = interval(shift, draws)
    columns = {
        "item": review.data.item_names,
        "position": review.data.positions,
        "irt_b": review.scale.ordinary.b,
        "b": fit.b,
        "shift": shift,
        "low": low,
        "high": high,
        "drop": guessed(affected) * (unhurried - fit.chance),
        "unfit": guessing_found(review) & (shift >= LARGEST_SHIFT) & (low > 0),
        "not_reached": blank,
        "blank_shift": np.where(steady, _shift_to(unhurried * (1 - blank), easiness), np.nan),
    }
    return pd.DataFrame(columns)


def _shift_to(p_correct: Floats, easiness: Floats) -> Floats:
    """(..., items) the change in difficulty that gives each item this proportion correct."""
    pairs = zip(p_correct.T, easiness, strict=True)
    return np.array([np.interp(-p, -curve, _SHIFTS) for p, curve in pairs]).T
