"""The likelihood of an absorbing two-state chain: working, then switched.

Every model fills the same tables, and gets back the expected counts that make its gradient. With
`x_i` the answer at position `i`, `q` an ability node and `k` the switch point,

    P(x, k, q) = answer[x_1, q] ... answer[x_k, q] * switch[k, q] * guess[x_k+1] * keep[x_k+2] ...

and `finish[q]` in place of the last factors when `k` is the length of the form. A stretch of the
test therefore acts on the chain through three terms: the likelihood of *work*ing through it, of
having *left* the working state within it, and of the *rest* for someone who had left before it.
`sweep` finds them once for each pattern, and then needs one step a segment for each examinee.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from speeddash.arrays import Floats, Ints
from speeddash.engine.patterns import FIRST_BLANK, ROWS_EACH, Patterns
from speeddash.engine.vector import LANES, add_to, load, splat, store, total

GAIN = 2.0
"""Each answer's probability is multiplied by this, which keeps 500 of them within a double."""

_WORK, _LEFT, _D_WORK, _D_LEFT = range(4)
_TINY = 1e-300
_compile = njit(nogil=True, cache=True, error_model="numpy")
_inline = njit(inline="always")


class Tables(NamedTuple):
    """One cell's model. The number of nodes is a multiple of `LANES`."""

    answer: Floats
    """(passage effects, rows, nodes) chance of the answer while working."""
    effect: Floats
    """(passage effects,) weights. Items outside passages take the middle effect."""
    guess: Floats
    """(rows,) chance of the first answer after switching."""
    keep: Floats
    """(rows,) chance of a later answer after switching, not stopping included."""
    switch: Floats
    """(switch points, 2, nodes) chance of the ability, of switching there, and of then guessing (0)
    or leaving the rest blank (1). No switch points means that nobody switches."""
    finish: Floats
    """(nodes,) chance of the ability and of never switching."""


@_inline
def _way(row: int) -> bool:
    return row % ROWS_EACH == FIRST_BLANK


@_inline
def _effects(is_passage: bool, effect: Floats) -> range:
    middle = len(effect) // 2
    return range(len(effect)) if is_passage else range(middle, middle + 1)


@_compile
def sweep(data: Patterns, tables: Tables, worked: Floats, switched: Floats, done: Floats) -> float:
    """The log-likelihood. Adds the expected counts of `answer`, `switch` and `finish`."""
    terms, rest = _pattern_terms(data, tables)
    loglik = _examinees(data.member, terms, rest, tables.finish, len(tables.switch) > 0, done)
    _pattern_counts(data, tables, terms, worked, switched)
    return loglik


@_compile
def _pattern_terms(data: Patterns, tables: Tables) -> tuple[Floats, Floats]:
    """Work, left and rest of every pattern; each continues from where it parts from the last."""
    start, passage, first, rows, shared, _ = data
    answer, effect, guess, keep, switch, finish = tables
    nodes, switching = len(finish), len(switch) > 0
    terms, rests = np.zeros((len(rows), 4, nodes)), np.empty(len(rows))
    depth = rows.shape[1] + 1
    work, left, rest = np.ones((depth, nodes)), np.zeros((depth, nodes)), np.ones(depth)
    for s in range(len(passage)):
        width = start[s + 1] - start[s]
        for u in _effects(passage[s], effect):
            weight = splat(effect[u] if passage[s] else 1.0)
            for e in range(first[s], first[s + 1]):
                for d in range(shared[e], width):
                    row, k = rows[e, d], start[s] + d
                    rest[d + 1] = rest[d] * keep[row]
                    enters, stays, blank = splat(guess[row]), splat(keep[row]), _way(row)
                    for q in range(0, nodes, LANES):
                        working = load(work, (d, q))
                        store(work, (d + 1, q), working * load(answer, (u, row, q)))
                        if switching:
                            leaves = working * load(switch, (k, blank, q)) * enters
                            store(left, (d + 1, q), load(left, (d, q)) * stays + leaves)
                rests[e] = rest[width]
                for q in range(0, nodes, LANES):
                    add_to(terms, (e, _WORK, q), weight * load(work, (width, q)))
                    add_to(terms, (e, _LEFT, q), weight * load(left, (width, q)))
    return terms, rests


@_compile
def _examinees(
    member: Ints, terms: Floats, rest: Floats, finish: Floats, switching: bool, done: Floats
) -> float:
    """A backward and a forward pass each. Adds the derivatives by work and left to `terms`."""
    segments, nodes = member.shape[1], len(finish)
    after, tail = np.empty((segments, nodes)), np.ones(segments)
    loglik = 0.0
    for j in range(len(member)):
        if switching:
            for s in range(segments - 1, 0, -1):
                tail[s - 1] = tail[s] * rest[member[j, s]]
        joint = splat(0.0)
        for q in range(0, nodes, LANES):
            later = load(finish, (q,))
            for s in range(segments - 1, -1, -1):
                e = member[j, np.uint64(s)]
                store(after, (s, q), later)
                later = later * load(terms, (e, _WORK, q))
                if switching:
                    later = later + load(terms, (e, _LEFT, q)) * splat(tail[np.uint64(s)])
            joint = joint + later
        likelihood = total(joint) + _TINY
        loglik += np.log(likelihood)
        for q in range(0, nodes, LANES):
            earlier = splat(1 / likelihood)
            for s in range(segments):
                e = member[j, s]
                add_to(terms, (e, _D_WORK, q), earlier * load(after, (s, q)))
                if switching:
                    add_to(terms, (e, _D_LEFT, q), earlier * splat(tail[s]))
                earlier = earlier * load(terms, (e, _WORK, q))
            add_to(done, (q,), earlier * load(finish, (q,)))
    return loglik


