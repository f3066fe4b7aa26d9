"""Are points lost, passes lost and the shifts of items right, and do their intervals cover?

    python -m benchmarks.cost [--replications 60]

Each replication draws a new test. The truth comes from 50,000 examinees on the same items, each
simulated with and without the time limit; that of the shifts, from a fit to all of them.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import ndtr

import speeddash
from benchmarks import scenarios
from speeddash.review.anchors import anchors
from speeddash.review.cost import BANDS, passes_lost, points_lost
from speeddash.simulation.hybrid import draw_items, simulate

POPULATION, CUT = 50_000, 24
SCENARIOS = {
    "gradual": scenarios.GRADUAL,
    "spike": scenarios.SPIKE,
    "half leave blanks": scenarios.BLANKS,
    "blanks scored 0": scenarios.ZEROS,
    "weaker switch more": scenarios.CORRELATED,
    "passages": scenarios.GRADUAL.but(passages=scenarios.PASSAGES),
    "easy to hard": scenarios.GRADUAL_ORDERED,
    "easy to hard, 10,000": scenarios.GRADUAL_ORDERED.of(10_000),
    "gradual, 150": scenarios.GRADUAL.of(150),
    "nobody": scenarios.ORDERED,
}
WITH_SHIFTS = "gradual", "easy to hard"


def true_cost(population):
    """Points lost by everyone and by each quarter, and passes lost."""
    with_time, timed = population.unhurried.sum(axis=1), np.nansum(population.scores, axis=1)
    band = (ndtr(population.theta) * len(BANDS)).astype(int)
    by_band = np.bincount(band, with_time - timed) / np.bincount(band)
    return np.r_[
        (with_time - timed).mean(), by_band, (with_time >= CUT).mean() - (timed >= CUT).mean()
    ]


def analysed(frame, scenario, **settings):
    data = speeddash.read(frame.fillna(0) if scenario.zeros else frame)
    passages = scenario.how.get("passages")
    return speeddash.analyze(data, options=scenarios.OPTIONS, passages=passages, **settings)


def replication(seed, scenario, shifts=False):
    """Rows of what is measured, its truth, its estimate and its interval."""
    rng = np.random.default_rng(seed)
    items = draw_items(rng, scenarios.ITEMS, scenario.ordered)
    everyone = simulate(rng, POPULATION, items, scenario.affected, **scenario.how)
    sample = everyone.frame().iloc[: scenario.examinees]
    review = analysed(sample, scenario)
    passes = passes_lost(review, CUT).rename(columns={"lost": "points"})
    found = pd.concat([points_lost(review), passes]).rename(columns={"points": "estimate"})
    found = found.assign(
        what=["points", *["by band"] * len(BANDS), "passes"], truth=true_cost(everyone)
    )
    if shifts:
        large = analysed(everyone.frame(), scenario, intervals=False)
        late = (
            anchors(review)
            .assign(what="shifts", truth=large.scale.ordinary.b - large.scale.corrected.b)
            .tail(10)
        )
        found = pd.concat([found, late.rename(columns={"shift": "estimate"})])
    return found[["what", "truth", "estimate", "low", "high"]]


def summary(rows):
    truth, error = rows["truth"].mean(), rows["estimate"] - rows["truth"]
    covered = (rows["low"] - 1e-9 <= rows["truth"]) & (rows["truth"] <= rows["high"] + 1e-9)
    figures = {"truth": truth, "estimate": rows["estimate"].mean()}
    if abs(truth) > 0.01:
        figures |= {
            "bias %": 100 * error.mean() / truth,
            "error %": 100 * error.abs().mean() / truth,
        }
    return figures | {
        "covered %": 100 * covered.mean(),
        "width": (rows["high"] - rows["low"]).mean(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=60)
    parser.add_argument("--only", choices=SCENARIOS, action="append")
    arguments = parser.parse_args()
    results = {}
    for name in arguments.only or SCENARIOS:
        seeds = range(arguments.replications)
        rows = pd.concat(replication(seed, SCENARIOS[name], name in WITH_SHIFTS) for seed in seeds)
        results |= {(what, name): summary(part) for what, part in rows.groupby("what")}
    print(pd.DataFrame(results).T.sort_index(level=0, sort_remaining=False).round(3).to_string())


if __name__ == "__main__":
    main()
