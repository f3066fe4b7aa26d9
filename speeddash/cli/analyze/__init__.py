"""Analyse a file: print the findings, and write the slides, the summary, the report and tables."""

from argparse import Namespace

from speeddash.cli.analyze.options import add_arguments

__all__ = ["add_arguments", "run"]


def run(args: Namespace) -> None:
    # Imported here, so that the other commands start without the charts.
    from speeddash.cli.analyze.command import analyze

    analyze(args)
