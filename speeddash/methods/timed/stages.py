"""The timed model's two stages: who lost what, and then how sure that is."""

from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.curves import DRAWS, share_losing
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.inference.binomial import losing_draws
from speeddash.inference.profile import Z
from speeddash.methods.chain.estimates import chance_of_guess
from speeddash.methods.chain.worked import Worked
from speeddash.methods.timed import records
from speeddash.methods.timed.clock import AT_LIMIT, Clock, read_clock
from speeddash.methods.timed.conduct import Conduct
from speeddash.methods.timed.item_times import tally as by_item
from speeddash.methods.timed.item_times.causes import find_causes
from speeddash.methods.timed.totals import tally as in_total
from speeddash.methods.timed.unhurried import Unhurried
from speeddash.progress import Progress, silent
from speeddash.settings import Settings
from speeddash.simulation.clock import simulate

NEED_ERROR = 0.1, 0.25
"""The relative error of the time needed beyond the limit: with every item's time, and without."""
NEARLY_ALL = 0.9
"""With this share finishing at the limit, the time used says nothing about who needed it."""


@dataclass(frozen=True, eq=False)
class Abilities:
    """The calibration of the answers that time did not spoil, and that of all answers."""

    left_out: Ints
    """(examinees, positions) the spoiled answers, as packed bits."""
    corrected: Calibration
    ordinary: Calibration

    def worked(self, sample: Sample) -> Worked:
        count = sample.data.orders.shape[1]
        return Worked.of(sample, np.unpackbits(self.left_out, axis=1, count=count).view(bool))


@dataclass(frozen=True, eq=False)
class Estimates:
    clock: Clock
    conduct: Conduct
    """For every row of the file."""
    known: Bools
    """(examinees,) those whose own times were used; for the rest, someone alike stands in."""
    item_seconds: Floats | None
    """(items,) the mean time to work each; None from the time used alone."""
    need_error: float
    """As `Needs.error`."""
    abilities: Abilities | None
    """None for a file without answers."""


@dataclass(frozen=True, eq=False)
class Uncertainty:
    draws: Floats
    errors: tuple[Floats, Floats, float] | None
    """As `Worked.errors` gives them."""


def refusal(sample: Sample) -> str | None:
    data, instead = sample.data, "Or use the HYBRID model, which goes by the answers alone."
    if not (known := records.with_time_used(sample)).any():
        return f"The timed model needs item times or the time used, and none was read. {instead}"
    if np.isnan(sample.minutes).all():
        return f"The timed model needs the time limit. Give the minutes allowed. {instead}"
    if groups := records.lacking(sample, known):
        return f"Too few examinees in '{groups[0]}' have times. Add theirs. {instead}"
    if len(data.items) and records.lacking(sample, records.with_item_times(sample)):
        pressed = (read_clock(sample).tier == AT_LIMIT) & (data.reached == data.length)
        if pressed[known].mean() >= NEARLY_ALL:
            return (
                "Nearly everyone finished at the limit, so the time used cannot show who needed "
                f"it. Add each item's time. {instead}"
            )
    return None


def estimate(sample: Sample, progress: Progress = silent) -> Estimates:
    clock, known = read_clock(sample), records.with_item_times(sample)
    progress(0.05, "Reading the clock")
    if records.lacking(sample, known):
        known, item_seconds, error = records.with_time_used(sample), None, NEED_ERROR[1]
        rows = np.flatnonzero(known)
        abilities = _calibrate(sample, rows, in_total.spoiled(sample, clock, rows), progress)
        speed = in_total.speeds(sample, clock, rows)
        unhurried = abilities and Unhurried(sample, rows, abilities.corrected, speed)
        conduct = in_total.tally(sample, clock, rows, unhurried)
    else:
        causes = find_causes(sample, clock, rows := np.flatnonzero(known), chance_of_guess(sample))
        abilities = _calibrate(sample, rows, spoiled := by_item.spoiled(causes), progress)
        assert abilities
        unhurried = Unhurried(sample, rows, abilities.corrected, -causes.slowness)
        conduct = by_item.tally(causes, unhurried, spoiled)
        item_seconds = causes.norms.mean_seconds * np.exp(causes.slowness).mean() + clock.gap
        error = float(np.interp(causes.norms.unknown, [0, 0.25], NEED_ERROR))
    conduct = conduct.take(records.stand_ins(sample, clock, rows))
    return Estimates(clock, conduct, known, item_seconds, error, abilities)


def quantify(sample: Sample, estimates: Estimates, progress: Progress = silent) -> Uncertainty:
    """A band adds, to the sampling error of one draw of the conduct, the doubt about the conduct."""
    data, groups, conduct, seed = (
        sample.data,
        sample.groups,
        estimates.conduct,
        sample.settings.seed,
    )
    progress(0.1, "Drawing the bands")
    each = np.array([share_losing(data, groups, lost) for lost in conduct.lost.T[:16]])
    likely, least, most = (
        share_losing(data, groups, v) for v in (conduct.lost, conduct.least, conduct.most)
    )
    known = np.bincount(groups.cell[estimates.known], minlength=len(each[0])).clip(1)
    sampling = losing_draws(data, groups, conduct.lost[:, 0], seed) - each[0]
    sampling *= np.sqrt(groups.cell_size / known)[:, None]
    doubt = np.random.default_rng(seed + 1).standard_normal((DRAWS, 1, 1))
    reach = np.hypot(np.where(doubt > 0, most - likely, likely - least) / Z, each.std(axis=0))
    draws = np.clip(likely + sampling + doubt * reach, 0, 1).astype(np.float32)
    progress(0.4, "Measuring the items' errors")
    own = estimates.abilities
    return Uncertainty(draws, own and own.worked(sample).errors(own.corrected))


def warm_up() -> None:
    sitting = simulate(examinees=60, items=8, short=0.3, habits="guess")
    estimate(Sample(sitting.responses(times=True), Settings(minutes=sitting.minutes)))


def _calibrate(sample: Sample, rows: Ints, spoiled: Bools, progress: Progress) -> Abilities | None:
    if not len(sample.data.items):
        return None
    left_out = np.zeros(sample.data.status.shape, bool)
    left_out[rows] = spoiled
    progress(0.4, "Calibrating the items")
    ordinary = Worked.of(sample).calibrate()
    progress(0.7, "Finding who ran out of time")
    corrected = Worked.of(sample, left_out).calibrate(ordinary)
    return Abilities(np.packbits(left_out, axis=1), corrected, ordinary)
