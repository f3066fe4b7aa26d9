"""The options of `speeddash analyze`, beyond those of reading."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from speeddash.methods.registry import METHODS
from speeddash.reading import arguments


def add_arguments(parser: ArgumentParser) -> None:
    """An option that is not given is None, so that a study's own setting stands."""
    arguments.add_arguments(parser)
    parser.epilog = "FILE may be a study that the page exported (.speeddash), with its settings."
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")

    add = parser.add_argument_group("the fit").add_argument
    add("--model", choices=METHODS, help="default: timed with times and a limit, or else hybrid")
    add("--by", action="append", metavar="COLUMN", help="compare its levels; repeat to cross")
    add("--options", type=_one_or_many(int), metavar="N", help="for all items, or each: 4,4,0")
    add(
        "--minutes",
        type=_minutes,
        action="append",
        metavar="[SECTION=]X",
        help="a number, one a group (50,60), or a column; repeat it for each section",
    )
    add("--passages", type=_many(int), metavar="8,8,10", help="passage lengths in item order")
    add("--seed", type=int, metavar="N", help="of every simulation and draw; default 0")
    add("--no-intervals", action="store_true", help="point estimates only, and so no verdict")
    own = {one.name: (method, one) for method in METHODS.values() for one in method.own}
    for method, one in own.values():
        several = isinstance(one.default, tuple)
        add(
            f"--{one.flag}",
            dest=one.name,
            action="append" if several else "store",
            type=str if several else type(one.default),
            choices=one.choices or None,
            help=f"{method.name}: {one.help}".replace("%", "%%"),
        )

    add = parser.add_argument_group("the findings").add_argument
    add("--tolerance", type=_percents, metavar="5,20", help="%% at three quarters, and at the end")
    add(
        "--cut-score",
        action="append",
        metavar="[FORM=]X",
        help="the points that pass, or a percent such as 60%%; repeat it for each grade or form",
    )
    add("--scale", type=Path, metavar="FILE", help="two columns: points, and the score reported")
    add("--subgroup", metavar="COLUMN", help="who bears it, within the groups compared")
    add("--pool", action="append", metavar="COLUMN", help="pool over one of the --by columns")
    add("--axis", choices=("position", "share"), help="of the curves")
    add("--rapid-seconds", type=_above_zero, metavar="X", help="a quicker answer counts as rapid")
    add("--section", metavar="NAME", help="that the slides show; default the first that fails")
    add("--title", help="of the slides and documents; default the file's name")
    add("--recommendation", metavar="TEXT", help="your own words, for the last slide")


def _many(number: Callable[[str], Any]) -> Callable[[str], tuple]:
    def parse(text: str) -> tuple:
        try:
            return tuple(number(part) for part in text.split(","))
        except ValueError:
            kind = "whole numbers" if number is int else "numbers"
            raise ArgumentTypeError(f"'{text}' is not {kind} with commas between") from None

    return parse


def _one_or_many(number: Callable[[str], Any]) -> Callable[[str], Any]:
    return lambda text: _many(number)(text) if "," in text else _many(number)(text)[0]


def _above_zero(text: str) -> float:
    numbers = _many(float)(text)
    if len(numbers) > 1 or not 0 < numbers[0] < float("inf"):
        raise ArgumentTypeError(f"'{text}' is not one number above zero")
    return numbers[0]


def _minutes(text: str) -> tuple[str, Any]:
    """The section, which is empty for all of them, and its limit."""
    section, _, limit = text.rpartition("=")
    try:
        return section, _one_or_many(float)(limit)
    except ArgumentTypeError:
        return section, limit


def _percents(text: str) -> tuple[float, ...]:
    percents = _many(float)(text.replace("%", ""))
    if len(percents) != 2:
        raise ArgumentTypeError("give two percents, such as 5,20")
    if "%" not in text and 0 < max(percents) < 1:
        raise ArgumentTypeError(f"'{text}' may be shares: give percents, such as 5,20 or 0.5%,0.9%")
    return tuple(percent / 100 for percent in percents)
