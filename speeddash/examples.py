"""Simulated studies to try the product on."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from speeddash.reading import Choices
from speeddash.report.tables import csv_bytes
from speeddash.settings import Settings
from speeddash.simulation import clock, yamamoto
from speeddash.simulation.clock import Group
from speeddash.simulation.clock.sections import simulate_sections
from speeddash.simulation.hybrid import draw_items, simulate
from speeddash.simulation.time_limit import two_limits_frame


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    description: str
    settings: Settings
    frame: Callable[[], pd.DataFrame]
    """Makes the table, which `read` takes as it is."""
    choices: Choices = field(default_factory=lambda: Choices(order="known"))
    """What its owner would confirm about the file."""

    def csv(self) -> bytes:
        return csv_bytes(self.frame())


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


# One examinee in four reads in a second language, and needs about a sixth more time.
_LANGUAGES = (*[Group("English")] * 3, Group("Other", speed=-0.15))
_ABRUPT = {"cut off": 1.0, "guess": 2.0}


def _which_limit() -> pd.DataFrame:
    limits = (45, 50, 70)
    groups = tuple(replace(one, time=limit / 45) for limit in limits for one in _LANGUAGES)
    sitting = clock.simulate(seed=2, examinees=3000, minutes=45, habits=_ABRUPT, groups=groups)
    return sitting.frame().rename(columns={"group": "home language"})


def _with_times() -> pd.DataFrame:
    sitting = clock.simulate(
        seed=2,
        examinees=600,
        minutes=70,
        habits=clock.MIXED,
        groups=_LANGUAGES,
        give_up=0.25,
        review=0.4,
        hard_ending=1,
    )
    return sitting.frame(times=True).rename(columns={"group": "home language"})


_SECTIONS = {"Reading": (30, 35), "Writing": (20, 40), "Maths": (25, 50)}
"""Items and minutes."""


def _sections() -> pd.DataFrame:
    parts = {name: {"items": items, "minutes": limit} for name, (items, limit) in _SECTIONS.items()}
    battery = simulate_sections(parts, seed=3, examinees=600, habits=_ABRUPT, groups=_LANGUAGES)
    return battery.frame(times=True).rename(columns={"group": "home language"})


def _shuffled() -> pd.DataFrame:
    sitting = clock.simulate(seed=4, examinees=800, minutes=45, habits=_ABRUPT, shuffled=True)
    return sitting.long()


def _with_ids(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """And with a column that has nothing to do with time, to try subgroups on."""
    table.insert(0, "site", rng.choice(["North", "South", "West"], len(table)))
    table.insert(0, "id", [f"S{number:04}" for number in range(1, len(table) + 1)])
    return table


EXAMPLES = {
    example.key: example
    for example in (
        Example(
            "which-limit",
            "45, 50 or 70 minutes?",
            "Simulated: 3,000 examinees sat the same 40 items under one of three limits.",
            Settings(by=("limit",), options=4),
            _which_limit,
        ),
        Example(
            "with-times",
            "Out of time, or gave up?",
            "Simulated: 600 examinees, of whom many guess or leave the end. Their answers cannot "
            "say why, and their times can.",
            Settings(model="timed", options=4, minutes=70),
            _with_times,
        ),
        Example(
            "sections",
            "Three sections, three clocks",
            "Simulated: 600 examinees sat Reading, Writing and Maths, each under its own limit.",
            Settings(
                model="timed",
                options=4,
                section_minutes=tuple((name, limit) for name, (_, limit) in _SECTIONS.items()),
            ),
            _sections,
            Choices(order="known", sections={f"{name}_1": name for name in _SECTIONS}),
        ),
        Example(
            "shuffled",
            "A different order for everyone",
            "Simulated: 800 examinees each met 40 items in an order of their own, in 45 minutes.",
            Settings(options=4, minutes=45),
            _shuffled,
        ),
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
