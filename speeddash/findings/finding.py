"""One answer, written once, that the page, the slides, the report and the command line all show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False)
class Finding:
    """The answer first, then the chart, then the table and the method. All text is plain text."""

    key: str
    """Lower case with hyphens, unique in a review; names downloads and sheets."""
    title: str
    sentence: str
    """The headline: one sentence of at most 20 words, without intervals."""
    table: pd.DataFrame
    """The chart's numbers, small enough to show, without examinee ids."""
    method: str
    figure: Callable[[], Figure] | None = None
    """Draws the chart when asked."""
    slide: bool = False
    """Whether it belongs in the presentation."""
    shares: tuple[str, ...] = ()
    """The table's columns that hold shares from 0 to 1, to be shown as percents."""
    detail: str = ""
    """The lines beneath the headline: intervals, reasons, and what to do next."""
    warnings: tuple[str, ...] = ()
    """What must be said wherever this finding is shown, each as a whole sentence."""
    whole: bool = False
    """Whether it rests on every examinee, as an item's difficulty does. Otherwise its sentence,
    table and chart all cover the groups on show, and no others."""
    scope: str = ""
    """Says which section it covers and which groups are hidden; empty when there is nothing to
    say. The view fills it in."""

    @property
    def text(self) -> str:
        """All that it says, as one paragraph."""
        return " ".join(filter(None, [self.sentence, self.detail, *self.warnings, self.scope]))

    def formatted(self, rows: int | None = None) -> pd.DataFrame:
        """The table, or its first `rows`, as the text to show."""
        table = self.table.iloc[:rows]
        cells = [
            [_cell(value, str(name), name in self.shares) for value in column.tolist()]
            for name, column in table.items()
        ]
        return pd.DataFrame(zip(*cells, strict=True), columns=table.columns, dtype=object)


def _cell(value: Any, heading: str, share: bool) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if share:
        return f"{value:z.1%}"
    if isinstance(value, float):
        if heading.split()[-1:] == ["p"] and value < 0.001:
            return "< 0.001"
        return f"{value:z,.3f}" if abs(value) < 10 else f"{value:,.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)
