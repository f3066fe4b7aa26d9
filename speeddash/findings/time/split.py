"""The groups on show, split by the chosen subgroups: what every finding about time is given for."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.arrays import Floats, Ints
from speeddash.conditions.groups import EVERYONE
from speeddash.figures.lines import Line
from speeddash.figures.series import series_chart
from speeddash.findings.display import Display
from speeddash.findings.words import condition, count, name
from speeddash.review.pace.answers import RAPID_SECONDS, Tally, tallies
from speeddash.review.pace.cohorts import Cohort, cohorts
from speeddash.review.review import Review
from speeddash.review.subgroups.strata import SMALLEST_CELL

MOST_SUBGROUPS = 7
"""A chart has as many colours. It draws the largest subgroups, and the table has them all."""
MOST_COHORTS = 200


@dataclass(frozen=True, eq=False)
class Split:
    review: Review
    display: Display

    @cached_property
    def column(self) -> str | None:
        """That of the subgroups, if one is chosen and gives some that are large enough to show."""
        column = self.display.subgroup
        if column not in self.review.data.columns or column in self._by:
            return None
        return column if 0 < len(self._shown(column)) <= MOST_COHORTS else None

    @cached_property
    def cohorts(self) -> list[Cohort]:
        return list(self._shown(self.column).values())

    @cached_property
    def groups(self) -> list[Cohort]:
        return list(self._shown(None).values())

    @cached_property
    def rows(self) -> Ints:
        """Everyone on show."""
        return self.display.rows(self.review)

    @property
    def threshold(self) -> float:
        return self.display.rapid_seconds or RAPID_SECONDS

    @property
    def warnings(self) -> tuple[str, ...]:
        """Who is missing from the subgroups."""
        chosen = self.display.subgroup
        if self.column is None:
            unfit = chosen in self.review.data.columns and chosen not in self._by
            return (f"{name(str(chosen))} has too many values to split by.",) if unfit else ()
        lost = len(self.rows) - sum(len(one.rows) for one in self.cohorts)
        small = f"Subgroups under {SMALLEST_CELL} are not shown apart: {count(lost, 'examinee')}."
        return (small,) if lost else ()

    def tallies(self, quarters: bool = False) -> list[Tally]:
        """One for each cohort, by position or by quarter."""
        tally = tallies(self.review, self._by, self.column, self.threshold)[quarters]
        return [tally.of([index]) for index in self._shown(self.column)]

    def together(self) -> Tally:
        """Of everyone on show, by quarter."""
        return tallies(self.review, self._by, None, self.threshold)[1].of(list(self._shown(None)))

    def table(self, parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """Each cohort's rows, after the columns that say whose they are."""
        keys = [(condition(one.group), one.subgroup) for one in self.cohorts]
        table = pd.concat(list(parts), keys=keys, names=["Group", "Subgroup", None])
        table = table.reset_index(level=[0, 1]).reset_index(drop=True)
        return table if self.column else table.drop(columns="Subgroup")

    def lines(self, series: Iterable[tuple[Floats, ...]]) -> dict[str, list[Line]]:
        """By group, from each cohort's x and y, and perhaps the limits of y."""
        theme, styles = self.display.theme, self.display.styles(self.review)
        sizes = pd.Series({(one.group, one.subgroup): len(one.rows) for one in self.cohorts})
        sizes = sizes.groupby(level=1, sort=False).sum()
        drawn = list(sizes.index[sizes.rank(method="first", ascending=False) <= MOST_SUBGROUPS])
        lines: dict[str, list[Line]] = {}
        for one, arrays in zip(self.cohorts, series, strict=True):
            if one.subgroup in drawn and not np.isnan(arrays[1]).all():
                style = theme.style(drawn.index(one.subgroup)) if self.column else styles[one.group]
                line = Line(one.subgroup or one.group, style, *arrays)
                lines.setdefault(one.group, []).append(line)
        return lines

    def chart(self, lines: dict[str, list[Line]], x: str, y: str, **formats: str) -> Figure:
        colors = self.display.colors(self.review)
        return series_chart(self.display.theme, lines, x, y, colors, **formats)

    def highest(self, values: Floats) -> tuple[str, int] | None:
        """The name and the index of the cohort with the highest value, if there are several."""
        if np.isfinite(values).sum() < 2:
            return None
        index = int(np.nanargmax(values))
        one = self.cohorts[index]
        labels = [label for label in (one.subgroup, one.group) if label not in ("", EVERYONE)]
        return " in ".join(map(name, labels)), index

    @property
    def _by(self) -> tuple[str, ...]:
        return self.display.columns(self.review)

    def _shown(self, column: str | None) -> dict[int, Cohort]:
        shown, every = self.display.shown(self.review), cohorts(self.review, self._by, column)
        return {index: one for index, one in enumerate(every) if one.group in shown}


def has_order(review: Review, display: Display) -> bool:
    """Whether those on show have item times, at positions that may be the order of testing."""
    return review.data.order != "lost" and has_item_times(review, display)


def has_item_times(review: Review, display: Display) -> bool:
    return review.data.time is not None and bool(Split(review, display).together().timed.any())
