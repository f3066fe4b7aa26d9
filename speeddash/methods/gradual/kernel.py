"""The likelihood of a mixture of classes, each of which guesses some answers and works the others.

    P(answer | class, ability) = working + chance of a guess x (guessing - working)

Each examinee is summed over the `LANES` nodes around their own ability, which hold all but a trace
of it. A class shares the first class's product up to the position at which it first differs.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints
from speeddash.engine.kernels.vector import LANES, add_to, load, splat, store, total

NEGLIGIBLE = 1e-7
"""A class with less of an examinee's posterior adds nothing to the counts of answers."""
_RUN = 5
"""Items outside passages are taken in runs, so that classes can share those before they differ."""
_compile = njit(nogil=True, cache=True, error_model="numpy")
_inline = njit(inline="always")


class Tables(NamedTuple):
    """The last category is for a position without an answer, and holds ones."""

    working: Floats
    """(passage effects, categories, shifts x nodes); the first nodes are not shifted."""
    effect: Floats
    """(passage effects,) weights. Items outside passages take the middle effect."""
    guessing: Floats
    """(categories,)."""
    hard: Floats
    """(categories, nodes) the chance that the item looks hard."""
    passage: Ints
    """(categories,) -1 outside passages."""
    chances: Floats
    """(guessed and skipped, classes, positions, nodes)."""
    first: Ints
    """(classes,) the first position at which each differs from the first class."""
    shift: Ints
    """(classes,) where its nodes begin in `working`, from its `first` position on."""


class _Scratch(NamedTuple):
    """One examinee's working space. Classes stand in the order in which they begin to differ."""

    chances: Floats
    """(positions, classes, guessed and skipped, LANES) at the examinee's nodes."""
    first: Ints
    shift: Ints
    start: Ints
    """(runs + 1,) where each passage, or run of other items, begins."""
    part: Floats
    """(runs, passage effects, classes, LANES) the weighted likelihood of a run."""
    whole: Floats
    """(runs, classes, LANES) its sum over the effects."""
    joint: Floats
    """(classes, LANES)."""
    share: Floats
    """(classes, LANES) of `joint` that is counted in one run and effect."""
    counted: Ints
    """(classes,) room for those whose share is not negligible."""


@_compile
def sweep(
    rows: Ints,
    window: Ints,
    weight: Floats,
    cell: Ints,
    tables: Tables,
    prior: Floats,
    worked: Floats,
) -> tuple[float, Floats]:
    """The log-likelihood, and the (examinees, classes, LANES) posterior from each one's `window`.

    `rows` holds the category at each position, and `prior` is (cells, classes, nodes). The expected
    counts of answers that were worked are added to `worked`, which is shaped like `working`.
    """
    order = np.argsort(tables.first, kind="mergesort")
    classes, length, effects = len(order), rows.shape[1], len(tables.effect)
    own = _Scratch(
        _vectors(length * classes * 2).reshape(length, classes, 2, LANES),
        tables.first[order],
        tables.shift[order],
        np.empty(length + 1, np.int64),
        _vectors(length * effects * classes).reshape(length, effects, classes, LANES),
        _vectors(length * classes).reshape(length, classes, LANES),
        _vectors(classes).reshape(classes, LANES),
        _vectors(classes).reshape(classes, LANES),
        np.empty(classes, np.int64),
    )
    posterior, loglik, q = np.empty((len(rows), classes, LANES)), 0.0, -1
    for j in np.argsort(window):
        if window[j] != q:
            q = window[j]
            for p, c, kind in np.ndindex(length, classes, 2):
                store(own.chances, (p, c, kind, 0), load(tables.chances, (kind, order[c], p, q)))
        runs, evidence = _forward(rows[j], q, tables, own), splat(0.0)
        for c in range(classes):
            store(own.joint, (c, 0), load(own.joint, (c, 0)) * load(prior, (cell[j], order[c], q)))
            evidence = evidence + load(own.joint, (c, 0))
        likelihood = total(evidence) + 1e-300
        loglik += weight[j] * np.log(likelihood)
        for c in range(classes):
            store(own.joint, (c, 0), load(own.joint, (c, 0)) * splat(1 / likelihood))
            store(posterior, (j, order[c], 0), load(own.joint, (c, 0)))
        _count(rows[j], q, runs, weight[j], tables, own, worked)
    return loglik, posterior


