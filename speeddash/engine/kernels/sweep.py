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

from speeddash.arrays import Floats
from speeddash.engine.kernels.patterns import Patterns
from speeddash.engine.kernels.vector import LANES, add_to, load, splat, store, total

WORK, LEFT, _D_WORK, _D_LEFT = range(4)
TINY = 1e-300
_NOTHING = 1e-9
"""Nodes that hold less of an examinee's posterior add no counts. On a long test, most do not."""
compiled = njit(nogil=True, cache=True, error_model="numpy")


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
    first_blank: int
    """The rows from this one on are where someone may have begun to leave the rest blank."""


@njit(inline="always")
def effects_of(is_passage: bool, effect: Floats) -> range:
    middle = len(effect) // 2
    return range(len(effect)) if is_passage else range(middle, middle + 1)


@compiled
def sweep(data: Patterns, tables: Tables, worked: Floats, switched: Floats, done: Floats) -> float:
    """The weighted log-likelihood. Adds the expected counts of `answer`, `switch` and `finish`."""
    terms, rest = pattern_terms(data, tables)
    loglik = _examinees(data, tables, terms, rest, done)
    _pattern_counts(data, tables, terms, worked, switched)
    return loglik


@compiled
def pattern_terms(data: Patterns, tables: Tables) -> tuple[Floats, Floats]:
    """Work, left and rest of every pattern; each continues from where it parts from the last."""
    first, start, widths, passage, rows, shared, _, _ = data
    answer, effect, guess, keep, switch, finish, first_blank = tables
    nodes, switching = len(finish), len(switch) > 0
    terms, rests = np.zeros((len(rows), 4, nodes)), np.empty(len(rows))
    depth = rows.shape[1] + 1
    work, left, rest = np.ones((depth, nodes)), np.zeros((depth, nodes)), np.ones(depth)
    for s in range(len(first) - 1):
        lead = first[s]
        width = widths[lead]
        for u in effects_of(passage[lead], effect):
            weight = splat(effect[u] if passage[lead] else 1.0)
            for e in range(first[s], first[s + 1]):
                for d in range(shared[e], width):
                    row, k = rows[e, d], start[lead] + d
                    rest[d + 1] = rest[d] * keep[row]
                    enters, stays, blank = splat(guess[row]), splat(keep[row]), row >= first_blank
                    for q in range(0, nodes, LANES):
                        working = load(work, (d, q))
                        store(work, (d + 1, q), working * load(answer, (u, row, q)))
                        if switching:
                            leaves = working * load(switch, (k, blank, q)) * enters
                            store(left, (d + 1, q), load(left, (d, q)) * stays + leaves)
                rests[e] = rest[width]
                for q in range(0, nodes, LANES):
                    add_to(terms, (e, WORK, q), weight * load(work, (width, q)))
                    add_to(terms, (e, LEFT, q), weight * load(left, (width, q)))
    return terms, rests


@compiled
def _examinees(data: Patterns, tables: Tables, terms: Floats, rest: Floats, done: Floats) -> float:
    """A backward and a forward pass each. Adds the derivatives by work and left to `terms`."""
    member, weight, finish = data.member, data.weight, tables.finish
    segments, nodes, switching = member.shape[1], len(finish), len(tables.switch) > 0
    after, tail, mass = np.empty((segments, nodes)), np.ones(segments), np.empty(nodes)
    loglik = 0.0
    for j in range(len(member)):
        if switching:
            for s in range(segments - 1, 0, -1):
                tail[s - 1] = tail[s] * rest[member[j, s]]
        likelihood = TINY
        for q in range(0, nodes, LANES):
            later = load(finish, (q,))
            for s in range(segments - 1, -1, -1):
                e = member[j, np.uint64(s)]
                store(after, (s, q), later)
                later = later * load(terms, (e, WORK, q))
                if switching:
                    later = later + load(terms, (e, LEFT, q)) * splat(tail[np.uint64(s)])
            mass[q] = total(later)
            likelihood += mass[q]
        loglik += weight[j] * np.log(likelihood)
        for q in range(0, nodes, LANES):
            if mass[q] < _NOTHING * likelihood:
                continue
            earlier = splat(weight[j] / likelihood)
            for s in range(segments):
                e = member[j, s]
                add_to(terms, (e, _D_WORK, q), earlier * load(after, (s, q)))
                if switching:
                    add_to(terms, (e, _D_LEFT, q), earlier * splat(tail[s]))
                earlier = earlier * load(terms, (e, WORK, q))
            add_to(done, (q,), earlier * load(finish, (q,)))
    return loglik


@compiled
def _pattern_counts(
    data: Patterns, tables: Tables, terms: Floats, worked: Floats, switched: Floats
) -> None:
    """`pattern_terms` in reverse. A shared beginning is unwound after its last pattern."""
    first, start, widths, passage, rows, shared, _, _ = data
    answer, effect, guess, keep, switch, finish, first_blank = tables
    nodes, switching = len(finish), len(switch) > 0
    shape = (rows.shape[1] + 1, nodes)
    work, d_work, d_left = np.ones(shape), np.zeros(shape), np.zeros(shape)
    for s in range(len(first) - 1):
        lead = first[s]
        width = widths[lead]
        for u in effects_of(passage[lead], effect):
            weight = splat(effect[u] if passage[lead] else 1.0)
            for e in range(first[s], first[s + 1]):
                for d in range(shared[e], width - 1):
                    row = rows[e, d]
                    for q in range(0, nodes, LANES):
                        store(work, (d + 1, q), load(work, (d, q)) * load(answer, (u, row, q)))
                for q in range(0, nodes, LANES):
                    store(d_work, (width, q), weight * load(terms, (e, _D_WORK, q)))
                    store(d_left, (width, q), weight * load(terms, (e, _D_LEFT, q)))
                for d in range(width - 1, shared[e + 1] - 1, -1):
                    row, k = rows[e, d], start[lead] + d
                    enters, stays, blank = splat(guess[row]), splat(keep[row]), row >= first_blank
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
