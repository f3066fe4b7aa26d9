"""From the causes, and from what they did to the answers, to the items and points lost."""

import numpy as np
from scipy.special import expit, ndtr

from speeddash.arrays import Bools, Floats, Ints
from speeddash.methods.timed.clock import AT_LIMIT, LAST_MOMENT, LEANINGS
from speeddash.methods.timed.conduct import Conduct, chosen, uniforms
from speeddash.methods.timed.item_times.causes import HASTE, LATE, LATE_SHARE, SKIPS, Causes
from speeddash.methods.timed.item_times.kernels import GLANCE
from speeddash.methods.timed.item_times.signs import ENOUGH
from speeddash.methods.timed.unhurried import Unhurried
from speeddash.responses import ANSWERED, NOT_REACHED

SUSPECT = 0.25
"""An answer is left out of the calibration from this chance that time spoiled it."""
UNEVENNESS = np.array([0.25, 0.1, 0.4])[:, None]
"""For each leaning, the SD of an item's fall in log time, as a part of the examinee's mean fall."""
USUAL_TOLL = 0.8, 0.35
"""The prior mean and SD of the accuracy lost to real hurrying, for each share of time saved."""
REAL_ODDS = np.array([0.25, 0.02, 10])[:, None]
"""For each leaning, the prior odds that speeding up near the limit is hurrying."""
CLICKS_THAT_GIVE_UP = FEW = 3
COMMONER = np.array([1.1, 0.0, 1.7])[:, None]
"""For each leaning, how much commoner it is to lose `FEW` items or fewer than the next `FEW`."""


def spoiled(causes: Causes) -> Bools:
    """(examinees, positions) the answers that say nothing of what the examinee can do."""
    signs, answered = causes.signs, causes.times.status == ANSWERED
    skipping = causes.pace[0] @ (SKIPS > 0)
    doubt = causes.by_stretch(HASTE > 0) + skipping[:, None] * causes.glanced
    passed = signs.passed & (answered | (causes.passed[0] > SUSPECT)[:, None])
    return signs.ending | passed | (doubt > SUSPECT) | _under_way(causes)


def tally(causes: Causes, unhurried: Unhurried, left_out: Bools) -> Conduct:
    signs, rng = causes.signs, np.random.default_rng(causes.sample.settings.seed)
    first, second, third, fourth = (uniforms(rng, len(causes.rows)) for _ in range(4))
    shortfall = causes.by_stretch(1 - np.exp(-HASTE))
    real, toll = _hurrying(*unhurried.toll(shortfall * left_out))
    pace = causes.pace * np.where(HASTE > 0, real, 1)[:, None].astype(np.float32)

    stopped, passed = first < causes.ending[..., None], second < causes.passed[..., None]
    account = np.array([chosen(chances, third) for chances in pace])
    counts = [(signs.worked & (causes.stretch == s)).sum(axis=1) for s in range(LATE.shape[1])]
    late = np.take_along_axis((np.transpose(counts) @ LATE.T)[None], account, axis=2)
    halved = ndtr((HASTE + np.log(ENOUGH)) / (UNEVENNESS * HASTE + 1e-9))
    hurried = np.array(
        [rng.binomial(*pair) for pair in zip(late, map(np.take, halved, account), strict=True)]
    )

    def count(cells: np.ndarray) -> np.ndarray:
        return cells.sum(axis=1, keepdims=True)

    glanced = (SKIPS[account] > 0) * np.maximum(count(causes.glanced) + fourth, 1).astype(int)
    outright = stopped * count(signs.ending) + passed * count(signs.passed)
    lost, blank = outright + glanced + hurried, causes.times.status != ANSWERED
    under_way, forced = _forced(causes, unhurried)
    lost += first < forced[..., None]
    filled_in = ~(blank & (signs.ending | signs.passed)).any(axis=1, keepdims=True)
    unseen = _unseen(causes, lost[0], filled_in)
    lost += (lost == 0) & (fourth < unseen[..., None])
    clicks = count(signs.passed & ~blank)
    others = count(signs.passed & (causes.times.status == NOT_REACHED)) + clicks * (
        clicks >= CLICKS_THAT_GIVE_UP
    )

    chance = (
        signs.ending * causes.ending[0, :, None].astype(np.float32)
        + signs.passed * causes.passed[0, :, None]
    )
    weakened = toll * shortfall + under_way * forced[0, :, None].astype(np.float32)
    weakened += causes.glanced * (pace[0] @ (SKIPS > 0))[:, None]
    cost = unhurried.cost(chance, weakened)
    cost[0] += unseen[0] * (unhurried.worth * (unhurried.expected - unhurried.guessed)).mean(axis=1)
    extra = stopped[0] * _unspent(causes, signs.ending) + passed[0] * _unspent(causes, signs.passed)
    extra += (glanced[0] > 0) * (1 - np.exp(GLANCE)) * causes.seconds_for(causes.glanced)[:, None]
    extra *= np.exp(causes.spread(outright[0] + glanced[0]) * rng.standard_normal(extra.shape))
    seconds = causes.seconds
    extra += seconds * late[0] / np.maximum(count(signs.worked), 1) * _slower(account[0])
    limit = causes.clock.limit[causes.rows, None]
    short = (lost[0] > 0) | (account[0] > 0)
    in_hand = (lost[0] == 0) & (causes.tier != AT_LIMIT)[:, None]
    lost = np.minimum(lost, causes.sample.data.length[causes.rows, None]).astype(np.int16)
    return Conduct(
        lost[0],
        lost.min(axis=0),
        lost.max(axis=0),
        blank=(
            stopped[0] * count(signs.ending & blank) + passed[0] * count(signs.passed & blank)
        ).astype(np.int16),
        hurried=hurried[0].astype(np.int16),
        gave_up=(in_hand * (count(signs.ending) + others)).astype(np.int16),
        need=np.maximum(seconds + extra, short * limit * 1.002).astype(np.float32),
        speed=-causes.slowness,
        cost=cost.T,
    )


