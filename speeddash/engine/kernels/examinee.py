"""The kernels that give something for each examinee, where `sweep` gives sums."""

import numpy as np

from speeddash.arrays import Floats, Ints
from speeddash.engine.kernels.patterns import Patterns
from speeddash.engine.kernels.sweep import (
    LEFT,
    TINY,
    WORK,
    Tables,
    compiled,
    effects_of,
    pattern_terms,
    sweep,
)
from speeddash.engine.kernels.vector import LANES, add_to, load, splat, store, total


@compiled
def abilities(data: Patterns, tables: Tables) -> tuple[Floats, Floats]:
    """(examinees, nodes) the posterior of ability, and (examinees,) that of never switching."""
    (terms, rest), member, finish = pattern_terms(data, tables), data.member, tables.finish
    by_node, stayed = np.empty((len(member), len(finish))), np.empty(len(member))
    for j in range(len(member)):
        evidence, finished = splat(0.0), splat(0.0)
        for q in range(0, len(finish), LANES):
            working, left = splat(1.0), splat(0.0)
            for e in member[j]:
                left = left * splat(rest[e]) + working * load(terms, (e, LEFT, q))
                working = working * load(terms, (e, WORK, q))
            working = working * load(finish, (q,))
            store(by_node, (j, q), left + working)
            evidence, finished = evidence + left + working, finished + working
        scale = 1 / (total(evidence) + TINY)
        stayed[j] = total(finished) * scale
        for q in range(0, len(finish), LANES):
            store(by_node, (j, q), load(by_node, (j, q)) * splat(scale))
    return by_node, stayed


@compiled
def switch_points(
    data: Patterns, tables: Tables, reached: Ints, slot: Ints, joint: Floats
) -> Floats:
    """(examinees, switch points from 0) the posterior. Nobody switches later than they `reached`.

    The joint posterior with ability, times the examinee's weight, is added to `joint[slot]`.
    """
    _, start, width, passage, rows, _, member, weight = data
    answer, effect, guess, keep, switch, finish, first_blank = tables
    length, nodes, switching = width[member[0]].sum(), len(finish), len(switch) > 0
    by_point = np.zeros((len(member), length + 1))
    own, row = np.zeros((length + 1, nodes)), np.empty(length, np.uint32)
    tail, earliest = np.empty(length), 0 if switching else length
    for j in range(len(member)):
        for e in member[j]:
            for d in range(width[e]):
                row[start[e] + d] = rows[e, d]
        rest = 1.0
        for k in range(length - 1, earliest - 1, -1):
            tail[k], rest = guess[row[k]] * rest, keep[row[k]] * rest

        evidence = splat(0.0)
        for q in range(0, nodes, LANES):
            before = splat(1.0)
            for e in member[j]:
                through = splat(0.0)
                for u in effects_of(passage[e], effect):
                    working = before * splat(effect[u] if passage[e] else 1.0)
                    for k in range(start[e], start[e] + width[e]):
                        if switching:
                            leaves = load(switch, (k, row[k] >= first_blank, q)) * splat(tail[k])
                            add_to(own, (k, q), working * leaves)
                            evidence = evidence + working * leaves
                        working = working * load(answer, (u, row[k], q))
                    through = through + working
                before = through
            store(own, (length, q), before * load(finish, (q,)))
            evidence = evidence + load(own, (length, q))

        scale = splat(1 / (total(evidence) + TINY))
        for k in range(earliest, length + 1):
            point, mass = min(k, reached[j]), splat(0.0)
            for q in range(0, nodes, LANES):
                share = load(own, (k, q)) * scale
                store(own, (k, q), splat(0.0))
                add_to(joint, (slot[j], point, q), share * splat(weight[j]))
                mass = mass + share
            by_point[j, point] += total(mass)
    return by_point


@compiled
def score_terms(
    data: Patterns,
    tables: Tables,
    derivatives: Floats,
    columns: Ints,
    basis: Floats,
    scores: Floats,
) -> tuple[Floats, Floats]:
    """What each examinee's own gradient is made of, unweighted, by a sweep of them alone.

    `derivatives` is (passage effects, rows, any + 1, nodes): those of the log of `answer`, and last
    that of `guess`. Their expected sums are added to `scores` at (rows, any + 1) `columns`. It
    returns the posterior of switching summed against each function of `basis`, (examinees, switch
    points, 2, functions), and that of finishing, (examinees, nodes).
    """
    _, start, width, passage, rows, _, member, _ = data
    (n, segments), nodes, last = member.shape, len(tables.finish), columns.shape[1] - 1
    worked, switched = np.zeros_like(tables.answer), np.zeros_like(tables.switch)
    moments, done = np.zeros((n, len(switched), 2, len(basis)), np.float32), np.zeros((n, nodes))
    first, unshared = np.arange(segments + 1), np.zeros(segments + 1, np.int64)
    alone = np.arange(segments).astype(np.int32).reshape(1, -1)
    for j in range(n):
        own = member[j]
        parts = start[own], width[own], passage[own], rows[own]
        sweep(
            Patterns(first, *parts, unshared, alone, np.ones(1)), tables, worked, switched, done[j]
        )
        for e in own:
            for d in range(width[e]):
                row, k, guessed = rows[e, d], start[e] + d, 1.0
                for u in effects_of(passage[e], tables.effect):
                    for w in range(last):
                        dot = splat(0.0)
                        for q in range(0, nodes, LANES):
                            dot = dot + load(worked, (u, row, q)) * load(
                                derivatives, (u, row, w, q)
                            )
                        scores[j, columns[row, w]] += total(dot)
                    dot = splat(0.0)
                    for q in range(0, nodes, LANES):
                        dot = dot + load(worked, (u, row, q))
                        store(worked, (u, row, q), splat(0.0))
                    guessed -= total(dot)
                scores[j, columns[row, last]] += guessed * derivatives[0, row, last, 0]
                if len(switched):
                    way = int(row >= tables.first_blank)
                    for r in range(len(basis)):
                        dot = splat(0.0)
                        for q in range(0, nodes, LANES):
                            dot = dot + load(switched, (k, way, q)) * load(basis, (r, q))
                        moments[j, k, way, r] = total(dot)
                    for q in range(0, nodes, LANES):
                        store(switched, (k, way, q), splat(0.0))
    return moments, done
