"""Does the planner's band, from answers alone, cover a limit that it never saw?

    python -m benchmarks.planner [--replications 40] [--examinees 400] [--seed N]

People sit a new test under a clock in each replication. The truth is what a large population of
them does under the limit held out. The second table takes each allowance out of the band in turn,
for blanks in a large study, where sampling error does not hide it.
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
    "52 minutes; 40": ((52,), 40, ITEMS),
    "40 items; 36": ((44,), 44, 36),
}
"""The limits that were sat, and the minutes and items held out."""
HABITS = {
    "cut off": ("cut off", 1),
    "adapt by half": ("cut off", 0.5),
    "guess": ("guess", 1),
    "every habit": (MIXED, 1),
}
"""What people do when time is short, and the part of a change in time that takes them further."""
WITHOUT = {
    "Nothing": {"DRIFT": projection.DRIFT},
    "Examinees who adapt": {"PLAUSIBLE_GAINS": (1, 1)},
    "Items of uneven time": {"DRIFT": 0},
    "The doubt about spare time": {"SLOPE_SD": 0},
}


def study(seed, design, habit, examinees, model="hybrid"):
    """The review of a sample, and the true shares at the two checkpoints of the option held out."""
    limits, minutes, items = DESIGNS[design]
    rng, (habits, gain) = np.random.default_rng(seed), HABITS[habit]
    sitting = simulate(
        seed=seed,
        examinees=POPULATION,
        habits=habits,
        minutes=MINUTES,
        groups=tuple(Group(f"{limit} min", time=(limit / MINUTES) ** gain) for limit in limits),
        omit=rng.uniform(0, 0.04),
        speed_sd=rng.uniform(0.1, 0.4),
        learning=rng.uniform(-0.3, 0.3),
    )
    sample = rng.random(POPULATION) < examinees * len(limits) / POPULATION
    data = sitting.responses().including(sample)
    review = speeddash.analyze(data, model, by="group", minutes=limits, seed=seed)
    places = position_at(np.array([0.75, 1]), items) - 1
    if items < ITEMS:  # whoever needs longer than the limit up to an item is out of time there
        spent = minutes * (items / ITEMS) ** (1 - gain)
        return review, (sitting.people.need.cumsum(axis=1) > 60 * spent).mean(axis=0)[places]
    return review, sitting.under(MINUTES * (minutes / limits[0]) ** gain).affected(
        f"{limits[0]} min"
    )[places]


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
                "above": share > check.high,
                "width": check.high - check.low,
            }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=40)
    parser.add_argument("--examinees", type=int, default=400, help="in each condition")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    args = parser.parse_args()
    print(f"Seeds from {args.seed}, {args.replications} replications.\n")

    def run(habits, examinees, model):
        return pd.DataFrame(
            row | {"habit": habit}
            for design in DESIGNS
            for habit in habits
            for seed in range(args.seed, args.seed + args.replications)
            for row in outcomes(*study(seed, design, habit, examinees, model), design)
        )

    whole = run(HABITS, args.examinees, "hybrid").query("without == 'Nothing'")
    covered = whole.pivot_table("covered", "design", "habit", sort=False).map("{:.0%}".format)
    width = whole[whole["at"] == 1].groupby("design")["width"].mean()
    table = covered.assign(width=width).reset_index()
    headings = ["Sat; held out", *(f"Covered: {habit}" for habit in HABITS), "Width at the end"]
    print_table([headings, *table.to_numpy().tolist()])
    results = run(list(HABITS)[:2], POPULATION // 2, "irt")
    each = results.pivot_table("covered", "without", "design", sort=False)
    rows = [[name, f"{row.mean():.0%}", f"{row.min():.0%}"] for name, row in each.iterrows()]
    print_table([["Left out of the band", "Covered", "In the worst design"], *rows])


if __name__ == "__main__":
    main()
