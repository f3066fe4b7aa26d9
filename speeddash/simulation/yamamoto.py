"""The simulation studies of Yamamoto (1995): 1,000 examinees on the 30 items of his Table 1."""

from dataclasses import replace

import numpy as np

from speeddash.simulation.hybrid import Simulated, simulate

EXAMINEES, CHANCE = 1000, 0.2

# The scan gives item 1 a slope of .32, but every estimate of it in the table is above 1.1. It also
# drops the "-." of difficulties between -1 and 0, so that -.99 reads 99.
ITEMS = np.array(
    [
        [1.32, 0.74, 0.56, 0.72, 0.84, 0.74, 0.42, 0.56, 0.69, 0.83],
        [0.52, 0.59, 0.97, 0.62, 0.94, 0.85, 0.58, 0.90, 0.37, 0.33],
        [0.87, 0.44, 0.80, 1.21, 0.59, 0.51, 0.47, 0.44, 0.53, 1.25],
        [-0.99, -0.60, -0.09, 0.72, -0.44, -1.13, 0.20, 0.02, 0.68, 1.08],
        [-1.15, -0.25, -0.03, -0.76, -0.20, 0.10, 0.48, 1.49, 0.36, -1.20],
        [0.32, 0.78, -0.51, -0.22, 0.90, -0.77, 0.26, 0.75, -0.50, 0.69],
    ]
).reshape(2, 30)
"""(a and b, items)."""

SWITCH_POINTS = {
    "no-switch": {30: 1000},
    "300-switch": {30: 700, 20: 300},
    "300-omit": {30: 700, 20: 300},
    "300-step": {30: 700, 15: 100, 20: 100, 25: 100},
}
"""How many examinees have each switch point, in file order."""


def studies(rng: np.random.Generator) -> dict[str, Simulated]:
    """The four studies share their examinees, and every answer given before a switch."""
    unhurried = simulate(rng, EXAMINEES, ITEMS)
    guesses = (rng.random(unhurried.scores.shape) < CHANCE).astype(float)

    def study(name: str, counts: dict[int, int]) -> Simulated:
        point = np.repeat(list(counts), list(counts.values()))
        working = np.arange(ITEMS.shape[1]) < point[:, None]
        scores = np.where(working, unhurried.scores, np.nan if name == "300-omit" else guesses)
        return replace(unhurried, scores=scores, switch_point=point)

    return {name: study(name, counts) for name, counts in SWITCH_POINTS.items()}
