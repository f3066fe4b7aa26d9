"""How often is a verdict from answers alone right, wrong or "cannot tell"?

    python -m benchmarks.verdicts [--replications 100] [--seed 50000] [--model hybrid]

The people are those of the simulator with a clock. Each table is printed as Markdown.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

import speeddash
from benchmarks.tables import print_table
from speeddash.conditions.curves import position_at
from speeddash.review.cost.points import mean_loss
from speeddash.review.subgroups.fairness import subgroups
from speeddash.review.verdict import FAILS, MEETS, UNSURE, Tolerance, verdicts
from speeddash.simulation.clock import MIXED, Group, simulate

USUAL, OVER = Tolerance(), 1.5
ONE_GROUP_HARDER = Group("a"), Group("b", harder_ending=0.6)

HABITS = {
    "Cut off": {"short": 0.3},
    "Guess": {"habits": "guess", "short": 0.3},
    "Guess on one option": {"habits": "one option", "short": 0.3},
    "Guess all C, the last keys C": {"habits": "one option", "short": 0.3, "last_keys": 5},
    "Hurry": {"habits": "hurry", "short": 0.5},
    "Skip, and leave blanks": {"habits": "skip", "short": 0.3},
    "Skip, and fill in": {"habits": "skip and fill", "short": 0.3},
    "A mix": {"habits": MIXED, "short": 0.33, "omit": 0.01},
}
LOOK_ALIKES = {
    "A hard ending": {"hard_ending": 1.0},
    "A final topic": {"final_topic": 0.8},
    "A harder ending for one group": {"groups": ONE_GROUP_HARDER},
    "8% walk out": {"walk_out": 0.08},
    "Skipped open questions": {"open_ending": 5},
    "Easy to hard, 5% skipped": {"ordered": True, "omit": 0.05},
    "Passages, not declared": {"passages": 5, "items": 40},
}
CLEAR = {
    "An ample limit": {},
    "45% cut off": {"short": 0.45},
    "45% guess": {"habits": "guess", "short": 0.45},
}
DESIGNS = {
    "Shuffled, a mix": HABITS["A mix"] | {"shuffled": True},
    "Shuffled, hurry": HABITS["Hurry"] | {"shuffled": True},
    "Shuffled, ample": {"shuffled": True},
    "Partial credit, a mix": HABITS["A mix"] | {"partial": 0.3},
    "Partial credit, hurry": HABITS["Hurry"] | {"partial": 0.3},
    "Partial credit, a final topic": LOOK_ALIKES["A final topic"] | {"partial": 0.3},
    "Weights and schools, a mix": HABITS["A mix"] | {"weighted": True, "schools": 40},
}
MINOR = "Guess on one option", "Easy to hard, 5% skipped", "Passages, not declared"
"""These get a third of the replications."""
SIZES = {200: 0.3, 1000: 1.0, 5000: 1.0, 20_000: 0.1}
"""Examinees, and the part of the replications that each size gets."""
LENGTHS = (30, 40, 60, 30, 40, 170, 30, 40, 60, 100)
"""Items, by turns."""
MULTIPLES = (0.6, 0.8, 1.25, 1.6)
"""Each fit is also judged at the tolerances of which its truth is these multiples."""


def study(seed, model="hybrid", **scenario):
    """One study's verdicts, beside its truth."""
    sitting, by = simulate(seed=seed, **scenario), ["group"] * ("groups" in scenario)
    review = speeddash.analyze(sitting.responses(raw=True), model, by)
    places, most = np.array(USUAL.checkpoints).T
    times = (sitting.affected()[position_at(places, scenario["items"]) - 1] / most).max()

    def judged(multiple):
        early, last = np.minimum(most * times / multiple, 1) if times else most
        return verdicts(review, Tolerance(early, last))

    usual = verdicts(review)
    outcomes = {verdict.outcome for verdict in usual}
    tried = [(OVER * (times > 0), judged(OVER)), *((m, judged(m)) for m in MULTIPLES if times)]
    leanings = [
        (one.leaning == FAILS) == (m > 1) for m, each in tried for one in each if one.leaning
    ]
    loss = mean_loss(review, np.flatnonzero(review.data.included))
    truth = max(np.average(sitting.points_lost, weights=review.data.weight), 0)
    return {
        "usual": next(each for each in (FAILS, UNSURE, MEETS, None) if each in outcomes | {None}),
        "at 1.5": judged(OVER)[0].outcome,
        "covered": loss.low <= truth + 1e-6 and truth <= loss.high,
        "slower": bool(by) and _called_slower(review),
        "leanings": len(leanings),
        "leaned right": sum(leanings),
    }


