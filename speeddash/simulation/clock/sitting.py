"""One sitting under one limit: the file that it leaves, and the truth behind it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from speeddash.arrays import Bools, Floats, Ints
from speeddash.responses import (
    ANSWERED,
    NOT_REACHED,
    OMITTED,
    Responses,
    examinee_table,
    item_table,
)
from speeddash.simulation.clock.habits import Conduct, spend
from speeddash.simulation.clock.people import People, draw_people
from speeddash.simulation.clock.scenario import Scenario

AMPLE = 1.1
"""With nobody short of time, the limit is this many times what the slowest needs."""
ENOUGH_EFFORT = 0.5
"""An item given less than this share of the time that it needs is lost."""


def simulate(scenario: Scenario | None = None, seed: int = 0, **changes: Any) -> "Sitting":
    """Let simulated people sit a test.

    Args:
        scenario: What to simulate; by default an ordinary test with an ample limit.
        seed: The same seed gives the same items and people.
        **changes: Fields of `Scenario` to replace.

    Returns:
        The sitting, with its tables and its truth.
    """
    scenario = replace(scenario or Scenario(), **changes)
    return seat(draw_people(scenario, np.random.default_rng(seed)))


def seat(people: People) -> "Sitting":
    """Under the limit that their scenario calls for."""
    scenario = people.scenario
    need = people.need.sum(axis=1) / people.examinees["time"].to_numpy() / 60
    enough = np.quantile(need, 1 - scenario.short) if scenario.short else AMPLE * need.max()
    return Sitting(people, scenario.minutes or round(float(enough), 1))


@dataclass(frozen=True, eq=False)
class Sitting:
    """Arrays are (examinees, positions), in each examinee's own order, or else (examinees,)."""

    people: People
    minutes: float

    def under(self, minutes: float) -> "Sitting":
        """The same people, with the same luck, under another limit."""
        return Sitting(self.people, minutes)

    @property
    def limit(self) -> Floats:
        """Each examinee's limit in minutes."""
        return self.minutes * self.people.examinees["time"].to_numpy()

    @cached_property
    def conduct(self) -> Conduct:
        return spend(self.people, 60 * self.limit[:, None])

    # What the file shows.

    @cached_property
    def scores(self) -> Floats:
        """Points, and NaN for a blank. Nobody guesses at an open question."""
        people, is_open = self.people, self.people.placed("options") == 0
        lucky = (people.guess == people.placed("key")) & ~is_open
        blank = self.conduct.blank | people.omits | is_open & (self.conduct.effort == 0)
        return np.where(blank, np.nan, np.where(self._worked, people.worked, lucky))

    @property
    def answers(self) -> Ints:
        """The option chosen, from 1, and 0 for a blank."""
        people = self.people
        wrong = np.where(self._worked, people.distractor, people.guess)
        answers = np.where(self.scores > 0, people.placed("key"), wrong)
        return np.where(np.isnan(self.scores), 0, answers)

    @property
    def seconds(self) -> Floats:
        """The time on each item over all visits, and NaN for one that was never opened."""
        return np.where(self.conduct.seconds > 0, self.conduct.seconds, np.nan)

    @property
    def time_used(self) -> Floats:
        """Seconds for the whole test."""
        return self.conduct.seconds.sum(axis=1)

    @property
    def key(self) -> list[str]:
        """The right letter of each item, for a table of raw answers."""
        return list(_letters(self.people.items["key"].to_numpy()))

    def responses(
        self, raw: bool = False, times: bool = False, time_used: bool = False
    ) -> Responses:
        """What a reader would make of the file, with the orders and each item's options.

        Args:
            raw: Keep the options chosen beside the points.
            times: Keep each item's seconds.
            time_used: Keep each examinee's total.
        """
        people, blank = self.people, np.isnan(self.scores)
        ended = np.logical_and.accumulate(blank[:, ::-1], axis=1)[:, ::-1]
        count, shuffled, items = len(blank), people.scenario.own_orders, people.items
        about = self._conditions
        return Responses(
            orders=people.item[: count if shuffled else 1].astype(np.int16),
            form=np.arange(count) * shuffled,
            status=np.select([ended, blank], [NOT_REACHED, OMITTED], ANSWERED).astype(np.uint8),
            credit=np.nan_to_num(self.scores).astype(np.uint8),
            items=item_table(
                items["name"], points=items["steps"] * 1.0, **items[["steps", "options"]]
            ),
            examinees=examinee_table(
                pd.Index(people.examinees["id"]),
                included=~ended[:, 0],
                cluster=people.examinees["school"],
                **people.examinees[["weight", "extra_time"]],
                time_used=self.time_used.round() if time_used else np.nan,
            ),
            columns=about.astype({n: pd.CategoricalDtype(about[n].unique()) for n in about}),
            answer=self.answers.astype(np.uint8) if raw else None,
            time=self.seconds.astype(np.float32) if times else None,
            order="adaptive" if people.scenario.adaptive else "known",
            limit_column="limit" if "limit" in about else None,
        )

    def frame(
        self, raw: bool = False, times: bool = False, time_used: bool = False
    ) -> pd.DataFrame:
        """A wide table for `speeddash.read`. It loses the orders of a shuffled test.

        Args:
            raw: Give letters, to be read with `key`, in place of points.
            times: Add each item's seconds, as `Q7_seconds`.
            time_used: Add `Duration (in seconds)`.
        """
        names = self.people.items["name"]

        def table(values: np.ndarray, suffix: str = "") -> pd.DataFrame:
            cells = np.full((len(values), len(names)), np.nan, values.dtype)
            np.put_along_axis(cells, self.people.item, values, axis=1)
            return pd.DataFrame(cells, columns=list(names + suffix))

        parts = [self._about(time_used), table(self._cells(raw))]
        if times:
            parts.append(table(self.seconds.round(1), "_seconds"))
        return pd.concat(parts, axis=1)

    def long(self, raw: bool = False, times: bool = False, time_used: bool = False) -> pd.DataFrame:
        """As `frame`, but with a row for each examinee and position, which keeps the orders."""
        count, length = self.scores.shape
        about = self._about(time_used)
        table = about.loc[about.index.repeat(length)].reset_index(drop=True)
        table["item"] = self.people.placed("name").ravel()
        table["position"] = np.tile(np.arange(1, length + 1), count)
        table["response" if raw else "score"] = self._cells(raw).ravel()
        return table.assign(seconds=self.seconds.round(1).ravel()) if times else table

    # The truth.

    @property
    def lost(self) -> Bools:
        """Left blank, guessed or given under half the time needed, for lack of time."""
        return (self.conduct.effort < ENOUGH_EFFORT) & ~self.conduct.given_up

    @property
    def items_lost(self) -> Ints:
        return self.lost.sum(axis=1)

    @property
    def gave_up(self) -> Bools:
        """Those who stopped or guessed with time in hand."""
        return self.conduct.given_up[:, -1]

    @property
    def points_lost(self) -> Floats:
        """What each would have scored with no limit, less what they did score."""
        unlimited = self.under(AMPLE**2 * self.people.need.sum() / 60)
        return np.nansum(unlimited.scores, axis=1) - np.nansum(self.scores, axis=1)

    def affected(self, group: str | None = None) -> Floats:
        """(positions,) the weighted share who lost more items than follow each position.

        It is among those on standard time, and in `group` if one is named.
        """
        who = self.people.examinees.assign(lost=self.items_lost).query("extra_time == 1")
        who = who if group is None else who[who["group"] == group]
        counts = np.bincount(who["lost"], who["weight"], self.people.scenario.items + 1)
        return counts[:0:-1].cumsum() / counts.sum()

    @property
    def _worked(self) -> Bools:
        return self.people.luck < self.conduct.effort**self.people.scenario.haste

    def _cells(self, raw: bool) -> np.ndarray:
        return _letters(self.answers) if raw else self.scores

    @property
    def _conditions(self) -> pd.DataFrame:
        """The group and the standard limit, where they vary."""
        examinees = self.people.examinees
        conditions = examinees[["group"] if self.people.scenario.groups else []]
        limit = (self.limit / examinees["extra_time"]).map("{:.4g} min".format)
        return conditions.assign(limit=limit) if limit.nunique() > 1 else conditions

    def _about(self, time_used: bool) -> pd.DataFrame:
        examinees, scenario = self.people.examinees, self.people.scenario
        about = examinees[["id"]].join(self._conditions)
        if scenario.schools:
            about["school"] = examinees["school"].map("School {}".format)
        if scenario.weighted:
            about["weight"] = examinees["weight"].round(2)
        if scenario.extra_time:
            about["extra time"] = examinees["extra_time"]
        if time_used:
            about = about.assign(**{"Duration (in seconds)": self.time_used.round()})
        return about


def _letters(options: Ints) -> np.ndarray:
    return np.array([None, *"ABCDEFGHIJ"], object)[options]
