"""Does the planner's band, from answers alone, cover a limit that it never saw?

    python -m benchmarks.planner [--replications 40] [--examinees 400] [--seed N]

People sit a new test under a clock in each replication. The truth is what a large population of
them does under the limit held out. The second table takes each allowance out of the band in turn.
"""

import argparse
import secrets
from unittest.mock import patch

import numpy as np
import pandas as pd

import speeddash
from benchmarks.tables import print_table
from speeddash.conditions.curves import position_at
from speeddash.review.planner import plan
from speeddash.review.planning import projection
from speeddash.review.review import Review
from speeddash.simulation.clock import MIXED, Group, simulate

POPULATION, ITEMS, MINUTES = 8000, 40, 44
DESIGNS = {
    "40 and 48 minutes; 44": ((40, 48), 44, ITEMS),
    "40 and 44 minutes; 52": ((40, 44), 52, ITEMS),
    "44 and 48 minutes; 38": ((44, 48), 38, ITEMS),
    "44 minutes; 52": ((44,), 52, ITEMS),
    "44 minutes; 38": ((44,), 38, ITEMS),
    "40 items; 36": ((44,), 44, 36),
}
"""The limits that were sat, and the minutes and items held out."""
HABITS = {"cut off": "cut off", "guess": "guess", "mixed": MIXED}
WITHOUT = {
    "Nothing": {"DRIFT": projection.DRIFT},
    "Examinees who adapt": {"PLAUSIBLE_GAINS": (1, 1)},
    "Items of uneven time": {"DRIFT": 0},
    "The doubt about spare time": {"SLOPE_SD": 1e-3},
    "Stopping for other reasons": {"BACKGROUND": 0},
}


def study(seed, design, habit, examinees):
    """The review of a sample, and the true shares at the two checkpoints of the option held out."""
    limits, minutes, items = DESIGNS[design]
    rng = np.random.default_rng(seed)
    sitting = simulate(
        seed=seed,
        examinees=POPULATION,
        habits=HABITS[habit],
        minutes=MINUTES,
        groups=tuple(Group(f"{limit} min", time=limit / MINUTES) for limit in limits),
        speed_sd=rng.uniform(0.15, 0.35),
        learning=rng.uniform(-0.3, 0.3),
    )
    sample = rng.random(POPULATION) < examinees * len(limits) / POPULATION
    data = sitting.responses().including(sample)
    review = speeddash.analyze(data, "hybrid", by="group", minutes=limits, seed=seed)
    places = position_at(np.array([0.75, 1]), items) - 1
    if items < ITEMS:  # whoever needs longer than the limit up to an item is out of time there
        return review, (sitting.people.need.cumsum(axis=1) > 60 * minutes).mean(axis=0)[places]
    return review, sitting.under(minutes * MINUTES / limits[0]).affected(f"{limits[0]} min")[places]


def outcomes(review, truth, design):
    """For each allowance left out and each checkpoint, how the band did."""
    for without, constants in WITHOUT.items():
        fresh = Review(review.data, review.settings, review.fits)
        with patch.multiple(projection, **constants):
            checks = plan(fresh, *DESIGNS[design][1:]).chosen.checks
        for check, share in zip(checks, truth, strict=True):
            yield {
                "without": without,
                "design": design,
                "at": check.share,
                "covered": check.low - 1 / POPULATION <= share <= check.high + 1 / POPULATION,
                "width": check.high - check.low,
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=40)
    parser.add_argument("--examinees", type=int, default=400, help="in each condition")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    args = parser.parse_args()
    print(f"Seeds from {args.seed}, {args.replications} replications.\n")
    results = pd.DataFrame(
        row | {"habit": habit}
        for design in DESIGNS
        for habit in HABITS
        for seed in range(args.seed, args.seed + args.replications)
        for row in outcomes(*study(seed, design, habit, args.examinees), design)
    )
    whole = results[results["without"] == "Nothing"]
    covered = whole.pivot_table("covered", "design", "habit", sort=False).map("{:.0%}".format)
    width = whole[whole["at"] == 1].groupby("design")["width"].mean()
    table = covered.assign(width=width).reset_index()
    headings = ["Sat; held out", *(f"Covered: {habit}" for habit in HABITS), "Width at the end"]
    print_table([headings, *table.to_numpy().tolist()])
    each = results.pivot_table("covered", "without", "design", sort=False)
    rows = [[name, f"{row.mean():.0%}", f"{row.min():.0%}"] for name, row in each.iterrows()]
    print_table([["Left out of the band", "Covered", "In the worst design"], *rows])


if __name__ == "__main__":
    main()
