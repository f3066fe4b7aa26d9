"""Does the item chi-square keep to its level where the model holds, and find an item that is off?

python -m benchmarks.item_fit [--replications 50]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd

import speeddash
from benchmarks import scenarios
from speeddash.methods.chain.item_fit import item_fit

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
    return item_fit(speeddash.analyze(data, model, options=5, passages=passages, intervals=False))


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


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=50)
    seeds = range(parser.parse_args().replications)
    results = {
        name: pd.DataFrame(replication(seed, *case) for seed in seeds).mean()
        for name, case in SCENARIOS.items()
    }
    print(pd.DataFrame(results).T.round(1).to_string())


if __name__ == "__main__":
    main()
