"""Is a subgroup that is only weaker left alone, and one that is slower found?

    python -m benchmarks.subgroups [--replications 100]

A third of each study is the subgroup. Whether examinees switch depends on their ability, in the
same way for all, and in the slower subgroups on their membership too.
"""

import argparse
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

import speeddash
from speeddash.review.subgroups import subgroups
from speeddash.simulation.hybrid import draw_items, simulate

ITEMS, FIRST_SWITCH = 40, 22


@dataclass(frozen=True)
class Truth:
    weaker: float = 0.8
    """SDs of ability."""
    slower: float = 0.0
    """Log odds of switching, at equal ability."""
    level: float = -1.0
    slope: float = -0.7
    """Of the log odds of switching in ability."""
    blank: float = 0.0
    ordered: bool = False
    examinees: int = 1500
    conditions: int = 1
    model: str = "hybrid"


SCENARIOS = {
    "weaker; nobody switches": Truth(level=-30, ordered=True),
    "weaker; ability has no bearing": Truth(slope=0),
    "weaker; the weak guess more": Truth(),
    "weaker; easy to hard": Truth(ordered=True),
    "weaker; 10,000 examinees": Truth(examinees=10_000),
    "weaker; nine conditions": Truth(blank=0.3, conditions=9),
    "weaker; blanks, irt": Truth(blank=1, model="irt"),
    "weaker; blanks, time-limit": Truth(blank=1, level=1, model="time-limit"),
    "slower": Truth(weaker=0, slower=1),
    "slower and weaker": Truth(slower=1),
    "slower; nine conditions": Truth(slower=1, blank=0.3, conditions=9),
    "slower; blanks, irt": Truth(slower=1, blank=1, model="irt"),
}


def study(seed, truth):
    """The review, and the subgroup's true gaps: raw, and at equal ability."""
    rng = np.random.default_rng(seed)
    items, n = draw_items(rng, ITEMS, truth.ordered), truth.examinees
    inside = np.arange(n) < n // 3
    parts = [
        simulate(rng, size, items, floor=0.2, mean=mean)
        for size, mean in (
            (inside.sum(), -truth.weaker * 2 / 3),
            ((~inside).sum(), truth.weaker / 3),
        )
    ]
    log_odds = truth.level + truth.slope * np.concatenate([part.theta for part in parts])
    risk = expit(log_odds + truth.slower * inside)
    point = np.where(rng.random(n) < risk, rng.integers(FIRST_SWITCH, ITEMS, n), ITEMS)
    tail = np.where(rng.random((n, 1)) < truth.blank, np.nan, rng.random((n, ITEMS)) < 0.2)
    frame = pd.concat([part.frame() for part in parts], ignore_index=True)
    frame = frame.where(np.arange(ITEMS) < point[:, None], tail).assign(
        language=np.where(inside, "other", "native"),
        site=rng.choice(list("ABCDEFGHI"[: truth.conditions]), n),
    )
    by = ["site"] if truth.conditions > 1 else []
    review = speeddash.analyze(speeddash.read(frame), truth.model, by, options=5, minutes=50)
    return (
        review,
        risk[inside].mean() - risk[~inside].mean(),
        (risk - expit(log_odds))[inside].mean(),
    )


def replication(seed, truth):
    review, raw, gap = study(seed, truth)
    table = subgroups(review, "language")
    own = table[table["subgroup"] == "other"]
    first = own.iloc[0]
    return {
        "called slower %": 100 * own["slower"].any(),
        "true raw gap": raw,
        "raw gap": first.gap,
        "raw covered %": 100 * (first.gap_low <= raw <= first.gap_high),
        "true gap": gap,
        "equal gap": first.equal_gap,
        "covered %": 100 * (first.equal_gap_low <= gap <= first.equal_gap_high),
        "width": first.equal_gap_high - first.equal_gap_low,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=100)
    parser.add_argument("--only", choices=SCENARIOS, action="append")
    arguments = parser.parse_args()
    seeds = range(arguments.replications)
    results = {
        name: pd.DataFrame(replication(seed, SCENARIOS[name]) for seed in seeds).mean()
        for name in arguments.only or SCENARIOS
    }
    print(pd.DataFrame(results).T.round(3).to_string())


if __name__ == "__main__":
    main()
