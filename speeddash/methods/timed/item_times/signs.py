"""What each examinee's times show, before the clock says whether lack of time was the cause."""

from dataclasses import dataclass, fields

import numpy as np

from speeddash.arrays import Bools, Floats, Ints
from speeddash.engine.parallel import in_threads
from speeddash.methods.timed.item_times import kernels
from speeddash.methods.timed.item_times.norms import LEAST_LUCK, Norms, Times
from speeddash.responses import NOT_PRESENTED, NOT_REACHED, OMITTED, Responses

BLOCK = 4096
USUAL_JUMP, JUMPS = 1.15, 20
"""The mean jump between neighbouring standardised times, and its weight as a prior."""
ENOUGH = 0.5
"""An item given less than this part of the time that it needs is lost."""


@dataclass(frozen=True, eq=False)
class Signs:
    """Arrays are (examinees, positions), unless they are said to be otherwise."""

    ending: Bools
    """The last stretch of blanks and rapid guesses, where an item was guessed or never opened."""
    passed: Bools
    """Other rapid guesses, and blanks that were given under half the time needed."""
    worked: Bools
    """The timed answers that remain."""
    likelihood: Floats
    """(examinees, accounts) of the pace over those."""
    glanced: Floats
    """The odds that an answer followed a mere glance, if that were as likely as not."""
    slowness: Floats
    """(examinees,) the mean excess of log time over the norms, shrunk toward 0."""

    @property
    def stretch(self) -> Ints:
        """How many of `kernels.ONSETS` come before each worked answer."""
        rank = self.worked.cumsum(axis=1, dtype=np.float32)
        share = (rank - 0.5) / np.maximum(rank[:, -1:], 1)
        return np.sum(
            [share > np.float32(onset) for onset in kernels.ONSETS], axis=0, dtype=np.uint8
        )


def read_signs(data: Responses, rows: Ints, norms: Norms) -> Signs:
    blocks = np.array_split(rows, -(-len(rows) // BLOCK))
    parts = in_threads(lambda block: _signs(Times(data, block), norms), blocks)
    return Signs(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Signs)))


def _signs(times: Times, norms: Norms) -> Signs:
    data, clicked = times.data, times.clicks(norms) > 0.5
    # A later part of a screen has no time of its own, and was guessed if the screen was.
    for position in np.flatnonzero((data.items["screen"].to_numpy()[data.orders] >= 0).any(axis=0)):
        shares = np.isnan(times.log[:, position]) & (times.seconds[:, position] > 0)
        clicked[:, position] |= clicked[:, position - 1] & shares
    unreached, past_end = times.status == NOT_REACHED, times.status == NOT_PRESENTED
    blank = unreached | (times.status == OMITTED)
    last = np.logical_and.accumulate((blank | clicked | past_end)[:, ::-1], axis=1)[:, ::-1]
    last &= ~past_end & (data.order != "lost")
    # Some systems record no time for a skipped item, and open questions are often skipped.
    opened = times.seconds > 0
    if (opened & (times.status == OMITTED)).sum() < (times.status == OMITTED).sum() / 2:
        opened |= times.at(norms.chance) < 2 * LEAST_LUCK
    ending = last & (last & (clicked | unreached & ~opened)).any(axis=1, keepdims=True)

    worked = np.isfinite(times.log) & ~clicked
    # The answer under way at a stop may have been cut short, which is no change of pace.
    residual = np.where(worked & ~np.roll(ending, -1, axis=1), times.residual(norms), np.nan)
    total, count = np.nansum(residual, axis=1), np.isfinite(residual).sum(axis=1)
    slowness = total / (count + np.mean(norms.scale**2) / norms.speed_sd**2)
    residual -= (total / np.maximum(count, 1))[:, None]
    likelihood, glanced = kernels.accounts(
        residual, _scale(times, norms, residual), times.luck(norms)
    )
    needed = np.exp(times.at(norms.usual) + slowness[:, None].astype(np.float32))
    passed = ~ending & (clicked | blank & (last | ~(times.seconds > ENOUGH * needed)))
    return Signs(ending, passed, worked, likelihood, glanced, slowness)


def _scale(times: Times, norms: Norms, residual: Floats) -> Floats:
    """Wider for the erratic, such as reviewers. Jumps show that, and not a change of pace."""
    scale = times.at(norms.scale)
    jumps = np.minimum(abs(np.diff(residual / scale, axis=1)), 2 * USUAL_JUMP)
    mean = (np.nansum(jumps, axis=1) + JUMPS * USUAL_JUMP) / (
        np.isfinite(jumps).sum(axis=1) + JUMPS
    )
    return scale * np.maximum((mean / USUAL_JUMP) ** 1.5, 1).astype(np.float32)[:, None]
