"""Check `hybrid` against simulated truth: python -m benchmarks.validate [STUDY]... [--runs N]

Prints a Markdown table for each study. Every replication draws new items and examinees.
"""

import argparse
import secrets
from dataclasses import replace

import numpy as np

import speeddash
from benchmarks import scenarios as s
from benchmarks.tables import print_table
from speeddash.conditions.curves import position_at
from speeddash.conditions.sample import Sample
from speeddash.engine.parallel import serial_blas
from speeddash.inference.guessing import guessing_test
from speeddash.inference.profile import Z
from speeddash.methods.chain import estimates, fit, uncertainty
from speeddash.methods.hybrid import SPEC
from speeddash.settings import Settings
from speeddash.simulation import clock

SHARES = np.array([0.65, 0.75, 0.85, 0.9, 0.95, 1.0])
"""Of the test. The limits at 75%, 90% and 100% are profiled, and the others interpolated."""
COVERED = ["Covered at 65%", *(f"{share:.0%}" for share in SHARES[1:])]
CHECKED = position_at(SHARES, s.ITEMS) - 1
DESIGNS = {
    "One order": {},
    "An order for each examinee, 60 items": {"shuffled": True, "items": 60},
    "60 items from a bank of 500": {"bank": 500, "items": 60},
    "Partial credit on 40% of the items": {"partial": 0.4},
    "Weights and 40 schools": {"weighted": True, "schools": 40},
}


def on_the_clock(seed, **changes):
    """By default 40% need more time than they have, and are cut off or guess."""
    return clock.simulate(
        seed=seed, **{"habits": {"cut off": 1, "guess": 1}, "short": 0.4} | changes
    )


def unrivalled(data, **settings):
    """The fit of `hybrid` with its own bands, which the rivals can only widen."""
    sample = Sample(data, Settings(**settings))
    with serial_blas():
        found = estimates.estimate(SPEC, sample)
        return fit.fit(sample, found, uncertainty.quantify(sample, found))


def recovery(seeds):
    yield "Truth", "Figure", "`hybrid`", "`hybrid-1995`"
    last = "Mean share at the last item"
    unspeeded = {"2PL": s.PLAIN, "floor 0.2": s.FLOOR, "floor 0.2, easy to hard": s.ORDERED}
    for name, truth in unspeeded.items():
        both = (_shares(seeds, truth, model=model) for model in ("hybrid", "hybrid-1995"))
        yield f"Nobody speeded: {name}", last, *(shares[:, 0, -1].mean() for shares in both)
    hard = {"short": 0, "examinees": 20_000, "hard_ending": 1.0, "ordered": True}
    studies = (on_the_clock(seed, **hard).responses() for seed in seeds[:40])
    shares = [
        speeddash.analyze(data, intervals=False).fit.curves.affected.max() for data in studies
    ]
    name = "Nobody speeded: a hard ending, floors from 0.1 to 0.3, 20,000 examinees"
    yield name, f"Greatest share in {len(shares)} runs", max(shares), ""
    weaker = _shares(seeds, s.FLOOR.of(500), s.FLOOR.of(500).but(mean=-0.6))[:, 1, 35].mean()
    yield "Nobody speeded, one group 0.6 SD weaker", "Its mean share at 90%", weaker, ""
    for name, passages in {"declared": s.PASSAGES, "not declared": None}.items():
        share = _shares(seeds, s.WITH_PASSAGES, passages=passages)[:, 0, -1].mean()
        yield f"Nobody speeded, passages {name}", last, share, ""
    speeded = {
        "2PL": s.GRADUAL.but(floor=0.0),
        "floor 0.2": s.GRADUAL,
        "half leave blanks": s.BLANKS,
        "all leave blanks, scored as zeros": s.ZEROS,
        "half leave blanks, scored as zeros": replace(s.BLANKS, zeros=True),
        "easy to hard": s.GRADUAL_ORDERED,
    }
    for name, truth in speeded.items():
        error = _shares(seeds, truth)[:, 0, 35] - truth.affected[35]
        yield f"35% switch gradually: {name}", "RMSE at 90%", np.sqrt(np.mean(error**2)), ""


