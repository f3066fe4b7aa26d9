"""Analyse a file: print the findings, and write the tables and the report."""

import io
import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from speeddash.errors import InputError
from speeddash.methods.registry import METHODS
from speeddash.reading import arguments
from speeddash.review.analysis import analyze
from speeddash.review.cost import passes_lost
from speeddash.review.verdict import Tolerance


def add_arguments(parser: ArgumentParser) -> None:
    arguments.add_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")

    add = parser.add_argument_group("the fit").add_argument
    add("--model", choices=METHODS, help="default: timed with times and a limit, or else hybrid")
    add("--by", action="append", metavar="COLUMN", help="compare its levels; repeat to cross")
    add("--options", type=_one_or_many(int), metavar="N", help="for all items, or each: 4,4,0")
    add("--minutes", type=_minutes, metavar="X", help="a number, one a group (50,60), or a column")
    add("--passages", type=_many(int), metavar="8,8,10", help="passage lengths in item order")
    for method in METHODS.values():
        for one in method.own:
            several = isinstance(one.default, tuple)
            add(
                f"--{one.flag}",
                dest=one.name,
                action="append" if several else "store",
                type=str if several else type(one.default),
                choices=one.choices or None,
                help=f"{method.name}: {one.help}",
            )
    add("--no-intervals", action="store_true", help="point estimates only, and so no verdict")

    add = parser.add_argument_group("the findings").add_argument
    add("--tolerance", type=_percents, metavar="5,20", help="%% at three quarters, and at the end")
    add("--cut-score", type=float, metavar="X", help="the number right that passes")
    add("--subgroup", metavar="COLUMN", help="who bears it, within the groups compared")
    add("--pool", action="append", metavar="COLUMN", help="pool over one of the --by columns")
    add("--axis", choices=("position", "share"), help="of the curves")
    add("--title", help="of the report; default the file's name")


def run(args: Namespace) -> None:
    # Imported here, so that the other commands start without the charts.
    from speeddash.findings.display import Display
    from speeddash.report.folder import prepare, write_folder
    from speeddash.report.text import report_text

    by, pool = args.by or [], args.pool or []
    for column in set(pool) - set(by):
        raise InputError(f"--pool {column} needs --by {column} as well.")
    display = Display(
        by=tuple(column for column in by if column not in pool),
        axis=args.axis,
        tolerance=Tolerance(*args.tolerance or ()),
        subgroup=args.subgroup,
        cut_score=args.cut_score,
    )
    data = arguments.read_arguments(args)
    if args.subgroup is not None and (args.subgroup not in data.columns or args.subgroup in by):
        known = ", ".join(str(column) for column in data.columns if column not in by) or "none"
        raise InputError(f"'{args.subgroup}' cannot be a subgroup. The columns that can: {known}.")
    prepare(args.out, keep=[*args.files, *filter(None, [args.key])])
    own = {one.name for method in METHODS.values() for one in method.own}
    review = analyze(
        data,
        args.model,
        by,
        args.options,
        args.minutes,
        args.passages,
        intervals=not args.no_intervals,
        own={
            name: value for name, value in vars(args).items() if name in own and value is not None
        },
    )
    if args.cut_score is not None:
        if not review.fit.scale:
            raise InputError("--cut-score needs a model that predicts scores, such as hybrid.")
        passes_lost(review, args.cut_score)  # refuses a score that the test cannot give
    # Before anything is printed, so that a reader such as `head` cannot cut the files short.
    written = write_folder(args.out, review, display, args.title or args.files[0].stem)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a label may be outside the console's code page
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else None
    with suppress(BrokenPipeError):
        print(report_text(review, display, width))
        print(f"\nWritten to {args.out}: {', '.join(written)}", flush=True)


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


def _minutes(text: str) -> Any:
    try:
        return _one_or_many(float)(text)
    except ArgumentTypeError:
        return text


def _percents(text: str) -> tuple[float, ...]:
    percents = _many(float)(text.replace("%", ""))
    if len(percents) != 2:
        raise ArgumentTypeError("give two percents, such as 5,20")
    if "%" not in text and 0 < max(percents) < 1:
        raise ArgumentTypeError(f"'{text}' may be shares: give percents, such as 5,20 or 0.5%,0.9%")
    return tuple(percent / 100 for percent in percents)
