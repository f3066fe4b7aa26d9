"""What to simulate: the test, the people and their limit."""

from collections.abc import Mapping
from dataclasses import dataclass

HABITS = ("cut off", "guess", "one option", "hurry", "skip", "skip and fill")
"""What people do when time is short. They work in order until it is up; click through the rest at
random, or all on one option; fit their pace to the time left from about halfway; or pass over what
looks hard and come back, leaving the rest blank or filling it in."""

MIXED = dict.fromkeys(HABITS, 1.0)


@dataclass(frozen=True)
class Group:
    """Examinees who differ from the others. Groups are of equal size."""

    name: str
    ability: float = 0.0
    speed: float = 0.0
    """Added to the log of speed: -0.2 needs about a fifth more time."""
    time: float = 1.0
    """The factor on the limit."""
    harder_ending: float = 0.0
    """How much harder the last quarter of the items is for them, in SDs of ability."""


@dataclass(frozen=True)
class Scenario:
    """A study to simulate. By default it is an ordinary test with an ample limit."""

    examinees: int = 1000
    items: int = 40
    habits: str | Mapping[str, float] = "cut off"
    """One of `HABITS`, or a weight for each of several."""
    short: float = 0.0
    """The share who need more time than the limit gives, which sets the limit."""
    minutes: float | None = None
    """The limit itself, in place of `short`. An item takes about a minute."""
    groups: tuple[Group, ...] = ()
    extra_time: float = 0.0
    """The share who are given half as much time again. They need about a quarter more."""
    schools: int = 0
    """The number of schools sampled, which differ in ability and in speed."""
    weighted: bool = False
    """Examinees have sampling weights, which are larger for the quick."""

    review: float = 0.0
    """The share who spend their spare time going over their answers."""
    give_up: float = 0.0
    """The share who guess or leave the rest, early or late, if they have time in hand."""
    walk_out: float = 0.0
    """The share who leave in the first half."""
    omit: float = 0.0
    """The share of items left blank for reasons other than time, mostly hard ones."""
    speed_sd: float = 0.25
    correlation: float = 0.3
    """Between speed and ability."""
    learning: float = 0.0
    """How far the log of everyone's speed rises over the test."""
    haste: float = 1.0
    """An item given the share s of the time that it needs is worked with chance s ** haste."""

    options: int = 4
    floors: tuple[float, float] = (0.1, 0.3)
    """The range of the items' floors."""
    ordered: bool = False
    """Items run from easy to hard."""
    hard_ending: float = 0.0
    """How much harder the last quarter of the items is, in SDs of ability."""
    final_topic: float = 0.0
    """The SD of a second ability that only the last quarter of the items calls for."""
    passages: int = 0
    """The number of equally long passages, each with an ability of its own."""
    open_ending: int = 0
    """The number of open questions at the end, which the weak and the unwilling skip."""
    last_keys: int = 0
    """The number of items at the end whose key is the option that guessers favour."""
    partial: float = 0.0
    """The share of items that are worth two or three points."""
    shuffled: bool = False
    """Each examinee has an order of their own."""
    bank: int = 0
    """The number of items from which each examinee's own are drawn."""
    adaptive: bool = False
    """Each item is drawn from the bank to suit how the examinee would do on those before."""

    @property
    def own_orders(self) -> bool:
        return self.shuffled or self.bank > 0
