"""From the options to a review and its files. Each option overrides a study's own setting."""

import io
import shutil
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from speeddash.errors import InputError
from speeddash.findings.deck import Deck
from speeddash.findings.display import Display
from speeddash.methods.registry import METHODS
from speeddash.reading import arguments
from speeddash.reading.choices import Question
from speeddash.reading.files.sources import load
from speeddash.report.contents import Report
from speeddash.report.folder import prepare, write_folder
from speeddash.report.text import report_text
from speeddash.responses import Responses
from speeddash.review.analysis import reviewed
from speeddash.review.cost import Cut, passes_lost
from speeddash.review.cost.losses import has_losses
from speeddash.review.review import Review
from speeddash.review.suitability import default_model
from speeddash.review.verdict import Tolerance
from speeddash.settings import Settings
from speeddash.storage.archive import SUFFIX, import_study
from speeddash.web.state.typed import parse_cuts, parse_scale


def analyze(args: Namespace) -> None:
    exported = any(path.suffix.lower() == SUFFIX for path in args.files)
    data, settings, display, deck = _study(args) if exported else _files(args)
    settings = _settings(args, settings)
    if not (exported or args.model):
        settings = replace(settings, model=default_model(data, settings))
    display = _display(args, display, data, settings)
    deck = replace(deck, **_given(title=args.title, recommendation=args.recommendation))
    inputs = [value for value in vars(args).values() if isinstance(value, Path | str)]
    prepare(args.out, keep=[*args.files, *inputs])

    review = reviewed(data, settings, intervals=not args.no_intervals)
    _check_costs(args, review, display)
    report = Report(review, display, deck)
    # Before anything is printed, so that a reader such as `head` cannot cut the files short.
    written = write_folder(args.out, report)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a label may be outside the console's code page
    width = min(shutil.get_terminal_size().columns, 100) if sys.stdout.isatty() else None
    with suppress(BrokenPipeError):
        print(report_text(report, width))
        print(f"\nWritten to {args.out}: {', '.join(written)}", flush=True)


def _files(args: Namespace) -> tuple[Responses, Settings, Display, Deck]:
    return arguments.read_arguments(args), Settings(), Display(), Deck(args.files[0].stem)


def _study(args: Namespace) -> tuple[Responses, Settings, Display, Deck]:
    # Imported here, since other files need nothing of the page.
    from speeddash.storage.store import Store
    from speeddash.web.state.page import open_page

    parser, path = ArgumentParser(), args.files[0]
    arguments.add_arguments(parser)
    unset = vars(parser.parse_args(["--", str(path)]))
    if any(getattr(args, name) != value for name, value in unset.items()):
        raise InputError(
            "An exported study holds its own files and says how to read them. Give it alone and "
            "without reading options, or change the reading in the page and export it again."
        )
    if not path.is_file():
        raise InputError(f"There is no file {path}. Check its name and folder.")
    with TemporaryDirectory() as folder, path.open("rb") as file:
        store = Store(Path(folder))
        page = open_page(store, f"?study={import_study(store, file).id}")
        if isinstance(asked := store.reading(page.study).error, Question):
            # Its own remedy names a reading option, which a study does not take.
            remedy = "Open the study in the page, answer there, and export it again."
            raise InputError(f"{asked.question} {remedy}")
        return page.data, page.settings, page.display, page.deck


def _settings(args: Namespace, settings: Settings) -> Settings:
    names = {one.name for method in METHODS.values() for one in method.own}
    own = dict(settings.own) | _given(**{name: getattr(args, name) for name in names})
    given = _given(
        **{name: getattr(args, name) for name in ("model", "by", "options", "passages", "seed")}
    )
    if limits := dict(args.minutes or ()):
        given |= {"minutes": limits.pop("", None), "section_minutes": limits}
    return Settings.of(**vars(settings) | given | {"own": own})


def _display(args: Namespace, display: Display, data: Responses, settings: Settings) -> Display:
    by, pool = settings.by, args.pool or []
    for column in set(pool) - set(by):
        raise InputError(f"--pool {column} needs --by {column} as well.")
    if args.subgroup is not None and (args.subgroup not in data.columns or args.subgroup in by):
        known = ", ".join(str(column) for column in data.columns if column not in by) or "none"
        raise InputError(f"'{args.subgroup}' cannot be a subgroup. The columns that can: {known}.")
    if args.section is not None and args.section not in data.sections:
        known = ", ".join(data.sections) if data.timed_sections else "none"
        raise InputError(f"There is no section '{args.section}'. The sections: {known}.")
    cuts = (text.rpartition("=") for text in args.cut_score or ())
    given = _given(
        by=tuple(column for column in by if column not in pool) if pool or args.by else None,
        tolerance=args.tolerance and Tolerance(*args.tolerance),
        cuts=tuple(Cut(x, form or None) for form, _, text in cuts for x in parse_cuts(text))
        or None,
        scale=args.scale and _scale(args.scale),
        **{name: getattr(args, name) for name in ("axis", "subgroup", "section", "rapid_seconds")},
    )
    return replace(display, **given)


def _check_costs(args: Namespace, review: Review, display: Display) -> None:
    """A page would say these in place of a finding. A script must not pass over them."""
    for flag, given in (("--cut-score", args.cut_score), ("--scale", args.scale)):
        if given and not has_losses(review):
            raise InputError(f"{flag} needs a model that predicts scores, such as hybrid.")
    if args.cut_score:
        passes_lost(review, display.cuts)


def _scale(path: Path) -> tuple[tuple[float, float], ...]:
    table = load(path)[0]
    if len(table.columns) == 2:
        with suppress(InputError):
            return parse_scale("\n".join("\t".join(table.row(row)) for row in range(len(table))))
    raise InputError(
        f"'{path.name}' is not a raw-to-scale table. It needs two columns, points and then the "
        "reported score, with each number of points once."
    )


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
