"""The same people in several separately timed sections."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from speeddash.responses import Responses, Sections
from speeddash.simulation.clock.people import draw_people
from speeddash.simulation.clock.scenario import Scenario
from speeddash.simulation.clock.sitting import Sitting, seat


def simulate_sections(
    sections: Mapping[str, Mapping[str, Any]], seed: int = 0, **shared: Any
) -> "Battery":
    """Let simulated people sit several sections, each under its own clock.

    Args:
        sections: For each name, the fields of `Scenario` that are its own, such as `short`.
        seed: The same seed gives the same items and people.
        **shared: The fields that all have. The first section's settle who the people are.

    Returns:
        A sitting for each section, whose items are named `Reading_1` and so on.
    """
    rng, examinees, sittings = np.random.default_rng(seed), None, {}
    for name, own in sections.items():
        people = draw_people(Scenario(**shared | dict(own)), rng, examinees)
        items = people.items.assign(name=people.items["name"].str.replace("Q", f"{name}_"))
        examinees, sittings[name] = people.examinees, seat(replace(people, items=items))
    return Battery(sittings)


@dataclass(frozen=True, eq=False)
class Battery:
    sittings: dict[str, Sitting]
    """Each holds its section's truth."""

    @property
    def minutes(self) -> dict[str, float]:
        return {name: sitting.minutes for name, sitting in self.sittings.items()}

    def frame(self, raw: bool = False, times: bool = False) -> pd.DataFrame:
        """As `Sitting.frame`, with the sections side by side."""
        table = pd.concat([each.frame(raw, times) for each in self.sittings.values()], axis=1)
        return table.loc[:, ~table.columns.duplicated()]

    def responses(
        self, raw: bool = False, times: bool = False, time_used: bool = False
    ) -> Responses:
        """As `Sitting.responses`, with the sections marked."""
        parts = [sitting.responses(raw, times, time_used) for sitting in self.sittings.values()]
        starts = np.cumsum([0, *(len(part.items) for part in parts[:-1])], dtype=np.int16)
        orders = np.hstack([part.orders + start for part, start in zip(parts, starts, strict=True)])
        index = np.hstack([np.full_like(part.orders, number) for number, part in enumerate(parts)])
        used = np.column_stack([part.examinees["time_used"] for part in parts])

        def joined(name: str) -> Any:
            tables = [getattr(part, name) for part in parts]
            return None if tables[0] is None else np.hstack(tables)

        return replace(
            parts[0],
            orders=orders,
            **{name: joined(name) for name in ("status", "credit", "answer", "time")},
            items=pd.concat([part.items for part in parts], ignore_index=True),
            examinees=parts[0].examinees.assign(time_used=used.sum(axis=1)),
            timed_sections=Sections(tuple(self.sittings), index, used if time_used else None),
        )
