"""Open the dashboard."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from speeddash.jobs.config import Config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", help=f"default {Config.host}; all but loopback need a password")
    parser.add_argument("--port", type=int, help=f"default {Config.port}; 0 takes any free port")
    parser.add_argument("--data-dir", type=Path, metavar="DIR", help="where studies are kept")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: Namespace) -> None:
    config = Config.load(host=args.host, port=args.port, data_dir=args.data_dir)
    from speeddash.web.server.serve import serve

    serve(config, browser=not args.no_browser)