def _slower(account: np.ndarray) -> Floats:
    """The further time that a hurried answer needed, over the mean time of an answer."""
    haste, late = HASTE[account], LATE_SHARE[account]
    return (1 - np.exp(-haste)) / (1 - late + late * np.exp(-haste))


def _unspent(causes: Causes, cells: Bools) -> Floats:
    """(examinees, 1) the further seconds that the items in `cells` needed. One that was under way
    needed some more, however long it had taken."""
    whole, spent = causes.seconds_for(cells), np.nansum(causes.times.seconds * cells, axis=1)
    return np.maximum(whole - spent, whole / 2)[:, None]


def _hurrying(toll: float, error: float) -> tuple[Floats, float]:
    """(leanings, 1) the chance that the speeding up was hurrying, and its expected toll.

    A quicker ending that costs no accuracy has another cause, such as going over the first items.
    """
    mean, sd = USUAL_TOLL
    spread = np.hypot(sd, error)
    evidence = ((toll / error) ** 2 - ((toll - mean) / spread) ** 2) / 2 + np.log(error / spread)
    real = expit(np.where(toll > 0, evidence, min(evidence, 0)) + np.log(REAL_ODDS))
    return real, float(real[0, 0] * max(mean + (toll - mean) * (sd / spread) ** 2, 0))


def _under_way(causes: Causes) -> Bools:
    """(examinees, positions) the last answer before a final run of guesses that time forced."""
    signs = causes.signs
    guessing = signs.ending & (causes.times.status == ANSWERED) & (causes.ending[0] > 0)[:, None]
    return (
        signs.worked
        & np.roll(guessing, -1, axis=1)
        & (np.arange(guessing.shape[1]) < guessing.shape[1] - 1)
    )


def _forced(causes: Causes, unhurried: Unhurried) -> tuple[Bools, Floats]:
    """The answer under way when time ran short, and (leanings, examinees) that it was a guess.

    Its time looks like work, so only its accuracy shows.
    """
    under_way = _under_way(causes)
    toll, error = unhurried.toll(under_way)
    share = np.clip(toll + 2 * LEANINGS * error, 0, 1)
    return under_way, share * under_way.any(axis=1) * causes.ending


def _unseen(causes: Causes, lost: Ints, filled_in: Bools) -> Floats:
    """(leanings, examinees) the chance of one lost item that left no sign.

    Losing one, two or three items is no rarer than losing the next few. Those who are missing
    from that count are among the examinees who ended at the last moment.
    """
    group = causes.sample.groups.member[causes.rows]
    few, more = (
        np.bincount(group, (filled_in & (lost > start) & (lost <= start + FEW)).mean(axis=1))
        for start in (0, FEW)
    )
    last_moment = abs(causes.clock.left[causes.rows]) < LAST_MOMENT
    among = np.bincount(group, last_moment * (lost == 0).mean(axis=1))
    return last_moment * ((COMMONER * more - few) / (among + 1e-9)).clip(0, 1)[:, group]
