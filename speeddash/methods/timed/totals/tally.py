"""Nobody with time in hand lacked it. Of the rest, blanks show, and the answers judge the others.

The clock says about how many of those needed more time, which bounds the share from above. Only
their answers can bound it from below, so using the whole limit never fails it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.special import ndtr, softmax

from speeddash.arrays import Bools, Floats, Ints
from speeddash.conditions.sample import Sample
from speeddash.methods.timed.clock import AT_LIMIT, Clock, out_of_time
from speeddash.methods.timed.conduct import Conduct, chosen, uniforms
from speeddash.methods.timed.excess import blamed, passed_over
from speeddash.methods.timed.totals.answers import HURRIED, evidence, judged
from speeddash.methods.timed.totals.shortage import beyond, shortage
from speeddash.methods.timed.unhurried import Unhurried

SHARES = np.linspace(0, 1, 21)
"""Of those who finished at the limit, the share short of time; and of these, the share guessing."""
OPEN_MIND = 0.1
"""The part of each prior that ignores the clock, for slow examinees who are a kind of their own."""
REJECTED = 2.7
"""The fall in log-likelihood at which the answers rule a share out."""
MOST_ROWS, FEWEST_IN_HAND = 2000, 20


def spoiled(sample: Sample, clock: Clock, rows: Ints) -> Bools:
    """(rows, positions) the late answers of those who finished at the limit."""
    data = sample.data
    length, pressed = data.length[rows, None], _finished_at_limit(sample, clock, rows)
    late = np.arange(data.orders.shape[1]) >= length - judged(length)
    return late & pressed[:, None] & _can_judge(sample, clock, rows)


def speeds(sample: Sample, clock: Clock, rows: Ints) -> Floats:
    """(rows,) from the time for each item reached."""
    pace = np.log(clock.used[rows] / np.maximum(sample.data.reached[rows], 1))
    return pace.mean() - pace


def tally(sample: Sample, clock: Clock, rows: Ints, unhurried: Unhurried | None) -> Conduct:
    data, rng = sample.data, np.random.default_rng(sample.settings.seed)
    first, second = uniforms(rng, len(rows)), uniforms(rng, len(rows))
    length = sample.groups.cell_length[sample.groups.cell[rows]]
    ending, stopped = (data.length - data.reached)[rows], _stopped(sample, clock, rows)
    guessing, hurrying = _finishers(sample, clock, rows, unhurried, stopped[0])
    blank = (first < stopped[..., None]) * ending[:, None]
    lost = blank + [chosen(chances, second) for chances in guessing]
    skipped = _passed(sample, clock, rows, first)
    lost = np.minimum(lost + skipped, length[:, None]).astype(np.int16)

    cost = np.zeros((2, len(rows)))
    if unhurried:
        back = (length[:, None] - np.arange(data.orders.shape[1])).clip(0, guessing.shape[2])
        at_least = np.pad(guessing[0, :, ::-1].cumsum(axis=1)[:, ::-1], ((0, 0), (0, 1)))
        chance = (
            np.take_along_axis(at_least, back, axis=1)
            + (back <= ending[:, None]) * stopped[0, :, None]
        )
        chance += data.omitted[rows] * (skipped[0] > 0).mean(axis=1, keepdims=True)
        cost = unhurried.cost(
            chance, HURRIED * hurrying[:, None] * (back <= judged(length)[:, None])
        )
    limit, used = clock.limit[rows, None], clock.used[rows, None]
    beyond_limit = (lost[0] - 0.5) / length[:, None] if len(data.items) else 0.1
    short = np.where(1 - second < hurrying[:, None], limit * (1 + HURRIED / 2), used)
    return Conduct(
        lost[0],
        lost.min(axis=0),
        lost.max(axis=0),
        blank=np.minimum(blank[0] + skipped[0], lost[0]).astype(np.int16),
        hurried=0 * lost[0],
        gave_up=((lost[0] == 0) * (ending * (clock.tier[rows] != AT_LIMIT))[:, None]).astype(
            np.int16
        ),
        need=np.where(lost[0] > 0, limit / (1 - np.minimum(beyond_limit, 0.9)), short).astype(
            np.float32
        ),
        speed=speeds(sample, clock, rows),
        cost=cost.T,
    )


def _finished_at_limit(sample: Sample, clock: Clock, rows: Ints) -> Bools:
    return ((clock.tier == AT_LIMIT) & (sample.data.reached == sample.data.length))[rows]


def _finished_in_hand(sample: Sample, clock: Clock, rows: Ints) -> Bools:
    return ((clock.tier > AT_LIMIT) & (sample.data.reached == sample.data.length))[rows]


def _can_judge(sample: Sample, clock: Clock, rows: Ints) -> bool:
    enough = _finished_in_hand(sample, clock, rows).sum() >= FEWEST_IN_HAND
    return bool(enough and sample.data.order not in ("lost", "adaptive"))


def _stopped(sample: Sample, clock: Clock, rows: Ints) -> Floats:
    """(leanings, rows) the chance that the blanks at the end were for lack of time."""
    data = sample.data
    ending = data.length - data.reached
    rest = clock.used * ending / np.maximum(data.reached, 1)
    too_long = ndtr(np.log((rest + 1) / np.maximum(clock.limit - clock.used, 1)) / 0.4 + 1)
    chance = out_of_time(clock, ending > 0, too_long)[:, rows]
    # The last item, or the open questions that end a test, may be skipped by those who review.
    is_open = (data.items["options"] == 0).to_numpy()[data.orders[0, ::-1]]
    skippable = np.where(ending <= max(np.logical_and.accumulate(is_open).sum(), 1), ending > 0, 2)[
        rows
    ]
    kinds = np.eye(3, dtype=np.float32)[skippable, :2]
    tier = clock.tier[rows]
    return chance * np.where(
        skippable == 1, blamed(kinds, tier, sample.groups.member[rows])[..., 1], 1
    )


def _passed(sample: Sample, clock: Clock, rows: Ints, uniform: Floats) -> Ints:
    """(leanings, rows, draws) the blanks before the last answer that lack of time caused."""
    data = sample.data
    count = data.omitted.sum(axis=1)[rows]
    chance = passed_over(
        count, (data.reached < data.length)[rows], clock.tier[rows], sample.groups.member[rows]
    )
    return (uniform < chance[..., None]) * count[:, None]


def _finishers(
    sample: Sample, clock: Clock, rows: Ints, unhurried: Unhurried | None, stopped: Floats
) -> tuple[Floats, Floats]:
    """(leanings, rows, 0, 1, ... items) the chances of having guessed the last so many, less that
    of 0, and (rows,) of having hurried."""
    groups, pressed = sample.groups, _finished_at_limit(sample, clock, rows)
    in_hand, most = _finished_in_hand(sample, clock, rows), judged(groups.cell_length).max()
    guessing, hurrying = np.zeros((3, len(rows), most + 1), np.float32), np.zeros(len(rows))
    for cell, length in enumerate(groups.cell_length):
        member = groups.cell[rows] == cell
        if not len(who := np.flatnonzero(member & pressed)):
            continue
        blanks = stopped[member].sum()
        clocked = shortage(1 - clock.left[rows][member & in_hand], round(len(who) + blanks))
        tail = (beyond(length / (length - np.arange(judged(length)))) * clocked).sum(axis=(1, 2))
        shape = -np.diff(tail, append=0) / tail[0] * (1 - OPEN_MIND) + OPEN_MIND / len(tail)
        everyone = len(who) + blanks + (member & in_hand).sum()
        short = ((beyond(1.0) * everyone - blanks) / len(who)).clip(0, 1)
        ratios = np.ones((len(who), len(shape))), np.ones(len(who))
        if unhurried and _can_judge(sample, clock, rows):
            ratios = evidence(unhurried, who)
        # The items are known from those with time in hand, and only as well as their number allows.
        trust = in_hand.sum() / (in_hand.sum() + pressed.sum())
        judgement = _judge(short, clocked, ratios[0] @ shape, ratios[1], trust)
        each = ratios[0] * shape / (ratios[0] @ shape)[:, None]
        guessing[:2, who, 1 : len(shape) + 1] = judgement.guessing[..., None] * each
        guessing[2, who, 1 : len(shape) + 1] = judgement.most * shape
        hurrying[who] = judgement.hurrying
    return guessing, hurrying


@dataclass(frozen=True)
class _Judgement:
    guessing: Floats
    """(likely and least, examinees)."""
    hurrying: Floats
    most: float
    """The largest share that may have been short of time."""


def _judge(
    short: Floats, clocked: Floats, guess: Floats, hurry: Floats, trust: float
) -> _Judgement:
    """From the clock's posterior of the share `short`, and each one's likelihood ratios."""
    by_clock = np.bincount(np.round(short.ravel() * 20).astype(int), clocked.ravel(), len(SHARES))
    prior = (1 - OPEN_MIND) * gaussian_filter1d(by_clock, 0.7) + OPEN_MIND * np.exp(-3 * SHARES) / 7
    # As likely as not, all who are short of time have the one habit of guessing.
    prior = prior[:, None] * (1 / len(SHARES) + (SHARES == 1))
    guessers, hurriers = (SHARES[:, None, None] * part[:, None] for part in (SHARES, 1 - SHARES))
    step = -(-len(guess) // MOST_ROWS)
    loglik = (
        np.log(1 + guessers * (guess[::step] - 1) + hurriers * (hurry[::step] - 1) + 1e-30).sum(
            axis=2
        )
        * trust
    )
    posterior = softmax(np.log(prior + 1e-30) + loglik)
    likely = [float((posterior * part[..., 0]).sum()) for part in (guessers, hurriers)]
    least = min(guessers[loglik > loglik.max() - REJECTED].min(), likely[0])
    whole = 1 + likely[0] * (guess - 1) + likely[1] * (hurry - 1)
    order = np.argsort(short.ravel())
    most = short.ravel()[order][np.searchsorted(clocked.ravel()[order].cumsum(), 0.975)]
    most = max(most, SHARES[np.searchsorted(posterior.sum(axis=1).cumsum(), 0.95)])
    return _Judgement(
        np.array([[likely[0]], [least]]) * guess / whole, likely[1] * hurry / whole, float(most)
    )