def coverage(seeds):
    yield "Truth", "Examinees", *COVERED, "Width at 90%"
    truths = {
        "Gradual": s.GRADUAL,
        "Spike": s.SPIKE,
        "Spike that begins at 80%": s.LATE_SPIKE,
        "Gradual, half leave blanks": s.BLANKS,
        "Gradual, easy to hard": s.GRADUAL_ORDERED,
        "Gradual, correlated 0.5 with ability": s.CORRELATED,
        "Nobody speeded": s.FLOOR,
    }
    cases = [(name, size) for name in truths for size in (150, 1000)] + [("Gradual", 20_000)]
    for name, size in cases:
        studies = (s.study(seed, truths[name].of(size)) for seed in seeds)
        low, high = np.stack([_limits(unrivalled(data, options=s.OPTIONS)) for data in studies], 1)
        covered = _covered(low, high, truths[name].affected[CHECKED])
        yield name, f"{size:,}", *covered, (high - low)[:, SHARES == 0.9].mean()


def designs(seeds):
    """The truth is that of each study's own examinees, or with weights of the whole population."""
    yield "Design", "RMSE at 90%", *COVERED, "Difficulties covered"
    for name, design in DESIGNS.items():
        runs = []
        for seed in seeds:
            sitting = on_the_clock(seed, **design)
            found, items = unrivalled(sitting.responses()), sitting.people.items
            if "schools" in design:
                everyone = {"examinees": 20_000, "schools": 2000, "minutes": sitting.minutes}
                sitting = on_the_clock(seed, **design | everyone)
            truth = sitting.affected()
            table, at = found.items()[items.steps == 1], position_at(SHARES, len(truth)) - 1
            covered = (abs(table.b - items.b) <= Z * table.b_se.reindex(items.index))[
                items.steps == 1
            ]
            error = (found.curves.affected[0] - truth)[at][SHARES == 0.9]
            runs.append([*error**2, *_covered(*_limits(found)[:, None], truth[at]), covered.mean()])
        square, *shares = np.mean(runs, axis=0)
        yield name, np.sqrt(square), *shares


def contrasts(seeds):
    yield "Figure", "Examinees a group", *COVERED
    trio = s.GRADUAL, s.TEN_PERCENT.but(mean=-0.4), s.FLOOR
    truths = np.array([group.affected[CHECKED] for group in trio])
    pairs = {"35% minus a weaker 10%": (0, 1), "35% minus none": (0, 2), "10% minus none": (1, 2)}
    for size in (150, 500):
        studies = (s.study(seed, *(group.of(size) for group in trio)) for seed in seeds)
        fits = [unrivalled(data, by=("group",), options=s.OPTIONS) for data in studies]
        tables = [one.curves.differences(shares=tuple(SHARES))[["low", "high"]] for one in fits]
        limits = np.reshape(tables, (len(fits), len(pairs), -1, 2)).transpose(1, 3, 0, 2)
        for own, (name, (one, two)) in zip(limits, pairs.items(), strict=True):
            yield name, size, *_covered(*own, truths[one] - truths[two])
        pooled = np.stack([_limits(one) for one in fits], axis=1)
        yield "The three pooled", size, *_covered(*pooled, truths.mean(axis=0))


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
        found = [_guessing_found(s.study(seed, truth), passages) for seed in seeds]
        yield name, truth.examinees, np.mean(found)


def _guessing_found(data, passages):
    sample, rng = (
        Sample(data, Settings(options=s.OPTIONS, passages=passages)),
        np.random.default_rng(0),
    )
    with serial_blas():
        found = estimates.estimate(SPEC, sample)
        design = estimates.lay_out(sample, found.passages)
        return guessing_test(design, found.ordinary, found.fit, rng, float).found


def _shares(seeds, *groups, **settings):
    """(replications, groups, positions)."""
    reviews = (s.review(seed, *groups, intervals=False, **settings) for seed in seeds)
    return np.array([review.fit.curves.affected for review in reviews])


def _limits(found):
    """(low and high, shares) of everyone together."""
    return np.array(found.curves.by_share(np.arange(len(found.curves.affected)), SHARES).limits)


def _covered(low, high, truth):
    return ((low <= truth) & (truth <= high)).mean(axis=0)


STUDIES = {study.__name__: study for study in (recovery, coverage, designs, contrasts, alarms)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(STUDIES), help=", ".join(STUDIES))
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument(
        "--seed", type=int, default=secrets.randbelow(10**9), help="of the first run"
    )
    args = parser.parse_args()
    for name in args.studies:
        print_table(STUDIES[name](range(args.seed, args.seed + args.runs)))
