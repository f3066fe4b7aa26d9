"""Orders from each examinee's own cells: fixed forms, a shuffled test, a bank, an adaptive test."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Ints
from speeddash.reading.apply import SKIPPED, scored_cells
from speeddash.reading.files import limits
from speeddash.reading.infer.design.forms import is_shorter
from speeddash.reading.infer.draft import Draft
from speeddash.reading.infer.shapes.parts import cross
from speeddash.reading.infer.thresholds import (
    CROWD,
    FEW,
    FEW_LEVELS,
    FINISHERS,
    GLANCE,
    MOST_FORMS,
    MOST_KEYS,
    SOME,
    TAILORED,
)
from speeddash.reading.layout import Design, Item, People
from speeddash.reading.schema import ItemUse


def fixed_forms(shown: Design, level: Ints) -> Design | None:
    """Give each examinee the first order of their `level` that their rows fit, fullest first.

    None if the orders are too many to be forms.
    """
    own, member = shown.orders, np.full(len(shown.orders), -1)
    orders: list[Ints] = []
    waiting = np.argsort(-(own >= 0).sum(axis=1), kind="stable")
    # Each one's first and last item rule out most orders at little cost.
    ends = np.column_stack([(own >= 0).argmax(axis=1), -1 - (own[:, ::-1] >= 0).argmax(axis=1)])
    at_ends = np.take_along_axis(own, ends, axis=1)
    while len(waiting):
        if len(orders) > min(MOST_FORMS, SOME * len(own)):
            return None
        order = own[waiting[0]]
        there = order[ends[waiting]]
        may_fit = ((there < 0) | (there == at_ends[waiting])).all(axis=1)
        fitting = waiting[may_fit & (level[waiting] == level[waiting[0]])]
        while True:
            theirs = own[fitting]
            new = (theirs >= 0) & (theirs != order)
            fits = ~(new & (order >= 0)).any(axis=1)
            fits[fits] = ~(new[fits] & np.isin(theirs[fits], order)).any(axis=1)
            fitting, adding = fitting[fits], new[fits].any(axis=1)
            if not adding.any():
                break
            order = np.maximum(order, own[fitting[adding.argmax()]])
        member[fitting] = len(orders)
        orders.append(order[order >= 0])
        waiting = waiting[member[waiting] < 0]
    return Design.of(orders, member)


def by_length(draft: Draft, shown: Design, people: People, level: Ints) -> Ints:
    """(examinees,) each one's form, given the `level` that the form columns name.

    Rows stop at the last answer, so a form is shorter only where many stop at the same place.
    """
    last = pd.Series(shown.orders.shape[1] - (shown.orders[:, ::-1] >= 0).argmax(axis=1))

    def cliffs(groups: Ints, least: int) -> tuple[Bools, Bools]:
        """Whose group ends early; and whose does so with many at its end."""
        end = last.groupby(groups).transform("max")
        there = (last == end).groupby(groups)
        many = (there.transform("sum") >= least) & (there.transform("mean") >= SOME)
        return (end < last.max()).to_numpy(), ((end < last.max()) & many).to_numpy()

    short, sure = cliffs(level, FINISHERS)
    level = np.where(short & ~sure, level[last.argmax()], level)
    for name, column in people.columns.items():
        codes = column.cat.codes.to_numpy()
        unexplained = cliffs(codes, CROWD)[1] & ~sure
        if codes.max() < FEW_LEVELS and unexplained.any():
            row = int(unexplained.argmax())
            seen = (
                f"Nobody with {name} '{column.iloc[row]}' has an answer past position "
                f"{last[codes == codes[row]].max()}, though many have one there."
            )
            if is_shorter(draft, seen):
                level, sure = cross(level, (codes + 1) * unexplained), sure | unexplained
    return level


def completed(draft: Draft, shown: Design, items: Sequence[Item], level: Ints) -> Design:
    """Each order at the full length of its `level`. An item without a row cannot be known, so a
    gap takes one that the examinee did not answer, from the section that belongs there."""
    orders, filled = shown.orders.copy(), False
    section = pd.factorize(np.array([item.section for item in items], dtype=object))[0]
    for rows in pd.Series(level).groupby(level).indices.values():
        own = orders[rows]
        length = np.flatnonzero((own >= 0).any(axis=0)).max(initial=-1) + 1
        there = [np.unique(section[column[column >= 0]]) for column in own.T[:length]]
        block = np.array([found[0] if len(found) == 1 else -1 for found in there])
        block = block if (block >= 0).all() else np.zeros(length, dtype=int)
        for index in np.unique(block):
            places = np.flatnonzero(block == index)
            filled |= (own[:, places] < 0).any()
            own[:, places] = _filled(own[:, places], len(items))
        orders[rows] = own
    if filled:
        draft.note(
            "Where an examinee has no answer, the file does not say which item stood there. One "
            "that they did not answer stands in for it."
        )
    return Design(orders, shown.form).renumbered(np.arange(len(items)))


def _filled(own: Ints, items: int) -> Ints:
    counts = np.bincount(own.ravel() + 1, minlength=items + 1)[1:]
    # Among twice as many as there are positions, everyone has enough that they did not see.
    pool = np.sort(
        np.argsort(-counts, kind="stable")[: min(2 * own.shape[1], np.count_nonzero(counts))]
    )
    index = np.full(items + 1, len(pool), np.int16)
    index[pool] = np.arange(len(pool))
    short = np.flatnonzero((own < 0).any(axis=1))
    theirs, unseen = own[short], np.ones((len(short), len(pool) + 1), dtype=bool)
    np.put_along_axis(unseen, index[theirs], False, axis=1)
    unseen, gaps = unseen[:, :-1], theirs < 0
    needed = np.minimum(gaps.sum(axis=1), unseen.sum(axis=1))[:, None]
    unseen &= unseen.cumsum(axis=1, dtype=np.int16) <= needed
    gaps &= gaps.cumsum(axis=1, dtype=np.int16) <= needed
    theirs[gaps] = np.broadcast_to(pool.astype(np.int16), unseen.shape)[unseen]
    own[short] = theirs
    return own


def drawn(items: Sequence[Item], given: Iterable[Bools], examinees: int) -> Design:
    """Each examinee's own items in the file's order. `given` marks each item's cells that are."""
    takers = [item.examinees(own).astype(np.int32) for item, own in zip(items, given, strict=True)]
    count = np.zeros(examinees, np.int16)
    orders = np.full((examinees, np.bincount(np.concatenate(takers)).max()), -1, np.int16)
    for index, rows in enumerate(takers):
        orders[rows, count[rows]] = index
        count[rows] += 1
    return Design(orders, np.arange(examinees))


