"""Simulated studies to try the product on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from speeddash.settings import Settings
from speeddash.simulation import yamamoto
from speeddash.simulation.hybrid import draw_items, simulate
from speeddash.simulation.time_limit import two_limits_frame


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    description: str
    settings: Settings
    frame: Callable[[], pd.DataFrame]
    """Makes the wide table, which `read` takes as it is."""

    def csv(self) -> bytes:
        table = self.frame()
        scores = table.select_dtypes(float)
        cells = np.array(["0", "1", ""], object)[scores.fillna(2).to_numpy(int)]
        text = pd.DataFrame(cells, columns=scores.columns, dtype=object)
        return table.drop(columns=scores.columns).join(text).to_csv(index=False).encode()


# Yamamoto (1995), Tables 3 and 4: each cell's examinees, and its share switched by the last item.
_CELLS = {
    (50, 48): (138, 0.43),
    (50, 54): (149, 0.37),
    (50, 60): (143, 0.45),
    (55, 48): (123, 0.38),
    (55, 54): (120, 0.39),
    (55, 60): (123, 0.37),
    (60, 48): (173, 0.35),
    (60, 54): (180, 0.39),
    (60, 60): (174, 0.34),
}
# The shape of Table 4's curves: the part of that share reached at each share of the form.
_PLACES = np.array([29, 31, 36, 38, 40, 42, 44, 47]) / 47
_RISE = np.array([0, 0.13, 0.25, 0.4, 0.55, 0.69, 0.88, 1])


def _three_limits() -> pd.DataFrame:
    """Shorter forms drop the last one or two of every ten items, as the paper's did."""
    rng = np.random.default_rng(1995)
    items, parts = draw_items(rng, 60), []
    items[1] -= 0.3
    for (minutes, length), (size, share) in _CELLS.items():
        kept = np.flatnonzero(np.arange(60) % 10 < length // 6)
        affected = share * np.interp(np.arange(1, length + 1) / length, _PLACES, _RISE)
        mean = -0.25 if minutes == 50 else 0.1
        study = simulate(
            rng, size, items[:, kept], affected, floor=0.15, chance=0.25, blank=0.2, mean=mean
        )
        part = pd.DataFrame(study.scores, columns=[f"i{item + 1:02}" for item in kept])
        parts.append(part.assign(limit=f"{minutes} min", form=f"{length} items"))
    table = pd.concat(parts, ignore_index=True)
    return _with_ids(table[["limit", "form", *sorted(table.filter(regex=r"^i\d"))]], rng)


def _not_speeded() -> pd.DataFrame:
    rng = np.random.default_rng(2)
    table = simulate(rng, 1500, draw_items(rng, 50, ordered=True), floor=0.2).frame()
    table.insert(0, "limit", np.repeat(["60 min", "75 min"], 750))
    return _with_ids(table, rng)


def _with_ids(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """And with a column that has nothing to do with time, to try subgroups on."""
    table.insert(0, "site", rng.choice(["North", "South", "West"], len(table)))
    table.insert(0, "id", [f"S{number:04}" for number in range(1, len(table) + 1)])
    return table


EXAMPLES = {
    example.key: example
    for example in (
        Example(
            "three-limits",
            "Three limits, three lengths",
            "Simulated after Yamamoto's field test: 1,323 examinees had 50, 55 or 60 minutes for "
            "48, 54 or 60 items.",
            Settings(by=("limit", "form"), options=4),
            _three_limits,
        ),
        Example(
            "not-speeded",
            "A hard ending, with time to spare",
            "Simulated: 1,500 examinees on 50 items that run from easy to hard. Nobody ran out of "
            "time.",
            Settings(by=("limit",), options=5),
            _not_speeded,
        ),
        Example(
            "300-switch",
            "Three in ten guess the end",
            "Yamamoto's simulation: of 1,000 examinees, 300 guess the last 10 of 30 items.",
            Settings(options=5),
            lambda: yamamoto.studies(np.random.default_rng(1995))["300-switch"].frame(),
        ),
        Example(
            "two-limits",
            "Few finish: 25 or 40 minutes",
            "Simulated from the time-limit model: 1,200 examinees, most of whom stop before the "
            "end of 60 items.",
            Settings(model="time-limit", by=("limit",)),
            two_limits_frame,
        ),
    )
}
