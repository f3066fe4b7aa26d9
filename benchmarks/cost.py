"""Are the points and passes lost right, and do their intervals cover?

    python -m benchmarks.cost [--replications 100] [--examinees 1000] [--seed N]

People sit a new test under a clock in each replication. The truth is what the same people would
have scored with no limit. The last column takes the margin for unknown habits away.
"""

import argparse
import secrets
from unittest.mock import patch

import numpy as np
import pandas as pd

import speeddash
from benchmarks.tables import print_table
from speeddash.review.cost import passes_lost, points, points_lost
from speeddash.simulation.clock import HABITS, MIXED, simulate

CUT = 24
SCENARIOS = {
    **{habit.capitalize(): {"habits": habit, "short": 0.45} for habit in HABITS},
    "Every habit": {"habits": MIXED, "short": 0.45},
    "Every habit, 15% short of time": {"habits": MIXED, "short": 0.15},
    "Guess, easy to hard": {"habits": "guess", "short": 0.45, "ordered": True},
    "Cut off, partial credit": {"short": 0.45, "partial": 0.3},
    "Guess, shuffled": {"habits": "guess", "short": 0.45, "shuffled": True},
    "Cut off, 40 weighted schools": {"short": 0.45, "schools": 40, "weighted": True},
    "Nobody is short of time": {},
    "Nobody; the ending is another topic": {"final_topic": 1.0},
    "Nobody; 8% walk out": {"walk_out": 0.08},
}


def replication(seed, name, examinees=1000, times=False):
    """The truth, estimate and limits: of points, of passes, and of points with no margin."""
    sitting = simulate(seed=seed, examinees=examinees, **SCENARIOS[name])
    data = sitting.responses(times=times)
    review = speeddash.analyze(data, minutes=sitting.minutes, seed=seed)
    passed = (data.total + sitting.points_lost >= CUT) * 1.0 - (data.total >= CUT)
    lost, passes = (np.average(each, weights=data.weight) for each in (sitting.points_lost, passed))
    rows = {
        "points": [lost, *points_lost(review).loc[0, ["points", "low", "high"]]],
        "passes": [passes, *passes_lost(review, CUT).loc[0, ["lost", "low", "high"]]],
    }
    with patch.object(points, "RIVAL_MARGIN", 1):
        rows["no margin"] = [lost, *points.mean_loss(review, np.flatnonzero(data.included))]
    return pd.DataFrame(rows, ["truth", "estimate", "low", "high"]).T


def covered(rows):
    return rows["truth"].between(rows["low"], rows["high"]).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=100)
    parser.add_argument("--examinees", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument("--times", action="store_true", help="give each item's seconds too")
    parser.add_argument("--only", choices=SCENARIOS, action="append")
    args = parser.parse_args()
    print(f"Seeds from {args.seed}, {args.replications} replications of {args.examinees:,}.\n")
    seeds = range(args.seed, args.seed + args.replications)

    def rows():
        rates = "Covered", "Passes covered", "Covered without the margin"
        yield ["Truth", "Points lost", "Estimate", "Mean interval", *rates]
        for name in args.only or SCENARIOS:
            runs = pd.concat(replication(seed, name, args.examinees, args.times) for seed in seeds)
            truth, estimate, low, high = map("{:.2f}".format, runs.loc[["points"]].mean())
            rates = (f"{covered(part):.0%}" for _, part in runs.groupby(level=0, sort=False))
            yield [name, truth, estimate, f"{low} to {high}", *rates]

    print_table(rows())


if __name__ == "__main__":
    main()
