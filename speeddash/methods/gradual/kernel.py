"""The likelihood of a mixture of classes, each of which guesses some answers and works the others.

    P(answer | class, ability) = working + chance of a guess x (guessing - working)

Each examinee is summed over the `LANES` nodes around their own ability, which hold all but a trace
of it. A class shares the first class's product up to the position at which it first differs.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints
from speeddash.engine.vector import LANES, add_to, load, splat, store, total

NEGLIGIBLE = 1e-7
"""A class with less of an examinee's posterior adds nothing to the counts of answers."""
_LONGEST_RUN = 6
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


@_inline
def _runs(row: Ints, passage: Ints, start: Ints, run_of: Ints) -> int:
    """Cuts a form into passages and runs of other items, and returns their number."""
    count = 0
    for p in range(len(row)):
        own = passage[row[p]]
        if (
            p == 0
            or own != passage[row[p - 1]]
            or (own < 0 and p - start[count - 1] == _LONGEST_RUN)
        ):
            start[count] = p
            count += 1
        run_of[p] = count - 1
    start[count], run_of[len(row)] = len(row), count
    return count


@_inline
def _effects(passage: int, effect: Floats) -> range:
    middle = len(effect) // 2
    return range(len(effect)) if passage >= 0 else range(middle, middle + 1)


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
    working, effect, guessing, hard, passage, chances, first, shift = tables
    classes, length = len(first), rows.shape[1]
    posterior = np.zeros((len(rows), classes, LANES))
    start, run_of = np.empty(length + 1, np.int64), np.empty(length + 1, np.int64)
    before, shared = np.ones((length + 1, LANES)), np.zeros((length + 1, LANES))
    part, whole = (
        np.empty((classes, length, len(effect), LANES)),
        np.empty((classes, length, LANES)),
    )
    earned = np.empty((classes, len(effect), length, 2, LANES))
    loglik, one = 0.0, splat(1.0)
    for j in range(len(rows)):
        row, q = rows[j], np.uint64(window[j])
        runs, evidence = _runs(row, passage, start, run_of), splat(0.0)
        for c in range(classes):
            begin = run_of[first[c]]
            product = load(before, (begin, 0))
            for s in range(begin, runs):
                effects, through = _effects(passage[row[start[s]]], effect), splat(0.0)
                for u in effects:
                    own = splat(effect[u] if len(effects) > 1 else 1.0)
                    for position in range(start[s], start[s + 1]):
                        p = np.uint64(position)
                        r, node = row[p], q + np.uint64(shift[c] * (position >= first[c]))
                        lost = load(chances, (1, c, p, q)) * load(hard, (r, q))
                        lost = lost + load(chances, (0, c, p, q))
                        kept = (one - lost) * load(working, (u, r, node))
                        answer = kept + lost * splat(guessing[r])
                        store(earned, (c, u, p, 0, 0), kept)
                        store(earned, (c, u, p, 1, 0), answer)
                        own = own * answer
                    store(part, (c, s, u, 0), own)
                    through = through + own
                store(whole, (c, s, 0), through)
                product = product * through
                if c == 0:
                    store(before, (s + 1, 0), product)
            joint = product * load(prior, (cell[j], c, q))
            store(posterior, (j, c, 0), joint)
            evidence = evidence + joint
        likelihood = total(evidence) + 1e-300
        loglik += weight[j] * np.log(likelihood)

        # The first class comes last, and counts the answers that the others share with it.
        shared[:] = 0
        for c in range(classes - 1, -1, -1):
            share = load(posterior, (j, c, 0)) * splat(1 / likelihood)
            store(posterior, (j, c, 0), share)
            begin = run_of[first[c]] if total(share) > NEGLIGIBLE or c == 0 else runs
            share = share * splat(weight[j])
            add_to(shared, (begin, 0), share)
            for s in range(runs - 1, begin - 1, -1):
                if c == 0:
                    share = share + load(shared, (s + 1, 0))
                effects = _effects(passage[row[start[s]]], effect)
                for u in effects:
                    own = share
                    if len(effects) > 1:
                        own = own * load(part, (c, s, u, 0)) / load(whole, (c, s, 0))
                    for position in range(start[s], start[s + 1]):
                        p = np.uint64(position)
                        node = q + np.uint64(shift[c] * (position >= first[c]))
                        ratio = load(earned, (c, u, p, 0, 0)) / load(earned, (c, u, p, 1, 0))
                        add_to(worked, (u, row[p], node), own * ratio)
    return loglik, posterior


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
