"""People who sit a test under a clock, and behave as no model of this package assumes."""

from speeddash.simulation.clock.scenario import HABITS, MIXED, Group, Scenario
from speeddash.simulation.clock.sections import Battery, simulate_sections
from speeddash.simulation.clock.sitting import Sitting, simulate

__all__ = [
    "HABITS",
    "MIXED",
    "Battery",
    "Group",
    "Scenario",
    "Sitting",
    "simulate",
    "simulate_sections",
]
