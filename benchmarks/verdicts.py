"""How often is a verdict wrong, and does the sample that it asks for settle a "cannot tell"?

    python -m benchmarks.verdicts [--replications 100]

The tolerance is the default. The truths lie close to it, where a wrong verdict is likeliest.
"""

import argparse
from dataclasses import replace

import pandas as pd

from benchmarks import scenarios
from benchmarks.scenarios import ITEMS, Scenario
from speeddash.review.verdict import FAILS, MEETS, UNSURE, verdicts
from speeddash.simulation.hybrid import gradual

LARGEST_RETRY = 10_000
WITHIN, OVER = Scenario(gradual(ITEMS, 0.18, over=0.3)), Scenario(gradual(ITEMS, 0.22, over=0.3))
SCENARIOS = {
    "nobody": (scenarios.FLOOR, MEETS),
    "nobody, easy to hard, uneven floors": (scenarios.UNEVEN, MEETS),
    "nobody, undeclared passages": (scenarios.WITH_PASSAGES, MEETS),
    "18% by the end": (WITHIN, MEETS),
    "22% by the end": (OVER, FAILS),
    "22% by the end, easy to hard": (replace(OVER, ordered=True), FAILS),
    "22% by the end, 150 examinees": (OVER.of(150), FAILS),
    "7% from the middle": (Scenario(scenarios.spike(ITEMS, 0.07, 20)), FAILS),
    "35% by the end": (scenarios.GRADUAL, FAILS),
    "35% by the end, 150 examinees": (scenarios.GRADUAL.of(150), FAILS),
    "nobody, 150 examinees": (scenarios.FLOOR.of(150), MEETS),
}


def replication(seed, scenario, truth):
    (verdict,) = verdicts(scenarios.review(seed, scenario))
    row = {
        "right %": 100 * (verdict.outcome == truth),
        "cannot tell %": 100 * (verdict.outcome == UNSURE),
        "wrong %": 100 * (verdict.outcome in {MEETS, FAILS} - {truth}),
    }
    if verdict.more and verdict.n + verdict.more <= LARGEST_RETRY:
        (again,) = verdicts(scenarios.review(seed, scenario.of(verdict.n + verdict.more)))
        row["settled by more %"] = 100 * (again.outcome != UNSURE)
    return row


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=100)
    seeds = range(parser.parse_args().replications)
    results = {}
    for name, (scenario, truth) in SCENARIOS.items():
        rows = pd.DataFrame(replication(seed, scenario, truth) for seed in seeds)
        results[name] = {**rows.mean(), "retried": rows.iloc[:, 3:].count().sum()}
    print(pd.DataFrame(results).T.round(1).to_string())


if __name__ == "__main__":
    main()
