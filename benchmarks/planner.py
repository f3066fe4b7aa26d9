"""Does the planner's band cover a limit that it never saw?

    python -m benchmarks.planner [--replications 100] [--examinees 400] [--model irt]

Examinees are simulated from lognormal item times, so the planner's own assumptions do not make
the data. Those who run out of time leave blanks under `irt` (whose curves are those of
`time-limit`), and mostly guess under `hybrid`. Each replication draws a new test.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import speeddash
from speeddash.conditions.curves import position_at
from speeddash.inference.binomial import not_reached_draws
from speeddash.review.planner import plan
from speeddash.simulation.hybrid import draw_items, simulate

MINUTES, ITEMS, LONGEST = 55, 40, 46
POPULATION = 20_000

DESIGNS = {
    "50, 60 -> 55": ([(50, 40), (60, 40)], (55, 40)),
    "50, 55 -> 65": ([(50, 40), (55, 40)], (65, 40)),
    "55, 60 -> 48": ([(55, 40), (60, 40)], (48, 40)),
    "55 -> 65": ([(55, 40)], (65, 40)),
    "55 -> 48": ([(55, 40)], (48, 40)),
    "40 items -> 36": ([(55, 40)], (55, 36)),
    "40, 46 items -> 36": ([(55, 40), (55, 46)], (55, 36)),
}
"""The (minutes, items) that were sat, and the one held out."""

BEHAVIOURS = ("constant pace", "all adapt by half", "the slow hurry", "late items take longer")


@dataclass(frozen=True)
class Timing:
    """One test, and the way its examinees use time."""

    behaviour: str
    intensity: np.ndarray
    """Minutes that each item takes an average examinee."""
    pace_sd: float

    @classmethod
    def draw(cls, rng, behaviour):
        trend = 0.6 * (behaviour == "late items take longer") * np.arange(LONGEST) / ITEMS
        intensity = np.exp(rng.normal(trend, 0.3))
        intensity *= rng.uniform(0.8, 1.0) * MINUTES / intensity[:ITEMS].sum()
        return cls(behaviour, intensity, rng.uniform(0.15, 0.35))

    def worked(self, rng, examinees, minutes, items):
        """How many items each examinee works through."""
        slowness = rng.normal(0, self.pace_sd, (examinees, 1))
        if self.behaviour == "all adapt by half":
            slowness += 0.5 * np.log(minutes / items * ITEMS / MINUTES)
        if self.behaviour == "the slow hurry":
            behind = slowness + np.log(self.intensity[:items].sum() / minutes)
            slowness -= rng.uniform(0, 0.8, (examinees, 1)) * np.maximum(behind + 0.1, 0)
        luck = rng.normal(-0.125, 0.5, (examinees, items))
        return ((self.intensity[:items] * np.exp(slowness + luck)).cumsum(axis=1) <= minutes).sum(1)


def field_test(rng, timing, sat, examinees, blank):
    parameters, frames = draw_items(rng, LONGEST), []
    for minutes, items in sat:
        worked = timing.worked(rng, examinees, minutes, items)
        curve = (worked[:, None] < np.arange(1, items + 1)).mean(axis=0)
        study = simulate(rng, examinees, parameters[:, :items], curve, floor=0.2, blank=blank)
        frames.append(study.frame().assign(limit=f"{minutes} min", form=f"{items} items"))
    frame = pd.concat(frames, ignore_index=True)
    return frame[["limit", "form", *frame.filter(regex=r"^i\d")]]


def analyse(data, model):
    """The bands of blanks need no fit, so for `irt` its other intervals are skipped."""
    settings = {"by": ("limit", "form"), "options": 5, "intervals": model == "hybrid"}
    review = speeddash.analyze(data, model, **settings)
    if review.has_intervals:
        return review
    draws = not_reached_draws(data, review.groups)
    return replace(review, curves=replace(review.curves, draws=draws))


def replicate(rng, behaviour, design, examinees, model):
    sat, (minutes, items) = DESIGNS[design]
    timing = Timing.draw(rng, behaviour)
    frame = field_test(rng, timing, sat, examinees, blank=0.3 if model == "hybrid" else 1)
    review = analyse(speeddash.read(frame), model)
    assert sorted(review.groups.cell_length) == sorted(length for _, length in sat)
    worked = timing.worked(rng, POPULATION, minutes, items)
    for check in plan(review, minutes, items).chosen.checks:
        truth = np.mean(worked < position_at(check.share, items))
        slack = 1 / POPULATION
        yield {
            "behaviour": behaviour,
            "design": design,
            "at": check.share,
            "covered": check.low - slack <= truth <= check.high + slack,
            "above band": truth > check.high + slack,
            "error": abs(check.affected - truth),
            "width": check.high - check.low,
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=100)
    parser.add_argument("--examinees", type=int, default=400, help="in each condition")
    parser.add_argument("--model", choices=["irt", "hybrid"], default="irt")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    results = pd.DataFrame(
        row
        for design in DESIGNS
        for behaviour in BEHAVIOURS
        for _ in range(args.replications)
        for row in replicate(rng, behaviour, design, args.examinees, args.model)
    )
    for factor in ("design", "behaviour"):
        means = results.groupby([factor, "at"], sort=False).mean(numeric_only=True)
        print(means.unstack().round(3).to_string(), end="\n\n")
    each = results.groupby(["design", "behaviour"], sort=False)["covered"].mean()
    print(each.unstack(sort=False).round(2).to_string())


if __name__ == "__main__":
    main()
