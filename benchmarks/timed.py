"""The timed model against the truth of the simulator with a clock.

    python -m benchmarks.timed [replications] [first seed]

Seeds from 1,000 were not used in choosing any constant.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

import speeddash
from benchmarks.tables import print_table
from speeddash.review.cost import points_lost
from speeddash.review.planner import plan
from speeddash.review.verdict import verdicts
from speeddash.simulation.clock import HABITS, MIXED, simulate

STOPPING = {"habits": {"cut off": 1, "guess": 1}, "short": 0.35, "hard_ending": 1, "review": 0.5}
UNEVEN_MIX = dict(zip(HABITS, (3, 2, 1, 2, 1, 1), strict=True))
ACCURACY = {
    "Cut off or guessing, hard ending, half reviewing": STOPPING,
    "The same, 150 examinees": STOPPING | {"examinees": 150},
    "The same, 30% giving up as well": STOPPING | {"give_up": 0.3},
    "Every habit, half reviewing, 30% giving up": STOPPING | {"habits": MIXED, "give_up": 0.3},
    "Every habit, unevenly mixed, 60 shuffled items": {
        "habits": UNEVEN_MIX,
        "short": 0.45,
        "items": 60,
        "shuffled": True,
    },
    "Hurrying": {"habits": "hurry", "short": 0.45},
    "Skipping, and filling in": {"habits": "skip and fill", "short": 0.45},
    "Partial credit, schools and weights": {
        "habits": UNEVEN_MIX,
        "short": 0.3,
        "partial": 0.3,
        "schools": 40,
        "weighted": True,
    },
    "Adaptive, from a bank of 400": STOPPING | {"bank": 400, "adaptive": True, "hard_ending": 0},
}
SMALL = {"examinees": 200, "hard_ending": 1, "review": 0.3}
TOTALS = {"examinees": 400, "times": False}
VERDICTS = {
    **{
        f"{habit.capitalize()}, 200 examinees": [
            SMALL | {"habits": habit, "short": short} for short in (0.02, 0.06, 0.45, 0.75)
        ]
        for habit in HABITS
    },
    "Nobody short: giving up, omitting, learning, open questions": [
        SMALL | change
        for change in ({"give_up": 0.3}, {"omit": 0.05}, {"learning": 0.4}, {"open_ending": 4})
    ],
    "Time used alone: 1% short, hard ending": [
        TOTALS | {"short": 0.01, "habits": "guess", "hard_ending": 1, "review": review}
        for review in (0, 0.5)
    ],
    "Time used alone: 30% giving up": [TOTALS | {"give_up": 0.3, "review": r} for r in (0, 0.5)],
    "Time used alone: 45% short, each habit": [
        TOTALS | {"short": 0.45, "habits": habit, "review": 0.3} for habit in HABITS
    ],
}


def reviewed(seed, times=True, **scenario):
    sitting = simulate(seed=seed, **scenario)
    data = sitting.responses(times=times, time_used=not times)
    return sitting, speeddash.analyze(data, minutes=sitting.minutes)


def accuracy(scenario, seed):
    sitting, review = reviewed(seed, **scenario)
    last, points = review.curve.iloc[-1], points_lost(review).iloc[0]
    truth, lost = (
        sitting.affected()[-1],
        np.average(sitting.points_lost, weights=review.data.weight),
    )
    figures = {
        "error": last["affected"] - truth,
        "covered": last["affected_low"] <= truth <= last["affected_high"],
        "points": points["points"],
        "true points": lost,
        "points covered": points["low"] <= lost <= points["high"],
    }
    for name, factor in (("shorter", 0.85), ("longer", 1.15)):
        check = plan(review, factor * sitting.minutes).chosen.checks[-1]
        truth = sitting.under(factor * sitting.minutes).affected()[-1]
        figures |= {
            name: check.affected - truth,
            f"{name} covered": check.low <= truth <= check.high,
        }
    return figures


def outcome(scenario, seed):
    """Right, wrong or undecided; None where the truth is too near a tolerance to ask."""
    sitting, review = reviewed(seed, **scenario)
    truth = sitting.affected()
    worst = max(truth[round(0.75 * len(truth)) - 1] / 0.05, truth[-1] / 0.2)
    if 0.5 <= worst <= 1.5:
        return None
    said = verdicts(review)[0].outcome
    if said not in ("meets", "fails"):
        return "Cannot tell"
    return "Right" if (said == "fails") == (worst > 1) else "Wrong"


def accuracy_rows(pool, seeds):
    yield (
        *("Truth", "RMSE at the last item", "Band covers", "Points lost, over true", "Covers"),
        *("RMSE, 15% shorter", "15% longer", "Covers"),
    )
    for name, scenario in ACCURACY.items():
        runs = pd.DataFrame(pool.map(partial(accuracy, scenario), seeds))
        mean, rmse = runs.mean(), (runs**2).mean() ** 0.5
        points = f"{mean['points'] / mean['true points']:.2f}", f"{mean['points covered']:.0%}"
        covered = f"{(mean['shorter covered'] + mean['longer covered']) / 2:.0%}"
        yield (
            name,
            rmse["error"],
            f"{mean['covered']:.0%}",
            *points,
            rmse["shorter"],
            rmse["longer"],
            covered,
        )


def verdict_rows(pool, seeds):
    kinds = "Right", "Cannot tell", "Wrong"
    yield "Truth", "Studies", *kinds
    for name, scenarios in VERDICTS.items():
        each = [scenarios[seed % len(scenarios)] for seed in seeds]
        said = pd.Series(list(pool.map(outcome, each, seeds))).dropna()
        yield name, len(said), *(f"{(said == kind).mean():.0%}" for kind in kinds)


if __name__ == "__main__":
    replications, first = (*map(int, sys.argv[1:]), *(60, 1000)[len(sys.argv) - 1 :])
    with ProcessPoolExecutor(2) as pool:
        print_table(accuracy_rows(pool, range(first, first + replications)))
        print_table(verdict_rows(pool, range(first, first + 2 * replications)))
