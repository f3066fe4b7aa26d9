"""Does the item chi-square keep to its level where the model holds, and find an item that is off?

python -m benchmarks.item_fit [--replications 50]
"""

import argparse
import secrets
from dataclasses import replace

import numpy as np
import pandas as pd

import speeddash
from benchmarks import scenarios
from benchmarks.tables import print_table

SCENARIOS = {
    "nobody, 2PL, irt": (scenarios.PLAIN, "irt"),
    "nobody": (scenarios.FLOOR, "hybrid"),
    "nobody, easy to hard": (scenarios.ORDERED, "hybrid"),
    "nobody, 200 examinees": (scenarios.FLOOR.of(200), "hybrid"),
    "nobody, 10,000 examinees": (scenarios.FLOOR.of(10_000), "hybrid"),
    "nobody, passages": (scenarios.WITH_PASSAGES, "hybrid"),
    "35% switch, half leave blanks": (scenarios.BLANKS, "hybrid"),
    "35% switch, blanks scored 0": (scenarios.ZEROS, "hybrid"),
}
SPOILED = 9


def fitted(data, scenario, model="hybrid"):
    passages = scenario.how.get("passages")
    review = speeddash.analyze(data, model, options=5, passages=passages, intervals=False)
    return review.scale.item_fit()


def spoiled(data):
    """One item misleads the ablest sixth: half of them get it wrong, whatever they knew."""
    credit, score = data.credit.copy(), data.total
    credit[np.flatnonzero(score > np.quantile(score, 5 / 6))[::2], SPOILED] = 0
    return replace(data, credit=credit)


def replication(seed, scenario, model):
    data = scenarios.study(seed, scenario)
    table = fitted(data, scenario, model)
    p = table["p_value"].dropna()
    return {
        "p < 0.05 %": 100 * (p < 0.05).mean(),
        "of the last five %": 100 * (p.tail(5) < 0.05).mean(),
        "tests with a flag %": 100 * table["misfit"].any(),
        "spoiled item flagged %": 100 * fitted(spoiled(data), scenario, model)["misfit"][SPOILED],
    }


def table(seeds):
    for number, (name, case) in enumerate(SCENARIOS.items()):
        means = pd.DataFrame(replication(seed, *case) for seed in seeds).mean()
        if number == 0:
            yield "Who switches", *means.index
        yield name, *(f"{mean:.1f}" for mean in means)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=50)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**9))
    args = parser.parse_args()
    print_table(table(range(args.seed, args.seed + args.replications)))