def is_drawn(answered: Bools) -> bool:
    """From (examinees, items): whether many answered one number of items, each their own."""
    counts = answered.sum(axis=1)
    full = counts == counts.max()
    if counts.max() > answered.shape[1] - limits.MIN_ITEMS or full.sum() < max(
        CROWD, SOME * len(full)
    ):
        return False
    return len(np.unique(answered[full], axis=0)) > full.sum() / 2


def is_adaptive(items: Sequence[Item], uses: Sequence[ItemUse], design: Design) -> bool:
    """Whether the item that comes next tells how well the examinee has done so far."""
    if len(design.orders) <= MOST_KEYS or len(items) <= (1 + FEW) * design.orders.shape[1]:
        return False
    opening = Design(design.orders[:, : CROWD + 1], design.form)
    credit = opening.arranged(items, map(scored_cells, items, uses), np.uint8(0))
    so_far = np.where(credit < SKIPPED, credit, 0).cumsum(axis=0, dtype=float)
    total = within = freedom = 0.0
    for score, item in zip(so_far[1:], opening.orders[design.form].T[2:], strict=False):
        spare = len(item) - len(np.unique(item))
        within += ((score - pd.Series(score).groupby(item).transform("mean")) ** 2).sum()
        total, freedom = total + spare * score.var(), freedom + spare
    return freedom >= GLANCE / 2 and within < (1 - TAILORED) * total