@_compile
def _forward(row: Ints, q: int, tables: Tables, own: _Scratch) -> int:
    """Writes each class's likelihood to `joint`, and returns the number of runs."""
    working, effect, guessing, hard, passage, _, _, _ = tables
    chances, first, shift, start, part, whole, joint, _, _ = own
    runs, active, start[0] = 0, 1, 0
    store(joint, (0, 0), splat(1.0))
    while start[runs] < len(row):
        begin = start[runs]
        end, within = begin + 1, passage[row[begin]]
        while end < len(row) and passage[row[end]] == within and (within >= 0 or end % _RUN):
            end += 1
        while active < len(first) and first[active] < end:
            store(joint, (active, 0), load(joint, (0, 0)))
            active += 1
        effects = _effects(within, effect)
        for u in effects:
            for c in range(active):
                store(part, (runs, u, c, 0), splat(effect[u] if len(effects) > 1 else 1.0))
            for p in range(begin, end):
                plain, looks = load(working, (u, row[p], q)), load(hard, (row[p], q))
                gap = splat(guessing[row[p]]) - plain
                for c in range(active):
                    lost = load(chances, (p, c, 0, 0)) + load(chances, (p, c, 1, 0)) * looks
                    answer = plain + lost * gap
                    if shift[c] and p >= first[c]:
                        answer = load(working, (u, row[p], q + shift[c]))
                    store(part, (runs, u, c, 0), load(part, (runs, u, c, 0)) * answer)
        for c in range(active):
            through = splat(0.0)
            for u in effects:
                through = through + load(part, (runs, u, c, 0))
            store(whole, (runs, c, 0), through)
            store(joint, (c, 0), load(joint, (c, 0)) * through)
        runs += 1
        start[runs] = end
    return runs


@_compile
def _count(
    row: Ints, q: int, runs: int, weight: float, tables: Tables, own: _Scratch, worked: Floats
) -> None:
    """From the last run back. A class that does not yet differ is counted with the first."""
    working, effect, guessing, hard, passage, _, _, _ = tables
    chances, first, shift, start, part, whole, joint, share, counted = own
    active, one = 0, splat(1.0)
    for c in range(len(first)):
        counted[active] = c
        active += c == 0 or total(load(joint, (c, 0))) > NEGLIGIBLE
    for s in range(runs - 1, -1, -1):
        while first[counted[active - 1]] >= start[s + 1]:
            active -= 1
            add_to(joint, (0, 0), load(joint, (counted[active], 0)))
        effects = _effects(passage[row[start[s]]], effect)
        for u in effects:
            for k in range(active):
                c, mass = counted[k], load(joint, (counted[k], 0)) * splat(weight)
                if len(effects) > 1:
                    mass = mass * load(part, (s, u, c, 0)) / load(whole, (s, c, 0))
                store(share, (c, 0), mass)
            for p in range(start[s], start[s + 1]):
                plain, looks = load(working, (u, row[p], q)), load(hard, (row[p], q))
                gap, ratio = splat(guessing[row[p]]) - plain, splat(0.0)
                for k in range(active):
                    c = counted[k]
                    if shift[c] and p >= first[c]:
                        add_to(worked, (u, row[p], q + shift[c]), load(share, (c, 0)))
                        continue
                    lost = load(chances, (p, c, 0, 0)) + load(chances, (p, c, 1, 0)) * looks
                    ratio = ratio + load(share, (c, 0)) * (one - lost) / (plain + lost * gap)
                add_to(worked, (u, row[p], q), ratio * plain)


@_inline
def _effects(passage: int, effect: Floats) -> range:
    middle = len(effect) // 2
    return range(len(effect)) if passage >= 0 else range(middle, middle + 1)


@_compile
def _vectors(count: int) -> Floats:
    """Room for vectors, none of which straddles two lines of the processor's cache."""
    room = np.empty((count + 1) * LANES)
    offset = LANES - np.int64(room.ctypes.data // room.itemsize) % LANES
    return room[offset : offset + count * LANES]


@_compile
def windows(rows: Ints, working: Floats, guessing: Floats, prior: Floats) -> Ints:
    """Each examinee's first node. Late answers may be guesses, and so count for less.

    `working` is (categories, nodes), and `prior` is (nodes,).
    """
    first, length = np.empty(len(rows), np.int64), rows.shape[1]
    for j in range(len(rows)):
        mass = prior.copy()
        for p in range(length):
            r, doubt = rows[j, p], max(p / length - 0.5, 0.0)
            for q in range(len(mass)):
                mass[q] *= working[r, q] + doubt * (guessing[r] - working[r, q])
        centre = (mass * np.arange(len(mass))).sum() / (mass.sum() + 1e-300)
        first[j] = min(max(round(centre - (LANES - 1) / 2), 0), len(mass) - LANES)
    return first


@_compile
def add_posteriors(
    posterior: Floats, window: Ints, weight: Floats, key: Ints, sums: Floats
) -> None:
    """Adds each examinee's weighted posterior to the (keys, classes, nodes) sums."""
    for j, c in np.ndindex(posterior.shape[:2]):
        add_to(sums, (key[j], c, window[j]), load(posterior, (j, c, 0)) * splat(weight[j]))
