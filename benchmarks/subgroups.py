"""Is a subgroup called slower when it is, and only then?

    python -m benchmarks.subgroups [--replications 100] [--examinees 1000] [--seed N]

Half of the people, who sit a new test under a clock in each replication, are the subgroup.
"""

import argparse
import secrets

import numpy as np

import speeddash
from benchmarks.tables import print_table
from speeddash.review.subgroups import subgroups
from speeddash.simulation.clock import MIXED, Group, simulate

WEAKER, SLOWER, HARDER = {"ability": -0.8}, {"speed": -0.2}, {"harder_ending": 1.0}
SCENARIOS = {
    "Weaker, and nobody is short of time": (WEAKER, {}),
    "Weaker, on items from easy to hard": (WEAKER, {"ordered": True}),
    "Weaker, and the ending is another topic": (WEAKER, {"final_topic": 1.0}),
    "Weaker, and the ending is open questions": (WEAKER, {"open_ending": 5}),
    "Weaker, and hard items are left blank": (WEAKER, {"omit": 0.1}),
    "Weaker, and 8% walk out": (WEAKER, {"walk_out": 0.08}),
    "Finds the ending harder": (HARDER, {}),
    "Finds the ending harder, and 35% of all guess": (HARDER, {"short": 0.35, "habits": "guess"}),
    "Weaker, and 35% of all guess": (WEAKER, {"short": 0.35, "habits": "guess", "correlation": 0}),
    "No different, in 40 weighted schools": ({}, {"short": 0.35, "schools": 40, "weighted": True}),
    "Slower, and cut off": (SLOWER, {"short": 0.35}),
    "Slower, and guesses": (SLOWER, {"short": 0.35, "habits": "guess"}),
    "Slower and weaker, with every habit": (SLOWER | WEAKER, {"short": 0.35, "habits": MIXED}),
}
"""How the subgroup differs, and what holds for everyone."""


def study(seed, name, examinees=1000, times=False, **settings):
    """The review and the sitting. The subgroup is "other" in the column "group"."""
    own, shared = SCENARIOS[name]
    groups = Group("most"), Group("other", **own)
    sitting = simulate(seed=seed, examinees=examinees, groups=groups, **shared)
    data = sitting.responses(times=times)
    return speeddash.analyze(data, minutes=sitting.minutes, seed=seed, **settings), sitting


def called_slower(seeds, name, examinees, **how):
    """How often either half is called slower."""
    reviews = (study(seed, name, examinees, **how)[0] for seed in seeds)
    return np.mean([subgroups(review, "group")["slower"].any() for review in reviews])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=100)
    parser.add_argument("--examinees", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    args = parser.parse_args()
    print(f"Seeds from {args.seed}, {args.replications} replications of {args.examinees:,}.\n")
    seeds = range(args.seed, args.seed + args.replications)
    ways = {"answers alone": {}, "compared by it": {"by": "group"}, "with times": {"times": True}}

    def rows():
        yield ["The subgroup is", *(f"Called slower: {way}" for way in ways)]
        for name in SCENARIOS:
            rates = (called_slower(seeds, name, args.examinees, **how) for how in ways.values())
            yield [name, *map("{:.0%}".format, rates)]

    print_table(rows())


if __name__ == "__main__":
    main()
