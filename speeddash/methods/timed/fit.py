"""The timed model's estimates, as a `Fit`."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from speeddash.arrays import Floats, Ints
from speeddash.conditions.curves import Curves, share_losing
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.engine.design import Design
from speeddash.methods.chain import estimates as chain
from speeddash.methods.chain.fit import Chain
from speeddash.methods.fit import Fit, Scale
from speeddash.methods.losses import Losses
from speeddash.methods.needs import Needs
from speeddash.methods.timed.cautions import cautions, doubts
from speeddash.methods.timed.clock import LAST_MOMENT
from speeddash.methods.timed.reviewing import without_reviewing
from speeddash.methods.timed.stages import Abilities, Estimates, Uncertainty


def fit(sample: Sample, estimates: Estimates, uncertainty: Uncertainty | None) -> Fit:
    conduct, clock, data = estimates.conduct, estimates.clock, sample.data
    blank, unworked, lost, gave_up = (
        share_losing(data, sample.groups, count)
        for count in (conduct.blank, conduct.lost - conduct.hurried, conduct.lost, conduct.gave_up)
    )
    draws = uncertainty.draws if uncertainty else None
    likely = without_reviewing(sample, estimates)
    of_times = Fit(
        sample,
        Curves(sample.groups, blank, lost, draws, lost - unworked, gave_up),
        persons=lambda: _persons(sample, estimates),
        notes=lambda: tuple(cautions(sample, estimates)),
        doubts=tuple(doubts(sample, estimates)),
        needs=Needs(
            sample,
            clock.limit,
            likely,
            conduct.need,
            conduct.lost,
            clock.left < -LAST_MOMENT / 2,
            estimates.item_seconds,
            estimates.need_error,
        ),
    )
    if estimates.abilities is None:
        return of_times
    return _with_answers(of_times, estimates, estimates.abilities, uncertainty)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Unspoiled(Chain):
    """The chain's tables, of the answers that time did not spoil."""

    abilities: Abilities

    @cached_property
    def design(self) -> Design:
        return self.abilities.worked(self.sample).design

    @property
    def switches(self) -> bool:
        return True


def _with_answers(
    of_times: Fit, estimates: Estimates, abilities: Abilities, uncertainty: Uncertainty | None
) -> Fit:
    sample, lost, ordinary = of_times.sample, estimates.conduct.lost, abilities.ordinary
    corrected = _switching(sample, abilities.corrected, lost)
    pair = chain.Estimates(corrected, ordinary, sample.settings.passages)
    tables, errors = (
        _Unspoiled(sample, pair, abilities=abilities),
        uncertainty and uncertainty.errors,
    )
    chance = np.where(sample.data.included, corrected.p_switched, 0)

    def items() -> pd.DataFrame:
        a_se, b_se = (errors or abilities.worked(sample).errors(corrected))[0]
        table = tables.item_estimates().iloc[:, 2:]
        table = table[["a", "b"]].assign(a_se=a_se, b_se=b_se).join(table.iloc[:, 2:])
        return (
            table
            if estimates.item_seconds is None
            else table.assign(seconds=estimates.item_seconds)
        )

    def likelihoods(_: bool) -> tuple[Floats, Floats]:
        working = abilities.worked(sample).likelihoods(corrected)
        either = np.column_stack([1 - chance, chance]).astype(np.float32)
        return corrected.nodes, working[:, None] * either[..., None]

    def losses() -> Losses:
        (points, variance), counted = estimates.conduct.cost.T, sample.data.included
        # Hurrying costs points before it costs a whole item.
        pressed = (estimates.conduct.need > estimates.clock.limit[:, None]).mean(axis=1)
        parts = np.maximum(pressed, 1 / 8 / lost.shape[1]), lost.mean(axis=1), points, variance
        return Losses(*(np.where(counted, part, 0) for part in parts))

    def posterior(rows: Ints) -> Floats:
        points = np.eye(corrected.joint.shape[1])[sample.data.length[rows, None] - lost[rows]]
        return points.mean(axis=1)[:, :, None] * _ability(corrected, rows)[:, None]

    return replace(
        of_times,
        converged=corrected.converged and ordinary.converged,
        items=items,
        persons=lambda: tables.persons().join(_persons(sample, estimates)),
        loglik=corrected.loglik,
        n_parameters=corrected.n_parameters,
        notes=lambda: (*tables.notes(), *of_times.notes()),
        likelihoods=likelihoods,
        losses=losses,
        scale=Scale(
            corrected,
            ordinary,
            items=cache(tables.item_estimates),
            item_fit=cache(tables.item_fit),
            points=tables.points,
            posterior=posterior,
            mean_errors=errors[1] if errors else np.nan,
            ability_p_value=errors[2] if errors else np.nan,
        ),
    )


def _persons(sample: Sample, estimates: Estimates) -> pd.DataFrame:
    conduct, used = estimates.conduct, sample.data.time_used
    assert used is not None
    columns = {
        "speed": np.where(estimates.known, conduct.speed, np.nan),
        "time_used": used.to_numpy(),
        "items_lost": conduct.lost.mean(axis=1),
        "p_gave_up": (conduct.gave_up > 0).mean(axis=1),
    }
    return pd.DataFrame(columns).where(pd.Series(sample.data.included), axis=0)


def _switching(sample: Sample, fit: Calibration, lost: Ints) -> Calibration:
    """The calibration with the switch points of someone who lost as many items by stopping."""
    data, groups = sample.data, sample.groups
    rows, point = np.flatnonzero(data.included), data.length[:, None] - lost
    cell, shape = groups.cell[rows], (len(groups.cell_size), groups.cell_length.max() + 1)
    share = np.repeat(data.weight[rows] / groups.cell_weight[cell] / lost.shape[1], lost.shape[1])
    place = (
        (cell[:, None] * shape[1] + point[rows]).ravel(),
        np.repeat(np.arange(len(rows)), lost.shape[1]),
    )
    joint = csr_array((share, place), (shape[0] * shape[1], len(rows))) @ _ability(fit, rows)
    aside = np.where(data.included, 0, np.nan)
    return replace(
        fit,
        joint=joint.reshape(*shape, -1),
        p_switched=(lost > 0).mean(axis=1) + aside,
        switch_point=np.sort(point, axis=1)[:, lost.shape[1] // 2] + aside,
    )


def _ability(fit: Calibration, rows: Ints) -> Floats:
    """(rows, nodes) each posterior, as a normal one that is no narrower than the nodes."""
    width = np.gradient(fit.nodes)
    distance = (fit.nodes - fit.theta[rows, None]) / np.maximum(
        fit.theta_se[rows, None], width.min()
    )
    density = np.exp(-(distance**2) / 2) * width + 1e-300
    return density / density.sum(axis=1, keepdims=True)
