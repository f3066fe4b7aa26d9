"""The items and the examinees of a scenario: all that is settled before the clock starts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from speeddash.arrays import Bools, Floats, Ints
from speeddash.simulation.clock.scenario import HABITS, Group, Scenario

FAVOURITE = 3
"""The option, C, that those who guess on one option choose."""
ITEM_SECONDS, CLICK_SECONDS = 55.0, 2.0
TIME_SD, PASSAGE_SD, MOST_STEPS = 0.5, 0.5, 3
EXTRA_TIME, EXTRA_NEED = 1.5, 1.25
SCHOOL_SD = 0.4
"""The part of the SD of ability, and of speed, that lies between schools."""


@dataclass(frozen=True, eq=False)
class People:
    """Every random draw, so that the same people can sit under any limit.

    Arrays are (examinees, positions), unless they are said to be otherwise.
    """

    scenario: Scenario
    items: pd.DataFrame
    """name, a, b, floor, steps, options (0 if open), key (from 1) and seconds (the median)."""
    examinees: pd.DataFrame
    """id, group, theta, speed, habit, school, weight, time (the factor on the limit, with their
    `extra_time`), and what they would do: `quits_at` a share of the items, and then `leaves`;
    `hurries_from` a share of the limit; and `reviews_until` a share of it."""
    item: Ints
    need: Floats
    """Seconds to work the item in full."""
    click: Floats
    """Seconds to guess it."""
    worked: Ints
    """The credit earned by working it."""
    guess: Ints
    """The option chosen by guessing."""
    distractor: Ints
    """The option chosen by working it wrongly."""
    looks_hard: Bools
    omits: Bools
    """Left blank however much time there is."""
    luck: Floats
    """Uniform: decides whether hurried work holds up."""
    unevenness: Floats
    """About 1: how far the item bears the examinee's haste or their reviewing."""

    def placed(self, column: str) -> np.ndarray:
        """A column of `items` for each examinee and position."""
        return self.items[column].to_numpy()[self.item]

    def own(self, column: str) -> np.ndarray:
        """A column of `examinees`, as (examinees, 1)."""
        return self.examinees[column].to_numpy()[:, None]


def draw_people(
    scenario: Scenario, rng: np.random.Generator, examinees: pd.DataFrame | None = None
) -> People:
    """Draw the items, the examinees unless they are given, and what each would do with each."""
    items = _items(scenario, rng)
    examinees = _examinees(scenario, rng) if examinees is None else examinees
    shape = scenario.examinees, scenario.items
    item: Ints = np.broadcast_to(np.arange(len(items)), (scenario.examinees, len(items)))
    item = (rng.permuted(item, axis=1) if scenario.own_orders else item)[:, : scenario.items]
    margin = _ability(scenario, examinees, rng) - items["b"].to_numpy()
    worked, omits = _credit(items, margin, rng), _omits(scenario, margin, rng)
    item = _adapted(items, worked, scenario.items, rng) if scenario.adaptive else item
    margin = np.take_along_axis(margin, item, axis=1)

    speed = examinees[["speed"]].to_numpy() + scenario.learning * np.linspace(-0.5, 0.5, shape[1])
    one_option = examinees[["habit"]].to_numpy() == "one option"
    other = items["key"].to_numpy()[item] + rng.integers(0, scenario.options - 1, shape)
    return People(
        scenario,
        items,
        examinees,
        item,
        need=items["seconds"].to_numpy()[item] * rng.lognormal(-speed, TIME_SD),
        click=CLICK_SECONDS * rng.lognormal(0, 0.4, shape),
        worked=np.take_along_axis(worked, item, axis=1),
        guess=np.where(one_option, FAVOURITE, rng.integers(1, scenario.options + 1, shape)),
        distractor=other % scenario.options + 1,
        looks_hard=rng.normal(margin, 0.7) < -0.8,
        omits=np.take_along_axis(omits, item, axis=1),
        luck=rng.random(shape),
        unevenness=rng.lognormal(0, 0.3, shape),
    )


def _adapted(items: pd.DataFrame, worked: Ints, length: int, rng: np.random.Generator) -> Ints:
    """An unused item near a level that steps up after a right answer and down after a wrong one."""
    rows, level = np.arange(len(worked)), np.zeros((len(worked), 1))
    chosen = np.empty((len(worked), length), int)
    difficulty = rng.normal(items["b"], 0.2, worked.shape)
    for position in range(length):
        chosen[:, position] = item = np.abs(difficulty - level).argmin(axis=1)
        difficulty[rows, item] = np.inf
        level[:, 0] += ((worked[rows, item] > 0) - 0.6) * 4 / (position + 4)
    return chosen


def _ending(count: int, last: int) -> Bools:
    return np.arange(count) >= count - last


