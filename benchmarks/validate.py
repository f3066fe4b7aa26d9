"""Check `hybrid` against simulated truth: python -m benchmarks.validate [STUDY]... [--runs N]

Prints a Markdown table for each study. Every replication draws new items and examinees.
"""

import argparse
from dataclasses import replace

import numpy as np

from benchmarks import scenarios as s
from benchmarks.tables import print_table
from speeddash.engine.parallel import serial_blas
from speeddash.inference.guessing import guessing_test
from tests.reviews import state_of

CHECKED = np.array([31, 35, 39])
"""80%, 90% and 100% of the test."""


def recovery(seeds):
    yield "Truth", "Figure", "hybrid", "Target", "hybrid-1995"
    unspeeded = {"2PL": s.PLAIN, "floor 0.2": s.FLOOR, "floor 0.2, easy to hard": s.ORDERED}
    for name, truth in unspeeded.items():
        ours, published = (
            _shares(seeds, truth, model=model)[:, 0, -1].mean()
            for model in ("hybrid", "hybrid-1995")
        )
        yield f"Nobody speeded: {name}", "Mean share at the last item", ours, 0.02, published
    for size in (1000, 20_000):
        share = _shares(seeds[:40], s.UNEVEN.of(size))[:, 0, -1].mean()
        name = f"Nobody speeded: easy to hard, floors from 0.1 to 0.3, {size:,} examinees, 40 runs"
        yield name, "Mean share at the last item", share, "", ""
    weaker = _shares(seeds, s.FLOOR.of(500), s.FLOOR.of(500).but(mean=-0.6))[:, 1, 35].mean()
    yield "Nobody speeded, one group 0.6 SD weaker", "Its mean share at 90%", weaker, 0.03, ""
    for name, passages in {"declared": s.PASSAGES, "not declared": None}.items():
        share = _shares(seeds, s.WITH_PASSAGES, passages=passages)[:, 0, -1].mean()
        yield f"Nobody speeded, passages {name}", "Mean share at the last item", share, 0.02, ""
    speeded = {
        "2PL": (s.GRADUAL.but(floor=0.0), 0.03),
        "floor 0.2": (s.GRADUAL, 0.04),
        "half leave blanks": (s.BLANKS, 0.02),
        "all leave blanks, scored as zeros": (s.ZEROS, 0.03),
        "half leave blanks, scored as zeros": (replace(s.BLANKS, zeros=True), 0.03),
        "easy to hard": (s.GRADUAL_ORDERED, 0.09),
    }
    for name, (truth, target) in speeded.items():
        error = _shares(seeds, truth)[:, 0, 35] - truth.affected[35]
        yield f"35% switch gradually: {name}", "RMSE at 90%", np.sqrt(np.mean(error**2)), target, ""


def coverage(seeds):
    yield "Truth", "Examinees", "Covered at 80%", "At 90%", "At 100%", "Width at 90%"
    truths = {
        "Gradual": s.GRADUAL,
        "Spike": s.SPIKE,
        "Spike that begins at 80%": s.LATE_SPIKE,
        "Gradual, half leave blanks": s.BLANKS,
        "Gradual, easy to hard": s.GRADUAL_ORDERED,
        "Gradual, correlated 0.5 with ability": s.CORRELATED,
        "Nobody speeded": s.FLOOR,
    }
    for name, truth in truths.items():
        for size in (150, 1000):
            curves = [s.review(seed, truth.of(size)).curve.iloc[CHECKED] for seed in seeds]
            low, high = np.array([[c.affected_low, c.affected_high] for c in curves]).swapaxes(0, 1)
            yield name, size, *_covered(low, high, truth.affected), (high - low)[:, 1].mean()


def contrasts(seeds):
    yield "Figure", "Examinees a group", "Covered at 80%", "At 90%", "At 100%"
    trio = s.GRADUAL, s.TEN_PERCENT.but(mean=-0.4), s.FLOOR
    for size in (150, 500):
        reviews = [s.review(seed, *(group.of(size) for group in trio)) for seed in seeds]
        tables = [review.curves.differences(shares=(0.8, 0.9, 1.0)) for review in reviews]
        limits = np.array([[table.low, table.high] for table in tables]).swapaxes(0, 1)
        pairs = {
            "35% minus a weaker 10%": (0, 1),
            "35% minus none": (0, 2),
            "10% minus none": (1, 2),
        }
        for row, (name, (one, two)) in enumerate(pairs.items()):
            gap = trio[one].affected - trio[two].affected
            yield name, size, *_covered(*limits[:, :, 3 * row : 3 * row + 3], gap)
        pooled = [review.curves.table(by=()).iloc[CHECKED] for review in reviews]
        limits = np.array([[c.affected_low, c.affected_high] for c in pooled]).swapaxes(0, 1)
        yield "The three pooled", size, *_covered(*limits, np.mean([g.affected for g in trio], 0))


def alarms(seeds):
    yield "Truth", "Examinees", "Guessing found"
    cases = [
        ("Nobody speeded: 2PL", s.PLAIN, None),
        ("Nobody speeded: floor 0.2", s.FLOOR, None),
        ("Nobody speeded: easy to hard", s.ORDERED, None),
        ("Nobody speeded: easy to hard", s.ORDERED.of(150), None),
        ("Nobody speeded: easy to hard, floors from 0.1 to 0.3", s.UNEVEN, None),
        ("Nobody speeded: passages declared", s.WITH_PASSAGES, s.PASSAGES),
        ("Nobody speeded: passages not declared", s.WITH_PASSAGES, None),
        ("Nobody speeded: passages not declared", s.WITH_PASSAGES.of(150), None),
        ("Nobody speeded: passages not declared", s.WITH_PASSAGES.of(300), None),
        ("10% switch gradually", s.TEN_PERCENT, None),
    ]
    for name, truth, passages in cases:
        reviews = (s.review(seed, truth, passages=passages, intervals=False) for seed in seeds)
        with serial_blas():
            tests = [
                guessing_test(
                    state_of(r).model.design, r.scale.ordinary, r.scale.corrected, lambda _: None
                )
                for r in reviews
            ]
        yield name, truth.examinees, np.mean([test.found for test in tests])


def _shares(seeds, *groups, **settings):
    """(replications, groups, positions)."""
    reviews = (s.review(seed, *groups, intervals=False, **settings) for seed in seeds)
    return np.array([review.curves.affected for review in reviews])


def _covered(low, high, truth):
    return ((low <= truth[CHECKED]) & (truth[CHECKED] <= high)).mean(axis=0)


STUDIES = {study.__name__: study for study in (recovery, coverage, contrasts, alarms)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(STUDIES), help=", ".join(STUDIES))
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=10_000, help="of the first replication")
    args = parser.parse_args()
    for name in args.studies:
        print_table(STUDIES[name](range(args.seed, args.seed + args.runs)))
