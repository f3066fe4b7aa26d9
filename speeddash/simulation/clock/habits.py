"""How people spend a limited time. Arrays are (examinees, positions)."""

from dataclasses import dataclass

import numpy as np

from speeddash.arrays import Bools, Floats
from speeddash.simulation.clock.people import People

GLANCE = 0.15
"""The share of an item's time that it takes to decide to pass over it."""
IN_HAND = 0.1
"""Someone who would give up does so only with this share of the limit left."""


@dataclass(frozen=True, eq=False)
class Conduct:
    """What each examinee did with each item."""

    effort: Floats
    """The share of the time needed that went into the answer; 0 for a guess or a blank."""
    blank: Bools
    seconds: Floats
    given_up: Bools


def spend(people: People, limit: Floats) -> Conduct:
    """Everyone follows their habit under `limit`, which is (examinees, 1) seconds."""
    hurries, quits = people.own("habit") == "hurry", _quits(people, limit)
    conduct = _choose(hurries, _hurrying(people, limit), _working(people, limit))
    conduct = _choose(quits, _giving_up(people), conduct)
    used = conduct.seconds.sum(axis=1, keepdims=True)
    spare = np.maximum(people.own("reviews_until") * limit - used, 0) * ~quits
    revisits = people.unevenness**4 * ~conduct.blank
    seconds = conduct.seconds * np.minimum(1, limit / used)
    seconds += spare * revisits / np.maximum(revisits.sum(axis=1, keepdims=True), 1e-9)
    return Conduct(conduct.effort, conduct.blank, seconds, conduct.given_up)


def _choose(rows: Bools, these: Conduct, others: Conduct) -> Conduct:
    return Conduct(*(np.where(rows, vars(these)[name], v) for name, v in vars(others).items()))


def _working(people: People, limit: Floats) -> Conduct:
    """They work each item in full, the skipped ones last, until it is time to stop."""
    habit = people.own("habit")
    skips = people.looks_hard & ((habit == "skip") | (habit == "skip and fill"))
    fills = (habit != "cut off") & (habit != "skip")

    def by_the_end_of(first: Floats, second: Floats) -> Floats:
        first = first.cumsum(axis=1)
        return np.where(skips, first[:, -1:] + second.cumsum(axis=1), first)

    second = people.need * skips * (1 - GLANCE)
    first, click = people.need - second, people.click * fills
    finish = by_the_end_of(first, second)
    reserve = click.sum(axis=1, keepdims=True) - by_the_end_of(click * ~skips, click * skips)
    done = finish + reserve <= limit
    # The item at which they stop takes whatever time is left.
    begun = np.clip(limit - reserve - click - (first.cumsum(axis=1) - first), 0, first)
    resumed = np.clip(limit - reserve - click - (finish - second), 0, second)
    seconds = np.where(done, people.need, begun + resumed + click)
    return Conduct(done.astype(float), ~done & ~fills, seconds, np.zeros_like(done))


def _hurrying(people: People, limit: Floats) -> Conduct:
    """From about half time they share what is left among the rest, somewhat unevenly."""
    need = people.need
    late = need.cumsum(axis=1) > people.own("hurries_from") * limit
    left = limit - (need * ~late).sum(axis=1, keepdims=True)

    def affordable(wanted: Floats) -> Floats:
        return left / np.maximum((wanted * late).sum(axis=1, keepdims=True), left)

    effort = affordable(need) ** people.unevenness
    effort = np.where(late, effort * affordable(need * effort), 1)
    return Conduct(effort, np.zeros_like(late), need * effort, np.zeros_like(late))


def _after_quitting(people: People) -> Bools:
    length = people.need.shape[1]
    return np.arange(length) >= people.own("quits_at") * length


def _quits(people: People, limit: Floats) -> Bools:
    rest = _after_quitting(people)
    used = (people.need * ~rest).sum(axis=1, keepdims=True)
    return rest[:, -1:] & (used <= (1 - IN_HAND) * limit)


def _giving_up(people: People) -> Conduct:
    rest, leaves = _after_quitting(people), people.own("leaves")
    seconds = np.where(rest, people.click * ~leaves, people.need)
    return Conduct((~rest).astype(float), rest & leaves, seconds, rest)
