"""How a long computation reports, and is cancelled."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Told the share done and what is happening, at least once a second. It may raise to cancel."""


def silent(share: float, doing: str) -> None:
    """For callers who do not watch."""


def stage(progress: Progress, begin: float, end: float, doing: str) -> Callable[[float], None]:
    """Reports one stage's own share done as part of the whole."""
    return lambda done: progress(begin + (end - begin) * done, doing)
