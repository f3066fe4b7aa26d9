"""Where one section stands: the limit on which its recommendation turns, and the verdicts on it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from speeddash.arrays import Ints
from speeddash.conditions.minutes import column_of_limits, group_minutes
from speeddash.findings.display import Display
from speeddash.findings.words import minutes
from speeddash.review.members import members
from speeddash.review.planning.outcomes import together
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, MEETS, UNSURE, Verdict, verdicts

UNKNOWN, AVERAGE = "the time limit", "the average limit"


@dataclass(frozen=True, eq=False)
class Standing:
    review: Review
    """Of the section."""
    display: Display
    subject: str
    """The limit in words: the shortest that the data supports, or else the longest tested."""
    each: dict[float | None, list[Verdict]]
    """The verdicts on each limit, shortest first. None stands for a limit that is not known."""
    limit: float | None = None

    @property
    def judged(self) -> list[Verdict]:
        """The verdicts on the limit of `subject`."""
        return self.each[self.limit]

    @property
    def others(self) -> dict[float, str]:
        """The outcome of each other limit."""
        return {k: together(own) for k, own in self.each.items() if k and k != self.limit}

    @property
    def shorter(self) -> float | None:
        """The limit tested just below it, if any."""
        return max((limit for limit in self.others if limit < (self.limit or 0)), default=None)

    @property
    def outcome(self) -> str:
        return together(self.judged)

    @cached_property
    def deciding(self) -> list[Verdict]:
        """The verdicts that give it its outcome. A pool yields to the groups that fail in it."""
        own = [one for one in self.judged if together([one]) == self.outcome]
        failing = {label for one in own for label in one.failing}
        alone = verdicts(self.review, self.display.tolerance) if failing else ()
        return [*(v for v in own if not v.failing), *(v for v in alone if v.label in failing)]

    @property
    def worst(self) -> Verdict:
        """Of those, the one with most out of time."""
        return max(self.deciding, key=lambda one: one.checks[-1].affected)

    @cached_property
    def rows(self) -> dict[str, Ints]:
        """The examinees of each deciding verdict."""
        every = members(self.review) | members(self.review, self.display.columns(self.review))
        return {one.label: every[one.label] for one in self.deciding}

    @property
    def shares(self) -> list[float]:
        """Of those examinees together, the share out of time at each checkpoint."""
        each = [[check.affected for check in one.checks] for one in self.deciding]
        weights = [self.review.data.weight[rows].sum() for rows in self.rows.values()]
        return np.average(each, axis=0, weights=weights).tolist()

    def limits(self, outcome: str) -> list[float]:
        """The other limits that have an outcome."""
        return [limit for limit in self.others if self.others[limit] == outcome]


def standings(review: Review, display: Display) -> list[Standing]:
    """One for each section: first those that fail, worst first, and last those that meet."""
    each = [_standing(section, display) for section in review.sections.values()]
    rank = {FAILS: 1, UNSURE: 2, MEETS: 3}
    return sorted(each, key=lambda s: (rank.get(s.outcome, 0), -s.worst.checks[-1].affected))


def mixed_limits(review: Review) -> str | None:
    """The column of limits, if a group holds more than one of them."""
    who, column = review.data.included, column_of_limits(review.data)
    if column is None:
        return None
    limits = review.data.columns[column][who].groupby(review.groups.member[who]).nunique()
    return column if limits.max() > 1 else None


def _standing(review: Review, display: Display) -> Standing:
    """A limit is supported if all its conditions meet the tolerance and no longer limit fails."""
    by, groups = display.columns(review), review.groups
    judged = list(verdicts(review, display.tolerance, by))
    of_cell = group_minutes(review.data, review.settings, groups)[groups.cell_group]
    own = [np.unique(of_cell[cells]) for cells in groups.pooled(by).values()]
    if np.isnan(of_cell).any() or max(map(len, own)) > 1:
        average = mixed_limits(review) or max(map(len, own)) > 1
        return Standing(review, display, AVERAGE if average else UNKNOWN, {None: judged})
    limits: dict[float, list[Verdict]] = {limit: [] for limit in np.unique(of_cell).tolist()}
    for (limit,), verdict in zip(own, judged, strict=True):
        limits[limit].append(verdict)
    outcomes = {limit: together(each) for limit, each in limits.items()}
    failing = max((limit for limit in limits if outcomes[limit] == FAILS), default=0)
    supported = (limit for limit in limits if outcomes[limit] == MEETS and limit > failing)
    limit = next(supported, max(limits))
    return Standing(review, display, minutes(limit), dict(limits.items()), limit)