def _items(scenario: Scenario, rng: np.random.Generator) -> pd.DataFrame:
    count = scenario.bank or scenario.items
    b = rng.normal(0, 0.8, count)
    b = (np.sort(b) if scenario.ordered else b) + scenario.hard_ending * _ending(count, count // 4)
    steps = np.where(
        rng.random(count) < scenario.partial, rng.integers(2, MOST_STEPS + 1, count), 1
    )
    is_open = (steps > 1) | _ending(count, scenario.open_ending)
    key = rng.integers(1, scenario.options + 1, count)
    return pd.DataFrame(
        {
            "name": [f"Q{number + 1}" for number in range(count)],
            "a": rng.lognormal(-0.1, 0.3, count),
            "b": b,
            "floor": rng.uniform(*scenario.floors, count) * ~is_open,
            "steps": steps,
            "options": scenario.options * ~is_open,
            "key": np.where(_ending(count, scenario.last_keys), FAVOURITE, key),
            "seconds": ITEM_SECONDS * rng.lognormal(0.1 * b, 0.3),
        }
    )


def _examinees(scenario: Scenario, rng: np.random.Generator) -> pd.DataFrame:
    count, habits = scenario.examinees, scenario.habits
    weights = pd.Series({habits: 1.0} if isinstance(habits, str) else habits)
    if unknown := set(weights.index) - set(HABITS):
        raise ValueError(f"Unknown habits {sorted(unknown)}: choose from {HABITS}.")
    groups = pd.DataFrame(scenario.groups or (Group("all"),))
    group = groups.iloc[np.arange(count) % len(groups)].reset_index(drop=True)
    ability, pace = rng.standard_normal((2, count))
    school, weight, extra = np.full(count, -1), np.ones(count), np.zeros(count, bool)
    if scenario.schools:
        school = rng.integers(scenario.schools, size=count)
        shared = rng.normal(0, SCHOOL_SD, (2, scenario.schools))[:, school]
        ability, pace = shared + np.sqrt(1 - SCHOOL_SD**2) * np.array([ability, pace])
    if scenario.weighted:
        weight = rng.lognormal(3 + 0.2 * pace, 0.4)
    if scenario.extra_time:
        extra = rng.random(count) < scenario.extra_time
    pace = scenario.correlation * ability + np.sqrt(1 - scenario.correlation**2) * pace
    will, when = rng.random((2, count))
    walks_out, gives_up = will < scenario.walk_out, will > 1 - scenario.give_up
    quits_at = np.select([walks_out, gives_up], [0.1 + 0.4 * when, 0.3 + 0.6 * when], 1)
    return pd.DataFrame(
        {
            "id": [f"S{number + 1:05}" for number in range(count)],
            "group": group["name"],
            "theta": group["ability"] + ability,
            "speed": group["speed"] + scenario.speed_sd * pace - np.log(EXTRA_NEED) * extra,
            "habit": rng.choice(weights.index, count, p=weights / weights.sum()),
            "school": school,
            "weight": weight,
            "extra_time": EXTRA_TIME**extra,
            "time": group["time"] * EXTRA_TIME**extra,
            "harder_ending": group["harder_ending"],
            "quits_at": quits_at,
            "leaves": walks_out | (rng.random(count) < 0.5),
            "hurries_from": rng.uniform(0.4, 0.6, count),
            "reviews_until": rng.uniform(0.96, 1, count) * (rng.random(count) < scenario.review),
        }
    )


def _ability(scenario: Scenario, examinees: pd.DataFrame, rng: np.random.Generator) -> Floats:
    """(examinees, items) the ability that each brings to each item."""
    count = scenario.bank or scenario.items
    late = rng.normal(-examinees[["harder_ending"]].to_numpy(), scenario.final_topic)
    ability = examinees[["theta"]].to_numpy() + late * _ending(count, count // 4)
    if scenario.passages:
        effects = rng.normal(0, PASSAGE_SD, (len(examinees), scenario.passages))
        ability += effects[:, np.arange(count) * scenario.passages // count]
    return ability


def _credit(items: pd.DataFrame, margin: Floats, rng: np.random.Generator) -> Ints:
    """(examinees, items): a logistic curve with a floor, or generalised partial credit."""
    logit, floor = 1.7 * items["a"].to_numpy() * margin, items["floor"].to_numpy()
    luck = rng.random(margin.shape)
    credit = (luck < floor + (1 - floor) * expit(logit)).astype(np.uint8)
    for item, steps in items["steps"][items["steps"] > 1].items():
        level = np.arange(steps + 1)
        chances = softmax(logit[:, [item]] * level / 2 + 0.3 * level * (steps - level), axis=1)
        credit[:, item] = (luck[:, [item]] > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return credit


def _omits(scenario: Scenario, margin: Floats, rng: np.random.Generator) -> Bools:
    """(examinees, items): some people omit far more readily than others."""
    reluctance = rng.normal(0, 1.2, (len(margin), 1)) - 0.7 * margin
    reluctance += rng.logistic(size=margin.shape)
    is_open = _ending(margin.shape[1], scenario.open_ending)
    return (reluctance > np.quantile(reluctance, 1 - scenario.omit)) | is_open & (reluctance > 1)
