"""The timed model's two stages: who lost what, and then how sure that is."""

from dataclasses import dataclass, replace

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.curves import DRAWS, share_losing
from speeddash.conditions.sample import Sample
from speeddash.engine.calibration import Calibration
from speeddash.errors import InputError
from speeddash.inference.binomial import losing_draws
from speeddash.inference.profile import Z
from speeddash.methods.chain.estimates import chance_of_guess
from speeddash.methods.chain.worked import Worked
from speeddash.methods.timed import records
from speeddash.methods.timed.clock import Clock, read_clock
from speeddash.methods.timed.conduct import Conduct
from speeddash.methods.timed.item_times.causes import find_causes
from speeddash.methods.timed.item_times.spoiled import spoiled
from speeddash.methods.timed.item_times.tally import tally
from speeddash.methods.timed.totals.shortage import PRESSED
from speeddash.methods.timed.totals.tally import Totals
from speeddash.methods.timed.unhurried import Unhurried
from speeddash.progress import Progress, silent
from speeddash.settings import Settings
from speeddash.simulation.clock import simulate

NEED_ERROR = 0.1, 0.25
"""The relative error of the time needed beyond the limit: with every item's time, and without."""
FAR_OVER = 3
"""A typical time of so many limits cannot be right."""
NOBODY = 0.1
"""A share that amounts to less than this part of one examinee is none."""
NEARLY_ALL = 0.9
"""With this share finishing at the limit, the time used says nothing about who needed it."""


@dataclass(frozen=True, eq=False)
class Abilities:
    """The calibration of the answers that time did not spoil, and that of all answers."""

    left_out: np.ndarray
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
    if np.isnan(sample.minutes).all() and len(data.items):
        return f"The timed model needs the time limit. Give the minutes allowed. {instead}"
    if groups := records.lacking(sample, known):
        return f"Too few examinees in '{groups[0]}' have times. Add theirs. {instead}"
    if len(data.items) and records.lacking(sample, records.with_item_times(sample)):
        pressed = (read_clock(sample).left < PRESSED) & (data.reached == data.length)
        if pressed[known].mean() >= NEARLY_ALL:
            return (
                "Nearly everyone finished at the limit, so the time used cannot show who needed "
                f"it. Add each item's time. {instead}"
            )
    return None


def estimate(sample: Sample, progress: Progress = silent) -> Estimates:
    progress(0.05, "Reading the clock")
    clock, known = read_clock(sample), records.with_item_times(sample)
    if (typical := np.nanmedian(1 - clock.left)) > FAR_OVER:
        # No refusal, under which the answers alone would be judged by default as if all were well.
        raise InputError(
            f"A typical examinee took {typical:.1f} times the limit, so the times or the minutes "
            "are wrong. Check the minutes and how the times were read, or use the HYBRID model."
        )
    if records.lacking(sample, known):
        estimates = _from_totals(sample, clock, records.with_time_used(sample), progress)
    else:
        estimates = _from_item_times(sample, clock, known, progress)
    stand_ins = records.stand_ins(sample, clock, np.flatnonzero(estimates.known))
    return replace(estimates, conduct=estimates.conduct.take(stand_ins))


def quantify(sample: Sample, estimates: Estimates, progress: Progress = silent) -> Uncertainty:
    """A band joins the sampling error of one draw of the conduct to the doubt about it."""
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
    draws[draws < NOBODY / groups.cell_size[:, None]] = 0
    progress(0.4, "Measuring the items' errors")
    own = estimates.abilities
    return Uncertainty(draws, own.worked(sample).errors(own.corrected) if own else None)


def warm_up() -> None:
    sitting = simulate(examinees=60, items=8, short=0.3, habits="guess")
    estimate(Sample(sitting.responses(times=True), Settings(minutes=sitting.minutes)))


def _from_item_times(sample: Sample, clock: Clock, known: Bools, progress: Progress) -> Estimates:
    causes = find_causes(sample, clock, np.flatnonzero(known), chance_of_guess(sample))
    abilities = _calibrate(sample, causes.rows, left_out := spoiled(causes), progress)
    unhurried = Unhurried(sample, causes.rows, abilities.corrected, -causes.slowness)
    seconds = causes.norms.mean_seconds * np.exp(causes.slowness).mean() + clock.gap
    error = float(np.interp(causes.norms.unknown, [0, 0.25], NEED_ERROR))
    return Estimates(clock, tally(causes, unhurried, left_out), known, seconds, error, abilities)


def _from_totals(sample: Sample, clock: Clock, known: Bools, progress: Progress) -> Estimates:
    totals, abilities, unhurried = Totals(sample, clock, np.flatnonzero(known)), None, None
    if len(sample.data.items):
        abilities = _calibrate(sample, totals.rows, totals.spoiled, progress)
        unhurried = Unhurried(sample, totals.rows, abilities.corrected, totals.speed)
    return Estimates(clock, totals.tally(unhurried), known, None, NEED_ERROR[1], abilities)


def _calibrate(sample: Sample, rows: Ints, spoiled: Bools, progress: Progress) -> Abilities:
    left_out = np.zeros(sample.data.status.shape, bool)
    left_out[rows] = spoiled
    progress(0.4, "Calibrating the items")
    ordinary = Worked.of(sample).calibrate()
    progress(0.7, "Finding who ran out of time")
    corrected = Worked.of(sample, left_out).calibrate(ordinary)
    return Abilities(np.packbits(left_out, axis=1), corrected, ordinary)
