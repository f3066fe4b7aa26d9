"""Logs that hold no examinee data."""

import logging
import traceback
from typing import Any


class _WithoutMessages(logging.Formatter):
    """An exception's message may quote a cell or an id, so only its type and place are kept."""

    def formatException(self, info: Any) -> str:
        kind, _, place = info
        return "".join(traceback.format_tb(place)) + kind.__name__


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutMessages("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("speeddash").setLevel(logging.INFO)
    # It warns whenever a request waits for a thread, as some do on every page load.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
