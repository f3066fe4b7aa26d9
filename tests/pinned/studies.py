"""A dozen varied studies, and what a review of each says. Run it to write `pins.json` again."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import speeddash

PINS = Path(__file__).with_name("pins.json")


def answers(seed, n, length, out=0.0, blank=0.5, floor=0.2, skip=0.0, passage=0, ordered=False):
    """Made here, so that a change to the simulators moves no pin."""
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(0.8, 2.2, length), rng.normal(0, 0.8, length)
    theta = rng.normal(size=(n, 1))
    if passage:
        theta = theta + rng.normal(0, 0.7, (n, length // passage)).repeat(passage, axis=1)
    right = floor + (1 - floor) / (1 + np.exp(-a * (theta - (np.sort(b) if ordered else b))))
    scores = (rng.random((n, length)) < right).astype(float)
    point = np.where(rng.random(n) < out, rng.integers(length // 2, length, n), length)
    tail = np.where(rng.random((n, 1)) < blank, np.nan, rng.random((n, length)) < 0.25)
    scores = np.where(np.arange(length) < point[:, None], scores, tail)
    scores[:, 1:][rng.random((n, length - 1)) < skip] = np.nan
    table = pd.DataFrame(scores, columns=[f"Q{item + 1}" for item in range(length)])
    return table.assign(site=rng.choice(["North", "South"], n))


def limits(seed, shares, n=250, **more):
    table = answers(seed, n * len(shares), 24, out=max(shares.values()), **more)
    calm = answers(seed, n * len(shares), 24, **more)
    parts = [
        pd.concat([table[at : at + cut], calm[at + cut : at + n]]).assign(limit=label)
        for at, (label, share) in zip(range(0, len(table), n), shares.items(), strict=True)
        for cut in [round(n * share / max(shares.values()))]
    ]
    return pd.concat(parts, ignore_index=True)


def two_lengths():
    table = answers(9, 400, 24, out=0.3).assign(form=np.repeat(["18 items", "24 items"], 200))
    table.iloc[:200, 18:24] = np.nan
    return table


TWO = {"40 min": 0.6, "50 min": 0.1}
STUDIES = {
    "calm": lambda: (answers(1, 400, 24, ordered=True), {}, {"minutes": 30}),
    "guessers": lambda: (answers(2, 600, 30, out=0.45, blank=0), {}, {"minutes": 30}),
    "two limits": lambda: (limits(3, TWO), {}, {"by": "limit"}),
    "passages": lambda: (answers(4, 300, 24, 0.3, passage=6), {}, {"passages": [6] * 4}),
    "skippers": lambda: (answers(5, 300, 20, skip=0.15), {"exclude_items": ["Q3"]}, {}),
    "two lengths": lambda: (two_lengths(), {}, {"by": "form", "options": 5}),
    "irt": lambda: (limits(6, TWO, floor=0), {}, {"model": "irt", "by": ["limit", "site"]}),
    "irt, two lengths": lambda: (two_lengths(), {}, {"model": "irt"}),
    "1995": lambda: (answers(7, 400, 20, 0.3, 0, 0), {}, {"model": "hybrid-1995", "window": 10}),
    "1995, constrained": lambda: (
        answers(8, 300, 20, 0.3, floor=0),
        {},
        {"model": "hybrid-1995", "constraints": ["beta", "linear-mean"]},
    ),
    "time limit": lambda: (
        limits(10, {"10 min": 0.95, "15 min": 0.6}, blank=1, floor=0),
        {},
        {"model": "time-limit", "by": "limit"},
    ),
    "time limit, ml": lambda: (
        answers(11, 300, 24, 0.9, 1, 0),
        {"exclude_items": ["Q2"]},
        {"model": "time-limit", "minutes": 12, "estimator": "ml", "alpha": 2},
    ),
}


def numbers_of(name):
    table, choices, settings = STUDIES[name]()
    review = speeddash.analyze(speeddash.read(table, **choices), **settings)
    tables = {"curve": review.curve, "items": review.items, "persons": review.persons[:8]}
    numbers = {
        f"{key}.{column}": np.nan_to_num(values.to_numpy(float, na_value=0)).round(4).tolist()
        for key, table in tables.items()
        for column, values in table.select_dtypes("number").items()
    }
    return numbers | {"loglik": [round(review.summary["loglik"], 3)]}


if __name__ == "__main__":
    studies = (f"{json.dumps(name)}: {json.dumps(numbers_of(name))}" for name in STUDIES)
    PINS.write_text("{\n" + ",\n".join(studies) + "\n}\n")