def _called_slower(review):
    gaps = review.curves.differences()
    clear = ((gaps["low"] > 0) | (gaps["high"] < 0)).any()
    return bool(clear or subgroups(review, "group", ())["slower"].any())


def _row(model, task):
    name, seed, scenario = task
    return {"name": name, "n": scenario["examinees"]} | study(seed, model, **scenario)


def run(pool, model, first, scenarios, sizes, lengths=LENGTHS):
    """`sizes` holds the replications for each number of examinees."""
    tasks = [
        (name, first + 1000 * number + seed, {"examinees": n, "items": items} | scenario)
        for n, count in sizes.items()
        for number, (name, scenario) in enumerate(scenarios.items())
        for seed, items in enumerate(
            np.resize(lengths, -(-count // (3 if name in MINOR else 1))).tolist()
        )
    ]
    return pd.DataFrame(pool.map(partial(_row, model), tasks, chunksize=4))


def by_size(rows, column, wrong, last):
    """The wrong verdict and "cannot tell" at each size, and one more figure over all sizes."""
    sizes = rows["n"].unique()
    yield "Truth", *(f"{n:,}" for n in sizes), last
    for name, own in rows.groupby("name", sort=False):
        parts = [own.loc[own["n"] == n, column] for n in sizes]
        rates = [f"{(one == wrong).mean():.0%} ({(one == UNSURE).mean():.0%})" for one in parts]
        applies = last != "Called slower" or "groups" in LOOK_ALIKES[name]
        yield name, *rates, f"{own[last.split()[-1]].mean():.0%}" if applies else ""


def outcomes(rows):
    yield "Truth", "Meets", "Cannot tell", "Fails", "Points lost covered"
    for name, own in rows.groupby("name", sort=False):
        column = "at 1.5" if name in DESIGNS else "usual"
        shares = [(own[column] == outcome).mean() for outcome in (MEETS, UNSURE, FAILS)]
        yield name, *(f"{share:.0%}" for share in (*shares, own["covered"].mean()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=100, help="at the two middle sizes")
    parser.add_argument("--seed", type=int, default=50_000, help="of the first replication")
    parser.add_argument("--model", default="hybrid")
    args = parser.parse_args()
    sizes = {n: max(round(part * args.replications), 1) for n, part in SIZES.items()}
    with ProcessPoolExecutor(2) as pool:
        go = partial(run, pool, args.model, args.seed)
        print('Short of time, at 1.5 times the tolerance: "meets" ("cannot tell")\n')
        print_table(by_size(habits := go(HABITS, sizes), "at 1.5", MEETS, "Points lost covered"))
        print('Nobody short of time: "fails" ("cannot tell")\n')
        print_table(by_size(alike := go(LOOK_ALIKES, sizes), "usual", FAILS, "Called slower"))
        print("1,000 x 40\n")
        print_table(outcomes(clear := go(CLEAR, {1000: sizes[1000]}, (40,))))
        print_table(outcomes(designs := go(DESIGNS, {1000: sizes[200]}, (40,))))
    rows = pd.concat([habits, alike, clear, designs])
    right, stated = rows["leaned right"].sum(), rows["leanings"].sum()
    print(f"A leaning was stated {stated:,} times, and was right in {right / max(stated, 1):.0%}.")


if __name__ == "__main__":
    main()