@_compile
def _pattern_counts(
    data: Patterns, tables: Tables, terms: Floats, worked: Floats, switched: Floats
) -> None:
    """`_pattern_terms` in reverse. A shared beginning is unwound after its last pattern."""
    start, passage, first, rows, shared, _ = data
    answer, effect, guess, keep, switch, finish = tables
    nodes, switching = len(finish), len(switch) > 0
    shape = (rows.shape[1] + 1, nodes)
    work, d_work, d_left = np.ones(shape), np.zeros(shape), np.zeros(shape)
    for s in range(len(passage)):
        width = start[s + 1] - start[s]
        for u in _effects(passage[s], effect):
            weight = splat(effect[u] if passage[s] else 1.0)
            for e in range(first[s], first[s + 1]):
                for d in range(shared[e], width - 1):
                    row = rows[e, d]
                    for q in range(0, nodes, LANES):
                        store(work, (d + 1, q), load(work, (d, q)) * load(answer, (u, row, q)))
                for q in range(0, nodes, LANES):
                    store(d_work, (width, q), weight * load(terms, (e, _D_WORK, q)))
                    store(d_left, (width, q), weight * load(terms, (e, _D_LEFT, q)))
                for d in range(width - 1, shared[e + 1] - 1, -1):
                    row, k = rows[e, d], start[s] + d
                    enters, stays, blank = splat(guess[row]), splat(keep[row]), _way(row)
                    for q in range(0, nodes, LANES):
                        working = load(work, (d, q))
                        later = load(d_work, (d + 1, q)) * load(answer, (u, row, q))
                        add_to(worked, (u, row, q), working * later)
                        if switching:
                            gone = load(d_left, (d + 1, q))
                            leaves = gone * load(switch, (k, blank, q)) * enters
                            add_to(switched, (k, blank, q), working * leaves)
                            add_to(d_left, (d, q), gone * stays)
                            store(d_left, (d + 1, q), splat(0.0))
                            later = later + leaves
                        add_to(d_work, (d, q), later)
                        store(d_work, (d + 1, q), splat(0.0))


@_compile
def posteriors(
    data: Patterns, tables: Tables, reached: Ints, slot: Ints, joint: Floats
) -> tuple[Floats, Floats]:
    """Each examinee's posterior of the switch point, and of ability.

    Their joint posterior is added to `joint[slot]`. Nobody switches later than they `reached`.
    """
    start, passage, _, rows, _, member = data
    answer, effect, guess, keep, switch, finish = tables
    length, nodes, switching = start[-1], len(finish), len(switch) > 0
    by_point, by_node = np.zeros((len(member), length + 1)), np.zeros((len(member), nodes))
    own, row = np.zeros((length + 1, nodes)), np.empty(length, np.uint16)
    tail, earliest = np.empty(length), 0 if switching else length
    for j in range(len(member)):
        for s in range(len(passage)):
            for k in range(start[s], start[s + 1]):
                row[k] = rows[member[j, s], k - start[s]]
        rest = 1.0
        for k in range(length - 1, earliest - 1, -1):
            tail[k], rest = guess[row[k]] * rest, keep[row[k]] * rest

        evidence = splat(0.0)
        for q in range(0, nodes, LANES):
            before = splat(1.0)
            for s in range(len(passage)):
                through = splat(0.0)
                for u in _effects(passage[s], effect):
                    working = before * splat(effect[u] if passage[s] else 1.0)
                    for k in range(start[s], start[s + 1]):
                        if switching:
                            leaves = load(switch, (k, _way(row[k]), q)) * splat(tail[k])
                            add_to(own, (k, q), working * leaves)
                            evidence = evidence + working * leaves
                        working = working * load(answer, (u, row[k], q))
                    through = through + working
                before = through
            store(own, (length, q), before * load(finish, (q,)))
            evidence = evidence + load(own, (length, q))

        scale = splat(1 / (total(evidence) + _TINY))
        for k in range(earliest, length + 1):
            point, mass = min(k, reached[j]), splat(0.0)
            for q in range(0, nodes, LANES):
                share = load(own, (k, q)) * scale
                store(own, (k, q), splat(0.0))
                add_to(joint, (slot[j], point, q), share)
                add_to(by_node, (j, q), share)
                mass = mass + share
            by_point[j, point] += total(mass)
    return by_point, by_node
