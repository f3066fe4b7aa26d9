"""Run fits for servers that share SPEEDDASH_REDIS_URL and the data folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from speeddash.jobs.config import Config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="the servers' data folder")
    parser.add_argument(
        "--workers", type=int, metavar="N", help=f"fits at once; default {Config.workers}"
    )


def run(args: Namespace) -> None:
    config = Config.load(data_dir=args.data_dir, workers=args.workers)
    from speeddash.web.server.serve import work

    work(config)
